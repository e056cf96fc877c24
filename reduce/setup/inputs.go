package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/task"
)

// Harness is a @main that was added to run a function.
type Harness struct {
	Entry string  `json:"entry"`
	Seed  *uint64 `json:"seed,omitempty"` // if the inputs were generated
	// Sets counts the sets of inputs that were run, and Dropped those on which the function is undefined or takes too long.
	Sets    int `json:"sets"`
	Dropped int `json:"dropped"`
	// Fault is the first that a set was dropped for.
	Fault string `json:"fault,omitempty"`
	// Before and After are what is left of the function, without the harness, around the suspects.
	// Inputs are its arguments, as --input takes them.
	Before string   `json:"before,omitempty"`
	After  string   `json:"after,omitempty"`
	Inputs []string `json:"inputs,omitempty"`
}

// Tally says in a sentence or two on what inputs the function was run.
func (h Harness) Tally() string {
	if h.Seed == nil {
		return fmt.Sprintf("@%s was run.", h.Entry)
	}
	text := fmt.Sprintf("@%s was run on %d sets of inputs, from --seed=%d.", h.Entry, h.Sets, *h.Seed)
	if h.Dropped > 0 {
		text += fmt.Sprintf(" On %d more it is undefined or takes too long.", h.Dropped)
	}
	if h.Fault != "" {
		text += fmt.Sprintf(" On one, %s.", h.Fault)
	}
	return text
}

// harnessed is a function, and once that is chosen its inputs.
type harnessed struct {
	entry harness.Entry
	// all has the sets of inputs that count as tried, of which the program may have only one.
	all    harness.Harness
	form   harness.Form
	single bool
}

var plainForm = harness.Form{Plain: true, Digits: true}

// fullForm is the one that shows most: it hides the inputs from the passes, and prints floats as bits unless there is a tolerance.
func (s Setup) fullForm() harness.Form {
	exactly := s.Tolerance == output.Tolerance{}
	return harness.Form{Digits: !exactly, Bits: exactly}
}

func (l *level) newHarness(ctx context.Context, entry harness.Entry, mayClear bool) (harness.Harness, error) {
	plain := lowering.PlainLowering(l.Reader(), pipeline.Of(pipeline.Stage{Runner: true}))
	return harness.New(ctx, entry, harness.Options{
		Inputs: l.Function.Inputs, Seed: l.Function.Seed, Release: l.Toolchain.Release, Lower: l.lowerBy(plain), MayClear: mayClear,
	})
}

func (l *level) lowerBy(command pipeline.Command) harness.Lowering {
	return func(ctx context.Context, program string) (string, error) {
		return differential.Lower(ctx, l.Options.Pool, command, program, l.Options.Timeout)
	}
}

func (s Setup) summaryOf(f harnessed) *Harness {
	summary := &Harness{Entry: f.entry.Name(), Sets: f.all.Sets(), Dropped: f.all.Dropped, Fault: f.all.Fault}
	if f.all.HasInputs() && len(s.Function.Inputs) == 0 {
		summary.Seed = &s.Function.Seed
	}
	return summary
}

func (p Program) hasGeneratedInputs() bool { return p.Harness != nil && p.Harness.Seed != nil }

// running returns a setup whose program is a function with some of its sets of inputs.
func (l *level) running(ctx context.Context, s Setup, f harnessed, sets harness.Harness) (Setup, error) {
	generic := sets.Program(f.form)
	custom, err := s.Reader().Print(ctx, l.Options.Pool, generic, l.Options.Timeout)
	s.Program = s.Program.With(cmp.Or(custom, generic))
	s.Program.Harness, s.function = s.summaryOf(f), &f
	return s, err
}

// inputs yields the function with a harness. Each further one takes the place of the one before.
func (l *level) inputs(ctx context.Context) setups {
	entry := l.function.entry
	l.announce("on %s, with inputs for @%s", l.Toolchain, entry.Name())
	all, err := l.newHarness(ctx, entry, true)
	if why, unfit := errors.AsType[*harness.UnfitError](err); unfit {
		return only(l.unrunnable(verdict.Reason{Summary: why.Reason}).asSetup())
	} else if err != nil {
		return failing(err)
	}
	s := l.Setup
	if all.Cleared {
		s = s.Noting(Cleared{entry.Name()})
	}
	return func(yield func(Setup, error) bool) {
		// So few sets mean that runs are long, or that there is no choice. The form that reads best then gets the first chance.
		if all.Sets() <= 2 {
			first := harnessed{entry: entry, all: all, form: plainForm, single: true}
			if !yield(l.running(ctx, s, first, all.Only(0))) || leavesNothingToTry(l.latest()) {
				return
			}
			l.forget()
		}
		f := harnessed{entry: entry, all: all, form: s.fullForm()}
		if !yield(l.running(ctx, s, f, all)) {
			return
		}
		// A conversion may well take all of the function's ops, and not the harness's arith.bitcast.
		if a := l.latest(); f.form.Bits && all.PrintsFloats() && (a.unlowered != nil || a.Verdict == verdict.CompileError) {
			l.forget()
			f.form = harness.Form{Digits: true}
			if !yield(l.running(ctx, s, f, all)) {
				return
			}
		}
		l.safeInputs(ctx, s, f)(yield)
	}
}

// safeInputs yields, for as long as the baseline fails, the function with fewer of its generated sets:
// without those that the baseline is seen to fail on, and then with only the tamest.
func (l *level) safeInputs(ctx context.Context, s Setup, f harnessed) setups {
	stillFails := func() bool { return l.latest().Program.hasGeneratedInputs() && baselineFails(l.latest()) }
	return func(yield func(Setup, error) bool) {
		retryWith := func(fewer harness.Harness) bool {
			if fewer.Sets() == 0 || fewer.Sets() == f.all.Sets() {
				return true
			}
			l.forget()
			f.all = fewer
			return yield(l.running(ctx, s, f, f.all))
		}
		if !stillFails() {
			return
		}
		baseline := l.latest().Commands.Baseline
		if baseline.Empty() { // it is shown alone
			baseline = l.latest().Commands.Variant
		}
		surviving, err := f.all.Surviving(ctx, f.form, l.lowerBy(baseline))
		if err != nil {
			yield(s, err)
		} else if retryWith(surviving) && stillFails() {
			retryWith(f.all.Tamest())
		}
	}
}

// leavesNothingToTry reports whether neither other inputs nor more digits could change an attempt.
func leavesNothingToTry(a Attempt) bool {
	if a.Verdict.IsBug() || a.Program.hasGeneratedInputs() {
		return a.Verdict.IsBug()
	}
	all := a.function.all
	return a.Verdict != verdict.NotReproduced || !all.HasInputs() && !all.PrintsFloats()
}

// baselineFails reports whether the program goes wrong as it runs, whatever the flag does. Generated inputs are then the first suspect.
func baselineFails(a Attempt) bool {
	return a.Hopeless || a.Verdict == verdict.UndefinedInput || len(a.Flags) > 0 && a.hasNote(BaselineShownAlone)
}

// showsAmongManySets reports whether an attempt shows something as it runs, of which one set of inputs would do.
func showsAmongManySets(a Attempt) bool {
	shows := slices.Contains([]verdict.Kind{verdict.WrongCode, verdict.AllowedDifference, verdict.Crash}, a.Verdict)
	if !shows || a.Irreducible || a.Diagnosis == nil || a.Diagnosis.Compiling {
		return false
	}
	return !a.function.single && a.Program.Cut == nil
}

// singleInputs yields one of the sets on which the sides differ, in the plainest form first.
func (l *level) singleInputs(ctx context.Context, whole Attempt) setups {
	const mostSets = 3
	if !showsAmongManySets(whole) {
		return none
	}
	sets, err := l.failingSets(ctx, whole)
	if err != nil {
		return failing(err)
	}
	f, commands := *whole.function, whole.Diagnosis.Commands
	bits := f.form.Bits
	forms := slices.Compact([]harness.Form{plainForm, {Plain: true, Digits: true, Bits: bits}, {Digits: true, Bits: bits}})
	return func(yield func(Setup, error) bool) {
		for _, form := range forms {
			s := whole.comparing(commands.Baseline, commands.Variant)
			s.Guessed = !whole.Diagnosis.Stepwise // a guess is dismissed if it runs nothing
			if form.Bits && f.all.PrintsFloats() {
				s = s.Noting(BitsAfterFloats)
			}
			for _, set := range sets[:min(len(sets), mostSets)] {
				if !yield(l.running(ctx, s, harnessed{entry: f.entry, all: f.all, form: form, single: true}, f.all.Only(set))) {
					return
				}
			}
		}
	}
}

func showsAsMuch(whole, single Attempt) bool {
	return single.Verdict.IsBug() || single.Verdict == whole.Verdict
}

// failingSets returns the sets on which the sides differ, first those that both run to the end.
func (l *level) failingSets(ctx context.Context, whole Attempt) ([]int, error) {
	f, d := whole.function, whole.Diagnosis
	if d.Variant.Sanitized.Fault != nil && d.Stepwise {
		return []int{f.all.Unfinished(d.Variant.Stdout)}, nil
	}
	if d.Kind != verdict.Crash && d.Baseline.Ran && !d.Varies {
		return f.all.Differing(d.Baseline.Stdout, d.Variant.Stdout, whole.Tolerance.Differ), nil
	}
	// A crash loses what was printed, and garbage does not stay with its set.
	baseline, err := f.all.Interpret(ctx, f.form, l.lowerBy(d.Commands.Baseline))
	if err != nil {
		return nil, err
	}
	variant, err := f.all.Interpret(ctx, f.form, l.lowerBy(d.Commands.Variant))
	if err != nil {
		return nil, err
	}
	var differing, faulty []int
	for set := range f.all.Sets() {
		good, bad := outcome.OfInterpreted(baseline[set]), outcome.OfInterpreted(variant[set])
		switch {
		case !symptom.Shows(symptom.Changed(whole.Tolerance), good, bad):
		case good.Succeeded() && bad.Succeeded():
			differing = append(differing, set)
		default:
			faulty = append(faulty, set)
		}
	}
	return append(differing, faulty...), nil
}

// reviewInputs keeps what is wrong with our harness or our inputs from being held against the user's function.
func (l *level) reviewInputs(ctx context.Context, a Attempt) (Attempt, error) {
	generated := a.Program.hasGeneratedInputs()
	switch {
	case a.Partial, a.Program.Harness == nil:
	case errors.Is(a.Unusable, task.ErrUnsafeToRun): // nobody has asked for it to be run
		return l.unrunnable(verdict.Reason{Summary: a.Unusable.Error()}), nil
	case a.Verdict == verdict.CompileError && !l.hasCommands():
		bare, err := l.try(ctx, l.table, l.onlyCompiled())
		if err != nil || bare.Verdict.IsBug() {
			return bare, err
		}
		return l.unrunnable(a.Reason.After("its harness is refused: ")), nil
	case a.rank() == unread:
		return l.unrunnable(a.Reason.After("its harness is refused: ")), nil
	case a.rank() == undefined && generated:
		return l.unrunnable(a.Reason.After("no inputs were found on which it is defined: ")), nil
	case a.rank() == compared && generated:
		a.Reason.Advice = a.Program.Harness.Tally()
	case showsAmongManySets(a) && a.function.form.Bits && a.function.all.PrintsFloats():
		return a.Remarking(FloatsAsBits), nil
	}
	return a, nil
}
