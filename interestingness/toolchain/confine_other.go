//go:build !linux

package toolchain

import (
	"os"
	"os/exec"
)

// CanConfine returns why the kernel cannot confine a process at all, or nil.
func CanConfine() error { return errNoLandlock }

// CanConfineNetwork reports whether confinement covers TCP.
func CanConfineNetwork() bool { return false }

func confinement(string, []string) (*os.File, error) { return nil, errNoLandlock }

func startInLauncher(*exec.Cmd, *os.File) {}
