package symptom

import (
	"time"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
)

// Tally is how often a bug has shown in the runs of one program.
type Tally struct {
	Shown []*Run
	Runs  int
}

// Flaky reports whether some run did not show the bug.
func (t Tally) Flaky() bool { return len(t.Shown) < t.Runs }

// mostLeftOut is how many runs that the machine has cut short are not held against a bug.
const mostLeftOut = 2

func disturbed(o outcome.Outcome) bool { return o.Problem == outcome.Crashed && fromOutside(o.Crash) }

// Tally matches each run, unless one of them needs more first.
func (b Bug) Tally(runs []*Run) (Tally, Plan) {
	t := Tally{Runs: len(runs)}
	for _, run := range runs {
		switch answer, plan := b.Ask(run); {
		case answer.Open():
			return t, plan
		case answer.Yes():
			t.Shown = append(t.Shown, run)
		case len(runs)-t.Runs < mostLeftOut && (disturbed(run.Baseline) || disturbed(run.Variant)):
			t.Runs--
		}
	}
	return t, Plan{}
}

// Weight is what a tally amounts to.
type Weight int

// The weights.
const (
	Undecided   Weight = iota // more runs will tell
	Established               // the program shows the bug
	Accident                  // it showed once, and never again
	Doubtful                  // it showed again, but too seldom to tell from chance
)

// standard is the evidence that a bug needs.
type standard struct {
	steady int // runs, if each shows it
	flaky  int // runs that show it, if some do not; 0 if no number will do
	// least is the runs after which an accident is given up, and on which a figure for a flaky bug rests.
	least, most int
}

var (
	// The interpreter has found the fault, or has repeated both sides on code that was compiled apart.
	proven = standard{steady: 1, flaky: 1, least: 8, most: 8}
	// Only the bad side can be to blame.
	oneSided = standard{steady: 2, flaky: 2, least: 8, most: 8}
	// The program itself may be flaky, and then goes wrong on either side with the same chance.
	// That it does so seven times in the variant and never in the baseline has a chance of 1 in 128.
	twoSided = standard{steady: 4, flaky: 7, least: 8, most: 32}
	// A program that computes with addresses is likely to be flaky, so chance is left only 1 in 65,536.
	byAddress = standard{steady: 8, flaky: 16, least: 16, most: 64}
	// A busy machine causes hangs and kills too, so they count only if every run has them.
	hang   = standard{steady: 2, least: 3, most: 4}
	killed = standard{steady: 3, least: 3, most: 4}
)

// SlowRun is the time from which runs are spared. Those that show a program to be defined then also count as evidence that it is not flaky.
const SlowRun = time.Second

func repeatsItself(o outcome.Outcome) bool {
	same, changed := perturbations(o, output.Tolerance{})
	return len(same) >= 2 && len(changed) == 0
}

func (b Bug) standard(shown *Run) standard {
	switch good, bad := shown.Sides(b.Bad); {
	case b.Verdict == verdict.UndefinedInput &&
		good.Fault() != nil, b.Verdict == verdict.AllowedDifference, determinate(*good) && bad.Corroborated && determinate(*bad):
		return proven
	case bad.Problem == outcome.Crashed && bad.Crash.Hang:
		return hang
	case bad.Problem == outcome.Crashed && fromOutside(bad.Crash):
		return killed
	case b.Compiling, b.Varies, b.Stepwise, determinate(*good):
		return oneSided
	case good.Interpreted.UsesAddresses:
		return byAddress
	case good.Slowest >= SlowRun && repeatsItself(*good):
		return oneSided
	}
	return twoSided
}

// Weigh says what a tally with at least one run that shows the bug amounts to.
func (b Bug) Weigh(t Tally) Weight {
	s, shown := b.standard(t.Shown[0]), len(t.Shown)
	switch {
	case !t.Flaky() && shown >= s.steady:
		return Established
	case !t.Flaky() || t.Runs < s.least:
		return Undecided
	case s.flaky > 0 && shown >= s.flaky:
		return Established
	case shown == 1:
		return Accident
	case t.Runs < s.most:
		return Undecided
	}
	return Doubtful
}

// Attempts is how many runs a candidate gets to show the bug once, given the input's tally.
func (b Bug) Attempts(input Tally) int {
	const most = 16
	if input.Flaky() && len(input.Shown) > 0 {
		return min(most, 3*input.Runs/len(input.Shown)) // this misses about one in twenty
	}
	// Garbage may be the right answer by chance. What has come out so many times over is no such garbage.
	outputs, doubted := map[string]bool{}, false
	for _, run := range input.Shown {
		_, bad := run.Sides(b.Bad)
		outputs[bad.Stdout], doubted = true, doubted || bad.Succeeded() && !bad.Corroborated
	}
	if doubted && (len(outputs) > 1 || len(input.Shown) < twoSided.steady) {
		return 2
	}
	return 1
}

// MayShowAgain reports whether a run that does not show the bug may be down to chance, rather than to the program.
func (b Bug) MayShowAgain(run *Run) bool {
	good, bad := run.Sides(b.Bad)
	refused := func(o *outcome.Outcome) bool { return o.Problem != outcome.None && o.Problem != outcome.Crashed }
	if refused(good) || refused(bad) || good.Crash.Hang || bad.Crash.Hang {
		return false
	}
	return good.Fault() == nil || b.Verdict == verdict.UndefinedInput
}
