package dialect

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// These are ONNX's ops as torch-mlir imports them, in the form that package torch gives a module.
var onnxOps = map[string]facts{
	onnx("Constant"): {traits: positional, constant: []string{onnxPrefix + "value"}},

	onnx("Add Sub Mul Div Pow Max Min Where Equal Less Greater Relu LeakyRelu Gelu Sigmoid Tanh Exp Log Neg Abs Sqrt Erf Sin Cos " +
		"Clip Cast Identity Softmax LogSoftmax LayerNormalization"): {tie: tieTrailing},
	onnx("MatMul"): {tie: tieProduct},

	onnx("Flatten Squeeze Unsqueeze"): withLists(facts{tie: tieRuns, derive: deriveRuns, fits: holdsAsMany}),
	onnx("Reshape"): withLists(facts{tie: tieRuns, fits: holdsAsMany, derive: func(s *Shapes, o *op) bool {
		return deriveRuns(s, o) && listSizes(s, o)
	}}),
	onnx("Expand"): withLists(facts{derive: listSizes, tie: func(s *Shapes, o *op) {
		tieTrailing(s, &op{Operands: o.Operands[:1], Results: o.Results})
	}}),
	onnx("Transpose"): withAxes(func(o *op) []int { return onnxInts(o, "perm") },
		func(s *Shapes, o *op, axes []int) { s.tiePermuted(o.Operands[0], o.Results[0], axes) }, nil),
	onnx("Concat"): withAxes(func(o *op) []int { return onnxInts(o, "axis") },
		func(s *Shapes, o *op, axes []int) { s.tieJoined(o.Operands, axes[0], o.Results[0]) },
		func(s *Shapes, o *op, axis int) bool { return s.deriveJoined(o.Operands, axis, o.Results[0]) }),
	onnx("Gather"): taking(func(o *op) int { return onnxInts(o, "axis", 0)[0] }),
	onnx("Slice"):  withLists(facts{derive: deriveOnnxSlice, tie: func(s *Shapes, o *op) { s.tiePositions(o.Operands[0], o.Results[0]) }}),
	onnx("ReduceSum ReduceMean ReduceMax ReduceMin ReduceProd"): withLists(facts{tie: func(s *Shapes, o *op) {
		s.tieReduced(o.Operands[0], o.Results[0], fromFront(o, onnxInts(o, "axes", operandList(o, 1)...)))
	}}),
	onnx("Resize Pad Tile"): withLists(facts{tie: frozen}),

	onnx("Conv"): {tie: tieChannels, derive: func(s *Shapes, o *op) bool {
		window := s.sizes(o.Operands[1])[2:]
		if o.HasAttr(onnxPrefix + "kernel_shape") {
			o.SetAttr(onnxPrefix+"kernel_shape", strings.NewReplacer(" ", " : si64, ", "]", " : si64]").Replace(fmt.Sprint(window)))
		}
		return slideAsOnnx(s, o, window)
	}},
	onnx("MaxPool AveragePool"): {
		tie: tieLetters("nc", "nc"), derive: func(s *Shapes, o *op) bool { return slideAsOnnx(s, o, onnxInts(o, "kernel_shape")) },
	},
}

const onnxPrefix = "torch.onnx."

func onnx(names string) string { return prefixed(onnxPrefix, names) }

// withLists is for an op whose operands, but for the first, are constants that list sizes or axes.
func withLists(known facts) facts {
	tie := known.tie
	known.parameters, known.tie = 1, func(s *Shapes, o *op) {
		s.pinned = append(s.pinned, o.Operands[1:]...)
		tie(s, o)
	}
	return known
}

// listSizes has the second operand list the sizes of the result.
func listSizes(s *Shapes, o *op) bool {
	return !s.changed(o.Results[0]) || s.setOperandList(o, 1, s.sizes(o.Results[0]))
}

var signedNumber = regexp.MustCompile(`(-?\d+) : si64`)

// onnxInts returns an attribute's numbers, or else some others.
func onnxInts(o *op, name string, otherwise ...int) (ints []int) {
	for _, match := range signedNumber.FindAllStringSubmatch(o.Attr(onnxPrefix+name), -1) {
		n, _ := strconv.Atoi(match[1])
		ints = append(ints, n)
	}
	if ints == nil {
		return otherwise
	}
	return ints
}

// operandList returns the numbers of an operand, or nil if the op lacks that or it is no constant.
func operandList(o *op, operand int) (ints []int) {
	if operand < len(o.Operands) {
		ints, _ = ConstantInts(o.Operands[operand])
	}
	return ints
}

// setOperandList gives an op a new constant in place of one that others may share. It reports false if that is no constant.
func (s *Shapes) setOperandList(o *op, operand int, ints []int) bool {
	if was := operandList(o, operand); was == nil || slices.Equal(was, ints) {
		return was != nil
	}
	list := o.Operands[operand].Def.Clone(map[*value]*value{})
	c := mlirtext.Constant{Type: mlirtext.Shaped{Kind: "tensor", Dims: []int{len(ints)}, Element: list.Results[0].Type.Element()}.Type()}
	scalar, _ := c.Type.Element().Scalar()
	for _, n := range ints {
		c.Data = append(c.Data, scalar.FromInt(int64(n))...)
	}
	list.SetAttr(ConstantAttr(list), c.String()).Results[0].Type = c.Type
	o.Operands[operand], s.copies = list.Results[0], append(s.copies, constantCopy{list, o})
	return true
}

func deriveOnnxSlice(s *Shapes, o *op) bool {
	if !s.changed(o.Operands[0]) && !s.changed(o.Results[0]) {
		return true
	}
	starts, ends, axes, steps := operandList(o, 1), operandList(o, 2), fromFront(o, operandList(o, 3)), operandList(o, 4)
	if len(o.Operands) <= 3 {
		axes = dimsBut(o.Operands[0])[:len(starts)]
	}
	if len(o.Operands) <= 4 {
		steps = slices.Repeat([]int{1}, len(starts))
	}
	ok := len(ends) == len(starts) && len(axes) == len(starts) && len(steps) == len(starts)
	for i := 0; i < len(starts) && ok; i++ {
		starts[i], ends[i], ok = s.fitBounds(o, axes[i], starts[i], steps[i])
	}
	return ok && s.setOperandList(o, 1, starts) && s.setOperandList(o, 2, ends)
}

func slideAsOnnx(s *Shapes, o *op, window []int) bool {
	each := func(name string, entries, plain int) []int {
		return onnxInts(o, name, slices.Repeat([]int{plain}, entries)...)
	}
	rank := len(window)
	if strings.Contains(o.Attr(onnxPrefix+"auto_pad"), "SAME") || onnxInts(o, "ceil_mode", 0)[0] != 0 {
		window = nil
	}
	return s.slide(o, window, each("strides", rank, 1), each("pads", 2*rank, 0), each("dilations", rank, 1))
}
