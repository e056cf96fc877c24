package shrink

import (
	"cmp"
	"context"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/script"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/passes"
	"mlir-reduce-diff/reduce/task"
)

// scripted is the subject for a test of the user's.
type scripted struct{ Case }

func (s scripted) start(ctx context.Context, options task.Options) (interestingness.Test, string, error) {
	test := s.withoutFaults(ctx, options)
	if s.Script.AcceptsGeneric {
		return test, s.Program.Generic, ctx.Err()
	}
	m, err := mlirtext.Parse(s.Script.File, s.Program.Text)
	if err != nil {
		return test, "", err
	}
	// A program that is written in generic form needs no toolchain to be normalised.
	m.Normalize()
	m.DropComments()
	accepted, err := s.Script.Accepts(ctx, m.String(), true)
	if accepted {
		return test, m.String(), err
	}
	return test, s.Program.Text, err
}

// passConfig lets the run as written stand in for the baseline, if the script runs the program.
// That shows in its refusing the program once @main has another name.
func (s scripted) passConfig(ctx context.Context, m *mlirtext.Module) (passes.Config, error) {
	const entry, otherName = "main", "not_main"
	if !m.Generic() || harness.Needed(m) {
		return passes.Config{}, nil
	}
	rules := eval.Options{Release: s.Toolchain.Release}
	input := eval.Run(ctx, m, rules)
	if input.Status != eval.Clean {
		return passes.Config{}, ctx.Err()
	}
	renamed := m.Clone()
	for op := range renamed.Ops() {
		op.RenameSymbols(func(name string) string {
			if name == entry {
				return otherName
			}
			return name
		})
	}
	verdicts, err := s.Script.Check(ctx, []string{renamed.String()})
	if err != nil || verdicts[0] != interestingness.Uninteresting {
		return passes.Config{}, err
	}
	return passes.Config{Entry: entry, Observe: passes.ObserveAsWritten(rules), Blind: true}, nil
}

func (s scripted) opt() pipeline.Stage { return s.Script.Verifier }

func (scripted) patience() time.Duration { return 0 }

func (s scripted) establish(ctx context.Context, program, _ string) (Case, bool, error) {
	accepted, err := s.Script.Confirm(ctx, program)
	return s.withText(program), accepted, err
}

func (s scripted) recall(program string) Case { return s.withText(program) }

func (scripted) distrust() {} // the script has no shortcuts

// withoutFaults returns the script's test, for only defined candidates if the input runs clean as it is written.
// A script that compares outputs would take any candidate that prints junk, and the bug would be lost.
func (s scripted) withoutFaults(ctx context.Context, options task.Options) interestingness.Test {
	const spareSteps = 100_000
	test := definedOnly{
		Test:    s.Script.Test,
		options: options,
		reader:  s.Script.Verifier,
		rules:   eval.Options{Release: s.Toolchain.Release},
	}
	input, _ := test.asWritten(ctx, cmp.Or(s.Program.Generic, s.Program.Text)) // only ctx can fail it, which the caller sees
	if input.Status != eval.Clean {
		return s.Script.Test
	}
	test.rules.MaxSteps = 2*input.Steps + spareSteps
	test.mayPrintAddresses = output.HasAddress(input.Output)
	return test
}

// definedOnly keeps candidates that break a rule as written, or print an address, from a test that cannot see that.
type definedOnly struct {
	*script.Test
	options task.Options
	reader  pipeline.Stage // may have no tool
	rules   eval.Options
	// mayPrintAddresses is set if the input does. Otherwise the script need not mask them, and any two would differ for it.
	mayPrintAddresses bool
}

func (t definedOnly) admits(ctx context.Context, program string) (bool, error) {
	written, err := t.asWritten(ctx, program)
	return err == nil && written.Status != eval.Faulty && (t.mayPrintAddresses || !output.HasAddress(written.Output)), err
}

func (t definedOnly) asWritten(ctx context.Context, program string) (eval.Result, error) {
	m, malformed := mlirtext.Parse("", program)
	if malformed == nil && !m.Generic() && t.reader.Tool != "" {
		generic, err := t.reader.Generic(ctx, t.options.Pool, program, t.options.Timeout)
		if err != nil {
			return eval.Result{}, err
		}
		m, malformed = mlirtext.Parse("", generic)
	}
	if malformed != nil {
		return eval.Result{}, ctx.Err()
	}
	m.Normalize()
	return eval.Run(ctx, m, t.rules), ctx.Err()
}

// Check implements [interestingness.Test].
func (t definedOnly) Check(ctx context.Context, programs []string) ([]interestingness.Verdict, error) {
	return t.CheckOnly(ctx, programs, t.admits)
}
