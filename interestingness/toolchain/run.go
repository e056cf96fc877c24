package toolchain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"mlir-reduce-diff/mlirtext/abbrev"
)

// Limits of one run, where the command sets none.
const (
	DefaultTimeout   = time.Minute
	defaultMaxOutput = 256 << 20
	defaultMaxMemory = 4 << 30
)

// TimeoutAfter returns the limit for later runs of a command, given how long the first took.
func TimeoutAfter(first time.Duration) time.Duration { return max(3*time.Second, 10*first) }

// Purpose is what a run is for, and so how closely it must follow what a shell would do.
type Purpose int

const (
	// Evidence is a run that a verdict may rest on. It gets a process that is started afresh.
	Evidence Purpose = iota
	// Trial is a run that only guides a search. A fork of a tool that is already loaded will do.
	Trial
	// Lookup is a trial for which a recent result of the same command will do too.
	Lookup
)

// Command is a program to run in a private directory.
type Command struct {
	Label string // the kind of work, for [Pool.Usage]
	Path  string
	Args  []string
	Env   []string // added to this process's own
	// Stdin and Files may have abbreviations, which the program is given in full. Stdout and collected files then have those of Stdin.
	Stdin string
	// Files are written to the directory first, and those named by Collect are read from it last.
	Files   map[string]string
	Collect []string

	Timeout              time.Duration
	MaxOutput, MaxMemory int // bytes
	// Heartbeat, if not empty, is a text on stderr by which the time starts anew.
	Heartbeat string
	// Symbolize lets a tool that crashes look up its stack, which takes several times as long as the crash.
	Symbolize bool
	// Shell says that the program starts others as the user likes. They may leave its process group, as those under timeout do.
	Shell   bool
	Purpose Purpose

	// The rest is for a [Guard]. Starts are other tools that the program starts, and Loads the libraries that it is told to load.
	Starts, Loads []string
	// Executes holds the lowered programs that it runs, without what we have added to them.
	Executes []string
	// UsersOwn says that the user has given the command, so it is never confined.
	UsersOwn bool
}

// Limit is a limit that ended a run.
type Limit string

// The limits.
const (
	TimeLimit   Limit = "the time limit"
	OutputLimit Limit = "the output limit"
	MemoryLimit Limit = "the memory limit"
)

func (l Limit) Error() string { return string(l) }

// Result is how a run ended.
type Result struct {
	Stdout, Stderr string
	Files          map[string]string
	Status         int            // the exit status, if neither a signal nor a limit ended the run
	Signal         syscall.Signal // not set by a limit
	Limit          Limit
	Elapsed        time.Duration
	CPU            time.Duration // which a busy machine changes little
	ulimits        ulimits
}

// OK reports whether the program exited with status 0.
func (r Result) OK() bool { return r.Status == 0 && r.Signal == 0 && r.Limit == "" }

// Killed reports whether a signal from outside ended the run, and not one that a fault raises.
func (r Result) Killed() bool {
	return r.Signal == syscall.SIGKILL || r.Signal == syscall.SIGTERM || r.Signal == syscall.SIGINT || r.Signal == syscall.SIGHUP
}

// Ending says how the run ended, as in "exited with status 1".
func (r Result) Ending() string {
	switch {
	case r.Limit != "":
		return "reached " + string(r.Limit)
	case r.Signal != 0:
		return "was killed by " + unix.SignalName(r.Signal)
	}
	return fmt.Sprintf("exited with status %d", r.Status)
}

// Run runs a command as one job, and then ends all that it has started and
// removes its directory. An error means that it could not or may not be run, that the machine failed it, or that ctx ended.
// A run that something else kills, such as the out-of-memory killer, says nothing about the command and is made once more.
func (p *Pool) Run(ctx context.Context, c Command) (Result, error) {
	readable, err := p.admit(ctx, c)
	if err != nil {
		return Result{}, err
	}
	if c.Purpose != Lookup {
		return p.insist(ctx, c, readable)
	}
	key := keyOf(c, readable)
	if result, known := p.recent.find(key); known {
		return result, ctx.Err()
	}
	result, err := p.insist(ctx, c, readable)
	if err == nil {
		p.recent.add(key, result)
	}
	return result, err
}

// insist confines the command to some files, unless those are nil.
func (p *Pool) insist(ctx context.Context, c Command, readable []string) (Result, error) {
	result, err := p.runOnce(ctx, c, readable)
	if err == nil && result.Killed() {
		result, err = p.runOnce(ctx, c, readable)
	}
	if err == nil {
		err = c.MachineFailure(result)
	}
	if err == nil && readable != nil {
		err = denial(c, result)
	}
	return result, err
}

func (p *Pool) runOnce(ctx context.Context, c Command, readable []string) (Result, error) {
	if err := p.acquire(ctx); err != nil {
		return Result{}, err
	}
	defer p.release()
	dir, err := privateDirectory()
	if err != nil {
		return Result{}, fmt.Errorf("cannot make a private directory: %w", err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, text := range c.Files {
		if err := writeInFull(filepath.Join(dir, name), text); err != nil {
			return Result{}, fmt.Errorf("cannot write to the private directory: %w", err)
		}
	}
	result, err := p.execute(ctx, c, dir, readable)
	result.Files = map[string]string{}
	for _, name := range c.Collect {
		if text, err := readAbbreviated(filepath.Join(dir, name), c.Stdin); err == nil {
			result.Files[name] = text
		}
	}
	return result, err
}

// privateDirectory makes a directory whose path also holds for a program that runs in it.
func privateDirectory() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "mlir-reduce-diff-")
}

// readAbbreviated reads what a tool has written, with the abbreviations of its input.
// It follows no link, by which a confined tool could have us read what it may not.
func readAbbreviated(path, input string) (string, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	text := abbrev.NewBuilder(input)
	_, err = io.Copy(text, file)
	return text.String(), errors.Join(err, file.Close())
}

func writeInFull(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, abbrev.NewReader(text))
	return errors.Join(err, file.Close())
}
