package toolchain

import (
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ErrMachine marks a failure that says nothing of the program or the compiler, such as a full disk or a ulimit.
var ErrMachine = errors.New("a tool failed because of this machine, not the program")

var errNoLandlock = errors.New("this kernel has no Landlock")

// launchFailure starts what is printed if a tool cannot be confined and started.
const launchFailure = "mlir-reduce-diff cannot start a tool in confinement"

// ulimits are those that a process ran under. Zero is none.
type ulimits struct {
	memory, stack uint64 // bytes
	cpu           time.Duration
}

// fullDisk is a failure even if the command goes on, since a file is then cut short.
var fullDisk = []string{"No space left on device", "Disk quota exceeded"}

var outOfResources = []string{
	"File too large", "Too many open files", "Resource temporarily unavailable", "failed to map segment from shared object", launchFailure,
}

// outOfMemory is the program's doing, unless a ulimit has left the tool less than we would.
var outOfMemory = []string{"out of memory", "bad_alloc", "Cannot allocate memory", "Allocation failed", "MemoryError"}

// MachineFailure returns an [ErrMachine] if the machine is why a run of the command ended as it did.
func (c Command) MachineFailure(r Result) error {
	messages := fullDisk
	if !r.OK() {
		messages = slices.Concat(fullDisk, outOfResources)
	}
	for _, message := range messages {
		if line := c.complaint(r, message); line != "" {
			return fmt.Errorf("%w: %s", ErrMachine, line)
		}
	}
	if flag := c.ulimitBehind(r); flag != "" {
		return fmt.Errorf("%w: it was stopped by ulimit %s", ErrMachine, flag)
	}
	return nil
}

// ulimitBehind returns the flag of the ulimit that has ended a run, or "".
func (c Command) ulimitBehind(r Result) string {
	const leastStack = 1 << 20
	below := func(limit, usual uint64) bool { return limit > 0 && limit < usual }
	switch {
	case r.Signal == syscall.SIGXFSZ:
		return "-f"
	case r.Signal == syscall.SIGXCPU:
		return "-t"
	case r.Signal == syscall.SIGKILL && r.ulimits.cpu > 0 && r.CPU > r.ulimits.cpu*9/10:
		return "-t"
	case r.Signal == syscall.SIGSEGV && below(r.ulimits.stack, leastStack):
		return "-s"
	case r.OK() || !below(r.ulimits.memory, defaultMaxMemory):
		return ""
	}
	for _, message := range outOfMemory {
		if c.complaint(r, message) != "" {
			return "-v"
		}
	}
	return ""
}

func ulimitsBy(get func(resource int, limit *unix.Rlimit) error) ulimits {
	least := func(resources ...int) (value uint64) {
		for _, resource := range resources {
			var limit unix.Rlimit
			if get(resource, &limit) == nil && limit.Cur != unix.RLIM_INFINITY && (value == 0 || limit.Cur < value) {
				value = limit.Cur
			}
		}
		return value
	}
	return ulimits{
		memory: least(unix.RLIMIT_AS, unix.RLIMIT_DATA),
		stack:  least(unix.RLIMIT_STACK),
		cpu:    time.Duration(least(unix.RLIMIT_CPU)) * time.Second,
	}
}
