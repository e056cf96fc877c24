package symptom_test

import (
	"crypto/sha256"
	"fmt"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

func TestVerdicts(t *testing.T) {
	const baseline, variant = symptom.Baseline, symptom.Variant
	one, two := prints("1\n"), prints("2\n")
	segfault := compilerEnds(toolchain.Result{Signal: syscall.SIGSEGV})
	killed := compilerEnds(toolchain.Result{Signal: syscall.SIGKILL})
	hang := compilerEnds(toolchain.Result{Limit: toolchain.TimeLimit})
	for _, c := range []struct {
		name              string
		baseline, variant command
		verdict           verdict.Kind
		bad               symptom.Role
		reason            string
	}{
		{"the same output", one, one, verdict.NotReproduced, "", "same output"},
		{"different outputs", one, two, verdict.WrongCode, variant, ""},
		{"different outputs that nothing interprets", one.opaque(), two.opaque(), verdict.WrongCode, variant, ""},
		{"a crash", one, segfault, verdict.Crash, variant, "SIGSEGV"},
		{"a crash in the baseline", segfault, one, verdict.Crash, baseline, "SIGSEGV"},
		{"a hang", one, hang, verdict.Crash, variant, "time limit"},
		{"a trap in one side", one, traps(), verdict.Crash, variant, "SIGFPE"},
		{"a trap in the baseline alone", traps(), one, verdict.Crash, baseline, "SIGFPE"},

		{"a variant that is killed once", one, one.except(killed, 0), verdict.NotReproduced, "", "same output"},
		{"a baseline that is killed once", one.except(killed, 0), one, verdict.NotReproduced, "", "same output"},
		{"a variant that is killed twice", one, one.except(killed, 0, 1), verdict.Inconclusive, "", "only in 2 of 4 runs"},
		{"a variant that is slow once", one, one.except(hang, 0), verdict.NotReproduced, "", "same output"},
		{"a crash that never comes again", one, one.except(segfault, 0), verdict.NotReproduced, "", "same output"},
		{"a flaky crash that is late", one, one.except(segfault, 3, 5), verdict.Crash, variant, "SIGSEGV"},
		{"a flaky crash", one, one.except(segfault, 0, 3, 5), verdict.Crash, variant, "SIGSEGV"},
		{"a kill beside wrong code", one, two.except(killed, 0), verdict.WrongCode, variant, ""},
		{
			"a baseline that disagrees with itself",
			one.except(two, 0).opaque(), one.opaque(), verdict.Inconclusive, "", "changes from run to run",
		},
		{"the same flaky program, odd in the variant", one.opaque(), one.except(two, 0).opaque(), verdict.NotReproduced, "", "same output"},

		{
			"a difference that no detector takes", one.with(func(b *behaviour) { b.interpreted.Status = sanitize.Aborted }),
			two, verdict.Inconclusive, "", "the outputs differ",
		},

		{"a fault", one.faulty(), two, verdict.UndefinedInput, variant, "divides by zero"},
		{
			"a fault in an op with a long lowering",
			one.with(func(b *behaviour) { b.interpreted = faultyTosa }), two, verdict.Inconclusive, "", "its lowering is the cause",
		},
		{
			"a fault that a plain lowering lacks",
			one.faulty().plainly(clean("1")), two, verdict.Inconclusive, "", "its lowering is the cause",
		},
		{
			"a promise that is not checked",
			one.written(outcome.Written{Result: eval.Result{UncheckedPromise: "noalias"}}), two, verdict.Inconclusive, "", "noalias",
		},
		{
			"a trap beside such a promise", one.written(outcome.Written{Result: eval.Result{UncheckedPromise: "noalias"}}),
			traps(), verdict.Inconclusive, "", "noalias",
		},
		{"a fault that only a plain lowering finds", traps().plainly(faulty), traps(), verdict.UndefinedInput, variant, "divides by zero"},
		{"a lone command whose program has a fault", reads().plainly(faulty), traps(), verdict.UndefinedInput, variant, "divides by zero"},
		{"a lone command that traps on a defined program", reads().plainly(clean("1")), traps(), verdict.Crash, variant, "SIGFPE"},
		{"a lone command that traps for no known reason", reads(), traps(), verdict.Inconclusive, "", "not known whether"},
		{"both sides trap for no known reason", traps(), traps(), verdict.Inconclusive, "", "both sides fail"},
		{
			"an output that depends on the heap",
			one.opaque().under(outcome.DirtyHeap, toolchain.Result{Stdout: "165"}), two, verdict.UndefinedInput, variant, "junk",
		},
		{
			"an output that depends on the stack", one.opaque().under(outcome.OtherStack, toolchain.Result{Stdout: "7"}),
			two, verdict.UndefinedInput, variant, "the stack holds",
		},
		{
			"a failure on a dirty heap",
			one.opaque().under(outcome.DirtyHeap, toolchain.Result{Status: 1}), two, verdict.UndefinedInput, variant, "junk",
		},
		{
			"a hang on a dirty heap", one.opaque().under(outcome.DirtyHeap, toolchain.Result{Limit: toolchain.TimeLimit}),
			two, verdict.Inconclusive, "", "time limit when fresh memory",
		},
		{"an error under -O3", one.opaque().under(outcome.Optimized, toolchain.Result{Status: 1}), two, verdict.WrongCode, variant, ""},
		{
			"a slow run under -O3",
			one.opaque().under(outcome.Optimized, toolchain.Result{Limit: toolchain.TimeLimit}), two, verdict.WrongCode, variant, "",
		},

		{
			"a broken rule that lowering hides",
			one.written(breaksARule("memref.load")), two, verdict.UndefinedInput, variant, "leaves its row",
		},
		{
			"no difference but a broken rule",
			one.written(breaksARule("memref.load")), one, verdict.UndefinedInput, variant, "leaves its row",
		},
		{
			"a fault that the lowering introduces",
			one.faulty().written(predicts(t, 2)), two.written(predicts(t, 2)), verdict.WrongCode, baseline, "",
		},
		{"such a fault that does no harm", one.faulty().written(means("1")), one, verdict.NotReproduced, "", "same output"},
		{"wrong code beside such a fault", one.faulty().written(predicts(t, 1)), two.faulty(), verdict.WrongCode, variant, ""},
		{"a trap beside such a fault", one.faulty().written(predicts(t, 1)), traps(), verdict.Crash, variant, "SIGFPE"},
		{"the sign of a NaN", prints("nan"), prints("-nan"), verdict.Inconclusive, "", "NaN"},
		{"the sign of a NaN beside a wrong number", prints("nan 1"), prints("-nan 2"), verdict.WrongCode, variant, ""},
		{"the sign of a zero", prints("0").written(means("0")), prints("-0"), verdict.WrongCode, variant, ""},

		{"a baseline that compiles to junk", junk, one, verdict.WrongCode, baseline, "from one compilation"},
		{"a variant that compiles to junk", one, junk, verdict.WrongCode, variant, "from one compilation"},
		{"both compile to junk", junk, junk, verdict.WrongCode, baseline, "from one compilation"},

		{
			"neither side ends", runsUntil(toolchain.Result{Limit: toolchain.TimeLimit}),
			runsUntil(toolchain.Result{Limit: toolchain.TimeLimit}), verdict.Inconclusive, "", "--timeout",
		},
		{"a limit that is too short for both compilers", hang, hang, verdict.Inconclusive, "", "--timeout"},
		{
			"a limit that the baseline only just meets",
			one.with(func(b *behaviour) { b.ending.Slowest = 1 }), hang, verdict.Inconclusive, "", "--timeout",
		},

		{"invalid IR", reads(), breaksIR("peel", "null operand found"), verdict.InvalidIR, variant, "after -peel"},
		{"invalid IR in the baseline", breaksIR("peel", "null operand found"), one, verdict.InvalidIR, baseline, "null operand"},
		{"an error", reads(), errs("lower", "failed to legalize"), verdict.CompileError, variant, "-lower fails"},
		{
			"an error that both sides give",
			errs("lower", "failed to legalize"), errs("lower", "failed to legalize"), verdict.Inconclusive, "", "failed to legalize",
		},
		{
			"an error in no known pass", one, compilerEnds(toolchain.Result{Status: 1, Stderr: "error: failed to legalize"}),
			verdict.Inconclusive, "", "failed to legalize",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := classify(t, c.baseline, c.variant)
			assert.Equal(t, c.verdict, found.Verdict)
			assert.Equal(t, c.bad, found.Bad)
			assert.Contains(t, found.Reason.String(), c.reason)
			assert.False(t, found.Unusable)
		})
	}
}

func TestAFlakyBugSaysHowOftenItShows(t *testing.T) {
	found := classify(t, prints("1"), prints("1").except(compilerEnds(toolchain.Result{Signal: syscall.SIGSEGV}), 0, 3, 5))
	assert.Len(t, found.Shown, 3)
	assert.Equal(t, 8, found.Runs)
	assert.Equal(t, 8, found.Attempts(found.Tally), "a candidate gets more chances")

	slowOnce := prints("2").opaque().except(runsUntil(toolchain.Result{Limit: toolchain.TimeLimit}), 1)
	assert.False(t, classify(t, prints("1").opaque(), slowOnce).Flaky(), "a busy machine does not make a bug flaky")
}

func TestAProgramThatUsesAddressesNeedsMoreRuns(t *testing.T) {
	byAddress := func(output string) command {
		return prints(output).with(func(b *behaviour) { b.interpreted.UsesAddresses = true })
	}
	byChance := byAddress("0").except(byAddress("1"), 0, 1, 2, 3, 9, 12, 20, 25)
	assert.Equal(t, verdict.Inconclusive, classify(t, byAddress("0"), byChance).Verdict)
	assert.Equal(t, verdict.WrongCode, classify(t, byAddress("0"), byAddress("1")).Verdict)
}

func TestWhatIsMissingIsNotABugThatIsGone(t *testing.T) {
	for _, stderr := range []string{"Unknown command line argument '-nope'", "JIT session error: Symbols not found: [ printI64 ]"} {
		missing := compilerEnds(toolchain.Result{Status: 1, Stderr: stderr})
		for _, other := range []command{prints("1"), prints("1").faulty(), compilerEnds(toolchain.Result{Signal: syscall.SIGSEGV})} {
			assert.True(t, classify(t, other, missing).Unusable, stderr)
			assert.True(t, classify(t, missing, other).Unusable, stderr)
		}
	}
}

func TestOnlyChecksThatRanAreListed(t *testing.T) {
	slow := toolchain.Result{Limit: toolchain.TimeLimit}
	for want, baseline := range map[string]command{
		"[rules interpreter]":    prints("1").written(means("1")),
		"[interpreter]":          prints("1"),
		"[plain-lowering]":       prints("1").opaque().plainly(clean("1")),
		"[repeat dirty-heap O3]": prints("1").opaque(),
		"[repeat dirty-heap]":    prints("1").opaque().under(outcome.Optimized, slow),
	} {
		assert.Equal(t, want, fmt.Sprint(symptom.Passed(classify(t, baseline, prints("2")).Typical.Baseline, output.Tolerance{})))
	}
}

func TestCandidatesMustShowTheSameBug(t *testing.T) {
	one, two := prints("1\n"), prints("2\n")
	asserts := func(place string) command {
		return compilerEnds(toolchain.Result{
			Signal: syscall.SIGABRT,
			Stderr: "opt: /src/" + place + ": void f(): Assertion `isa<To>(Val)' failed.\n",
		})
	}
	type pair [2]command
	for _, c := range []struct {
		name             string
		input, candidate pair
		shows            bool
	}{
		{"other numbers", pair{one, two}, pair{prints("3"), prints("4")}, true},
		{"no difference", pair{one, two}, pair{one, one}, false},
		{"a fault", pair{one, two}, pair{one.faulty(), two}, false},
		{"a new fault in the variant", pair{one, two}, pair{one, two.faulty()}, false},
		{
			"a harmless fault, like the input",
			pair{one.faulty().written(predicts(t, 1)), two},
			pair{two.faulty().written(predicts(t, 2)), one},
			true,
		},
		{
			"a harmless fault that now does harm",
			pair{one.faulty().written(predicts(t, 1)), two},
			pair{two.faulty().written(predicts(t, 1)), one},
			false,
		},
		{
			"a harmful fault that now does none",
			pair{one.faulty().written(predicts(t, 2)), two},
			pair{one.faulty().written(predicts(t, 1)), two.written(predicts(t, 1))},
			false,
		},
		{
			"a hang on another stack",
			pair{one, two},
			pair{one.opaque().under(outcome.OtherStack, toolchain.Result{Limit: toolchain.TimeLimit}), two},
			false,
		},
		{"a broken rule", pair{one, two}, pair{one.written(breaksARule("memref.load")), two}, false},
		{"an op without a rule", pair{one.written(means("1")), two}, pair{one, two}, false},
		{"only the sign of a NaN", pair{prints("nan 1.00001"), prints("-nan 1.00002")}, pair{prints("nan"), prints("-nan")}, false},
		{
			"another op at fault",
			pair{one.written(breaksARule("memref.load")), one},
			pair{one.written(breaksARule("memref.store")), one},
			false,
		},
		{"only rounding", pair{one, two}, pair{prints("1.00001"), prints("1.00002")}, false},
		{"only rounding, like the input", pair{prints("2.00001"), prints("2.00002")}, pair{prints("1.00001"), prints("1.00002")}, true},
		{"only the noise", pair{prints("0.5 1.5 0"), prints("0.502 1.503 4")}, pair{prints("0.5"), prints("0.502")}, false},
		{"the large error without the noise", pair{prints("0.5 1.5 0"), prints("0.502 1.503 4")}, pair{prints("0"), prints("1")}, true},
		{"a wrong number, less a worse one", pair{prints("27 27 27"), prints("3e-41 5e-45 5e+35")}, pair{prints("27"), prints("0")}, true},
		{
			"garbage that is nearer this time",
			pair{prints("0 0 1"), prints("0.04 0.02 5e+35").printingGarbage()},
			pair{prints("0 0 1"), prints("0 0 0").printingGarbage()},
			true,
		},
		{"a number that is printed as a vector", pair{one, two}, pair{one, prints("( 1, 0 )\n")}, false},
		{"only the order of lines", pair{one, two}, pair{prints("1\n2\n"), prints("2\n1\n")}, false},
		{"a baseline that compiles to junk", pair{one, two}, pair{junk, two}, false},
		{"a crash for wrong code", pair{one, two}, pair{one, asserts("A.cpp:1")}, false},
		{"the same assertion", pair{one, asserts("A.cpp:1")}, pair{two, asserts("A.cpp:1")}, true},
		{"the same text in another file", pair{one, asserts("A.cpp:1")}, pair{one, asserts("B.cpp:1")}, false},
		{"the same text on another line", pair{one, asserts("A.cpp:1")}, pair{one, asserts("A.cpp:9")}, false},
		{"a trap of the program's own", pair{one, traps()}, pair{traps(), traps()}, false},
		{"an error with other types", pair{one, errs("a", "bad tensor<4xf32> #2")}, pair{one, errs("a", "bad tensor<1xi8> #0")}, true},
		{"another error", pair{one, errs("a", "bad rank")}, pair{one, errs("a", "bad size")}, false},
		{"the same error in another pass", pair{one, errs("a", "bad rank")}, pair{one, errs("b", "bad rank")}, false},
		{"an error for invalid IR", pair{one, breaksIR("a", "bad rank")}, pair{one, errs("a", "bad rank")}, false},
		{"junk that has gone", pair{junk, one}, pair{two, one}, false},
	} {
		bug := classify(t, c.input[0], c.input[1]).Bug
		run := symptom.RunOf("")
		w := world{baseline: c.candidate[0], variant: c.candidate[1]}
		answer, plan := bug.Ask(run)
		for ; answer.Open(); answer, plan = bug.Ask(run) {
			w.follow(t, plan)
		}
		assert.Equal(t, c.shows, answer.Yes(), c.name)
	}
}

func TestSidesThatComeToTheSameCodeAreNotRun(t *testing.T) {
	run := symptom.RunOf("")
	run.Baseline.Code, run.Variant.Code = sha256.Sum256(nil), sha256.Sum256(nil)
	answer, _ := classify(t, prints("1"), prints("2")).Ask(run)
	assert.True(t, answer.No)
}

func TestAssertionsInAHelperDifferByTheirCaller(t *testing.T) {
	cast := func(line, caller string) outcome.Signature {
		return outcome.Signature{
			Signal:  "SIGABRT",
			Message: "Assertion `isa<To>(Val)' failed",
			Place:   "Casting.h:" + line,
			Frames:  []string{caller},
		}
	}
	require.True(t, symptom.SameCrash(cast("566", "fold"), cast("566", "fold")))
	assert.False(t, symptom.SameCrash(cast("566", "fold"), cast("566", "verify")))
	assert.True(t, symptom.SameCrash(cast("566", "opt+a7f"), cast("566", "opt+b00")), "an offset is no part of it")
	assert.True(t, symptom.SameCrashAcrossBuilds(cast("566", "opt+a7f"), cast("572", "opt+b00")))
	assert.False(t, symptom.SameCrashAcrossBuilds(cast("566", "fold"), cast("572", "verify")))
}

func TestLimitsAreOneKindOfCrashButEachIsNamed(t *testing.T) {
	stopped := func(limit toolchain.Limit) outcome.Signature {
		return outcome.SignatureOf(pipeline.Outcome{Result: toolchain.Result{Limit: limit}})
	}
	assert.True(t, symptom.SameCrash(stopped(toolchain.TimeLimit), stopped(toolchain.MemoryLimit)))
	assert.Equal(t, "does not end", stopped(toolchain.TimeLimit).String())
	assert.Equal(t, "reaches the memory limit", stopped(toolchain.MemoryLimit).String())
}

var faultyTosa = sanitize.Result{
	Status: sanitize.Faulty,
	Fault:  &sanitize.Fault{Kind: sanitize.Shift, Op: "llvm.ashr", Source: "tosa.rescale", What: "shifts by -1"},
}

var faulty = sanitize.Result{
	Status: sanitize.Faulty,
	Fault:  &sanitize.Fault{Kind: sanitize.Division, Op: "llvm.sdiv", Source: "arith.divsi", What: "divides by zero"},
}
