package dialect

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext/stablehlo"
)

var stablehloOps = map[string]facts{
	"stablehlo.* chlo.*": {traits: positional},
	"stablehlo.constant": {traits: positional, constant: []string{"value"}},
	"stablehlo.convert":  {traits: Casts | positional},

	"stablehlo.while stablehlo.if stablehlo.case stablehlo.return stablehlo.dot stablehlo.custom_call": {},
	"stablehlo.sort stablehlo.scatter stablehlo.select_and_scatter":                                    {traits: ImpliedBody},

	"stablehlo.iota":        {tie: untied, dropDim: dropBeside("iota_dimension")},
	"stablehlo.concatenate": {tie: tieExcept("dimension"), derive: deriveConcat("dimension"), dropDim: dropBeside("dimension")},
	"stablehlo.reshape":     {tie: tieRuns, derive: deriveRuns, fits: holdsAsMany, dropDim: dropFreely},
	"stablehlo.reverse": {traits: positional, dropDim: func(o *op, d Dim) *dimDrop {
		return &dimDrop{samePosition(o, d), func() { o.SetInts("dimensions", renumbered(intsAttr(o, "dimensions"), d.Index)) }}
	}},
	"stablehlo.transpose": {
		tie: func(s *Shapes, o *op) { s.tiePermuted(o.Operands[0], o.Results[0], intsAttr(o, "permutation")) },
		dropDim: func(o *op, d Dim) *dimDrop {
			return dropPermuted(o, d, intsAttr(o, "permutation"), func(permutation []int) { o.SetInts("permutation", permutation) })
		},
	},
	"stablehlo.broadcast_in_dim": {dropDim: dropBroadcast, tie: func(s *Shapes, o *op) {
		s.tieLists(o.Operands[0], dimsBut(o.Operands[0]), o.Results[0], intsAttr(o, "broadcast_dimensions"))
	}},

	"stablehlo.slice": {tie: tieWhole, derive: deriveStridedSlice, dropDim: dropListed("start_indices", "limit_indices", "strides")},
	"stablehlo.dynamic_slice": {tie: tieWhole, derive: func(s *Shapes, o *op) bool {
		fits := s.fitAll(o.Operands[0], o.Results[0])
		o.SetInts("slice_sizes", s.sizes(o.Results[0]))
		return fits
	}},
	"stablehlo.dynamic_update_slice": {
		tie:    tieWhole,
		derive: func(s *Shapes, o *op) bool { return s.fitAll(o.Operands[0], o.Operands[1]) },
	},
	"stablehlo.gather": {tie: tieGather, derive: deriveGather},
	"stablehlo.pad": {
		tie: tieWhole, derive: derivePadded, dropDim: dropListed("edge_padding_low", "edge_padding_high", "interior_padding"),
		windows: map[string]int{"edge_padding_low": 0, "edge_padding_high": 0, "interior_padding": 0},
	},

	"stablehlo.dot_general": {tie: tieFactors, dropDim: dropFactor, optional: []string{"precision_config"}},
	"stablehlo.reduce": {traits: ImpliedBody, dropDim: dropReduced, tie: func(s *Shapes, o *op) {
		s.tiePositions(o.Operands...)
		for _, result := range o.Results {
			s.tieReduced(o.Operands[0], result, intsAttr(o, "dimensions"))
		}
	}},
	"stablehlo.reduce_window": {
		traits: ImpliedBody, tie: tiePooled, derive: derivePooled, optional: []string{"base_dilations", "window_dilations"},
		windows: map[string]int{"window_dimensions": 1, "window_strides": 1, "base_dilations": 1, "window_dilations": 1},
	},
	"stablehlo.convolution": {
		tie: tieConvolved, derive: deriveConvolved,
		optional: []string{"precision_config", "lhs_dilation", "rhs_dilation", "window_reversal"},
		windows:  map[string]int{"window_strides": 1, "lhs_dilation": 1, "rhs_dilation": 1},
	},
}

// tieWhole joins the dimensions that a slice, an update or a padding leaves as they are.
func tieWhole(s *Shapes, o *op) { s.tiePositions(slices.Concat(o.Operands, o.Results)...) }

func (s *Shapes) fitAll(whole, part *value) bool {
	return !slices.ContainsFunc(dimsBut(whole), func(i int) bool {
		_, fits := s.fitStrided(Dim{whole, i}, Dim{part, i}, 0, 1)
		return !fits
	})
}

func deriveStridedSlice(s *Shapes, o *op) bool {
	whole, part := o.Operands[0], o.Results[0]
	starts, limits, strides := intsAttr(o, "start_indices"), intsAttr(o, "limit_indices"), intsAttr(o, "strides")
	if !s.changed(whole) && !s.changed(part) {
		return true
	}
	for i := range starts {
		start, fits := s.fitStrided(Dim{whole, i}, Dim{part, i}, starts[i], strides[i])
		if !fits {
			return false
		}
		starts[i], limits[i] = start, start+(s.sizes(part)[i]-1)*strides[i]+1
	}
	o.SetInts("start_indices", starts)
	o.SetInts("limit_indices", limits)
	return true
}

func derivePadded(s *Shapes, o *op) bool {
	low, high, interior := intsAttr(o, "edge_padding_low"), intsAttr(o, "edge_padding_high"), intsAttr(o, "interior_padding")
	for i, size := range s.sizes(o.Operands[0]) {
		if !s.follow(o.Results[0], i, low[i]+size+(size-1)*interior[i]+high[i]) {
			return false
		}
	}
	return true
}

// gatheredDims returns the dimensions of a gather's operand that its result has, and where it has them.
func gatheredDims(o *op) (sliced, offsets []int) {
	field := func(name string) []int { return stablehlo.Field(o.Attr("dimension_numbers"), name) }
	return dimsBut(o.Operands[0], slices.Concat(field("collapsed_slice_dims"), field("operand_batching_dims"))...), field("offset_dims")
}

func tieGather(s *Shapes, o *op) {
	field := func(name string) []int { return stablehlo.Field(o.Attr("dimension_numbers"), name) }
	table, indices, result := o.Operands[0], o.Operands[1], o.Results[0]
	sliced, offsets := gatheredDims(o)
	s.tieLists(table, sliced, result, offsets)
	s.tieLists(table, field("operand_batching_dims"), indices, field("start_indices_batching_dims"))
	s.tieLists(indices, dimsBut(indices, append(field("index_vector_dim"), 0)[0]), result, dimsBut(result, offsets...))
}

func deriveGather(s *Shapes, o *op) bool {
	sizes := intsAttr(o, "slice_sizes")
	sliced, offsets := gatheredDims(o)
	for i, dim := range sliced {
		if _, fits := s.fitStrided(Dim{o.Operands[0], dim}, Dim{o.Results[0], offsets[i]}, 0, 1); !fits {
			return false
		}
		sizes[dim] = s.sizes(o.Results[0])[offsets[i]]
	}
	o.SetInts("slice_sizes", sizes)
	vector := append(stablehlo.Field(o.Attr("dimension_numbers"), "index_vector_dim"), 0)[0]
	return vector == rankOf(o.Operands[1]) || s.sizes(o.Operands[1])[vector] == s.Size(Dim{o.Operands[1], vector})
}

// productLoops returns, for each loop of a dot_general, the dimensions that it runs over.
func productLoops(o *op) (loops [][]Dim) {
	factors, left, right := stablehlo.Factors(o), o.Operands[0], o.Operands[1]
	for i, dim := range factors[0].Batch {
		loops = append(loops, []Dim{{left, dim}, {right, factors[1].Batch[i]}, {o.Results[0], i}})
	}
	for i, factor := range factors {
		for _, dim := range factor.Free {
			loops = append(loops, []Dim{{o.Operands[i], dim}, {o.Results[0], len(loops)}})
		}
	}
	for i, dim := range factors[0].Contracted {
		loops = append(loops, []Dim{{left, dim}, {right, factors[1].Contracted[i]}})
	}
	return loops
}

func tieFactors(s *Shapes, o *op) {
	for _, loop := range productLoops(o) {
		for _, dim := range loop[1:] {
			s.tie(loop[0], dim)
		}
	}
}

func dropFactor(o *op, d Dim) *dimDrop {
	loops, factors := productLoops(o), stablehlo.Factors(o)
	at := slices.IndexFunc(loops, func(loop []Dim) bool { return slices.Contains(loop, d) })
	if at < 0 || o.Operands[0] == o.Operands[1] {
		return nil
	}
	return &dimDrop{loops[at], func() {
		var fields []string
		add := func(name string, operand int, dims []int) {
			if i := slices.IndexFunc(loops[at], func(gone Dim) bool { return gone.Value == o.Operands[operand] }); i >= 0 {
				dims = renumbered(dims, loops[at][i].Index)
			}
			if len(dims) > 0 {
				fields = append(fields, name+"_dimensions = "+strings.ReplaceAll(fmt.Sprint(dims), " ", ", "))
			}
		}
		add("lhs_batching", 0, factors[0].Batch)
		add("rhs_batching", 1, factors[1].Batch)
		add("lhs_contracting", 0, factors[0].Contracted)
		add("rhs_contracting", 1, factors[1].Contracted)
		o.SetAttr("dot_dimension_numbers", "#stablehlo.dot<"+strings.Join(fields, ", ")+">")
	}}
}

// dropBeside is for an op that works along the one dimension that an attribute names.
func dropBeside(attr string) func(*op, Dim) *dimDrop {
	return func(o *op, d Dim) *dimDrop {
		axis := renumbered(intsAttr(o, attr), d.Index)
		if len(axis) == 0 {
			return nil
		}
		return &dimDrop{samePosition(o, d), func() { o.SetAttr(attr, fmt.Sprint(axis[0], " : i64")) }}
	}
}

// dropListed is for an op that has an entry for each dimension in some attributes, and keeps those of size 1 that it is given.
func dropListed(attrs ...string) func(*op, Dim) *dimDrop {
	return func(o *op, d Dim) *dimDrop {
		return &dimDrop{samePosition(o, d), func() {
			for _, attr := range attrs {
				o.SetInts(attr, without(intsAttr(o, attr), d.Index))
			}
		}}
	}
}

func dropBroadcast(o *op, d Dim) *dimDrop {
	const attr = "broadcast_dimensions"
	places, operand, result := intsAttr(o, attr), o.Operands[0], o.Results[0]
	gone := d.Index
	if d.Value == operand {
		gone = places[d.Index]
	}
	if shape, _ := result.Type.Shaped(); shape.Dims[gone] != 1 {
		return &dimDrop{adapt: func() { o.SetInts(attr, without(places, d.Index)) }}
	}
	peers := []Dim{{result, gone}}
	if from := slices.Index(places, gone); from >= 0 {
		peers = append(peers, Dim{operand, from})
	}
	return &dimDrop{peers, func() { o.SetInts(attr, renumbered(places, gone)) }}
}

func dropReduced(o *op, d Dim) *dimDrop {
	reduced, inputs := intsAttr(o, "dimensions"), o.Operands[:len(o.Results)]
	kept, gone := dimsBut(inputs[0], reduced...), d.Index
	if d.Value.Def == o {
		gone = kept[d.Index]
	}
	peers := dimsAt(gone, inputs...)
	if at := slices.Index(kept, gone); at >= 0 {
		peers = append(peers, dimsAt(at, o.Results...)...)
	}
	return &dimDrop{peers, func() { o.SetInts("dimensions", renumbered(reduced, gone)) }}
}

func tiePooled(s *Shapes, o *op) {
	s.tiePositions(o.Operands...)
	s.tiePositions(o.Results...)
	for i, w := range stablehlo.Windows(o, intsAttr(o, "window_dimensions")) {
		if w.Size == 1 && w.Stride == 1 {
			s.tie(Dim{o.Operands[0], i}, Dim{o.Results[0], i})
		}
	}
}

// derivePooled lets a window shrink that no longer fits.
func derivePooled(s *Shapes, o *op) bool {
	sizes, input := intsAttr(o, "window_dimensions"), s.sizes(o.Operands[0])
	for i, w := range stablehlo.Windows(o, sizes) {
		for w.Size > 1 && w.Places(input[i]) == 0 {
			w.Size--
		}
		sizes[i] = w.Size
		if !s.follow(o.Results[0], i, w.Places(input[i])) {
			return false
		}
	}
	o.SetInts("window_dimensions", sizes)
	return true
}

func tieConvolved(s *Shapes, o *op) {
	layouts, ok := stablehlo.Layouts(o)
	if !ok || intsAttr(o, "batch_group_count")[0] > 1 {
		frozen(s, o)
		return
	}
	input, kernel, result := o.Operands[0], o.Operands[1], o.Results[0]
	s.tie(Dim{input, layouts[0].Outer}, Dim{result, layouts[2].Outer})
	s.tie(Dim{input, layouts[0].Inner}, Dim{kernel, layouts[1].Inner})
	s.tie(Dim{kernel, layouts[1].Outer}, Dim{result, layouts[2].Inner})
}

func deriveConvolved(s *Shapes, o *op) bool {
	layouts, ok := stablehlo.Layouts(o)
	if !ok || intsAttr(o, "batch_group_count")[0] > 1 {
		return true
	}
	input, kernel := s.sizes(o.Operands[0]), s.sizes(o.Operands[1])
	var sizes []int
	for _, dim := range layouts[1].Spatial {
		sizes = append(sizes, kernel[dim])
	}
	for i, w := range stablehlo.Windows(o, sizes) {
		if !s.follow(o.Results[0], layouts[2].Spatial[i], w.Places(input[layouts[0].Spatial[i]])) {
			return false
		}
	}
	features, inGroup := input[layouts[0].Inner], kernel[layouts[1].Inner]
	if inGroup < 1 || features < inGroup || features%inGroup != 0 {
		return false
	}
	o.SetAttr("feature_group_count", fmt.Sprint(features/inGroup, " : i64"))
	return kernel[layouts[1].Outer]%(features/inGroup) == 0
}
