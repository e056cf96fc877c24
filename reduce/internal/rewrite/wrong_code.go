package rewrite

import (
	"cmp"
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/minimize"
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// WrongCode is a defined program on which two plain commands disagree.
type WrongCode struct {
	Tools
	Program           string // in generic form
	Baseline, Variant Side
	Rules             eval.Options
	Tolerance         output.Tolerance

	endless int64 // steps; 0 if there is no telling
}

// Side is a command and what it made of the program.
type Side struct {
	Command pipeline.Command // need not run the program
	// Ran says that there is an Output: the runner's, or that of the command's IR as it is written.
	Ran    bool
	Output string
	// Fails says that the program crashes, and Faulty that it has undefined behaviour once it is lowered.
	Fails, Faulty bool
}

// deviates reports whether the side does what a program with the right outcome may not.
func (s Side) deviates(right outcome.Outcome, tolerance output.Tolerance) bool {
	if !s.Ran || s.Fails && !right.Aborts() {
		return s.Ran
	}
	isWrong := symptom.Miscompiled(tolerance)
	if s.Faulty {
		isWrong = symptom.Changed(tolerance)
	}
	seen := outcome.OfInterpreted(sanitize.Result{Status: sanitize.Clean, Output: s.Output})
	if s.Fails {
		seen.Problem, seen.Crash = right.Problem, right.Crash
	}
	return symptom.Shows(isWrong, right, seen)
}

// Change is a rewrite after which a program does something else.
type Change struct {
	Rewrite
	InBaseline bool
	// Place is that of the pass, or of the named pipeline that holds it, among those of its command.
	Place int
	// AsWritten says that the IR on both sides of it was run by the meaning of its ops. If not, it was run
	// through a plain lowering, and the fault may as well be in how that treats either.
	AsWritten bool
	// FromSource says that the program itself could be run so. If not, the IR before may be wrong already, and two faults may cancel.
	FromSource bool
	// OutOfOrder says that the passes just before this one were left out, since the IR that they make cannot be run.
	OutOfOrder bool
	// The IR before prints Was. The IR after prints Is, unless it has a Fault, Aborts, is Endless or is Invalid.
	Was, Is, Fault           string
	Aborts, Endless, Invalid bool
}

// Covers reports whether a reduced program's change can be the bug that this one is. One pattern may hold
// two bugs, so undefined behaviour after it only counts if the original has some too.
func (c Change) Covers(reduced Change) bool {
	return c.Same(reduced.Rewrite) && (c.Fault != "" || reduced.Fault == "")
}

// Find returns the first rewrite that changes what the program does, or nil if that cannot be told.
// Like, if not nil, is a rewrite to compare with. It is tried first, and the result is no more exact than [Rewrite.Same] needs.
func (c WrongCode) Find(ctx context.Context, like *Rewrite) (*Change, error) {
	sides := [2]sideSearch{
		{WrongCode: c, side: c.Variant, other: c.Baseline}, {WrongCode: c, side: c.Baseline, other: c.Variant, inBaseline: true},
	}
	for i := range sides {
		sides[i].history, sides[i].like = c.historyOf(sides[i].side.Command, ir{text: c.Program}), like
		sides[i].history.logging = like == nil || like.Kind != Pass
	}
	// Passes that both sides begin with may lower what the rules do not know.
	shared := 0
	if c.Baseline.Command.Opt() == c.Variant.Command.Opt() {
		shared, _ = pipeline.Difference(c.Baseline.Command.Passes(), c.Variant.Command.Passes())
	}
	for _, start := range slices.Compact([]int{0, shared}) {
		program, err := sides[0].history.at(ctx, start)
		if err != nil {
			return nil, err
		}
		sides[1].history.after[start] = program
		right, err := c.asWritten(ctx, program)
		if err != nil || faultOf(right) != "" {
			return nil, err
		}
		for _, q := range sides {
			q.fromSource = start == 0
			if right.Ran && q.side.deviates(right, c.Tolerance) {
				q.WrongCode = c.knowing(right)
				return q.find(ctx, start, right)
			}
		}
	}
	if _, runs := c.Baseline.Command.Runner(); !runs || like != nil {
		return nil, nil
	}
	right, err := c.onceLowered(c.Variant.Command)(ctx, sides[0].history.after[shared])
	for _, q := range sides {
		otherIsRight := !q.other.Fails && !c.Tolerance.Differ(right.Stdout, q.other.Output)
		if err == nil && right.Ran && faultOf(right) == "" && otherIsRight {
			return q.findOnceLowered(ctx, shared, q.history.length()+1, right)
		}
	}
	return nil, err
}

// FindLike is [WrongCode.Find] for a program whose outputs are not known, and which is wanted only if it goes wrong at some rewrite.
func (c WrongCode) FindLike(ctx context.Context, like Change) (*Change, error) {
	c.Baseline = Side{Command: c.Baseline.Command, Ran: c.Baseline.Ran}
	c.Variant = Side{Command: c.Variant.Command, Ran: c.Variant.Ran}
	if like.InBaseline {
		c.Baseline.Fails = true
	} else {
		c.Variant.Fails = true
	}
	return c.Find(ctx, &like.Rewrite)
}

// sideSearch is the search along one side.
type sideSearch struct {
	WrongCode
	side, other Side
	inBaseline  bool
	fromSource  bool
	outOfOrder  bool
	history     history
	like        *Rewrite
	place       *int // of the pass at fault in the side's command, once that is known
}

// at returns the search at the pass at fault. One that has gone into a named pipeline stays at that.
func (q sideSearch) at(place int) sideSearch {
	q.place = cmp.Or(q.place, &place)
	return q
}

// hints returns the places around the passes that are most likely at fault.
func (q sideSearch) hints() (places []int) {
	passes := q.side.Command.Passes()
	suspects := pipeline.Extra(passes, q.other.Command.Passes())
	if q.like != nil {
		i := slices.IndexFunc(passes, func(p pipeline.Pass) bool { return p.Name == q.like.Pass.Name })
		if i >= 0 && !slices.Contains(suspects, i) {
			suspects = []int{i}
		}
	}
	for _, i := range suspects {
		places = append(places, i, i+1)
	}
	return places
}

// find searches from a place at which the IR is known to behave rightly.
func (q sideSearch) find(ctx context.Context, good int, right outcome.Outcome) (*Change, error) {
	run := runner(q.asWritten).rememberingLast()
	judge := q.judgeBy(run, right, q.side.Output)
	good, bad, err := q.history.boundary(ctx, good, q.history.length()+1, judge, q.hints())
	switch {
	case err != nil || good == q.history.length():
		return nil, err
	case bad == good+1:
		return q.at(good).narrow(ctx, q.history.stepAt(good, judge), right, run, true)
	}
	// In between, the IR is partly lowered and cannot be run. A pass from there may do its harm to the last IR that can.
	for skipped, stage := range stagesOf(q.history.command)[good:min(bad, q.history.length())] {
		s := step{Tools: q.Tools, stage: stage, before: q.history.after[good], judge: judge}
		var answer minimize.Answer
		if s.after, answer, err = s.try(ctx, s.before.text); err != nil {
			return nil, err
		}
		if answer == minimize.Bad {
			q.outOfOrder = q.outOfOrder || skipped > 0
			return q.at(good+skipped).narrow(ctx, s, right, run, true)
		}
	}
	lowered := q.judgeBy(q.onceLowered(q.side.Command), right, q.side.Output)
	if answer, err := lowered(ctx, q.history.after[good]); err != nil || answer != minimize.Good {
		return nil, err
	}
	return q.findOnceLowered(ctx, good, bad, right)
}

// findOnceLowered is find for a span whose start is known to behave rightly under a plain lowering.
func (q sideSearch) findOnceLowered(ctx context.Context, good, bad int, right outcome.Outcome) (*Change, error) {
	run := q.onceLowered(q.side.Command)
	judge := q.judgeBy(run, right, q.side.Output)
	good, bad, err := q.history.boundary(ctx, good, bad, judge, q.hints())
	if err != nil || bad != good+1 || bad > q.history.length() {
		return nil, err
	}
	return q.at(good).narrow(ctx, q.history.stepAt(good, judge), right, run, false)
}

// narrow looks into the pass at fault.
func (q sideSearch) narrow(ctx context.Context, s step, right outcome.Outcome, run runner, asWritten bool) (*Change, error) {
	s.like = q.like
	parts, err := s.parts(ctx)
	if err != nil {
		return nil, err
	}
	if len(parts) > 1 {
		inner := q
		inner.history = q.historyOf(pipeline.Command{Stages: []pipeline.Stage{with(s.stage, parts...)}}, s.before)
		inner.other.Command, inner.like = q.side.Command, nil // nothing hints at one of the parts
		var change *Change
		if asWritten {
			change, err = inner.find(ctx, 0, right)
		} else {
			change, err = inner.findOnceLowered(ctx, 0, len(parts)+1, right)
		}
		if change != nil || err != nil {
			return change, err
		}
	}
	rewrite, err := s.narrow(ctx)
	if err != nil {
		return nil, err
	}
	wrong, err := run(ctx, rewrite.after)
	return &Change{
		Rewrite: rewrite, InBaseline: q.inBaseline, Place: *q.place,
		AsWritten: asWritten, FromSource: q.fromSource, OutOfOrder: q.outOfOrder,
		Was: right.Stdout, Is: wrong.Stdout, Fault: faultOf(wrong),
		Aborts: wrong.Aborts(), Endless: wrong.Crash.Hang, Invalid: rewrite.after.invalid,
	}, err
}
