package screen

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext/output"
)

// This file finds the variants that print something else than the level that they were made of.

// sound reports whether a program has been run to its end.
func sound(o outcome.Outcome) bool { return o.Succeeded() && !o.Garbage }

// observed is a program as it was run by the rules of its dialects, and after it was lowered.
type observed struct {
	text             string
	trial            int             // the first that makes it, if it is a variant
	onlyWritten      bool            // since all trials that make it are lowerings
	written, lowered outcome.Outcome // one has not Ran if it is not known
}

// comparison is a level with its variants.
type comparison struct {
	baseline *observed
	variants []*observed
}

// miscompiles returns the trials after which a program seems to do something else, grouped by how.
// If the program cannot be run, it says why.
func (s *Screen) miscompiles(ctx context.Context, c compiled) ([][]int, NotRun, error) {
	switch {
	case s.config.Toolchain.Runner == "":
		return nil, NotRun{Why: NoRunner}, nil
	case c.lowering.Empty():
		return nil, NotRun{Why: NoLowering, Detail: c.stuck}, nil
	}
	r := s.newRunner(c.lowering)
	comparisons := make([]comparison, len(c.levels))
	for i, l := range c.levels {
		comparisons[i].baseline = &observed{text: l.text}
		for _, v := range l.variants {
			optimises := slices.ContainsFunc(v.trials, func(trial int) bool { return !s.trials[trial].Lowers })
			variant := &observed{text: v.text, trial: v.trials[0], onlyWritten: !optimises}
			comparisons[i].variants = append(comparisons[i].variants, variant)
		}
	}
	if notRun, err := r.establish(ctx, comparisons[0].baseline); notRun.Why != "" || err != nil {
		return nil, notRun, err
	}
	if err := r.observe(ctx, comparisons); err != nil {
		return nil, NotRun{}, err
	}
	g := newGrouping()
	for i, l := range c.levels {
		var folded string // what -canonicalize gets wrong here
		for j, v := range l.variants {
			how := s.deviation(comparisons[0].baseline.written.Written, comparisons[i].baseline, comparisons[i].variants[j])
			if slices.ContainsFunc(v.trials, s.folds) {
				folded = how
			}
			switch how {
			case "":
			case folded: // most passes fold as they go
				g.add(how, v.trials...)
			default:
				g.add(v.text, v.trials...)
			}
		}
	}
	return g.groups, NotRun{}, nil
}

func (s *Screen) folds(trial int) bool { return s.trials[trial].String() == "-canonicalize" }

// deviation says how a variant differs from its baseline in a way that the rules do not allow, or is empty.
func (s *Screen) deviation(rules outcome.Written, baseline, variant *observed) string {
	for _, way := range [][2]outcome.Outcome{{baseline.written, variant.written}, {baseline.lowered, variant.lowered}} {
		good, bad := way[0], way[1]
		good.Written = rules
		switch {
		case !sound(good) || !symptom.Shows(symptom.Suspicious(s.config.Tolerance), good, bad):
		case bad.Garbage:
			return "prints memory that it never wrote"
		case !sound(bad):
			return "fails: " + bad.Crash.String()
		case !outcome.Recoded(baseline.text, variant.text):
			return "prints: " + output.MaskAddresses(bad.Stdout)
		}
	}
	return ""
}
