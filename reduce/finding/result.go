package finding

import (
	"mlir-reduce-diff/interestingness"
)

// ResultVersion is the version of the JSON form of [Result].
const ResultVersion = 1

// Result is all that is known about a finding. Its JSON form is what --json writes.
type Result struct {
	Version int                  `json:"version"`
	Verdict interestingness.Kind `json:"verdict"`
	// Reason is the fault, the crash, or why nothing reproduces. It may have several lines.
	Reason string   `json:"reason,omitempty"`
	Notes  []string `json:"notes,omitempty"`

	Input   string `json:"input"`
	Release int    `json:"release,omitempty"`
	Opt     string `json:"opt,omitempty"`
	// Program is the reduced program, or the input if it has not been reduced.
	// Baseline and Variant describe this program.
	Program  string `json:"program"`
	Baseline *Side  `json:"baseline,omitempty"`
	Variant  *Side  `json:"variant,omitempty"`

	Before Size  `json:"before"`
	After  *Size `json:"after,omitempty"`
	// Stopped is "max-time" or "interrupted" if the reduction did not run to its end.
	Stopped string  `json:"stopped,omitempty"`
	Checks  int     `json:"checks"`
	Seconds float64 `json:"seconds"`
	History []Point `json:"history,omitempty"`
	Stats   *Stats  `json:"stats,omitempty"`

	Explanation *Explanation `json:"explanation,omitempty"`
}

// Size is the size of a program. Ops counts nested ops and terminators too, but not the outer module.
type Size struct {
	Ops   int `json:"ops"`
	Bytes int `json:"bytes"`
}

// Point is the size of the best program at one time.
type Point struct {
	Seconds float64 `json:"seconds"`
	Ops     int     `json:"ops"`
}

// Side is one of the two shell lines, and what it made of the program.
type Side struct {
	Command string `json:"command"`
	// Portable is the command with no local paths, and with only the passes that
	// are needed if there is an explanation. It reads [PortableFile], finds the
	// tools on PATH, and the libraries in $MLIR_LIB.
	Portable string `json:"portable"`
	Output   string `json:"output"` // with addresses masked, and cut if it is very long
	// Failure says how the line failed, and Signature in what way, if it crashed or hung.
	Failure   string `json:"failure,omitempty"`
	Signature string `json:"signature,omitempty"`
	// Sanitizer is "clean", "faulty" or "unknown", or empty if the program was not run.
	Sanitizer string `json:"sanitizer,omitempty"`
	Fault     *Fault `json:"fault,omitempty"`
}

// PortableFile is the name of the program in [Side.Portable].
const PortableFile = "bug.mlir"

// Fault is undefined behaviour, traced to an op of the program.
type Fault struct {
	Kind    string `json:"kind"`
	Op      string `json:"op,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

// Explanation narrows a finding down to a pass.
type Explanation struct {
	// BaselinePasses and VariantPasses are the passes that are needed, as flags.
	BaselinePasses []string `json:"baseline_passes"`
	VariantPasses  []string `json:"variant_passes"`
	// Suspects are those of them that one side has and the other has not. If there are several, they matter only together.
	Suspects []string `json:"suspects"`
	// Before is the IR that the first suspect is given, reduced again, and After what the suspects make of it.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// SuspectCommand is the portable command that turns Before into After.
	SuspectCommand string `json:"suspect_command,omitempty"`
	// Touched names the ops of Before that the suspects remove or multiply.
	Touched []string `json:"touched,omitempty"`
	// Folding is set if -canonicalize does as well as the suspects.
	Folding bool `json:"folding"`
	// WrongSide is "baseline", "variant" or "unknown".
	WrongSide string `json:"wrong_side"`
	// Evidence is the grounds for WrongSide, and Remarks all else worth saying, in whole sentences.
	Evidence []string  `json:"evidence,omitempty"`
	Remarks  []string  `json:"remarks,omitempty"`
	Releases []Release `json:"releases,omitempty"`
}

// Release is how one toolchain does on the program.
type Release struct {
	Release int `json:"release"`
	// Outcome is "reproduces", "same output", "no crash", "does not parse", "lacks the pass" or "fails".
	Outcome string `json:"outcome"`
}

// Stats says where the time and the candidates went.
type Stats struct {
	Rounds    int          `json:"rounds"`
	Rollbacks int          `json:"rollbacks"`
	Shortcuts []string     `json:"shortcuts"`
	Passes    []PassStats  `json:"passes"`
	Stages    []StageStats `json:"stages"`
}

// PassStats is what one pass of the reducer cost and gained.
type PassStats struct {
	Name    string  `json:"name"`
	Checks  int     `json:"checks"`
	Wins    int     `json:"wins"`
	Invalid int     `json:"invalid"`
	Panics  int     `json:"panics,omitempty"`
	Seconds float64 `json:"seconds"` // spent listing and applying edits
}

// StageStats is the CPU time of one kind of work.
type StageStats struct {
	Name    string  `json:"name"`
	Runs    int     `json:"runs"`
	Seconds float64 `json:"seconds"`
}
