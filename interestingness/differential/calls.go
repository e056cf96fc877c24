package differential

import (
	"context"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/internal/together"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Calls is the test for a function together with the inputs that its commands give it.
// Candidates are in closed form, and each gets commands of its own.
type Calls struct {
	diagnosis Diagnosis
	// merges says that candidates are compiled together, and predicts that the run as written stands in for the good side.
	// Each failed confirmation takes one of those back.
	merges, predicts bool
	confirmed        evidenceLog // by closed program
}

// NewCalls returns the test for a diagnosis with a [Diagnosis.Call], and the input in closed form. The error says why there is none.
func NewCalls(d Diagnosis) (*Calls, *mlirtext.Module, error) {
	m, err := mlirtext.Parse("", d.Generic)
	if err != nil {
		return nil, nil, err
	}
	closed, err := d.Close(m)
	if err != nil {
		return nil, nil, err
	}
	closed.Normalize()
	good, bad := d.found.Typical.Sides(d.found.Bad)
	// A program that fails would take all the others with it.
	merges := !d.config.Exact && bad.Succeeded() && !d.Varies
	return &Calls{diagnosis: d, merges: merges, predicts: merges && good.Ran && !good.Written.Refuses(good.Stdout)}, closed, nil
}

// Open returns a closed program as the compiler takes it, and the diagnosis with its inputs. It reports false if there is none.
func (t *Calls) Open(closed string) (compiler.Opened, Diagnosis, bool) { return t.open(closed, nil) }

func (t *Calls) open(closed string, probes map[string]sanitize.Probe) (compiler.Opened, Diagnosis, bool) {
	m, err := mlirtext.Parse("", closed)
	if err != nil {
		return compiler.Opened{}, Diagnosis{}, false
	}
	m.Normalize()
	opened, ok := t.diagnosis.caller().Open(m, t.diagnosis.Rules().Entry, probes)
	d := t.diagnosis.WithInputs(opened.Inputs)
	d.long = d.long && isLong(closed, opened.Entry)
	return opened, d, ok
}

// Shortcuts names the shortcuts that are in use.
func (t *Calls) Shortcuts() (names []string) {
	if t.merges {
		names = append(names, "merged functions")
	}
	if t.predicts {
		names = append(names, "interpreter")
	}
	return names
}

// Confirm implements [interestingness.Test].
func (t *Calls) Confirm(ctx context.Context, closed string) (bool, error) {
	result, err := t.judge(ctx, closed)
	if !result.Wins() && err == nil {
		t.Distrust()
	}
	return result.Wins(), err
}

// Distrust says that a program which [Calls.Check] has accepted does not show the bug.
func (t *Calls) Distrust() { t.merges, t.predicts = t.predicts, false }

// Confirmation returns what the exact commands made of a program that they have lately accepted.
func (t *Calls) Confirmation(closed string) (Evidence, bool) { return t.confirmed.find(closed) }

func (t *Calls) judge(ctx context.Context, closed string) (interestingness.Verdict, error) {
	opened, d, ok := t.Open(closed)
	if !ok {
		return interestingness.Invalid, nil
	}
	exact := New(d)
	result, err := exact.judge(ctx, opened.Program)
	if evidence, accepted := exact.Confirmation(opened.Program); accepted {
		t.confirmed.add(closed, evidence)
	}
	return result, err
}

// Check implements [interestingness.Test].
func (t *Calls) Check(ctx context.Context, programs []string) ([]interestingness.Verdict, error) {
	if !t.merges {
		workers := (t.diagnosis.config.Pool.Jobs() + 1) / 2 // one candidate's two commands keep two jobs busy
		return together.UntilWin(ctx, workers, len(programs), func(ctx context.Context, i int) (interestingness.Verdict, error) {
			return t.judge(ctx, programs[i])
		})
	}
	verdicts := slices.Repeat([]interestingness.Verdict{interestingness.Invalid}, len(programs))
	candidates := map[*outcome.Outcome]openCandidate{}
	var runs []*symptom.Run
	var places []int
	for i, closed := range programs {
		if opened, d, ok := t.Open(closed); ok {
			run := symptom.RunOf(opened.Program)
			candidates[&run.Baseline], candidates[&run.Variant] = openCandidate{opened, d}, openCandidate{opened, d}
			runs, places = append(runs, run), append(places, i)
		}
	}
	commands := t.diagnosis.Commands
	s := sides{merged{commands.Baseline, t.diagnosis, candidates}, merged{commands.Variant, t.diagnosis, candidates}}
	// Examining an imported program takes a compiler, so that is left for the candidates that differ.
	if !t.diagnosis.Imported {
		if err := t.predict(ctx, s, runs); err != nil {
			return nil, err
		}
	}
	judged, err := s.judge(ctx, t.diagnosis.found.Bug, false, runs...)
	for i, place := range places {
		verdicts[place] = judged[i]
	}
	return verdicts, err
}

// predict examines some runs, which rules out many. For the others it puts the run as written in the place of the good side's.
func (t *Calls) predict(ctx context.Context, s sides, runs []*symptom.Run) error {
	bug := t.diagnosis.found.Bug
	meet := func(role symptom.Role, need outcome.Need) error {
		var plans []symptom.Plan
		for _, run := range runs {
			if answer, _ := bug.Ask(run); answer.Open() && role == symptom.Baseline {
				plans = append(plans, symptom.Plan{Run: run, Baseline: need})
			} else if answer.Open() {
				plans = append(plans, symptom.Plan{Run: run, Variant: need})
			}
		}
		return s.advance(ctx, plans...)
	}
	if err := meet(symptom.Baseline, outcome.Examine); err != nil || !t.predicts {
		return err
	}
	err := meet(symptom.Variant, outcome.Execute)
	for _, run := range runs {
		if good := &run.Baseline; run.Variant.Succeeded() && good.Written.Refutes() {
			good.Outcome, good.Done = run.Variant.Outcome, good.Done|outcome.Compile|outcome.Execute
			good.Stdout = good.Written.OutputLike(run.Variant.Stdout)
		}
	}
	return err
}

// openCandidate is a candidate as the compiler takes it, with the diagnosis for its inputs.
type openCandidate struct {
	compiler.Opened
	diagnosis Diagnosis
}

// merged is the side that compiles many candidates at once. The checks that would take more runs are left to the confirmation.
type merged struct {
	command    pipeline.Command
	diagnosis  Diagnosis
	candidates map[*outcome.Outcome]openCandidate
}

func (s merged) Advance(ctx context.Context, requests []side.Request) error {
	var running, examining []side.Request
	var functions []compiler.Opened
	for _, r := range requests {
		switch {
		case r.Need&(outcome.Compile|outcome.Execute) != 0 && s.command.MayRun():
			running, functions = append(running, r), append(functions, s.candidates[r.Outcome].Opened)
		case r.Need&outcome.Examine != 0:
			examining = append(examining, r)
		default:
			r.Done |= r.Need
		}
	}
	endings, err := s.diagnosis.caller().RunTogether(ctx, s.diagnosis.job(), s.command, functions)
	for i, ending := range endings {
		running[i].End(ending)
		running[i].Listed, running[i].Done = true, running[i].Done|outcome.Compile|outcome.Execute
	}
	if err != nil {
		return err
	}
	_, err = iter.MapErr(examining, func(r *side.Request) (_ outcome.Written, err error) {
		r.Written, err = side.Examine(ctx, s.candidates[r.Outcome].diagnosis.machine(), r.Program, "")
		r.Done |= outcome.Examine
		return r.Written, err
	})
	return err
}

// Observe returns the probes of closed programs to the runner. Without a baseline that runs, the run as written stands for that.
func (t *Calls) Observe(ctx context.Context, programs []string, probes map[string]sanitize.Probe) ([]sanitize.Observation, error) {
	d, job := t.diagnosis, t.diagnosis.job()
	job.Timeout *= 4 // each probe is one more result to compile and to write
	observations := make([]sanitize.Observation, len(programs))
	for i, closed := range programs {
		opened, _, ok := t.open(closed, probes)
		if !ok {
			continue
		}
		seen, err := iter.MapErr([]pipeline.Command{d.Commands.Baseline, d.Commands.Variant},
			func(command *pipeline.Command) (sanitize.Result, error) {
				if !command.MayRun() {
					return observeAsWritten(ctx, closed, probes, opened.Probes, d.Rules())
				}
				return d.caller().Observe(ctx, job, *command, opened)
			})
		if err != nil {
			return nil, err
		}
		observations[i] = sanitize.Observation{Baseline: seen[0], Variant: seen[1]}
	}
	return observations, nil
}

// observeAsWritten records those probes of a closed program that the runner returns too.
func observeAsWritten(
	ctx context.Context, closed string, probes map[string]sanitize.Probe, returned []string, rules eval.Options,
) (sanitize.Result, error) {
	m, err := mlirtext.Parse("", closed)
	if err != nil {
		return sanitize.Result{}, err
	}
	m.Normalize()
	sightings, _ := eval.Observe(ctx, m, rules, func(name string) bool {
		_, isProbe := probes[name]
		return isProbe
	})
	var seen sanitize.Result
	for _, sighting := range sightings {
		if slices.Contains(returned, sighting.Probe) {
			seen.Events = append(seen.Events, sanitize.Event(sighting))
		}
	}
	return seen, ctx.Err()
}
