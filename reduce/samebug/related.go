package samebug

import (
	"slices"

	"mlir-reduce-diff/interestingness/symptom"
)

// related reports whether two findings belong in one group. Their programs differ, so unlike a symptom this can only weigh traits.
func related(a, b traits) bool {
	switch {
	case a.basis != b.basis:
		return false
	case eachShowsAlone(a, b):
		// One way round is not enough, since a release may hide a bug from only some programs.
		return false
	case a.change.ownCode && (showsWithout(a, b) || showsWithout(b, a)):
		// But for a pass without patterns, little else tells its bugs apart.
		return false
	case a.basis == byCrash:
		return relatedCrashes(a, b)
	case a.basis == byChange:
		return a.cause == b.cause && a.change.like(b.change)
	case a.basis == byError:
		sameError := a.verdict == b.verdict && a.cause == b.cause && a.diagnostic == b.diagnostic
		return sameError && (a.diagnostic != "" || overlap(a.ops, b.ops))
	case a.basis == byRule:
		return a.cause == b.cause
	case a.basis == byFault:
		return a.cause == b.cause && overlap(a.ops, b.ops)
	}
	// Nothing says which ops matter, so the programs must be much alike.
	return a.cause == b.cause && 3*len(a.ops.common(b.ops)) >= 2*max(len(a.ops), len(b.ops))
}

// sameEdit reports whether two passes make the same wrong change to the same op.
// Only one of them may use the faulty code in some release, so releases count only if they disagree both ways.
func sameEdit(a, b traits) bool {
	return a.change.edit != "" && a.change.edit == b.change.edit && !eachShowsAlone(a, b)
}

func eachShowsAlone(a, b traits) bool { return showsWithout(a, b) && showsWithout(b, a) }

// showsWithout reports whether some release has one finding's bug and not the other's.
func showsWithout(a, b traits) bool {
	return slices.ContainsFunc(a.affected, func(release int) bool { return slices.Contains(b.spared, release) })
}

func relatedCrashes(a, b traits) bool {
	samePass, sameOps := a.cause == b.cause, overlap(a.ops, b.ops)
	if located := a.crash.Message != "" || len(a.crash.NamedFrames()) > 0; located && symptom.SameCrash(a.crash, b.crash) {
		// Not enough alone: without a stack, much code ends in the same failed cast.
		return samePass || sameOps
	}
	sameCrash := symptom.SameCrashAcrossBuilds
	if a.release == b.release {
		sameCrash = symptom.SameCrash
	}
	return sameCrash(a.crash, b.crash) && samePass && sameOps
}

// overlap reports whether at least half of the smaller set is in the other. An empty set is like no other.
func overlap(a, b set) bool {
	shared := len(a.common(b))
	return len(a)+len(b) == 0 || shared > 0 && 2*shared >= min(len(a), len(b))
}
