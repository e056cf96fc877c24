package symptom

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
)

// compilerCrash is a tool that crashes or hangs before the program is run.
type compilerCrash struct {
	signature outcome.Signature
	same      func(a, b outcome.Signature) bool
}

func detectCompilerCrash(e evidence, run *Run, badSide Role) (Bug, bool) {
	good, bad := run.Sides(badSide)
	if !crashesCompiling(*bad) || !standsOut(*good, *bad) {
		return Bug{}, false
	}
	bug := Bug{
		Symptom: compilerCrash{bad.Crash, SameCrash}, OnOtherBuilds: compilerCrash{bad.Crash, sameKindOfCrash},
		Verdict: verdict.Crash, Bad: badSide, Compiling: true,
		Reason: failureIn(badSide, *bad), Blame: blameForCrash(badSide, *bad),
	}
	for _, other := range e.runs {
		bug = Covering(bug, other)
	}
	return bug, true
}

func crashesCompiling(o outcome.Outcome) bool { return o.Problem == outcome.Crashed && !o.Ran }

func (s compilerCrash) Match(_, bad outcome.Outcome) Answer {
	if need := bad.Lacks(outcome.Compile); need != 0 {
		return Answer{Bad: need}
	}
	return yesIf(crashesCompiling(bad) && s.same(s.signature, bad.Crash))
}

// Covering returns the bug, made wide enough for another run of a program that is known to show it.
// After a wild write one program crashes in many places, and then no place can be held to.
func Covering(b Bug, run *Run) Bug {
	if s, ok := b.Symptom.(compilerCrash); ok && CrashesElsewhere(b, run) {
		b.Symptom = compilerCrash{s.signature, sameWildCrash}
	}
	return b
}

// CrashesElsewhere reports whether a run misses a bug only by the place of a crash that a wild write could cause.
func CrashesElsewhere(b Bug, run *Run) bool {
	_, bad := run.Sides(b.Bad)
	s, ok := b.Symptom.(compilerCrash)
	return ok && crashesCompiling(*bad) && !s.same(s.signature, bad.Crash) && sameWildCrash(s.signature, bad.Crash)
}
