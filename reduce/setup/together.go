package setup

import (
	"context"
	"errors"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"slices"
	"strings"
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

// clearedTogether returns, by their places, the functions that show nothing when run with others, and the attempt that shows so.
func (l *level) clearedTogether(ctx context.Context, entries []harness.Entry) (map[int]Attempt, error) {
	if !l.hasOnlyFlags() || l.Options.Exact || l.Request.Vet != nil || len(entries) < fewestTogether {
		return nil, nil
	}
	groups, err := l.byLowering(ctx, entries)
	if err != nil {
		return nil, err
	}
	cleared := map[int]Attempt{}
	for _, g := range groups {
		if len(g.places) < fewestTogether {
			continue
		}
		l.announce("on %s, with %d functions at once", l.Toolchain, len(g.places))
		s := l.at(testPassesStage)
		s.Program = s.Program.With(harness.Together(g.harnesses, l.fullForm()))
		a, err := l.try(ctx, l.table, s)
		if err != nil {
			return nil, err
		}
		// If the run as written does not get to the end, the steps have not been checked as they would be for one function.
		if showsNothing(a) && (a.Partial || a.Diagnosis.Baseline.Conforms && a.Diagnosis.Variant.Conforms) {
			for _, place := range g.places {
				cleared[place] = a
			}
		}
	}
	return cleared, nil
}

// showsNothing also holds for a brief try, which is made again in full.
func showsNothing(a Attempt) bool {
	return a.rank() == compared || a.Partial && a.Verdict == verdict.NotReproduced
}

// alikeLowered is functions that need the same passes. With others they would get more, which can fold a bug into both sides.
type alikeLowered struct {
	needs     string
	places    []int
	harnesses []harness.Harness
}

func (l *level) byLowering(ctx context.Context, entries []harness.Entry) (groups []alikeLowered, err error) {
	for place, entry := range entries {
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
		groups[i].places, groups[i].harnesses = append(groups[i].places, place), append(groups[i].harnesses, h)
	}
	return groups, nil
}
