package dialect

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

var tensorOps = map[string]facts{
	"tensor.cast":           {traits: positional},
	"tensor.empty":          {traits: Uninitialised | positional},
	"tensor.extract":        {traits: Loads},
	"tensor.collapse_shape": {tie: untied, derive: deriveCollapse, dropDim: dropRegrouped},
	"tensor.expand_shape":   {tie: untied, derive: deriveExpand, dropDim: dropRegrouped},
	"tensor.from_elements":  {tie: untied, crop: cropOperands},
	"tensor.concat":         {tie: tieExcept("dim"), derive: deriveConcat("dim")},
	"tensor.extract_slice": {
		tie: untied, dropDim: dropSliceEntries, statics: map[int]string{1: "static_offsets", 3: "static_strides"},
		derive: func(s *Shapes, o *op) bool { return fitSlice(s, o, o.Operands[0], o.Results[0]) },
	},
	"tensor.insert_slice": {
		tie: func(s *Shapes, o *op) { s.tiePositions(o.Operands[1], o.Results[0]) }, dropDim: dropSliceEntries,
		statics: map[int]string{2: "static_offsets", 4: "static_strides"},
		derive:  func(s *Shapes, o *op) bool { return fitSlice(s, o, o.Operands[1], o.Operands[0]) },
	},
	"tensor.pad": {
		tie: untied, dropDim: dropEntries("static_low", "static_high"), windows: map[string]int{"static_low": 0, "static_high": 0},
		statics: map[int]string{1: "static_low", 2: "static_high"},
		derive: func(s *Shapes, o *op) bool {
			if len(o.Operands) > 1 { // the padding is not known
				return !s.changed(o.Operands[0]) && !s.changed(o.Results[0])
			}
			low, high := intsAttr(o, "static_low"), intsAttr(o, "static_high")
			return s.deriveEach(o, func(i, size int) int { return low[i] + size + high[i] })
		},
	},
}

// cropOperands is for an op whose operands are the elements of its result, in row-major order.
func cropOperands(o *op, from, starts, to []int) {
	var kept []*value
	for place, element := range o.Operands {
		inWindow := true
		for dim, size := range slices.Backward(from) {
			index := place%size - starts[dim]
			inWindow, place = inWindow && index >= 0 && index < to[dim], place/size
		}
		if inWindow {
			kept = append(kept, element)
		}
	}
	o.Operands = kept
}

var dropSliceEntries = dropEntries("static_offsets", "static_sizes", "static_strides")

// reassociation returns the groups of dimensions that a collapse or an expansion joins.
func reassociation(o *op) [][]int {
	var groups [][]int
	for _, text := range mlirtext.Split(strings.TrimSuffix(strings.TrimPrefix(o.Attr("reassociation"), "["), "]")) {
		group, _ := mlirtext.Ints(text)
		groups = append(groups, group)
	}
	return groups
}

func product(sizes, dims []int) int {
	n := 1
	for _, dim := range dims {
		n *= sizes[dim]
	}
	return n
}

func deriveCollapse(s *Shapes, o *op) bool {
	for i, group := range reassociation(o) {
		if !s.set(o.Results[0], i, product(s.sizes(o.Operands[0]), group)) {
			return false
		}
	}
	return true
}

func deriveExpand(s *Shapes, o *op) bool {
	for i, group := range reassociation(o) {
		if !s.spread(o.Results[0], group, s.sizes(o.Operands[0])[i]) {
			return false
		}
	}
	o.SetAttr("static_output_shape", mlirtext.IntArray("i64", s.sizes(o.Results[0])))
	return true
}

// fitSlice keeps a slice with static offsets and sizes inside the whole.
func fitSlice(s *Shapes, o *op, whole, part *value) bool {
	offsets := intsAttr(o, "static_offsets")
	if len(s.sizes(part)) != len(offsets) {
		return !s.changed(whole) && !s.changed(part)
	}
	if !s.fit(whole, part, offsets) {
		return false
	}
	o.SetAttr("static_offsets", mlirtext.IntArray("i64", offsets)).SetAttr("static_sizes", mlirtext.IntArray("i64", s.sizes(part)))
	return true
}
