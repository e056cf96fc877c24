package setup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
)

// A function costs some twenty processes however small it is, and most show nothing. So small ones
// are first run many to a program. That only filters: unless all of them are cleared, each is tried alone.

const (
	mostTogether   = 64
	fewestTogether = 3
	// Beyond these sizes it is no longer the starts of processes that take the time.
	smallFunctionBytes = 4 << 10
	smallHarnessBytes  = 32 << 10
)

// cleared has, by its text, each function that shows nothing when it is run with others, and the attempt that says so.
type cleared map[string]Attempt

func (l *level) mayRunTogether() bool {
	return l.hasOnlyFlags() && !l.Options.Exact && l.Request.Vet == nil
}

// unlessCleared returns the setup for a function, or its conclusion if that is known.
func (l *level) unlessCleared(entry harness.Entry, known cleared) Setup {
	a, isCleared := known[entry.String()]
	if !isCleared {
		return l.withFunction(entry)
	}
	a.partLine = l.partLine
	return a.asSetup()
}

// clearedInParts runs the functions of some parts of a lit test together. Each part is still compiled alone.
func (l *level) clearedInParts(ctx context.Context, parts []string) (cleared, error) {
	if !l.mayRunTogether() || l.Toolchain.Runner == "" {
		return nil, nil
	}
	entries, err := iter.MapErr(parts, func(text *string) ([]harness.Entry, error) {
		part := level{Search: l.Search, Setup: l.Setup}
		part.Program.Text = *text
		return part.entries(ctx, l.Reader().Generic)
	})
	if err != nil {
		return nil, err
	}
	return l.clearedTogether(ctx, slices.Concat(entries...))
}

func (l *level) clearedTogether(ctx context.Context, entries []harness.Entry) (cleared, error) {
	if !l.mayRunTogether() || len(entries) < fewestTogether {
		return nil, nil
	}
	groups, err := l.byLowering(ctx, entries)
	if err != nil {
		return nil, err
	}
	all := cleared{}
	for _, g := range groups {
		if len(g.entries) < fewestTogether {
			continue
		}
		l.announce("on %s, with %d functions at once", l.Toolchain, len(g.entries))
		s := l.at(testPassesStage)
		s.Program = s.Program.With(harness.Together(g.harnesses, l.fullForm()))
		a, err := l.try(ctx, l.table, s)
		if err != nil {
			return nil, err
		}
		// If the run as written does not get to the end, the steps have not been checked as they would be for one function.
		if showsNothing(a) && (a.Partial || a.Diagnosis.Baseline.Conforms && a.Diagnosis.Variant.Conforms) {
			for _, entry := range g.entries {
				all[entry.String()] = a
			}
		}
	}
	return all, nil
}

// showsNothing also holds for a brief try, which is made again in full.
func showsNothing(a Attempt) bool {
	return a.rank() == compared || a.Partial && a.Verdict == verdict.NotReproduced
}

// inChunks yields some programs or functions. They go alone until there is one for a result without a bug to show.
// The rest go in chunks, of which as much as possible is cleared first.
func inChunks[T any](l *level, items []T, runTogether func([]T) (cleared, error), setupFor func(T, cleared) Setup) setups {
	return func(yield func(Setup, error) bool) {
		for ; len(items) > 0 && l.cleared == nil && !slices.ContainsFunc(l.tried, showsNothing); items = items[1:] {
			if !yield(setupFor(items[0], nil), nil) {
				return
			}
		}
		for chunk := range slices.Chunk(items, mostTogether) {
			known, err := runTogether(chunk)
			for _, item := range chunk {
				if !yield(setupFor(item, known), err) {
					return
				}
			}
		}
	}
}

// alikeLowered is functions that need the same passes. With others they would get more, which can fold a bug into both sides.
type alikeLowered struct {
	needs     string
	entries   []harness.Entry
	harnesses []harness.Harness
}

func (l *level) byLowering(ctx context.Context, entries []harness.Entry) (groups []alikeLowered, err error) {
	for _, entry := range entries {
		if len(entry.String()) > smallFunctionBytes {
			continue
		}
		h, err := l.newHarness(ctx, entry, true)
		if _, unfit := errors.AsType[*harness.UnfitError](err); unfit {
			continue
		} else if err != nil {
			return nil, err
		}
		text := h.Program(l.fullForm())
		m, err := mlirtext.Parse("", text)
		if err != nil || len(text) > smallHarnessBytes || strings.Contains(text, `"transform.`) {
			continue
		}
		needs := lowering.Needs(m)
		i := slices.IndexFunc(groups, func(g alikeLowered) bool { return g.needs == needs })
		if i < 0 {
			i, groups = len(groups), append(groups, alikeLowered{needs: needs})
		}
		groups[i].entries, groups[i].harnesses = append(groups[i].entries, entry), append(groups[i].harnesses, h)
	}
	return groups, nil
}
