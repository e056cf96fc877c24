package finding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// This file runs programs that have no @main, by giving each of their functions one.

// plainMain spares most programs that have one a conversion to generic form.
var plainMain = regexp.MustCompile(`(?m)^\s*func\.func\s+@main\s*\(\s*\)\s*(\{|attributes)`)

// namesFunction reports whether the user has said which function to run, or on what.
func (r Request) namesFunction() bool { return r.Entry != "" || len(r.Inputs) > 0 }

// callsMain reports whether each command that the request has ends in a runner that a harness will do for.
func (r Request) callsMain() bool {
	return !slices.ContainsFunc([]pipeline.Line{r.Baseline, r.Variant}, func(command pipeline.Line) bool {
		runner, runs := command.Runner()
		return !command.Empty() && (!runs || runner.Entry() != "main" || runner.Option("entry-point-result") != "void")
	})
}

// converter returns a program in generic form, or "".
type converter func(context.Context, *toolchain.Pool, string, time.Duration) (string, error)

// entriesOf returns the functions of the state's program that need a harness.
func entriesOf(ctx context.Context, s state, convert converter) ([]harness.Entry, error) {
	r := s.request
	if s.toolchain.Opt == "" || !r.callsMain() || !r.namesFunction() && plainMain.MatchString(r.Program) {
		return nil, nil
	}
	generic, err := convert(ctx, s.options.Pool, r.Program, s.options.Timeout)
	if generic == "" {
		return nil, err
	}
	m, err := mlirtext.Parse(r.Name, generic)
	if err != nil || !harness.Needed(m) && len(r.Inputs) == 0 && cmp.Or(r.Entry, "main") == "main" {
		return nil, err
	}
	entries := harness.Entries(m, r.Entry)
	if len(entries) == 0 && r.Entry != "" {
		return nil, fmt.Errorf("%w @%s in %s", errNoFunction, r.Entry, r.Name)
	}
	return entries, nil
}

var errNoFunction = errors.New("--entry: there is no func.func with a body that is called")

// tryProgram tries the request on the state's toolchain: as it is, or else each of its functions with a harness.
func tryProgram(ctx context.Context, s state, firstPlaceOnly bool) (attempt, error) {
	entries, err := entriesOf(ctx, s, s.reader().Generic)
	switch {
	case err != nil:
		return attempt{}, err
	case len(entries) == 0 || s.toolchain.Runner == "" && s.request.Baseline.Empty() && s.request.Variant.Empty():
		return tryVetted(ctx, s, firstPlaceOnly)
	}
	if r := s.request; len(r.Flags) > 0 && r.Baseline.Empty() && !r.namesFunction() && s.options.Good == nil && r.Expected == nil {
		// A failure of the compiler needs no harness, and neither does a flag that changes nothing.
		compiled := s
		compiled.toolchain.Runner, compiled.unsafe = "", true
		a, err := tryVetted(ctx, compiled, false)
		if err != nil || a.unusable != nil || a.result.Verdict != interestingness.Inconclusive {
			a.toolchain = s.toolchain
			return a, err
		}
	}
	var tried []attempt
	for _, entry := range entries {
		a, err := tryEntry(ctx, s, entry, firstPlaceOnly)
		if err != nil || a.showsBug() {
			return a, err
		}
		tried = append(tried, a)
	}
	return summed(s, tried, "function"), nil
}

// showsBug reports whether an attempt has found a fault of the compiler's.
func (a attempt) showsBug() bool {
	verdict := a.result.Verdict
	return verdict.Reproduced() && verdict != interestingness.UndefinedInput && verdict != interestingness.AllowedDifference
}

// summed returns the one that says most of some attempts, at several functions or parts of a file, that have found no bug.
func summed(s state, tried []attempt, unit string) attempt {
	if len(tried) == 1 {
		return tried[0]
	}
	rank := func(a attempt) int {
		switch {
		case a.result.Verdict == interestingness.AllowedDifference:
			return 0
		case a.unusable == nil && a.result.Verdict == interestingness.NotReproduced && a.subject != nil:
			return 1
		case a.result.Verdict == interestingness.UndefinedInput:
			return 2
		case a.unusable != nil, a.result.Verdict == interestingness.Inconclusive:
			return 3
		case a.generic != "":
			return 4
		}
		return 5 // the toolchain does not read it
	}
	best := slices.MinFunc(tried, func(a, b attempt) int { return rank(a) - rank(b) })
	best.partial, best.hopeless = slices.ContainsFunc(tried, func(a attempt) bool { return a.partial }), false
	counts := make([]int, 6)
	for _, a := range tried {
		counts[rank(a)]++
	}
	var tally []string
	for i, words := range []string{"with an allowed difference", "with no difference", "with undefined behaviour", "that could not be checked",
		"that the flag does not change", "that " + s.toolchain.String() + " does not accept"} {
		if counts[i] > 0 {
			tally = append(tally, fmt.Sprint(counts[i], " ", words))
		}
	}
	best.state = best.noting(fmt.Sprintf("Each %s was tried, and one is shown: %s.", unit, strings.Join(tally, ", ")))
	return best
}

// harnessed is a function on its way to a verdict.
type harnessed struct {
	state
	harness.Harness
	name string
}

func (s state) harnessOptions() harness.Options {
	plain := pipeline.PlainLowering(s.reader(), pipeline.Line{Stages: []pipeline.Stage{{Runner: true}}})
	return harness.Options{Inputs: s.request.Inputs, Seed: s.request.Seed, Release: s.toolchain.Release, Lower: s.lowering(plain)}
}

func (s state) lowering(command pipeline.Line) harness.Lowering {
	return func(ctx context.Context, program string) (string, error) {
		return interestingness.Lower(ctx, s.options.Pool, command, program, s.options.Timeout)
	}
}

func tryEntry(ctx context.Context, s state, entry harness.Entry, firstPlaceOnly bool) (attempt, error) {
	s.announce(Reproducing, fmt.Sprintf("on %s, with inputs for @%s", s.toolchain, entry.Name()))
	options := s.harnessOptions()
	options.MayClear = true
	h, err := harness.New(ctx, entry, options)
	if why, unfit := errors.AsType[*harness.UnfitError](err); unfit {
		return unrunnable(s, entry.Name(), why.Reason), nil
	} else if err != nil {
		return attempt{}, err
	}
	if h.Cleared {
		s = s.noting(fmt.Sprintf("@%s leaves some of what would be printed unwritten, so its new tensors and buffers are filled with zeros.", entry.Name()))
	}
	f := harnessed{s, h, entry.Name()}
	exactly := s.options.Tolerance == interestingness.Tolerance{}
	// So few sets mean that runs are long, or that there is no choice. The form that reads best then gets the first chance.
	if h.Sets() <= 2 {
		a, err := f.try(ctx, h.Only(0), harness.Form{Plain: true, Digits: true}, firstPlaceOnly)
		settled := a.result.Verdict != interestingness.NotReproduced || !h.HasInputs() && !h.PrintsFloats()
		if err != nil || a.showsBug() || settled && !f.generated() {
			return a, err
		}
	}
	form := harness.Form{Digits: !exactly, Bits: exactly}
	a, err := f.try(ctx, h, form, firstPlaceOnly)
	if err == nil && f.generated() && f.Tamest().Sets() < f.Sets() && baselineFails(a) {
		f.Harness = f.Tamest()
		a, err = f.try(ctx, f.Harness, form, firstPlaceOnly)
	}
	switch verdict := a.result.Verdict; {
	case err != nil:
	case verdict == interestingness.WrongCode || verdict == interestingness.AllowedDifference || verdict == interestingness.Crash:
		return f.narrow(ctx, a, form)
	case verdict == interestingness.UndefinedInput && f.generated():
		return unrunnable(s, f.name, "no inputs were found on which it is defined: "+a.result.Reason), nil
	}
	return a, err
}

// baselineFails reports whether the program goes wrong as it runs, whatever the flag does. Generated inputs are then the first suspect.
func baselineFails(a attempt) bool {
	return a.hopeless || a.result.Verdict == interestingness.UndefinedInput ||
		a.result.Verdict == interestingness.Crash && a.result.Baseline.Reach == Reads && a.result.Variant.Reach == Runs && len(a.request.Flags) > 0
}

func (f harnessed) generated() bool { return f.HasInputs() && len(f.request.Inputs) == 0 }

// unrunnable is the attempt at a function for which there is no harness.
func unrunnable(s state, name, why string) attempt {
	reason := fmt.Sprintf("@%s cannot be run: %s", name, why)
	if len(s.request.Inputs) > 0 {
		return attempt{state: s, unusable: errors.New(reason)}
	}
	s.result.Verdict, s.result.Reason = interestingness.Inconclusive, reason+"\n  Add a @main that calls it, or give any arguments with --input."
	return attempt{state: s}
}

// with returns the state whose program is the function with a harness.
func (f harnessed) with(ctx context.Context, h harness.Harness, form harness.Form) (state, error) {
	s, generic := f.state, h.Program(form)
	custom, err := s.reader().Print(ctx, s.options.Pool, generic, s.options.Timeout)
	program := strings.TrimSpace(cmp.Or(custom, generic)) + "\n"
	s.request.Name, s.request.Embedded, s.request.Program, s.request.Entry, s.request.Inputs = PortableFile, true, program, "", nil
	s.result.Program, s.result.Harness = program, f.summary()
	return s, err
}

func (f harnessed) summary() *Harness {
	h := &Harness{Entry: f.name, Sets: f.Sets(), Dropped: f.Dropped, Fault: f.Fault}
	if f.generated() {
		h.Seed = &f.request.Seed
	}
	return h
}

func (f harnessed) try(ctx context.Context, h harness.Harness, form harness.Form, firstPlaceOnly bool) (attempt, error) {
	s, err := f.with(ctx, h, form)
	if err != nil {
		return attempt{}, err
	}
	a, err := tryVetted(ctx, s, firstPlaceOnly)
	switch {
	case errors.Is(a.unusable, ErrUnsafeToRun): // nobody has asked for it to be run
		return unrunnable(f.state, f.name, a.unusable.Error()), err
	case a.result.Verdict == interestingness.NotReproduced && a.generic == "":
		return unrunnable(f.state, f.name, "its harness is refused: "+a.result.Reason), err
	case a.result.Verdict == interestingness.NotReproduced && a.subject != nil && f.generated():
		a.result.Reason += "\n  " + a.result.Harness.Tally()
	}
	return a, err
}

// bareFunction returns the harness of a result with the function that is left in it, before and after the suspects.
func bareFunction(ctx context.Context, q inquiry, needed pipeline.Pair) (*Harness, error) {
	if q.result.Harness == nil || q.result.Verdict != interestingness.WrongCode {
		return q.result.Harness, nil
	}
	m, err := mlirtext.Parse("", q.generic)
	if err != nil {
		return nil, err
	}
	h := *q.result.Harness
	function, inputs, ok := harness.Bare(m)
	command, places, err := findSuspects(ctx, q, needed)
	if !ok || err != nil || len(places) == 0 {
		return &h, err
	}
	before, err := q.through(ctx, command.Slice(0, places[0]), function)
	if before == "" {
		return &h, err
	}
	after, err := q.through(ctx, command.Slice(places[0], places[len(places)-1]+1), before)
	if after != "" && after != before {
		h.Before, h.After, h.Inputs = before, after, inputs
	}
	return &h, err
}
