package shrink

import (
	"context"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/passes"
	"mlir-reduce-diff/reduce/task"
)

// subject is what shows the bug of a case: two commands, or a script.
type subject interface {
	// start returns the test for candidates, and the text to reduce.
	start(context.Context, task.Options) (interestingness.Test, string, error)
	// passConfig returns what the reduction passes can learn of the test, for the module that is about to be reduced.
	passConfig(context.Context, *mlirtext.Module) (passes.Config, error)
	// opt returns the tool that converts between the forms of the program. It has no path if there is none.
	opt() pipeline.Stage
	// patience is how long some passes may take on a candidate before they are taken to hang, or 0 if that is not known.
	patience() time.Duration
	// establish puts a result to the final test, and returns the case for it. Known is the same program as the search had it.
	establish(ctx context.Context, program, known string) (Case, bool, error)
	// recall returns the case for a program that the search has had confirmed.
	recall(program string) Case
	// distrust says that a program which the search has accepted failed the final test.
	distrust()
}

func subjectOf(c Case) subject {
	if c.Script != nil {
		return scripted{c}
	}
	return compared{c}
}

func (c Case) withText(program string) Case {
	c.Program.Text, c.Program.Generic = program, ""
	return c
}

func (c Case) withEvidence(evidence differential.Evidence) Case {
	d := *c.Diagnosis
	d.Evidence = evidence
	c.Diagnosis = &d
	return c
}

// compared is the subject for a baseline and a variant.
type compared struct{ Case }

func (c compared) start(ctx context.Context, _ task.Options) (interestingness.Test, string, error) {
	text, err := c.Test.Start(ctx)
	return c.Test, text, err
}

func (c compared) passConfig(context.Context, *mlirtext.Module) (passes.Config, error) {
	return PassConfig(*c.Diagnosis, c.Test), nil
}

func (c compared) opt() pipeline.Stage { return c.Diagnosis.Opt() }

func (c compared) patience() time.Duration { return c.Diagnosis.Patience() }

func (c compared) establish(ctx context.Context, program, known string) (Case, bool, error) {
	evidence, shows, err := c.Test.Establish(ctx, program, known)
	return c.withText(program).withEvidence(evidence), shows, err
}

func (c compared) recall(program string) Case {
	evidence, _ := c.Test.Confirmation(program)
	return c.withText(program).withEvidence(evidence)
}

func (c compared) distrust() { c.Test.Distrust() }
