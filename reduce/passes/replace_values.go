package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
	"mlir-reduce-diff/mlirtext/dialect"
)

// replace makes a value's users use another, and drops its op if that was all it was for.
func replace(d *draft, v, with *value) bool {
	if with == nil {
		return false
	}
	typesDiffer := v.Type != with.Type && v.Type != "" && with.Type != ""
	if typesDiffer || !d.Replace(v, with) {
		return false
	}
	if o := v.Def; o != nil && len(o.Results) == 1 {
		d.Erase(o)
	}
	return true
}

// replaceByNew replaces a value by one that build makes, unless that returns nil.
func (p *program) replaceByNew(d *draft, v *value, build func(*builder) *value) bool {
	b, anchor := p.builder(), anchorOf(v)
	with := build(b)
	if with == nil || anchor == nil || with.Type != v.Type {
		return false
	}
	return b.insert(d, anchor) && replace(d, v, with)
}

// forwardOperands replaces a result by an operand of the same type.
func forwardOperands(p *program, e *edits) {
	for v := range p.usedValues() {
		if v.Def == nil || len(v.Def.Successors) > 0 {
			continue
		}
		for i, operand := range v.Def.Operands {
			// Custom form does not show types, so there any operand is worth a try.
			if operand.Type != v.Type && v.Type != "" || slices.Index(v.Def.Operands, operand) != i || p.isParameter(v) {
				continue
			}
			e.onValue(v, fmt.Sprint(operand.ID), func(d *draft, v *value) bool {
				return i < len(v.Def.Operands) && replace(d, v, v.Def.Operands[i])
			})
		}
	}
}

// constantValues replaces a value by a number. One comes first, since it is safe as a divisor, a shift and a step.
func constantValues(p *program, e *edits) {
	for _, n := range []int64{1, 0} {
		for v := range p.usedValues() {
			if !hasConstants(v.Type) || isConstant(v) || p.isParameter(v) {
				continue
			}
			if n == 0 && p.mustBeNonzero(v) {
				continue
			}
			e.onValue(v, fmt.Sprint(n), func(d *draft, v *value) bool {
				return p.replaceByNew(d, v, func(b *builder) *value { return b.number(v.Type, n) })
			})
		}
	}
	if len(p.ops) > smallProgram || !p.lowersIndex {
		return
	}
	for v := range p.usedValues() {
		if !isConstant(v) && !p.feedsAffineMap(v) {
			e.onValue(v, "opaque", func(d *draft, v *value) bool {
				return p.replaceByNew(d, v, func(b *builder) *value { return b.opaque(v.Type) })
			})
		}
	}
}

// reuseValues replaces a value by another that is already there.
func reuseValues(p *program, e *edits) {
	if !p.generic {
		return
	}
	mergeEqualConstants(p, e)
	if len(p.ops) > smallProgram {
		return
	}
	const mostAlternatives = 4
	for v := range p.usedValues() {
		if v.Def == nil || p.isParameter(v) {
			continue
		}
		others := p.alternatives(v)
		for _, other := range others[:min(len(others), mostAlternatives)] {
			e.add(fmt.Sprint(v.ID, " ", other.ID), func(d *draft) bool { return reaches(d, other, v) && reuse(d, v, other) })
		}
		if dialect.Is(v.Def, dialect.ReadsGlobal) {
			e.onValue(v, "alloc", func(d *draft, v *value) bool {
				return p.replaceByNew(d, v, func(b *builder) *value { return b.alloc(v.Type) })
			})
		}
	}
}

func mergeEqualConstants(p *program, e *edits) {
	type identity struct {
		function *op
		value    string
	}
	first := map[identity]*value{}
	for o := range p.editable() {
		if attr := dialect.ConstantAttr(o); attr != "" && len(o.Results) == 1 && acceptsConstantsFromOutside(o) {
			id := identity{functionOf(o), o.Name + plainSpelling(o.Attr(attr))}
			if other := first[id]; other != nil {
				e.add(fmt.Sprint(o.Results[0].ID, " ", other.ID), func(d *draft) bool { return reuse(d, o.Results[0], other) })
			} else {
				first[id] = o.Results[0]
			}
		}
	}
}

// plainSpelling returns a short constant as edits write it, which is not always as mlir-opt does.
func plainSpelling(attr string) string {
	const short = 256
	if abbrev.Len(attr) > short {
		return attr
	}
	if c, err := mlirtext.ParseConstant(attr); err == nil {
		return c.String()
	}
	return attr
}

// acceptsConstantsFromOutside reports whether the ops around o are known not to be isolated from above.
func acceptsConstantsFromOutside(o *op) bool {
	for parent := o.ParentOp(); parent != nil; parent = parent.ParentOp() {
		if dialect.Is(parent, dialect.Function) {
			return true
		}
		if !dialect.Is(parent, dialect.Sequential|dialect.Structured) {
			break
		}
	}
	return false
}

// movable reports whether a value's op could as well stand at the top of its function.
func movable(v *value) bool {
	return (isConstant(v) || dialect.Is(v.Def, dialect.Allocates)) && len(v.Def.Operands) == 0 && acceptsConstantsFromOutside(v.Def)
}

// alternatives returns the values that could take v's place: those in scope, nearest first, then those that can be moved there.
func (p *program) alternatives(v *value) []*value {
	var others []*value
	consider := func(other *value) {
		if other == v || !p.fits(v, other) || slices.Contains(others, other) || p.isParameter(other) {
			return
		}
		valid := !p.feedsAffineMap(v) || dialect.IsAffineIndex(other)
		zero, _ := dialect.ConstantInts(other)
		if valid && (!slices.Equal(zero, []int{0}) || !p.mustBeNonzero(v)) {
			others = append(others, other)
		}
	}
	// A constant may stand far from its uses, and it is there that the other value must be in scope.
	at := v.Def
	if isConstant(v) && !slices.ContainsFunc(p.users[v], func(user *op) bool {
		return !p.users[v][0].Parent.Parent.Parent.Contains(user)
	}) {
		at = p.users[v][0]
	}
	for other := range at.Scope() {
		if other.Block() == at.Parent || acceptsConstantsFromOutside(at) {
			if at == v.Def || !slices.ContainsFunc(p.users[v], func(user *op) bool { return !inScope(other, user) }) {
				consider(other)
			}
		}
	}
	if acceptsConstantsFromOutside(v.Def) {
		for o := range functionOf(v.Def).Walk() {
			if len(o.Results) == 1 && movable(o.Results[0]) {
				consider(o.Results[0])
			}
		}
	}
	return others
}

func inScope(v *value, at *op) bool {
	for other := range at.Scope() {
		if other == v {
			return true
		}
	}
	return false
}

// fits reports whether v's users accept another value. Loads and stores accept any buffer of the same rank.
func (p *program) fits(v, other *value) bool {
	if v.Type == other.Type {
		return true
	}
	a, _ := v.Type.Shaped()
	b, _ := other.Type.Shaped()
	if a.Kind != "memref" || b.Kind != "memref" || b.Unranked {
		return false
	}
	needsWhole := func(user *op) bool { return !dialect.Is(user, dialect.Loads|dialect.Stores) }
	return a.Element == b.Element && len(a.Dims) == len(b.Dims) && !slices.ContainsFunc(p.users[v], needsWhole)
}

// reaches reports whether one value can serve all the uses that another has now, to which earlier edits may have added.
func reaches(d *draft, original, originalUsed *value) bool {
	if d.Value(original) == nil || d.Value(originalUsed) == nil {
		return false
	}
	d.Flush()
	v, used := d.Value(original), d.Value(originalUsed)
	return v != nil && !slices.ContainsFunc(d.Users()[used], func(user *op) bool {
		return !movable(v) && !inScope(v, user) || dialect.NeedsAffineIndex(user, used) && !dialect.IsAffineIndex(v)
	})
}

func reuse(d *draft, original, originalOther *value) bool {
	v, other := d.Value(original), d.Value(originalOther)
	if v == nil || other == nil || v.Def == nil {
		return false
	}
	if v.Type != original.Type || other.Type != originalOther.Type {
		return false
	}
	if !d.Replace(v, other) {
		return false
	}
	if len(v.Def.Results) == 1 {
		d.Erase(v.Def)
	}
	// At the top of its function, the other is in scope everywhere.
	if movable(other) {
		d.MoveBefore(functionOf(other.Def).Regions[0].Blocks[0].Ops[0], other.Def)
	}
	return true
}
