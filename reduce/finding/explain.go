package finding

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/pool"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// explain narrows a finding down to a pass and a rewrite, and weighs which side is wrong. It
// does nothing for a script or for undefined input.
func explain(ctx context.Context, s state) (state, error) {
	c, ok := s.subject.(commands)
	if v := s.result.Verdict; !ok || !v.Reproduced() || v != interestingness.WrongCode && v != interestingness.Crash && !c.diagnosis.Compiling {
		return s, nil
	}
	how := explainPasses
	if pair := c.diagnosis.Commands; !pair.Baseline.Lowering().Plain() || !pair.Variant.Lowering().Plain() {
		how = explainWhole
	}
	explained, err := how(ctx, s, c)
	switch {
	case ranOutOfTime(ctx, err):
		s.result.Unexplained = StoppedByMaxTime
		return s.noting("There is no explanation, since the time ran out."), nil
	case ctx.Err() != nil && err != nil:
		return s, err
	case err != nil: // the verdict and the result stand
		return s.noting(fmt.Sprintf("There is no explanation: %s.", err)), nil
	}
	return explained, nil
}

func explainPasses(ctx context.Context, s state, _ commands) (state, error) {
	s.announce(Explaining, "")
	s, err := locate(ctx, s)
	if err != nil {
		return s, err
	}
	return inquiry{s, s.subject.(commands)}.explain(ctx)
}

// inquiry is what the parts of an explanation start from. None of them changes it.
type inquiry struct {
	state
	commands
}

// genericOrAsIs returns the program in generic form if it has one.
func (q inquiry) genericOrAsIs() string { return cmp.Or(q.generic, q.result.Program) }

// explain runs the parts of the explanation, each as soon as it has what it needs.
func (q inquiry) explain(ctx context.Context) (state, error) {
	tasks := pool.New().WithErrors().WithFirstError()
	shorter := sync.OnceValues(func() (neededPasses, error) { return dropNeedlessPasses(ctx, q) })
	withNeeded := func(task func(pipeline.Pair) error) {
		tasks.Go(func() error {
			needed, err := shorter()
			if err != nil {
				return err
			}
			return task(needed.Pair)
		})
	}
	// The search under the user's own commands makes most of the runs that the one under the shorter commands needs.
	underOwn := sync.OnceValues(func() (found, error) { return findChange(ctx, q, q.diagnosis.Commands) })

	var (
		x       Explanation
		fault   found
		slip    *slip
		others  []otherRelease
		build   *toolchain.Build
		harness *Harness
		stack   []string
	)
	tasks.Go(func() error {
		own, err := underOwn()
		if err == nil {
			slip, err = q.slipFrom(ctx, own)
		}
		return err
	})
	withNeeded(func(needed pipeline.Pair) (err error) {
		others, err = compareReleases(ctx, q, needed)
		return err
	})
	withNeeded(func(needed pipeline.Pair) (err error) {
		if _, err = underOwn(); err != nil {
			return err
		}
		if fault, err = findChange(ctx, q, needed); err != nil {
			return err
		}
		x, err = cutAtSuspects(ctx, q, needed, q.options.Brief && fault.shown != nil)
		return err
	})
	withNeeded(func(needed pipeline.Pair) (err error) {
		harness, err = bareFunction(ctx, q, needed)
		return err
	})
	withNeeded(func(needed pipeline.Pair) (err error) {
		if stack, err = stackOf(ctx, q, needed); err == nil && !q.options.Brief {
			build, err = buildOf(ctx, q.state)
		}
		return err
	})
	err := tasks.Wait()
	if err != nil {
		return q.state, err
	}
	needed, _ := shorter()
	x.Rewrite = cmp.Or(fault.shown, x.Rewrite)
	x.BaselinePasses, x.VariantPasses, x.Folding = flagsOf(needed.Baseline.Passes()), flagsOf(needed.Variant.Passes()), needed.folding
	x.Releases, x.Stack, q.result.Build, q.result.Harness = releaseTable(q.toolchain.Release, others), stack, build, harness
	if x.WrongSide, x.Evidence, err = weighSides(ctx, q, needed.Pair, fault.change, others); err != nil {
		return q.state, err
	}
	x.Remarks, x.Advice = q.remarks(x, needed.minimal)

	file := q.request.file()
	if q.result.After != nil {
		file = q.outputFile()
	}
	r := withCommands(q.result, file, needed.Pair)
	r.Baseline.Needed, r.Variant.Needed = r.Baseline.Command, r.Variant.Command
	r.Baseline.Command, r.Variant.Command, r.Explanation = q.result.Baseline.Command, q.result.Variant.Command, &x
	q.result, q.slip = r, slip
	return q.state, nil
}

func (q inquiry) remarks(x Explanation, minimal bool) (remarks, advice []string) {
	say := func(format string, args ...any) { remarks = append(remarks, fmt.Sprintf(format, args...)) }
	named, ops := strings.Join(x.Suspects, " and "), cmp.Or(strings.Join(x.Touched, " or "), "an op")
	switch {
	case len(x.Suspects) <= 1:
	case q.result.BaselineOpt != "":
		say("The toolchains differ in at least one of the passes %s.", named)
	case minimal:
		say("The passes %s matter only together.", named)
	default:
		say("No shorter pipeline could be confirmed, so some of these passes may be needless.")
	}
	switch r := x.Rewrite; {
	case r != nil && r.Scheduled:
		say("The schedule is a part of the program, and may itself ask for something that changes the result.")
	case r != nil && r.Lowered:
		say("The IR could only be run through a plain lowering, so this rewrite may only trigger a fault in that.")
	case r != nil && r.OutOfOrder:
		say("The IR that -%s is given cannot be run, so the rewrite is shown on IR from earlier in the pipeline.", r.Pass)
	case r != nil && len(x.Suspects) > 0 && !x.Suspected(r.Pass) && hasPass(slices.Concat(x.BaselinePasses, x.VariantPasses), r.Pass):
		say("The fault is in -%s, and %s only decides whether it shows.", r.Pass, named)
	case r != nil:
	case q.result.Baseline.Fault != nil && q.result.Variant.Fault != nil:
		say("Both sides introduce undefined behaviour, so %s may only make it show.", named)
	case x.Folding && x.WrongSide == BaselineSide && named == "-canonicalize":
		say("The flag only folds away what the baseline's passes get wrong.")
	case x.Folding && x.WrongSide == BaselineSide:
		say("-canonicalize does as well as %s, so the flag only folds away what the baseline's passes get wrong.", named)
	case x.Folding && named != "-canonicalize":
		say("-canonicalize does as well as %s, so the flag is only a trigger: the fault is probably in the folding of %s.", named, ops)
	case x.Folding:
		say("The fault is probably in the folding or canonicalization of %s.", ops)
	}
	for _, suspect := range x.Suspects {
		if name, _, _ := strings.Cut(suspect, "="); strings.Contains(name, "-test-") {
			say("%s is a test pass, which maintainers do not hold to the standard of others.", name)
			advice = append(advice, "Report the bug with another pass if you can.")
		}
	}
	if q.result.Verdict == interestingness.WrongCode && !q.diagnosis.Varies && interestingness.WithinRounding(q.evidence.Baseline.Stdout, q.evidence.Variant.Stdout) {
		say("The outputs differ only within rounding, which a pass may be allowed to change.")
		advice = append(advice, "--rtol ignores such differences.")
	}
	return remarks, advice
}
