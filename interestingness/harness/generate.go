package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// The limits on the sets of one harness, which keep its run about as short as that of its compiler.
const (
	mostSets, mostTrials = 128, 384
	mostNumbers          = 1 << 15 // in all inputs, and printed
	stepsOfOne           = 300_000
	stepsOfAll           = 3_000_000
	// unjudgedSets is how many are run where no interpreter can tell whether they are defined.
	unjudgedSets = 2
)

// generator makes sets of inputs and tries them.
type generator struct {
	*subject
	*numbers
	Options
	steps int64 // of all trials
}

// trial is a set with what became of it when the function was run as written.
type trial struct {
	set
	eval.Result
}

func (t trial) undefined() bool { return t.Status == eval.Faulty || t.Status == eval.Aborted }

func (g *generator) try(ctx context.Context, s set) trial { return g.tryFor(ctx, s, stepsOfOne) }

func (g *generator) tryFor(ctx context.Context, s set, steps int64) trial {
	result := eval.Run(ctx, g.module([]set{s}, Form{Plain: true, Digits: true}), eval.Options{Release: g.Release, MaxSteps: steps})
	g.steps += result.Steps
	return trial{s, result}
}

func (g *generator) hasStepsLeft() bool { return g.steps < 10*stepsOfAll }

func (g *generator) generate(ctx context.Context) (Harness, trial, error) {
	s := g.subject
	bases, failure := g.fitSizes(ctx)
	if len(s.parameters) == 0 && (len(bases) > 0 || !g.onlyOursFails(failure)) {
		return Harness{subject: s, sets: []set{{}}}, trial{}, ctx.Err() // what is wrong with it then is the program's own fault
	}
	fits := len(bases) > 0
	if !fits {
		bases = []trial{failure} // other numbers may still do
	}
	var clean, unknown []set
	var dropped drops
	slow, numbers, steps := 0, 0, int64(0) // slow counts those among the unknown that take too long
	seen := map[string]bool{}
	wantsMore := func() bool { return len(clean) < mostSets && numbers < mostNumbers && steps < stepsOfAll }
	for i := 0; i < mostTrials && wantsMore() && g.hasStepsLeft() && ctx.Err() == nil; i++ {
		candidate := g.vary(bases[i%len(bases)].set, i)
		key := fmt.Sprint(candidate)
		if seen[key] {
			continue
		}
		seen[key] = true
		switch t := g.try(ctx, candidate); {
		case t.Status == eval.Clean:
			clean, numbers, steps = append(clean, candidate), numbers+g.weight(candidate)+len(t.Output)/8, steps+t.Steps
		case t.undefined():
			dropped.undefined++
			if dropped.fault == "" {
				dropped.fault = describe(t)
			}
			if s.readsUnwritten(t) {
				failure = t
			}
		case t.Steps > stepsOfOne && !fits: // that is an edge value, and no large model
			dropped.slow++
		case t.Steps > stepsOfOne:
			unknown = append(unknown, candidate)
			slow++
		default:
			unknown = append(unknown, candidate)
		}
		if len(clean) == 0 && len(unknown) == mostLoweredSets {
			break
		}
	}
	if len(clean) > 0 {
		dropped.slow += slow
		clean = append(clean, g.edgePairs(ctx, clean[0], seen, &dropped)...)
		return g.keeping(clean, dropped), trial{}, ctx.Err()
	}
	if len(unknown) == 0 {
		dropped.fault = describe(failure)
		return Harness{}, failure, cmp.Or(ctx.Err(), dropped.all())
	}
	h, err := g.judgeLowered(ctx, unknown, dropped)
	return h, trial{}, err
}

// drops counts the sets that are left out for what the function does on them. One that merely could not be judged is not among them.
type drops struct {
	undefined, slow int
	fault           string
}

// all returns the error for a function that has no other sets.
func (d drops) all() error {
	if d.slow > 0 {
		return unfitf("it is undefined on %d sets of inputs and takes too long on the other %d; on one, %s", d.undefined, d.slow, d.fault)
	}
	return unfitf("it is undefined on each of %d sets of inputs, as where %s", d.undefined, d.fault)
}

func (g *generator) keeping(sets []set, dropped drops) Harness {
	return Harness{Dropped: dropped.undefined + dropped.slow, Fault: dropped.fault, subject: g.subject, sets: sets}
}

func describe(t trial) string {
	switch {
	case t.Fault == nil:
		return t.Reason
	case t.Fault.Use != "":
		return fmt.Sprintf("%s %s, and that is %s", t.Fault.Op.Name, t.Fault.What, t.Fault.Use)
	}
	return t.Fault.Op.Name + " " + t.Fault.What
}

func (g *generator) weight(s set) (numbers int) {
	for i, a := range s {
		numbers += len(a.data) / g.parameters[i].numberBytes()
	}
	return numbers
}

// vary returns the set of a turn. The first turns change all arrays alike. Most later ones
// give one scalar an edge value and leave the others, since any of those may make the function undefined.
func (g *generator) vary(base set, turn int) set {
	firstDistributions := []distribution{small, random, tame, edgy}
	s := slices.Clone(base)
	if turn >= len(firstDistributions) && turn%3 == 0 {
		s = g.resized(s)
	}
	var scalars []int
	for i, p := range g.parameters {
		m := firstDistributions[turn%len(firstDistributions)]
		switch {
		case turn >= len(firstDistributions) && turn%2 == 0:
			m = distribution(g.IntN(int(distributions)))
		case turn >= len(firstDistributions) && p.isArray() && !p.scalar.Float:
			m = tame
		}
		if p.count(s[i].sizes) == 1 && !p.isArray() {
			scalars = append(scalars, i)
		}
		if !p.isInteger() || turn%4 == 2 && turn >= len(firstDistributions) {
			s[i].data = g.data(p, s[i].sizes, m)
		}
	}
	if turn < len(firstDistributions) || len(scalars) == 0 || turn%4 == 2 {
		return s
	}
	// The turns that get here take the scalars in order, and for each the values of its pool.
	n := turn - turn/4
	i, other := scalars[n%len(scalars)], scalars[g.IntN(len(scalars))]
	p := g.parameters[i]
	pool := g.pool(p.scalar)
	s[i].data = p.repeat(pool[n/len(scalars)%len(pool)])
	if other != i && g.parameters[other].typ == p.typ && g.IntN(4) == 0 {
		s[other].data = s[i].data
	}
	return s
}

// mostLoweredSets is how many sets are put to the interpreter of lowered code.
const mostLoweredSets = 24

// judgeLowered keeps those of some sets, which could not be run as written, that are defined once they are lowered.
func (g *generator) judgeLowered(ctx context.Context, sets []set, dropped drops) (Harness, error) {
	results, err := g.interpretLowered(ctx, sets)
	var clean, unknown []set
	slow := 0
	for i, s := range sets {
		switch r := results[i]; r.Status {
		case sanitize.Clean:
			clean = append(clean, s)
		case sanitize.Unknown:
			unknown = append(unknown, s)
			if r.OutOfSteps {
				slow++
			}
		case sanitize.Faulty:
			dropped.undefined, dropped.fault = dropped.undefined+1, "the lowered program "+r.Fault.What
		case sanitize.Aborted:
			dropped.undefined, dropped.fault = dropped.undefined+1, r.Reason
		}
	}
	switch {
	case len(clean) > 0:
		dropped.slow += slow
		return g.keeping(clean, dropped), err
	case len(unknown) > 0:
		return g.keeping(unknown[:min(len(unknown), unjudgedSets)], dropped), err
	}
	return Harness{}, cmp.Or(err, dropped.all())
}

func (g *generator) interpretLowered(ctx context.Context, sets []set) ([]sanitize.Result, error) {
	if g.Lower == nil || g.steps >= int64(len(sets))*stepsOfOne { // too large for either interpreter
		return make([]sanitize.Result, len(sets)), nil
	}
	return Harness{subject: g.subject, sets: sets}.Interpret(ctx, Form{Digits: true}, g.Lower)
}
