// Package verdict has the one table of what each verdict means. It is no library API, and may change.
package verdict

import "slices"

// Kind is what a program shows, as --json spells it.
type Kind string

// The kinds.
const (
	WrongCode         Kind = "wrong-code"
	Crash             Kind = "crash"
	InvalidIR         Kind = "invalid-ir"    // the program verifies, and the IR after a pass does not
	CompileError      Kind = "compile-error" // the program verifies, and a pass fails
	Accepted          Kind = "interesting"   // to a script
	UndefinedInput    Kind = "undefined-input"
	AllowedDifference Kind = "allowed-difference" // the program is defined, and both results are legal
	NotReproduced     Kind = "not-reproduced"
	Inconclusive      Kind = "inconclusive" // no other verdict has a witness
)

// Status is what the command exits with for a verdict.
type Status int

// The statuses.
const (
	Bug       Status = 0 // the compiler is at fault
	NoBug     Status = 1
	NotABug   Status = 3 // something shows, and it is not the compiler's fault
	NoVerdict Status = 4
)

// Meaning is what is said and done for a verdict.
type Meaning struct {
	Kind   Kind
	Status Status
	Words  string // in a sentence
	Title  string // of a report
	// Claim goes on from "the program below" in a report.
	Claim string
}

// meanings is in the order in which triage lists its groups.
var meanings = []Meaning{
	{WrongCode, Bug, "wrong code", "Wrong result", "prints different results"},
	{Crash, Bug, "crash", "Crash", "causes a crash"},
	{InvalidIR, Bug, "invalid IR", "Invalid IR", "verifies, and is turned into IR that does not"},
	{CompileError, Bug, "compile error", "Error on valid IR", "verifies, but fails to compile"},
	{Accepted, Bug, "interesting to the test", "Reduced test case", "is accepted by a test script"},
	{
		UndefinedInput, NotABug, "undefined behaviour in the input", "Undefined behaviour in the program",
		"has undefined behaviour, so its output does not show a miscompile",
	},
	{
		AllowedDifference, NotABug, "allowed difference",
		"Different results that are both legal", "prints different results under two pipelines",
	},
	{NotReproduced, NoBug, "not reproduced", "Not reproduced", "does not show the bug"},
	{Inconclusive, NoVerdict, "inconclusive", "Could not be checked", "may or may not show a bug"},
}

// Order returns the kind's place in the table, or -1 if it is none that we know.
func (k Kind) Order() int {
	return slices.IndexFunc(meanings, func(m Meaning) bool { return m.Kind == k })
}

// Meaning returns the kind's row. A kind that we do not know means no verdict.
func (k Kind) Meaning() Meaning {
	if i := k.Order(); i >= 0 {
		return meanings[i]
	}
	return Meaning{Kind: k, Status: NoVerdict, Words: string(k)}
}

// IsBug reports whether the compiler is at fault.
func (k Kind) IsBug() bool { return k.Meaning().Status == Bug }

// Reproduced reports whether there is anything to reduce.
func (k Kind) Reproduced() bool { return k.IsBug() || k.Meaning().Status == NotABug }
