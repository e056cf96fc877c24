package finding

import (
	"cmp"
	"fmt"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
)

// longestOutput is how much of a side's output the result keeps.
const longestOutput = 64 << 10

// describe fills in the result from a replay of a program in a file.
func (f *Finding) describe(r interestingness.Replay, file, program string) {
	f.replay = r
	side := func(line pipeline.Line, s interestingness.Side) *Side {
		described := &Side{Command: line.Shell(file), Portable: portable(line), Signature: s.Signature}
		if s.Ran || !line.Plain() {
			described.Output = interestingness.MaskAddresses(s.Stdout[:min(len(s.Stdout), longestOutput)])
			described.Sanitizer, described.Fault = sanitizerStatus(s.Sanitized), faultOf(s.Sanitized.Fault, file, program)
		}
		if !s.OK() {
			described.Failure = strings.ReplaceAll(s.Failure(), "<stdin>", file)
		}
		return described
	}
	lines := f.lines.Lines()
	f.Baseline, f.Variant = side(lines.Baseline, r.Baseline), side(lines.Variant, r.Variant)
	// The reason speaks of the user's own file, so a reduction leaves it as it is.
	if program == f.request.Program {
		if f.Reason = f.named(r.Reason); f.Verdict == interestingness.UndefinedInput && f.Baseline.Fault != nil {
			f.Reason = f.Baseline.Fault.Message
		}
	}
}

// named puts the input's name in diagnostics, which the tools were given on stdin.
func (f *Finding) named(diagnostic string) string {
	if strings.Contains(diagnostic, "(stage 1)") {
		return strings.ReplaceAll(diagnostic, "<stdin>", f.request.Name)
	}
	return diagnostic
}

func portable(line pipeline.Line) string {
	const placeholder = "@MLIR_LIB@" // needs no quotes, unlike the variable
	return strings.ReplaceAll(line.Portable(placeholder).Shell(PortableFile), placeholder, "$MLIR_LIB")
}

func sanitizerStatus(r sanitize.Result) string {
	switch r.Status {
	case sanitize.Clean, sanitize.Aborted:
		return "clean"
	case sanitize.Faulty:
		return "faulty"
	case sanitize.Unknown:
	}
	return "unknown"
}

// faultOf traces a fault to the op of the program at its location.
func faultOf(fault *sanitize.Fault, file, program string) *Fault {
	if fault == nil {
		return nil
	}
	at := cmp.Or(fault.At, fault.UseAt)
	traced := &Fault{Kind: string(fault.Kind), Line: at.Line, Column: at.Column}
	if m, err := mlirtext.Parse(file, program); err == nil && fault.At.Line > 0 {
		for op := range m.Ops() {
			if op.Pos == at {
				traced.Op = op.Name
			}
		}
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
