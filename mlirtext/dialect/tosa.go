package dialect

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// MLIR 19 and 20 give most shapes as attributes, and 21 and 22 as operands
// made by tosa.const_shape. tosaList hides the difference.
var tosaOps = map[string]facts{
	"tosa.*":                   {traits: positional},
	"tosa.const":               {traits: positional, constant: []string{"values", "value"}},
	"tosa.const_shape":         {traits: fixedType, constant: []string{"values", "value"}},
	"tosa.mul":                 {traits: positional, parameters: 2},
	"tosa.negate":              {traits: positional, parameters: 1},
	"tosa.rescale tosa.table":  {parameters: 1},
	"tosa.int_div tosa.intdiv": {traits: positional, nonzero: []int{1}},
	"tosa.clamp": {
		traits: positional,
		numbers: []NumberAttr{
			{Name: "min_val"}, {Name: "max_val"}, {Name: "min_int"}, {Name: "max_int"}, {Name: "min_fp"}, {Name: "max_fp"},
		},
		ranges: [][2]string{{"min_val", "max_val"}, {"min_int", "max_int"}, {"min_fp", "max_fp"}},
	},
	"tosa.cast":    {traits: Casts | positional},
	"tosa.argmax":  {},
	"tosa.concat":  {traits: positional, tie: tieExcept("axis"), derive: deriveConcat("axis")},
	"tosa.reshape": {parameters: 1, tie: untied, derive: deriveTosaReshape, dropDim: dropTosaReshaped},
	"tosa.slice":   {parameters: 1, tie: untied, derive: deriveTosaSlice, dropDim: dropTosaEntries("start", "size")},
	"tosa.tile": {parameters: 1, tie: untied, dropDim: dropTosaEntries("multiples"), derive: func(s *Shapes, o *op) bool {
		multiples := tosaList(o, "multiples", 1)
		return multiples != nil && s.deriveEach(o, func(i, size int) int { return size * multiples[i] })
	}},
	"tosa.pad": {parameters: 1, tie: untied, dropDim: dropTosaEntries("padding"), derive: func(s *Shapes, o *op) bool {
		padding := tosaList(o, "padding", 1)
		return padding != nil && s.deriveEach(o, func(i, size int) int { return padding[2*i] + size + padding[2*i+1] })
	}},
	"tosa.transpose": {parameters: 1, tie: func(s *Shapes, o *op) {
		s.tiePermuted(o.Operands[0], o.Results[0], tosaList(o, "perms", 1))
	}, dropDim: func(o *op, d Dim) *dimDrop {
		if rankOf(d.Value) == 1 {
			return nil
		}
		return dropPermuted(o, d, tosaList(o, "perms", 1), func(perms []int) { insertCopy(withTosaList(o, "perms", 1, perms), o) })
	}},
	"tosa.matmul": {parameters: 2, tie: tieLetters("nhc", "ncw", "nhw")},
	"tosa.conv2d": {parameters: 3, tie: tieLetters("n..i", "o..i", "o", "n..o"), windows: convWindows,
		derive: func(s *Shapes, o *op) bool { return deriveWindows(s, o, s.sizes(o.Operands[1])[1:3]) }},
	"tosa.conv3d": {parameters: 3, tie: tieLetters("n...i", "o...i", "o", "n...o"), windows: convWindows,
		derive: func(s *Shapes, o *op) bool { return deriveWindows(s, o, s.sizes(o.Operands[1])[1:4]) }},
	"tosa.depthwise_conv2d": {parameters: 3, tie: tieLetters("n..c", "..c.", "o", "n..o"), windows: convWindows,
		derive: func(s *Shapes, o *op) bool {
			weights := s.sizes(o.Operands[1])
			return s.set(o.Results[0], 3, weights[2]*weights[3]) && deriveWindows(s, o, weights[:2])
		}},
	"tosa.max_pool2d tosa.avg_pool2d": {parameters: 1, tie: tieLetters("n..c", "n..c"),
		windows: map[string]int{"kernel": 1, "pad": 0, "stride": 1},
		derive:  func(s *Shapes, o *op) bool { return deriveWindows(s, o, intsAttr(o, "kernel")) }},
	"tosa.transpose_conv2d tosa.resize": {parameters: 3, tie: frozen},
	"tosa.gather":                       {tie: tieLetters("n.c", "nw", "nwc")},
	"tosa.cond_if tosa.while_loop":      {},
}

var convWindows = map[string]int{"pad": 0, "stride": 1, "dilation": 1}

// tosaList returns a list that is an attribute or a constant operand, or nil.
func tosaList(o *op, attr string, operand int) []int {
	if o.HasAttr(attr) {
		return intsAttr(o, attr)
	}
	ints, _ := ConstantInts(o.Operands[operand])
	return ints
}

// withTosaList changes a list. Other ops may share a constant, so this one gets a copy, which is returned for the caller to insert.
func withTosaList(o *op, attr string, operand int, ints []int) *op {
	if slices.Equal(tosaList(o, attr, operand), ints) {
		return nil
	}
	if strings.HasPrefix(o.Attr(attr), "array<i32") {
		o.SetAttr(attr, mlirtext.IntArray("i32", ints))
		return nil
	}
	if o.HasAttr(attr) {
		o.SetInts(attr, ints)
		return nil
	}
	list := o.Operands[operand].Def.Clone(map[*value]*value{})
	c, _ := mlirtext.ParseConstant(list.Attr(ConstantAttr(list)))
	shape, _ := c.Type.Shaped()
	shape.Dims[0] = len(ints) / mlirtext.Shaped{Dims: shape.Dims[1:]}.Count()
	scalar, _ := shape.Element.Scalar()
	c.Type, c.Data = shape.Type(), nil
	for _, n := range ints {
		c.Data = append(c.Data, scalar.FromInt(int64(n))...)
	}
	list.SetAttr(ConstantAttr(list), c.String()).Results[0].Type = c.Type
	if Is(list, fixedType) {
		list.Results[0].Type = mlirtext.Type(fmt.Sprintf("!tosa.shape<%d>", len(ints)))
	}
	o.Operands[operand] = list.Results[0]
	return list
}

func setTosaList(s *Shapes, o *op, attr string, operand int, ints []int) {
	s.copies = append(s.copies, constantCopy{withTosaList(o, attr, operand, ints), o})
}

// dropTosaEntries is for an op whose lists, from its second operand on, have entries for each dimension. It needs one dimension at least.
func dropTosaEntries(attrs ...string) func(*op, Dim) *dimDrop {
	return func(o *op, d Dim) *dimDrop {
		rank, lists := rankOf(d.Value), make([][]int, len(attrs))
		for i, attr := range attrs {
			lists[i] = tosaList(o, attr, 1+i)
			if lists[i] == nil || rank == 1 {
				return nil
			}
		}
		return &dimDrop{samePosition(o, d), func() {
			for i, list := range lists {
				each := len(list) / rank
				insertCopy(withTosaList(o, attrs[i], 1+i, slices.Delete(list, d.Index*each, (d.Index+1)*each)), o)
			}
		}}
	}
}

func dropTosaReshaped(o *op, d Dim) *dimDrop {
	sizes := tosaList(o, "new_shape", 1)
	switch {
	case d.Value == o.Operands[0]:
		return &dimDrop{}
	case len(sizes) < 2: // the releases do not agree on how to spell an empty list
		return nil
	}
	return &dimDrop{adapt: func() { insertCopy(withTosaList(o, "new_shape", 1, without(sizes, d.Index)), o) }}
}

func deriveTosaReshape(s *Shapes, o *op) bool {
	if tosaList(o, "new_shape", 1) == nil || !deriveReshape(s, o) {
		return !s.changed(o.Operands[0]) && !s.changed(o.Results[0])
	}
	setTosaList(s, o, "new_shape", 1, s.sizes(o.Results[0]))
	return true
}

func deriveTosaSlice(s *Shapes, o *op) bool {
	start := tosaList(o, "start", 1)
	if start == nil || !s.fit(o.Operands[0], o.Results[0], start) {
		return false
	}
	setTosaList(s, o, "start", 1, start)
	setTosaList(s, o, "size", 2, s.sizes(o.Results[0]))
	return true
}

// deriveWindows works out the spatial sizes of a convolution or a pooling.
func deriveWindows(s *Shapes, o *op, kernel []int) bool {
	pad := intsAttr(o, "pad")
	stride := intsAttr(o, "stride")
	dilation := intsAttr(o, "dilation")
	for i, size := range kernel {
		if dilation != nil {
			size = (size-1)*dilation[i] + 1
		} else if max(pad[2*i], pad[2*i+1]) >= size {
			return false // a pool's window may not lie wholly in the padding
		}
		room := s.sizes(o.Operands[0])[1+i] + pad[2*i] + pad[2*i+1] - size
		if room < 0 || room%stride[i] != 0 || !s.set(o.Results[0], 1+i, room/stride[i]+1) {
			return false
		}
	}
	return true
}
