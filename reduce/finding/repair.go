package finding

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce/internal/repair"
)

// lookBesideFault returns the finding for the input without its undefined behaviour, if that shows a bug, and else the finding as it is.
func lookBesideFault(ctx context.Context, blank, s state) (state, error) {
	c, ok := s.subject.(commands)
	if !ok || s.result.Verdict != interestingness.UndefinedInput || s.result.Baseline.Fault == nil {
		return s, nil
	}
	if a, b := c.evidence.Baseline, c.evidence.Variant; a.Ran && a.OK() && b.OK() && !s.options.Tolerance.Differ(a.Stdout, b.Stdout) {
		return s, nil // there is no difference but the fault
	}
	fault := s.result.Baseline.Fault
	blank.announce(Reproducing, "without the undefined behaviour")
	blank.options.Toolchains, blank.options.Status = []toolchain.Toolchain{s.toolchain}, nil
	blank.request.Name, blank.request.Embedded, blank.request.Expected = PortableFile, true, nil
	beside, found, err := withoutFaults(ctx, blank, s, mostLoweredFaults)
	switch {
	case ranOutOfTime(ctx, err):
		return s.noting("The time ran out before it was known whether the difference needs that fault."), nil
	case err != nil || !found:
		return s, err
	}
	beside.options, beside.result.Repaired = s.options, fault
	return beside.noting(fmt.Sprintf("The input also has undefined behaviour, which this bug does not need and which was taken out: %s.", fault.Message)), nil
}

// mostLoweredFaults is how many faults are taken out that only the interpreter of lowered code finds, since each takes a new verdict.
const mostLoweredFaults = 3

func withoutFaults(ctx context.Context, blank, s state, loweredFaults int) (beside state, found bool, err error) {
	d := s.subject.(commands).diagnosis
	m, first, err := locateFault(ctx, s, d)
	if m == nil || err != nil {
		return s, false, err
	}
	var tried []string
	for mended := range repair.Attempts(ctx, m, first, d.Rules()) {
		program, err := d.Reader().Print(ctx, s.options.Pool, mended.String(), s.options.Timeout)
		if err != nil {
			return s, false, err
		}
		if program == "" || slices.Contains(tried, program) {
			continue
		}
		tried, blank.request.Program = append(tried, program), strings.TrimSpace(program)+"\n"
		blank.result.Program = blank.request.Program
		if len(tried) == 2 { // one search for the flag's place is enough
			blank.request.Baseline, blank.request.Variant, blank.request.Flags = d.Commands.Baseline, d.Commands.Variant, nil
		}
		switch beside, err = tryToolchains(ctx, blank); {
		case err != nil:
			return s, false, ctx.Err() // what is wrong with our own edit is not the user's error
		case beside.result.Baseline == nil || beside.result.Baseline.Reach == Reads && s.result.Baseline.Reach != Reads:
			// What fails on both sides is not the difference that was asked about.
		case beside.result.Verdict == interestingness.WrongCode || beside.result.Verdict == interestingness.Crash:
			return beside, true, nil
		case beside.result.Verdict == interestingness.UndefinedInput && beside.result.Baseline.Fault != nil && loweredFaults > 1:
			return withoutFaults(ctx, blank, beside, loweredFaults-1)
		}
	}
	return s, false, ctx.Err()
}

// locateFault returns the program in generic form, or nil, and its fault if only lowered code shows that.
func locateFault(ctx context.Context, s state, d interestingness.Diagnosis) (*mlirtext.Module, *eval.Fault, error) {
	if d.Reader().Tool == "" {
		return nil, nil, nil
	}
	text, err := d.Reader().Located(ctx, s.options.Pool, s.request.Program, s.options.Timeout)
	if err != nil || text == "" {
		return nil, nil, err
	}
	m, err := mlirtext.Parse("", text)
	if err != nil {
		return nil, nil, err
	}
	m.Normalize()
	fault, first := s.result.Baseline.Fault, (*eval.Fault)(nil)
	for op := range m.Ops() {
		if !fault.AsWritten && first == nil && op.Origin() == (mlirtext.Position{Line: fault.Line, Column: fault.Column}) {
			first = &eval.Fault{Kind: eval.Kind(fault.Kind), Op: op}
		}
		op.DropLocations()
	}
	if first == nil && !fault.AsWritten {
		return nil, nil, nil
	}
	return m, first, nil
}
