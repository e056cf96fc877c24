package toolchain

import (
	"context"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// processAttributes gives a run its own group, and ends it if we are killed outright.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// residentBytes adds up the memory of a process group.
func residentBytes(_ context.Context, group int) int {
	// Places of the fields in /proc/PID/stat, counted from the end of the name.
	const groupField, residentField = 2, 21
	pages := 0
	for _, path := range entries("/proc", "", "stat") {
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) > residentField && fields[groupField] == strconv.Itoa(group) {
			resident, _ := strconv.Atoi(fields[residentField])
			pages += resident
		}
	}
	return pages * os.Getpagesize()
}
