package lowering

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	concurrent "github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/batch"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/pipeline"
)

// candidate is a place for the passes. If its commands run the program, the jobs are what they have left to do from there.
type candidate struct {
	Placement
	baseline, variant batch.Task
}

// candidates yields the places at which passes fail or change a program, earliest first. The first comes
// alone, since it mostly shows the bug, and the others in batches. An error ends the sequence.
func (p Planner) candidates(ctx context.Context, program string, passes []pipeline.Pass) iter.Seq2[[]candidate, error] {
	return func(yield func([]candidate, error) bool) {
		p.known = newKnownIR()
		s := search{
			Planner: p, program: program, yield: yield,
			failed: map[string]bool{}, offered: map[string]bool{}, lowered: map[string]bool{},
		}
		if err := s.run(ctx, passes); err != nil && !errors.Is(err, errSatisfied) {
			yield(nil, err)
		}
	}
}

var errSatisfied = errors.New("no more placements are wanted")

type search struct {
	Planner
	program  string
	passes   []pipeline.Pass
	runner   []pipeline.Stage
	patience time.Duration // with the passes, before it is left to the consumer to find out whether they hang

	failed     map[string]bool // programs on which the passes fail
	offered    map[string]bool // what the passes have made of the others
	earliest   string          // the first program that they change on a route that lowers it
	stuck      error           // the first reason why a place was of no use
	lastResort *pipeline.Pair

	// met says that the program has had the dialect that the passes are for, and done that they have got through it at some such place.
	// Refusal is the first such place at which they have not.
	met, done bool
	refusal   *Placement
	// first is what the passes make at the first place where they change the program, and lowered all such that a runner takes.
	first     string
	lowered   map[string]bool
	unlowered []unloweredPlace

	pending []candidate
	found   bool
	yield   func([]candidate, error) bool
}

func (s *search) run(ctx context.Context, passes []pipeline.Pass) error {
	began := time.Now()
	var start ir
	var unreadable error
	if err := together.Run(ctx, func(ctx context.Context) (err error) {
		s.passes, err = s.schedulable(ctx, passes)
		return err
	}, func(ctx context.Context) error {
		start, s.runner, unreadable = s.start(ctx, s.program)
		return nil // an unknown pass comes first
	}); err != nil || unreadable != nil {
		return cmp.Or(err, unreadable)
	}
	s.patience = cmp.Or(s.Timeout, max(time.Second, 5*time.Since(began)))
	// A failure on the program as it is needs no lowering to be worked out.
	if _, _, err := s.applyAt(ctx, state{ir: start}); err != nil {
		return err
	}
	if err := s.followAll(ctx, start); err != nil {
		return err
	}
	return s.conclude()
}

// conclude hands over what is left, or says why there was no place.
func (s *search) conclude() error {
	if !s.found && s.lastResort != nil {
		return s.offerFailure(*s.lastResort)
	}
	if s.found && !s.done && s.refusal != nil { // so the other places say nothing of the passes' own work
		s.pending = append(s.pending, candidate{Placement: *s.refusal})
	}
	for _, place := range s.unlowered {
		if !s.lowered[place.made] {
			s.lowered[place.made] = true
			s.pending = append(s.pending, candidate{Placement: place.Placement})
		}
	}
	switch {
	case s.found || len(s.pending) > 0:
		return s.flush()
	case s.runner == nil && s.first != "":
		return ErrNotRunnable
	case s.stuck != nil:
		return s.stuck
	}
	if dialect := dialectOf(s.passes[0]); len(s.passes) == 1 && dialect != "" && !s.met {
		return &NeverMetError{dialect}
	}
	return fmt.Errorf("%w on the program, at any step of its lowering", ErrNoEffect)
}

// unloweredPlace is one at which the passes make IR that has not been got to the runner.
type unloweredPlace struct {
	Placement
	made string
}

// leaveUnlowered keeps such a place for the end, since another route may still take it. It returns any error but a tool's refusal.
func (s *search) leaveUnlowered(at state, flagged ir, why error) error {
	if stuck, ok := errors.AsType[*StuckError](why); ok {
		place := Placement{Pair: s.alone(at), Unlowered: stuck, Earliest: flagged.text == s.first}
		s.unlowered = append(s.unlowered, unloweredPlace{place, flagged.text})
	}
	return s.note(why)
}

// alone returns the commands that end at a place, without and with the passes.
func (s *search) alone(at state) pipeline.Pair {
	before := passesOf(at.taken)
	return pipeline.Pair{Baseline: s.command(before), Variant: s.command(slices.Concat(before, s.passes))}
}

// note keeps a tool's refusal for later, and returns any other error.
func (s *search) note(err error) error {
	if _, stuck := errors.AsType[*StuckError](err); !stuck {
		return err
	}
	if s.stuck == nil {
		s.stuck = err
	}
	return nil
}

// descent is a program's way down one route.
type descent struct {
	route      route
	path       []state
	unfinished error // why it does not end in a program that the runner takes
}

func (d descent) last() state { return d.path[len(d.path)-1] }

// followAll tries the passes on every route. The routes after the first share their processes, unless
// the program is so large that it is better to look for the bug on one before the next is worked out.
func (s *search) followAll(ctx context.Context, start ir) error {
	for routes, count := routesFor(start.features), 1; len(routes) > 0; {
		descents := concurrent.Map(routes[:count], func(r *route) descent {
			path, err := s.descend(ctx, start, *r)
			return descent{*r, path, err}
		})
		if err := s.follow(ctx, descents); err != nil {
			return err
		}
		routes = routes[count:]
		if len(descents[0].last().text) < largeIR {
			count = len(routes)
		} else if err := s.flush(); err != nil {
			return err
		}
	}
	return nil
}

// follow tries the passes at each step of some descents.
func (s *search) follow(ctx context.Context, descents []descent) error {
	var ahead []state
	for _, d := range descents {
		ahead = append(ahead, slices.DeleteFunc(slices.Clone(d.path), func(at state) bool { return s.failed[at.text] })...)
	}
	for _, d := range descents {
		// Without a @main it does not matter that the runner would refuse what is left.
		if why, ok := errors.AsType[*StuckError](d.unfinished); !ok || s.runner != nil || !why.Outcome.OK() {
			if err := s.note(d.unfinished); err != nil {
				return err
			}
		}
		for _, at := range d.path {
			if !s.failed[at.text] && !s.known.has(at.text, s.passes) {
				s.applyAhead(ctx, ahead, s.passes, s.patience)
				ahead = nil
			}
			flagged, changed, err := s.applyAt(ctx, at)
			switch {
			case err != nil || !changed || s.runner == nil:
			case d.unfinished != nil:
				err = s.leaveUnlowered(at, flagged, d.unfinished)
			default:
				err = s.place(ctx, at, flagged, d)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// applyAt runs the passes at one place, and reports whether they change the program. It deals with their failure.
func (s *search) applyAt(ctx context.Context, at state) (flagged ir, changed bool, err error) {
	if s.failed[at.text] {
		return ir{}, false, nil
	}
	alone := s.alone(at)
	impatient := s.Planner
	impatient.Timeout = s.patience
	flagged, err = impatient.apply(ctx, at.text, s.passes)
	if stuck, ok := errors.AsType[*StuckError](err); ok && stuck.Outcome.Broke() {
		if err := s.offerFailure(alone); err != nil {
			return ir{}, false, err
		}
		flagged, err = s.apply(ctx, at.text, s.passes) // it was only slow, or the crash did not repeat
	} else if ok {
		err = s.refused(ctx, at, alone, stuck)
	}
	s.failed[at.text] = flagged.text == ""
	if at.features[dialectOf(s.passes[0])] {
		s.met, s.done = true, s.done || flagged.text != ""
		if stuck, ok := errors.AsType[*StuckError](err); ok {
			s.refusal = cmp.Or(s.refusal, &Placement{Pair: alone, Unlowered: stuck, Earliest: true})
		}
	}
	changed = flagged.text != "" && flagged.text != at.text
	if changed {
		s.first = cmp.Or(s.first, flagged.text)
	}
	return flagged, changed, s.note(err)
}

// refused deals with passes that give an error at one place. IR that does not verify is a finding anywhere.
// Any other error may only say that the passes belong elsewhere, so it counts only on the program as it is, and last.
func (s *search) refused(ctx context.Context, at state, alone pipeline.Pair, why *StuckError) error {
	program := at.text
	if len(at.taken) == 0 {
		program = s.program // as the consumer will have it, who can then reuse these runs
	}
	culprit, err := pipeline.FindCulprit(ctx, s.Pool, s.command(s.passes), program, s.conditions(), why.Outcome, true,
		func(o pipeline.Outcome) bool { return !o.OK() })
	switch {
	case err != nil:
		return err
	case culprit.LeavesInvalidIR:
		return s.offerFailure(alone)
	case len(at.taken) == 0:
		s.lastResort = &alone
	}
	return why
}

// place offers the passes at a state of a descent, unless they have made the same IR before.
func (s *search) place(ctx context.Context, at state, flagged ir, d descent) error {
	all := d.last().taken
	key := flagged.text
	// What the passes make may only do harm on one route, so the earliest place is tried on all.
	s.earliest = cmp.Or(s.earliest, at.text)
	if at.text == s.earliest {
		key += fmt.Sprint(all)
	}
	if s.offered[key] {
		return nil
	}
	rest := all[len(at.taken):]
	if !flagged.features.within(at.features) {
		// Both sides lower whatever the passes bring in, so that they differ in nothing else.
		own, err := s.descend(ctx, flagged, d.route)
		if stuck, ok := errors.AsType[*StuckError](err); err != nil && (!ok || !stuck.Outcome.Broke()) {
			return s.leaveUnlowered(at, flagged, err)
		}
		rest = slices.Compact(slices.Sorted(slices.Values(slices.Concat(rest, own[len(own)-1].taken))))
	}
	s.offered[key], s.lowered[flagged.text] = true, true
	c := s.candidate(at, flagged, passesOf(rest), slices.Concat(at.taken, rest))
	if len(at.taken)+len(rest) == len(all) {
		c.baseline = taskFor(d.last().text, nil) // which the places of a route share
	}
	return s.offer(c)
}

// candidate puts the passes between a state and some more passes. All lists the steps of the lowering as a whole.
func (s *search) candidate(at state, flagged ir, after []pipeline.Pass, all []int) candidate {
	before, runner := passesOf(at.taken), s.runnerAfter(s.runner, all)
	return candidate{
		Placement: Placement{Pair: pipeline.Pair{
			Baseline: s.command(slices.Concat(before, after), runner...),
			Variant:  s.command(slices.Concat(before, s.passes, after), runner...),
		}},
		baseline: taskFor(at.text, after), variant: taskFor(flagged.text, after),
	}
}

func taskFor(program string, passes []pipeline.Pass) batch.Task {
	anchored := make([]pipeline.Pass, len(passes))
	for i, pass := range passes {
		anchored[i] = pass.Anchored()
	}
	return batch.Task{Program: program, Passes: pipeline.PassesText(anchored, 1)}
}

func (s *search) offer(c candidate) error {
	s.pending = append(s.pending, c)
	if s.found {
		return nil
	}
	return s.flush()
}

func (s *search) offerFailure(pair pipeline.Pair) error {
	s.pending = append(s.pending, candidate{Placement: Placement{Pair: pair}})
	return s.flush()
}

func (s *search) flush() error {
	candidates := s.pending
	s.pending = nil
	if len(candidates) == 0 {
		return nil
	}
	s.found = true
	if !s.yield(candidates, nil) {
		return errSatisfied
	}
	return nil
}
