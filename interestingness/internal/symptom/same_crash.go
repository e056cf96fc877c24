package symptom

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/internal/outcome"
	"mlir-reduce-diff/interestingness/toolchain"
)

// The functions in this file compare crashes, from the strictest to the loosest.

// SameCrash reports whether two runs of one build broke in the same way and at the same place.
func SameCrash(a, b outcome.Signature) bool {
	return sameFailure(a, b) && slices.Equal(a.Frames, b.Frames)
}

// SameCrashAcrossBuilds is [SameCrash] without the offsets and line numbers, which every build changes.
func SameCrashAcrossBuilds(a, b outcome.Signature) bool {
	portable := func(s outcome.Signature) outcome.Signature {
		s.Place, _, _ = strings.Cut(s.Place, ":")
		s.Frames, s.Function = s.NamedFrames(), "" // compilers spell functions differently
		return s
	}
	return SameCrash(portable(a), portable(b))
}

// samePassCrashes holds crashes to the pass in place of the innermost frames.
func samePassCrashes(a, b outcome.Signature) bool {
	return SameCrash(a, b) || sameFailure(a, b) && a.Pass == b.Pass
}

func sameFailure(a, b outcome.Signature) bool {
	return a.Hang == b.Hang && a.Signal == b.Signal && a.Message == b.Message && a.Place == b.Place && a.Function == b.Function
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

func blameForCrash(side Role, s outcome.Signature) string {
	if s.Hang {
		return fmt.Sprintf("The %s does not end within the limit.", side)
	}
	return fmt.Sprintf("The %s crashes.", side)
}
