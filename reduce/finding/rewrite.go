package finding

import (
	"context"
	"fmt"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/irdiff"
	"mlir-reduce-diff/reduce/internal/rewrite"
)

// Rewrite is the first step after which the program does something else, or the step in which the compiler fails.
type Rewrite struct {
	Kind RewriteKind `json:"kind"`
	// Pass is the pass's name. It may be a part of a pipeline that the command names.
	Pass string `json:"pass"`
	// Pattern is the C++ name, which a pattern that is made from a function lacks. Op is the op that is rewritten, if one stands out.
	Pattern string `json:"pattern"`
	Op      string `json:"op"`
	// Scheduled says that Op is a step of the program's own transform schedule, which may ask for something wrong.
	Scheduled bool `json:"scheduled,omitempty"`
	// Before is the ops that change, and After what becomes of them. After a crash there is nothing.
	Before string `json:"before"`
	After  string `json:"after"`
	// Effect says in a sentence what the program then does, if it is run.
	Effect string `json:"effect,omitempty"`
	// Lowered says that the IR could only be run through a plain lowering, so the step may be a mere trigger of a fault in that.
	Lowered bool `json:"lowered,omitempty"`
	// OutOfOrder says that the pass was given IR from earlier in the pipeline, since what it is really given cannot be run.
	OutOfOrder bool `json:"out_of_order,omitempty"`
}

// RewriteKind says what does the rewriting.
type RewriteKind string

// The kinds of rewrite.
const (
	PatternRewrite = RewriteKind(rewrite.Pattern)
	FoldRewrite    = RewriteKind(rewrite.Fold)
	PassRewrite    = RewriteKind(rewrite.Pass) // the pass's own code, or a part of it that could not be told apart
)

// String names the rewrite, as in "the folder of tosa.cast, in -canonicalize".
func (r Rewrite) String() string { return r.Name(func(code string) string { return code }) }

// Name is [Rewrite.String] with the names of ops, patterns and passes marked up as code.
func (r Rewrite) Name(code func(string) string) string {
	op, pass := code(r.Op), code("-"+r.Pass)
	switch {
	case r.Scheduled:
		return fmt.Sprintf("%s, in the schedule that %s runs", op, pass)
	case r.Kind == FoldRewrite:
		return fmt.Sprintf("the folder of %s, in %s", op, pass)
	case r.Pattern != "":
		return fmt.Sprintf("the pattern %s on %s, in %s", code(r.Pattern), op, pass)
	case r.Kind == PatternRewrite:
		return fmt.Sprintf("a pattern on %s, in %s", op, pass)
	case r.Op != "":
		return fmt.Sprintf("%s on %s", pass, op)
	}
	return pass
}

// Crashes reports whether nothing comes of the rewrite, since the tool crashes in it or in printing its result.
func (r Rewrite) Crashes() bool { return r.After == "" && r.Effect == "" }

// Diff returns the ops before and after, each line marked with "-", "+" or neither. For a crash it returns the ops before.
func (r Rewrite) Diff() string {
	if r.Crashes() {
		return r.Before
	}
	return irdiff.Unified(r.Before, r.After)
}

func (s state) rewriteTools(d interestingness.Diagnosis) rewrite.Tools {
	return rewrite.Tools{Pool: s.options.Pool, Timeout: d.Timeout}
}

// changesMeaning reports whether the bug is that a defined program does something else once it is compiled.
func (c commands) changesMeaning() bool {
	return !c.diagnosis.Compiling && !c.diagnosis.Varies && (c.diagnosis.Kind == interestingness.WrongCode || c.diagnosis.Kind == interestingness.Crash)
}

// wrongCode returns what the search for a rewrite needs to know of a program in generic form, on which the evidence is.
func (s state) wrongCode(c commands, pair pipeline.Pair, generic string) rewrite.WrongCode {
	side := func(command pipeline.Line, run interestingness.Run) rewrite.Side {
		return rewrite.Side{Command: command, Output: run.Stdout, Fails: run.Ran && !run.OK(), Faulty: run.Sanitized.Fault != nil}
	}
	return rewrite.WrongCode{
		Tools: s.rewriteTools(c.diagnosis), Program: generic, Rules: c.diagnosis.Rules(), Differ: s.options.Tolerance.Differ,
		Baseline: side(pair.Baseline, c.evidence.Baseline), Variant: side(pair.Variant, c.evidence.Variant),
	}
}

// found is the rewrite at fault for wrong code, as the search has it and as it is shown. Both are nil if there is none.
type found struct {
	change *rewrite.Change
	shown  *Rewrite
}

func findChange(ctx context.Context, q inquiry, needed pipeline.Pair) (found, error) {
	if !q.changesMeaning() || q.generic == "" {
		return found{}, nil
	}
	change, err := q.wrongCode(q.commands, needed, q.generic).Find(ctx, nil)
	if change == nil || err != nil {
		return found{}, err
	}
	shown, err := q.show(ctx, change.Rewrite)
	shown.Effect, shown.Lowered, shown.OutOfOrder = effectOf(*change), !change.AsWritten, change.OutOfOrder
	return found{change, shown}, err
}

// findFailure returns the rewrite in which the last of some passes crashes on a program or makes it invalid, or nil.
func findFailure(ctx context.Context, q inquiry, command pipeline.Line, program string) (*Rewrite, error) {
	if _, crash := q.result.Crash(); crash.Hang || q.result.Verdict == interestingness.CompileError {
		return nil, nil
	}
	generic := q.generic
	if program != q.result.Program || generic == "" {
		var err error
		if generic, err = q.opt().Generic(ctx, q.options.Pool, program, q.diagnosis.Timeout); generic == "" {
			return nil, err
		}
	}
	found, err := rewrite.Failure{Tools: q.rewriteTools(q.diagnosis), Program: generic, Command: command}.Find(ctx)
	if found == nil || err != nil {
		return nil, err
	}
	return q.show(ctx, *found)
}

func (q inquiry) show(ctx context.Context, r rewrite.Rewrite) (*Rewrite, error) {
	shown := &Rewrite{Kind: RewriteKind(r.Kind), Pass: r.Pass.Name, Pattern: r.Pattern, Op: r.Op, Scheduled: r.Scheduled}
	var err error
	shown.Before, shown.After, err = q.rewriteTools(q.diagnosis).Ops(ctx, r)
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
	switch was, is := firstDifference(c.Was, c.Is); {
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

// firstDifference returns the numbers of two outputs that are furthest apart, or else the first words that differ.
func firstDifference(a, b string) (string, string) {
	if d, ok := interestingness.Compare(a, b); ok {
		return d.Baseline, d.Variant
	}
	return interestingness.FirstDifference(a, b)
}
