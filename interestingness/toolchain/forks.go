package toolchain

import (
	"cmp"
	"context"
	"debug/elf"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"mlir-reduce-diff/interestingness/toolchain/forkserver"
)

// forker starts one tool by forking, as long as that is in use.
type forker struct {
	mu sync.Mutex
	// coldStarts is how many more runs get no server. Most tools but the first are only run once, on another release.
	coldStarts int
	server     *forkserver.Server // nil while there is none
	idle       *time.Timer        // closes it
	unforkable bool
}

// idleLimit is how long a server outlives its last fork. It is longer than a pause in a search, which should keep its addresses.
const idleLimit = 20 * time.Second

// mayBeForked reports whether a command can do with the addresses and the environment of a fork server.
func (c Command) mayBeForked() bool {
	loadsPlugin := slices.ContainsFunc(c.Args, pluginOption.MatchString) // which may need lazy binding
	hasOwnEnvironment := len(c.Env) > 0 || c.Symbolize || c.Shell
	return c.Purpose != Evidence && !hasOwnEnvironment && !loadsPlugin && len(c.Args) <= forkserver.MaxArgs
}

var pluginOption = regexp.MustCompile(`^--?load(-\w+-plugin)?(=|$)`)

// Close ends the pool's fork servers, which would otherwise wait a while for more work.
func (p *Pool) Close() {
	p.mu.Lock()
	forkers := slices.Collect(maps.Values(p.forkers))
	p.mu.Unlock()
	for _, f := range forkers {
		f.closeIdle()
	}
}

// forkerOf returns the forker of a tool.
func (p *Pool) forkerOf(tool string) *forker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.forkers[tool] == nil {
		p.forkers[tool] = &forker{coldStarts: min(len(p.forkers), 1)}
	}
	return p.forkers[tool]
}

// fork starts a launch by the tool's fork server. It returns nil if that cannot be done, and the tool is then to be started afresh.
func (f *forker) fork(ctx context.Context, l launch) *os.Process {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.coldStarts > 0 {
		f.coldStarts--
		return nil
	}
	if f.unforkable {
		return nil
	}
	if f.server == nil {
		f.server = startServer(ctx, l)
		f.unforkable = f.server == nil && ctx.Err() == nil
		if f.server == nil {
			return nil
		}
		f.idle = time.AfterFunc(idleLimit, f.closeIdle)
	}
	f.idle.Reset(idleLimit)
	process, err := f.server.Fork(l.request())
	if err != nil {
		f.close()
	}
	return process
}

func (f *forker) closeIdle() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.close()
}

func (f *forker) close() {
	if f.server != nil {
		f.idle.Stop()
		f.server.Close()
		f.server = nil
	}
}

func (l launch) request() forkserver.Request {
	return forkserver.Request{Args: l.Args, Dir: l.dir, Stdio: l.stdio, Landlock: l.rules}
}

// startServer returns a server for the tool of a launch, or nil unless a fork of it answers as a tool of LLVM's.
// That shows that it accepts the padding of its arguments, and that its output survives the fork's quick exit.
func startServer(ctx context.Context, l launch) *forkserver.Server {
	path, err := exec.LookPath(l.Path)
	if err != nil || !strings.HasPrefix(startOf(path), elf.ELFMAG) { // a script's interpreter would take the arguments
		return nil
	}
	env := environment(Command{}, ".") // which is each fork's own directory
	// Otherwise each fork looks up the same symbols. The libraries that a runner is told to load may need that to be lazy.
	if l.Executes == nil {
		env = append(env, "LD_BIND_NOW=1")
	}
	starting, cancel := context.WithTimeout(ctx, cmp.Or(l.Timeout, DefaultTimeout))
	defer cancel()
	server, err := forkserver.Start(starting, path, env)
	if err != nil {
		return nil
	}
	l.Command = Command{Path: l.Path, Args: []string{"--version"}}
	answer, err := l.run(ctx, func(_ context.Context, l launch) (*os.Process, error) { return server.Fork(l.request()) })
	if err != nil || !answer.OK() || answer.Stderr != "" || !strings.Contains(answer.Stdout, "LLVM") {
		server.Close()
		return nil
	}
	return server
}
