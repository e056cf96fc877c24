package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"mlir-reduce-diff/interestingness/toolchain/forkserver"
)

// launch is a command with all that its process is given.
type launch struct {
	Command
	dir   string
	rules *os.File // that confine it, or nil
	stdio [3]*os.File
}

// starter makes the process for a launch.
type starter func(context.Context, launch) (*os.Process, error)

// execute runs a command in a directory, confined to that and some more files unless those are nil.
func (p *Pool) execute(ctx context.Context, c Command, dir string, readable []string) (Result, error) {
	l := launch{Command: c, dir: dir}
	l.Path = p.Native(c.Path)
	if readable != nil {
		var err error
		if l.rules, err = confinement(dir, readable); err != nil {
			return Result{}, fmt.Errorf("cannot confine %s: %w", c.Path, err)
		}
		defer func() { _ = l.rules.Close() }()
	}
	start := time.Now()
	result, err := l.run(ctx, p.start)
	if err != nil {
		return Result{}, cmp.Or(ctx.Err(), fmt.Errorf("cannot run %s: %w", c.Path, err))
	}
	result.Elapsed = time.Since(start)
	if c.mayBeForked() {
		result.Stderr = forkserver.Unpadded(result.Stderr)
	}
	p.record(c.Label, result.CPU)
	return result, ctx.Err()
}

func (p *Pool) start(ctx context.Context, l launch) (*os.Process, error) {
	if l.mayBeForked() {
		if process := p.forkerOf(l.Path).fork(ctx, l); process != nil {
			return process, nil
		}
	}
	cmd := exec.Command(l.Path, l.Args...)
	cmd.Dir, cmd.Env = l.dir, append(environment(l.Command, l.dir), "PWD="+l.dir)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = l.stdio[0], l.stdio[1], l.stdio[2]
	cmd.SysProcAttr = processAttributes(l.Shell)
	if l.rules != nil {
		startInLauncher(cmd, l.rules)
	}
	err := cmd.Start()
	return cmd.Process, cmp.Or(errors.Unwrap(err), err)
}

// environment returns that of a command with some directory for temporary files.
func environment(c Command, temporary string) []string {
	cmd := exec.Cmd{Env: slices.Concat(os.Environ(), []string{"TMPDIR=" + temporary}, c.Env)}
	if !c.Symbolize {
		cmd.Env = append(cmd.Env, "LLVM_DISABLE_SYMBOLIZATION=1")
	}
	return cmd.Environ() // with only the last value of each variable
}

// run starts a process, holds it to the command's limits, and ends all that it has started.
func (l launch) run(parent context.Context, start starter) (Result, error) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	streams, err := openStreams(l.Command, stop)
	if err != nil {
		return Result{}, err
	}
	l.stdio = streams.theirs
	process, err := start(ctx, l)
	if err != nil {
		streams.close()
		return Result{}, err
	}
	streams.startCopying(l.Stdin)
	go watchTime(ctx, cmp.Or(l.Timeout, DefaultTimeout), &streams.stderr.beaten, stop)
	go watchMemory(ctx, process.Pid, cmp.Or(l.MaxMemory, defaultMaxMemory), stop)
	stopKilling := context.AfterFunc(ctx, func() { killAll(process.Pid, l.Shell) })
	limits := ulimitsAtEnd(process.Pid)
	state, err := process.Wait()
	stopKilling()
	streams.finishCopying()
	killAll(process.Pid, l.Shell)
	if err != nil {
		return Result{}, err
	}

	result := Result{
		Stdout:  streams.stdout.String(),
		Stderr:  streams.stderr.String(),
		CPU:     state.UserTime() + state.SystemTime(),
		ulimits: limits,
	}
	status, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case errors.As(context.Cause(ctx), &result.Limit):
	case status.Signaled():
		result.Signal = status.Signal()
	default:
		result.Status = status.ExitStatus()
	}
	if result.Status != 0 && !l.Shell { // in which it takes more to tell which tool that was
		result = result.Unwrapped()
	}
	return result, nil
}

// killAll ends a process group and, if that leads a session, the other groups in it.
func killAll(leader int, session bool) {
	_ = syscall.Kill(-leader, syscall.SIGKILL)
	if session {
		for _, pid := range startedBy(leader) {
			if group, err := unix.Getpgid(pid); err == nil && group > 1 {
				_ = syscall.Kill(-group, syscall.SIGKILL) // it may have ended by itself
			}
		}
	}
}

// startedBy returns the processes in a leader's group or session.
func startedBy(leader int) []int {
	return slices.DeleteFunc(processes(), func(pid int) bool {
		group, _ := unix.Getpgid(pid)
		session, _ := unix.Getsid(pid)
		return group != leader && session != leader
	})
}
