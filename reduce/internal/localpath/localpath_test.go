package localpath_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/reduce/internal/localpath"
)

func TestWordsOfACommand(t *testing.T) {
	for word, want := range map[string]string{
		"--input=@/home/me/x.npy":        "--input=@x.npy",
		"--input=2xf32=@~/y.bin":         "--input=2xf32=@y.bin",
		"-L/home/me/lib":                 "-Llib",
		"/Users/me/My Work/bin/mlir-opt": "mlir-opt",
		`-x=C:\Users\Ann Lee\a.mlir`:     "-x=a.mlir",
		"-shared-libs=/home/me/libmlir_runner_utils.so,/home/me/b.so": "-shared-libs=$MLIR_LIB/libmlir_runner_utils.so,b.so",
		"./a.out":   "./a.out",
		"/dev/null": "/dev/null",
		"/base@/d":  "/base@/d",
		"s/a/b/":    "s/a/b/",
	} {
		assert.Equal(t, want, localpath.Word(word))
	}
}

func TestADirectoryWithOddCharactersIsFoundOnDisk(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "acme, (v=2) 'new'")
	require.NoError(t, os.Mkdir(directory, 0o700))
	file := filepath.Join(directory, "s.mlir")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	word := `paths="` + file + `" other=1`
	assert.Equal(t, `paths="s.mlir" other=1`, localpath.Word(word))
	assert.Equal(t, []string{file}, localpath.Named(word))
}

func TestPrograms(t *testing.T) {
	for program, want := range map[string]string{
		`return loc("/home/me/My Models/a.py":1:2)`:       `return loc("a.py":1:2)`,
		`return loc("C:\\Users\\me\\a.py":1:2)`:           `return loc("a.py":1:2)`,
		"return loc(\n  \"models/secret/a.py\"\n  :1:2)":  "return loc(\n  \"a.py\"\n  :1:2)",
		`module attributes {a.b = "/home/me/A B/m.onnx"}`: `module attributes {a.b = "m.onnx"}`,
		`module attributes {a.b = "/home/me/secret"}`:     `module attributes {a.b = "."}`,
		`cf.assert %c, "see /home/me/a.txt for more"`:     `cf.assert %c, "see a.txt for more"`,
		"// from /home/me/a.py\nreturn":                   "// from a.py\nreturn",
		// An array keeps its length.
		`llvm.mlir.global constant @s("/home/me/a")`: `llvm.mlir.global constant @s("         a")`,
	} {
		assert.Equal(t, want, localpath.Program(program))
	}
	for _, program := range []string{`func.call @"/a/b"()`, `vector.print str "a/b"`, `cf.assert %c, "x / y"`} {
		assert.Equal(t, program, localpath.Program(program))
	}
}

func TestMessages(t *testing.T) {
	for message, want := range map[string]string{
		"/home/me/My Work/a.mlir:5:3: error: no":              "a.mlir:5:3: error: no",
		"mlir-opt: /home/me/llvm/mlir/lib/IR/A.cpp:7: failed": "mlir-opt: mlir/lib/IR/A.cpp:7: failed",
		`note: see "a.b"() {x = "D:\\me\\w.bin"}`:             `note: see "a.b"() {x = "w.bin"}`,
	} {
		assert.Equal(t, want, localpath.Message(message))
	}
}
