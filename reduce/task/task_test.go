package task

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

func TestATextIsReadAsPeopleSaveIt(t *testing.T) {
	for _, saved := range []string{"a\nb\n", "a\r\nb\r\n", "\ufeffa\nb\n", "\xff\xfea\x00\r\x00\n\x00b\x00\n\x00"} {
		text, err := ReadText("in.mlir", strings.NewReader(saved))
		require.NoError(t, err)
		assert.Equal(t, "a\nb\n", text)
	}
	const bytecode = "ML\xefR\r\n"
	text, err := ReadText("in.mlirbc", strings.NewReader(bytecode))
	require.NoError(t, err)
	assert.Equal(t, bytecode, text)
}

func TestAllThatAJobReadsIsKnown(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	in := func(name string) string { return filepath.Join(dir, name) }
	for _, name := range []string{"schedule.mlir", "other.irdl", "test.sh", "golden.txt"} {
		require.NoError(t, os.WriteFile(name, nil, 0o700))
	}
	flags, err := pipeline.ParseFlags("-transform-preload-library=transform-library-paths=schedule.mlir")
	require.NoError(t, err)
	other, err := pipeline.Parse("mlir-opt in.mlir --irdl-file=other.irdl", "in.mlir")
	require.NoError(t, err)
	request := Request{Flags: flags, Script: []string{"./test.sh", "golden.txt"}, Otherwise: []Request{{Variant: other}}}

	assert.Equal(t, []string{in("golden.txt"), in("other.irdl"), in("schedule.mlir")}, request.Files())
	options := Options{Toolchains: []toolchain.Toolchain{{Opt: in("new-opt")}}, Good: &toolchain.Toolchain{Opt: in("old-opt")}}
	assert.Equal(t, []string{in("new-opt"), in("old-opt"), in("test.sh")}, Tools(request, options))
}
