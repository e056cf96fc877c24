// Package iree has what is particular to IREE. Its runner is given a function's arguments on the
// command line and prints the results, while the reducer edits programs that hold their inputs and print.
//
// [Compiler.Close] turns the one form into the other, and [Compiler.Open] turns it back,
// so inputs shrink with the shapes like any constant.
//
// It is no library API, and may change.
package iree

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"regexp"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/compiler/mlir"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// Compiler is IREE.
type Compiler struct{ mlir.Compiler }

var _ interface {
	compiler.Driver
	compiler.Caller
	compiler.Phased
	compiler.IssueReader
} = Compiler{}

const compileTool, runTool = "iree-compile", "iree-run-module"

var product = toolchain.Product{
	Name: "IREE", Repository: "iree-org/iree", Opt: "iree-opt", Compilers: []string{compileTool}, Runner: runTool,
	Version: regexp.MustCompile(`compiler version (\d+\.\d+\.\d+)`),
}

// Product implements [compiler.Compiler].
func (Compiler) Product() toolchain.Product { return product }

// Tolerance has the runner's own threshold for an f32, and allows for the last of the six digits that it prints.
func (Compiler) Tolerance() output.Tolerance {
	return output.Tolerance{Absolute: 1e-4, Relative: 1e-5, Scaled: true}
}

// Rules implements [compiler.Caller].
func (Compiler) Rules() eval.Options {
	return eval.Options{Reassociation: "--iree-llvmcpu-reassociate-fp-reductions", Relaxed: product.Name}
}

// Control has one dispatch, without which no back end is asked for.
func (c Compiler) Control(command pipeline.Command) (string, pipeline.Command) {
	const program = `func.func @%s(%%x: tensor<4xf32>) -> tensor<4xf32> {
  %%sum = arith.addf %%x, %%x : tensor<4xf32>
  return %%sum : tensor<4xf32>
}
`
	call, calls := c.CallOf(command)
	if calls {
		command = c.WithInputs(command, []string{"4xf32=1"})
	}
	return fmt.Sprintf(program, mlirtext.Quote(cmp.Or(call.Function, "main"))), command
}

// References yields the command on the other back end for the CPU.
func (Compiler) References(_ context.Context, _ compiler.Job, command pipeline.Command) iter.Seq2[pipeline.Command, error] {
	return func(yield func(pipeline.Command, error) bool) {
		if other, ok := onOtherBackEnd(command); ok {
			yield(other, nil)
		}
	}
}
