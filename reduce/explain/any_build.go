package explain

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/pipeline"
)

// finishingPasses lower whatever is left. What a conversion lowers along with its own dialect changes
// from release to release, so commands with only the passes that one release needs fail on the next.
var finishingPasses = []pipeline.Pass{{Name: "convert-to-llvm"}, {Name: "reconcile-unrealized-casts"}}

// forAnyBuild returns, for a report, the needed commands with the finishing passes. It returns nil unless those change nothing here.
func (s subject) forAnyBuild(ctx context.Context, needed pipeline.Pair) (*pipeline.Pair, error) {
	if !s.Options.Thorough {
		return nil, nil
	}
	finished := needed
	for _, command := range []*pipeline.Command{&finished.Baseline, &finished.Variant} {
		if _, runs := command.Runner(); !runs || command.Translates() {
			continue
		}
		longer := withFinishingPasses(*command)
		before, err := s.through(ctx, *command, s.Program.Text)
		if err != nil {
			return nil, err
		}
		if after, err := s.through(ctx, longer, s.Program.Text); after != before || before == "" {
			return nil, err
		}
		*command = longer
	}
	return &finished, nil
}

// withFinishingPasses ends a command's last stage with them, unless it ends so already.
func withFinishingPasses(command pipeline.Command) pipeline.Command {
	passes := command.Passes()
	end := len(passes)
	for _, finishing := range slices.Backward(finishingPasses) {
		if end > 0 && passes[end-1].Same(finishing) {
			end--
		}
	}
	return command.Replace(func(i int, pass pipeline.Pass) []pipeline.Pass {
		var kept []pipeline.Pass
		if i < end {
			kept = append(kept, pass)
		}
		if i == len(passes)-1 {
			kept = append(kept, finishingPasses...)
		}
		return kept
	})
}
