package port

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

const (
	convolutions = "tosa.conv2d tosa.conv3d tosa.depthwise_conv2d tosa.transpose_conv2d"
	withNaNMode  = "tosa.argmax tosa.clamp tosa.max_pool2d tosa.maximum tosa.minimum tosa.reduce_max tosa.reduce_min"
	broadcasting = `tosa.add tosa.sub tosa.mul tosa.int_div tosa.pow tosa.maximum tosa.minimum tosa.select tosa.equal tosa.greater
		tosa.greater_equal tosa.bitwise_and tosa.bitwise_or tosa.bitwise_xor tosa.logical_and tosa.logical_or tosa.logical_xor
		tosa.logical_left_shift tosa.logical_right_shift tosa.arithmetic_right_shift`
)

// tosaRules of one release are in the order in which they port upwards. A rule may make ops that a later one rewrites.
var tosaRules = []rule{
	{20, broadcasting, "operands of unequal rank", "reshaped operands", equaliseRanks, nil},
	{20, "tosa.mul", "the shift attribute", "a shift operand", shiftAsOperand, shiftAsAttribute},
	{20, "tosa.pad", "a padding tensor", "a padding shape", paddingAsShape, paddingAsTensor},
	asShapes(20, "tosa.tile", "multiples"),
	{20, convolutions, "an implied accumulator", "acc_type", addAccumulator, dropAccumulator},
	{20, withNaNMode, "the implied NaN mode", "nan_mode", nil, dropNaNMode},

	{21, "tosa.fully_connected", "tosa.fully_connected", "tosa.conv2d", fullyConnectedAsConvolution, nil},
	attributeRenamed(21, "tosa.const", "value", "values"),
	attributeRenamed(21, "tosa.const_shape", "value", "values"),
	renamed(21, "tosa.int_div", "tosa.intdiv"),
	renamed(21, "tosa.reduce_prod", "tosa.reduce_product"),
	{21, "tosa.clamp", "min_int and min_fp", "min_val", boundsOfElementType, boundsOfBothKinds},
	{21, "tosa.mul", "the implied shift", "a shift operand", addShift, nil},
	{21, "tosa.pad", "the optional pad value", "a pad value of one element", padValueAsVector, padValueAsScalar},
	{21, "tosa.transpose", "a perms operand", "the perms attribute", permsAsAttribute, permsAsOperand},
	{21, "tosa.transpose_conv2d", "out_shape", "the result's shape", dropOutShape, addOutShape},
	asShapes(21, "tosa.reshape", "new_shape"),
	asShapes(21, "tosa.slice", "start", "size"),
	asShapes(21, "tosa.resize", "scale", "offset", "border"),
	zeroPoints{"conv_quant", 3, [2]string{"input_zp", "weight_zp"}, false}.rule(convolutions),
	zeroPoints{"matmul_quant", 2, [2]string{"a_zp", "b_zp"}, false}.rule("tosa.matmul"),
	zeroPoints{"unary_quant", 1, [2]string{"input_zp", "output_zp"}, true}.rule("tosa.avg_pool2d tosa.negate"),
	{21, "tosa.rescale", "scaling attributes", "scaling operands", scalingAsOperands, scalingAsAttributes},
	{21, "tosa.rescale tosa.apply_scale", "double_round", "rounding_mode", roundingAsMode, roundingAsFlag},

	asEnum(22, withNaNMode, "nan_mode", "nan_mode"),
	asEnum(22, "tosa.rescale tosa.apply_scale", "rounding_mode", "rounding_mode"),
	asEnum(22, "tosa.resize", "mode", "resize_mode"),
}

// asShapes is the rule for an op of one input, whose lists of integers have become operands.
func asShapes(release int, op string, names ...string) rule {
	up := func(e editor) error {
		for _, name := range names {
			if sizes, ok := mlirtext.Ints(e.take(name)); ok {
				e.Operands = append(slices.Clip(e.Operands), e.shape(sizes))
			}
		}
		return nil
	}
	down := func(e editor) error {
		if len(e.Operands) != 1+len(names) {
			return nil
		}
		for i, name := range names {
			sizes, err := e.numbers(1+i, name)
			if err != nil {
				return err
			}
			e.SetInts(name, sizes)
		}
		e.Operands = e.Operands[:1]
		return nil
	}
	return rule{release, op, strings.Join(names, " and "), "shape operands", up, down}
}

// asEnum is the rule for a string that has become a case of an enum.
func asEnum(release int, ops, name, enum string) rule {
	opening := "#tosa." + enum + "<"
	up := func(e editor) error {
		if value := e.Attr(name); strings.HasPrefix(value, `"`) {
			e.SetAttr(name, opening+mlirtext.Unquote(value)+">")
		}
		return nil
	}
	down := func(e editor) error {
		if value, ok := strings.CutPrefix(e.Attr(name), opening); ok {
			e.SetAttr(name, mlirtext.Quote(strings.TrimSuffix(value, ">")))
		}
		return nil
	}
	return rule{release, ops, "a string as " + name, "an enum as " + name, up, down}
}

// reshaped makes a tosa.reshape in its oldest form.
func (e editor) reshaped(value *mlirtext.Value, dims ...int) *mlirtext.Value {
	reshape := mlirtext.NewOp("tosa.reshape", []*mlirtext.Value{value}, tensorOf(value.Type.Element(), dims...))
	reshape.SetInts("new_shape", dims)
	return e.before(reshape)
}

func equaliseRanks(e editor) error {
	result, _ := e.result().Shaped()
	for i, operand := range e.Operands {
		shaped, _ := operand.Type.Shaped()
		isShift := e.Name == "tosa.mul" && i == 2
		if isShift || shaped.Unranked || len(shaped.Dims) >= len(result.Dims) {
			continue
		}
		if !shaped.Static() {
			return e.lacks("that broadcasts a dynamic shape to a higher rank")
		}
		ones := slices.Repeat([]int{1}, len(result.Dims)-len(shaped.Dims))
		e.Operands[i] = e.reshaped(operand, slices.Concat(ones, shaped.Dims)...)
	}
	return nil
}

func shiftAsOperand(e editor) error {
	if shift, ok := mlirtext.Ints(e.take("shift")); ok {
		return e.addTensor("i8", shift...)
	}
	return nil
}

func addShift(e editor) error {
	if len(e.Operands) == 2 {
		return e.addTensor("i8", 0)
	}
	return nil
}

func shiftAsAttribute(e editor) (err error) {
	shift := 0
	if len(e.Operands) > 2 {
		shift, err = e.number(2, "shift")
		e.Operands = e.Operands[:2]
	}
	if !e.HasAttr("shift") {
		e.SetAttr("shift", fmt.Sprint(shift, " : i8"))
	}
	return err
}

func isShape(value *mlirtext.Value) bool { return strings.HasPrefix(string(value.Type), "!tosa.shape") }

func paddingAsShape(e editor) error {
	if len(e.Operands) < 2 || isShape(e.Operands[1]) {
		return nil
	}
	amounts, err := e.numbers(1, "padding")
	e.Operands[1] = e.shape(amounts)
	return err
}

func paddingAsTensor(e editor) error {
	if len(e.Operands) < 2 || !isShape(e.Operands[1]) {
		return nil
	}
	amounts, err := e.numbers(1, "padding")
	var pairs []string
	for pair := range slices.Chunk(amounts, 2) {
		pairs = append(pairs, listOf(pair))
	}
	t := tensorOf("i64", len(pairs), 2)
	e.Operands[1] = e.tosaConstant("tosa.const", t, fmt.Sprintf("dense<[%s]> : %s", strings.Join(pairs, ", "), t))
	return err
}

func padValueAsVector(e editor) error {
	zero := quantization(e.take("quantization_info"))["input_zp"]
	if len(e.Operands) == 2 {
		return e.addTensor(e.element(0), zero)
	}
	return e.reshapePadValue(1)
}

func padValueAsScalar(e editor) error { return e.reshapePadValue() }

func (e editor) reshapePadValue(dims ...int) error {
	const operand = 2
	if len(e.Operands) <= operand || e.Operands[operand].Type == tensorOf(e.element(operand), dims...) {
		return nil
	}
	constant, err := e.constant(operand, "pad value")
	if err != nil {
		e.Operands[operand] = e.reshapedForTarget(e.Operands[operand], dims)
		return nil //nolint:nilerr // what is no constant is reshaped
	}
	constant.Type = tensorOf(e.element(operand), dims...)
	e.Operands[operand] = e.tosaConstant("tosa.const", constant.Type, constant.String())
	return nil
}

// reshapedForTarget is [editor.reshaped] for a rule that may run after the one for tosa.reshape.
func (e editor) reshapedForTarget(value *mlirtext.Value, dims []int) *mlirtext.Value {
	const shapeOperandSince = 21
	if !e.porter.target.has(shapeOperandSince, "tosa.reshape") {
		return e.reshaped(value, dims...)
	}
	return e.before(mlirtext.NewOp("tosa.reshape", []*mlirtext.Value{value, e.shape(dims)}, tensorOf(value.Type.Element(), dims...)))
}

func permsAsAttribute(e editor) error {
	if len(e.Operands) != 2 {
		return nil
	}
	perms, err := e.numbers(1, "permutation")
	e.SetAttr("perms", mlirtext.IntArray("i32", perms))
	e.Operands = e.Operands[:1]
	return err
}

func permsAsOperand(e editor) error {
	if perms, ok := mlirtext.Ints(e.take("perms")); ok {
		return e.addTensor("i32", perms...)
	}
	return nil
}

func dropOutShape(e editor) error {
	e.RemoveAttr("out_shape")
	return nil
}

func addOutShape(e editor) error {
	if result, _ := e.result().Shaped(); !e.HasAttr("out_shape") {
		e.SetInts("out_shape", result.Dims)
	}
	return nil
}

// impliedAccumulator is the type in which a convolution sums where it cannot say so.
func (e editor) impliedAccumulator() string {
	result := e.result().Element()
	if result == "bf16" {
		return "f32" // the only one that is allowed
	}
	return string(result)
}

func addAccumulator(e editor) error {
	if !e.HasAttr("acc_type") {
		e.SetAttr("acc_type", e.impliedAccumulator())
	}
	return nil
}

func dropAccumulator(e editor) error {
	if accumulator := e.take("acc_type"); accumulator != "" && accumulator != e.impliedAccumulator() {
		return e.lacks("that accumulates in %s", accumulator)
	}
	return nil
}

func dropNaNMode(e editor) error {
	if scalar, _ := e.element(0).Scalar(); strings.Contains(e.take("nan_mode"), "IGNORE") && scalar.Float {
		return e.lacks("that ignores NaNs")
	}
	return nil
}

// fullyConnectedAsConvolution makes the op a convolution of 1x1 images.
func fullyConnectedAsConvolution(e editor) error {
	if e.Custom() || len(e.Operands) != 3 {
		return nil
	}
	result, _ := e.result().Shaped()
	operands := slices.Clone(e.Operands)
	for i, operand := range operands[:2] {
		shaped, _ := operand.Type.Shaped()
		if !shaped.Static() || !result.Static() || len(shaped.Dims) != 2 || len(result.Dims) != 2 {
			return e.lacks("on dynamic shapes")
		}
		operands[i] = e.reshaped(operand, shaped.Dims[0], 1, 1, shaped.Dims[1])
	}
	convolution := mlirtext.NewOp("tosa.conv2d", operands, tensorOf(result.Element, result.Dims[0], 1, 1, result.Dims[1]))
	convolution.SetInts("pad", []int{0, 0, 0, 0})
	convolution.SetInts("stride", []int{1, 1})
	convolution.SetInts("dilation", []int{1, 1})
	convolution.SetAttr("acc_type", e.impliedAccumulator())
	if info := e.take("quantization_info"); info != "" {
		convolution.SetAttr("quantization_info", info)
	}
	e.Name, e.Operands = "tosa.reshape", []*mlirtext.Value{e.before(convolution)}
	e.SetInts("new_shape", result.Dims)
	return nil
}
