package passes

import (
	"context"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce"
)

// toolchainEdits offers what MLIR's own clean-up passes make of the module.
func (c Config) toolchainEdits(ctx context.Context, m *mlirtext.Module) ([]reduce.Edit, error) {
	const leastOps = 6 // below which the other edits leave them nothing
	isPlainModule := m.Generic() && len(m.Definitions) == 0 && m.Top() != m.Body
	if c.Transform == nil || m.CountOps() < leastOps || !isPlainModule {
		return nil, nil
	}
	names := []string{"canonicalize", "cse", "inline", "symbol-dce"}
	results, err := c.Transform(ctx, m.String(), names...)
	var list []reduce.Edit
	for i, text := range results {
		result, err := mlirtext.Parse(names[i], text)
		if err != nil || len(result.Body.Ops) != 1 {
			continue
		}
		// mlir-opt respells and fills in attributes, which is no gain and must not look like one.
		result.Normalize()
		if result.CountOps() < m.CountOps() {
			list = append(list, reduce.Edit{Key: names[i], Body: func() *block {
				body := &block{}
				body.Append(result.Body.Ops[0].Clone(map[*value]*value{}))
				return body
			}})
		}
	}
	return list, err
}
