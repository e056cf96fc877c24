package passes

import (
	"context"
	"iter"
	"slices"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// Divergence is what the values on the way say of two sides whose outputs differ within what the rules leave open.
type Divergence struct {
	// Legal says that the sides printed the same with probes as without, and that each op kept
	// to what it may do with the operands that it got. Rules then has those that the sides made use of.
	Legal bool
	Rules []string
	// Suspect is the first op whose result nothing allows, or nil.
	Suspect *mlirtext.Op
	// Cuts yields small programs that may show wrong code by themselves, each with the op that it is cut at, the likeliest first.
	Cuts iter.Seq2[string, *mlirtext.Op]
}

// cutsToJudge starts with each op alone, where no other op's rounding can hide what it does.
var cutsToJudge = []cut{{depth: 0, opaque: true}, {depth: 1}, {depth: 2}, {depth: 3, opaque: true}, {depth: 5}}

// Outputs is what the two sides print.
type Outputs struct {
	Baseline, Variant string
	// Rounded says that they are compared within a tolerance, so that a cut need not print the bits of a float.
	Rounded bool
}

// FindDivergence runs a module with probes on both sides, and holds what they record against the rules.
// Where the config cannot observe, the cuts take their inputs from the run as written.
func FindDivergence(ctx context.Context, m *mlirtext.Module, config Config, rules eval.Options, printed Outputs) (Divergence, error) {
	o := &observer{Config: config}
	if config.Observe == nil {
		o.Observe = ObserveAsWritten(rules)
	}
	p, traces, err := o.observe(ctx, m)
	if len(traces) == 0 {
		return Divergence{Cuts: programsOf(nil)}, err
	}
	var found Divergence
	var cuts []cut
	refuted := false
	for _, t := range traces {
		if config.Observe == nil || refuted {
			break
		}
		faithful := t.prints(printed)
		legality, rulesUsed, suspect := t.replay(ctx, rules)
		hasSuspect := suspect != nil && suspect.op() != nil
		switch {
		case legality == eval.Legal && faithful && len(rulesUsed) > 0:
			found.Legal, found.Rules = true, rulesUsed
		case hasSuspect && (legality == eval.Illegal || faithful && found.Suspect == nil):
			found.Suspect, cuts = suspect.op(), p.cutsAt(suspect.trace, suspect.divergence)
			refuted = legality == eval.Illegal
		}
	}
	if found.Legal && !refuted {
		return Divergence{Legal: true, Rules: found.Rules, Cuts: programsOf(nil)}, ctx.Err()
	}
	// A cut with a changed input could only show another bug.
	cuts = slices.DeleteFunc(append(cuts, p.allCuts(traces, cutsToJudge)...), func(c cut) bool { return c.varied })
	for i := range cuts {
		cuts[i].bits = !printed.Rounded
	}
	return Divergence{Suspect: found.Suspect, Cuts: programsOf(cuts)}, ctx.Err()
}

func programsOf(cuts []cut) iter.Seq2[string, *op] {
	return func(yield func(string, *op) bool) {
		seen := map[string]bool{}
		for _, c := range cuts {
			body := c.body()
			if body == nil {
				continue
			}
			if text := (&mlirtext.Module{Body: body}).String(); !seen[text] {
				seen[text] = true
				if !yield(text, c.target) {
					return
				}
			}
		}
	}
}

// prints reports whether the probes have left the outputs as they were.
func (t *trace) prints(printed Outputs) bool {
	same := func(r sanitize.Result, text string) bool {
		return r.Status == sanitize.Clean && !(output.Tolerance{}).Differ(r.Output, text)
	}
	return same(t.observed.Baseline, printed.Baseline) && same(t.observed.Variant, printed.Variant)
}

// suspect is a divergence in a trace whose baseline is the side that it was found on.
type suspect struct {
	divergence
	trace *trace
}

// replay judges the values of both sides. The suspect is nil unless one of them is to blame for the answer.
func (t *trace) replay(ctx context.Context, rules eval.Options) (_ eval.Legality, rulesUsed []string, _ *suspect) {
	m, err := mlirtext.Parse("", t.program)
	if err != nil {
		return eval.Undecided, nil, nil
	}
	legality := eval.Legal
	var worst *suspect
	for _, side := range []sanitize.Result{t.observed.Variant, t.observed.Baseline} {
		if side.Status != sanitize.Clean || legality == eval.Illegal {
			legality = min(legality, eval.Undecided)
			continue
		}
		seen := make([]eval.Sighting, len(side.Events))
		for i, e := range side.Events {
			seen[i] = eval.Sighting(e)
		}
		replayed := eval.Replay(ctx, m, rules, func(name string) bool { return t.sites[name].value != nil }, seen, side.Output)
		if at := replayed.Sighting; at >= 0 && (worst == nil || replayed.Legality < legality) {
			own := newTrace(t.program, sanitize.Observation{Baseline: side}, t.sites)
			worst = &suspect{divergence{own.baseline[at].site, at, replayed.Element}, own}
		}
		legality = min(legality, replayed.Legality)
		for _, rule := range replayed.Rules {
			if !slices.Contains(rulesUsed, rule) {
				rulesUsed = append(rulesUsed, rule)
			}
		}
	}
	return legality, rulesUsed, worst
}
