package symptom

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// The functions in this file compare crashes, from the strictest to the loosest.

// SameCrash reports whether two runs of one build broke in the same way and at the same place.
func SameCrash(a, b outcome.Signature) bool {
	return sameFailure(a, b) && a.Pass == b.Pass && slices.Equal(a.NamedFrames(), b.NamedFrames())
}

// SameCrashAcrossBuilds is [SameCrash] without the line numbers, which every build changes.
func SameCrashAcrossBuilds(a, b outcome.Signature) bool {
	portable := func(s outcome.Signature) outcome.Signature {
		s.Place, _, _ = strings.Cut(s.Place, ":")
		s.Function = "" // compilers spell functions differently
		return s
	}
	return SameCrash(portable(a), portable(b))
}

// sameWildCrash takes all crashes that a corrupted heap can cause for one, since where they strike is chance.
func sameWildCrash(a, b outcome.Signature) bool {
	wild := func(s outcome.Signature) bool { return !fromOutside(s) && s.Message == "" && s.Signal != "SIGFPE" }
	return SameCrash(a, b) || wild(a) && wild(b) && a.Pass == b.Pass
}

func sameFailure(a, b outcome.Signature) bool {
	sameAssertion := a.Message == b.Message && a.Place == b.Place && a.Function == b.Function
	return a.Hang == b.Hang && a.Signal == b.Signal && sameAssertion
}

// sameKindOfCrash tells only crashes from hangs, since what is an assertion in one build is a wild access in another.
func sameKindOfCrash(a, b outcome.Signature) bool {
	return a.Hang == b.Hang && fromOutside(a) == fromOutside(b)
}

// fromOutside reports whether the machine may be the cause: its load, its lack of memory, or a user.
func fromOutside(s outcome.Signature) bool {
	return s.Hang || slices.Contains([]string{"SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"}, s.Signal)
}

// standsOut reports whether a hang is more than a limit that is too short for the other side as well, or nearly so.
func standsOut(good, bad outcome.Outcome) bool {
	const margin = 3
	return bad.Limit != toolchain.TimeLimit || good.Limit != toolchain.TimeLimit && bad.Elapsed >= margin*good.Slowest
}

func blameForCrash(side Role, o outcome.Outcome) string {
	switch {
	case o.Limit == toolchain.TimeLimit:
		return fmt.Sprintf("The %s has not ended after %d s.", side, secondsOf(o))
	case o.Limit != "":
		return fmt.Sprintf("The %s reaches %s.", side, o.Limit)
	}
	return fmt.Sprintf("The %s crashes.", side)
}

func secondsOf(o outcome.Outcome) int { return int(math.Floor(max(o.Elapsed.Seconds(), 1))) }

// SameFailure reports whether two runs of one build failed with the same crash or the same error.
func SameFailure(a, b pipeline.Outcome) bool {
	if a.Broke() || b.Broke() {
		return a.Broke() == b.Broke() && SameCrash(outcome.SignatureOf(a), outcome.SignatureOf(b))
	}
	if a.RuntimeFailed || b.RuntimeFailed {
		return a.RuntimeFailed == b.RuntimeFailed && outcome.Complaint(a.Stderr) == outcome.Complaint(b.Stderr)
	}
	return !a.OK() && !b.OK() && outcome.Diagnostic(a.Stderr) == outcome.Diagnostic(b.Stderr)
}
