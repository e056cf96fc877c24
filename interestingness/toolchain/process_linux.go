package toolchain

import (
	"fmt"
	"os"
	"strconv"
	"syscall"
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
