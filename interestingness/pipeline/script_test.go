package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// inDirectoryWith makes the current directory one with some executable files.
func inDirectoryWith(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	for _, file := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
		require.NoError(t, os.WriteFile(file, []byte("#!/bin/sh\necho stale\n"), 0o700))
	}
	return dir
}

func TestWhatIsWrittenIsPrivateAndWhatIsReadIsTheUsers(t *testing.T) {
	dir := inDirectoryWith(t, "bin/cc", "lib/libm.a", "a.out", "in.o", "out/m.bin", "x.npy", "m.vmfb")
	for text, want := range map[string]string{
		"bin/cc in.mlir -o a.out && ./a.out":                               "DIR/bin/cc f.mlir -o a.out && ./a.out",
		"bin/cc in.mlir -Llib -I lib && ./a.out":                           "DIR/bin/cc f.mlir -LDIR/lib -I DIR/lib && ./a.out",
		"bin/cc -c in.mlir && bin/cc in.o -o /var/x; /var/x":               "DIR/bin/cc -c f.mlir && DIR/bin/cc f.o -o x; ./x",
		"bin/cc in.mlir -o out/m.bin && LD_LIBRARY_PATH=./lib ./out/m.bin": "DIR/bin/cc f.mlir -o m.bin && LD_LIBRARY_PATH=DIR/lib ./m.bin",
		"bin/cc in.mlir -o=m.vmfb && iree-run-module --module=./m.vmfb --input=@x.npy " +
			"--input=2xi8=@x.npy": "DIR/bin/cc f.mlir -o=m.vmfb && " +
			"iree-run-module --module=m.vmfb --input=@DIR/x.npy --input=2xi8=@DIR/x.npy",
	} {
		command, err := compilers.Parse(text, "in.mlir")
		require.NoError(t, err)
		assert.Equal(t, want, strings.NewReplacer(dir, "DIR", "'", "").Replace(command.Shell("f.mlir")))
		assert.True(t, command.CompilesThenRuns(), text)
	}
}

func TestAFailureIsKnownToBeBeforeTheRunOrInIt(t *testing.T) {
	inDirectoryWith(t, "a.out")
	command, err := pipeline.Parse(`sh in.mlir && timeout 5 ./a.out`, "in.mlir")
	require.NoError(t, err)
	const compiles = `echo "compiling $JUNK"; printf '#!/bin/sh\necho "running $JUNK"; exit 3' > a.out; chmod +x a.out`
	for program, output := range map[string]string{"exit 3": "", compiles: "compiling \nrunning yes\n"} {
		outcome, err := command.Run(t.Context(), toolchain.NewPool(1), program, pipeline.Conditions{Env: []string{"JUNK=yes"}})
		require.NoError(t, err)
		assert.Equal(t, 3, outcome.Status)
		assert.Equal(t, output, outcome.Stdout)
		assert.Equal(t, output != "", outcome.Ran)
	}
}

func TestTheOptBesideACompilerIsFound(t *testing.T) {
	dir := inDirectoryWith(t, "bin/flang-new", "bin/fir-opt", "bin/acme-compile", "bin/acme-opt", "bin/lone-compile")
	for compiler, opt := range map[string]string{
		"flang-new":    dir + "/bin/fir-opt",
		"acme-compile": dir + "/bin/acme-opt",
		"lone-compile": "",
	} {
		command, err := compilers.Parse("bin/"+compiler+" in.mlir -o x && ./x", "in.mlir")
		require.NoError(t, err)
		assert.Equal(t, opt, command.Opt())
	}
}

func TestAToolIsTheOneThatTheCommandsOwnVariablesName(t *testing.T) {
	dir := inDirectoryWith(t, "mine/mlir-opt", "out.txt")
	for text, want := range map[string]string{
		"export BIN=DIR/mine; $BIN/mlir-opt in.mlir":              "export BIN=DIR/mine; DIR/mine/mlir-opt f.mlir",
		"true; BIN=./mine && $BIN/mlir-opt in.mlir":               "true; BIN=DIR/mine && DIR/mine/mlir-opt f.mlir",
		"export PATH=DIR/mine:/bin; mlir-opt in.mlir":             "export PATH=DIR/mine:/bin; DIR/mine/mlir-opt f.mlir",
		"PATH=DIR/mine mlir-opt in.mlir":                          "PATH=DIR/mine DIR/mine/mlir-opt f.mlir",
		"PATH=$(cat x); mlir-opt in.mlir":                         "PATH=$(cat x); mlir-opt f.mlir",
		"BIN=$(pwd); $BIN/mlir-opt in.mlir":                       "BIN=$(pwd); $BIN/mlir-opt f.mlir",
		"BIN=/a; true || BIN=/b; $BIN/mlir-opt in.mlir":           "BIN=/a; true || BIN=/b; $BIN/mlir-opt f.mlir",
		"for BIN in /a; do $BIN/mlir-opt in.mlir; done":           "for BIN in /a; do $BIN/mlir-opt f.mlir; done",
		". /env.sh; $BIN/mlir-opt in.mlir":                        ". /env.sh; $BIN/mlir-opt f.mlir",
		"export F='-a -l=libmlir.so'; mlir-opt in.mlir $F":        "export F='-a -l=libmlir.so'; /default/mlir-opt f.mlir $F",
		"export O=out.txt; mlir-opt in.mlir -o $O":                "export O=DIR/out.txt; /default/mlir-opt f.mlir -o out.txt",
		"$THE_REPORTERS_BUILD/bin/mlir-opt in.mlir | grep -c foo": "/default/mlir-opt f.mlir | grep -c foo",
	} {
		command, err := pipeline.Parse(strings.ReplaceAll(text, "DIR", dir), "in.mlir")
		require.NoError(t, err)
		assert.Equal(t, want,
			strings.ReplaceAll(command.On(toolchain.Toolchain{Opt: "/default/mlir-opt"}, false).Shell("f.mlir"), dir, "DIR"))
	}
}

func TestAToolchainCanReplaceAllToolsOfAShellCommand(t *testing.T) {
	dir := inDirectoryWith(t, "mine/mlir-opt", "mine/mlir-runner")
	command, err := pipeline.Parse("mine/mlir-opt in.mlir | mine/mlir-runner | sort", "in.mlir")
	require.NoError(t, err)
	other := toolchain.Toolchain{Opt: "/other/my-opt", Runner: "/other/my-runner"}
	assert.Equal(t, "/other/my-opt f.mlir | /other/my-runner | sort", command.On(other, true).Shell("f.mlir"))
	assert.Equal(t, dir+"/mine/mlir-opt", command.On(other, false).Opt())
}

func TestTheFirstStageToFailSaysWhetherACompilerDid(t *testing.T) {
	inDirectoryWith(t, "good-opt", "bad-opt", "FileCheck", "bad-runner", "bad-translate")
	for _, tool := range []string{"bad-opt", "FileCheck", "bad-runner", "bad-translate"} {
		require.NoError(t, os.WriteFile(tool, []byte("#!/bin/sh\necho 'in.mlir:1:2: error: no' >&2; exit 1\n"), 0o700))
	}
	for text, want := range map[string]bool{
		"./good-opt in.mlir | ./FileCheck in.mlir":                         false,
		"./bad-opt in.mlir | ./FileCheck in.mlir":                          true,
		"./bad-opt in.mlir | ./bad-runner | grep x":                        true,
		"./good-opt in.mlir | ./bad-runner | grep x":                       false,
		"./good-opt in.mlir | ./bad-translate | ./bad-runner":              false,
		"./good-opt in.mlir -o a && ./FileCheck a && ./bad-opt a":          false,
		"./good-opt in.mlir -o a && timeout 60 ./bad-opt a && ./FileCheck": true,
		"./bad-opt in.mlir > a; ./FileCheck a; echo done":                  true,
		"(./good-opt in.mlir | ./FileCheck in.mlir)":                       false,
		"./bad-opt in.mlir || true":                                        true,
	} {
		command, err := pipeline.Parse(text, "in.mlir")
		require.NoError(t, err)
		outcome := run(t, command, "")
		assert.Equal(t, 1, outcome.Status, text)
		assert.Equal(t, want, outcome.CompilerFailed, text)
	}
}
