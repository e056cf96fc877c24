package finding

import (
	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/porter"
	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/shrink"
	"mlir-reduce-diff/reduce/task"
)

// ResultVersion is the version of the JSON form of [Result].
const ResultVersion = 1

// Result is all that is known about a finding. Its JSON form is what --json writes.
type Result struct {
	Version int          `json:"version"`
	Verdict verdict.Kind `json:"verdict"`
	// Reason is the fault, the crash, or why nothing reproduces. It may have several lines.
	Reason string   `json:"reason,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	// Varies says that the wrong code shows in one command's disagreeing with itself, from one compilation to the next.
	Varies bool `json:"varies,omitempty"`

	Input   string `json:"input"`
	Release int    `json:"release,omitempty"`
	Opt     string `json:"opt,omitempty"`
	// Product and BaselineProduct take the place of the releases for a compiler that has its own, with its version.
	Product         string `json:"product,omitempty"`
	BaselineProduct string `json:"baseline_product,omitempty"`
	// Build is what that tool says of itself, if there is an explanation.
	Build *toolchain.Build `json:"build,omitempty"`
	// BaselineOpt and BaselineRelease are the baseline's, if that runs on another toolchain.
	BaselineRelease int    `json:"baseline_release,omitempty"`
	BaselineOpt     string `json:"baseline_opt,omitempty"`
	// Reference says where the baseline's output comes from, if its command does not print it.
	Reference symptom.Reference `json:"reference,omitempty"`
	// Step is set if the commands run nothing. The outputs and the fault are then those of the IR that they make, run as written.
	Step *Step `json:"step,omitempty"`
	// Program is the reduced program, or the input if it has not been reduced.
	// Baseline and Variant describe this program.
	Program  string    `json:"program"`
	Baseline *Side     `json:"baseline,omitempty"`
	Variant  *Side     `json:"variant,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	// Difference sums up the outputs, if they have several numbers and differ only in those.
	Difference *output.Difference `json:"difference,omitempty"`
	// Harness is set if the program's @main is not the user's.
	Harness *setup.Harness `json:"harness,omitempty"`
	// Repaired is the input's first undefined behaviour, if the bug does not need it. Program is then without any.
	Repaired *setup.Fault `json:"repaired,omitempty"`
	// Ported is set if the input was written for another release. Program is then in the syntax of this one.
	Ported *porter.Summary `json:"ported,omitempty"`
	// Cut is set if the verdict is on a part of the input. Program then comes from that part.
	Cut *setup.Cut `json:"cut,omitempty"`

	Before setup.Size  `json:"before"`
	After  *setup.Size `json:"after,omitempty"`
	// Stopped says why the verdict or the reduction was cut short, if one was.
	Stopped task.Stop      `json:"stopped,omitempty"`
	Checks  int            `json:"checks"`
	Seconds float64        `json:"seconds"`
	History []shrink.Point `json:"history,omitempty"`
	Stats   *shrink.Stats  `json:"stats,omitempty"`

	Explanation *explain.Explanation `json:"explanation,omitempty"`
	OtherBug    *explain.OtherBug    `json:"other_bug,omitempty"`
	// Unexplained is [task.StoppedByMaxTime] if the explanation is missing for want of time.
	Unexplained task.Stop `json:"unexplained,omitempty"`
}

// Step is wrong code that shows in the IR after one pass.
type Step struct {
	// OutputsAgree says that on the input, whole pipelines print the same with and without the pass.
	OutputsAgree bool `json:"outputs_agree"`
}

// Evidence is what the verdict on the result's program rests on.
type Evidence struct {
	// Runs is how often the exact commands were run, and Shown how many of those runs showed the bug.
	Runs  int `json:"runs"`
	Shown int `json:"shown"`
	// Passed lists the checks for undefined behaviour that were made, and found none.
	Passed []symptom.Check `json:"passed,omitempty"`
	// Unchecked says why the program was not checked against all rules of its dialects.
	Unchecked string `json:"unchecked,omitempty"`
}

// Side is one of the two commands, and what it made of the program.
type Side struct {
	Command string `json:"command"`
	// Needed is the command with only the passes that are needed, if there is an explanation.
	Needed string `json:"needed,omitempty"`
	// Portable is that, or else the command, with no local paths. For a report it ends with the passes that other releases need. It reads
	// [task.PortableFile], finds the tools on PATH, and the libraries in $MLIR_LIB.
	Portable string `json:"portable"`
	// Reach is how far the portable command takes the program. It is empty if a shell runs it.
	Reach  Reach  `json:"reach,omitempty"`
	Output string `json:"output"` // with addresses masked, and cut if it is very long
	// OtherOutput is what another compilation printed, on the side that [Result.Varies] speaks of.
	OtherOutput *string `json:"other_output,omitempty"`
	// Failure says how the command failed. If it crashed or hung, Crash says in what way, and Signature says that in words.
	Failure   string             `json:"failure,omitempty"`
	Crash     *outcome.Signature `json:"crash,omitempty"`
	Signature string             `json:"signature,omitempty"`
	// StoppedAfter is the seconds after which a command that hangs was stopped.
	StoppedAfter int `json:"stopped_after,omitempty"`
	// Diagnostic is the error of a command that fails without a crash, with _ for the names, types and numbers in it.
	Diagnostic string `json:"diagnostic,omitempty"`
	// Sanitizer is empty if the program was not run.
	Sanitizer setup.Definedness `json:"sanitizer,omitempty"`
	Fault     *setup.Fault      `json:"fault,omitempty"`
}

// Reach is how far a command takes a program.
type Reach string

// The reaches.
const (
	Reads    Reach = "reads" // as the baseline beside a crash does
	Compiles Reach = "compiles"
	Runs     Reach = "runs"
)
