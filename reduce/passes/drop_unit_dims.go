package passes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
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
			family, _ := sameRank(v, p.users)
			for _, member := range family {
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

// sameRank returns the values whose rank is bound to v's, and the ops that define or use them.
func sameRank(v *value, users map[*value][]*op) (family []*value, ops []*op) {
	shape, _ := v.Type.Shaped()
	family = []*value{v}
	member, visited := map[*value]bool{v: true}, map[*op]bool{}
	for i := 0; i < len(family); i++ {
		for _, o := range append(slices.Clone(users[family[i]]), family[i].Def) {
			if visited[o] {
				continue
			}
			visited[o], ops = true, append(ops, o)
			if o == nil || is(o, loads|stores) {
				continue
			}
			for _, other := range slices.Concat(o.Operands, o.Results) {
				if s, _ := other.Type.Shaped(); len(s.Dims) == len(shape.Dims) && !member[other] {
					member[other], family = true, append(family, other)
				}
			}
		}
	}
	return family, ops
}

func dropDim(d *draft, original *value, dim int) bool {
	d.Settle()
	v := d.Value(original)
	if v == nil {
		return false
	}
	family, ops := sameRank(v, d.Users())
	for _, member := range family {
		if shape, _ := member.Type.Shaped(); len(shape.Dims) < 2 || dim >= len(shape.Dims) || shape.Dims[dim] != 1 || shape.Extra != "" {
			return false
		}
	}
	if slices.ContainsFunc(ops, func(o *op) bool { return !canDropDim(o, dim) }) {
		return false
	}
	for _, o := range ops {
		dropDimOf(o, dim)
	}
	symbols := symbolsOf(d.Module)
	for _, member := range family {
		shape, _ := member.Type.Shaped()
		before := shape
		shape.Dims = slices.Delete(slices.Clone(shape.Dims), dim, dim+1)
		if holder := holderOf(member, symbols); holder != nil {
			reshapeConstant(d, holder, before, shape)
		}
		member.Type = shape.Type()
	}
	return true
}

func canDropDim(o *op, dim int) bool {
	switch {
	case o == nil: // an argument
		return false
	case o.Name == "linalg.generic":
		maps := indexingMaps(o)
		return maps != nil && len(slices.DeleteFunc(maps, isIdentity)) == 0 && !holds(o, "linalg.index")
	case o.HasAttr("axis"):
		return is(o, positional) && intsAttr(o, "axis")[0] != dim
	}
	return is(o, positional|loads|stores)
}

func isIdentity(m affineMapOf) bool { return slices.Equal(m.results, variables("d", m.dims)) }

func holds(o *op, name string) bool {
	for inner := range o.Walk() {
		if inner.Name == name {
			return true
		}
	}
	return false
}

func dropDimOf(o *op, dim int) {
	switch {
	case o.Name == "linalg.generic":
		maps := indexingMaps(o)
		for i, m := range maps {
			maps[i] = affineMapOf{dims: m.dims - 1, results: variables("d", m.dims-1)}
		}
		setIndexingMaps(o, maps)
		iterators := mlirtext.Split(strings.Trim(o.Attr("iterator_types"), "[]"))
		o.SetAttr("iterator_types", "["+strings.Join(slices.Delete(iterators, dim, dim+1), ", ")+"]")
	case is(o, affineMap):
		m, _ := parseAffineMap(o.Attr("map"))
		m.results = slices.Delete(m.results, dim, dim+1)
		setAffineMap(o, m)
	case is(o, loads|stores):
		removeOperand(o, about(o).buffer+1+dim)
	case o.HasAttr("axis") && intsAttr(o, "axis")[0] > dim:
		o.SetAttr("axis", strconv.Itoa(intsAttr(o, "axis")[0]-1)+" : i32")
	}
}

func reshapeConstant(d *draft, holder *op, before, after mlirtext.Shaped) {
	if holder.Name == "memref.global" {
		if holder.Attr("type") != string(before.Type()) {
			d.Abandon() // a second memref.get_global has the global too
		}
		holder.SetAttr("type", string(after.Type()))
	}
	if attr := constantAttr(holder); attr != "" && holder.Attr(attr) != "" {
		c, err := mlirtext.ParseConstant(holder.Attr(attr))
		if err != nil {
			d.Abandon()
			return
		}
		shape, _ := c.Type.Shaped()
		shape.Dims = after.Dims
		c.Type = shape.Type()
		holder.SetAttr(attr, c.String())
	}
}
