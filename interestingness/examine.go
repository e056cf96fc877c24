package interestingness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
)

// Kind is what a program shows.
type Kind string

// The kinds, as --json spells them.
const (
	WrongCode      Kind = "wrong-code"
	Crash          Kind = "crash"
	UndefinedInput Kind = "undefined-input"
	Accepted       Kind = "interesting" // by a script
	NotReproduced  Kind = "not-reproduced"
)

// Config says how two lines are run and compared.
type Config struct {
	Pool      *toolchain.Pool
	Lines     pipeline.Pair
	Tolerance Tolerance
	Timeout   time.Duration // for one run; if zero, it is set from the first
	Exact     bool          // use no shortcuts
	// Screening is for lines that are only a guess: if they behave alike, nothing more is found out.
	Screening bool
}

// Side is what one line made of a program.
type Side struct {
	pipeline.Outcome
	Sanitized sanitize.Result
	Signature string // in what way it broke, if it did
}

// Replay is what the user's exact commands make of a program.
type Replay struct {
	Kind              Kind
	Reason            string // for all kinds but WrongCode
	Baseline, Variant Side
}

// Case is a program with two lines, and the [Test] for what it shows.
type Case struct {
	Replay
	config  Config
	input   string
	generic string // the input in generic form; empty if it has none
	runner  pipeline.Stage
	goal    goal
	fast    shortcuts
	careful bool // a shortcut has been wrong, so wins are confirmed at once
}

// perturbed makes glibc fill fresh memory with junk.
var perturbed = []string{"MALLOC_PERTURB_=165"}

// Examine runs both lines on a program and finds out what, if anything, it shows.
func Examine(ctx context.Context, config Config, program string) (*Case, error) {
	c := &Case{config: config, input: program}
	c.runner, _ = config.Lines.Baseline.Runner()
	replay := func() (err error) {
		c.Replay, err = c.runBoth(ctx, program)
		return err
	}
	if config.Screening {
		if err := replay(); err != nil {
			return nil, err
		}
		if promising, err := c.promising(ctx); err != nil || !promising {
			c.classify()
			return c, err
		}
		replay = func() error { return nil }
	}
	if err := together(replay, func() error { return c.convert(ctx) }, func() error { return c.fuse(ctx) }); err != nil {
		return nil, err
	}
	c.config.Timeout = cmp.Or(config.Timeout, timeoutAfter(max(c.Baseline.Slowest, c.Variant.Slowest)))
	if err := c.investigate(ctx); err != nil {
		return nil, err
	}
	c.setGoal()
	return c, nil
}

// Lines returns the lines that show the result. If the variant only goes wrong
// on a dirty heap, their runners have been given one.
func (c *Case) Lines() pipeline.Pair { return c.config.Lines }

// Generic returns the input in generic form, or "" if it has none.
func (c *Case) Generic() string { return c.generic }

// Opt returns the lines' first mlir-opt without its passes. It has no tool if they name none.
func (c *Case) Opt() pipeline.Stage {
	line := c.config.Lines.Variant
	if line.Lowering().Plain() {
		return line.Stages[0].Bare()
	}
	return pipeline.Stage{Tool: line.Opt()}
}

// Timeout returns the limit for one run.
func (c *Case) Timeout() time.Duration { return c.config.Timeout }

func (c *Case) conditions() pipeline.Conditions {
	return pipeline.Conditions{Label: "the exact commands", Timeout: c.config.Timeout}
}

func (c *Case) runBoth(ctx context.Context, program string) (r Replay, err error) {
	run := func(line pipeline.Line, side *Side) func() error {
		return func() (err error) {
			side.Outcome, err = line.Run(ctx, c.config.Pool, program, c.conditions())
			if side.Signature = signature(side.Result); side.Ran {
				side.Signature = runSignature(side.Result)
			}
			return err
		}
	}
	err = together(run(c.config.Lines.Variant, &r.Variant), run(c.config.Lines.Baseline, &r.Baseline))
	return r, err
}

// rerun runs a side again under other conditions, from its runner on if it has one.
func (c *Case) rerun(ctx context.Context, line pipeline.Line, side Side, program string, env []string, runnerArgs ...string) (toolchain.Result, error) {
	if runner, ok := line.Runner(); ok {
		line, program = pipeline.Line{Stages: []pipeline.Stage{runner}}, side.Lowered
	}
	conditions := c.conditions()
	conditions.Env, conditions.RunnerArgs = env, runnerArgs
	outcome, err := line.Run(ctx, c.config.Pool, program, conditions)
	return outcome.Result, err
}

func (c *Case) differ(a, b toolchain.Result) bool {
	return a.OK() && b.OK() && c.config.Tolerance.Differ(a.Stdout, b.Stdout)
}

// executes reports whether the baseline runs the program, rather than only compile it.
func (c *Case) executes() bool { return c.runner.Runner || !c.config.Lines.Baseline.Plain() }

func (c *Case) promising(ctx context.Context) (bool, error) {
	if !c.Baseline.OK() || !c.Variant.OK() || !c.executes() {
		return c.Baseline.Broke() || c.Variant.Broke(), nil
	}
	if c.differ(c.Baseline.Result, c.Variant.Result) {
		return true, nil
	}
	again, err := c.rerun(ctx, c.config.Lines.Variant, c.Variant, c.input, perturbed)
	return c.differ(c.Baseline.Result, again), err
}

// convert gets the input in generic form from the first tool of the lines.
func (c *Case) convert(ctx context.Context) (err error) {
	if opt := c.Opt(); opt.Tool != "" {
		c.generic, err = opt.Generic(ctx, c.config.Pool, c.input, c.config.Timeout)
	}
	return err
}

// investigate turns the first run of both lines into a verdict.
func (c *Case) investigate(ctx context.Context) error {
	if c.compilerBroke() || !c.executes() || !c.Baseline.OK() && !c.Baseline.Ran && !c.Baseline.Broke() {
		c.classify()
		return nil
	}
	if c.Baseline.OK() && c.Variant.OK() && !c.differ(c.Baseline.Result, c.Variant.Result) {
		if err := c.coaxVariant(ctx); err != nil {
			return err
		}
	}
	if err := c.sanitizeInput(ctx); err != nil {
		return err
	}
	c.classify()
	if c.Baseline.Sanitized.Status == sanitize.Unknown && c.Baseline.OK() {
		change, err := c.instability(ctx, c.config.Lines.Baseline, c.Baseline, c.input)
		if change != "" {
			c.Kind, c.Reason = UndefinedInput, "the baseline's output changes "+change
		}
		return err
	}
	return nil
}

func (c *Case) compilerBroke() bool {
	return c.config.Lines.Variant.Plain() && c.Variant.Broke() && !c.Variant.Ran ||
		c.config.Lines.Baseline.Plain() && c.Baseline.Broke() && !c.Baseline.Ran
}

// coaxVariant gives a variant that prints garbage more chances to print something else than the baseline.
func (c *Case) coaxVariant(ctx context.Context) error {
	for _, env := range [][]string{nil, nil, perturbed} {
		again, err := c.rerun(ctx, c.config.Lines.Variant, c.Variant, c.input, env)
		if err != nil {
			return err
		}
		if c.differ(c.Baseline.Result, again) && (env == nil || c.config.Lines.Variant.Plain()) {
			c.Variant.Result = again
			for _, line := range []*pipeline.Line{&c.config.Lines.Baseline, &c.config.Lines.Variant} {
				if runner, ok := line.Runner(); ok {
					runner.Env = slices.Concat(runner.Env, env)
					line.Stages = append(slices.Clip(line.Lowering().Stages), runner)
				}
			}
			break
		}
	}
	return nil
}

// instability stands in for the sanitizer: a defined program prints the same
// every time, whatever the heap holds and however LLVM optimises it.
func (c *Case) instability(ctx context.Context, line pipeline.Line, side Side, program string) (string, error) {
	changes := []string{"from run to run", "when fresh memory is filled with junk (MALLOC_PERTURB_)", "under the runner's -O3"}
	try := func(i int, env []string, runnerArgs ...string) func() error {
		return func() error {
			again, err := c.rerun(ctx, line, side, program, env, runnerArgs...)
			if again.OK() && (!c.differ(side.Result, again) || i == 2 && WithinRounding(side.Stdout, again.Stdout)) {
				changes[i] = ""
			}
			return err
		}
	}
	err := together(try(0, nil), try(1, perturbed), try(2, nil, "-O3"))
	return cmp.Or(changes...), err
}

// sanitizeSides interprets, with locations, the sides of a replay about which nothing is known yet.
func (c *Case) sanitizeSides(ctx context.Context, r *Replay, program string) error {
	run := func(line pipeline.Line, side *Side) func() error {
		return func() (err error) {
			if side.Sanitized.Status != sanitize.Unknown {
				return nil
			}
			side.Sanitized, err = Sanitize(ctx, c.config.Pool, line, program, c.config.Timeout)
			if side.Sanitized.Status == sanitize.Clean && !side.agrees() {
				side.Sanitized = sanitize.Result{Reason: "the interpreter and the runner disagree"}
			}
			return err
		}
	}
	return together(run(c.config.Lines.Baseline, &r.Baseline), run(c.config.Lines.Variant, &r.Variant))
}

// agrees reports whether the interpreter ran to the end and printed what the runner did.
func (s Side) agrees() bool {
	return s.Sanitized.Status == sanitize.Clean && s.OK() && WithinRounding(s.Sanitized.Output, s.Stdout)
}

func (c *Case) classify() {
	baseline, variant := c.Baseline, c.Variant
	c.Kind = NotReproduced
	switch {
	case baseline.Sanitized.Status == sanitize.Faulty:
		c.Kind, c.Reason = UndefinedInput, "the baseline "+baseline.Sanitized.Fault.What
	case baseline.Broke() && variant.Broke() && !c.compilerBroke() && baseline.Ran:
		c.Reason = "both sides fail when they are run: " + baseline.Failure()
	case variant.Broke() && (baseline.OK() || !variant.Ran):
		c.Kind, c.Reason = Crash, "in the variant, "+variant.Failure()
	case baseline.Broke() && (variant.OK() || !baseline.Ran):
		c.Kind, c.Reason = Crash, "in the baseline, "+baseline.Failure()
	case !baseline.OK():
		c.Reason = refusal("baseline", baseline.Outcome)
	case !variant.OK():
		c.Reason = refusal("variant", variant.Outcome)
	case !c.executes():
		c.Reason = "nothing crashes, and the commands do not run the program"
	case c.differ(baseline.Result, variant.Result):
		c.Kind, c.Reason = WrongCode, ""
	default:
		c.Reason = "both sides print the same output"
	}
}

func refusal(side string, o pipeline.Outcome) string {
	reason := fmt.Sprintf("in the %s, %s", side, o.Failure())
	switch {
	case o.LacksPass():
		reason += "\n  This toolchain does not have that pass or option."
	case o.Ran && strings.Contains(o.Stderr, "could not parse the input IR"):
		reason += "\n  The passes leave an op that is not in the LLVM dialect."
	}
	return reason
}
