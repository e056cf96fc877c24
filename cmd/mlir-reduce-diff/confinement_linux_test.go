package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/toolchain"
)

// oldKernel is set in the environment of a test binary that is to find no Landlock.
const oldKernel = "TEST_WITHOUT_LANDLOCK"

func init() {
	if os.Getenv(oldKernel) != "" {
		if err := hideLandlock(); err != nil {
			fmt.Fprintln(os.Stderr, "cannot hide Landlock:", err)
			os.Exit(100)
		}
	}
}

// hideLandlock has the kernel answer this process as one does that was built without Landlock.
func hideLandlock() error {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the number of the call
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_LANDLOCK_CREATE_RULESET, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}

func TestHostileReportsConfined(t *testing.T) {
	if err := toolchain.CanConfine(); err != nil {
		t.Skip(err) // the next test is the one for this kernel
	}
	runTranscripts(t, "testdata/hostile", map[string]string{"MLIR22": examples.Prefix(t, 22), "IREE": examples.IREE(t, "3.4.0")})
}

func TestHostileReportsWithTheStaticChecksAlone(t *testing.T) {
	runTranscripts(t, "testdata/hostile", map[string]string{
		"MLIR22": examples.Prefix(t, 22), "IREE": examples.IREE(t, "3.4.0"), oldKernel: "without-landlock",
	})
}

// BenchmarkConfinement reports the time for a report as a multiple of that on a kernel without Landlock. The two take turns.
func BenchmarkConfinement(b *testing.B) {
	require.NoError(b, toolchain.CanConfine())
	const rounds = 7
	for _, name := range []string{"llvm-145514", "llvm-216903", "tosa-clamp-sign-250"} {
		b.Run(name, func(b *testing.B) {
			f, issue := examples.Load(b, name), b.TempDir()+"/issue.md"
			seconds := func(env string, args ...string) float64 {
				cmd := exec.CommandContext(b.Context(), program, append(args, "--mlir", f.Prefix)...)
				cmd.Env = append(os.Environ(), env)
				start := time.Now()
				output, err := cmd.CombinedOutput()
				require.NoError(b, err, "%s", output)
				return time.Since(start).Seconds()
			}
			seconds(oldKernel+"=", append([]string{"check", f.Input, "--report", issue}, f.Args()...)...)
			var confined, free float64
			for b.Loop() {
				for range rounds {
					confined += seconds(oldKernel+"=", issue, "-o", os.DevNull)
					free += seconds(oldKernel+"=1", issue, "-o", os.DevNull)
				}
			}
			b.ReportMetric(free/rounds/float64(b.N), "s-unconfined")
			b.ReportMetric(confined/free, "confined/unconfined")
		})
	}
}
