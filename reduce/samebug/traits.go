package samebug

import (
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/localpath"
)

// basis is the kind of evidence by which a finding is compared. Findings of different bases are never one bug.
type basis int

const (
	byChange    basis = iota // wrong code that is explained
	byProgram                // wrong code that is not
	byReference              // the same, with no baseline that runs
	byCrash
	byError // invalid IR, or the error of a pass
	byFault
	byRule // a difference that is allowed
)

// traits are what a finding shows of its bug. They leave out what differs
// between findings of one bug: names, constants, shapes and the values of options.
type traits struct {
	basis basis
	// cause is the rewrite or the passes at fault, or the kind of undefined behaviour.
	cause string
	// pass is the one that makes the change.
	pass string
	// ops are those at the heart of the bug.
	ops    set
	change change
	// affected are the releases that show the bug, and spared those that run the program well.
	affected, spared []int

	crash      outcome.Signature
	verdict    verdict.Kind
	diagnostic string
	release    int
}

// set is a sorted list of op names.
type set []string

func setOf(names []string) set { return slices.Compact(slices.Sorted(slices.Values(names))) }

func (s set) has(name string) bool { return slices.Contains(s, name) }

func (s set) common(other set) set {
	return slices.DeleteFunc(slices.Clone(s), func(name string) bool { return !other.has(name) })
}

func traitsOf(r *finding.Result) traits {
	x := r.Explanation
	t := traits{ops: setOf(opsOf(r.Program)), release: r.Release}
	switch {
	case r.Baseline == nil || r.Variant == nil:
		t.basis = byProgram
	case r.Verdict == verdict.UndefinedInput:
		t.basis = byFault
		if fault := r.Baseline.Fault; fault != nil {
			t.cause = fault.Kind
			if fault.Op != "" {
				t.ops = set{fault.Op}
			}
		}
	case r.Verdict == verdict.AllowedDifference:
		t.basis, t.cause = byRule, r.Reason
	case r.Verdict == verdict.Crash && !r.ProgramDies(), r.Failing() != nil:
		t.basis, t.cause, t.verdict = byCrash, extraWords(r), r.Verdict
		_, t.crash = r.Crash()
		if r.Failing() != nil {
			t.basis, t.diagnostic = byError, r.Failing().Diagnostic
		}
		if x != nil && len(x.Suspects) > 0 {
			// The passes before the last only bring the program into shape.
			t.cause = withoutValues(x.Suspects[len(x.Suspects)-1])
			if t.diagnostic != "" {
				t.cause, _, _ = strings.Cut(t.cause, "=") // a reproducer spells out every option
			}
		}
		if x != nil && x.Before != "" {
			t.ops = setOf(opsOf(x.Before))
		}
		if x != nil && x.Rewrite != nil && x.Rewrite.Kind != explain.PassRewrite {
			t.cause, t.ops = nameOf(*x.Rewrite), set{x.Rewrite.Op}
		}
	case x == nil || x.Rewrite == nil && (len(x.Suspects) == 0 || x.After == ""):
		t.basis, t.cause = byProgram, extraWords(r)
		if r.Reference != "" {
			t.basis = byReference
		}
	default:
		t = changeTraits(x)
	}
	if x != nil {
		t.affected, t.spared = releasesOf(x)
	}
	return t
}

func releasesOf(x *explain.Explanation) (affected, spared []int) {
	for _, row := range x.Releases {
		switch {
		case row.Outcome == explain.Reproduces, row.Outcome == explain.WrongOnBothSides:
			affected = append(affected, row.Release)
		case row.Spared():
			spared = append(spared, row.Release)
		}
	}
	return affected, spared
}

// opsOf returns the ops of a program that say something about its bug.
func opsOf(program string) (names []string) {
	m, err := mlirtext.Parse("", program)
	if err != nil {
		return nil
	}
	for op := range m.Ops() {
		if !dialect.Boilerplate(op.Name) {
			names = append(names, op.Name)
		}
	}
	return names
}

// withoutValues returns a pass with only the names of its options, in order. One that is turned off says so.
func withoutValues(flag string) string {
	name, text, _ := strings.Cut(flag, "=")
	var options []string
	for option := range strings.FieldsSeq(strings.Trim(text, `"'`)) {
		if key, value, _ := strings.Cut(option, "="); value != "false" {
			option = key
		}
		options = append(options, option)
	}
	if len(options) == 0 {
		return name
	}
	return name + "{" + strings.Join(setOf(options), " ") + "}"
}

// extraWords returns the flags that only one of the two commands has, which is all that is known without an explanation.
func extraWords(r *finding.Result) string {
	baseline := setOf(strings.Fields(localpath.WithoutLookups(r.Baseline.Portable)))
	variant := setOf(strings.Fields(localpath.WithoutLookups(r.Variant.Portable)))
	var flags []string
	for _, word := range slices.Concat(baseline, variant) {
		if strings.HasPrefix(word, "-") && baseline.has(word) != variant.has(word) {
			flags = append(flags, withoutValues(word))
		}
	}
	return strings.Join(setOf(flags), " ")
}
