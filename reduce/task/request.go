// Package task holds what the user asks for: the request, the options, and the budget. No step changes them.
// It is no library API, and may change.
package task

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"time"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/output"
)

// Request is a program and the way to tell whether it shows a bug. That is one
// of: both commands; Flags, with or without Baseline; Variant alone, for a crash; or Script.
type Request struct {
	Name    string // of the program, for messages
	Program string // text or bytecode
	// Embedded is set if there is no file of that name which holds the program alone, as with a bug report.
	Embedded bool

	Baseline, Variant pipeline.Command
	Flags             []pipeline.Pass
	Script            []string // a path and its arguments

	// Entry is the function to run, and Inputs its arguments. Unless the program has a @main, each function that no
	// other calls is run by default, on inputs that are generated from Seed.
	Entry  string
	Inputs []harness.Input
	Seed   uint64

	// Foreign is set if the commands come from someone else's machine. All their
	// tools and libraries are then replaced by the toolchain's.
	Foreign bool
	// Vet, if set, may refuse the program before it is run. It is given the generic form.
	// An error that is an [ErrUnsafeToRun] still lets the program be compiled.
	Vet func(*mlirtext.Module) error
	// Refusal, if not nil, is why the commands are only a part of the report's. It is the error unless they show something.
	Refusal error
	// Guard, if set, confines the tools.
	Guard *toolchain.Guard

	// Release, if set, is the only one to try. The explanation still compares the others.
	Release int
	// WrittenFor, if set, is the release whose syntax the program has.
	WrittenFor int
	// BaselineRelease and VariantRelease, if both are set, are the releases that the two commands are for.
	BaselineRelease, VariantRelease int
	// QuotesAssertion says that the bug is known as a failed assertion, which a build without assertions cannot show.
	QuotesAssertion bool
	// Expected, if not nil, is what the program should print.
	Expected *string
	// Otherwise holds other readings of the same report. They are tried in order if this one shows nothing.
	Otherwise []Request
}

// ErrUnsafeToRun marks a refusal by [Request.Vet] that only concerns running the program.
var ErrUnsafeToRun = errors.New("the program is not safe to run")

// Options are the settings for a finding. Pool is required.
type Options struct {
	Pool *toolchain.Pool
	// Toolchains are tried in order where the commands name none, and compared in the explanation.
	Toolchains []toolchain.Toolchain
	// Opt and Runner are a downstream project's tools, to be used in place of any toolchain's.
	Opt, Runner string
	// Good, if not nil, is a toolchain that gets it right. The baseline is then the variant on that one.
	Good *toolchain.Toolchain
	// Diagnostic, if not nil, is what the error of a pass must match, in place of being the same as the input's.
	Diagnostic *regexp.Regexp

	// Tolerance is nil if the user has left that to the compiler.
	Tolerance *output.Tolerance
	Timeout   time.Duration // for one run; zero sets it from the first
	MaxTime   time.Duration // for all steps together; zero is no limit
	Started   time.Time     // from when MaxTime counts, if that is before the job
	Exact     bool          // use no shortcuts
	// Passes, if not empty, names the only reduction passes to use, and SkipPasses some to leave out.
	Passes, SkipPasses []string
	// Thorough has the explanation take as long as it needs. Brief lets it leave out what is only for a report:
	// the tool's build, and the IR around the suspects once a rewrite in them is named.
	Thorough, Brief bool

	// File is the name by which commands in the result read the reduced program.
	File string
	// Save is given each better program once the exact commands have confirmed it.
	Save func(program string) error
	// Status is told what the job turns to, and Progress is called after each round of the reduction.
	Status   func(Status)
	Progress func(Progress)
}

// PortableFile is the name of a program that has no file of the user's.
const PortableFile = "bug.mlir"

// ToleranceOr returns the user's tolerance, or else some other.
func (o Options) ToleranceOr(usual output.Tolerance) output.Tolerance {
	return *cmp.Or(o.Tolerance, &usual)
}

// FirstOpt returns the *-opt that the user prefers, or "".
func (o Options) FirstOpt() string {
	if o.Opt == "" && len(o.Toolchains) > 0 {
		return o.Toolchains[0].Opt
	}
	return o.Opt
}

// ToleranceKey names the tolerance in a stored fingerprint, which changes only if what the user gave does.
func (o Options) ToleranceKey() string {
	given := cmp.Or(o.Tolerance, &output.Tolerance{})
	key := fmt.Sprintf("{%v %v}", given.Relative, given.Absolute)
	if o.Tolerance != nil && *given == (output.Tolerance{}) {
		key += " exactly"
	}
	return key
}
