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

func confine(*exec.Cmd, []string) (*os.File, error) { return nil, errNoLandlock }
