package forkserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// template is the process that forks.
type template struct {
	tracee
	held    unix.PtraceRegs // at the instruction that first reads an argument
	args    uint64          // the address of argv[1]
	scratch uint64          // the address of memory for a fork's strings
	socket  *os.File        // by which a fork gets its files
	// unusable is set once a fork has failed. Its files may still be in the socket, where the next would get them.
	unusable bool
}

// The template has only the socket open. A fork's files get the lowest free numbers as they arrive: its stdio, and then the ruleset.
const socketFD, landlockFD = 3, 4

// scratchBytes is as much as Linux allows for arguments by default.
const scratchBytes = 2 << 20

func newTemplate(ctx context.Context, path string, env []string) (*template, error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	ours, theirs := os.NewFile(uintptr(fds[0]), "fork server"), os.NewFile(uintptr(fds[1]), "fork server")
	defer func() { _ = theirs.Close() }()
	t := &template{socket: ours}
	t.pid, err = startTraced(path, env, theirs)
	if err != nil {
		return nil, errors.Join(err, ours.Close())
	}
	process, _ := os.FindProcess(t.pid) // which cannot fail here, and never signals another that gets the same number
	defer func() { _ = process.Release() }()
	defer context.AfterFunc(ctx, func() { _ = process.Kill() })()
	if err := t.prepare(path); err != nil {
		t.end()
		return nil, fmt.Errorf("cannot hold %s for forking: %w", path, err)
	}
	return t, nil
}

func startTraced(path string, env []string, socket *os.File) (pid int, err error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return 0, err
	}
	defer func() { _ = null.Close() }()
	return syscall.ForkExec(path, []string{path}, &syscall.ProcAttr{
		Env:   env,
		Files: []uintptr{null.Fd(), null.Fd(), null.Fd(), socket.Fd()},
		Sys:   &syscall.SysProcAttr{Ptrace: true, Setpgid: true, Pdeathsig: syscall.SIGKILL},
	})
}

func (t *template) end() {
	t.kill()
	_ = t.socket.Close()
}

// prepare takes a process from its exec to where it reads its arguments, and readies it for forking.
func (t *template) prepare(path string) error {
	if err := t.await(unix.SIGTRAP); err != nil {
		return err
	}
	if err := unix.PtraceSetOptions(t.pid, unix.PTRACE_O_EXITKILL); err != nil {
		return err
	}
	entry, err := entryOf(t.pid)
	if err != nil {
		return err
	}
	inherited, err := numbersIn(t.pid, "fd")
	if err != nil {
		return err
	}
	atMain, err := t.runToMain(entry)
	if err != nil {
		return err
	}
	t.gadget = entry // _start never runs again
	if _, err := unix.PtracePokeText(t.pid, uintptr(t.gadget), syscallThenTrap); err != nil {
		return err
	}
	if t.scratch, err = t.allocate(scratchBytes); err != nil {
		return err
	}
	if err := t.skipEarlierDestructors(atMain); err != nil {
		return err
	}
	if err := t.runToArguments(atMain, path); err != nil {
		return err
	}
	if threads, err := numbersIn(t.pid, "task"); len(threads) != 1 {
		return errors.Join(errors.New("it has threads, which a fork would lack"), err)
	}
	return t.closeInherited(inherited)
}

// skipEarlierDestructors has exit flush stdio and end the process, once it has run what is registered from now on.
// The rest is the destructors of thousands of options, which take a third of a small run.
func (t *template) skipEarlierDestructors(atMain unix.PtraceRegs) error {
	libc, err := libcFunctions(t.pid)
	if err != nil {
		return err
	}
	// The handlers run in reverse order: fflush(NULL), and then _exit(status).
	if err := t.invoke(atMain, libc["on_exit"], libc["_exit"]); err != nil {
		return err
	}
	return t.invoke(atMain, libc["__cxa_atexit"], libc["fflush"])
}

// runToArguments starts main, and holds it at its first attempt to read an argument.
func (t *template) runToArguments(atMain unix.PtraceRegs, path string) error {
	// argv[0] ends the first of two pages, and the second has the rest.
	const pageBytes = 4096
	pages, err := t.allocate(2 * pageBytes)
	if err != nil {
		return err
	}
	t.args = pages + pageBytes
	name, argv := image{base: pages}, image{base: t.args - wordBytes}
	atMain.Rdi, atMain.Rsi = 1+MaxArgs, argv.words(name.string(path))
	if len(name.data) > pageBytes-wordBytes {
		return unix.ENAMETOOLONG
	}
	if err := t.write(name, argv); err != nil {
		return err
	}
	if _, err := t.make(callOf(unix.SYS_MPROTECT, t.args, pageBytes, unix.PROT_NONE)); err != nil {
		return err
	}
	if t.held, err = t.runFrom(atMain, unix.SIGSEGV); err != nil {
		return err
	}
	_, err = t.make(callOf(unix.SYS_MPROTECT, t.args, pageBytes, unix.PROT_READ|unix.PROT_WRITE))
	return err
}

// closeInherited leaves only the socket open.
func (t *template) closeInherited(fds []uint64) error {
	for _, fd := range slices.DeleteFunc(fds, func(fd uint64) bool { return fd == socketFD }) {
		if _, err := t.make(callOf(unix.SYS_CLOSE, fd)); err != nil {
			return err
		}
	}
	if left, err := numbersIn(t.pid, "fd"); !slices.Equal(left, []uint64{socketFD}) {
		return errors.Join(errors.New("it has opened files, which its forks would share"), err)
	}
	return nil
}

// runToMain returns the registers at the start of main. A stripped program has no symbol for that,
// but _start is a few instructions that end in the call __libc_start_main(main, argc, argv, ...).
func (t *template) runToMain(entry uint64) (unix.PtraceRegs, error) {
	const startBytes = 64
	regs, err := t.runTo(entry)
	if err != nil {
		return regs, err
	}
	argc, argv := uint64(1), regs.Rsp+wordBytes
	for steps := 0; regs.Rip-entry < startBytes && steps < startBytes; steps++ {
		if regs, err = t.step(); err != nil {
			return regs, err
		}
	}
	if regs.Rsi != argc || regs.Rdx != argv {
		return regs, errors.New("its _start is not the C library's")
	}
	return t.runTo(regs.Rdi)
}

// fork returns the number of a new process, which is running.
func (t *template) fork(r Request) (int, error) {
	if len(r.Args) > MaxArgs {
		return 0, unix.E2BIG
	}
	if slices.ContainsFunc(r.Args, func(arg string) bool { return strings.Contains(arg, "\x00") }) {
		return 0, unix.EINVAL
	}
	pid, err := t.make(callOf(unix.SYS_CLONE, unix.CLONE_PARENT|unix.CLONE_PTRACE|uint64(unix.SIGCHLD)))
	if err != nil {
		t.unusable = true
		return 0, err
	}
	child := &tracee{pid: int(pid), gadget: t.gadget}
	if err := t.launch(child, r); err != nil {
		t.unusable = true
		child.kill()
		return 0, err
	}
	return child.pid, nil
}

// launch gives a new fork what exec would have, and lets it run on.
func (t *template) launch(child *tracee, r Request) error {
	if err := child.await(unix.SIGSTOP); err != nil {
		return err
	}
	fds := []int{int(r.Stdio[0].Fd()), int(r.Stdio[1].Fd()), int(r.Stdio[2].Fd())}
	if r.Landlock != nil {
		fds = append(fds, int(r.Landlock.Fd()))
	}
	if err := unix.Sendmsg(int(t.socket.Fd()), []byte{0}, unix.UnixRights(fds...), nil, 0); err != nil {
		return err
	}
	memory := image{base: t.scratch}
	calls := []call{
		callOf(unix.SYS_PRCTL, unix.PR_SET_PDEATHSIG, uint64(unix.SIGKILL)),
		callOf(unix.SYS_RECVMSG, socketFD, memory.msghdr(len(fds))),
		callOf(unix.SYS_CLOSE, socketFD),
		callOf(unix.SYS_CHDIR, memory.string(r.Dir)),
	}
	if r.Landlock != nil {
		calls = append(calls,
			callOf(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1),
			callOf(unix.SYS_LANDLOCK_RESTRICT_SELF, landlockFD),
			callOf(unix.SYS_CLOSE, landlockFD))
	}
	// The padding comes first, since an argument may be "--" or may lack its value.
	pointers := slices.Repeat([]uint64{memory.string(padding)}, MaxArgs-len(r.Args))
	for _, arg := range r.Args {
		pointers = append(pointers, memory.string(arg))
	}
	args := image{base: t.args}
	args.words(pointers...)
	if len(memory.data) > scratchBytes {
		return unix.E2BIG
	}
	if err := child.write(memory, args); err != nil {
		return err
	}
	if err := child.makeAll(calls...); err != nil {
		return err
	}
	if err := unix.Setpgid(child.pid, child.pid); err != nil {
		return err
	}
	if err := unix.PtraceSetRegs(child.pid, &t.held); err != nil {
		return err
	}
	return unix.PtraceDetach(child.pid)
}
