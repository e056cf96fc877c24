//go:build !linux

package toolchain

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// processAttributes gives a run its own group.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// residentBytes adds up the memory of a process group.
func residentBytes(ctx context.Context, group int) int {
	out, _ := exec.CommandContext(ctx, "ps", "-o", "rss=", "-g", strconv.Itoa(group)).Output()
	total := 0
	for field := range strings.FieldsSeq(string(out)) {
		kibibytes, _ := strconv.Atoi(field)
		total += kibibytes << 10
	}
	return total
}
