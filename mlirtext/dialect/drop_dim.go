package dialect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// The functions of this file make, are or serve entries of facts.dropDim.

// samePosition returns the dimension at d's place in each of an op's values of d's rank, but for its parameters.
func samePosition(o *op, d Dim) []Dim {
	return dimsAt(d.Index, slices.DeleteFunc(slices.Concat(o.Operands, o.Results), func(v *value) bool {
		return rankOf(v) != rankOf(d.Value) || NeedsConstant(o, v)
	})...)
}

func without[T any](list []T, index int) []T { return slices.Concat(list[:index], list[index+1:]) }

// renumbered returns the numbers of some dimensions once one is gone.
func renumbered(dims []int, gone int) []int {
	kept := []int{}
	for _, dim := range dims {
		if dim > gone {
			kept = append(kept, dim-1)
		} else if dim < gone {
			kept = append(kept, dim)
		}
	}
	return kept
}

// dropPosition is for an op whose dimensions correspond by position, and that may work along one of them.
func dropPosition(o *op, d Dim) *dimDrop {
	drop := &dimDrop{peers: samePosition(o, d)}
	switch axis := intsAttr(o, "axis"); {
	case o.HasAttr(memoizedMaps):
		drop.adapt = func() { o.RemoveAttr(memoizedMaps) }
	case axis != nil && axis[0] == d.Index:
		return nil
	case axis != nil && axis[0] > d.Index:
		drop.adapt = func() { o.SetAttr("axis", strconv.Itoa(axis[0]-1)+" : i32") }
	}
	return drop
}

// dropIndex is for a load or a store.
func dropIndex(o *op, d Dim) *dimDrop {
	// The dimension may be that of a vector which the buffer holds, and then there is no index for it.
	if o.Operands[about(o).buffer] != d.Value {
		return nil
	}
	return &dimDrop{adapt: func() {
		if m, ok := MapOf(o); ok {
			m.Results = without(m.Results, d.Index)
			SetMap(o, m)
		} else {
			removeOperand(o, about(o).buffer+1+d.Index)
		}
	}}
}

// dropEntries is for an op that has a static entry for each dimension in some attributes, and perhaps an argument in its region.
func dropEntries(attrs ...string) func(*op, Dim) *dimDrop {
	return func(o *op, d Dim) *dimDrop {
		peers := samePosition(o, d)
		usesArgument := func(inner *op) bool {
			return len(o.Regions) > 0 && slices.Contains(inner.Operands, entryBlock(o, 0).Args[d.Index])
		}
		// An operand of another rank is an index, or a slice that leaves dimensions out.
		if len(peers) != len(o.Operands)+len(o.Results) || slices.ContainsFunc(slices.Collect(o.Walk()), usesArgument) {
			return nil
		}
		return &dimDrop{peers, func() {
			for _, attr := range attrs {
				o.SetInts(attr, without(intsAttr(o, attr), d.Index))
			}
			for b := range o.Blocks() {
				b.Args = without(b.Args, d.Index)
			}
		}}
	}
}

// dropPermuted is for a transposition of its first operand into its other values.
func dropPermuted(o *op, d Dim, permutation []int, set func(permutation []int)) *dimDrop {
	if d.Index >= len(permutation) {
		return nil
	}
	from, to := d.Index, slices.Index(permutation, d.Index)
	if d.Value != o.Operands[0] {
		from, to = permutation[d.Index], d.Index
	}
	transposed := slices.DeleteFunc(slices.Concat(o.Operands[1:], o.Results), func(v *value) bool { return NeedsConstant(o, v) })
	return &dimDrop{append(dimsAt(to, transposed...), Dim{o.Operands[0], from}), func() { set(renumbered(permutation, from)) }}
}

// dropRegrouped is for a collapse or an expansion.
func dropRegrouped(o *op, d Dim) *dimDrop {
	groups := reassociation(o)
	collapsed := o.Results[0]
	expanded := o.Operands[0]
	if o.HasAttr("static_output_shape") {
		collapsed, expanded = expanded, collapsed
	}
	gone := d.Index
	if d.Value == collapsed {
		if len(groups[d.Index]) > 1 {
			return nil
		}
		gone = groups[d.Index][0]
	}
	drop := &dimDrop{peers: []Dim{{expanded, gone}}}
	var texts []string
	for i, group := range groups {
		group = renumbered(group, gone)
		if len(group) == 0 {
			drop.peers = append(drop.peers, Dim{collapsed, i})
		} else {
			texts = append(texts, strings.ReplaceAll(fmt.Sprint(group), " ", ", "))
		}
	}
	drop.adapt = func() {
		o.SetAttr("reassociation", "["+strings.Join(texts, ", ")+"]")
		if o.HasAttr("static_output_shape") {
			o.SetInts("static_output_shape", without(intsAttr(o, "static_output_shape"), gone))
		}
	}
	return drop
}

// dropLoop is for a [Structured] op. A dimension that one of its loops runs over takes that loop with it.
func dropLoop(o *op, d Dim) *dimDrop {
	maps, operand := indexingMaps(o), slices.Index(o.Operands, d.Value)
	firstOutput := len(o.Operands) - len(o.Results)
	if operand < 0 {
		operand = firstOutput + slices.Index(o.Results, d.Value)
	}
	if maps == nil || readsIndices(o) {
		return nil
	}
	index, drop := maps[operand].Results[d.Index], &dimDrop{}
	loop := slices.Index(variables("d", maps[0].Dims), index)
	if loop < 0 && index != "0" {
		return nil
	}
	var untouched []*value
	for i, m := range maps {
		at := slices.Index(m.Results, index)
		if loop < 0 {
			at = d.Index
			if o.Operands[i] != o.Operands[operand] {
				at = -1
			}
		}
		if at < 0 || m.Results[at] != index {
			untouched = append(untouched, o.Operands[i])
			continue
		}
		drop.peers, maps[i].Results = append(drop.peers, Dim{o.Operands[i], at}), without(m.Results, at)
		if i >= firstOutput {
			drop.peers = append(drop.peers, Dim{o.Results[i-firstOutput], at})
		}
	}
	if slices.ContainsFunc(drop.peers, func(peer Dim) bool { return slices.Contains(untouched, peer.Value) }) {
		return nil // an operand is there twice, and indexed in two ways
	}
	drop.adapt = func() {
		if loop >= 0 {
			for i, m := range maps {
				maps[i] = m.withoutDim(loop)
			}
			iterators := mlirtext.Split(strings.Trim(o.Attr("iterator_types"), "[]"))
			o.SetAttr("iterator_types", "["+strings.Join(without(iterators, loop), ", ")+"]")
		}
		setIndexingMaps(o, maps)
	}
	return drop
}

func readsIndices(o *op) bool {
	for inner := range o.Walk() {
		if Is(inner, ReadsParent) {
			return true
		}
	}
	return false
}
