package forkserver

import (
	"errors"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

// tracee is a process that this thread traces. Between calls it is stopped.
type tracee struct {
	pid int
	// gadget is the address of [syscallThenTrap] in it.
	gadget uint64
	reaped bool // so its number may be another's
}

// Instructions of x86-64.
var (
	trap            = []byte{0xcc}             // int3
	syscallThenTrap = []byte{0x0f, 0x05, 0xcc} // syscall; int3
)

// await waits until the process stops, which must be for a certain signal.
func (t *tracee) await(signal syscall.Signal) error {
	var status unix.WaitStatus
	_, err := unix.Wait4(t.pid, &status, unix.WALL, nil)
	for errors.Is(err, unix.EINTR) {
		_, err = unix.Wait4(t.pid, &status, unix.WALL, nil)
	}
	if err != nil || !status.Stopped() {
		t.reaped = true
		return errors.Join(errors.New("the process has ended"), err)
	}
	if status.StopSignal() != signal {
		return fmt.Errorf("the process has stopped for %s", unix.SignalName(status.StopSignal()))
	}
	return nil
}

func (t *tracee) kill() {
	if !t.reaped {
		_ = unix.Kill(t.pid, unix.SIGKILL)
	}
	for !t.reaped {
		_ = t.await(0) // it may report one more stop
	}
}

func (t *tracee) registers() (regs unix.PtraceRegs, err error) {
	err = unix.PtraceGetRegs(t.pid, &regs)
	return regs, err
}

// runFrom runs the process with some registers until it gets a signal, and returns its registers there. It never sees the signal.
func (t *tracee) runFrom(regs unix.PtraceRegs, until syscall.Signal) (unix.PtraceRegs, error) {
	if err := unix.PtraceSetRegs(t.pid, &regs); err != nil {
		return regs, err
	}
	if err := unix.PtraceCont(t.pid, 0); err != nil {
		return regs, err
	}
	if err := t.await(until); err != nil {
		return regs, err
	}
	return t.registers()
}

// step runs one instruction, and returns the registers after it.
func (t *tracee) step() (unix.PtraceRegs, error) {
	if err := unix.PtraceSingleStep(t.pid); err != nil {
		return unix.PtraceRegs{}, err
	}
	if err := t.await(unix.SIGTRAP); err != nil {
		return unix.PtraceRegs{}, err
	}
	return t.registers()
}

// runTo runs the process until it is about to execute an address, and returns its registers there.
func (t *tracee) runTo(address uint64) (regs unix.PtraceRegs, err error) {
	original := make([]byte, len(trap))
	if _, err := unix.PtracePeekText(t.pid, uintptr(address), original); err != nil {
		return regs, err
	}
	if _, err := unix.PtracePokeText(t.pid, uintptr(address), trap); err != nil {
		return regs, err
	}
	if regs, err = t.registers(); err != nil {
		return regs, err
	}
	if regs, err = t.runFrom(regs, unix.SIGTRAP); err != nil {
		return regs, err
	}
	regs.Rip -= uint64(len(trap))
	if regs.Rip != address {
		return regs, errors.New("the process has stopped elsewhere")
	}
	if _, err := unix.PtracePokeText(t.pid, uintptr(address), original); err != nil {
		return regs, err
	}
	return regs, unix.PtraceSetRegs(t.pid, &regs)
}

// call is a system call.
type call struct {
	number uint64
	args   [6]uint64
}

func callOf(number uint64, args ...uint64) call {
	c := call{number: number}
	copy(c.args[:], args)
	return c
}

// make has the process make a system call, and returns its result. It changes the registers.
func (t *tracee) make(c call) (uint64, error) {
	regs, err := t.registers()
	if err != nil {
		return 0, err
	}
	regs.Rip, regs.Rax = t.gadget, c.number
	regs.Rdi, regs.Rsi, regs.Rdx = c.args[0], c.args[1], c.args[2]
	regs.R10, regs.R8, regs.R9 = c.args[3], c.args[4], c.args[5]
	if regs, err = t.runFrom(regs, unix.SIGTRAP); err != nil {
		return 0, err
	}
	if result := int64(regs.Rax); result < 0 {
		return 0, fmt.Errorf("system call %d: %w", c.number, syscall.Errno(-result))
	}
	return regs.Rax, nil
}

func (t *tracee) makeAll(calls ...call) error {
	for _, c := range calls {
		if _, err := t.make(c); err != nil {
			return err
		}
	}
	return nil
}

// invoke has the process call a C function that returns 0 on success. Its arguments after the first are null.
// From is the state at the start of another function, whose stack it borrows.
func (t *tracee) invoke(from unix.PtraceRegs, function, argument uint64) error {
	const stackAlignment = 16
	returnAddress := t.gadget + uint64(len(syscallThenTrap)-len(trap))
	frame := image{base: from.Rsp - stackAlignment}
	from.Rsp = frame.words(returnAddress)
	if err := t.write(frame); err != nil {
		return err
	}
	from.Rip, from.Rdi, from.Rsi, from.Rdx = function, argument, 0, 0
	regs, err := t.runFrom(from, unix.SIGTRAP)
	if err == nil && int32(regs.Rax) != 0 {
		return errors.New("a function of the C library has failed")
	}
	return err
}

// allocate returns the address of some new memory in the process.
func (t *tracee) allocate(bytes uint64) (uint64, error) {
	const (
		anywhere = 0
		writable = unix.PROT_READ | unix.PROT_WRITE
		private  = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS
		noFile   = ^uint64(0)
	)
	return t.make(callOf(unix.SYS_MMAP, anywhere, bytes, writable, private, noFile))
}

// write puts images in their places.
func (t *tracee) write(images ...image) error {
	var local []unix.Iovec
	var remote []unix.RemoteIovec
	total := 0
	for _, i := range images {
		local = append(local, unix.Iovec{Base: &i.data[0], Len: uint64(len(i.data))})
		remote = append(remote, unix.RemoteIovec{Base: uintptr(i.base), Len: len(i.data)})
		total += len(i.data)
	}
	written, err := unix.ProcessVMWritev(t.pid, local, remote, 0)
	if err == nil && written < total {
		return unix.E2BIG
	}
	return err
}
