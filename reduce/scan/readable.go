package scan

import (
	"context"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/porter"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce/setup"
	"regexp"
	"slices"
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
		ending, err := reader.Run(ctx, s.Options.Pool, text, pipeline.Conditions{Label: "set-up", Timeout: s.Options.Timeout})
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
		var function string
		if text, function = withoutFunctionAt(text, porter.ErrorLine(ending.Stderr)); text == "" {
			return readable{}, nil
		}
		r.leftOut = append(r.leftOut, function)
	}
}

// unregisteredDialect matches the errors that no port can mend.
var unregisteredDialect = regexp.MustCompile("unregistered dialect|Dialect `\\w+' not found|-allow-unregistered-dialect")

// withoutFunctionAt returns a program without the function that holds a line, and the name of that.
// It returns "" if the line is in no function, or if no other function would be left.
func withoutFunctionAt(text string, line int) (rest, name string) {
	m, err := mlirtext.Parse("", text)
	if err != nil {
		return "", ""
	}
	var functions []*mlirtext.Op
	var last *mlirtext.Op
	for op := range m.Ops() {
		if dialect.Is(op, dialect.Function) {
			functions = append(functions, op)
		}
		if op.Pos.Line <= line {
			last = op
		}
	}
	i := slices.IndexFunc(functions, func(f *mlirtext.Op) bool { return last != nil && f.Contains(last) })
	if i < 0 || len(functions) == 1 {
		return "", ""
	}
	function := functions[i]
	function.Parent.Ops = slices.DeleteFunc(function.Parent.Ops, func(op *mlirtext.Op) bool { return op == function })
	return m.String(), function.Symbol()
}
