package differential

import (
	"context"

	"github.com/sourcegraph/conc/iter"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/side"
	"mlir-reduce-diff/interestingness/toolchain"
)

// batchers has a batcher for each command. They are one unless the commands have different tools.
type batchers struct{ baseline, variant *side.Batcher }

// fuse returns one fusion for both commands, or else one for each, or else none.
func fuse(ctx context.Context, pool *toolchain.Pool, commands pipeline.Pair) ([]*pipeline.Fusion, error) {
	if both, err := pipeline.Fuse(ctx, pool, commands.Baseline, commands.Variant); both != nil || err != nil {
		return []*pipeline.Fusion{both}, err
	}
	each, err := iter.MapErr([]pipeline.Command{commands.Baseline, commands.Variant},
		func(command *pipeline.Command) (*pipeline.Fusion, error) {
			return pipeline.Fuse(ctx, pool, *command)
		})
	if err != nil || each[0] == nil || each[1] == nil {
		return nil, err
	}
	return each, nil
}

func newBatchers(m side.Machine, fusions []*pipeline.Fusion) *batchers {
	switch len(fusions) {
	case 0:
		return nil
	case 1:
		both := side.NewBatcher(m, fusions[0])
		return &batchers{both, both}
	}
	return &batchers{side.NewBatcher(m, fusions[0]), side.NewBatcher(m, fusions[1])}
}

func (b batchers) shared() bool { return b.baseline == b.variant }

// stagedBytes is the size of a batch from which lowering in steps saves more than its extra processes cost.
const stagedBytes = 1 << 20

// sides returns the shortcut for two commands that run the program. In steps, they
// lower a shared prefix once, and what follows the passes that differ only where those have had an effect.
func (b batchers) sides(m side.Method, commands pipeline.Pair, inSteps bool) sides {
	var baselineSteps, variantSteps []side.Step
	if baseline, variant := commands.Baseline.Passes(), commands.Variant.Passes(); inSteps {
		prefix, suffix := pipeline.Difference(baseline, variant)
		split := func(passes []pipeline.Pass) [3][]pipeline.Pass {
			return [3][]pipeline.Pass{baseline[:prefix], passes[prefix : len(passes)-suffix], baseline[len(baseline)-suffix:]}
		}
		for i, passes := range split(baseline) {
			if others := split(variant)[i]; len(passes)+len(others) > 0 {
				baselineSteps = append(baselineSteps, side.Step{Passes: passes, Shared: i == 0})
				variantSteps = append(variantSteps, side.Step{Passes: others, Shared: i == 0})
			}
		}
	}
	return sides{
		side.Batched(b.baseline, m, commands.Baseline, baselineSteps...), side.Batched(b.variant, m, commands.Variant, variantSteps...),
	}
}
