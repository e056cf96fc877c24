package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/task"
)

// Definedness is what the interpreters have found of undefined behaviour.
type Definedness string

// The answers, as --json spells them.
const (
	Clean   Definedness = "clean"
	Faulty  Definedness = "faulty"
	Unknown Definedness = "unknown"
)

// DefinednessOf sums up a run of the interpreter. A program that ends itself is defined.
func DefinednessOf(r sanitize.Result) Definedness {
	switch r.Status {
	case sanitize.Clean, sanitize.Aborted:
		return Clean
	case sanitize.Faulty:
		return Faulty
	case sanitize.Unknown:
	}
	return Unknown
}

// Inspection is what the sanitizer says about a program.
type Inspection struct {
	Status Definedness `json:"status"`
	Reason string      `json:"reason,omitempty"` // why it is unknown, or how a clean program aborts
	Fault  *Fault      `json:"fault,omitempty"`
	// Unchecked says why a clean program was not checked against all rules of its dialects.
	Unchecked string `json:"unchecked,omitempty"`
	// Introduced is undefined behaviour that the lowering brings into a program that does not have it.
	Introduced *Fault `json:"introduced,omitempty"`
	// Functions counts those that were run for want of a @main. The rest is about the one that did worst, and Harness says how it was run.
	Functions int      `json:"functions,omitempty"`
	Harness   *Harness `json:"harness,omitempty"`
}

// doubt is the greater, the more an inspection has to say against a program. It is 0 for nil.
func (i *Inspection) doubt() int {
	if i == nil {
		return 0
	}
	worstFirst := []bool{
		i.Status != Clean,
		i.Introduced != nil,
		i.Harness != nil && i.Harness.Dropped > 0,
		i.Unchecked != "",
		i.Reason != "",
		true,
	}
	return len(worstFirst) - slices.Index(worstFirst, true)
}

// inspections are the choices that are open where there is no bug to look for, but only undefined behaviour.
var inspections = []expansion{
	{
		alternatives: (*level).eachToolchain,
		enough:       func(a Attempt) bool { return a.Inspection != nil && !a.Partial },
	},
	{
		alternatives: (*level).parts,
		enough:       func(a Attempt) bool { return a.Verdict.Reproduced() || isWholeAndRead(a) },
		review:       (*level).countFunctions,
	},
	{
		alternatives: (*level).asItIs,
		retries:      []retry{{setups: (*level).ported, better: always}},
	},
	{
		alternatives: (*level).functionsToInspect,
		enough:       reproduces,
		review:       (*level).countFunctions,
	},
}

// Inspect returns the attempt on the part or the function of a request that does worst. The judge gives each an [Inspection].
func (s Search) Inspect(ctx context.Context, request task.Request) (Attempt, error) {
	start := s.setupFor(request)
	if err := checkText(request.Name, start.Program.Text); err != nil {
		return Attempt{}, err
	}
	found, err := s.try(ctx, inspections, start)
	if err == nil && found.Inspection == nil {
		err = cmp.Or(found.Unusable, errors.New(found.Reason.String()))
	}
	return found, err
}

func (l *level) eachToolchain(ctx context.Context) setups {
	toolchains, err := l.Toolchains(ctx, l.Options)
	if err != nil || len(toolchains) == 0 {
		return failing(cmp.Or(err, errNoToolchain))
	}
	return l.breadthFirst(toolchains)
}

func (l *level) functionsToInspect(ctx context.Context) setups {
	// With their locations the ops keep the lines of the input, whatever is put around them.
	entries, err := l.entries(ctx, l.Reader().Located)
	switch {
	case errors.Is(err, errNoFunction):
		return only(l.unusable(err))
	case len(entries) == 0:
		return onlyUnless(err, l.Setup)
	}
	return func(yield func(Setup, error) bool) {
		for _, entry := range entries {
			if !yield(l.toInspect(ctx, entry)) {
				return
			}
		}
	}
}

func (l *level) toInspect(ctx context.Context, entry harness.Entry) (s Setup, err error) {
	s = l.Setup
	h, err := l.newHarness(ctx, entry, false)
	if why, unfit := errors.AsType[*harness.UnfitError](err); unfit && len(s.Function.Inputs) == 0 {
		unknown := &Inspection{Status: Unknown, Reason: fmt.Sprintf("@%s cannot be run: %s", entry.Name(), why), Functions: 1}
		return Attempt{Setup: s, Verdict: verdict.NotReproduced, Inspection: unknown}.asSetup(), nil
	} else if err != nil {
		return s, fmt.Errorf("@%s cannot be run: %w", entry.Name(), err)
	}
	generic := h.Program(harness.Form{Plain: h.Sets() == 1, Digits: true})
	s.Program.Text, err = s.Reader().Print(ctx, l.Options.Pool, generic, l.Options.Timeout, "--mlir-print-debuginfo")
	s.Program.Harness = s.summaryOf(harnessed{entry: entry, all: h})
	return s, err
}

func (l *level) countFunctions(_ context.Context, worst Attempt) (Attempt, error) {
	if worst.Inspection == nil {
		return worst, nil
	}
	all := *worst.Inspection
	all.Functions = 0
	for _, a := range l.tried {
		if a.Inspection != nil {
			all.Functions += a.Inspection.Functions
		}
	}
	worst.Inspection = &all
	return worst, nil
}
