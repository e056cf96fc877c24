package finding

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/passes"
)

// commands is the subject for a baseline and a variant.
type commands struct {
	diagnosis interestingness.Diagnosis
	test      *interestingness.Differential // nil if there is no bug
	evidence  interestingness.Evidence      // on the program at hand
	admits    admission                     // nil if any candidate may be tested
}

func (c commands) start(ctx context.Context) (interestingness.Test, string, error) {
	text, err := c.test.Start(ctx)
	return admitting(c.test, c.admits), text, err
}

func (c commands) opt() pipeline.Stage { return c.diagnosis.Opt() }

func (c commands) patience() time.Duration { return c.diagnosis.Patience() }

func (c commands) passConfig(config passes.Config) passes.Config {
	if c.diagnosis.Compiling {
		config.Batched = len(c.test.Shortcuts()) > 0
		return config
	}
	baseline := c.diagnosis.Commands.Baseline
	if reachOf(baseline) == Reads {
		baseline = c.diagnosis.Commands.Variant
	}
	runner, _ := baseline.Runner()
	config.Entry = runner.Entry()
	for dialect, lowering := range map[string]string{"vector": "convert-vector-to-llvm", "index": "convert-index-to-llvm", "affine": "lower-affine"} {
		if slices.ContainsFunc(baseline.Passes(), func(p pipeline.Pass) bool { return p.Name == lowering }) {
			config.Dialects = append(config.Dialects, dialect)
		}
	}
	if _, runs := c.diagnosis.Commands.Baseline.Runner(); runs {
		config.Observe = c.test.Observe
	}
	return config
}

func (c commands) establish(ctx context.Context, program, known string) (_ subject, shows bool, err error) {
	c.evidence, shows, err = c.test.Establish(ctx, program, known)
	return c, shows, err
}

func (c commands) recall(program string) subject {
	c.evidence, _ = c.test.Confirmation(program)
	return c
}

func (c commands) distrust() { c.test.Distrust() }

func (c commands) describe(r Result, file string) Result {
	side := func(run interestingness.Run, other string) *Side {
		if run.Recompiled != nil {
			other = run.Recompiled.Stdout
		}
		s := &Side{Crash: run.Crash, Fault: faultOf(run.Sanitized.Fault, file)}
		if s.Fault != nil {
			s.Fault.Harmless = run.Conforms
		}
		if run.Crash != nil {
			s.Signature = run.Crash.String()
		}
		if run.Limit == toolchain.TimeLimit {
			s.StoppedAfter = max(1, int(run.Elapsed.Seconds()))
		}
		if run.Ran {
			s.Output, s.Sanitizer = kept(run.Stdout, other), sanitizerStatus(run.Sanitized)
		}
		if run.Recompiled != nil {
			s.OtherOutput = new(kept(run.Recompiled.Stdout, run.Stdout))
		}
		if !run.OK() {
			s.Failure = strings.ReplaceAll(run.Failure(), "<stdin>", file)
		}
		if !run.OK() && run.Crash == nil {
			s.Diagnostic = interestingness.Diagnostic(run.Stderr)
		}
		return s
	}
	e := c.evidence
	if d := c.diagnosis; d.Compiling { // the reason quotes the error, whose types and lines change with the program
		first, now := d.Variant, e.Variant
		if d.InBaseline {
			first, now = d.Baseline, e.Baseline
		}
		r.Reason = withInputName(strings.Replace(d.Reason, first.Failure(), now.Failure(), 1), file)
	}
	right := e.Baseline.Stdout
	if !e.Baseline.Ran && e.Meaning != nil {
		right = *e.Meaning
	}
	r.Baseline, r.Variant, r.Evidence = side(e.Baseline, e.Variant.Stdout), side(e.Variant, right), &Evidence{e.Runs, e.Shown, e.Passed, e.Unchecked}
	if r.Difference = nil; e.Variant.Ran {
		if d, ok := interestingness.Compare(right, e.Variant.Stdout); ok && d.Numbers > 1 {
			r.Difference = &d
		}
	}
	if r = withCommands(r, file, c.diagnosis.Commands); c.diagnosis.Kind == interestingness.WrongCode && !e.Baseline.Ran && e.Meaning != nil && !c.diagnosis.Varies {
		return comparedWith(r, AsWritten, *e.Meaning, e.Variant.Stdout)
	}
	return r
}

// withCommands returns a result whose sides have some commands, which read a file.
func withCommands(r Result, file string, pair pipeline.Pair) Result {
	with := func(side Side, command pipeline.Line) *Side {
		side.Command, side.Portable, side.Reach = command.Shell(file), portable(command), reachOf(command)
		return &side
	}
	r.Baseline, r.Variant = with(*r.Baseline, pair.Baseline), with(*r.Variant, pair.Variant)
	return r
}

func reachOf(command pipeline.Line) Reach {
	switch _, runs := command.Runner(); {
	case !command.Plain():
		return ""
	case runs:
		return Runs
	case len(command.Passes()) > 0:
		return Compiles
	}
	return Reads
}

func sanitizerStatus(r sanitize.Result) string {
	switch r.Status {
	case sanitize.Clean, sanitize.Aborted:
		return SanitizerClean
	case sanitize.Faulty:
		return SanitizerFaulty
	case sanitize.Unknown:
	}
	return SanitizerUnknown
}

// faultOf traces a fault to the op of the program at its location.
func faultOf(fault *sanitize.Fault, file string) *Fault {
	if fault == nil {
		return nil
	}
	at := cmp.Or(fault.At, fault.UseAt)
	traced := &Fault{Kind: string(fault.Kind), Line: at.Line, Column: at.Column}
	if traced.Op = fault.Source; !strings.HasPrefix(fault.Op, "llvm.") {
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

// movedUp returns the subject as it would have seen the program without some empty lines at its top.
func (c commands) movedUp(lines int) commands {
	for _, run := range []*interestingness.Run{&c.evidence.Baseline, &c.evidence.Variant} {
		if run.Sanitized.Fault != nil {
			fault := *run.Sanitized.Fault
			fault.At.Line, fault.UseAt.Line = max(0, fault.At.Line-lines), max(0, fault.UseAt.Line-lines)
			run.Sanitized.Fault = &fault
		}
	}
	return c
}
