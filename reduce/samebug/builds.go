package samebug

import (
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/reduce/finding"
)

// OnTwoBuilds reports whether two results for one program and one pair of commands show the same bug.
// It asks for less than a group does, since a build may name no pattern or frame, and an assertion in one is a wild access in another.
func OnTwoBuilds(was, now *finding.Result) bool {
	if was.Verdict != now.Verdict || was.Variant == nil || now.Variant == nil {
		return was.Verdict == now.Verdict
	}
	a, b := traitsOf(was), traitsOf(now)
	switch {
	case a.basis == byError && b.basis == byError:
		return a.diagnostic == b.diagnostic
	case a.basis == byCrash && b.basis == byCrash:
		return a.crash.Hang == b.crash.Hang && !differentPlaces(a.crash, b.crash) && !differentPasses(was, now)
	case was.Program == now.Program && was.Variant.Output == now.Variant.Output && was.Variant.Output != "":
		return true
	case a.basis == byChange && b.basis == byChange:
		return a.cause == b.cause && overlap(a.ops, b.ops)
	}
	return !differentPasses(was, now)
}

// differentPlaces reports whether both crashes say where they are, and disagree.
func differentPlaces(a, b outcome.Signature) bool {
	if a.Message != "" || b.Message != "" {
		return a.Message != "" && b.Message != "" && a.Message != b.Message
	}
	frames, others := setOf(a.NamedFrames()), setOf(b.NamedFrames())
	return len(frames) > 0 && len(others) > 0 && len(frames.common(others)) == 0
}

// differentPasses reports whether both results name passes at fault, and none is in both.
func differentPasses(a, b *finding.Result) bool {
	passes, others := suspectsOf(a), suspectsOf(b)
	return len(passes) > 0 && len(others) > 0 && len(passes.common(others)) == 0
}

func suspectsOf(r *finding.Result) set {
	if r.Explanation == nil {
		return nil
	}
	var names []string
	for _, flag := range r.Explanation.Suspects {
		name, _, _ := strings.Cut(flag, "=")
		names = append(names, name)
	}
	return setOf(names)
}
