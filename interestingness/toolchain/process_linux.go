package toolchain

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// processAttributes gives a run its own group or session, and ends it if we are killed outright.
// Not every run gets a session, since the scheduler may then ignore how nice we are.
func processAttributes(session bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: !session, Setsid: session, Pdeathsig: syscall.SIGKILL}
}

// processes lists those of the whole machine.
func processes() (pids []int) {
	list, _ := os.ReadDir("/proc")
	for _, entry := range list {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// residentBytes adds up the memory of some processes.
func residentBytes(pids []int) int {
	pages := 0
	for _, pid := range pids {
		var size, resident int
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
		_, _ = fmt.Sscan(string(statm), &size, &resident) // one that has ended has none
		pages += resident
	}
	return pages * os.Getpagesize()
}

// ulimitsAtEnd waits for a process to end, and leaves it to be reaped. Its limits may be a wrapper's, and not ours.
func ulimitsAtEnd(pid int) ulimits {
	for errors.Is(unix.Waitid(unix.P_PID, pid, &unix.Siginfo{}, unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
	}
	return ulimitsBy(func(resource int, limit *unix.Rlimit) error { return unix.Prlimit(pid, resource, nil, limit) })
}
