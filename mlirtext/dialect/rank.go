package dialect

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// dimDrop is what it takes for an op to do without one dimension of an operand or a result.
type dimDrop struct {
	peers []Dim  // that have to go with it
	adapt func() // brings the op up to date; may be nil
}

// UnitDims finds the dimensions of size 1 that a module can do without.
type UnitDims struct {
	module  *mlirtext.Module
	users   map[*value][]*op
	symbols map[string]*op
	callers map[string][]*op // the ops that refer to each symbol
}

// NewUnitDims indexes a module in generic form, which must not change while the result is in use.
func NewUnitDims(m *mlirtext.Module) UnitDims {
	u := UnitDims{module: m, users: m.Users(), symbols: m.Symbols(), callers: map[string][]*op{}}
	for o := range m.Ops() {
		for name := range o.References() {
			u.callers[name] = append(u.callers[name], o)
		}
	}
	return u
}

// Group returns d and the dimensions that are bound to it, as far as it finds them, and whether all can be dropped.
func (u UnitDims) Group(d Dim) ([]Dim, bool) {
	group, _, ok := u.group(d)
	return group, ok
}

func (u UnitDims) group(d Dim) (group []Dim, adaptations []func(), ok bool) {
	group = []Dim{d}
	index, adapted := map[*value]int{d.Value: d.Index}, map[*op][]Dim{}
	for i := 0; i < len(group); i++ {
		member := group[i]
		shape, _ := member.Value.Type.Shaped()
		if member.Index >= len(shape.Dims) || shape.Dims[member.Index] != 1 || shape.Extra != "" || shape.Scalable != nil {
			return group, nil, false
		}
		for _, o := range append(slices.Clip(u.users[member.Value]), member.Value.Def) {
			if slices.Contains(adapted[o], member) {
				continue
			}
			drop := u.dropAt(o, member)
			// An op is adapted once, since that moves its other dimensions.
			if drop == nil || drop.adapt != nil && adapted[o] != nil {
				return group, nil, false
			}
			if drop.adapt != nil {
				adapted[o] = append(drop.peers, member)
				adaptations = append(adaptations, drop.adapt)
			}
			for _, peer := range drop.peers {
				if at, known := index[peer.Value]; !known {
					index[peer.Value] = peer.Index
					group = append(group, peer)
				} else if at != peer.Index {
					return group, nil, false
				}
			}
		}
	}
	return group, adaptations, true
}

// dropAt returns nil if an op cannot do without a dimension. A nil op stands for the block of which the value is an argument.
func (u UnitDims) dropAt(o *op, d Dim) *dimDrop {
	switch {
	case o == nil && d.Value.Owner != nil && d.Value.Owner.Parent != nil:
		return u.dropInSlots(d.Value.Owner.Parent.Parent, nil, d)
	case o == nil || NeedsConstant(o, d.Value):
		return nil
	case Is(o, Call):
		return u.dropInSlots(u.symbols[o.FirstReference()], o, d)
	case about(o).dropDim != nil:
		return about(o).dropDim(o, d)
	case Is(o, Loads|Stores):
		return dropIndex(o, d)
	case Is(o, positional):
		return dropPosition(o, d)
	case EndsBlock(o):
		return u.dropInSlots(o.ParentOp(), o, d)
	}
	return u.dropInSlots(o, o, d)
}

// dropInSlots follows a value that an op, or nil for an argument, passes into or takes out of the slots of a holder.
func (u UnitDims) dropInSlots(holder, o *op, d Dim) *dimDrop {
	if holder == nil {
		return nil
	}
	var drop *dimDrop
	for _, s := range Slots(holder, func(function *op) []*op { return u.callers[function.Symbol()] }) {
		values, passes := slices.Clone(s.Values), d.Value.Def == o && slices.Contains(s.Values, d.Value)
		for _, from := range s.Sources {
			values = append(values, from.Op.Operands[from.Index])
			passes = passes || from.Op == o && from.Op.Operands[from.Index] == d.Value
		}
		if passes && drop == nil {
			drop = &dimDrop{}
		}
		if passes {
			drop.peers = append(drop.peers, dimsAt(d.Index, values...)...)
		}
	}
	return drop
}

func dimsAt(index int, values ...*value) []Dim {
	dims := make([]Dim, len(values))
	for i, v := range values {
		dims[i] = Dim{v, index}
	}
	return dims
}

func rankOf(v *value) int {
	shape, _ := v.Type.Shaped()
	return len(shape.Dims)
}

// DropUnitDim drops the dimensions of a [UnitDims.Group], and adapts their ops. It returns false, having changed
// nothing, if one of those cannot do without. After an error the module is only partly changed.
func DropUnitDim(m *mlirtext.Module, d Dim) (bool, error) {
	u := NewUnitDims(m)
	group, adaptations, ok := u.group(d)
	if !ok {
		return false, nil
	}
	for _, adapt := range adaptations {
		adapt()
	}
	for _, member := range group {
		shape, _ := member.Value.Type.Shaped()
		before := shape.Type()
		shape.Dims = slices.Delete(shape.Dims, member.Index, member.Index+1)
		if holder := holderOf(member.Value, u.symbols); holder != nil {
			if Is(holder, global) && holder.Attr("type") != string(before) {
				return false, fmt.Errorf("@%s is read more than once", holder.Symbol())
			}
			err := reshapeHolder(holder, shape, func(c mlirtext.Constant) mlirtext.Constant { return withDims(c, shape.Dims) })
			if err != nil {
				return false, err
			}
		}
		member.Value.Type = shape.Type()
	}
	refreshSignatures(m)
	return true, nil
}

func withDims(c mlirtext.Constant, dims []int) mlirtext.Constant {
	shape, _ := c.Type.Shaped()
	shape.Dims = dims
	c.Type = shape.Type()
	return c
}
