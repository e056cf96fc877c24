package scan

import (
	"context"
	"regexp"
	"slices"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/porter"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce/setup"
)

// This file gets the toolchain to read as much as it can of a program that it has refused.

// readable is such a program.
type readable struct {
	text    string // empty if nothing is left
	ported  bool
	leftOut []string // the names of functions
}

// makeReadable ports the program, or else leaves out the function with the error, and then those that call it.
func (s *scanner) makeReadable(ctx context.Context, text string) (r readable, err error) {
	reader := pipeline.Of(pipeline.Stage{Tool: s.toolchain.Opt})
	mayPort := true
	for {
		ending, err := reader.Run(ctx, s.Options.Pool, text, pipeline.SetUp(s.Options.Timeout))
		if err != nil || ending.OK() {
			r.text = text
			return r, err
		}
		if mayPort && !unregisteredDialect.MatchString(ending.Stderr) {
			mayPort = false
			onToolchain := setup.Setup{Toolchain: s.toolchain, Program: setup.Program{Text: text}}
			if ported, err := onToolchain.Port(ctx, s.Options); !porter.IsRefusal(err) {
				r.text, r.ported = ported.Program.Text, true
				return r, err
			}
		}
		rest, culprit := withoutOpAt(text, porter.ErrorLine(ending.Stderr))
		if culprit == nil {
			return readable{}, nil
		}
		if text = rest; dialect.Is(culprit, dialect.Function) {
			r.leftOut = append(r.leftOut, culprit.Symbol())
		}
	}
}

// unregisteredDialect matches the errors that no port can mend.
var unregisteredDialect = regexp.MustCompile("unregistered dialect|Dialect `\\w+' not found|-allow-unregistered-dialect")

// withoutOpAt returns a program without the function, or the other op of a module, that holds a line.
// The op is nil if there is none that can go, or if no function would be left.
func withoutOpAt(text string, line int) (rest string, gone *mlirtext.Op) {
	m, err := mlirtext.Parse("", text)
	if err != nil {
		return "", nil
	}
	for op := range m.Ops() {
		inModule := op.ParentOp() == nil || dialect.Is(op.ParentOp(), dialect.Module)
		if inModule && op.Pos.Line <= line {
			gone = op
		}
	}
	if gone == nil || len(gone.Results) > 0 {
		return "", nil
	}
	gone.Parent.Ops = slices.DeleteFunc(gone.Parent.Ops, func(op *mlirtext.Op) bool { return op == gone })
	for op := range m.Ops() {
		if dialect.Is(op, dialect.Function) && len(op.Regions) > 0 {
			return m.String(), gone
		}
	}
	return "", nil
}
