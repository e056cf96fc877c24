// Package toy is a fake toolchain for unit tests, whose passes have bugs on purpose. It is test support, and may change.
//
// Its mlir-opt takes only generic form and lowers nothing. Its runner runs the program as it is written.
// Both are the test binary itself, so a package that uses them calls [Main] from its TestMain.
package toy

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// The releases. The bugs of the first are fixed in the second.
const (
	Buggy = 21
	Fixed = 22
)

const (
	toolVariable    = "TOY_TOOL"
	releaseVariable = "TOY_RELEASE"
)

// Main runs the tests, unless the process has been started as one of the tools.
func Main(m *testing.M) {
	tool := os.Getenv(toolVariable)
	if tool == "" {
		os.Exit(m.Run())
	}
	release, _ := strconv.Atoi(os.Getenv(releaseVariable))
	if err := runTool(tool, release, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Install returns the toolchain of a release, in a directory of its own.
func Install(tb testing.TB, release int) toolchain.Toolchain {
	tb.Helper()
	self, err := os.Executable()
	require.NoError(tb, err)
	bin := filepath.Join(tb.TempDir(), "bin")
	require.NoError(tb, os.Mkdir(bin, 0o700))
	for _, tool := range []string{"mlir-opt", "mlir-runner"} {
		environment := fmt.Sprintf("%s=%s %s=%d", toolVariable, tool, releaseVariable, release)
		script := fmt.Sprintf("#!/bin/sh\n%s exec %s \"$@\"\n", environment, pipeline.Quote(self))
		require.NoError(tb, os.WriteFile(filepath.Join(bin, tool), []byte(script), 0o700))
	}
	return toolchain.Of(tb.Context(), toolchain.NewPool(1), filepath.Join(bin, "mlir-opt"))
}

// Command returns the pipe that applies some passes to a program and runs it.
func Command(tb testing.TB, passes string) pipeline.Command {
	tb.Helper()
	command, err := pipeline.ParsePlain("mlir-opt in.mlir " + passes + " | mlir-runner -e main -entry-point-result=void")
	require.NoError(tb, err)
	return command
}

// Program returns a @main that prints what an op of arith makes of two numbers, between two other prints.
func Program(op string, left, right int) string {
	return fmt.Sprintf(`"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %%left = "arith.constant"() <{value = %d : i32}> : () -> i32
    %%right = "arith.constant"() <{value = %d : i32}> : () -> i32
    %%other = "arith.xori"(%%left, %%right) : (i32, i32) -> i32
    "vector.print"(%%other) : (i32) -> ()
    %%result = %q(%%left, %%right) : (i32, i32) -> i32
    "vector.print"(%%result) : (i32) -> ()
    "vector.print"(%%left) : (i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
`, left, right, op)
}
