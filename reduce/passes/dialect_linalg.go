package passes

import (
	"cmp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

var linalgOps = map[string]knowledge{
	"linalg.*":                  {traits: keepsBody, writes: linalgOutputs, tie: tieByMaps},
	"linalg.fill linalg.copy":   {traits: keepsBody | positional, writes: linalgOutputs},
	"linalg.generic":            {writes: linalgOutputs, tie: tieByMaps, carried: genericInputs},
	"linalg.map linalg.reduce":  {writes: linalgOutputs},
	"linalg.yield linalg.index": {},
	"linalg.transpose": {traits: keepsBody, writes: linalgOutputs, tie: func(s *dimensions, o *op) {
		s.tiePermuted(o.Operands[0], o.Operands[1], intsAttr(o, "permutation"))
		s.tiePositions(append(slices.Clone(o.Results), o.Operands[1])...)
	}},
}

func linalgOutputs(o *op) []*value {
	if !o.HasAttr(segmentsAttr) {
		return o.Operands[max(len(o.Operands)-1, 0):]
	}
	outputs, _ := segment(o, 1)
	return outputs
}

// indexingMaps returns the map of each operand, or nil.
func indexingMaps(o *op) []affineMapOf {
	list := cmp.Or(o.Attr("indexing_maps"), o.Attr("linalg.memoized_indexing_maps"))
	var maps []affineMapOf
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

func setIndexingMaps(o *op, maps []affineMapOf) {
	texts := make([]string, len(maps))
	for i, m := range maps {
		texts[i] = m.String()
	}
	o.SetAttr("indexing_maps", "["+strings.Join(texts, ", ")+"]")
}

// tieByMaps joins the dimensions that one loop runs over.
func tieByMaps(s *dimensions, o *op) {
	maps := indexingMaps(o)
	if maps == nil {
		s.tieEqual(slices.Concat(o.Operands, o.Results)...)
		return
	}
	first := map[string]dimension{}
	for i, m := range maps {
		for dim, loop := range m.results {
			if other, ok := first[loop]; ok {
				s.tie(other, dimension{o.Operands[i], dim})
			} else {
				first[loop] = dimension{o.Operands[i], dim}
			}
		}
	}
	for i, result := range o.Results {
		s.tiePositions(result, linalgOutputs(o)[i])
	}
}

// genericInputs describes the inputs of a linalg.generic whose first output spans all its loops.
func genericInputs(o *op) []slot {
	inputs, _ := segment(o, 0)
	maps := indexingMaps(o)
	if len(maps) <= len(inputs) || len(maps[len(inputs)].results) != maps[0].dims {
		return nil
	}
	var slots []slot
	for i := range inputs {
		slots = append(slots, slot{values: []*value{onlyBlock(o, 0).Args[i]}, sources: []source{{o, i}}, dropped: func() {
			setIndexingMaps(o, slices.Delete(maps, i, i+1))
		}})
	}
	return slots
}
