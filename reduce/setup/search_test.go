package setup

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples/toy"
	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/task"
)

// functions returns a module of functions of one argument, and no @main.
func functions(names ...string) string {
	text := "\"builtin.module\"() ({\n"
	for _, name := range names {
		text += fmt.Sprintf(`  "func.func"() <{function_type = (i32) -> i32, sym_name = %q}> ({
  ^bb0(%%x: i32):
    %%twice = "arith.addi"(%%x, %%x) : (i32, i32) -> i32
    "func.return"(%%twice) : (i32) -> ()
  }) : () -> ()
`, name)
	}
	return text + "}) : () -> ()\n"
}

func TestTheChoiceAmongSetups(t *testing.T) {
	expecting := func(text string, request task.Request) task.Request {
		request.Expected = &text
		return request
	}
	otherwise := func(request task.Request, others ...task.Request) task.Request {
		request.Otherwise = others
		return request
	}
	quotingAssertion := withCommands(t, "-lower", "-cse -lower")
	quotingAssertion.QuotesAssertion = true
	regression := withCommands(t, "-old", "-new")
	regression.BaselineRelease, regression.VariantRelease = 21, 22
	traps := func(a *Attempt) {
		a.Diagnosis.Baseline.Crash = &outcome.Signature{Signal: "SIGSEGV"}
		a.Diagnosis.Passed = []symptom.Check{symptom.Rules}
	}
	dividesByZero := func(a *Attempt) {
		a.Diagnosis.Baseline.Sanitized.Fault = &sanitize.Fault{Op: "arith.divsi", What: "divides by zero"}
	}
	onOther := func(a *Attempt) { a.BaselineToolchain = *a.Good }
	wrong, crash := gives(verdict.WrongCode, prints("1\n", "2\n")), gives(verdict.Crash)

	for name, c := range map[string]struct {
		request  task.Request
		releases []int
		rulings  map[string]ruling

		asked   []string // if not nil
		chosen  string
		verdict verdict.Kind
		notes   []string
	}{
		"the first bug ends the search": {
			request: withCommands(t, "-lower", "-cse -lower"), releases: []int{22, 21, 20},
			rulings: map[string]ruling{"21 -lower | -cse -lower": wrong},
			asked:   []string{"22 -lower | -cse -lower", "21 -lower | -cse -lower"},
			chosen:  "21 -lower | -cse -lower", verdict: verdict.WrongCode,
			notes: []string{"Not on MLIR 22: same."},
		},
		"a toolchain that could not check is not said to lack the bug": {
			request: withCommands(t, "-lower", "-cse -lower"), releases: []int{22, 21},
			rulings: map[string]ruling{"21 -lower | -cse -lower": gives(verdict.Inconclusive)},
			chosen:  "22 -lower | -cse -lower", verdict: verdict.NotReproduced,
			notes: []string{"Not checked on MLIR 21: inconclusive."},
		},
		"every toolchain gets the first place before any gets the second": {
			request: withFlag(t, sum), releases: []int{22, 21},
			rulings: map[string]ruling{"21 -lower | -cse -lower ?": wrong, "22 -lower | -lower -cse ?": wrong},
			asked:   []string{"22 -lower | -cse -lower ?", "21 -lower | -cse -lower ?"},
			chosen:  "21 -lower | -cse -lower ?", verdict: verdict.WrongCode,
		},
		"an allowed difference hides no bug at a later place": {
			request: withFlag(t, sum), releases: []int{22},
			rulings: map[string]ruling{
				"22 -lower | -cse -lower ?": gives(verdict.AllowedDifference, disputed),
				"22 -lower | -lower -cse ?": wrong,
			},
			chosen: "22 -lower | -lower -cse ?", verdict: verdict.WrongCode,
		},
		"a difference that may hide a bug says more than an allowed one": {
			request: withFlag(t, sum), releases: []int{22},
			rulings: map[string]ruling{
				"22 -lower | -cse -lower ?": gives(verdict.AllowedDifference, disputed),
				"22 -lower | -lower -cse ?": gives(verdict.Inconclusive, disputed),
			},
			chosen: "22 -lower | -lower -cse ?", verdict: verdict.Inconclusive,
		},
		"one place is judged in full if no guess shows anything": {
			request: withFlag(t, sum), releases: []int{22},
			asked:  []string{"22 -lower | -cse -lower ?", "22 -lower | -lower -cse ?", "22 -lower | -cse -lower"},
			chosen: "22 -lower | -cse -lower", verdict: verdict.NotReproduced,
			notes: []string{"The flag was tried at 2 places; the commands show one of them."},
		},
		"a later reading of a report": {
			request: otherwise(withCommands(t, "-a", "-b"), withCommands(t, "-a", "-c"), withCommands(t, "-a", "-d")), releases: []int{22},
			rulings: map[string]ruling{"22 -a | -c": crash},
			asked:   []string{"22 -a | -b", "22 -a | -c"},
			chosen:  "22 -a | -c", verdict: verdict.Crash,
		},
		"the likeliest reading stands if none shows anything": {
			request: otherwise(withCommands(t, "-a", "-b"), withCommands(t, "-a", "-c")), releases: []int{22},
			rulings: map[string]ruling{"22 -a | -b": gives(verdict.Inconclusive)},
			chosen:  "22 -a | -b", verdict: verdict.Inconclusive,
		},
		"a bug in a later part of a lit test": {
			request: withFlag(t, sum+"// -----\n"+sum), releases: []int{22},
			rulings: map[string]ruling{"22 -lower | -cse -lower line 14 ?": wrong},
			chosen:  "22 -lower | -cse -lower line 14 ?", verdict: verdict.WrongCode,
			notes: []string{"This is the part of in.mlir that starts at line 14."},
		},
		"no bug in any part": {
			request: withFlag(t, sum+"// -----\n"+sum+"// -----\nfunc.func @custom() {\n  return\n}\n"), releases: []int{22},
			rulings: map[string]ruling{"22 -lower | -cse -lower line 14 ?": gives(verdict.AllowedDifference, disputed)},
			chosen:  "22 -lower | -cse -lower line 14 ?", verdict: verdict.AllowedDifference,
			notes: []string{"Each part of the file was tried, and one is shown: 1 with an allowed difference, 2 with no difference."},
		},
		"a bug in a later function": {
			request: withFlag(t, functions("f", "g")), releases: []int{22},
			rulings: map[string]ruling{"22 -lower | -cse -lower @g ?": wrong},
			chosen:  "22 -lower | -cse -lower @g ?", verdict: verdict.WrongCode,
		},
		"generated inputs are not held against a function": {
			request: withFlag(t, functions("f")), releases: []int{22},
			rulings: map[string]ruling{"22 -lower | -cse -lower @f ?": gives(verdict.UndefinedInput)},
			chosen:  "22 |", verdict: verdict.Inconclusive,
		},
		"one command is held against a reference": {
			request: withCommands(t, "", "-cse -lower"), releases: []int{22},
			rulings: map[string]ruling{"22 | -cse -lower": wrong, "22 -plain | -cse -lower ?": wrong},
			chosen:  "22 -plain | -cse -lower ?", verdict: verdict.WrongCode,
		},
		"a reference that is wrong itself is none": {
			request: withCommands(t, "", "-cse -lower"), releases: []int{22},
			rulings: map[string]ruling{"22 -plain | -cse -lower ?": gives(verdict.WrongCode, baselineDeviates)},
			chosen:  "22 | -cse -lower", verdict: verdict.NotReproduced,
		},
		"a command that prints what the program means needs no reference": {
			request: withCommands(t, "", "-cse -lower"), releases: []int{22},
			rulings: map[string]ruling{"22 | -cse -lower": variantConforms},
			asked:   []string{"22 | -cse -lower"},
			chosen:  "22 | -cse -lower", verdict: verdict.NotReproduced,
		},
		"a baseline that crashes a defined program is shown alone": {
			request: withCommands(t, "-lower", "-cse -lower"), releases: []int{22},
			rulings: map[string]ruling{"22 -lower | -cse -lower": gives(verdict.Inconclusive, traps), "22 | -lower": crash},
			chosen:  "22 | -lower", verdict: verdict.Crash,
			notes: []string{BaselineShownAlone.String()},
		},
		"a bug that both sides share shows against another release": {
			request: withCommands(t, "-lower", "-cse -lower"), releases: []int{22, 21},
			rulings: map[string]ruling{"22 -lower | -cse -lower": prints("2\n", "2\n"), "22 elsewhere -cse -lower | -cse -lower": wrong},
			chosen:  "22 elsewhere -cse -lower | -cse -lower", verdict: verdict.WrongCode,
			notes: []string{"On MLIR 22 the sides agree, but MLIR 21 prints something else, so that is the baseline."},
		},
		"an expected text is the last reference": {
			request: expecting("2\n", withCommands(t, "-lower", "-cse -lower")), releases: []int{22},
			rulings: map[string]ruling{"22 text | -cse -lower": wrong},
			asked:   []string{"22 -lower | -cse -lower", "22 | -cse -lower", "22 -plain | -cse -lower ?", "22 text | -cse -lower"},
			chosen:  "22 text | -cse -lower", verdict: verdict.WrongCode,
		},
		"an expected text does not overrule what the program means": {
			request: expecting("2\n", withCommands(t, "-lower", "-cse -lower")), releases: []int{22},
			rulings: map[string]ruling{
				"22 | -cse -lower":      func(a *Attempt) { a.Diagnosis.Meaning = new("1\n") },
				"22 text | -cse -lower": wrong,
			},
			chosen: "22 | -cse -lower", verdict: verdict.NotReproduced,
			notes: []string{ExpectedIsNotMeaning.String()},
		},
		"a regression is tried on the releases that it names": {
			request: regression, releases: []int{20, 21, 22},
			asked:  []string{"22 elsewhere -old | -new"},
			chosen: "22 elsewhere -old | -new", verdict: verdict.NotReproduced,
		},
		"the toolchain that goes wrong is the variant": {
			request: regression, releases: []int{21, 22},
			rulings: map[string]ruling{
				"22 elsewhere -old | -new": gives(verdict.WrongCode, variantConforms, onOther),
				"21 elsewhere -new | -old": wrong,
			},
			chosen: "21 elsewhere -new | -old", verdict: verdict.WrongCode,
			notes: []string{"It is MLIR 21 that prints what the program as written does not, so that is the variant."},
		},
		"a build without assertions cannot clear one": {
			request: quotingAssertion, releases: []int{22},
			chosen: "22 -lower | -cse -lower", verdict: verdict.Inconclusive,
		},
		"a bug beside a fault": {
			request: withFlag(t, toy.Program("arith.divsi", 7, 0)), releases: []int{22},
			rulings: map[string]ruling{
				"22 -lower | -cse -lower ?":          gives(verdict.UndefinedInput, prints("1\n", "2\n"), dividesByZero),
				"22 -lower | -cse -lower repaired ?": wrong,
			},
			chosen: "22 -lower | -cse -lower repaired ?", verdict: verdict.WrongCode,
			notes: []string{
				"The input also has undefined behaviour, which this bug does not need and which was taken out: in.mlir: " +
					"arith.divsi divides by zero.",
			},
		},
		"a difference that needs the fault": {
			request: withFlag(t, toy.Program("arith.divsi", 7, 0)), releases: []int{22},
			rulings: map[string]ruling{"22 -lower | -cse -lower ?": gives(verdict.UndefinedInput, prints("1\n", "2\n"), dividesByZero)},
			chosen:  "22 -lower | -cse -lower ?", verdict: verdict.UndefinedInput,
		},
	} {
		t.Run(name, func(t *testing.T) {
			search, judge := fakeSearch(t, c.rulings, c.releases...)
			found, err := search.Find(t.Context(), c.request)
			require.NoError(t, err)
			assert.Equal(t, c.chosen, labelOf(found.Setup), "of %q", judge.asked)
			assert.Equal(t, c.verdict, found.Verdict)
			assert.Equal(t, c.notes, textsOf(found.AllNotes()))
			if c.asked != nil {
				assert.Equal(t, c.asked, judge.asked)
			}
		})
	}
}

func TestALoweringThatHasTheFlagTooIsShownAlone(t *testing.T) {
	search, _ := fakeSearch(t, map[string]ruling{"22 -cse | -cse -cse": baselineDeviates, "22 | -cse": gives(verdict.WrongCode)}, 22)
	search.Compilers = compilers.Table{fakeCompiler{t: t, lowering: "-cse"}}
	found, err := search.Find(t.Context(), withFlag(t, sum))
	require.NoError(t, err)
	assert.Equal(t, verdict.WrongCode, found.Verdict)
	assert.Equal(t, []verdict.Note{LoweringSharesPass}, found.AllNotes())
}

func TestAFlagThatHasNoPlace(t *testing.T) {
	stuck := func(stderr string, unreadable bool) error {
		ending := pipeline.Outcome{Tool: "mlir-opt", Result: toolchain.Result{Status: 1, Stderr: stderr}}
		return &lowering.StuckError{Doing: "lowering", Outcome: ending, Unreadable: unreadable}
	}
	for name, c := range map[string]struct {
		why     error
		verdict verdict.Kind
		isError bool
	}{
		"it changes nothing":      {lowering.ErrNoEffect, verdict.NotReproduced, false},
		"nothing can be run":      {lowering.ErrNotRunnable, verdict.Inconclusive, false},
		"no lowering":             {stuck("error: failed to legalize", false), verdict.Inconclusive, false},
		"the program is not read": {stuck("error: expected type", true), verdict.Inconclusive, false},
		"the tool lacks it":       {stuck("Unknown command line argument", false), verdict.NotReproduced, true},
		"the disk is full":        {errors.New("no space left on device"), verdict.NotReproduced, true},
	} {
		t.Run(name, func(t *testing.T) {
			search, _ := fakeSearch(t, nil, 22)
			search.Compilers = compilers.Table{fakeCompiler{t: t, stuck: c.why}}
			found, err := search.Find(t.Context(), withFlag(t, sum))
			assert.Equal(t, c.isError, err != nil, err)
			assert.Equal(t, c.verdict, found.Verdict)
			assert.Nil(t, found.Diagnosis)
		})
	}
}

func TestAProgramThatTheFlagLeavesAloneIsCheckedOnceForUndefinedBehaviour(t *testing.T) {
	for ruled, want := range map[verdict.Kind]verdict.Kind{
		verdict.UndefinedInput: verdict.UndefinedInput,
		verdict.NotReproduced:  verdict.NotReproduced,
		verdict.WrongCode:      verdict.NotReproduced, // that would be the lowering's, and not what was asked about
	} {
		search, judge := fakeSearch(t, map[string]ruling{"22 -plain | -plain": gives(ruled)}, 22, 21)
		search.Compilers = compilers.Table{fakeCompiler{t: t, stuck: lowering.ErrNoEffect}}
		found, err := search.Find(t.Context(), withFlag(t, sum))
		require.NoError(t, err)
		assert.Equal(t, want, found.Verdict)
		assert.Equal(t, []string{"22 -plain | -plain"}, judge.asked)
	}
}

func TestRequestsThatAreRefused(t *testing.T) {
	for want, change := range map[string]func(*task.Request, *task.Options){
		"say what shows the bug":      func(r *task.Request, _ *task.Options) { r.Flags = nil },
		"--test does not go with":     func(r *task.Request, _ *task.Options) { r.Script = []string{"true"} },
		"--flag makes the variant":    func(r *task.Request, _ *task.Options) { r.Variant = toy.Command(t, "") },
		"--baseline needs --variant":  func(r *task.Request, _ *task.Options) { r.Flags, r.Baseline = nil, toy.Command(t, "") },
		"holds no operations":         func(r *task.Request, _ *task.Options) { r.Program = "// nothing\n" },
		"full of NUL bytes":           func(r *task.Request, _ *task.Options) { r.Program = "m\x00o\x00d\x00" },
		"no func.func with a body":    func(r *task.Request, _ *task.Options) { r.Entry = "absent" },
		"no MLIR toolchain was found": func(_ *task.Request, o *task.Options) { o.Toolchains = nil },
		"--good names the only":       func(_ *task.Request, o *task.Options) { o.Good = &o.Toolchains[0] },
		"MLIR 18 is not supported":    func(_ *task.Request, o *task.Options) { o.Toolchains[0].Release = 18 },
		"compares MLIR 22 with 19": func(r *task.Request, _ *task.Options) {
			r.VariantRelease = 22
			r.BaselineRelease = 19
		},
		"the request's own objection": func(r *task.Request, _ *task.Options) {
			r.Vet = func(*mlirtext.Module) error { return errors.New("the request's own objection") }
		},
		task.ErrUnsafeToRun.Error(): func(r *task.Request, _ *task.Options) {
			r.Vet = func(*mlirtext.Module) error { return task.ErrUnsafeToRun }
		},
	} {
		t.Run(want, func(t *testing.T) {
			search, _ := fakeSearch(t, nil, 22)
			request := withFlag(t, sum)
			change(&request, &search.Options)
			_, err := search.Find(t.Context(), request)
			assert.ErrorContains(t, err, want)
		})
	}
}

func TestAProgramThatIsUnsafeToRunIsStillCompiled(t *testing.T) {
	search, _ := fakeSearch(t, map[string]ruling{"22 -a | -b": gives(verdict.Crash)}, 22)
	request := withCommands(t, "-a", "-b")
	request.Vet = func(*mlirtext.Module) error { return task.ErrUnsafeToRun }
	found, err := search.Find(t.Context(), request)
	require.NoError(t, err)
	assert.Equal(t, verdict.Crash, found.Verdict)
	assert.False(t, found.Commands.Baseline.MayRun() || found.Commands.Variant.MayRun())
}

func TestMalformedTextIsOnlyOfInterestIfItCrashes(t *testing.T) {
	request := withCommands(t, "-a", "-b")
	request.Program = strings.TrimSuffix(sum, "}) : () -> ()\n")
	search, judge := fakeSearch(t, nil, 22)
	_, err := search.Find(t.Context(), request)
	require.ErrorContains(t, err, "in.mlir:")

	judge.rulings = map[string]ruling{"22 -a | -b": gives(verdict.Crash)}
	found, err := search.Find(t.Context(), request)
	require.NoError(t, err)
	assert.Equal(t, verdict.Crash, found.Verdict)
}

type endlessJudge struct{}

func (endlessJudge) Diagnose(ctx context.Context, _ Setup) (Attempt, error) {
	<-ctx.Done()
	return Attempt{}, ctx.Err()
}

func TestNoTimeIsNoVerdict(t *testing.T) {
	search, _ := fakeSearch(t, nil, 22)
	search.Judge, search.Options.MaxTime, search.Options.Started = endlessJudge{}, time.Millisecond, time.Now()
	ctx, cancel := search.Options.WithinBudget(t.Context(), 1)
	defer cancel()
	found, err := search.Find(ctx, withCommands(t, "-a", "-b"))
	require.NoError(t, err)
	assert.Equal(t, verdict.Inconclusive, found.Verdict)
	assert.True(t, found.OutOfTime)
}

func TestTheWorstFunctionIsShown(t *testing.T) {
	everWorse := []Inspection{
		{Status: Clean, Harness: &Harness{}},
		{Status: Clean, Reason: "it aborts"},
		{Status: Clean, Unchecked: "acme.op has no rule"},
		{Status: Clean, Harness: &Harness{Dropped: 1}},
		{Status: Clean, Introduced: &Fault{}},
		{Status: Unknown},
		{Status: Faulty, Fault: &Fault{}},
	}
	finds := func(inspection Inspection) ruling {
		return func(a *Attempt) {
			inspection.Functions = 1
			a.Inspection = &inspection
			if inspection.Fault != nil {
				a.Verdict = verdict.UndefinedInput
			}
		}
	}
	search, judge := fakeSearch(t, nil, 22)
	for i, worse := range everWorse[1:] {
		for _, pair := range [][2]Inspection{{everWorse[i], worse}, {worse, everWorse[i]}} {
			judge.rulings = map[string]ruling{"22 | @f": finds(pair[0]), "22 | @g": finds(pair[1])}
			judge.asked = nil
			worst, err := search.Inspect(t.Context(), task.Request{Name: "in.mlir", Program: functions("f", "g")})
			require.NoError(t, err)
			worse.Functions = len(judge.asked)
			assert.Equal(t, worse, *worst.Inspection)
		}
	}
}
