// Package finding does the whole job for one finding: reproduce it, reduce it,
// and explain it.
package finding

import (
	"errors"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Request is a program and the way to tell whether it shows a bug. That is one
// of: both lines; Flags, with or without Baseline; Variant alone, for a crash; or Script.
type Request struct {
	Name    string // of the program, for messages
	Program string // text or bytecode

	Baseline, Variant pipeline.Line
	Flags             []pipeline.Pass
	Script            []string // a path and its arguments

	// Foreign is set if the lines come from someone else's machine. All their
	// tools and libraries are then replaced by the toolchain's.
	Foreign bool
	// Vet, if set, may refuse the program before it is run. It is given the generic form.
	Vet func(*mlirtext.Module) error
}

// Options are the settings for a finding. Pool is required.
type Options struct {
	Pool *toolchain.Pool
	// Toolchains are tried in order where the lines name none, and compared in the explanation.
	Toolchains []toolchain.Toolchain
	// Opt and Runner are a downstream project's tools, to be used in place of any toolchain's.
	Opt, Runner string

	Tolerance interestingness.Tolerance
	Timeout   time.Duration // for one run; zero sets it from the first
	MaxTime   time.Duration // for the reduction; zero is no limit
	Exact     bool          // use no shortcuts
	// Passes, if not empty, names the only passes to use, and SkipPasses some to leave out.
	Passes, SkipPasses []string
	// Thorough has the explanation take as long as it needs.
	Thorough bool

	// File is the name by which commands in the result read the reduced program.
	File string
	// Save is given each better program once the exact commands have confirmed it.
	Save func(program string) error
	// Progress is called after each round of the reduction.
	Progress func(Progress)
}

// Progress is the state of a reduction.
type Progress struct {
	Ops, Checks int
	Pass        string // the last to gain
	Elapsed     time.Duration
}

// Finding is a request that has been tried.
type Finding struct {
	Result

	request            Request
	options            Options
	started            time.Time
	toolchain          toolchain.Toolchain
	lines              *interestingness.Case   // nil for a script
	script             *interestingness.Script // nil for lines
	scriptTakesGeneric bool
	hasty              bool                   // there are places left to try the flag at
	replay             interestingness.Replay // of Program
	generic            string                 // Program in generic form, or ""
}

// Reproduced reports whether there is anything to reduce.
func (f *Finding) Reproduced() bool { return f.Verdict != interestingness.NotReproduced }

func (f *Finding) note(text string) { f.Notes = append(f.Notes, text) }

func (f *Finding) stamp() { f.Seconds = time.Since(f.started).Seconds() }

func (r Request) validate() error {
	lines, flags := !r.Baseline.Empty() || !r.Variant.Empty(), len(r.Flags) > 0
	switch {
	case len(r.Script) > 0 && (lines || flags):
		return errors.New("--test does not go with --flag, --baseline or --variant")
	case len(r.Script) == 0 && !lines && !flags:
		return errors.New("say what shows the bug: --flag=PASS, or --baseline and --variant, or --test")
	case flags && !r.Variant.Empty():
		return errors.New("--flag makes the variant, so it does not go with --variant")
	case flags && lines && !r.Baseline.Lowering().Plain():
		return errors.New("--flag can only be placed in a --baseline that is a plain pipe of MLIR tools; give --variant instead")
	case lines && !flags && r.Variant.Empty():
		return errors.New("--baseline needs --variant or --flag")
	}
	return nil
}
