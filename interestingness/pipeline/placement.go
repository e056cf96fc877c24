package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Pair is the two commands whose behaviour is compared.
type Pair struct{ Baseline, Variant Line }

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
	Outcome    Outcome
	Unreadable bool // the toolchain does not even parse the program
}

func (e *StuckError) Error() string {
	if e.Outcome.OK() {
		return e.Doing
	}
	return e.Doing + ": " + e.Outcome.Failure()
}

// ErrNoEffect says that there is no place where the passes could make a difference.
var ErrNoEffect = errors.New("the flag has no effect")

// ErrNotRunnable says that the passes change the program, but that it cannot be run to see how.
var ErrNotRunnable = errors.New("nothing crashes, and there is no @main or no runner to run it with")

// Lowering returns a command that lowers and runs the program with only the passes that it needs.
func (p Planner) Lowering(ctx context.Context, program string) (Line, error) {
	p.known = newKnownIR()
	start, runner, err := p.start(ctx, program)
	if err != nil {
		return Line{}, err
	}
	path, err := p.descend(ctx, start, routesFor(start.features)[0])
	if err != nil {
		return Line{}, err
	}
	taken := path[len(path)-1].taken
	return p.line(passesOf(taken), p.runnerAfter(runner, taken)...), nil
}

// Placements yields lowerings of the program without and with some passes, for
// each place where those change it, earliest first. An error ends the sequence.
func (p Planner) Placements(ctx context.Context, program string, passes []Pass) iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		for batch, err := range p.candidates(ctx, program, passes) {
			if err != nil {
				yield(Pair{}, err)
			}
			for _, c := range batch {
				if !yield(c.Pair, nil) {
					return
				}
			}
		}
	}
}

// Insertions yields a plain command without and with some passes, for each place in it.
func (p Planner) Insertions(ctx context.Context, baseline Line, passes []Pass) iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		passes, err := p.schedulable(ctx, passes)
		if err != nil {
			yield(Pair{}, err)
			return
		}
		count := len(baseline.Passes())
		if count == 0 {
			yield(Pair{baseline, p.line(passes, baseline.Stages...)}, nil)
			return
		}
		for place := range count + 1 {
			variant := baseline.Replace(func(i int, pass Pass) []Pass {
				switch {
				case i == place:
					return append(slices.Clone(passes), pass)
				case i+1 == count && place == count:
					return append([]Pass{pass}, passes...)
				}
				return []Pass{pass}
			})
			if !yield(Pair{baseline, variant}, nil) {
				return
			}
		}
	}
}

// schedulable checks that the passes exist, and nests those that mlir-opt does not nest by itself.
func (p Planner) schedulable(ctx context.Context, passes []Pass) ([]Pass, error) {
	try := func(passes ...Pass) (Outcome, error) {
		return p.line(passes).Run(ctx, p.Pool, "", Conditions{Label: "set-up", Timeout: p.Timeout, Reusable: true})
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
			passes[i] = pass.onFunctions()
		case outcome.LacksPass() && len(pass.Anchors) > 0:
			return nil, &StuckError{fmt.Sprintf("%s cannot run the pipeline", p.Toolchain), outcome, false}
		case outcome.LacksPass():
			return nil, &StuckError{fmt.Sprintf("%s has no pass %s", p.Toolchain, pass), outcome, false}
		}
	}
	return passes, nil
}

// start reads the program, and returns the stage that runs it if it can be run.
func (p Planner) start(ctx context.Context, program string) (ir, []Stage, error) {
	start, err := p.insist(ctx, program, nil)
	if err != nil {
		return start, nil, err
	}
	generic, err := Stage{Tool: p.Toolchain.Opt}.Generic(ctx, p.Pool, program, p.Timeout)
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
		return start, []Stage{{Tool: p.Toolchain.Runner, Runner: true, Args: args, Libraries: p.Toolchain.Libraries()}}, nil
	}
	return start, nil, nil
}

// runnerAfter returns the runner, if there is one, with what it needs after some steps.
func (p Planner) runnerAfter(runner []Stage, taken []int) []Stage {
	if len(runner) == 0 || !slices.ContainsFunc(taken, func(i int) bool { return steps[i].coroutines }) {
		return runner
	}
	const library = "libmlir_async_runtime.so"
	stage := runner[0]
	stage.Args = append(slices.Clip(stage.Args), "-O0")
	stage.Libraries = append(slices.Clip(stage.Libraries), cmp.Or(p.Toolchain.Library(library), library))
	return []Stage{stage}
}

func (p Planner) line(passes []Pass, rest ...Stage) Line {
	return Line{Stages: append(Stage{Tool: p.Toolchain.Opt}.with(passes), rest...)}
}
