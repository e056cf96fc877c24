package symptom

import (
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// defined is a program in which no check finds undefined behaviour on the good side.
type defined struct {
	tolerance output.Tolerance
	asWritten bool // every op of the input was checked against its rules, so a candidate's must be
	// unwritten holds what the input may read of memory that it has not written, as far as its text tells.
	unwritten []string
	// introduced says that the good side's passes bring a fault into the input, so they may into a candidate if that does no harm.
	introduced bool
}

func definedAs(e evidence, run *Run, badSide Role) defined {
	good, _ := run.Sides(badSide)
	written := run.Baseline.Written
	return defined{e.Tolerance, written.Clean(), written.UnwrittenReads, written.Clears(good.Interpreted.Fault)}
}

func (s defined) Match(good, _ outcome.Outcome) Answer {
	if good.Written.UncheckedPromise != "" {
		return no
	}
	if s.introduced && good.Interpreted.Fault != nil && good.Written.Fault == nil {
		if need := good.Lacks(outcome.Execute | outcome.Examine); need != 0 {
			return Answer{Good: need}
		}
		return yesIf(unharmed(good))
	}
	if s.asWritten && good.Lacks(outcome.Examine) == 0 && !good.Written.Clean() && !s.introduced {
		return no
	}
	if good.Fault() != nil || good.Interpreted.Fault != nil || good.Interpreted.Status == sanitize.Aborted {
		return no
	}
	if need := good.Lacks(outcome.Interpret | outcome.Examine); need != 0 {
		return Answer{Good: need}
	}
	if s.asWritten || good.Written.Clean() {
		return yesIf(good.Written.Clean())
	}
	if need := good.Lacks(outcome.Reference); need != 0 {
		return Answer{Good: need}
	}
	if determinate(good) {
		return yes
	}
	if good.Interpreted.Status != sanitize.Clean && slices.ContainsFunc(good.Written.UnwrittenReads, func(read string) bool {
		return !slices.Contains(s.unwritten, read)
	}) {
		return no
	}
	if need := good.Lacks(outcome.Perturb); need != 0 {
		return Answer{Good: need}
	}
	_, changed := perturbations(good, s.tolerance)
	return yesIf(len(changed) == 0 && cutShort(good) == "")
}

// determinate reports whether the interpreter has shown that the side prints the same on every run.
func determinate(o outcome.Outcome) bool {
	switch {
	case o.Corroborated && !o.Interpreted.UsesAddresses:
		return true
	case o.Reference.Predictable() && (!o.Ran || o.Agrees(o.Reference)):
		return true
	case !o.Written.Clean():
		return false
	}
	return !o.Ran || o.Succeeded() && o.Written.Predicts() && !o.Written.Refuses(o.Stdout)
}

// perturbations returns the conditions under which a side printed the same, and those
// under which it did not. A run that was stopped, or that the runner could not optimise, is in neither.
func perturbations(o outcome.Outcome, tolerance output.Tolerance) (same, changed []outcome.Condition) {
	for _, condition := range []outcome.Condition{outcome.Again, outcome.DirtyHeap, outcome.OtherStack, outcome.Optimized} {
		other, made := o.Perturbed[condition]
		ending := o.Outcome
		ending.Result = other
		switch crash := outcome.SignatureOf(ending); {
		case !made:
		case !other.OK():
			optimizerFails := condition == outcome.Optimized && (!ending.Broke() || crash.Message != "")
			if !fromOutside(crash) && !optimizerFails {
				changed = append(changed, condition)
			}
		case !tolerance.Differ(o.Stdout, other.Stdout), condition == outcome.Optimized && mayBeRounding(o, other.Stdout):
			same = append(same, condition)
		default:
			changed = append(changed, condition)
		}
	}
	return same, changed
}

// mayBeRounding reports whether a side could print another output for no fault of the program's.
func mayBeRounding(o outcome.Outcome, other string) bool {
	legality, _ := o.Written.Compare(o.Stdout, other)
	return legality != eval.Illegal || output.WithinRounding(o.Stdout, other)
}

// cutShort returns a condition under which a side had to be stopped, or "". That shows no fault, since
// the machine may be the cause, but it leaves the program in doubt. Only optimising may well take longer.
func cutShort(o outcome.Outcome) outcome.Condition {
	for _, condition := range []outcome.Condition{outcome.Again, outcome.DirtyHeap, outcome.OtherStack} {
		if other := o.Perturbed[condition]; other.Limit != "" || other.Killed() {
			return condition
		}
	}
	return ""
}

// Check is a way of looking for undefined behaviour: one of these, or an [outcome.Condition].
type Check string

// The checks that run the program in this process.
const (
	Rules         Check = "rules"
	Interpreter   Check = "interpreter"
	PlainLowering Check = "plain-lowering"
)

// The checks that run it again under other conditions.
const (
	Repeated   = Check(outcome.Again)
	DirtyHeap  = Check(outcome.DirtyHeap)
	OtherStack = Check(outcome.OtherStack)
	Optimized  = Check(outcome.Optimized)
)

// Passed lists the checks that were made on a side and found nothing.
func Passed(o outcome.Outcome, tolerance output.Tolerance) []Check {
	var checks []Check
	if o.Written.Clean() && o.Fault() == nil {
		checks = append(checks, Rules)
	}
	if o.Interpreted.Status == sanitize.Clean {
		checks = append(checks, Interpreter)
	}
	if o.Reference.Status == sanitize.Clean {
		checks = append(checks, PlainLowering)
	}
	same, _ := perturbations(o, tolerance)
	for _, condition := range same {
		checks = append(checks, Check(condition))
	}
	return checks
}

// reliable is a bad side that is as sure to go wrong as the input's.
type reliable struct {
	clean           bool // the input's has no undefined behaviour
	garbageForZeros bool
}

func asReliableAs(good, bad outcome.Outcome) reliable {
	return reliable{bad.Interpreted.Status == sanitize.Clean, garbageForZeros(good.Interpreted, bad.Interpreted)}
}

func (s reliable) Match(good, bad outcome.Outcome) Answer {
	if open := (Answer{Good: good.Lacks(outcome.Interpret), Bad: bad.Lacks(outcome.Interpret)}); open.Open() {
		return open
	}
	if s.clean {
		return yesIf(bad.Interpreted.Status != sanitize.Faulty)
	}
	return yesIf(s.garbageForZeros || !garbageForZeros(good.Interpreted, bad.Interpreted))
}

// garbageForZeros reports whether unwritten memory, which often holds zeros, is printed where only zeros are right.
func garbageForZeros(good, bad sanitize.Result) bool {
	return outcome.PrintsGarbage(bad) && good.Status == sanitize.Clean && output.OnlyZeros(strings.TrimPrefix(good.Output, bad.Output))
}
