package differential

import (
	"context"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
)

// Test is the [interestingness.Test] for the bug of a [Diagnosis]. Shortcuts filter
// candidates and the exact commands confirm them, both by the same symptom.
type Test struct {
	diagnosis Diagnosis
	bug       symptom.Bug
	filter    filter
	control   string // a program that is known to be interesting
	// misled is set once a shortcut has been wrong. From then on wins are confirmed at once.
	misled bool
	// secondLooks counts the runs of the control that [Test.widen] has made.
	secondLooks int
	// forecasts holds what the interpreter made of the latest winners, on the baseline and on the variant.
	forecasts map[string][2]sanitize.Result

	// The latest programs that the exact commands have accepted: any, and those that the search may go back to.
	accepted, confirmed evidenceLog
}

// New returns the test for a diagnosis whose kind is reproduced.
func New(d Diagnosis) *Test {
	t := &Test{diagnosis: d, bug: d.found.Bug, control: d.input}
	// A long program is not lowered in steps, since the proof of those would take a run.
	t.filter = filter{batchers: d.batchers, commands: d.Commands, shortcuts: shortcutsFor(d), stepsFailed: d.long}
	return t
}

// Start chooses the shortcuts, and returns the text to reduce: the input's generic form if that shows the same, or else the input.
func (t *Test) Start(ctx context.Context) (string, error) {
	d := t.diagnosis
	shortcuts := t.filter.shortcuts
	for try := 0; d.Generic != "" && try < t.triesInGenericForm(); try++ {
		t.control, t.filter.shortcuts = d.Generic, shortcuts
		var started *symptom.Run
		if try == 0 && d.previewed != nil && d.Kind != verdict.UndefinedInput {
			started = new(*d.previewed)
			if input := d.found.Typical.Baseline; input.Lacks(outcome.Examine) == 0 && input.Written.Clean() {
				started.Baseline.Written = input.Written // the generic form is the same program
				started.Baseline.Done |= outcome.Examine
			}
		}
		if err := t.prove(ctx, started); err != nil || t.filter.proven {
			return d.Generic, err
		}
		if result, err := t.judge(ctx, d.Generic); err != nil || result.Wins() {
			return d.Generic, err
		}
	}
	t.control, t.filter.shortcuts = d.input, shortcutsFor(d)
	return d.input, t.prove(ctx, nil)
}

// triesInGenericForm allows for a crash that corrupts the heap, and so does not show in every run. Far fewer edits apply in custom form.
func (t *Test) triesInGenericForm() int {
	const forCrash = 4
	if crash := t.diagnosis.Of(t.diagnosis.Bad()).Crash; t.bug.Compiling && crash != nil && !crash.Hang {
		return forCrash
	}
	return 1
}

func (t *Test) prove(ctx context.Context, started *symptom.Run) (err error) {
	var run *symptom.Run
	t.bug, run, err = t.filter.prove(ctx, t.bug, t.control, started)
	if run != nil {
		t.remember(run)
	}
	return err
}

func (t *Test) remember(winners ...*symptom.Run) {
	if len(winners) > 0 {
		t.forecasts = map[string][2]sanitize.Result{}
	}
	for _, run := range winners {
		t.forecasts[run.Baseline.Program] = [2]sanitize.Result{run.Baseline.Interpreted, run.Variant.Interpreted}
	}
}

// Shortcuts names the shortcuts that are in use.
func (t *Test) Shortcuts() []string { return t.filter.names() }

// Check implements [interestingness.Test].
func (t *Test) Check(ctx context.Context, programs []string) ([]interestingness.Verdict, error) {
	filtered, err := t.filtered(ctx, programs)
	if err != nil || filtered != nil && !t.misled {
		return filtered, err
	}
	workers := t.diagnosis.config.Pool.Jobs()
	if !t.bug.Compiling {
		workers = (workers + 1) / 2 // one candidate's two commands keep two jobs busy
	}
	return together.UntilWin(ctx, workers, len(programs), func(ctx context.Context, i int) (interestingness.Verdict, error) {
		if filtered != nil && (filtered[i] == interestingness.Uninteresting || filtered[i] == interestingness.Invalid) {
			return filtered[i], nil
		}
		return t.judge(ctx, programs[i])
	})
}

// filtered returns the shortcuts' verdicts, or nil if there are no shortcuts.
func (t *Test) filtered(ctx context.Context, programs []string) ([]interestingness.Verdict, error) {
	if !t.filter.proven {
		if err := t.prove(ctx, nil); err != nil || !t.filter.proven {
			return nil, err
		}
	}
	inSteps, err := t.filter.inSteps(ctx, t.bug, t.control, programs)
	if err != nil || len(programs) == 0 {
		return nil, err
	}
	runs := make([]*symptom.Run, len(programs))
	for i, program := range programs {
		runs[i] = symptom.RunOf(program)
	}
	verdicts, err := t.filter.check(ctx, t.bug, inSteps, runs)
	if err != nil {
		return nil, err
	}
	if widened, err := t.widen(ctx, runs); err != nil {
		return nil, err
	} else if widened {
		return t.filtered(ctx, programs)
	}
	var winners []*symptom.Run
	for i, result := range verdicts {
		if result.Wins() {
			winners = append(winners, runs[i])
		}
	}
	t.remember(winners...)
	return verdicts, nil
}

// widen finds out whether the place of a crash is chance, which the input's first few runs need not have shown.
// For each candidate that has crashed elsewhere it runs the control once more, and reports whether that did so too.
func (t *Test) widen(ctx context.Context, candidates []*symptom.Run) (bool, error) {
	const mostSecondLooks = 32
	var looks []*symptom.Run
	var tasks []together.Task
	for _, candidate := range candidates {
		if symptom.CrashesElsewhere(t.bug, candidate) && t.secondLooks < mostSecondLooks {
			look := symptom.RunOf(t.control)
			t.secondLooks++
			looks, tasks = append(looks, look), append(tasks, func(ctx context.Context) error {
				_, err := t.diagnosis.exact().judge(ctx, t.bug, false, look)
				return err
			})
		}
	}
	if err := together.Run(ctx, tasks...); err != nil {
		return false, err
	}
	for _, look := range looks {
		if symptom.CrashesElsewhere(t.bug, look) {
			t.bug = symptom.Covering(t.bug, look)
			return true, nil
		}
	}
	return false, nil
}

// Confirm implements [interestingness.Test], with the user's exact commands.
func (t *Test) Confirm(ctx context.Context, program string) (bool, error) {
	result, err := t.judge(ctx, program)
	if evidence, ok := t.accepted.find(program); ok && result.Wins() {
		t.control = program
		t.confirmed.add(program, evidence)
	} else if err == nil {
		t.Distrust()
	}
	return result.Wins(), err
}

// Distrust says that a program which [Test.Check] has accepted does not show the bug. From then on it takes more care.
func (t *Test) Distrust() {
	t.misled = true
	t.filter.verify = true
}

// judge is the test without any shortcut.
func (t *Test) judge(ctx context.Context, program string) (interestingness.Verdict, error) {
	run, forecast := symptom.RunOf(program), t.forecasts[program]
	reuseInterpreted(run, forecast[0], forecast[1], true)
	exact := t.diagnosis.exact()
	if !t.bug.Compiling && !t.diagnosis.Commands.Variant.Plain() { // a broken rule spares commands that cost far more
		if err := side.Complete(ctx, exact.baseline, outcome.Examine, &run.Baseline); err != nil {
			return interestingness.Untested, err
		}
	}
	result, evidence, err := t.attempt(ctx, exact, t.bug, run)
	if err != nil || !result.Wins() {
		return result, err
	}
	// A compiler need not verify what it reads. Most do, so only a win is worth the process.
	if d := t.diagnosis; d.Generic != "" && d.Commands.Variant.CompilesThenRuns() {
		if printed, err := d.Opt().Print(ctx, d.config.Pool, program, d.Timeout); printed == "" {
			return interestingness.Invalid, err
		}
	}
	t.accepted.add(program, evidence)
	return interestingness.Confirmed, nil
}

// attempt runs a program until it shows a bug, or has had as many chances as the input calls for.
func (t *Test) attempt(ctx context.Context, s sides, bug symptom.Bug, run *symptom.Run) (interestingness.Verdict, Evidence, error) {
	for tally := (symptom.Tally{Runs: 1}); ; tally.Runs++ {
		verdicts, err := s.judge(ctx, bug, false, run)
		if verdicts[0].Wins() {
			tally.Shown = []*symptom.Run{run}
		}
		if err != nil || verdicts[0].Wins() || !bug.MayShowAgain(run) || tally.Runs >= bug.Attempts(t.diagnosis.found.Tally) {
			return verdicts[0], evidenceOf(bug, tally, run, t.diagnosis.config.Tolerance), err
		}
		if run, err = t.repeat(ctx, s, run); err != nil {
			return interestingness.Untested, Evidence{}, err
		}
	}
}

func (t *Test) repeat(ctx context.Context, s sides, earlier *symptom.Run) (*symptom.Run, error) {
	if t.bug.Compiling {
		run := symptom.RunOf(earlier.Baseline.Program)
		run.Baseline.Generic, run.Variant.Generic = earlier.Baseline.Generic, earlier.Variant.Generic
		return run, nil // the symptom asks for the one side that matters
	}
	return s.repeat(ctx, earlier, false, t.diagnosis.config.Tolerance)
}

// Confirmation returns what the exact commands made of a program that they have lately confirmed.
func (t *Test) Confirmation(program string) (Evidence, bool) {
	if evidence, ok := t.accepted.find(program); ok {
		return evidence, true
	}
	return t.confirmed.find(program)
}

// Establish holds a result to the same standard of evidence as the input, and finds the
// locations of its faults. Known is the same program as [Test.Check] has accepted it.
func (t *Test) Establish(ctx context.Context, program, known string) (Evidence, bool, error) {
	patient := t.diagnosis
	patient.long = patient.long && isLong(known, patient.Rules().Entry)
	exact := patient.exact()
	bug := t.bug
	tolerance := t.diagnosis.config.Tolerance
	patient.Timeout = max(patient.Timeout, patient.limits.long)
	run, forecast := symptom.RunOf(program), t.forecasts[known]
	reuseInterpreted(run, forecast[0], forecast[1], false)
	run.Baseline.Generic, run.Variant.Generic = known, known
	var runs, spare []*symptom.Run
	if bug.Compiling { // one side leaves a job for the second run that it takes
		spare = []*symptom.Run{new(*run)}
		judge := func(s sides, run *symptom.Run) together.Task {
			return func(ctx context.Context) error { _, err := s.judge(ctx, bug, false, run); return err }
		}
		if err := together.Run(ctx, judge(patient.exact(), run), judge(exact, spare[0])); err != nil {
			return Evidence{}, false, err
		}
	}
	for s := patient.exact(); ; s = exact {
		if !bug.Compiling {
			if err := s.follow(ctx, func() symptom.Plan { return symptom.Survey(run) }); err != nil {
				return Evidence{}, false, err
			}
		}
		if _, err := s.judge(ctx, bug, false, run); err != nil {
			return Evidence{}, false, err
		}
		runs, bug = append(runs, run), symptom.Covering(bug, run)
		tally, _ := bug.Tally(runs)
		if len(tally.Shown) == 0 && len(runs) > bug.Attempts(t.diagnosis.found.Tally) {
			return evidenceOf(bug, tally, run, tolerance), false, nil
		}
		if len(tally.Shown) > 0 {
			if weight := bug.Weigh(tally); weight != symptom.Undecided {
				return evidenceOf(bug, tally, tally.Shown[0], tolerance), weight == symptom.Established, nil
			}
		}
		var err error
		if len(spare) > 0 {
			run, spare = spare[0], nil
		} else if run, err = t.repeat(ctx, exact, run); err != nil {
			return Evidence{}, false, err
		}
	}
}
