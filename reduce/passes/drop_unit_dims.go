package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext/dialect"
)

// dropUnitDims drops a dimension of size 1, with all that are bound to it.
func dropUnitDims(p *program, e *edits) {
	if !p.generic {
		return
	}
	units, seen := dialect.NewUnitDims(p.Module), map[dialect.Dim]bool{}
	needsRank := p.printedByRank()
	for _, o := range p.ops {
		for v := range o.Values() {
			shape, _ := v.Type.Shaped()
			// From the back, so that the edits still mean the same when they are combined.
			for index, size := range slices.Backward(shape.Dims) {
				dim := dialect.Dim{Value: v, Index: index}
				if size != 1 || seen[dim] {
					continue
				}
				group, droppable := units.Group(dim)
				for _, member := range group {
					seen[member] = true
				}
				if droppable {
					printed := slices.DeleteFunc(group, func(member dialect.Dim) bool { return !needsRank[member.Value] })
					e.add(fmt.Sprint(v.ID, index, len(shape.Dims)), func(d *draft) bool {
						return keepsRank(d, printed) && dropDim(d, v, index)
					})
				}
			}
		}
	}
}

// keepsRank reports whether the values of some dimensions have others too, once earlier edits have dropped theirs.
func keepsRank(d *draft, dims []dialect.Dim) bool {
	return !slices.ContainsFunc(dims, func(dim dialect.Dim) bool {
		v := d.Value(dim.Value)
		if v == nil {
			return false
		}
		shape, _ := v.Type.Shaped()
		return len(shape.Dims) == 1
	})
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
