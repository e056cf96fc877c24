package toolchain_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/toolchain"
)

func shell(t *testing.T, c toolchain.Command, script string) toolchain.Result {
	t.Helper()
	c.Path, c.Args = "sh", []string{"-c", script}
	result, err := toolchain.NewPool(1).Run(t.Context(), c)
	require.NoError(t, err)
	return result
}

func TestEndings(t *testing.T) {
	assert.Equal(t, "exited with status 7", shell(t, toolchain.Command{}, "exit 7").Ending())
	assert.Equal(t, "was killed by SIGSEGV", shell(t, toolchain.Command{}, "kill -SEGV $$").Ending())
	assert.Equal(t, toolchain.TimeLimit, shell(t, toolchain.Command{Timeout: 50 * time.Millisecond}, "sleep 60").Limit)
	assert.Equal(t, toolchain.OutputLimit, shell(t, toolchain.Command{MaxOutput: 1 << 20}, "yes").Limit)
	assert.Equal(t, toolchain.MemoryLimit,
		shell(t, toolchain.Command{MaxMemory: 32 << 20}, "head -c 200000000 /dev/zero | tail | sleep 60").Limit)
}

func TestStderrKeepsItsEnd(t *testing.T) {
	result := shell(t, toolchain.Command{}, "{ echo first; head -c 9000000 /dev/zero; echo last; } >&2")
	assert.True(t, strings.HasPrefix(result.Stderr, "first") && strings.HasSuffix(result.Stderr, "last\n"))
	assert.Less(t, len(result.Stderr), 4<<20)
}

func TestNothingOutlivesARun(t *testing.T) {
	command := toolchain.Command{Files: map[string]string{"in": "text"}, Collect: []string{"out"}}
	result := shell(t, command, "cp in out; pwd; sleep 60 >/dev/null 2>&1 & echo $!")
	assert.Equal(t, "text", result.Files["out"])
	dir, child, _ := strings.Cut(strings.TrimSpace(result.Stdout), "\n")
	assert.NoDirExists(t, dir)
	assertEnds(t, child)
}

func assertEnds(t *testing.T, child string) {
	t.Helper()
	pid, err := strconv.Atoi(child)
	require.NoError(t, err)
	assert.Eventually(t, func() bool {
		stat, _ := os.ReadFile("/proc/" + child + "/stat")
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	}, time.Minute, 10*time.Millisecond)
}

// GNU timeout makes a process group of its own.
func TestWhatLeavesAShellsGroupIsHeldToTheLimits(t *testing.T) {
	result := shell(t, toolchain.Command{Shell: true, MaxOutput: 1 << 20}, `timeout 600 sh -c 'echo $$; yes; exec sleep 600'; true`)
	assert.Equal(t, toolchain.OutputLimit, result.Limit)
	child, _, _ := strings.Cut(result.Stdout, "\n")
	assertEnds(t, child)

	result = shell(t, toolchain.Command{Shell: true, MaxMemory: 32 << 20},
		`timeout 600 sh -c 'head -c 200000000 /dev/zero | tail | sleep 600'; true`)
	assert.Equal(t, toolchain.MemoryLimit, result.Limit)
}

func TestARelativeTMPDIRHoldsInThePrivateDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", ".")
	assert.Equal(t, "text\n", shell(t, toolchain.Command{Collect: []string{"out"}}, `echo text > "$TMPDIR/out"`).Files["out"])
}

func TestErrors(t *testing.T) {
	pool := toolchain.NewPool(1)
	_, err := pool.Run(t.Context(), toolchain.Command{Path: "/no/such/tool"})
	require.EqualError(t, err, "cannot run /no/such/tool: no such file or directory")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err = pool.Run(ctx, toolchain.Command{Path: "sleep", Args: []string{"60"}})
	require.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = toolchain.Find(t.Context(), pool, []string{t.TempDir()})
	assert.ErrorContains(t, err, "no mlir-opt in")
}

func TestFindsEachRelease(t *testing.T) {
	for _, release := range []int{19, 20, 21, 22} {
		found, err := toolchain.Find(t.Context(), toolchain.NewPool(1), []string{examples.Prefix(t, release)})
		require.NoError(t, err)
		require.Len(t, found, 1)
		assert.Equal(t, release, found[0].Release)
		assert.Empty(t, found[0].Missing())
		assert.FileExists(t, found[0].Library("/elsewhere/libmlir_c_runner_utils.dylib"))
	}
}

func TestFindsAVersionedNameOnPath(t *testing.T) {
	bin := t.TempDir()
	require.NoError(t, os.Symlink(filepath.Join(examples.Prefix(t, 19), "bin/mlir-opt"), filepath.Join(bin, "mlir-opt-19")))
	t.Setenv("PATH", bin)
	t.Setenv("MLIR_PREFIX", "")
	t.Setenv("MLIR_TOOLCHAINS", t.TempDir())
	found, err := toolchain.Find(t.Context(), toolchain.NewPool(1), nil)
	require.NoError(t, err)
	for _, candidate := range found {
		if filepath.Dir(candidate.Opt) == bin {
			assert.Equal(t, "mlir-cpu-runner", filepath.Base(candidate.Runner))
			return
		}
	}
	t.Fatalf("not among %v", found)
}

// The tool stops its parent, as Ctrl-Z would, for longer than the time limit.
func TestTimeSuspendedIsNotHeldAgainstARun(t *testing.T) {
	const asChild = "TOOLCHAIN_TEST_SUSPENDED"
	if os.Getenv(asChild) != "" {
		assert.True(t,
			shell(t, toolchain.Command{Timeout: 2 * time.Second}, "kill -STOP $PPID; sleep 2.5; kill -CONT $PPID; sleep 0.05").OK())
		return
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(cmd.Environ(), asChild+"=1")
	output, err := cmd.CombinedOutput()
	assert.NoError(t, err, "%s", output)
}

func TestWaitingIsNoCPUTime(t *testing.T) {
	const nap = 200 * time.Millisecond
	pool := toolchain.NewPool(1)
	require.NoError(t, pool.Do(t.Context(), "napping", func() { time.Sleep(nap) }))
	assert.Less(t, pool.Usage()[0].Time, nap)
}

func TestARunThatIsKilledFromOutsideIsMadeAgain(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "mark")
	assert.True(t, shell(t, toolchain.Command{}, "test -e "+mark+" || { touch "+mark+"; kill -KILL $$; }").OK())
	assert.Equal(t, "was killed by SIGKILL", shell(t, toolchain.Command{}, "kill -KILL $$").Ending())
}
