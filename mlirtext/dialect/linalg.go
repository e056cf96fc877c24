package dialect

import (
	"cmp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

var linalgOps = map[string]facts{
	"linalg.*":                {traits: PerElement | ImpliedBody, writes: linalgOutputs, tie: tieByMaps, fits: fitWindows},
	"linalg.fill linalg.copy": {traits: PerElement | ImpliedBody | positional, writes: linalgOutputs},
	"linalg.generic": {
		traits:  PerElement | Structured,
		writes:  linalgOutputs,
		tie:     tieByMaps,
		fits:    fitWindows,
		dropDim: dropLoop,
		carried: genericSlots,
	},
	"linalg.map":    {traits: PerElement | positional, writes: linalgOutputs, carried: mapInputs},
	"linalg.reduce": {traits: PerElement, writes: linalgOutputs},
	"linalg.yield":  {},
	"linalg.index":  {traits: ReadsParent},
	"linalg.transpose": {traits: PerElement | ImpliedBody, writes: linalgOutputs, tie: func(s *Shapes, o *op) {
		s.tiePermuted(o.Operands[0], o.Operands[1], intsAttr(o, "permutation"))
		s.tiePositions(append(slices.Clone(o.Results), o.Operands[1])...)
	}, dropDim: func(o *op, d Dim) *dimDrop {
		return dropPermuted(o, d, intsAttr(o, "permutation"), func(permutation []int) { o.SetInts("permutation", permutation) })
	}},
}

// memoizedMaps is where mlir-opt notes the indexing maps of a named op. It works them out again if they are missing.
const memoizedMaps = "linalg.memoized_indexing_maps"

func linalgOutputs(o *op) []*value {
	if !o.HasAttr(segmentsAttr) {
		return o.Operands[max(len(o.Operands)-1, 0):]
	}
	outputs, _ := segment(o, 1)
	return outputs
}

// indexingMaps returns the map of each operand, or nil.
func indexingMaps(o *op) []AffineMap {
	list := cmp.Or(o.Attr("indexing_maps"), o.Attr(memoizedMaps))
	var maps []AffineMap
	for _, text := range mlirtext.Split(strings.TrimSuffix(strings.TrimPrefix(list, "["), "]")) {
		if m, ok := parseAffineMap(text); ok {
			maps = append(maps, m)
		}
	}
	if len(maps) != len(o.Operands) {
		return nil
	}
	return maps
}

func setIndexingMaps(o *op, maps []AffineMap) {
	texts := make([]string, len(maps))
	for i, m := range maps {
		texts[i] = m.String()
	}
	o.SetAttr("indexing_maps", "["+strings.Join(texts, ", ")+"]")
}

// tieByMaps joins the dimensions that one loop runs over.
func tieByMaps(s *Shapes, o *op) {
	maps := indexingMaps(o)
	if maps == nil {
		s.tieEqual(slices.Concat(o.Operands, o.Results)...)
		return
	}
	first := map[string]Dim{}
	for i, m := range maps {
		for dim, loop := range m.Results {
			if other, ok := first[loop]; ok {
				s.tie(other, Dim{o.Operands[i], dim})
			} else {
				first[loop] = Dim{o.Operands[i], dim}
			}
		}
	}
	for i, result := range o.Results {
		s.tiePositions(result, linalgOutputs(o)[i])
	}
}

// fitWindows checks that the operands of a convolution or the like still hold all that its loops reach.
func fitWindows(s *Shapes, o *op) bool {
	maps, loops := indexingMaps(o), map[string]interval{}
	for i, m := range maps {
		for dim, index := range m.Results {
			if size := s.sizes(o.Operands[i])[dim]; size > 0 && slices.Contains(m.inputs(), index) {
				loops[index] = interval{0, float64(size - 1)}
			}
		}
	}
	for i, m := range maps {
		for dim, index := range m.Results {
			size, reach := s.sizes(o.Operands[i])[dim], rangeOf(index, loops)
			if size > 0 && reach.bounded() && reach.high >= float64(size) && s.changed(o.Operands[i]) {
				return false
			}
		}
	}
	return true
}

// genericSlots describes the inputs of a linalg.generic, and its results if it has several, where some other output spans all its loops.
func genericSlots(o *op) []Slot {
	inputs, _ := segment(o, 0)
	maps, body := indexingMaps(o), entryBlock(o, 0)
	var slots []Slot
	for i := range maps {
		otherOutputs := maps[len(inputs):]
		if i >= len(inputs) {
			otherOutputs = without(otherOutputs, i-len(inputs))
		}
		if !slices.ContainsFunc(otherOutputs, func(m AffineMap) bool { return len(m.Results) == m.Dims }) {
			continue
		}
		s := Slot{Values: []*value{body.Args[i]}, Sources: []Operand{{o, i}}, removed: func() { setIndexingMaps(o, without(maps, i)) }}
		if result := i - len(inputs); result >= len(o.Results) {
			continue // an output buffer is an effect
		} else if result >= 0 {
			s.Values, s.Sources = append(s.Values, o.Results[result]), append(s.Sources, Operand{body.Last(), result})
		}
		slots = append(slots, s)
	}
	return slots
}

func mapInputs(o *op) []Slot {
	var slots []Slot
	for i := range len(o.Operands) - 1 {
		slots = append(slots, Slot{Values: []*value{entryBlock(o, 0).Args[i]}, Sources: []Operand{{o, i}}})
	}
	return slots
}

// UseIdentityMaps undoes the transpositions of a [Structured] op whose operands
// all have one shape, and reports whether there were any.
func UseIdentityMaps(op *mlirtext.Op) bool {
	maps := indexingMaps(op)
	if len(maps) == 0 {
		return false
	}
	first, _ := op.Operands[0].Type.Shaped()
	for i, m := range maps {
		if shape, _ := op.Operands[i].Type.Shaped(); !slices.Equal(shape.Dims, first.Dims) || len(shape.Dims) != m.Dims {
			return false
		}
	}
	if !slices.ContainsFunc(maps, func(m AffineMap) bool { return !isIdentity(m) }) {
		return false
	}
	for i, m := range maps {
		maps[i].Results = variables("d", m.Dims)
	}
	setIndexingMaps(op, maps)
	return true
}
