package screen

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// This file finds the variants that print something else than the level that they were made of.

// behaviour is what a program was seen to do in one way of running it.
type behaviour struct {
	known  bool
	output string
	fault  string // why it did not get to the end
}

func (b behaviour) sound() bool { return b.known && b.fault == "" }

// observed is a program as it was run by the rules of its dialects, and after it was lowered.
type observed struct {
	text             string
	trial            int // the first that makes it, if it is a variant
	rules            eval.Result
	written, lowered behaviour
}

// comparison is a level with its variants.
type comparison struct {
	baseline *observed
	variants []*observed
}

// miscompiles returns the trials after which a program seems to do something else, grouped by how. It reports whether the program could be run.
func (s *Screen) miscompiles(ctx context.Context, c compiled) (groups [][]int, ran bool, err error) {
	if c.lowering.Empty() {
		return nil, false, nil
	}
	r := s.newRunner(c.lowering)
	comparisons := make([]comparison, len(c.levels))
	for i, l := range c.levels {
		comparisons[i].baseline = &observed{text: l.text}
		for _, v := range l.variants {
			comparisons[i].variants = append(comparisons[i].variants, &observed{text: v.text, trial: v.trials[0]})
		}
	}
	if ran, err = r.establish(ctx, comparisons[0].baseline); !ran || err != nil {
		return nil, false, err
	}
	if err := r.observe(ctx, comparisons); err != nil {
		return nil, false, err
	}
	g := newGrouping()
	for i, l := range c.levels {
		var folded string // what -canonicalize gets wrong here
		for j, v := range l.variants {
			symptom := s.deviation(comparisons[0].baseline.rules, comparisons[i].baseline, comparisons[i].variants[j])
			if slices.ContainsFunc(v.trials, s.folds) {
				folded = symptom
			}
			switch symptom {
			case "":
			case folded: // most passes fold as they go
				g.add(symptom, v.trials...)
			default:
				g.add(v.text, v.trials...)
			}
		}
	}
	return g.groups, true, nil
}

func (s *Screen) folds(trial int) bool { return s.config.Trials[trial].String() == "-canonicalize" }

// deviation says how a variant differs from its baseline in a way that the rules do not allow, or is empty.
func (s *Screen) deviation(rules eval.Result, baseline, variant *observed) string {
	ways := [][2]behaviour{{baseline.written, variant.written}, {baseline.lowered, variant.lowered}}
	if variant.written.fault != "" && baseline.lowered.sound() && variant.lowered.known {
		ways = ways[1:] // the exact commands will only see a fault that does harm
	}
	for _, way := range ways {
		switch want, got := way[0], way[1]; {
		case !want.sound() || !got.known:
		case got.fault != "":
			return "fails: " + got.fault
		case s.config.Tolerance.Differ(want.output, got.output) && !outcome.Recoded(baseline.text, variant.text):
			if legality, _ := rules.Compare(want.output, got.output); legality != eval.Legal {
				return "prints: " + got.output
			}
		}
	}
	return ""
}
