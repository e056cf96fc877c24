package explain

import (
	"context"
	"iter"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/internal/rewrite"
)

// This file has every sentence that an explanation can say.

func printing(text string) differential.Run {
	return differential.Run{Outcome: pipeline.Outcome{Ran: true, Result: toolchain.Result{Stdout: text}}}
}

// miscompiled returns a subject on MLIR 21 whose baseline prints 1, and whose variant 2.
func miscompiled(changes ...func(*subject)) subject {
	var s subject
	s.Options.Pool = toolchain.NewPool(1)
	s.Toolchain.Release = 21
	s.Program.Name = "in.mlir"
	s.Compiler = fakeCompiler{}
	s.Verdict = verdict.WrongCode
	s.diagnosis.Kind = verdict.WrongCode
	s.diagnosis.Baseline, s.diagnosis.Variant = printing("1\n"), printing("2\n")
	for _, change := range changes {
		change(&s)
	}
	return s
}

// fakeCompiler has a plain lowering if it is given one.
type fakeCompiler struct {
	compiler.Compiler
	plain pipeline.Command
}

func (fakeCompiler) Product() toolchain.Product { return toolchain.Product{} }

func (fakeCompiler) Placements(context.Context, compiler.Job, compiler.Flags) iter.Seq2[lowering.Placement, error] {
	return nil
}

func (c fakeCompiler) Plain(context.Context, compiler.Job) (pipeline.Command, error) {
	return c.plain, nil
}

func (fakeCompiler) References(context.Context, compiler.Job, pipeline.Command) iter.Seq2[pipeline.Command, error] {
	return nil
}

func betweenToolchains(s *subject) { s.BaselineToolchain.Opt = "other-opt" }

func faulty(run *differential.Run) {
	run.Sanitized = sanitize.Result{Status: sanitize.Faulty, Fault: &sanitize.Fault{Op: "llvm.sdiv", What: "divides by zero"}}
}

func TestRemarks(t *testing.T) {
	one, two := []string{"-a"}, []string{"-a", "-b=n=1"}
	canonicalize := []string{"-canonicalize"}
	bothFaulty := func(s *subject) {
		faulty(&s.diagnosis.Baseline)
		faulty(&s.diagnosis.Variant)
	}
	rounded := func(s *subject) {
		s.diagnosis.Baseline, s.diagnosis.Variant = printing("1.00001\n"), printing("1.00002\n")
	}
	for _, c := range []struct {
		subject         subject
		x               Explanation
		replaced        string
		unconfirmed     bool
		remarks, advice []string
	}{
		{subject: miscompiled(), x: Explanation{Suspects: one, Rewrite: &Rewrite{Pass: "a"}}},
		{subject: miscompiled(), x: Explanation{Suspects: two}, remarks: []string{"The passes -a and -b=n=1 matter only together."}},
		{
			subject: miscompiled(), x: Explanation{Suspects: two}, unconfirmed: true,
			remarks: []string{"No shorter pipeline could be confirmed, so some of these passes may be needless."},
		},
		{
			subject: miscompiled(betweenToolchains), x: Explanation{Suspects: two},
			remarks: []string{"The toolchains differ in at least one of the passes -a and -b=n=1."},
		},
		{
			subject: miscompiled(bothFaulty), x: Explanation{Suspects: one},
			remarks: []string{"Both sides introduce undefined behaviour, so -a may only make it show."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: one, Rewrite: &Rewrite{Pass: "a", Scheduled: true}},
			remarks: []string{"The schedule is a part of the program, and may itself ask for something that changes the result."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: one, Rewrite: &Rewrite{Pass: "a", Lowered: true}},
			remarks: []string{"The IR could only be run through a plain lowering, so this rewrite may only trigger a fault in that."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: one, Rewrite: &Rewrite{Pass: "a", OutOfOrder: true}},
			remarks: []string{"The IR that -a is given cannot be run, so the rewrite is shown on IR from earlier in the pipeline."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: one, VariantPasses: two, Rewrite: &Rewrite{Pass: "b"}},
			remarks: []string{"The fault is in -b, and -a only decides whether it shows."},
		},
		{subject: miscompiled(), x: Explanation{Suspects: one, VariantPasses: one, Rewrite: &Rewrite{Pass: "part-of-a"}}},
		{
			subject: miscompiled(), x: Explanation{Suspects: canonicalize, Folding: true, WrongSide: BaselineSide},
			remarks: []string{"The flag only folds away what the baseline's passes get wrong."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: one, Folding: true, WrongSide: BaselineSide},
			remarks: []string{"-canonicalize does as well as -a, so the flag only folds away what the baseline's passes get wrong."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: canonicalize, Folding: true, Touched: []string{"a.b", "a.c"}},
			remarks: []string{"The fault is probably in the folding or canonicalization of a.b or a.c."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: one, Folding: true},
			remarks: []string{"-canonicalize does as well as -a, so the flag is only a trigger: " +
				"the fault is probably in the folding of an op."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: []string{"-test-a=n=1"}},
			remarks: []string{"-test-a is a test pass, which maintainers do not hold to the standard of others."},
			advice:  []string{"Report the bug with another pass if you can."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: canonicalize}, replaced: "-test-a",
			remarks: []string{"It was found with -test-a, a test pass, and -canonicalize shows the same."},
		},
		{
			subject: miscompiled(), x: Explanation{Suspects: one, Preparing: []string{"-b", "-c"}},
			remarks: []string{"Running -b -c only prepares the IR for -a."},
		},
		{
			subject: miscompiled(func(s *subject) { s.Flags = []pipeline.Pass{{Name: "a"}} }),
			x:       Explanation{Suspects: one, Preparing: []string{"-b"}},
			remarks: []string{"The bug is not shown on the program as it stands: -a is given the IR after -b."},
		},
		{
			subject: miscompiled(rounded), x: Explanation{Suspects: one},
			remarks: []string{"The outputs differ only within rounding, which a pass may be allowed to change."},
			advice:  []string{"--rtol ignores such differences."},
		},
	} {
		remarks, advice := c.subject.remarks(c.x, neededPasses{minimal: !c.unconfirmed, replaced: c.replaced})
		assert.ElementsMatch(t, c.remarks, remarks)
		assert.Equal(t, c.advice, advice)
	}
}

func onRelease(release int, outcome Outcome, baseline, variant string) otherRelease {
	seen := differential.Evidence{Baseline: printing(baseline), Variant: printing(variant)}
	return otherRelease{Release{Release: release, Outcome: outcome}, seen}
}

func TestAnotherReleaseIsHeldAgainstTheRightOutput(t *testing.T) {
	for want, other := range map[Outcome]otherRelease{
		SameOutput:       onRelease(22, SameOutput, "1\n", "1\n"),
		WrongOnBothSides: onRelease(22, SameOutput, "2\n", "2\n"),
		Reproduces:       onRelease(22, Reproduces, "1\n", "3\n"),
		OtherSideWrong:   onRelease(22, Reproduces, "2\n", "1\n"),
	} {
		assert.Equal(t, want, miscompiled().knowing(VariantSide, other).Outcome)
		assert.Equal(t, other.Outcome, miscompiled().knowing(UnknownSide, other).Outcome)
	}
}

func TestTheWrongSide(t *testing.T) {
	plainlyPrints := func(text string) func(*subject) {
		runner := pipeline.Stage{Tool: "echo", Runner: true, Args: []string{text}}
		return func(s *subject) { s.Compiler = fakeCompiler{plain: pipeline.Of(runner)} }
	}
	onlyVariantFaulty := func(s *subject) {
		s.diagnosis.Baseline.Sanitized.Status = sanitize.Clean
		faulty(&s.diagnosis.Variant)
	}
	baselineConforms := func(s *subject) { s.diagnosis.Baseline.Conforms = true }
	for name, c := range map[string]struct {
		subject subject
		change  *rewrite.Change
		others  []otherRelease
		wrong   Side
		grounds []string
	}{
		"no witness": {subject: miscompiled(), wrong: UnknownSide},
		"the verdict's own": {
			subject: miscompiled(func(s *subject) {
				s.diagnosis.InBaseline = true
				s.diagnosis.Blame = "It crashes."
			}),
			wrong: BaselineSide, grounds: []string{"It crashes."},
		},
		"the program as written": {
			subject: miscompiled(func(s *subject) { s.diagnosis.Variant.Conforms = true }),
			wrong:   BaselineSide, grounds: []string{"Run as written, with no pass at all, the program prints what the variant prints."},
		},
		"the IR before the rewrite": {
			subject: miscompiled(), change: &rewrite.Change{FromSource: true, Was: "1\n"},
			wrong: VariantSide, grounds: []string{"Run as written, with no pass at all, the program prints what the baseline prints."},
		},
		"IR that may be wrong already": {subject: miscompiled(), change: &rewrite.Change{Was: "1\n"}, wrong: UnknownSide},
		"a fault of the variant": {
			subject: miscompiled(onlyVariantFaulty), wrong: VariantSide,
			grounds: []string{"The baseline is free of undefined behaviour, but the variant is not: " +
				"in.mlir: the lowered program divides by zero."},
		},
		"a newer release": {
			subject: miscompiled(), others: []otherRelease{onRelease(22, SameOutput, "1\n", "1\n")},
			wrong: VariantSide, grounds: []string{"On MLIR 22 both sides print what the baseline prints here."},
		},
		"a newer baseline": {
			subject: miscompiled(), others: []otherRelease{onRelease(22, Reproduces, "2\n", "3\n")},
			wrong: BaselineSide, grounds: []string{"On MLIR 22 the baseline prints what the variant prints here."},
		},
		"a release does not overrule the program": {
			subject: miscompiled(baselineConforms), others: []otherRelease{onRelease(22, SameOutput, "2\n", "2\n")},
			wrong: VariantSide, grounds: []string{"Run as written, with no pass at all, the program prints what the baseline prints."},
		},
		"a release that lacks the pass": {
			subject: miscompiled(), others: []otherRelease{{Release: Release{Release: 22, Outcome: LacksPass}}}, wrong: UnknownSide,
		},
		"a third toolchain": {
			subject: miscompiled(betweenToolchains), others: []otherRelease{onRelease(22, SameOutput, "1\n", "1\n")}, wrong: UnknownSide,
		},
		"an older release": {
			subject: miscompiled(), others: []otherRelease{onRelease(20, SameOutput, "1\n", "1\n")}, wrong: VariantSide,
			grounds: []string{"The baseline prints the same on every release that runs it, and on MLIR 20 so does the variant."},
		},
		"an older release that may be wrong on both sides": {
			subject: miscompiled(), others: []otherRelease{onRelease(20, SameOutput, "2\n", "2\n")}, wrong: UnknownSide,
		},
		"a plain lowering": {
			subject: miscompiled(plainlyPrints("2")), wrong: BaselineSide,
			grounds: []string{"A plain lowering, with no optimisation, prints what the variant prints."},
		},
		"a plain lowering that shares the baseline's passes": {subject: miscompiled(plainlyPrints("1")), wrong: UnknownSide},
	} {
		t.Run(name, func(t *testing.T) {
			unusual := pipeline.Of(pipeline.Stage{Tool: "mlir-opt", Passes: []pipeline.Pass{{Name: "acme-fuse"}}})
			b, err := c.subject.weighSides(t.Context(), pipeline.Pair{Baseline: unusual}, c.change, c.others)
			require.NoError(t, err)
			assert.Equal(t, c.wrong, b.wrongSide())
			assert.Equal(t, c.grounds, b.grounds)
		})
	}
}

func TestTheEffectOfARewrite(t *testing.T) {
	for want, change := range map[string]rewrite.Change{
		"After it the program has undefined behaviour: it divides by zero.":                           {Fault: "it divides by zero"},
		"After it the IR does not verify, and later rewrites turn it into IR that does and is wrong.": {Invalid: true},
		"After it the program does not seem to end.":                                                  {Endless: true},
		"After it an assertion in the program fails.":                                                 {Aborts: true},
		"After it an extra 2 comes out.":                                                              {Was: "1\n", Is: "1\n2\n"},
		"After it the output ends before 2.":                                                          {Was: "1\n2\n", Is: "1\n"},
		"After it 2 comes out where 1 is right.": {
			Was:        "1\n",
			Is:         "2\n",
			FromSource: true,
		},
		"After it 2 comes out where 1 did before.": {Was: "1\n", Is: "2\n"},
	} {
		assert.Equal(t, want, effectOf(change))
	}
}

func TestTheNameOfARewrite(t *testing.T) {
	for want, r := range map[string]Rewrite{
		"transform.tile, in the schedule that -a runs": {Op: "transform.tile", Scheduled: true},
		"the folder of a.b, in -a":                     {Op: "a.b", Kind: FoldRewrite},
		"the pattern Sink on a.b, in -a":               {Op: "a.b", Kind: PatternRewrite, Pattern: "Sink"},
		"a pattern on a.b, in -a":                      {Op: "a.b", Kind: PatternRewrite},
		"-a on a.b":                                    {Op: "a.b", Kind: PassRewrite},
		"-a":                                           {Kind: PassRewrite},
	} {
		r.Pass = "a"
		assert.Equal(t, want, r.String())
	}
}

func TestHowAnotherReleaseDoes(t *testing.T) {
	failing := func(stderr string) differential.Evidence {
		ending := pipeline.Outcome{Result: toolchain.Result{Status: 1, Stderr: stderr}}
		return differential.Evidence{Baseline: printing("1\n"), Variant: differential.Run{Outcome: ending}}
	}
	same := differential.Evidence{Baseline: printing("1\n"), Variant: printing("1\n")}
	right := same
	right.Variant.Conforms = true
	alone := miscompiled(func(s *subject) { s.diagnosis.Reference = symptom.AsWritten })

	assert.Equal(t, Reproduces, miscompiled().releaseOutcome(same, true, true))
	assert.Equal(t, DoesNotParse, miscompiled().releaseOutcome(failing("error"), false, false))
	for _, c := range []struct {
		subject subject
		seen    differential.Evidence
		want    Outcome
	}{
		{miscompiled(), same, SameOutput},
		{miscompiled(), failing("Unknown command line argument"), LacksPass},
		{miscompiled(), failing("error"), Fails},
		{miscompiled(), differential.Evidence{Baseline: printing("1\n"), Variant: printing("3\n")}, Fails},
		{miscompiled(func(s *subject) { s.Verdict = verdict.Crash }), same, NoCrash},
		{miscompiled(func(s *subject) { s.diagnosis.Compiling = true }), same, NoError},
		{alone, right, RightOutput},
		{alone, same, Fails},
	} {
		assert.Equal(t, c.want, c.subject.releaseOutcome(c.seen, false, true))
	}
}

// phasedCompiler fails in its flow phase, and its commands diverge in its stream phase.
type phasedCompiler struct{ fakeCompiler }

func (phasedCompiler) FailingPhase(context.Context, compiler.Job, pipeline.Command) (string, error) {
	return "flow", nil
}

func (phasedCompiler) FailingPass(context.Context, compiler.Job, pipeline.Command) (string, error) {
	return "outline", nil
}

func (phasedCompiler) Snapshots(context.Context, compiler.Job, pipeline.Command) iter.Seq2[compiler.Snapshot, error] {
	return func(func(compiler.Snapshot, error) bool) {}
}

func (phasedCompiler) DivergingPhase(context.Context, compiler.Job, pipeline.Pair) (string, error) {
	return "stream", nil
}

func (phasedCompiler) OwnFlags(_, _ pipeline.Command) []string { return []string{"--tile"} }

func TestCommandsThatAreNoPlainPipes(t *testing.T) {
	phased := func(s *subject) { s.Compiler = phasedCompiler{} }
	compiling := func(s *subject) { s.diagnosis.Compiling = true }
	hangs := func(s *subject) { s.diagnosis.Variant.Crash = &outcome.Signature{Hang: true} }
	for _, c := range []struct {
		subject           subject
		suspects, remarks []string
	}{
		{miscompiled(phased), []string{"--tile"}, []string{"The first phase after which the IR of the two commands differs is stream."}},
		{miscompiled(phased, compiling), []string{"-outline"}, []string{"The first phase that fails is flow."}},
		{miscompiled(phased, compiling, hangs), []string{"--tile"}, nil},
	} {
		why, err := c.subject.byPhases(t.Context())
		require.NoError(t, err)
		assert.Equal(t, c.suspects, why.Explanation.Suspects)
		assert.Equal(t, c.remarks, why.Explanation.Remarks)
	}

	why, err := miscompiled().byPhases(t.Context())
	require.NoError(t, err)
	assert.Equal(t, Why{Missing: NotPlainPipes}, why)
}
