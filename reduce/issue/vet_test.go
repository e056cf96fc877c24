package issue

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/task"
)

// refusedCommands maps commands to what their refusal has to name. None of them is run.
var refusedCommands = map[string]string{
	"touch x; " + bad:                         "touch",
	"touch x\n" + bad:                         "touch",
	"$ ./setup.sh\n$ " + bad:                  "./setup.sh",
	bad + " | tee log":                        "tee",
	"bash -c '" + bad + "'":                   "bash",
	"iree-opt a.mlir -x":                      "iree-opt",
	"mlir-opt $(echo a.mlir) -x":              "$(echo a.mlir)",
	"mlir-opt `echo a.mlir` -x":               "`echo a.mlir`",
	"X=$(date)\n" + bad:                       "$(date)",
	"LD_PRELOAD=x.so " + bad:                  "LD_PRELOAD",
	"export LD_PRELOAD=x.so\n" + bad:          "LD_PRELOAD",
	"env TMPDIR=x " + bad:                     "TMPDIR",
	"mlir-opt a.mlir @args":                   "@args",
	bad + " -e @args":                         "@args",
	bad + " -shared-libs=libx.so":             "libx.so",
	bad + " -shared-libs=.../libmy_runner.so": "libmy_runner.so",
	bad + " -dump-object-file":                "-dump-object-file",
	"mlir-opt a.mlir -load-pass-plugin=x":     "-load-pass-plugin",
	"mlir-opt a.mlir --log-actions-to=x":      "--log-actions-to",
	"mlir-opt a.mlir -summary-file=x":         "-summary-file",
	"mlir-opt a.mlir -some-pass=out=../x":     "../x",
	"mlir-opt a.mlir -gpu-module-to-binary":   "gpu-module-to-binary",

	"mlir-opt a.mlir -mlir-print-ir-tree-dir=x":                            "-mlir-print-ir-tree-dir",
	"mlir-opt a.mlir -transform-preload-library=transform-library-paths=x": "transform-library-paths",
	"mlir-opt a.mlir -inline=default-pipeline=snapshot-op-locations":       "snapshot-op-locations",
	"mlir-opt a.mlir -pass-pipeline='builtin.module(some-pass{out=/x/y})'": "/x/y",
}

func TestCommandsAreRefusedByName(t *testing.T) {
	for command, want := range refusedCommands {
		// Neither trust nor two good commands beside it get it through.
		_, err := Read(fenced(program, good, bad, command), task.Request{}, true)
		require.Error(t, err, command)
		reason, _, _ := strings.Cut(err.Error(), "\n")
		assert.Contains(t, reason, "refused")
		assert.Contains(t, reason, want)
	}
}

func TestStoredPipelinesAreRefusedToo(t *testing.T) {
	_, err := Read(program+strings.Replace(reproducer, "a=1", `out=\2Fx`, 1), task.Request{}, true)
	assert.ErrorContains(t, err, "in the stored pipeline, refused the option -cse=out=/x")
}

func TestProgramsAreRefusedByName(t *testing.T) {
	calling := func(name string) string {
		return "func.func private " + name + "()\nfunc.func @main() {\n call " + name + "() : () -> ()\n return\n}\n"
	}
	addressing := func(declaration string) string {
		return declaration + "\nllvm.func @main() {\n %0 = llvm.mlir.addressof @x : !llvm.ptr\n llvm.return\n}"
	}
	for _, c := range []struct{ program, want string }{
		{calling("@printMemrefF32"), ""},
		{calling("@tanhf"), ""},
		{"func.func private @getpid()", ""},
		{addressing("llvm.mlir.global internal @x(1 : i32) : i32"), ""},
		{`memref.global @x : memref<i32> = uninitialized func.func @f() { %0 = memref.get_global @x : memref<i32> return }`, ""},
		{calling("@getpid"), "function @getpid"},
		{calling(`@"\67etpid"`), "function @getpid"},
		{calling(`@"sin\00x"`), "function"},
		{calling("@printf"), "function @printf"},
		{"func.func @getpid() { return }\nmodule {\n" + calling("@getpid") + "}", "function @getpid"},
		{addressing("llvm.func @x()"), "function @x"},
		{addressing("llvm.func available_externally @x() { llvm.return }"), "function @x"},
		{addressing("llvm.mlir.global external @x() : i32"), "global @x"},
		{`memref.global @x : memref<i32> func.func @f() { %0 = memref.get_global @x : memref<i32> return }`, "global @x"},
		{`llvm.func @main() { llvm.inline_asm "nop", "" : () -> () llvm.return }`, "inline assembly"},
		{`module attributes {llvm.module_asm = ["nop"]} {}`, "inline assembly"},
	} {
		m, err := mlirtext.Parse("", examples.Opt(t, 22, c.program, "--mlir-print-op-generic"))
		require.NoError(t, err)
		if err := vetProgram(m); c.want == "" {
			assert.NoError(t, err, c.program)
		} else {
			assert.ErrorContains(t, err, c.want, c.program)
			assert.ErrorIs(t, err, task.ErrUnsafeToRun, c.program)
		}
	}
}

func TestAProgramThatRunsPassesIsNotEvenCompiled(t *testing.T) {
	const schedule = `module attributes {transform.with_named_sequence} { transform.named_sequence @s(%a: !transform.any_op) {
	  %0 = transform.apply_registered_pass "cse" to %a : (!transform.any_op) -> !transform.any_op transform.yield } }`
	for _, before := range []string{"", `llvm.func @main() { llvm.inline_asm "nop", "" : () -> () llvm.return } `} {
		m, err := mlirtext.Parse("", examples.Opt(t, 22, before+schedule, "--mlir-print-op-generic"))
		require.NoError(t, err)
		err = vetProgram(m)
		require.ErrorContains(t, err, "runs passes")
		assert.NotErrorIs(t, err, task.ErrUnsafeToRun)
	}
}
