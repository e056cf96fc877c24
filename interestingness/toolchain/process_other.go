//go:build !linux

package toolchain

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// processAttributes gives a run its own group or session.
func processAttributes(session bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: !session, Setsid: session}
}

// processes lists those of the whole machine.
func processes() []int { return ps("-A", "-o", "pid=") }

// residentBytes adds up the memory of some processes.
func residentBytes(pids []int) (total int) {
	list := make([]string, len(pids))
	for i, pid := range pids {
		list[i] = strconv.Itoa(pid)
	}
	for _, kibibytes := range ps("-o", "rss=", "-p", strings.Join(list, ",")) {
		total += kibibytes << 10
	}
	return total
}

func ps(args ...string) (numbers []int) {
	out, _ := exec.Command("ps", args...).Output()
	for field := range strings.FieldsSeq(string(out)) {
		if n, err := strconv.Atoi(field); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// ulimitsAtEnd returns our own, which a process inherits.
func ulimitsAtEnd(int) ulimits { return ulimitsBy(unix.Getrlimit) }
