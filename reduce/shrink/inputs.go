package shrink

import (
	"context"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

// callSearch reduces a function together with the inputs that its commands give it, in closed form.
type callSearch struct {
	*reducer
	test *differential.Calls
}

// searchWithInputs reports false if the commands make no call, or the bug does not show once the inputs are written anew.
func (r *reducer) searchWithInputs(ctx context.Context) (bool, error) {
	// A small function costs a compiler that takes many at once as much as this many ops more.
	const batchOps = 60
	d := *r.input.Diagnosis
	if _, calls := d.Call(); !calls || d.Compiling || d.Generic == "" {
		return false, nil
	}
	test, closed, why := differential.NewCalls(d)
	if why != nil {
		r.note(InputsKept{why})
		return false, ctx.Err()
	}
	if verdicts, err := test.Check(ctx, []string{closed.String()}); err != nil || !verdicts[0].Wins() {
		return false, err
	}
	r.start = closed.String()
	s, config := callSearch{r, test}, PassConfig(d, test)
	config.Independent = func(ops []string) { r.note(IndependentDivergences{ops}) }
	result, err := reduce.Reduce(ctx, closed, reduce.Options{
		Test: test, Passes: r.selectPasses(config), Removable: passes.Removable, BatchOps: batchOps, Jobs: r.plan.Pool.Jobs(),
		Save: s.save, Finish: r.finishing(ctx, s.confirm), Progress: r.progress,
	})
	r.record(result)
	r.Stats.Shortcuts = test.Shortcuts()
	return true, err
}

// open returns the case for a closed program that the test has accepted.
func (s callSearch) open(closed string) Case {
	opened, d, _ := s.test.Open(closed)
	c := s.input
	c.Diagnosis, c.Test = &d, differential.New(d)
	c.Program.Text, c.Program.Generic = opened.Program, opened.Program
	return c
}

func (s callSearch) save(closed *mlirtext.Module) error {
	evidence, isKnown := s.test.Confirmation(closed.String())
	if !isKnown {
		return s.keepInput()
	}
	return s.keep(s.open(closed.String()).withEvidence(evidence))
}

func (s callSearch) confirm(ctx context.Context, closed *mlirtext.Module) (bool, error) {
	c := s.open(closed.String())
	m, err := mlirtext.Parse("", c.Program.Text)
	if err != nil {
		return false, err
	}
	shows, err := s.confirmUnder(ctx, subjectOf(c), m)
	if !shows {
		s.test.Distrust()
	}
	return shows, err
}
