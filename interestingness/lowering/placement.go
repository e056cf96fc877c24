// Package lowering works out commands that take a program down to LLVM, and the places in them for a flag.
// It is no library API, and may change.
package lowering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
)

// Placement is a pair of commands without and with a flag, and what is known of it without running them.
type Placement struct {
	pipeline.Pair
	// Alike says that both compile the program to the same code, or to code that prints the same in the interpreter, with no fault.
	Alike bool
	// Unlowered, if not nil, is why the runner gets nothing from the passes here. The commands then end with them.
	// Earliest says that this is the first place at which they have any work to do.
	Unlowered *StuckError
	Earliest  bool
}

// Planner works out commands for a program on one toolchain.
type Planner struct {
	Pool      *toolchain.Pool
	Toolchain toolchain.Toolchain
	Timeout   time.Duration

	known *knownIR
}

// StuckError says that no commands can be made for a program, since a tool refused it or a pass, or left an op as it was.
type StuckError struct {
	Doing      string
	Outcome    pipeline.Outcome
	Unreadable bool // the toolchain does not even parse the program
}

func (e *StuckError) Error() string { return e.Reason().String() }

// Reason returns the error as the reason for a verdict.
func (e *StuckError) Reason() verdict.Reason {
	if e.Outcome.OK() {
		return verdict.Reason{Summary: e.Doing}
	}
	return verdict.Failing(e.Doing+": ", e.Outcome)
}

// ErrNoEffect says that there is no place where the passes could make a difference.
var ErrNoEffect = errors.New("the flag has no effect")

// NeverMetError is the [ErrNoEffect] for a pass that is for a dialect which the program has at no step of its lowering.
type NeverMetError struct{ Dialect string }

func (e *NeverMetError) Error() string {
	return fmt.Sprintf("the flag meets no op of the %s dialect, at any step of the program's lowering", e.Dialect)
}

func (*NeverMetError) Unwrap() error { return ErrNoEffect }

// ErrNotRunnable is the [ErrNoEffect] for passes that change the program, which cannot be run to see how.
var ErrNotRunnable = fmt.Errorf("%w that shows: nothing crashes, and there is no @main or no runner to run it with", ErrNoEffect)

// Lowering returns a command that lowers and runs the program with only the passes that it needs.
func (p Planner) Lowering(ctx context.Context, program string) (pipeline.Command, error) {
	p.known = newKnownIR()
	start, runner, err := p.start(ctx, program)
	if err != nil {
		return pipeline.Command{}, err
	}
	path, err := p.descend(ctx, start, routesFor(start.features)[0])
	if err != nil {
		return pipeline.Command{}, err
	}
	taken := path[len(path)-1].taken
	return p.command(passesOf(taken), p.runnerAfter(runner, taken)...), nil
}

// Placements yields lowerings of the program without and with some passes, for
// each place where those change it, earliest first. An error ends the sequence.
func (p Planner) Placements(ctx context.Context, program string, passes []pipeline.Pass) iter.Seq2[Placement, error] {
	return func(yield func(Placement, error) bool) {
		for candidates, err := range p.candidates(ctx, program, passes) {
			if err != nil {
				yield(Placement{}, err)
			}
			for _, c := range candidates {
				if !yield(c.Placement, nil) {
					return
				}
			}
		}
	}
}

// Insertions yields a plain command without and with some passes, for each place in it.
func (p Planner) Insertions(ctx context.Context, baseline pipeline.Command, passes []pipeline.Pass) iter.Seq2[Placement, error] {
	return func(yield func(Placement, error) bool) {
		passes, err := p.schedulable(ctx, passes)
		if err != nil {
			yield(Placement{}, err)
			return
		}
		count := len(baseline.Passes())
		if count == 0 {
			yield(Placement{Pair: pipeline.Pair{Baseline: baseline, Variant: p.command(passes, baseline.Stages...)}}, nil)
			return
		}
		for place := range count + 1 {
			variant := baseline.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
				switch {
				case i == place:
					return append(slices.Clone(passes), pass)
				case i+1 == count && place == count:
					return append([]pipeline.Pass{pass}, passes...)
				}
				return []pipeline.Pass{pass}
			})
			if !yield(Placement{Pair: pipeline.Pair{Baseline: baseline, Variant: variant}}, nil) {
				return
			}
		}
	}
}

// schedulable checks that the passes exist, and nests those that mlir-opt does not nest by itself.
func (p Planner) schedulable(ctx context.Context, passes []pipeline.Pass) ([]pipeline.Pass, error) {
	try := func(passes ...pipeline.Pass) (pipeline.Outcome, error) {
		return p.command(passes).Run(ctx, p.Pool, "", pipeline.SetUp(p.Timeout))
	}
	if outcome, err := try(passes...); err != nil || outcome.OK() {
		return passes, err
	}
	passes = slices.Clone(passes)
	for i, pass := range passes {
		outcome, err := try(pass)
		switch {
		case err != nil:
			return nil, err
		case strings.Contains(outcome.Stderr, "unable to schedule pass"):
			passes[i] = pass.OnFunctions()
		case outcome.LacksPass() && len(pass.Anchors) > 0:
			return nil, &StuckError{fmt.Sprintf("%s cannot run the pipeline", p.Toolchain), outcome, false}
		case outcome.LacksPass():
			return nil, &StuckError{fmt.Sprintf("%s has no pass %s", p.Toolchain, pass), outcome, false}
		}
	}
	return passes, nil
}

// start reads the program, and returns the stage that runs it if it can be run.
func (p Planner) start(ctx context.Context, program string) (ir, []pipeline.Stage, error) {
	start, err := p.insist(ctx, program, nil)
	if err != nil {
		return start, nil, err
	}
	generic, err := pipeline.Stage{Tool: p.Toolchain.Opt}.Generic(ctx, p.Pool, program, p.Timeout)
	if err != nil {
		return start, nil, err
	}
	m, err := mlirtext.Parse("", generic)
	if err != nil || p.Toolchain.Runner == "" {
		return start, nil, err
	}
	for _, op := range m.Top().Ops {
		if op.Symbol() != "main" {
			continue
		}
		result := "void"
		if _, results, ok := mlirtext.Type(op.Attr("function_type")).Function(); ok && len(results) == 1 {
			result = string(results[0])
		} else if llvmResult, ok := strings.CutPrefix(op.Attr("function_type"), "!llvm.func<"); ok {
			result, _, _ = strings.Cut(llvmResult, " ")
		}
		args := []string{"-e", "main", "-entry-point-result=" + result}
		return start, []pipeline.Stage{{Tool: p.Toolchain.Runner, Runner: true, Args: args, Libraries: p.Toolchain.Libraries()}}, nil
	}
	return start, nil, nil
}

// runnerAfter returns the runner, if there is one, with what it needs after some steps.
func (p Planner) runnerAfter(runner []pipeline.Stage, taken []int) []pipeline.Stage {
	if len(runner) == 0 || !slices.ContainsFunc(taken, func(i int) bool { return steps[i].coroutines }) {
		return runner
	}
	const library = "libmlir_async_runtime.so"
	stage := runner[0]
	stage.Args = append(slices.Clip(stage.Args), "-O0")
	stage.Libraries = append(slices.Clip(stage.Libraries), cmp.Or(p.Toolchain.Library(library), library))
	return []pipeline.Stage{stage}
}

func (p Planner) command(passes []pipeline.Pass, rest ...pipeline.Stage) pipeline.Command {
	return pipeline.Command{Stages: append(pipeline.Stage{Tool: p.Toolchain.Opt}.With(passes), rest...)}
}
