package toy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// The passes that have a bug. Any other changes nothing.
const (
	Miscompile = "-add-to-sub" // turns arith.addi and arith.addf into subtractions
	Crash      = "-crash-on-mul"
	Refuse     = "-refuse-mul"
	// Unknown is a pass that no release has.
	Unknown = "-no-such-pass"
)

func runTool(tool string, release int, args []string) error {
	if slices.Contains(args, "--version") {
		fmt.Printf("LLVM version %d.1.0\n  Optimized build.\n", release)
		return nil
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	m, err := mlirtext.Parse("<stdin>", string(input))
	if err != nil || !m.Generic() {
		return errors.New("<stdin>:1:1: error: custom op is unknown")
	}
	m.Normalize()
	if tool == "mlir-runner" {
		fmt.Print(eval.Run(context.Background(), m, eval.Options{}).Output)
		return nil
	}
	return optimize(m.String(), release, args)
}

func optimize(program string, release int, args []string) error {
	multiplies := strings.Contains(program, "arith.muli")
	for _, arg := range args {
		switch pass := "-" + strings.TrimLeft(arg, "-"); {
		case pass == Unknown:
			return fmt.Errorf("mlir-opt: Unknown command line argument '%s'", arg)
		case release == Fixed:
		case pass == Miscompile:
			program = strings.ReplaceAll(program, "arith.add", "arith.sub")
		case pass == Refuse && multiplies:
			return errors.New("<stdin>:1:1: error: failed to legalize operation 'arith.muli'")
		case pass == Crash && multiplies:
			return crash()
		}
	}
	fmt.Print(program)
	return nil
}

// crash ends the process by a signal. A shell does that, since Go's runtime would catch it.
func crash() error {
	fmt.Fprintln(os.Stderr, "LLVM ERROR: cannot multiply")
	return syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -ABRT $$"}, nil)
}
