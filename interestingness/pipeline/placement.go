package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Pair is the two commands whose behaviour is compared.
type Pair struct{ Baseline, Variant Line }

// Planner works out commands for a program on one toolchain.
type Planner struct {
	Pool      *toolchain.Pool
	Toolchain toolchain.Toolchain
	Timeout   time.Duration

	applied map[[2]string]state // by program and command, since routes share most steps
}

// StuckError says that no commands can be made for a program, since a tool refused it or a pass.
type StuckError struct {
	Doing      string
	Outcome    Outcome
	Unreadable bool // the toolchain does not even parse the program
}

func (e *StuckError) Error() string { return e.Doing + ": " + e.Outcome.Failure() }

// state is a program on its way down.
type state struct {
	text     string
	features features
	taken    []int // the steps so far
	next     int   // the first step that has not been considered
}

// Lowering returns a command that lowers and runs the program with only the passes that it needs.
func (p Planner) Lowering(ctx context.Context, program string) (Line, error) {
	start, runner, err := p.start(ctx, program)
	if err != nil {
		return Line{}, err
	}
	path, err := p.descend(ctx, start, routesFor(start.features, nil)[0])
	if err != nil {
		return Line{}, err
	}
	return p.line(passesOf(path[len(path)-1].taken), runner...), nil
}

// Placements yields lowerings of the program without and with some passes, for
// each place where those change it, earliest first. An error ends the sequence.
func (p Planner) Placements(ctx context.Context, program string, passes []Pass) iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		p.applied = map[[2]string]state{}
		s := search{Planner: p, tried: map[string]bool{}, yield: yield}
		if err := s.run(ctx, program, passes); err != nil && !errors.Is(err, errSatisfied) {
			yield(Pair{}, err)
		}
	}
}

// Insertions yields a plain command without and with some passes, for each place in it.
func (p Planner) Insertions(ctx context.Context, baseline Line, passes []Pass) iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		passes, err := p.schedulable(ctx, passes)
		if err != nil {
			yield(Pair{}, err)
			return
		}
		count := len(baseline.Passes())
		if count == 0 {
			yield(Pair{baseline, p.line(passes, baseline.Stages...)}, nil)
			return
		}
		for place := range count + 1 {
			variant := baseline.Replace(func(i int, pass Pass) []Pass {
				switch {
				case i == place:
					return append(slices.Clone(passes), pass)
				case i+1 == count && place == count:
					return append([]Pass{pass}, passes...)
				}
				return []Pass{pass}
			})
			if !yield(Pair{baseline, variant}, nil) {
				return
			}
		}
	}
}

var errSatisfied = errors.New("no more placements are wanted")

type search struct {
	Planner
	program    string
	passes     []Pass
	runner     []Stage
	tried      map[string]bool // programs to which the passes were applied with no effect
	stuck      error           // the first reason why a place was of no use
	found      bool
	lastResort *Pair
	patience   time.Duration // with the passes, before it is left to the consumer to find out whether they hang
	changed    bool          // the passes have changed the program at some place
	yield      func(Pair, error) bool
}

func (s *search) run(ctx context.Context, program string, passes []Pass) (err error) {
	began := time.Now()
	var start state
	var runner []Stage
	var unreadable error
	if err := together.Run(ctx, func(ctx context.Context) (err error) {
		s.passes, err = s.schedulable(ctx, passes)
		return err
	}, func(ctx context.Context) error {
		start, runner, unreadable = s.start(ctx, program)
		return nil // an unknown pass comes first
	}); err != nil || unreadable != nil {
		return cmp.Or(err, unreadable)
	}
	s.program = program
	s.runner, s.patience = runner, max(time.Second, 5*time.Since(began))
	// A failure on the program as it is needs no lowering to be worked out.
	if err := s.try(ctx, start, nil, anyRoute, false); err != nil {
		return err
	}
	if s.changed {
		delete(s.tried, start.text)
	}
	routes := routesFor(start.features, passes)
	for _, r := range routes {
		path, err := s.descend(ctx, start, r)
		if err := s.note(err); err != nil {
			return err
		}
		lowers := err == nil && runner != nil
		for _, at := range path {
			if err := s.try(ctx, at, path[len(path)-1].taken, r, lowers); err != nil {
				return err
			}
		}
	}
	// What a pass leaves behind may only do harm once it is folded.
	if path, err := s.descend(ctx, start, routes[0]); err == nil && runner != nil {
		rest := append([]Pass{flag("canonicalize")}, passesOf(path[len(path)-1].taken)...)
		pair := Pair{s.line(rest, runner...), s.line(slices.Concat(s.passes, rest), runner...)}
		if s.found && !s.yield(pair, nil) {
			return errSatisfied
		}
	}
	switch {
	case s.found:
		return nil
	case s.lastResort != nil:
		return s.offer(*s.lastResort)
	case runner == nil && s.changed:
		return fmt.Errorf("%w that shows: %w", ErrNoEffect, ErrNotRunnable)
	case s.stuck != nil:
		return s.stuck
	}
	return fmt.Errorf("%w on the program, at any step of its lowering", ErrNoEffect)
}

// ErrNoEffect says that there is no place where the passes could make a difference.
var ErrNoEffect = errors.New("the flag has no effect")

// ErrNotRunnable says that the passes change the program, but that it cannot be run to see how.
var ErrNotRunnable = errors.New("nothing crashes, and there is no @main or no runner to run it with")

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

// try offers the passes at one place of a lowering that takes the steps all.
func (s *search) try(ctx context.Context, at state, all []int, r route, lowers bool) error {
	if s.tried[at.text] {
		return nil
	}
	before := passesOf(at.taken)
	alone := Pair{s.line(before), s.line(slices.Concat(before, s.passes))}
	hurried := s.Planner
	hurried.Timeout = cmp.Or(s.Timeout, s.patience)
	flagged, err := hurried.apply(ctx, at, s.passes)
	if stuck, ok := errors.AsType[*StuckError](err); ok && stuck.Outcome.Broke() {
		if err := s.offer(alone); err != nil {
			return err
		}
		flagged, err = s.apply(ctx, at, s.passes) // it was only slow, or the crash did not repeat
	} else if ok {
		s.tried[at.text] = true
		return s.refused(ctx, at, alone, stuck)
	}
	s.changed = s.changed || err == nil && flagged.text != at.text
	if err != nil || flagged.text == at.text || !lowers {
		s.tried[at.text] = true
		return s.note(err)
	}
	rest := all[len(at.taken):]
	if !flagged.features.within(at.features) {
		// Both sides lower whatever the passes bring in, so that they differ in nothing else.
		flagged.taken, flagged.next = nil, 0
		path, err := s.descend(ctx, flagged, r)
		if stuck, ok := errors.AsType[*StuckError](err); err != nil && (!ok || !stuck.Outcome.Broke()) {
			return s.note(err)
		}
		rest = slices.Compact(slices.Sorted(slices.Values(slices.Concat(rest, path[len(path)-1].taken))))
	}
	after := passesOf(rest)
	return s.offer(Pair{s.line(slices.Concat(before, after), s.runner...), s.line(slices.Concat(before, s.passes, after), s.runner...)})
}

// refused deals with passes that give an error at one place. IR that does not verify is a finding anywhere.
// Any other error may only say that the passes belong elsewhere, so it counts only on the program as it is, and last.
func (s *search) refused(ctx context.Context, at state, alone Pair, why *StuckError) error {
	program := at.text
	if len(at.taken) == 0 {
		program = s.program // as the consumer will have it, who can then reuse these runs
	}
	culprit, err := FindCulprit(ctx, s.Pool, s.line(s.passes), program, Conditions{Label: "finding a lowering", Timeout: s.Timeout}, why.Outcome, true,
		func(o Outcome) bool { return !o.OK() })
	switch {
	case err != nil:
		return err
	case culprit.LeavesInvalidIR:
		return s.offer(alone)
	case len(at.taken) == 0:
		s.lastResort = &alone
	}
	return s.note(why)
}

func (s *search) offer(pair Pair) error {
	if s.found = true; !s.yield(pair, nil) {
		return errSatisfied
	}
	return nil
}

// schedulable checks that the passes exist, and nests those that mlir-opt does not nest by itself.
func (p Planner) schedulable(ctx context.Context, passes []Pass) ([]Pass, error) {
	try := func(passes ...Pass) (Outcome, error) {
		return p.line(passes).Run(ctx, p.Pool, "", Conditions{Label: "set-up", Timeout: p.Timeout, Reusable: true})
	}
	if outcome, err := try(passes...); err != nil || outcome.OK() {
		return passes, err
	}
	passes = slices.Clone(passes)
	for i, pass := range passes {
		outcome, err := try(pass)
		switch {
		case err != nil:
			return nil, err
		case strings.Contains(outcome.Stderr, "unable to schedule pass"):
			passes[i] = pass.onFunctions()
		case outcome.LacksPass():
			return nil, &StuckError{fmt.Sprintf("%s has no pass %s", p.Toolchain, pass), outcome, false}
		}
	}
	return passes, nil
}

// start reads the program, and returns the stage that runs it if it can be run.
func (p Planner) start(ctx context.Context, program string) (state, []Stage, error) {
	start, err := p.insist(ctx, state{text: program}, nil)
	if err != nil {
		return start, nil, err
	}
	generic, err := Stage{Tool: p.Toolchain.Opt}.Generic(ctx, p.Pool, program, p.Timeout)
	if err != nil {
		return start, nil, err
	}
	m, err := mlirtext.Parse("", generic)
	if err != nil || p.Toolchain.Runner == "" {
		return start, nil, err
	}
	for _, op := range m.Top().Ops {
		if op.Symbol() != "main" {
			continue
		}
		result := "void"
		if _, results, ok := mlirtext.Type(op.Attr("function_type")).Function(); ok && len(results) == 1 {
			result = string(results[0])
		} else if llvmResult, ok := strings.CutPrefix(op.Attr("function_type"), "!llvm.func<"); ok {
			result, _, _ = strings.Cut(llvmResult, " ")
		}
		args := []string{"-e", "main", "-entry-point-result=" + result}
		return start, []Stage{{Tool: p.Toolchain.Runner, Runner: true, Args: args, Libraries: p.Toolchain.Libraries()}}, nil
	}
	return start, nil, nil
}

// descend lowers a program step by step, looking at what is left after each.
// The last state of the path lists all the steps, a failing one included.
func (p Planner) descend(ctx context.Context, from state, r route) ([]state, error) {
	path := []state{from}
	for at := from; at.next < len(steps); {
		var chosen []int
		for ; at.next < len(steps) && (len(chosen) == 0 || steps[chosen[0]].final); at.next++ {
			if steps[at.next].applies(at.features, r) {
				chosen = append(chosen, at.next)
			}
		}
		next, err := p.insist(ctx, at, passesOf(chosen))
		next.taken, next.next = slices.Concat(at.taken, chosen), at.next
		if at = next; err != nil {
			at.text = path[len(path)-1].text
			return append(path, at), err
		}
		path = append(path, at)
	}
	return path, nil
}

// insist is apply with a second chance after a crash or a timeout, since one run is no reason to give up a route.
func (p Planner) insist(ctx context.Context, at state, passes []Pass) (state, error) {
	next, err := p.apply(ctx, at, passes)
	if stuck, ok := errors.AsType[*StuckError](err); ok && stuck.Outcome.Broke() {
		return p.apply(ctx, at, passes)
	}
	return next, err
}

// barePrint is how mlir-opt prints the op for a newline. Reading that back, it takes the next line's result for an operand.
var barePrint = regexp.MustCompile(`(?m)^ *vector\.print$`)

func (p Planner) apply(ctx context.Context, at state, passes []Pass) (state, error) {
	line := p.line(passes)
	key := [2]string{at.text, line.Shell("")}
	if known, ok := p.applied[key]; ok {
		return known, nil
	}
	outcome, err := line.Run(ctx, p.Pool, at.text, Conditions{Label: "finding a lowering", Timeout: p.Timeout, Reusable: len(passes) == 0})
	if err != nil {
		return state{}, err
	}
	if !outcome.OK() {
		doing := fmt.Sprintf("%s does not accept the program", p.Toolchain)
		if len(passes) > 0 {
			doing = fmt.Sprintf("%s fails", passes[0])
		}
		return state{}, &StuckError{doing, outcome, len(passes) == 0}
	}
	text := barePrint.ReplaceAllString(outcome.Stdout, "$0 punctuation <newline>")
	m, err := mlirtext.Parse("the output of mlir-opt", text)
	if err != nil {
		return state{}, err
	}
	next := state{text: text, features: featuresOf(m)}
	if p.applied != nil {
		p.applied[key] = next
	}
	return next, nil
}

func (p Planner) line(passes []Pass, rest ...Stage) Line {
	return Line{Stages: append(Stage{Tool: p.Toolchain.Opt}.with(passes), rest...)}
}

func passesOf(taken []int) []Pass {
	var passes []Pass
	for _, i := range taken {
		passes = append(passes, steps[i].pass)
	}
	return passes
}
