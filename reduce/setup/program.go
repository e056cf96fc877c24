package setup

import (
	"cmp"
	"fmt"
	"strings"

	"mlir-reduce-diff/interestingness/porter"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
	"mlir-reduce-diff/reduce/task"
)

// Program is the text that a setup tries, and where that came from.
type Program struct {
	Name string // for messages
	Text string
	// Generic is the text in that form. It is "" until a tool has printed it.
	Generic string
	// Embedded is set if there is no file of that name which holds just this text.
	Embedded bool

	// Harness is set if the @main is not the user's.
	Harness *Harness
	// Cut is set if the text is a part of the input.
	Cut *Cut
	// Repaired is the input's first undefined behaviour, if the text is the input without any.
	Repaired *Fault
	// Ported is set if the input was written for another release.
	Ported *porter.Summary
	// inputSize is set if the size that the user is told of is not that of the text.
	inputSize *Size
}

// With returns the program with a text that we have made.
func (p Program) With(text string) Program {
	p.Name, p.Embedded = task.PortableFile, true
	p.Text, p.Generic = strings.TrimSpace(text)+"\n", ""
	return p
}

// File returns the name by which commands read the program.
func (p Program) File() string {
	if p.Embedded {
		return task.PortableFile
	}
	return p.Name
}

// InputSize returns the size from which a reduction is counted.
func (p Program) InputSize() Size {
	switch {
	case p.inputSize != nil:
		return *p.inputSize
	case p.Cut != nil:
		return p.Cut.Input
	}
	return p.Size()
}

// Size measures the text, by its generic form if there is one, since only that shows every op.
func (p Program) Size() Size {
	size := Size{Bytes: abbrev.Len(p.Text)}
	if m, err := mlirtext.Parse("", cmp.Or(p.Generic, p.Text)); err == nil {
		size.Ops = m.CountOps()
	}
	return size
}

func (p Program) hasMain() bool { return strings.Contains(p.Generic, `sym_name = "main"`) }

// checkText checks that a text is MLIR at all.
func checkText(name, text string) error {
	if mlirtext.IsBytecode(text) {
		return nil
	}
	m, err := mlirtext.Parse(name, text)
	switch {
	case strings.Count(text, "\x00") > len(text)/4:
		return fmt.Errorf("%s is full of NUL bytes; if it is UTF-16, save it with a byte-order mark or as UTF-8", name)
	case err != nil:
		_, err = mlirtext.Parse(name, abbrev.Expand(text)) // for the column in the user's file
		return err
	case len(m.Body.Ops) == 0:
		return fmt.Errorf("%s holds no operations", name)
	}
	return nil
}

// Size is the size of a program. Ops counts nested ops and terminators too, but not the outer module.
type Size struct {
	Ops   int `json:"ops"`
	Bytes int `json:"bytes"`
}

// Cut says that a program is a part of the input, which was cut out since the outputs of the whole decide nothing.
type Cut struct {
	// Op is the one that it was cut at. It is empty if it was found by reducing.
	Op    string `json:"op,omitempty"`
	Input Size   `json:"input"`
}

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

// TraceFault traces a fault to the op at its location in a file. It returns nil for nil.
func TraceFault(fault *sanitize.Fault, file string) *Fault {
	if fault == nil {
		return nil
	}
	at := cmp.Or(fault.At, fault.UseAt)
	traced := &Fault{Kind: string(fault.Kind), Op: fault.Source, Line: at.Line, Column: at.Column}
	if !strings.HasPrefix(fault.Op, "llvm.") {
		traced.Op, traced.AsWritten = fault.Op, true
	}
	if at.Line > 0 {
		file = fmt.Sprintf("%s:%d:%d", file, at.Line, at.Column)
	}
	traced.Message = fmt.Sprintf("%s: %s %s", file, cmp.Or(traced.Op, "the lowered program"), fault.What)
	if fault.Use != "" {
		traced.Message += "; the result is " + fault.Use
		if fault.UseAt.Line > 0 {
			traced.Message += fmt.Sprintf(" at line %d", fault.UseAt.Line)
		}
	}
	return traced
}
