package rewrite

import (
	"context"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce/internal/irdiff"
)

// step is one pass that makes bad IR of good IR, or fails on it.
type step struct {
	Tools
	stage         pipeline.Stage
	before, after ir
	judge         judge
	like          *Rewrite
}

// try runs the pass on a program and judges the result.
func (s step) try(ctx context.Context, program string, options ...string) (ir, minimize.Answer, error) {
	made, err := s.run(ctx, program, []pipeline.Stage{s.stage}, options...)
	if err != nil {
		return made, minimize.Unknown, err
	}
	answer, err := s.judge(ctx, made)
	return made, answer, err
}

// whole returns the step as a rewrite.
func (s step) whole() Rewrite {
	return Rewrite{Kind: Pass, Pass: s.stage.Passes[0], before: s.before, after: s.after, opt: s.stage.Bare()}
}

// between returns a part of the step.
func (s step) between(before, after ir) step {
	s.before, s.after = before, after
	return s
}

// decided reports whether nothing in the pass can change how it compares with the rewrite that it is to be like.
func (s step) decided() bool {
	return s.like != nil && s.like.Kind == Pass && !s.like.Scheduled && s.like.Pass.Name == s.stage.Passes[0].Name
}

// parts returns the passes of a named pipeline, and none for a single pass.
func (s step) parts(ctx context.Context) ([]pipeline.Pass, error) {
	if s.decided() {
		return nil, nil
	}
	log, err := s.log(ctx)
	if err != nil || len(log.passes) <= 1 {
		return nil, err
	}
	return s.partsOf(ctx, s.stage)
}

// narrow returns the smallest part of the step that is to blame.
func (s step) narrow(ctx context.Context) (Rewrite, error) {
	if s.decided() {
		return s.whole(), nil
	}
	if r, ok, err := s.inSchedule(ctx); ok || err != nil {
		return r, err
	}
	if r, ok, err := s.foldsLike(ctx); ok || err != nil {
		return r, err
	}
	log, err := s.log(ctx)
	if err != nil {
		return Rewrite{}, err
	}
	found, err := s.bisect(ctx, log)
	switch {
	case err != nil:
		return Rewrite{}, err
	case found.attempt != nil && s.after.ending.Broke():
		return s.crashingPattern(ctx, found)
	case found.attempt != nil:
		return found.step.patternOrFold(ctx, *found.attempt)
	}
	// Where no pattern is needed, the ops are tried without any, so that the change stays small.
	var options []string
	if found.needless {
		options = []string{onlyAttempts(0)}
	}
	part, err := s.firstOp(ctx, options...)
	if err != nil || part.op == "" {
		return s.whole(), err
	}
	r := part.whole()
	r.Op = part.op
	if a := log.lastOn(part.op); a != nil && found.allOrNothing {
		r.Kind, r.Pattern = Pattern, a.pattern // a conversion stops at the first pattern that fits
		return r, nil
	}
	after, err := s.unverified(ctx, part.after)
	if err != nil {
		return Rewrite{}, err
	}
	if after.text != "" && !changes(part.before, unshielded(after, everyOp), part.op) {
		return s.whole(), nil // the pass only needs to see the op, and what it does without is no step on its way
	}
	if folded, ok, err := part.fold(ctx); ok || err != nil {
		return folded, err
	}
	return r, nil
}

// changes reports whether some op of a name is moved, changed or removed.
func changes(before, after ir, op string) bool {
	return slices.ContainsFunc(irdiff.Lines(before.text, irdiff.Renamed(after.text, before.text)), func(line irdiff.Line) bool {
		return line.Removed && strings.Contains(line.Text, mlirtext.Quote(op))
	})
}

// patternOrFold tells whether a pattern does the harm, or the folding of an op that the pattern has given a new operand.
func (s step) patternOrFold(ctx context.Context, a attempt) (Rewrite, error) {
	r := s.whole()
	r.Kind, r.Pattern, r.Op = Pattern, a.pattern, a.op
	others := slices.DeleteFunc(removed(s.before, s.after), func(op string) bool { return op == a.op })
	isLike := s.like != nil && s.like.Kind == Pattern && r.Same(*s.like)
	if len(others) == 0 || s.after.text == "" || s.after.invalid || isLike {
		return r, nil
	}
	part, err := s.firstOp(ctx)
	if err != nil || !slices.Contains(others, part.op) {
		return r, err
	}
	if folded, ok, err := part.fold(ctx); ok || err != nil {
		return folded, err
	}
	return r, nil
}

// crashingPattern makes sure that a pattern crashes on valid IR, and not on what the pass has broken before.
func (s step) crashingPattern(ctx context.Context, found bisection) (Rewrite, error) {
	if found.attempt.onBrokenOp() {
		return s.whole(), nil
	}
	if _, answer, err := s.try(ctx, found.step.before.text); err != nil || answer != minimize.Bad {
		return s.whole(), err
	}
	return found.step.patternOrFold(ctx, *found.attempt)
}

// removed names the ops of which there are fewer afterwards, but for those that any program has.
func removed(before, after ir) (names []string) {
	count := map[string]int{}
	for i, side := range []ir{after, before} {
		m := side.module()
		if m == nil {
			return nil
		}
		for op := range m.Ops() {
			count[op.Name] += 2*i - 1
			if count[op.Name] == 1 && !dialect.Boilerplate(op.Name) {
				names = append(names, op.Name)
			}
		}
	}
	return names
}
