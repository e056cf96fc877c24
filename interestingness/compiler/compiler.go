// Package compiler has the interface for all that is particular to one compiler. Each implementation is a
// package below this one, and a row in package compilers. It is no library API, and may change.
package compiler

import (
	"context"
	"fmt"
	"iter"
	"time"

	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// Job is a program on a toolchain.
type Job struct {
	Pool          *toolchain.Pool
	Toolchain     toolchain.Toolchain
	Timeout       time.Duration // for one run of a tool
	Name, Program string
	Entry         string // the function that is called, if that is known
}

// Compiler is what every compiler can do. The other interfaces here are optional abilities.
type Compiler interface {
	// Product names its tools. A command that has one of them is this compiler's.
	Product() toolchain.Product
	// Placements yields commands without and with some passes of its *-opt, the likeliest first.
	Placements(ctx context.Context, job Job, flags Flags) iter.Seq2[lowering.Placement, error]
	// Plain returns a command that runs the program with no optimisation. It is empty if there is none.
	Plain(ctx context.Context, job Job) (pipeline.Command, error)
	// References yields commands that ought to print what another does, the most like it first.
	References(ctx context.Context, job Job, command pipeline.Command) iter.Seq2[pipeline.Command, error]
	// Control returns the least program that puts a command to work, and the command for that.
	Control(command pipeline.Command) (string, pipeline.Command)
}

// Flags are passes that are to be placed.
type Flags struct {
	Passes []pipeline.Pass
	// Baseline is the command to place them in. If it is empty, one is worked out.
	Baseline pipeline.Command
	// Unscreened leaves every placement to the exact commands.
	Unscreened bool
}

// Driver is a compiler that is used through tools of its own, and not through a pipe of its *-opt.
type Driver interface {
	// Commands returns those without and with some flags, for a function. Without flags there is only a variant.
	// With a [*CannotRunError] it returns commands that only compile.
	Commands(ctx context.Context, job Job, flags []pipeline.Pass, function Function) (pipeline.Pair, Call, error)
	// On returns a command with the tools of the release that an *-opt belongs to.
	On(command pipeline.Command, opt string) pipeline.Command
	// Printing returns a command that prints its results in full, in place of writing or checking them.
	Printing(command pipeline.Command) pipeline.Command
	// Tolerance is for comparing what it prints, unless the user gives one.
	Tolerance() output.Tolerance
}

// CannotRunError says why a program can be compiled, but not run.
type CannotRunError struct{ error }

// CannotRun returns such an error.
func CannotRun(format string, args ...any) error { return &CannotRunError{fmt.Errorf(format, args...)} }

// Function says what to run. What it leaves open is worked out.
type Function struct {
	Entry  string
	Inputs []harness.Input
	Seed   uint64 // for inputs that are generated
}

// Call is a function with its inputs, as a command line has them.
type Call struct {
	Function string
	Inputs   []string
}

// Caller is a compiler whose runner is given a function's inputs on the command line, and prints its results.
// The reducer edits the closed form instead, which holds its inputs and prints.
type Caller interface {
	// CallOf reports false if a command makes no call.
	CallOf(command pipeline.Command) (Call, bool)
	// WithInputs returns a command with other inputs.
	WithInputs(command pipeline.Command, inputs []string) pipeline.Command
	// Close returns the closed form of a module in generic form.
	Close(m *mlirtext.Module, call Call) (*mlirtext.Module, error)
	// Open undoes Close for a program that has been edited since. Calls of probes become results too.
	Open(closed *mlirtext.Module, entry string, probes map[string]sanitize.Probe) (Opened, bool)
	// RunTogether returns how a command ends for each of some opened functions, from as few compilations as it can.
	RunTogether(ctx context.Context, job Job, command pipeline.Command, functions []Opened) ([]pipeline.Outcome, error)
	// Observe runs an opened function, and returns the results that stand for probes as their events.
	Observe(ctx context.Context, job Job, command pipeline.Command, function Opened) (sanitize.Result, error)
	// Exact reports whether the compiler has to print the very numbers that a function gives when it is run as written.
	Exact(m *mlirtext.Module, function string) bool
	// Rules returns the liberties that it takes with floats.
	Rules() eval.Options
}

// Opened is a function as a [Caller] takes it.
type Opened struct {
	Program string // in generic form
	Entry   string
	Inputs  []string
	// Probes names, for each result, the probe that it stands for, or is empty for one that was printed.
	Probes []string
}

// Phased is a compiler that can be stopped after each of its phases. A phase is named by the flag for that, and is "" if it is not known.
type Phased interface {
	// FailingPhase returns where a command fails to compile the program.
	FailingPhase(ctx context.Context, job Job, command pipeline.Command) (string, error)
	// FailingPass returns the name of the pass that crashes or gives an error there, or "".
	FailingPass(ctx context.Context, job Job, command pipeline.Command) (string, error)
	// DivergingPhase returns the first phase after which the IR of two commands differs.
	DivergingPhase(ctx context.Context, job Job, pair pipeline.Pair) (string, error)
	// Snapshots yields the IR after each phase for as long as that can be had in upstream dialects. The command must make a call.
	Snapshots(ctx context.Context, job Job, command pipeline.Command) iter.Seq2[Snapshot, error]
	// OwnFlags returns the flags that one command has and another lacks.
	OwnFlags(command, other pipeline.Command) []string
}

// Snapshot is the IR after a phase.
type Snapshot struct {
	Phase  string
	Closed *mlirtext.Module // as by [Caller.Close]
}

// IssueReader is a compiler whose commands may stand in a stranger's report.
type IssueReader interface {
	// ReadStep adds one simple command to those before it, or refuses it. What the user has given replaces the report's call.
	ReadStep(before []Reported, words []string, given Call) ([]Reported, error)
	// CommandFor puts a command together anew, for a program in a file.
	CommandFor(reported Reported, file string) (pipeline.Command, error)
	// Allows reports whether its *-opt may be given an option.
	Allows(option string) bool
	// LoadsFile reports whether an attribute or a type has the compiler load a file.
	LoadsFile(text string) bool
}

// Reported is a compilation in a report, and a run of what that has written if the report has one.
type Reported struct {
	Compile, Run  []string // options
	Input, Output string
	// Refusal, if not nil, is why its run has been left out.
	Refusal error
}

// RefusedOption is the error for an option that a report may not use.
func RefusedOption(option string) error {
	return fmt.Errorf("refused the option %.160s, which is not among those that a report may use", option)
}
