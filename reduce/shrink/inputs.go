package shrink

import (
	"context"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
	"mlir-reduce-diff/reduce/passes"
)

// callSearch reduces a function together with the inputs that its commands give it.
// It is the test for the closed form, and gives each candidate commands of its own.
type callSearch struct {
	*reducer
	caller    compiler.Caller
	entry     string
	confirmed map[string]Case // by closed program
}

// searchWithInputs reports false if the commands make no call, or the bug does not show once the inputs are written anew.
func (r *reducer) searchWithInputs(ctx context.Context) (bool, error) {
	d := r.input.Diagnosis
	caller, isCaller := r.input.Compiler.(compiler.Caller)
	call, calls := d.Call()
	if !isCaller || !calls || d.Compiling || d.Generic == "" {
		return false, nil
	}
	m, err := mlirtext.Parse("", d.Generic)
	if err != nil {
		return false, err
	}
	closed, why := d.Close(m)
	if why != nil {
		r.note(InputsKept{why})
		return false, ctx.Err()
	}
	closed.Normalize()
	s := callSearch{r, caller, call.Function, map[string]Case{}}
	if shows, err := s.shows(ctx, closed.String()); !shows {
		return false, err
	}
	config := r.passConfig()
	config.Entry, config.Transform = s.entry, nil
	if !d.Commands.Baseline.OnlyReads() {
		config.Observe = s.observe
	}
	result, err := reduce.Reduce(ctx, closed, reduce.Options{
		Test: interestingness.Func(s.shows), Passes: r.selectPasses(config), Removable: passes.Removable, Jobs: r.plan.Pool.Jobs(),
		Save: s.save, Finish: s.confirm, Progress: r.progress,
	})
	r.record(result)
	return true, err
}

// open returns the case for a candidate as the compiler takes it. It reports false if there is none.
func (s callSearch) open(closed string) (Case, bool) {
	m, err := mlirtext.Parse("", closed)
	if err != nil {
		return Case{}, false
	}
	opened, ok := s.caller.Open(m, s.entry, nil)
	if !ok {
		return Case{}, false
	}
	c, d := s.input, s.input.Diagnosis.WithInputs(opened.Inputs)
	c.Diagnosis, c.Test = &d, differential.New(d)
	c.Program.Text, c.Program.Generic = opened.Program, opened.Program
	return c, true
}

func (s callSearch) shows(ctx context.Context, closed string) (bool, error) {
	c, ok := s.open(closed)
	if !ok {
		return false, nil
	}
	shows, err := c.Test.Confirm(ctx, c.Program.Text)
	if shows {
		evidence, _ := c.Test.Confirmation(c.Program.Text)
		s.confirmed[closed] = c.withEvidence(evidence)
	}
	return shows, err
}

func (s callSearch) save(closed *mlirtext.Module) error { return s.keep(s.confirmed[closed.String()]) }

func (s callSearch) confirm(ctx context.Context, closed *mlirtext.Module) (bool, error) {
	c, ok := s.open(closed.String())
	if !ok {
		return false, nil
	}
	m, err := mlirtext.Parse("", c.Program.Text)
	if err != nil {
		return false, err
	}
	return s.confirmUnder(ctx, subjectOf(c), m)
}

func (s callSearch) observe(ctx context.Context, programs []string, probes map[string]sanitize.Probe) ([]sanitize.Observation, error) {
	d, job := s.input.Diagnosis, s.input.Job(s.plan.Options)
	job.Timeout = 4 * d.Timeout // each probe is one more result to compile and to write
	observations := make([]sanitize.Observation, len(programs))
	for i, program := range programs {
		m, err := mlirtext.Parse("", program)
		if err != nil {
			return nil, err
		}
		opened, ok := s.caller.Open(m, s.entry, probes)
		if !ok {
			continue
		}
		seen, err := iter.MapErr([]pipeline.Command{d.Commands.Baseline, d.Commands.Variant},
			func(command *pipeline.Command) (sanitize.Result, error) {
				return s.caller.Observe(ctx, job, *command, opened)
			})
		if err != nil {
			return nil, err
		}
		observations[i] = sanitize.Observation{Baseline: seen[0], Variant: seen[1]}
	}
	return observations, nil
}
