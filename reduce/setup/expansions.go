package setup

import (
	"context"
	"iter"

	"mlir-reduce-diff/interestingness/verdict"
)

// setups yields things to try, the likeliest first. An error ends the sequence.
type setups = iter.Seq2[Setup, error]

// expansion is one choice that a request leaves open.
type expansion struct {
	// alternatives turns the level's setup into those that have made the choice. It may go by what has been tried so far.
	alternatives func(*level, context.Context) setups
	// enough says which attempt ends the choice, and is then the one chosen. Otherwise the best by [Attempt.rank] is.
	enough func(Attempt) bool
	// alike are ranks that count as the first of them, so that the order of the alternatives decides.
	alike []rank
	// survivesErrors says that an alternative's error only makes that one unusable.
	survivesErrors bool
	// retries are setups that only a verdict calls for. Each row sees the choice that the rows before it have made.
	retries []retry
	// review has the last word on the chosen attempt. It may be nil.
	review func(*level, context.Context, Attempt) (Attempt, error)
}

// retry yields setups for a chosen attempt. The first whose attempt is better takes its place.
type retry struct {
	setups func(*level, context.Context, Attempt) setups
	better func(chosen, retried Attempt) bool
	// unfinished, if not nil, makes the retry optional: its errors are ignored, and this is the note if the time runs out.
	unfinished verdict.Note
}

// stage is a row of [expansions].
type stage int

const (
	readingsStage stage = iota
	compilersStage
	toolchainsStage
	partsStage
	syntaxStage
	functionsStage
	inputsStage
	testPassesStage
	vettingStage
	placementsStage
	loweringStage
	referencesStage
	sidesStage
	judgeStage // nothing is left to choose
)

var expansions = []expansion{
	readingsStage: {
		alternatives:   (*level).readings,
		enough:         reproduces,
		alike:          allRanks,
		survivesErrors: true,
		review:         (*level).reviewReading,
	},
	compilersStage: {
		alternatives: (*level).withCompiler,
		retries:      []retry{{(*level).withoutFaults, showsBugBesideFault, FaultNotRuledOut}},
	},
	toolchainsStage: {
		alternatives: (*level).onEachToolchain,
		enough:       decidesProgram,
		alike:        []rank{compared, unchecked, unchanged},
		retries: []retry{
			{setups: (*level).crashInsteadOfHang, better: is(verdict.Crash)},
			{setups: (*level).againstOtherRelease, better: is(verdict.WrongCode)},
			{setups: (*level).unexpectedAsWritten, better: always},
			{setups: (*level).againstExpectedText, better: always},
			{(*level).unchangedProgram, is(verdict.UndefinedInput), FaultNotLookedFor},
		},
		review: (*level).reviewToolchains,
	},
	partsStage: {
		alternatives: (*level).partsForFlags,
		enough:       endsParts,
		review:       (*level).reviewParts,
	},
	syntaxStage: {
		alternatives: (*level).unlessMisread,
		retries:      []retry{{setups: (*level).ported, better: always}},
	},
	functionsStage: {
		alternatives: (*level).functions,
		enough:       showsBug,
		retries:      []retry{{setups: (*level).mainWithStandIns, better: isBetterWithStandIns}},
		review:       (*level).reviewFunctions,
	},
	inputsStage: {
		alternatives: (*level).inputs,
		retries:      []retry{{setups: (*level).singleInputs, better: showsAsMuch}},
		review:       (*level).reviewInputs,
	},
	testPassesStage: {
		alternatives: (*level).asItIs,
		retries:      []retry{{setups: (*level).withoutTestPasses, better: retryReproduces}},
	},
	vettingStage: {
		alternatives: (*level).vetted,
		review:       (*level).reviewVetted,
	},
	placementsStage: {
		alternatives: (*level).placements,
		enough:       decidesPlacements,
		retries: []retry{
			{setups: (*level).onePlacementInFull, better: always},
			{setups: (*level).sharedPassAlone, better: retryReproduces},
			{(*level).suspectSteps, retryShowsBug, StepsNotChecked},
		},
		review: (*level).reviewPlacements,
	},
	loweringStage: {
		alternatives: (*level).asItIs,
		retries:      []retry{{setups: (*level).withLoweringCompleted, better: saysMore}},
	},
	referencesStage: {
		alternatives: (*level).asItIs,
		retries:      []retry{{setups: (*level).references, better: isBetterReference}},
		review:       (*level).reviewReferences,
	},
	sidesStage: {
		alternatives: (*level).asItIs,
		retries: []retry{
			{setups: (*level).trappingBaselineAlone, better: retryReproduces},
			{setups: (*level).swappedToolchains, better: always},
		},
	},
}

func (l *level) asItIs(context.Context) setups { return only(l.Setup) }

func retryShowsBug(_, retried Attempt) bool { return showsBug(retried) }

func showsBug(a Attempt) bool { return a.Verdict.IsBug() }

func reproduces(a Attempt) bool { return a.Verdict.Reproduced() }

// decidesProgram reports whether no other way of running the same program will say more.
func decidesProgram(a Attempt) bool { return !a.Partial && (a.Verdict.Reproduced() || a.Hopeless) }

func always(_, _ Attempt) bool { return true }

func retryReproduces(_, retried Attempt) bool { return retried.Verdict.Reproduced() }

func is(kind verdict.Kind) func(_, retried Attempt) bool {
	return func(_, retried Attempt) bool { return retried.Verdict == kind }
}

func none(func(Setup, error) bool) {}

func only(s Setup) setups { return onlyUnless(nil, s) }

// onlyUnless yields an error, or else one setup.
func onlyUnless(err error, s Setup) setups {
	return func(yield func(Setup, error) bool) { yield(s, err) }
}

func failing(err error) setups { return onlyUnless(err, Setup{}) }
