package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/mlirtext/paste"
	"mlir-reduce-diff/reduce/task"
)

// setupFor returns the setup that has made no choice yet.
func (s Search) setupFor(request task.Request) Setup {
	return Setup{
		Request:   request,
		Program:   Program{Name: request.Name, Text: withPlainSpaces(request.Program), Embedded: request.Embedded},
		Function:  compiler.Function{Entry: request.Entry, Inputs: request.Inputs, Seed: request.Seed},
		Compiler:  s.Compilers.OfCommand(request.Variant),
		Good:      s.Options.Good,
		Flags:     request.Flags,
		Commands:  pipeline.Pair{Baseline: request.Baseline, Variant: request.Variant},
		Tolerance: s.Options.ToleranceOr(output.Tolerance{}),
		choices:   choices{toolchains: s.Options.Toolchains, foreign: request.Foreign, refusal: request.Refusal},
	}
}

func withPlainSpaces(program string) string {
	if mlirtext.IsBytecode(program) {
		return program
	}
	return paste.PlainSpacesInCode(program)
}

// readings yields the request, and then the other ways to read the report that it comes from.
func (l *level) readings(context.Context) setups {
	return func(yield func(Setup, error) bool) {
		l.announce("")
		if !yield(l.checked(), nil) {
			return
		}
		for _, reading := range l.Request.Otherwise {
			reading.Expected = cmp.Or(l.Request.Expected, reading.Expected)
			l.announce("")
			if !yield(l.setupFor(reading).checked(), nil) {
				return
			}
		}
	}
}

// checked returns the setup as unusable if its text is not MLIR, unless that may still crash a tool's parser.
func (s Setup) checked() Setup {
	const longestMalformed = 64 << 10
	err := checkText(s.Program.Name, s.Program.Text)
	if err == nil || partsOf(s.Program.Text) != nil { // parts may define the same names, or be meant to fail
		return s
	}
	_, isSyntax := errors.AsType[*mlirtext.Error](err)
	if !isSyntax || len(s.Program.Text) > longestMalformed || len(s.Request.Script) > 0 {
		return s.unusable(err)
	}
	s.malformed = err
	return s
}

func (l *level) reviewReading(_ context.Context, chosen Attempt) (Attempt, error) {
	if chosen.malformed != nil && chosen.Verdict != verdict.Crash {
		return chosen, chosen.malformed
	}
	if program := &chosen.Program; mlirtext.IsBytecode(program.Text) && chosen.Unusable == nil {
		if program.Generic == "" && chosen.Verdict.Reproduced() {
			return chosen, fmt.Errorf("%s is bytecode that the toolchain cannot print as text", program.Name)
		}
		program.inputSize = new(program.InputSize())
		program.Text = program.Generic
	}
	return chosen, nil
}
