// Package setup finds out what a request shows. That is one search over setups, which are complete things to try.
//
// A request leaves much open: which reading of a report, which toolchain, which part of a lit test, which function
// and inputs, where the flag goes, and what to compare with. The table in expansions.go has a row for each choice.
// [Find] goes down that table, and a [Judge] gives a verdict on each setup at the bottom.
//
// It is no library API, and may change.
package setup

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/differential"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/script"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/task"
)

// Setup is one thing to try. It is passed by value, so an expansion changes only its own copy.
type Setup struct {
	// Request is the reading that the setup comes from, as the user gave it. The fields below start as copies of its own.
	Request  task.Request
	Program  Program
	Function compiler.Function

	Compiler  compiler.Compiler
	Toolchain toolchain.Toolchain
	// Good, if not nil, is a toolchain that gets it right.
	Good *toolchain.Toolchain

	// Flags are the passes under test, if the user has named them.
	Flags []pipeline.Pass
	// Commands may lack a baseline. The good side is then the program as written, or Expected if that is not nil.
	Commands  pipeline.Pair
	Expected  *string
	Tolerance output.Tolerance
	// Entry is the function that is run as written, if the commands end before their runner.
	Entry string
	// OutputsAgree says that the commands are cut from two that print the same.
	OutputsAgree bool

	// CompileOnly says that the program may not be run, or need not be.
	CompileOnly bool
	// Guessed says that the commands are one guess of several, so that little is found out if they behave alike.
	Guessed bool
	// Earlier has what came of the guesses before it. Some may be nil.
	Earlier []*differential.Diagnosis
	// Notes say how the setup came about.
	Notes []verdict.Note

	choices
}

// choices is what the search itself keeps in a setup.
type choices struct {
	stage stage // the first that is still open
	// conclusion is set if the setup needs no judge.
	conclusion *Attempt

	toolchains       []toolchain.Toolchain // to choose from
	foreign          bool                  // the commands' tools are yet to be replaced
	baselineIsOnGood bool                  // the baseline is a command of its own, for the good toolchain
	brief            bool                  // see [level.breadthFirst]
	malformed        error                 // our parser's, if only a crash of MLIR's can be of interest
	refusal          error                 // of some of the request, which stands unless the rest shows a bug
	partLine         int                   // where the part of a lit test starts, or 0 for the whole
	cleared          cleared               // the functions of this part and others that need not be run
	function         *harnessed
	unlowered        *lowering.StuckError // why what the flag makes at its first place cannot be given to the runner
	repairs          int                  // how many faults have been taken out of the program, one verdict each
}

// Attempt is a setup with what came of it.
type Attempt struct {
	Setup
	Verdict verdict.Kind
	Reason  verdict.Reason
	// Remarks are the notes on what was found.
	Remarks []verdict.Note

	// At most one of these is set. Neither is if nothing was run.
	Diagnosis  *differential.Diagnosis
	Script     *Script
	Inspection *Inspection

	// BaselineToolchain has an Opt if the baseline runs on another toolchain than the variant.
	BaselineToolchain toolchain.Toolchain
	// Lacking has the releases that have been seen not to have the flag.
	Lacking []int

	// Unusable is why the setup could not even be tried, as for want of a pass or a library.
	Unusable error
	// Rejected says that the toolchain does not read the program.
	Rejected bool
	// Hopeless says that the program itself is why nothing can be told, so that no other commands will do better.
	Hopeless bool
	// Disputed says that the outputs differ, but only where the rules leave them open.
	Disputed bool
	// Irreducible says that nothing could tell whether a smaller program shows the same.
	Irreducible bool
	// Partial says that more could be tried: other placements of the flag, or a toolchain that lowers the program.
	Partial bool
	// Untouched says that the flag has met none of the ops that it is for.
	Untouched bool
	// OutOfTime says that there is no verdict for want of time.
	OutOfTime bool
}

// Script is a user's test that accepts the program.
type Script struct {
	*script.Test
	// AcceptsGeneric says that it accepts the program's generic form too.
	AcceptsGeneric bool
}

// Judge is the only source of verdicts on programs.
type Judge interface {
	// Diagnose runs a setup. The attempt may be on a part of its program.
	Diagnose(context.Context, Setup) (Attempt, error)
}

// Noting returns the setup with some more notes.
func (s Setup) Noting(notes ...verdict.Note) Setup {
	s.Notes = slices.Concat(s.Notes, notes)
	return s
}

// Remarking returns the attempt with some more notes on what was found.
func (a Attempt) Remarking(notes ...verdict.Note) Attempt {
	a.Remarks = slices.Concat(a.Remarks, notes)
	return a
}

// AllNotes returns those on the setup, and then those on what was found.
func (a Attempt) AllNotes() []verdict.Note { return slices.Concat(a.Notes, a.Remarks) }

// Job returns the program on its toolchain, which has no runner if the program is only to be compiled.
func (s Setup) Job(options task.Options) compiler.Job {
	job := compiler.Job{
		Pool:      options.Pool,
		Toolchain: s.Toolchain,
		Timeout:   options.Timeout,
		Name:      s.Program.Name,
		Program:   s.Program.Text,
	}
	if s.CompileOnly {
		job.Toolchain.Runner = ""
	}
	return job
}

// Reader returns the toolchain's *-opt with the options that the user's command reads the program with.
func (s Setup) Reader() pipeline.Stage {
	opt := pipeline.Stage{Tool: s.Toolchain.Opt}
	if command := s.Request.Variant.Lowering(); command.Plain() {
		opt.Args = command.Stages[0].Bare().Args
	}
	return opt
}

// at returns the setup with the choices from some stage on still open.
func (s Setup) at(open stage) Setup {
	s.stage, s.conclusion = open, nil
	return s
}

// comparing returns the setup that is only to judge two commands. The baseline may be empty.
func (s Setup) comparing(baseline, variant pipeline.Command) Setup {
	s.Commands, s.Guessed = pipeline.Pair{Baseline: baseline, Variant: variant}, false
	return s.at(sidesStage)
}

// concluded returns the setup with a verdict that it takes no run to see.
func (s Setup) concluded(kind verdict.Kind, reason verdict.Reason) Setup {
	return Attempt{Setup: s, Verdict: kind, Reason: reason}.asSetup()
}

// unusable returns the setup as one that cannot be tried.
func (s Setup) unusable(why error) Setup { return s.failed(why).asSetup() }

func (s Setup) failed(why error) Attempt {
	return Attempt{Setup: s, Verdict: verdict.NotReproduced, Reason: verdict.Reason{Summary: why.Error()}, Unusable: why}
}

// asSetup returns a setup whose attempt is this one.
func (a Attempt) asSetup() Setup {
	s := a.Setup
	s.conclusion = &a
	return s
}

func (s Setup) hasNote(remark verdict.Remark) bool {
	return slices.ContainsFunc(s.Notes, func(note verdict.Note) bool {
		found, isRemark := note.(verdict.Remark)
		return isRemark && found == remark
	})
}

// ToolchainNames names the variant's toolchain, and the baseline's if that is another.
func (a Attempt) ToolchainNames() (variant, baseline string) {
	return toolchain.Names(a.Toolchain, a.BaselineToolchain)
}
