//go:build linux && amd64

package forkserver_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sourcegraph/conc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/toolchain/forkserver"
)

func serverFor(t *testing.T, path string) *forkserver.Server {
	t.Helper()
	server, err := forkserver.Start(t.Context(), path, nil)
	require.NoError(t, err)
	t.Cleanup(server.Close)
	return server
}

func tool(t *testing.T, name string) string {
	t.Helper()
	return filepath.Join(examples.Prefix(t, 22), "bin", name)
}

// running is a fork, with our ends of its stdin and of its stdout and stderr.
type running struct {
	*os.Process
	input, output *os.File
}

func fork(t *testing.T, server *forkserver.Server, dir string, args ...string) (running, error) {
	t.Helper()
	stdin, input, err := os.Pipe()
	require.NoError(t, err)
	output, stdout, err := os.Pipe()
	require.NoError(t, err)
	process, err := server.Fork(forkserver.Request{Args: args, Dir: dir, Stdio: [3]*os.File{stdin, stdout, stdout}})
	require.NoError(t, stdin.Close())
	require.NoError(t, stdout.Close())
	return running{process, input, output}, err
}

func (r running) finish(t *testing.T, input string) (string, syscall.WaitStatus) {
	t.Helper()
	_, _ = io.WriteString(r.input, input) // it need not read that
	require.NoError(t, r.input.Close())
	output, err := io.ReadAll(r.output)
	require.NoError(t, err)
	state, err := r.Wait()
	require.NoError(t, err)
	return string(output), state.Sys().(syscall.WaitStatus)
}

func TestEachForkHasItsOwnArgumentsFilesAndDirectory(t *testing.T) {
	server := serverFor(t, tool(t, "mlir-opt"))
	var forks conc.WaitGroup
	for i := range 8 {
		dir, kept := t.TempDir(), fmt.Sprint("f", i, strings.Repeat("x", 10_000*i))
		forks.Go(func() {
			process, err := fork(t, server, dir, "-symbol-privatize=exclude="+kept, "-symbol-dce", "-o", "out.mlir")
			require.NoError(t, err)
			output, status := process.finish(t, fmt.Sprintf("func.func @%s() { return }\nfunc.func @other() { return }", kept))
			assert.Zero(t, status.ExitStatus(), output)
			written, err := os.ReadFile(filepath.Join(dir, "out.mlir"))
			require.NoError(t, err)
			assert.Contains(t, string(written), "@"+kept+"(")
			assert.NotContains(t, string(written), "@other")
		})
	}
	forks.Wait()
}

func TestAForkLeadsAGroupAndHasOnlyItsStdio(t *testing.T) {
	process, err := fork(t, serverFor(t, tool(t, "mlir-opt")), "/", "-test-pass-crash")
	require.NoError(t, err)
	group, err := syscall.Getpgid(process.Pid)
	require.NoError(t, err)
	assert.Equal(t, process.Pid, group)
	files, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", process.Pid))
	require.NoError(t, err)
	assert.Len(t, files, 3)
	output, status := process.finish(t, "module {}")
	assert.Equal(t, syscall.SIGABRT, status.Signal())
	assert.Contains(t, forkserver.Unpadded(output), "Program arguments: "+tool(t, "mlir-opt")+" -test-pass-crash\n")
}

func TestAForkFlushesWhatItHasPrinted(t *testing.T) {
	const printsA = `llvm.func @putchar(i32) -> i32
llvm.func @main() {
  %a = llvm.mlir.constant(65 : i32) : i32
  %0 = llvm.call @putchar(%a) : (i32) -> i32
  llvm.return
}`
	server := serverFor(t, tool(t, "mlir-runner"))
	for arg, want := range map[string]string{"-entry-point-result=void": "A", "--version": "LLVM version"} { // C's stdout, and llvm::outs()
		process, err := fork(t, server, "/", arg)
		require.NoError(t, err)
		output, status := process.finish(t, printsA)
		assert.Contains(t, output, want)
		assert.Zero(t, status.ExitStatus())
	}
}

func TestAForkOutlivesItsServer(t *testing.T) {
	server := serverFor(t, tool(t, "mlir-opt"))
	process, err := fork(t, server, "/")
	require.NoError(t, err)
	server.Close()
	output, _ := process.finish(t, "module @still_here {}")
	assert.Contains(t, output, "@still_here")

	_, err = fork(t, server, "/")
	assert.ErrorContains(t, err, "closed")
}

func TestAForkTakesUpToMaxArgs(t *testing.T) {
	server := serverFor(t, tool(t, "mlir-opt"))
	_, err := fork(t, server, "/", slices.Repeat([]string{"-cse"}, forkserver.MaxArgs+1)...)
	require.ErrorIs(t, err, syscall.E2BIG)
	process, err := fork(t, server, "/", append(slices.Repeat([]string{"-cse"}, forkserver.MaxArgs-1), "--dump-pass-pipeline")...)
	require.NoError(t, err)
	output, _ := process.finish(t, "")
	assert.Equal(t, forkserver.MaxArgs-1, strings.Count(output, "cse"))
}

func TestNoForkGetsTheFilesOfOneThatFailed(t *testing.T) {
	server := serverFor(t, tool(t, "mlir-opt"))
	_, err := fork(t, server, "/", strings.Repeat("x", 3<<20))
	require.ErrorIs(t, err, syscall.E2BIG)
	_, err = fork(t, server, "/")
	assert.ErrorContains(t, err, "closed")
}

func TestAProgramThatCannotBeHeldIsRefused(t *testing.T) {
	withoutCMain, err := os.Executable()
	require.NoError(t, err)
	readsNoArgument, err := exec.LookPath("true")
	require.NoError(t, err)
	for _, path := range []string{withoutCMain, readsNoArgument, "/no/such/program"} {
		_, err = forkserver.Start(t.Context(), path, nil)
		assert.Error(t, err, path)
	}
}
