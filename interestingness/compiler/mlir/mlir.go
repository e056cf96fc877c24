// Package mlir is the compiler that is a pipe of *-opt tools and a runner. Others embed it for what their own *-opt does.
// It is no library API, and may change.
package mlir

import (
	"context"
	"errors"
	"iter"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Compiler is upstream MLIR.
type Compiler struct{}

// Product implements [compiler.Compiler].
func (Compiler) Product() toolchain.Product {
	return toolchain.Product{Repository: Repository, Opt: "mlir-opt"}
}

// Repository is that of MLIR itself.
const Repository = "llvm/llvm-project"

// Project is a compiler that is no more than an *-opt with dialects and passes of its own.
type Project struct {
	Compiler
	Name, Repository, Opt string
}

// Product implements [compiler.Compiler].
func (p Project) Product() toolchain.Product {
	return toolchain.Product{Name: p.Name, Repository: p.Repository, Opt: p.Opt}
}

// Control implements [compiler.Compiler].
func (Compiler) Control(command pipeline.Command) (string, pipeline.Command) {
	return "func.func @main() {\n  return\n}\n", command
}

func plannerFor(job compiler.Job) lowering.Planner {
	return lowering.Planner{Pool: job.Pool, Toolchain: job.Toolchain, Timeout: job.Timeout}
}

// Placements implements [compiler.Compiler].
func (Compiler) Placements(ctx context.Context, job compiler.Job, flags compiler.Flags) iter.Seq2[lowering.Placement, error] {
	planner := plannerFor(job)
	switch {
	case !flags.Baseline.Empty():
		return planner.Insertions(ctx, flags.Baseline, flags.Passes)
	case flags.Unscreened:
		return planner.Placements(ctx, job.Program, flags.Passes)
	}
	return planner.Screened(ctx, job.Program, flags.Passes)
}

// Plain implements [compiler.Compiler].
func (Compiler) Plain(ctx context.Context, job compiler.Job) (pipeline.Command, error) {
	command, err := plannerFor(job).Lowering(ctx, job.Program)
	if _, stuck := errors.AsType[*lowering.StuckError](err); stuck || err == nil && !command.MayRun() {
		return pipeline.Command{}, ctx.Err()
	}
	return command, err
}

// References implements [compiler.Compiler].
// The command's own lowering comes first, so that the passes in which they differ are the suspects.
func (c Compiler) References(ctx context.Context, job compiler.Job, command pipeline.Command) iter.Seq2[pipeline.Command, error] {
	return func(yield func(pipeline.Command, error) bool) {
		if _, runs := command.Runner(); !runs {
			return
		}
		unoptimised := command.Replace(func(_ int, pass pipeline.Pass) []pipeline.Pass {
			if lowering.Optional(pass) {
				return nil
			}
			return []pipeline.Pass{pass}
		})
		if !yield(unoptimised, nil) {
			return
		}
		if plain, err := c.Plain(ctx, job); err != nil || !plain.Empty() {
			yield(plain, err)
		}
	}
}
