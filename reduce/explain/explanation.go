package explain

import (
	"slices"
	"strings"
)

// Explanation narrows a finding down to a pass.
type Explanation struct {
	// BaselinePasses and VariantPasses are the passes that are needed, as flags.
	BaselinePasses []string `json:"baseline_passes"`
	VariantPasses  []string `json:"variant_passes"`
	// Suspects are those of them that one side has and the other has not, or the one of those that is known to be at fault.
	Suspects []string `json:"suspects"`
	// Preparing are passes before the suspects that only bring the IR into shape.
	Preparing []string `json:"preparing,omitempty"`
	// Rewrite is the step at fault, if that could be told. Its pass need not be a suspect, since those may only make it show.
	Rewrite *Rewrite `json:"rewrite,omitempty"`
	// Before is the IR that the pass at fault, or else the first suspect, is given, and After what that or the suspects make of it.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// SuspectCommand is the portable command that turns Before into After.
	SuspectCommand string `json:"suspect_command,omitempty"`
	// Isolated is the bug in one function under one pass. It is only worked out for a report or a test.
	Isolated *Isolated `json:"isolated,omitempty"`
	// Touched names the ops of Before that the suspects remove or multiply.
	Touched []string `json:"touched,omitempty"`
	// Folding is set if -canonicalize does as well as the suspects.
	Folding   bool `json:"folding"`
	WrongSide Side `json:"wrong_side"`
	// Evidence is the grounds for WrongSide, Remarks all else that a maintainer should
	// know, and Advice what only the reporter should. They are whole sentences.
	Evidence []string  `json:"evidence,omitempty"`
	Remarks  []string  `json:"remarks,omitempty"`
	Advice   []string  `json:"advice,omitempty"`
	Releases []Release `json:"releases,omitempty"`
	// Stack is the innermost frames of a tool that crashes.
	Stack []string `json:"stack,omitempty"`
}

// Side is an answer to which of the two commands is wrong.
type Side string

// The answers.
const (
	BaselineSide Side = "baseline"
	VariantSide  Side = "variant"
	UnknownSide  Side = "unknown"
)

// Release is how one toolchain does on the program.
type Release struct {
	Release int     `json:"release"`
	Outcome Outcome `json:"outcome"`
	// Ported says that the program had to be put into that release's syntax.
	Ported bool `json:"ported,omitempty"`
}

// Result says in a few words how the release does.
func (r Release) Result() string {
	if r.Ported {
		return string(r.Outcome) + " once ported"
	}
	return string(r.Outcome)
}

// Spared reports whether the release runs the program well.
func (r Release) Spared() bool {
	return slices.Contains([]Outcome{SameOutput, RightOutput, NoCrash, NoError}, r.Outcome)
}

// Outcome is how a release does.
type Outcome string

// The outcomes.
const (
	Reproduces       Outcome = "reproduces"
	SameOutput       Outcome = "same output"
	RightOutput      Outcome = "right output" // where there is one command
	WrongOnBothSides Outcome = "wrong on both sides"
	OtherSideWrong   Outcome = "wrong on the other side" // which is another bug
	NoCrash          Outcome = "no crash"
	NoError          Outcome = "no error"
	DoesNotParse     Outcome = "does not parse"
	LacksPass        Outcome = "lacks the pass"
	Fails            Outcome = "fails"
)

// ShowsRewrite reports whether there is a rewrite that says more than that a suspect crashes.
func (x Explanation) ShowsRewrite() bool {
	r := x.Rewrite
	return r != nil && (!r.Crashes() || r.Op != "" || !x.Suspected(r.Pass))
}

// Suspected reports whether a pass of some name is among the suspects.
func (x Explanation) Suspected(pass string) bool { return hasPass(x.Suspects, pass) }

// Runs reports whether a pass of some name is among those that are needed. A part of a named pipeline is not.
func (x Explanation) Runs(pass string) bool {
	return hasPass(x.BaselinePasses, pass) || hasPass(x.VariantPasses, pass)
}

func hasPass(flags []string, pass string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return name == "-"+pass
	})
}
