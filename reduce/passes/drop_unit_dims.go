package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext/dialect"
)

// dropUnitDims drops a dimension of size 1 from all the values that must have one rank.
func dropUnitDims(p *program, e *edits) {
	if !p.generic {
		return
	}
	seen := map[*value]bool{}
	for _, o := range p.ops {
		for _, v := range o.Results {
			shape, _ := v.Type.Shaped()
			// One dimension stays: that is how people write it, and rank 0 has bugs of its own.
			if seen[v] || len(shape.Dims) < 2 || !slices.Contains(shape.Dims, 1) {
				continue
			}
			for _, member := range dialect.SameRank(v, p.users) {
				seen[member] = true
			}
			// From the back, so that the edits still mean the same when they are combined.
			for dim, size := range slices.Backward(shape.Dims) {
				if size == 1 {
					e.add(fmt.Sprint(v.ID, dim, len(shape.Dims)), func(d *draft) bool { return dropDim(d, v, dim) })
				}
			}
		}
	}
}

func dropDim(d *draft, original *value, dim int) bool {
	d.Flush()
	v := d.Value(original)
	if v == nil {
		return false
	}
	dropped, err := dialect.DropUnitDim(d.Module, dialect.Dim{Value: v, Index: dim})
	if err != nil {
		d.Abandon()
	}
	return dropped
}
