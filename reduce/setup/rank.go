package setup

import (
	"cmp"
	"errors"
	"slices"

	"mlir-reduce-diff/interestingness/verdict"
)

// rank orders attempts, from the one that says most.
type rank int

const (
	bug       rank = iota
	undecided      // a difference that may hide one
	allowed
	compared // and no difference seen
	undefined
	unchecked
	unusable
	unchanged // by the flag
	unread    // by the toolchain
	absent    // it lacks the function that was asked for
)

var allRanks = []rank{bug, undecided, allowed, compared, undefined, unchecked, unusable, unchanged, unread, absent}

func (a Attempt) rank() rank {
	switch {
	case errors.Is(a.Unusable, errNoFunction):
		return absent
	case a.Unusable != nil:
		return unusable
	case a.Verdict.IsBug():
		return bug
	case a.Untouched:
		return unchanged
	case a.Verdict == verdict.Inconclusive && a.Disputed:
		return undecided
	case a.Verdict == verdict.Inconclusive:
		return unchecked
	case a.Verdict == verdict.AllowedDifference:
		return allowed
	case a.Verdict == verdict.UndefinedInput:
		return undefined
	case a.Inspection != nil:
		return compared
	case a.Program.Generic == "" && a.Toolchain.Opt != "":
		return unread
	case a.Diagnosis != nil:
		return compared
	}
	return unchanged
}

// best returns the first of the attempts that say most. The ranks in alike count as the first of those.
func best(attempts []Attempt, alike []rank) Attempt {
	rankOf := func(a Attempt) rank {
		if slices.Contains(alike, a.rank()) {
			return alike[0]
		}
		return a.rank()
	}
	return slices.MinFunc(attempts, func(a, b Attempt) int {
		return cmp.Or(cmp.Compare(rankOf(a), rankOf(b)), cmp.Compare(b.Inspection.doubt(), a.Inspection.doubt()))
	})
}

// sumUp returns the attempt that was chosen among several programs, of which none shows a bug, with a note on all.
func (l *level) sumUp(chosen Attempt, unit string) Attempt {
	tally := Tally{Unit: unit, Toolchain: l.Toolchain}
	for _, a := range l.tried {
		chosen.Partial = chosen.Partial || a.Partial
		tally.add(a.rank())
	}
	if tally.total() <= 1 {
		return chosen
	}
	chosen.Hopeless = false // only one of the programs is
	return chosen.Remarking(tally)
}
