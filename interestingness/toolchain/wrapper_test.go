package toolchain_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/toolchain"
)

func TestACrashIsKnownBehindAnyWrapper(t *testing.T) {
	const dump = "Stack dump:\n0.\tProgram arguments: acme-opt\n"
	for status, want := range map[int]syscall.Signal{139: syscall.SIGSEGV, 245: syscall.SIGSEGV, 248: syscall.SIGFPE, 1: syscall.SIGABRT} {
		assert.Equal(t, want, toolchain.Result{Status: status, Stderr: dump}.Unwrapped().Signal, status)
	}
	quoted := toolchain.Result{Status: 1, Stderr: "a.mlir:1:1: error: bad\n  \"Stack dump:\"\n"}
	assert.Equal(t, quoted, quoted.Unwrapped())
}

func TestTheBinaryBehindAScriptIsFound(t *testing.T) {
	pool := toolchain.NewPool(1)
	for _, tool := range []string{"iree-compile", "iree-run-module"} {
		native := pool.Native(filepath.Join(examples.IREE(t, "3.4.0"), "bin", tool))
		assert.Regexp(t, `site-packages/iree/.*_libs/`+tool+`$`, native)
	}
	own := filepath.Join(t.TempDir(), "acme-opt")
	require.NoError(t, os.WriteFile(own, []byte("#!/bin/sh\nexec mlir-opt \"$@\"\n"), 0o700))
	assert.Equal(t, own, pool.Native(own))
}
