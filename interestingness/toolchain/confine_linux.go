package toolchain

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"

	"github.com/landlock-lsm/go-landlock/landlock"
	landlockcall "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Landlock restricts the process that asks for it, and os/exec cannot ask between fork and exec. So a confined
// tool starts as another copy of this program, the launcher, which enters the rules that it is handed and becomes the tool.
const (
	launcherName = "mlir-reduce-diff (confining)"
	rulesFD      = 3
)

// Any program that runs tools must be able to be the launcher, and this spares it most of its start-up.
func init() {
	if len(os.Args) > 2 && os.Args[0] == launcherName {
		err := becomeTool(os.Args[1], os.Args[2:])
		fmt.Fprintf(os.Stderr, "%s: %s: %v\n", launchFailure, os.Args[1], err)
		os.Exit(1)
	}
}

// becomeTool returns only if it fails.
func becomeTool(path string, args []string) error {
	runtime.LockOSThread() // the rules are the thread's
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if err := landlockcall.LandlockRestrictSelf(rulesFD, 0); err != nil {
		return err
	}
	unix.CloseOnExec(rulesFD)
	return unix.Exec(path, args, os.Environ())
}

var landlockVersion = sync.OnceValue(func() int {
	version, err := landlockcall.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return version
})

// CanConfine returns why the kernel cannot confine a process at all, or nil.
func CanConfine() error {
	if landlockVersion() == 0 {
		return errNoLandlock
	}
	return nil
}

// CanConfineNetwork reports whether confinement covers TCP, as it does from Linux 6.7 on.
func CanConfineNetwork() bool {
	const withTCP = 4
	return landlockVersion() >= withTCP
}

// confinement returns the rules that keep a process within its directory and some files to read.
func confinement(dir string, readable []string) (rules *os.File, err error) {
	directory := landlock.RWDirs(dir)
	if withRenames := 2; landlockVersion() >= withRenames {
		directory = directory.WithRefer() // on an older kernel, asking for that would turn all rules off
	}
	allowed := []landlock.Rule{directory, landlock.RWFiles(os.DevNull)}
	for _, path := range readable {
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			allowed = append(allowed, landlock.RODirs(path))
		default:
			allowed = append(allowed, landlock.ROFiles(path))
		}
	}
	fd, _, err := landlock.V11.BestEffort().NewRulesetFD(allowed...)
	if err != nil {
		return nil, err
	}
	if fd < 0 {
		return nil, errNoLandlock
	}
	return os.NewFile(uintptr(fd), "Landlock rules"), nil
}

// startInLauncher changes a command so that it enters some rules as it starts.
func startInLauncher(cmd *exec.Cmd, rules *os.File) {
	cmd.Args = append([]string{launcherName, cmd.Path}, cmd.Args...)
	cmd.Path = "/proc/self/exe"
	cmd.ExtraFiles = []*os.File{rules}
}
