package campaign_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/task"
)

func TestARebuiltSharedLibraryIsAChange(t *testing.T) {
	prefix, build := examples.Prefix(t, 22), t.TempDir()
	libraries, err := filepath.Glob(filepath.Join(prefix, "lib", "libMLIR.so.*"))
	require.NoError(t, err)
	require.NotEmpty(t, libraries)
	// mlir-opt looks for its libraries in ../lib.
	opt := filepath.Join(build, "bin", "mlir-opt")
	library := filepath.Join(build, "lib", filepath.Base(libraries[0]))
	for from, to := range map[string]string{filepath.Join(prefix, "bin", "mlir-opt"): opt, libraries[0]: library} {
		require.NoError(t, os.MkdirAll(filepath.Dir(to), 0o700))
		require.NoError(t, exec.CommandContext(t.Context(), "cp", from, to).Run())
	}

	reads := campaign.NewStamper().ReadsOf(t.Context(), task.Request{}, task.Options{Pool: toolchain.NewPool(1), Opt: opt})
	assert.False(t, campaign.NewStamper().Changed(reads))
	later := time.Now().Add(time.Minute)
	require.NoError(t, os.Chtimes(library, later, later))
	assert.True(t, campaign.NewStamper().Changed(reads))
}
