package finding

import (
	"context"
	"fmt"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// buildOf returns what the toolchain says of itself, or nil.
func buildOf(ctx context.Context, s state) (*toolchain.Build, error) {
	if s.toolchain.Opt == "" {
		return nil, nil
	}
	build, err := s.toolchain.Build(ctx, s.options.Pool)
	if build.Version == "" {
		return nil, err
	}
	return &build, err
}

// withoutAssertions keeps a build that cannot show a failed assertion from passing for one in which it is fixed.
func withoutAssertions(ctx context.Context, s state, attempts []attempt) (state, error) {
	if !s.request.QuotesAssertion || s.result.Verdict != interestingness.NotReproduced || s.generic == "" {
		return s, nil
	}
	for _, a := range attempts {
		if build, err := buildOf(ctx, a.state); err != nil || build != nil && build.Assertions && a.result.Verdict == interestingness.NotReproduced && a.generic != "" {
			return s, err
		}
	}
	s.result.Verdict = interestingness.Inconclusive
	s.result.Reason = fmt.Sprintf("the report quotes a failed assertion, and this build has no assertions; here %s\n"+
		"  Try a build with -DLLVM_ENABLE_ASSERTIONS=ON.", gist(s.result.Reason))
	return s, nil
}

// stackOf returns the top of the stack of a tool that crashes. For a report it has the tool look the frames up.
func stackOf(ctx context.Context, q inquiry, needed pipeline.Pair) ([]string, error) {
	run, command := q.evidence.Variant, needed.Variant
	if q.diagnosis.InBaseline {
		run, command = q.evidence.Baseline, needed.Baseline
	}
	if run.Crash == nil || run.Crash.Hang || run.Ran && run.Crash.Message == "" {
		return nil, nil
	}
	frames := interestingness.Stack(run.Stderr)
	if q.options.Thorough {
		again, err := command.Run(ctx, q.options.Pool, q.result.Program, pipeline.Conditions{Label: "explaining", Symbolize: true})
		if err != nil {
			return nil, err
		}
		if symbolized := interestingness.Stack(again.Stderr); len(symbolized) > 0 {
			frames = symbolized
		}
	}
	return topOf(frames), nil
}

func topOf(frames []string) []string {
	const most = 8
	return frames[:min(len(frames), most)]
}
