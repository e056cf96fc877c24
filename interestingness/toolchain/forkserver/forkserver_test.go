//go:build linux && amd64

package forkserver_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/sourcegraph/conc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/toolchain/forkserver"
)

func serverFor(t *testing.T, program string) *forkserver.Server {
	t.Helper()
	path, err := exec.LookPath(program)
	require.NoError(t, err)
	server, err := forkserver.Start(t.Context(), path, []string{"PATH=" + os.Getenv("PATH"), "GREETING=hello"})
	require.NoError(t, err)
	t.Cleanup(server.Close)
	return server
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

func TestEachForkHasItsOwnArgumentsFilesAndFolder(t *testing.T) {
	server := serverFor(t, "sh")
	var forks conc.WaitGroup
	for i := range 8 {
		dir, long := t.TempDir(), strings.Repeat("x", 10_000*i)
		forks.Go(func() {
			process, err := fork(t, server, dir, "sh", "-c", `cat; pwd -P; echo "$GREETING ${#1}" >&2; exit $2`, "sh", long, fmt.Sprint(i))
			require.NoError(t, err)
			output, status := process.finish(t, fmt.Sprintln("input", i))
			assert.Equal(t, fmt.Sprintf("input %d\n%s\nhello %d\n", i, dir, len(long)), output)
			assert.Equal(t, i, status.ExitStatus())
		})
	}
	forks.Wait()
}

func TestAForkLeadsAGroupAndHasOnlyItsStdio(t *testing.T) {
	process, err := fork(t, serverFor(t, "sh"), "/", "sh", "-c", "read line; ls /proc/$$/fd; kill -SEGV $$")
	require.NoError(t, err)
	group, err := syscall.Getpgid(process.Pid)
	require.NoError(t, err)
	assert.Equal(t, process.Pid, group)
	output, status := process.finish(t, "\n")
	assert.Equal(t, "0\n1\n2\n", output)
	assert.Equal(t, syscall.SIGSEGV, status.Signal())
}

func TestAForkOutlivesItsServer(t *testing.T) {
	server := serverFor(t, "cat")
	process, err := fork(t, server, "/", "cat")
	require.NoError(t, err)
	server.Close()
	output, _ := process.finish(t, "still here")
	assert.Equal(t, "still here", output)

	_, err = fork(t, server, "/", "cat")
	assert.ErrorContains(t, err, "closed")
}

func TestNoForkGetsTheFilesOfOneThatFailed(t *testing.T) {
	server := serverFor(t, "cat")
	_, err := fork(t, server, "/", "cat", strings.Repeat("x", 3<<20))
	require.ErrorIs(t, err, syscall.E2BIG)
	_, err = fork(t, server, "/", "cat")
	assert.ErrorContains(t, err, "closed")
}

func TestAProgramWithoutACMainIsRefused(t *testing.T) {
	goProgram, err := os.Executable()
	require.NoError(t, err)
	for _, path := range []string{goProgram, "/no/such/program"} {
		_, err = forkserver.Start(t.Context(), path, nil)
		assert.Error(t, err, path)
	}
}
