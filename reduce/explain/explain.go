// Package explain narrows a finding down to a pass and a rewrite, and weighs which side is wrong.
// It is no library API, and may change.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/shrink"
	"mlir-reduce-diff/reduce/task"
)

// Why is all that explaining has found out.
type Why struct {
	// Explanation is nil if there is none. Missing then says why, unless the verdict needs none.
	Explanation *Explanation
	Missing     verdict.Note
	// Needed has the commands with only the passes that the bug needs, if they could be taken apart.
	Needed *pipeline.Pair
	// ForAnyBuild, if not nil, is those with a few more passes that other releases need.
	ForAnyBuild *pipeline.Pair
	// Build is what the toolchain says of itself, or nil.
	Build *toolchain.Build
	// Harness is the case's, with the bare function around the suspects.
	Harness *setup.Harness
	// Drift is set if the reduction has ended at another bug than the input's.
	Drift *Drift
}

// The notes that say why there is no explanation.
const (
	OutOfTime     verdict.Remark = "There is no explanation, since the time ran out."
	NotPlainPipes verdict.Remark = "There is no explanation, since the commands are not plain pipes of MLIR tools."
)

// Failed is the note on an explanation that has ended in an error. The verdict and the result stand.
type Failed struct{ Err error }

func (n Failed) String() string { return fmt.Sprintf("There is no explanation: %s.", n.Err) }

// Explainer explains cases.
type Explainer struct {
	Options task.Options
}

// Explain does nothing for a script, or where the compiler is not at fault. Input is the case before any reduction.
// The only error is the end of ctx for another reason than the budget.
func (e Explainer) Explain(ctx context.Context, c, input shrink.Case) (Why, error) {
	if c.Test == nil || !c.Verdict.IsBug() {
		return Why{}, nil
	}
	why, err := e.explain(ctx, c, input)
	switch {
	case err == nil:
		return why, nil
	case task.RanOutOfTime(ctx, err):
		return Why{Missing: OutOfTime}, nil
	case ctx.Err() != nil:
		return Why{}, err
	}
	return Why{Missing: Failed{err}}, nil
}

func (e Explainer) explain(ctx context.Context, c, input shrink.Case) (Why, error) {
	if pair := c.Diagnosis.Commands; !pair.Baseline.Lowering().Plain() || !pair.Variant.Lowering().Plain() {
		return e.about(c).byPhases(ctx)
	}
	e.about(c).announce()
	c, err := c.Located(ctx)
	if err != nil {
		return Why{}, err
	}
	return e.about(c).byPasses(ctx, input)
}

// subject is what the parts of an explanation start from. None of them changes it.
type subject struct {
	Explainer
	shrink.Case
	diagnosis differential.Diagnosis
}

func (e Explainer) about(c shrink.Case) subject { return subject{e, c, *c.Diagnosis} }

func (s subject) announce() {
	s.Options.Announce(task.Status{Step: task.Explaining, Input: s.Request.Name})
}

// betweenToolchains reports whether the baseline runs on another toolchain than the variant.
func (s subject) betweenToolchains() bool { return s.BaselineToolchain.Opt != "" }

// byPasses runs the parts of the explanation, each as soon as it has what it needs.
func (s subject) byPasses(ctx context.Context, input shrink.Case) (Why, error) {
	var (
		why    Why
		x      Explanation
		fault  foundRewrite
		others []otherRelease
		stack  []string
	)
	tasks := pool.New().WithErrors().WithFirstError()
	shorter := sync.OnceValues(func() (neededPasses, error) { return s.findNeededPasses(ctx) })
	withNeeded := func(part func(neededPasses) error) {
		tasks.Go(func() error {
			needed, err := shorter()
			if err != nil {
				return err
			}
			return part(needed)
		})
	}
	// The search under the user's own commands makes most of the runs that the one under the shorter commands needs.
	underOwn := sync.OnceValues(func() (foundRewrite, error) { return s.findChange(ctx, s.diagnosis.Commands) })
	tasks.Go(func() error {
		own, err := underOwn()
		if err == nil {
			why.Drift, err = s.driftFrom(ctx, input, own)
		}
		return err
	})
	tasks.Go(func() (err error) {
		others, err = s.compareReleases(ctx, s.commandsElsewhere(shorter))
		return err
	})
	withNeeded(func(needed neededPasses) (err error) {
		if _, err = underOwn(); err != nil {
			return err
		}
		if fault, err = s.findChange(ctx, needed.Pair); err != nil {
			return err
		}
		if x, err = s.cutAtSuspects(ctx, needed.Pair, fault); err != nil {
			return err
		}
		if x.Isolated, err = s.isolate(ctx, needed.Pair, fault.change); err != nil {
			return err
		}
		why.Harness, err = s.bareFunction(ctx, needed.Pair, fault.change)
		return err
	})
	withNeeded(func(needed neededPasses) (err error) {
		why.ForAnyBuild, err = s.forAnyBuild(ctx, needed.Pair)
		return err
	})
	withNeeded(func(needed neededPasses) (err error) {
		if stack, err = s.stack(ctx, needed.Pair); err == nil {
			why.Build, err = s.build(ctx)
		}
		return err
	})
	if err := tasks.Wait(); err != nil {
		return Why{}, err
	}
	needed, _ := shorter()
	x.Rewrite = cmp.Or(fault.shown, x.Rewrite)
	x.BaselinePasses, x.VariantPasses = flagsOf(needed.Baseline.Passes()), flagsOf(needed.Variant.Passes())
	x.Folding, x.Stack = needed.folding, stack
	blame, err := s.weighSides(ctx, needed.Pair, fault.change, others)
	x.WrongSide, x.Evidence = blame.wrongSide(), blame.grounds
	x.Releases = s.releaseTable(x.WrongSide, others)
	x.Remarks, x.Advice = s.remarks(x, needed)
	why.Explanation, why.Needed = &x, &needed.Pair
	return why, err
}

// through returns what a command's passes make of a program, or "" if they fail.
func (s subject) through(ctx context.Context, command pipeline.Command, program string) (string, error) {
	ending, err := s.run(ctx, command.Lowering(), program)
	if err != nil || !ending.OK() {
		return "", err
	}
	return strings.TrimSpace(ending.Stdout) + "\n", nil
}

func (s subject) run(ctx context.Context, command pipeline.Command, program string) (pipeline.Outcome, error) {
	return command.Run(ctx, s.Options.Pool, program, pipeline.Conditions{Label: "explaining", Timeout: s.diagnosis.Timeout})
}
