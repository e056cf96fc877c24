package explain

import (
	"context"
	"fmt"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/internal/rewrite"
)

func (s subject) rewriteTools() rewrite.Tools {
	return rewrite.Tools{Pool: s.Options.Pool, Timeout: s.diagnosis.Timeout}
}

// wrongCode returns what the search for a rewrite needs to know of a program in generic form, on which the evidence is.
func (s subject) wrongCode(pair pipeline.Pair, generic string) rewrite.WrongCode {
	side := func(command pipeline.Command, run differential.Run) rewrite.Side {
		_, runs := command.Runner()
		faulty := run.Sanitized.Fault != nil
		return rewrite.Side{
			Command: command, Ran: runs || s.diagnosis.Stepwise, Output: run.Stdout,
			Fails: run.Ran && !run.OK() || s.diagnosis.Stepwise && run.Deviates, Faulty: faulty,
		}
	}
	return rewrite.WrongCode{
		Tools: s.rewriteTools(), Program: generic, Rules: s.diagnosis.Rules(), Tolerance: s.Tolerance,
		Baseline: side(pair.Baseline, s.diagnosis.Baseline), Variant: side(pair.Variant, s.diagnosis.Variant),
	}
}

// foundRewrite is the one at fault for wrong code, as the search has it and as it is shown. Both are nil if there is none.
type foundRewrite struct {
	change *rewrite.Change
	shown  *Rewrite
}

// findChange is for a defined program that does something else once it is compiled.
func (s subject) findChange(ctx context.Context, needed pipeline.Pair) (foundRewrite, error) {
	if s.diagnosis.Compiling || s.diagnosis.Varies || s.Program.Generic == "" {
		return foundRewrite{}, nil
	}
	change, err := s.wrongCode(needed, s.Program.Generic).Find(ctx, nil)
	if change == nil || err != nil {
		return foundRewrite{}, err
	}
	shown, err := s.show(ctx, change.Rewrite)
	shown.Effect = effectOf(*change)
	shown.Lowered = !change.AsWritten
	shown.OutOfOrder = change.OutOfOrder
	return foundRewrite{change, shown}, err
}

// findFailure returns the rewrite in which the last of some passes crashes on a program or makes it invalid, or nil.
func (s subject) findFailure(ctx context.Context, command pipeline.Command, program string) (*Rewrite, error) {
	crash := s.diagnosis.Of(s.diagnosis.Bad()).Crash
	if crash != nil && crash.Hang || s.Verdict == verdict.CompileError || command.Translates() {
		return nil, nil
	}
	generic := s.Program.Generic
	if program != s.Program.Text || generic == "" {
		var err error
		generic, err = s.diagnosis.Opt().Generic(ctx, s.Options.Pool, program, s.diagnosis.Timeout)
		if generic == "" {
			return nil, err
		}
	}
	found, err := rewrite.Failure{Tools: s.rewriteTools(), Program: generic, Command: command}.Find(ctx)
	if found == nil || err != nil {
		return nil, err
	}
	return s.show(ctx, *found)
}

func (s subject) show(ctx context.Context, r rewrite.Rewrite) (*Rewrite, error) {
	shown := &Rewrite{Kind: RewriteKind(r.Kind), Pass: r.Pass.Name, Pattern: r.Pattern, Op: r.Op, Scheduled: r.Scheduled}
	var err error
	shown.Before, shown.After, err = s.rewriteTools().Ops(ctx, r)
	return shown, err
}

func effectOf(c rewrite.Change) string {
	switch {
	case c.Fault != "":
		return fmt.Sprintf("After it the program has undefined behaviour: %s.", c.Fault)
	case c.Invalid:
		return "After it the IR does not verify, and later rewrites turn it into IR that does and is wrong."
	case c.Endless:
		return "After it the program does not seem to end."
	case c.Aborts:
		return "After it an assertion in the program fails."
	}
	switch was, is := output.FirstDifference(c.Was, c.Is); {
	case was == "":
		return fmt.Sprintf("After it an extra %s comes out.", is)
	case is == "":
		return fmt.Sprintf("After it the output ends before %s.", was)
	case c.FromSource:
		return fmt.Sprintf("After it %s comes out where %s is right.", is, was)
	default:
		return fmt.Sprintf("After it %s comes out where %s did before.", is, was)
	}
}
