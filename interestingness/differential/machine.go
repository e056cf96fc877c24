package differential

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/torch"
)

// This file turns the commands of a diagnosis into sides.

// Opt returns the commands' first mlir-opt without its passes. It has no tool if they name none.
func (d Diagnosis) Opt() pipeline.Stage {
	command := d.Commands.Variant
	if command.Lowering().Plain() {
		return command.Stages[0].Bare()
	}
	return pipeline.Stage{Tool: command.Opt()}
}

// Reader is [Diagnosis.Opt], with the toolchain's tool where the commands name none.
func (d Diagnosis) Reader() pipeline.Stage {
	opt := d.Opt()
	opt.Tool = cmp.Or(opt.Tool, d.config.Opt)
	return opt
}

// readerFor returns the command that only reads what another compiles.
func (d Diagnosis) readerFor(command pipeline.Command) pipeline.Command {
	if command.Lowering().Plain() {
		return pipeline.Of(command.Stages[0].Bare())
	}
	return pipeline.Of(pipeline.Stage{Tool: cmp.Or(d.config.Opt, "mlir-opt")})
}

// Call returns the function that the commands call with inputs of their own, if they do.
func (d Diagnosis) Call() (compiler.Call, bool) {
	if d.caller() == nil {
		return compiler.Call{}, false
	}
	call, calls := d.caller().CallOf(d.Commands.Variant)
	call.Function = cmp.Or(call.Function, d.onlyFunction)
	return call, calls
}

// caller returns nil if the compiler is none.
func (d Diagnosis) caller() compiler.Caller {
	caller, _ := d.config.Compiler.(compiler.Caller)
	return caller
}

// Close returns a program in generic form with the inputs of [Diagnosis.Call] in it.
func (d Diagnosis) Close(m *mlirtext.Module) (*mlirtext.Module, error) {
	if d.callsDiffer() {
		return nil, errors.New("the commands make different calls")
	}
	call, _ := d.Call()
	return d.caller().Close(m, call)
}

// callsDiffer reports whether both commands make a call, and not the same.
func (d Diagnosis) callsDiffer() bool {
	call, calls := d.Call()
	if !calls {
		return false
	}
	other, calls := d.caller().CallOf(d.Commands.Baseline)
	return calls && (cmp.Or(other.Function, d.onlyFunction) != call.Function || !slices.Equal(other.Inputs, call.Inputs))
}

// WithInputs returns the diagnosis for commands that make their call with other inputs.
func (d Diagnosis) WithInputs(inputs []string) Diagnosis {
	for _, command := range []*pipeline.Command{&d.Commands.Baseline, &d.Commands.Variant} {
		if _, calls := d.caller().CallOf(*command); calls {
			*command = d.caller().WithInputs(*command, inputs)
		}
	}
	return d
}

// Rules returns the options under which a program that is run as written does what the commands ask for.
func (d Diagnosis) Rules() eval.Options {
	if call, calls := d.Call(); calls {
		rules := d.caller().Rules()
		rules.Entry = call.Function
		return rules
	}
	command := d.Commands.Baseline
	if !command.MayRun() {
		command = d.Commands.Variant
	}
	runner := side.OptionsFor(pipeline.Of(command.LikelyRunner()))
	rules := eval.Options{Entry: runner.Entry, PrintResult: runner.PrintResult, Release: d.config.Release}
	if !command.MayRun() {
		rules.Entry = cmp.Or(d.config.Entry, rules.Entry)
	}
	rules.Reassociation = cmp.Or(d.Commands.Variant.Reassociation(), d.Commands.Baseline.Reassociation())
	widths := slices.Concat(command.IndexWidths(), d.Commands.Variant.IndexWidths(), []int{0})
	rules.IndexBits = widths[0]
	for _, width := range widths {
		if width != 0 && width != rules.IndexBits {
			rules.OtherIndexBits = width
		}
	}
	return rules
}

func (d Diagnosis) job() compiler.Job {
	return compiler.Job{Pool: d.config.Pool, Timeout: d.Timeout, Entry: d.Rules().Entry}
}

func (d Diagnosis) machine() side.Machine {
	m := side.Machine{Pool: d.config.Pool, Timeout: d.Timeout, Reader: d.Reader(), Rules: d.Rules(), Purpose: d.purpose}
	if call, calls := d.Call(); calls {
		m.Close = func(program *mlirtext.Module) (*mlirtext.Module, *outcome.Listing, error) {
			closed, err := d.Close(program)
			return closed, &outcome.Listing{
				Tolerance: d.config.Tolerance, Exact: d.caller().Exact(program, call.Function), NeedsImport: torch.Holds(program),
			}, err
		}
	}
	if phased, ok := d.config.Compiler.(compiler.Phased); ok {
		m.CrashingPass = func(ctx context.Context, command pipeline.Command, program string) (string, error) {
			job := d.job()
			job.Program = program
			return phased.FailingPass(ctx, job, command)
		}
		if m.Close != nil && !d.long {
			m.Import = func(ctx context.Context, program string) (eval.Result, bool, error) {
				return d.imported(ctx, phased, program)
			}
		}
	}
	if d.long {
		m.MaxSteps, m.Rules.MaxSteps = slowSteps, slowSteps
	}
	return m
}

// onlyFunctionIn returns the one public function of a program in generic form, which a runner takes unasked, or "".
func onlyFunctionIn(generic string) string {
	m, err := mlirtext.Parse("", generic)
	if err != nil {
		return ""
	}
	var public []string
	for name, op := range m.Symbols() {
		if dialect.Is(op, dialect.Function) && op.Attr("sym_visibility") != `"private"` {
			public = append(public, name)
		}
	}
	if len(public) != 1 {
		return ""
	}
	return public[0]
}

// isLong reports whether neither interpreter would get to the end of a program in generic form.
func isLong(generic, entry string) bool {
	const interpretable = 20_000_000
	m, err := mlirtext.Parse("", generic)
	return err == nil && dialect.Work(m, entry) > interpretable
}

func (d Diagnosis) exact() sides { return d.sidesFor(d.Commands, d.reference()) }

// sidesFor returns the sides that run some commands as they are. Reference is a plain lowering, or empty.
func (d Diagnosis) sidesFor(commands pipeline.Pair, reference pipeline.Command) sides {
	m := d.machine()
	s := sides{side.Exact(m, commands.Baseline, reference), side.Exact(m, commands.Variant, reference)}
	if commands.Baseline.Plain() && commands.Baseline.Shell("") == pipeline.Of(m.Reader).Shell("") {
		s.baseline = side.AsWritten(m, commands.Baseline, reference)
	}
	if d.config.Expected != nil {
		s.baseline = side.Expecting(*d.config.Expected, s.baseline)
	}
	return s
}

// reference returns a plain lowering, unless the baseline is one or there is no tool for it.
func (d Diagnosis) reference() pipeline.Command {
	opt, like := d.Reader(), d.Commands.Baseline
	_, runs := like.Runner()
	if _, calls := d.Call(); calls || opt.Tool == "" || runs && lowering.IsOrdinary(like) {
		return pipeline.Command{}
	}
	if like.Plain() && !runs {
		like = d.Commands.Variant
	}
	return lowering.PlainLowering(opt, like)
}
