package toolchain_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/toolchain"
)

func confinedPool(t *testing.T, named ...string) *toolchain.Pool {
	t.Helper()
	if err := toolchain.CanConfine(); err != nil {
		t.Skip(err)
	}
	return toolchain.NewPool(1).Guarded(toolchain.Guard{Named: named})
}

func bash(script string) toolchain.Command {
	return toolchain.Command{Path: "bash", Args: []string{"-c", script}, Env: []string{"LC_ALL=C"}}
}

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestAConfinedToolKeepsToItsFiles(t *testing.T) {
	named, private := fileWith(t, "named"), fileWith(t, "private")
	marker := filepath.Join(t.TempDir(), "marker")
	pool := confinedPool(t, named)

	result, err := pool.Run(t.Context(), bash("mkdir a && cp "+named+` a/b && mv a/b "$TMPDIR/c" && cat c 2> /dev/null`))
	require.NoError(t, err)
	assert.Equal(t, "named", result.Stdout)

	for _, script := range []string{
		"cat " + private, "ln -s " + private + " link && cat link", "rm " + private, "touch " + marker, "mkdir " + marker,
		"echo changed > " + named, "truncate -s 0 " + named,
	} {
		_, err := pool.Run(t.Context(), bash(script))
		require.ErrorIs(t, err, toolchain.ErrConfined, script)
	}
	assert.NoFileExists(t, marker)
	assert.FileExists(t, private)

	own := bash("cat " + named + " " + private + " && touch " + marker)
	own.UsersOwn = true
	result, err = pool.Run(t.Context(), own)
	require.NoError(t, err)
	assert.Equal(t, "namedprivate", result.Stdout)
	assert.FileExists(t, marker)
}

func TestALinkDoesNotHaveUsReadForAConfinedTool(t *testing.T) {
	command := bash("ln -s " + fileWith(t, "private") + " out")
	command.Collect = []string{"out"}
	result, err := confinedPool(t).Run(t.Context(), command)
	require.NoError(t, err)
	assert.Empty(t, result.Files)
}

func TestAConfinedToolOpensNoConnection(t *testing.T) {
	pool := confinedPool(t)
	if !toolchain.CanConfineNetwork() {
		t.Skip("this kernel's Landlock does not cover TCP")
	}
	server, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer func() { _ = server.Close() }()
	_, port, err := net.SplitHostPort(server.Addr().String())
	require.NoError(t, err)
	send := func(word string) toolchain.Command { return bash("echo " + word + " > /dev/tcp/127.0.0.1/" + port) }

	_, err = pool.Run(t.Context(), send("confined"))
	require.ErrorIs(t, err, toolchain.ErrConfined)
	_, err = toolchain.NewPool(1).Run(t.Context(), send("free"))
	require.NoError(t, err)

	first, err := server.Accept()
	require.NoError(t, err)
	defer func() { _ = first.Close() }()
	var word string
	_, err = fmt.Fscan(first, &word)
	require.NoError(t, err)
	assert.Equal(t, "free", word)
}

func TestAGuardSeesWhatARunnerIsGiven(t *testing.T) {
	refusal, marker := errors.New("refused"), filepath.Join(t.TempDir(), "marker")
	pool := toolchain.NewPool(1).Guarded(toolchain.Guard{MayRun: func(string) error { return refusal }})
	command := bash("touch " + marker)
	command.Executes, command.UsersOwn = []string{"module {}"}, true
	_, err := pool.Run(t.Context(), command)
	require.ErrorIs(t, err, refusal)
	assert.NoFileExists(t, marker)
}

func TestAFailureOfTheMachineIsAnError(t *testing.T) {
	for script, want := range map[string]string{
		"echo x > /dev/full":                                             "No space left on device",
		"ulimit -f 0; exec cp /bin/sh copy":                              "ulimit -f",
		"ulimit -S -t 1; while :; do :; done":                            "ulimit -t",
		"ulimit -v 900000; echo 'LLVM ERROR: out of memory' >&2; exit 1": "ulimit -v",
	} {
		_, err := toolchain.NewPool(1).Run(t.Context(), bash(script))
		require.ErrorIs(t, err, toolchain.ErrMachine, script)
		assert.ErrorContains(t, err, want)
	}
}

func TestAQuotedProgramIsNoFailureOfTheMachine(t *testing.T) {
	result := shell(t, toolchain.Command{Stdin: `cf.assert %c, "No space left on device"`}, "cat >&2; exit 1")
	assert.Equal(t, 1, result.Status)
}
