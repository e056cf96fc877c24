package localpath

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/pipeline"
)

func TestAPortableCommandNamesNoDirectory(t *testing.T) {
	home := filepath.Join(t.TempDir(), "my home")
	require.NoError(t, os.MkdirAll(filepath.Join(home, "lib"), 0o777))
	for _, c := range []struct{ command, want string }{
		{
			"'~/iree-compile' in.mlir -o m && '~/iree-run-module' --module=m '--input=@~/x.npy'",
			"iree-compile bug.mlir -o m && iree-run-module --module=m --input=@x.npy",
		},
		{
			"'~/flang' in.mlir '-L~/lib' 2>/dev/null && LD_LIBRARY_PATH='~/lib' ./a.out | sed /x/d",
			"flang bug.mlir -Llib 2>/dev/null && LD_LIBRARY_PATH=lib ./a.out | sed /x/d",
		},
		{
			"'~/mlir-opt' in.mlir | '~/mlir-runner' '-shared-libs=~/lib/libmlir_a.so,~/lib/libmlir_b.so' | sort",
			"mlir-opt bug.mlir | mlir-runner -shared-libs=$MLIR_LIB/libmlir_a.so,$MLIR_LIB/libmlir_b.so | sort",
		},
		{
			"'~/mlir-opt' in.mlir '--irdl-file=~/d.irdl' '-load=path=~/t.txt n=1'",
			"mlir-opt bug.mlir --irdl-file=d.irdl -load='path=t.txt n=1'",
		},
	} {
		command, err := pipeline.Parse(strings.ReplaceAll(c.command, "~", home), "in.mlir")
		require.NoError(t, err)
		before := command.Shell("in.mlir")
		assert.Equal(t, c.want, Command(command, "bug.mlir"))
		assert.Equal(t, before, command.Shell("in.mlir"))
	}
}
