package finding

import (
	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/toolchain"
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
	// Varies says that the wrong code shows in one command's disagreeing with itself, from one compilation to the next.
	Varies bool `json:"varies,omitempty"`

	Input   string `json:"input"`
	Release int    `json:"release,omitempty"`
	Opt     string `json:"opt,omitempty"`
	// Product and BaselineProduct take the place of the releases for a compiler that has its own, as in "IREE 3.4.0".
	Product         string `json:"product,omitempty"`
	BaselineProduct string `json:"baseline_product,omitempty"`
	// Build is what that tool says of itself, if there is an explanation.
	Build *toolchain.Build `json:"build,omitempty"`
	// BaselineOpt and BaselineRelease are the baseline's, if that runs on another toolchain.
	BaselineRelease int    `json:"baseline_release,omitempty"`
	BaselineOpt     string `json:"baseline_opt,omitempty"`
	// Reference says where the baseline's output comes from, if its command does not print it.
	Reference Reference `json:"reference,omitempty"`
	// Program is the reduced program, or the input if it has not been reduced.
	// Baseline and Variant describe this program.
	Program  string    `json:"program"`
	Baseline *Side     `json:"baseline,omitempty"`
	Variant  *Side     `json:"variant,omitempty"`
	Evidence *Evidence `json:"evidence,omitempty"`
	// Difference sums up the outputs, if they have several numbers and differ only in those.
	Difference *interestingness.Difference `json:"difference,omitempty"`
	// Harness is set if the program's @main is not the user's.
	Harness *Harness `json:"harness,omitempty"`
	// Repaired is the input's first undefined behaviour, if the bug does not need it. Program is then without any.
	Repaired *Fault `json:"repaired,omitempty"`
	// Cut is set if the verdict is on a part of the input. Program then comes from that part.
	Cut *Cut `json:"cut,omitempty"`

	Before Size  `json:"before"`
	After  *Size `json:"after,omitempty"`
	// Stopped says why the verdict or the reduction was cut short, if one was.
	Stopped string  `json:"stopped,omitempty"`
	Checks  int     `json:"checks"`
	Seconds float64 `json:"seconds"`
	History []Point `json:"history,omitempty"`
	Stats   *Stats  `json:"stats,omitempty"`

	Explanation *Explanation `json:"explanation,omitempty"`
	OtherBug    *OtherBug    `json:"other_bug,omitempty"`
	// Unexplained is [StoppedByMaxTime] if the explanation is missing for want of time.
	Unexplained string `json:"unexplained,omitempty"`
}

// Harness is a @main that was added to run a function.
type Harness struct {
	Entry string  `json:"entry"`
	Seed  *uint64 `json:"seed,omitempty"` // if the inputs were generated
	// Sets counts the sets of inputs that were run, and Dropped those on which the function is undefined or takes too long.
	Sets    int `json:"sets"`
	Dropped int `json:"dropped"`
	// Fault is the first that a set was dropped for.
	Fault string `json:"fault,omitempty"`
	// Before and After are what is left of the function, without the harness, around the suspects. Inputs are its arguments, as --input takes them.
	Before string   `json:"before,omitempty"`
	After  string   `json:"after,omitempty"`
	Inputs []string `json:"inputs,omitempty"`
}

// Reference is a source of the right output.
type Reference string

// The references.
const (
	AsWritten      Reference = "as written" // the program, run by the rules of its dialects
	ExpectedOutput Reference = "expected"   // the user
)

// The values of [Result.Stopped].
const (
	StoppedByMaxTime   = "max-time"
	StoppedByInterrupt = "interrupted"
)

// Evidence is what the verdict on the result's program rests on.
type Evidence struct {
	// Runs is how often the exact commands were run, and Shown how many of those runs showed the bug.
	Runs  int `json:"runs"`
	Shown int `json:"shown"`
	// Passed lists the checks for undefined behaviour that were made, and found none.
	Passed []interestingness.Check `json:"passed,omitempty"`
	// Unchecked says why the program was not checked against all rules of its dialects.
	Unchecked string `json:"unchecked,omitempty"`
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

// Side is one of the two commands, and what it made of the program.
type Side struct {
	Command string `json:"command"`
	// Needed is the command with only the passes that are needed, if there is an explanation.
	Needed string `json:"needed,omitempty"`
	// Portable is that, or else the command, with no local paths. It reads
	// [PortableFile], finds the tools on PATH, and the libraries in $MLIR_LIB.
	Portable string `json:"portable"`
	// Reach is how far the portable command takes the program. It is empty if a shell runs it.
	Reach  Reach  `json:"reach,omitempty"`
	Output string `json:"output"` // with addresses masked, and cut if it is very long
	// OtherOutput is what another compilation printed, on the side that [Result.Varies] speaks of.
	OtherOutput *string `json:"other_output,omitempty"`
	// Failure says how the command failed. If it crashed or hung, Crash says in what way, and Signature says that in words.
	Failure   string                     `json:"failure,omitempty"`
	Crash     *interestingness.Signature `json:"crash,omitempty"`
	Signature string                     `json:"signature,omitempty"`
	// StoppedAfter is the seconds after which a command that hangs was stopped.
	StoppedAfter int `json:"stopped_after,omitempty"`
	// Diagnostic is the error of a command that fails without a crash, with _ for the names, types and numbers in it.
	Diagnostic string `json:"diagnostic,omitempty"`
	// Sanitizer is empty if the program was not run.
	Sanitizer string `json:"sanitizer,omitempty"`
	Fault     *Fault `json:"fault,omitempty"`
}

// Reach is how far a command takes a program.
type Reach string

// The reaches.
const (
	Reads    Reach = "reads" // as the baseline beside a crash does
	Compiles Reach = "compiles"
	Runs     Reach = "runs"
)

// The values of [Side.Sanitizer].
const (
	SanitizerClean   = "clean"
	SanitizerFaulty  = "faulty"
	SanitizerUnknown = "unknown"
)

// PortableFile is the name of the program in [Side.Portable].
const PortableFile = "bug.mlir"

// Fault is undefined behaviour, traced to an op of the program.
type Fault struct {
	Kind    string `json:"kind"`
	Op      string `json:"op,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	// AsWritten says that the op breaks a rule of its own dialect. Any other fault was found in lowered code.
	AsWritten bool `json:"as_written,omitempty"`
	// Harmless says that the side prints what the program does as written all the same.
	Harmless bool `json:"harmless,omitempty"`
}

// Explanation narrows a finding down to a pass.
type Explanation struct {
	// BaselinePasses and VariantPasses are the passes that are needed, as flags.
	BaselinePasses []string `json:"baseline_passes"`
	VariantPasses  []string `json:"variant_passes"`
	// Suspects are those of them that one side has and the other has not. If there are several, they matter only together.
	Suspects []string `json:"suspects"`
	// Rewrite is the step at fault, if that could be told. Its pass need not be a suspect, since those may only make it show.
	Rewrite *Rewrite `json:"rewrite,omitempty"`
	// Before is the IR that the first suspect is given, reduced again, and After what the suspects make of it.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// SuspectCommand is the portable command that turns Before into After.
	SuspectCommand string `json:"suspect_command,omitempty"`
	// Touched names the ops of Before that the suspects remove or multiply.
	Touched []string `json:"touched,omitempty"`
	// Folding is set if -canonicalize does as well as the suspects.
	Folding   bool   `json:"folding"`
	WrongSide string `json:"wrong_side"`
	// Evidence is the grounds for WrongSide, Remarks all else that a maintainer should
	// know, and Advice what only the reporter should. They are whole sentences.
	Evidence []string  `json:"evidence,omitempty"`
	Remarks  []string  `json:"remarks,omitempty"`
	Advice   []string  `json:"advice,omitempty"`
	Releases []Release `json:"releases,omitempty"`
	// Stack is the innermost frames of a tool that crashes.
	Stack []string `json:"stack,omitempty"`
}

// The values of [Explanation.WrongSide].
const (
	BaselineSide = "baseline"
	VariantSide  = "variant"
	UnknownSide  = "unknown"
)

// Release is how one toolchain does on the program.
type Release struct {
	Release int    `json:"release"`
	Outcome string `json:"outcome"`
}

// The values of [Release.Outcome].
const (
	Reproduces   = "reproduces"
	SameOutput   = "same output"
	RightOutput  = "right output" // where there is one command
	NoCrash      = "no crash"
	NoError      = "no error"
	DoesNotParse = "does not parse"
	LacksPass    = "lacks the pass"
	Fails        = "fails"
)

// Stats says where the time and the candidates went.
type Stats struct {
	Rounds    int          `json:"rounds"`
	Rollbacks int          `json:"rollbacks"`
	Shortcuts []string     `json:"shortcuts"`
	Passes    []PassStats  `json:"passes"`
	Stages    []StageStats `json:"stages"`
}

// PassStats is what one reduction pass cost and gained.
type PassStats struct {
	Name    string  `json:"name"`
	Checks  int     `json:"checks"`
	Wins    int     `json:"wins"`
	Invalid int     `json:"invalid"`
	Panics  int     `json:"panics,omitempty"`
	Seconds float64 `json:"seconds"` // elapsed while listing and applying edits
}

// StageStats is the CPU time of one kind of work.
type StageStats struct {
	Name    string  `json:"name"`
	Runs    int     `json:"runs"`
	Seconds float64 `json:"seconds"`
}
