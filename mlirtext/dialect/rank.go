package dialect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// SameRank returns v and the values whose rank is bound to its own. users is [mlirtext.Module.Users].
func SameRank(v *mlirtext.Value, users map[*mlirtext.Value][]*mlirtext.Op) []*mlirtext.Value {
	family, _ := sameRank(v, users)
	return family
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
			if o == nil || Is(o, Loads|Stores) {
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

// DropUnitDim drops a dimension of size 1 from the values of [SameRank], and adapts
// their ops. It returns false, having changed nothing, if one of them cannot
// do without it. After an error the module is only partly changed.
func DropUnitDim(m *mlirtext.Module, d Dim) (bool, error) {
	family, ops := sameRank(d.Value, m.Users())
	for _, member := range family {
		if shape, _ := member.Type.Shaped(); len(shape.Dims) < 2 || d.Index >= len(shape.Dims) || shape.Dims[d.Index] != 1 || shape.Extra != "" {
			return false, nil
		}
	}
	if slices.ContainsFunc(ops, func(o *op) bool { return !canDropDim(o, d.Index, family) }) {
		return false, nil
	}
	for _, o := range ops {
		dropDimOf(o, d.Index)
	}
	symbols := m.Symbols()
	for _, member := range family {
		shape, _ := member.Type.Shaped()
		before := shape.Type()
		shape.Dims = slices.Delete(shape.Dims, d.Index, d.Index+1)
		if holder := holderOf(member, symbols); holder != nil {
			if Is(holder, global) && holder.Attr("type") != string(before) {
				return false, fmt.Errorf("@%s is read more than once", holder.Symbol())
			}
			if err := reshapeHolder(holder, shape, func(c mlirtext.Constant) mlirtext.Constant { return withDims(c, shape.Dims) }); err != nil {
				return false, err
			}
		}
		member.Type = shape.Type()
	}
	return true, nil
}

func canDropDim(o *op, dim int, family []*value) bool {
	switch {
	case o == nil: // an argument
		return false
	case Is(o, Structured):
		maps := indexingMaps(o)
		return maps != nil && len(slices.DeleteFunc(maps, isIdentity)) == 0 && !readsIndices(o)
	case Is(o, Loads|Stores):
		// The dimension may be that of a vector which the buffer holds, and then there is no index for it.
		return slices.Contains(family, o.Operands[about(o).buffer])
	case o.HasAttr("axis"):
		return Is(o, positional) && intsAttr(o, "axis")[0] != dim
	}
	return Is(o, positional)
}

func dropDimOf(o *op, dim int) {
	switch {
	case Is(o, Structured):
		maps := indexingMaps(o)
		for i, m := range maps {
			maps[i] = AffineMap{Dims: m.Dims - 1, Results: variables("d", m.Dims-1)}
		}
		setIndexingMaps(o, maps)
		iterators := mlirtext.Split(strings.Trim(o.Attr("iterator_types"), "[]"))
		o.SetAttr("iterator_types", "["+strings.Join(slices.Delete(iterators, dim, dim+1), ", ")+"]")
	case Is(o, mapped):
		m, _ := MapOf(o)
		m.Results = slices.Delete(m.Results, dim, dim+1)
		SetMap(o, m)
	case Is(o, Loads|Stores):
		removeOperand(o, about(o).buffer+1+dim)
	case o.HasAttr("axis") && intsAttr(o, "axis")[0] > dim:
		o.SetAttr("axis", strconv.Itoa(intsAttr(o, "axis")[0]-1)+" : i32")
	}
}

func readsIndices(o *op) bool {
	for inner := range o.Walk() {
		if Is(inner, ReadsParent) {
			return true
		}
	}
	return false
}

func withDims(c mlirtext.Constant, dims []int) mlirtext.Constant {
	shape, _ := c.Type.Shaped()
	shape.Dims = dims
	c.Type = shape.Type()
	return c
}
