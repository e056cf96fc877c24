package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/task"
)

var errNoFunction = errors.New("--entry: there is no func.func with a body that is called")

// plainMain spares most programs that have one a conversion to generic form.
var plainMain = regexp.MustCompile(`(?m)^\s*func\.func\s+@main\s*\(\s*\)\s*(\{|attributes)`)

// converter returns a program in generic form, or "".
type converter func(context.Context, *toolchain.Pool, string, time.Duration) (string, error)

// entries returns the functions of the program that need a harness.
func (l *level) entries(ctx context.Context, convert converter) ([]harness.Entry, error) {
	if l.Toolchain.Opt == "" || !l.callsMain() || !l.namesFunction() && plainMain.MatchString(l.Program.Text) {
		return nil, nil
	}
	generic, err := convert(ctx, l.Options.Pool, l.Program.Text, l.Options.Timeout)
	if generic == "" {
		return nil, err
	}
	m, err := mlirtext.Parse(l.Program.Name, generic)
	wantsMain := len(l.Function.Inputs) == 0 && cmp.Or(l.Function.Entry, "main") == "main"
	if err != nil || wantsMain && !harness.Needed(m) {
		return nil, err
	}
	entries := harness.Entries(m, l.Function.Entry)
	if len(entries) == 0 && l.Function.Entry != "" {
		return nil, fmt.Errorf("%w @%s in %s", errNoFunction, l.Function.Entry, l.Program.Name)
	}
	return entries, nil
}

// functions yields the program as it is, or else each of its functions, if it has no @main.
func (l *level) functions(ctx context.Context) setups {
	entries, err := l.entries(ctx, l.Reader().Generic)
	switch {
	case errors.Is(err, errNoFunction): // another part may have it
		return only(l.unusable(err))
	case err != nil:
		return failing(err)
	case len(entries) == 0, l.Toolchain.Runner == "" && !l.hasCommands():
		return only(l.at(testPassesStage))
	}
	return func(yield func(Setup, error) bool) {
		// A failure of the compiler needs no harness, and neither does a flag that changes nothing.
		if l.hasOnlyFlags() {
			if !yield(l.onlyCompiled(), nil) || l.latest().rank() != unchecked {
				return
			}
			l.forget()
		}
		together := func(some []harness.Entry) (cleared, error) {
			if l.cleared != nil { // along with those of other parts
				return l.cleared, nil
			}
			return l.clearedTogether(ctx, some)
		}
		inChunks(l, entries, together, l.unlessCleared)(yield)
	}
}

func (s Setup) withFunction(entry harness.Entry) Setup {
	s.function = &harnessed{entry: entry}
	return s
}

// mainWithStandIns yields the program's @main as a function like any other, if it calls one that the runner lacks or may not call.
func (l *level) mainWithStandIns(ctx context.Context, chosen Attempt) setups {
	var missing []string
	if d := chosen.Diagnosis; d != nil {
		missing = slices.Concat(d.Baseline.MissingSymbols(), d.Variant.MissingSymbols())
	}
	isRefused := errors.Is(chosen.Unusable, task.ErrUnsafeToRun)
	if len(missing) == 0 && !isRefused || chosen.Program.Harness != nil || !l.callsMain() {
		return none
	}
	m, err := mlirtext.Parse(l.Program.Name, chosen.Program.Generic)
	if err != nil {
		return failing(err)
	}
	for _, entry := range harness.Entries(m, "main") {
		if external := entry.External(); len(external) > 0 {
			return only(l.at(inputsStage).Noting(StandIns{external}).withFunction(entry))
		}
	}
	return none
}

// isBetterWithStandIns lets a refusal stand unless there is a bug to show.
func isBetterWithStandIns(chosen, retried Attempt) bool {
	return showsBug(retried) || retried.Unusable == nil && !errors.Is(chosen.Unusable, task.ErrUnsafeToRun)
}

// onlyCompiled returns the setup that looks for a failure of the compiler on the program as it is.
func (s Setup) onlyCompiled() Setup {
	s.CompileOnly, s.brief = true, false
	return s.at(vettingStage)
}

func (s Setup) hasOnlyFlags() bool {
	hasReference := s.hasCommands() || s.Good != nil || s.Request.Expected != nil
	return len(s.Flags) > 0 && !hasReference && !s.namesFunction()
}

func (l *level) reviewFunctions(_ context.Context, chosen Attempt) (Attempt, error) {
	if l.ended || l.replaced {
		return chosen, nil
	}
	return l.sumUp(chosen, "function"), nil
}

// unrunnable is the attempt at a function for which there is no harness.
func (s Setup) unrunnable(why verdict.Reason) Attempt {
	why = why.After(fmt.Sprintf("@%s cannot be run: ", s.function.entry.Name()))
	if len(s.Function.Inputs) > 0 {
		return s.failed(errors.New(why.String()))
	}
	return Attempt{
		Setup:   s,
		Verdict: verdict.Inconclusive,
		Reason:  why.Advising("Add a @main that calls it, or give any arguments with --input."),
	}
}
