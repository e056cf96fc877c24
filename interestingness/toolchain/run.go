package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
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

// keptStderr is how much of the start and of the end of stderr is kept.
const keptStderr = 1 << 20

// Command is a program to run in a private folder.
type Command struct {
	Label string // the kind of work, for [Pool.Usage]
	Path  string
	Args  []string
	Env   []string // added to this process's own
	// Stdin and Files may have abbreviations, which the program is given in full. Stdout and collected files then have those of Stdin.
	Stdin string
	// Files are written to the folder first, and those named by Collect are read from it last.
	Files   map[string]string
	Collect []string

	Timeout              time.Duration
	MaxOutput, MaxMemory int // bytes
	// Heartbeat, if not empty, is a text on stderr by which the time starts anew.
	Heartbeat string
	// Symbolize lets a tool that crashes look up its stack, which takes several times as long as the crash.
	Symbolize bool
	// Shell says that the program starts others as the user likes. They may leave its process group, as those under timeout do.
	Shell bool
	// Reusable says that the run is no evidence of anything, so that a recent result of the same command will do.
	Reusable bool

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
// removes its folder. An error means that it could not or may not be run, that the machine failed it, or that ctx ended.
// A run that something else kills, such as the out-of-memory killer, says nothing about the command and is made once more.
func (p *Pool) Run(ctx context.Context, c Command) (Result, error) {
	readable, err := p.admit(ctx, c)
	if err != nil {
		return Result{}, err
	}
	if !c.Reusable {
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
	dir, err := privateFolder()
	if err != nil {
		return Result{}, fmt.Errorf("cannot make a private folder: %w", err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, text := range c.Files {
		if err := writeInFull(filepath.Join(dir, name), text); err != nil {
			return Result{}, fmt.Errorf("cannot write to the private folder: %w", err)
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

// privateFolder makes a folder whose path also holds for a program that runs in it.
func privateFolder() (string, error) {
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

func (p *Pool) execute(parent context.Context, c Command, dir string, readable []string) (Result, error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	stdout := &cappedOutput{head: abbrev.NewBuilder(c.Stdin), limit: cmp.Or(c.MaxOutput, defaultMaxOutput), stop: stop}
	stderr := &cappedOutput{head: &abbrev.Builder{}, limit: defaultMaxOutput, keep: keptStderr, stop: stop, heartbeat: []byte(c.Heartbeat)}

	cmd := exec.CommandContext(ctx, p.Native(c.Path), c.Args...)
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), "TMPDIR="+dir), c.Env...)
	if !c.Symbolize {
		cmd.Env = append(cmd.Env, "LLVM_DISABLE_SYMBOLIZATION=1")
	}
	cmd.Stdin = abbrev.NewReader(c.Stdin)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.SysProcAttr = processAttributes(c.Shell)
	kill := func() error { return killAll(cmd.Process.Pid, c.Shell) }
	cmd.Cancel = kill
	// A process that the program leaves behind may hold the pipes open.
	cmd.WaitDelay = time.Second

	if readable != nil && cmd.Err == nil {
		rules, err := confine(cmd, readable)
		if err != nil {
			return Result{}, fmt.Errorf("cannot confine %s: %w", c.Path, err)
		}
		defer func() { _ = rules.Close() }()
	}

	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Result{}, cmp.Or(parent.Err(), fmt.Errorf("cannot run %s: %w", c.Path, cmp.Or(errors.Unwrap(err), err)))
	}
	go watchTime(ctx, cmp.Or(c.Timeout, DefaultTimeout), &stderr.beaten, stop)
	go watchMemory(ctx, cmd.Process.Pid, cmp.Or(c.MaxMemory, defaultMaxMemory), stop)
	limits := ulimitsAtEnd(cmd.Process.Pid)
	err := cmd.Wait()
	_ = kill()
	if cmd.ProcessState == nil {
		return Result{}, fmt.Errorf("cannot wait for %s: %w", c.Path, err)
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	p.record(c.Label, cpu)

	result := Result{Stdout: stdout.String(), Stderr: stderr.String(), Elapsed: time.Since(start), CPU: cpu, ulimits: limits}
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	switch {
	case errors.As(context.Cause(ctx), &result.Limit):
	case status.Signaled():
		result.Signal = status.Signal()
	default:
		result.Status = status.ExitStatus()
	}
	if result.Status != 0 && !c.Shell { // in which it takes more to tell which tool that was
		result = result.Unwrapped()
	}
	return result, parent.Err()
}

// killAll ends a process group and, if that leads a session, the other groups in it.
func killAll(leader int, session bool) error {
	err := syscall.Kill(-leader, syscall.SIGKILL)
	if session {
		for _, pid := range startedBy(leader) {
			if group, err := unix.Getpgid(pid); err == nil && group > 1 {
				_ = syscall.Kill(-group, syscall.SIGKILL) // it may have ended by itself
			}
		}
	}
	return err
}

// startedBy returns the processes in a leader's group or session.
func startedBy(leader int) []int {
	return slices.DeleteFunc(processes(), func(pid int) bool {
		group, _ := unix.Getpgid(pid)
		session, _ := unix.Getsid(pid)
		return group != leader && session != leader
	})
}

// cappedOutput ends the run when it is sent more than limit bytes. With keep
// set, it holds only about that much of the start and of the end.
type cappedOutput struct {
	head              *abbrev.Builder
	tail              []byte
	seen, limit, keep int
	stop              context.CancelCauseFunc
	heartbeat         []byte
	beaten            atomic.Bool // since it was last looked at
}

func (o *cappedOutput) Write(data []byte) (int, error) {
	if len(o.heartbeat) > 0 && bytes.Contains(data, o.heartbeat) {
		o.beaten.Store(true)
	}
	switch o.seen += len(data); {
	case o.seen > o.limit:
		o.stop(OutputLimit)
	case o.keep == 0 || o.seen-len(data) < o.keep:
		_, _ = o.head.Write(data)
	default:
		o.tail = append(o.tail, data...)
		if len(o.tail) > 2*o.keep {
			o.tail = append(o.tail[:0], o.tail[len(o.tail)-o.keep:]...)
		}
	}
	return len(data), nil
}

func (o *cappedOutput) String() string { return o.head.String() + string(o.tail) }
