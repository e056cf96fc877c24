package rewrite

import (
	"context"
	"regexp"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/symptom"
)

// Failure is a pass that crashes on a valid program, or makes invalid IR of it.
type Failure struct {
	Tools
	Program string           // in generic form
	Command pipeline.Command // has just that pass
}

// Find returns the rewrite in which the pass fails, or nil if it does not fail again.
func (f Failure) Find(ctx context.Context) (*Rewrite, error) {
	s := step{Tools: f.Tools, stage: stagesOf(f.Command)[0], before: ir{text: f.Program}}
	var parts []pipeline.Pass // a crash may lose the log that would tell whether there are any
	tasks := pool.New().WithErrors().WithFirstError()
	tasks.Go(func() (err error) {
		s.after, err = f.run(ctx, f.Program, []pipeline.Stage{s.stage})
		return err
	})
	tasks.Go(func() (err error) {
		parts, err = f.partsOf(ctx, s.stage)
		return err
	})
	err := tasks.Wait()
	if err != nil || s.after.ending.OK() || s.after.ending.Limit != "" {
		return nil, err
	}
	failed := s.after.ending
	s.judge = func(_ context.Context, i ir) (minimize.Answer, error) {
		switch {
		case i.ending.OK():
			return minimize.Good, nil
		case symptom.SameFailure(failed, withoutCounter(i.ending)):
			return minimize.Bad, nil
		}
		return minimize.Unknown, nil
	}
	if s, err = s.failingPart(ctx, parts); err != nil {
		return nil, err
	}
	r, err := s.narrow(ctx)
	if err != nil {
		return nil, err
	}
	// A pass that needs several ops to fail need not fail at the last of them.
	if m := s.before.module(); r.Kind == Pass && !r.Scheduled && m != nil {
		op := r.Op
		r = s.whole()
		if len(shieldable(m)) == 1 {
			r.Op = op
		}
	}
	invalid, err := f.unverified(ctx, r.after)
	r.after = unshielded(invalid, everyOp)
	if r.Scheduled {
		r.after = withoutSchedule(r.after)
	}
	return &r, err
}

var counterFrame = regexp.MustCompile(`(?m)^.*(mlir::tracing::|::executeAction).*\n`)

// withoutCounter leaves out the frames that a stack only has when patterns are counted.
func withoutCounter(o pipeline.Outcome) pipeline.Outcome {
	o.Stderr = counterFrame.ReplaceAllString(o.Stderr, "")
	return o
}

// failingPart returns the pass of a named pipeline that fails, and any other step as it is.
func (s step) failingPart(ctx context.Context, parts []pipeline.Pass) (step, error) {
	if len(parts) <= 1 {
		return s, nil
	}
	c := s.historyOf(pipeline.Command{Stages: []pipeline.Stage{with(s.stage, parts...)}}, s.before)
	good, bad, err := c.boundary(ctx, 0, len(parts)+1, s.judge, nil)
	if err != nil || bad != good+1 || bad > len(parts) {
		return s, err
	}
	return c.stepAt(good, s.judge), nil
}
