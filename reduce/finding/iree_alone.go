package finding

import (
	"context"
	"fmt"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/reduce/internal/iree"
)

// tryIREEAlone tries a command of IREE's that has none to compare with. What it prints is held against the
// other back end, and against the function run as written. Only that command can be found at fault.
func tryIREEAlone(ctx context.Context, s state, command pipeline.Line) (attempt, error) {
	a, err := tryAlone(ctx, s, command)
	c, ok := a.subject.(commands)
	if err != nil || !ok || a.result.Verdict != interestingness.NotReproduced || !c.evidence.Variant.Ran || !c.evidence.Variant.OK() {
		return a, err
	}
	written, output := runCall(ctx, command, a.generic), c.evidence.Variant.Stdout
	right := iree.Conforms(written, output, s.options.Tolerance)
	if right {
		a.result.Reason = "the command prints what the function does when it is run as written"
	}
	if other, ok := iree.OnOtherBackEnd(command); ok {
		compared, err := diagnose(ctx, s, pipeline.Pair{Baseline: other, Variant: command}, true)
		switch verdict := compared.result.Verdict; {
		case err != nil, verdict == interestingness.WrongCode && !right:
			return compared, err
		case verdict == interestingness.WrongCode:
			a.state = a.noting(fmt.Sprintf("With %s it prints something else. To reduce that, give that command.", strings.Join(iree.OwnFlags(other, command), " ")))
		case verdict != interestingness.NotReproduced:
			a.state = a.noting(fmt.Sprintf("It could not be compared with the other back end: %s.", gist(compared.result.Reason)))
		case !right:
			a.result.Reason = "the command prints what the other back end does"
		}
	}
	call, _ := iree.CallOf(command)
	if m, malformed := mlirtext.Parse("", a.generic); malformed == nil && iree.Comparable(m, call.Function) && iree.Deviates(written, output, s.options.Tolerance) {
		return againstWritten(ctx, a, command, written)
	}
	return a, nil
}

// againstWritten gives its verdict to a command that has once printed what the function may not.
func againstWritten(ctx context.Context, a attempt, command pipeline.Line, written eval.Result) (attempt, error) {
	again, err := command.Run(ctx, a.options.Pool, a.request.Program, pipeline.Conditions{Label: "set-up", Timeout: a.subject.(commands).diagnosis.Patience()})
	if err != nil {
		return attempt{}, err
	}
	if a.subject = nil; !again.OK() || !iree.Deviates(written, again.Stdout, a.options.Tolerance) {
		a.result.Verdict, a.result.Reason = interestingness.Inconclusive, "only one of two runs printed something else than the function does when it is run as written"
		return a, nil
	}
	a.result.Verdict, a.result.Reason = interestingness.WrongCode, ""
	right, _ := iree.WithNumbers(again.Stdout, written.Output)
	a.result = comparedWith(a.result, AsWritten, right, again.Stdout)
	a.result.Evidence = &Evidence{Runs: 2, Shown: 2, Passed: []interestingness.Check{interestingness.Rules}}
	a.state = a.noting("It cannot be reduced without a command that gets it right: name another release with --good, or give a --baseline.")
	return a, nil
}
