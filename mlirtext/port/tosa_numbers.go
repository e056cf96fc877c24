package port

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"mlir-reduce-diff/mlirtext"
)

// This file has the TOSA rules that move numbers: zero points, scales and the bounds of a clamp.

var quantizationField = regexp.MustCompile(`(\w+)\s*=\s*(-?\d+)`)

// quantization reads an attribute such as #tosa.conv_quant<input_zp = 1, weight_zp = 0>.
func quantization(attribute string) map[string]int {
	fields := map[string]int{}
	for _, match := range quantizationField.FindAllStringSubmatch(attribute, -1) {
		fields[match[1]], _ = strconv.Atoi(match[2])
	}
	return fields
}

// zeroPoints describes ops whose two zero points have become their last operands.
type zeroPoints struct {
	attribute string // the mnemonic of the older form
	operands  int    // how many the older form has
	names     [2]string
	// secondIsResults says that the second zero point is that of the result, and not of the second operand.
	secondIsResults bool
}

func (z zeroPoints) rule(ops string) rule {
	return rule{21, ops, "quantization_info", "zero-point operands", z.asOperands, z.asAttribute}
}

func (z zeroPoints) asOperands(e editor) error {
	if len(e.Operands) != z.operands {
		return nil
	}
	second := e.result().Element()
	if !z.secondIsResults {
		second = e.element(1)
	}
	fields := quantization(e.take("quantization_info"))
	if err := e.addTensor(e.element(0), fields[z.names[0]]); err != nil {
		return err
	}
	return e.addTensor(second, fields[z.names[1]])
}

func (z zeroPoints) asAttribute(e editor) error {
	if len(e.Operands) != z.operands+len(z.names) {
		return nil
	}
	var zeros [2]int
	for i, name := range z.names {
		var err error
		if zeros[i], err = e.number(z.operands+i, name); err != nil {
			return err
		}
	}
	e.Operands = e.Operands[:z.operands]
	scalar, _ := e.element(0).Scalar()
	switch {
	case scalar.Float && zeros != [2]int{}:
		return e.lacks("on floats with a zero point")
	case !scalar.Float:
		info := fmt.Sprintf("#tosa.%s<%s = %d, %s = %d>", z.attribute, z.names[0], zeros[0], z.names[1], zeros[1])
		e.SetAttr("quantization_info", info)
	}
	return nil
}

func scalingAsOperands(e editor) error {
	if len(e.Operands) != 1 {
		return nil
	}
	multiplierType := mlirtext.Type("i16")
	if e.Attr("scale32") == "true" {
		multiplierType = "i32"
	}
	types := []mlirtext.Type{multiplierType, "i8", e.element(0), e.result().Element()}
	for i, name := range []string{"multiplier", "shift", "input_zp", "output_zp"} {
		numbers, ok := mlirtext.Ints(e.take(name))
		if !ok {
			return e.lacks("without its %s", name)
		}
		if err := e.addTensor(types[i], numbers...); err != nil {
			return err
		}
	}
	for i, name := range []string{"input_unsigned", "output_unsigned"} {
		scalar, _ := types[2+i].Scalar()
		e.SetAttr(name, strconv.FormatBool(scalar.Unsigned || e.Attr(name) == "true"))
	}
	return nil
}

func scalingAsAttributes(e editor) error {
	const operands = 5
	if len(e.Operands) != operands {
		return nil
	}
	for i, list := range []mlirtext.NamedAttr{{Name: "multiplier", Value: "i32"}, {Name: "shift", Value: "i8"}} {
		numbers, err := e.numbers(1+i, list.Name)
		if err != nil {
			return err
		}
		e.SetAttr(list.Name, mlirtext.IntArray(mlirtext.Type(list.Value), numbers))
	}
	for i, side := range []string{"input", "output"} {
		zero, err := e.number(3+i, side+" zero point")
		if err != nil {
			return err
		}
		scalar, _ := e.element(3 + i).Scalar()
		if e.Attr(side+"_unsigned") == "true" && !scalar.Unsigned {
			// The attribute is there before MLIR 21, but only the type tells the lowering.
			return e.lacks("that takes a signless %s as unsigned", side)
		}
		if scalar.Unsigned {
			zero &= 1<<scalar.Bits - 1
		}
		e.RemoveAttr(side + "_unsigned")
		e.SetAttr(side+"_zp", fmt.Sprint(zero, " : i32"))
	}
	e.Operands = e.Operands[:1]
	return nil
}

var roundingModes = map[string]string{"false": `"SINGLE_ROUND"`, "true": `"DOUBLE_ROUND"`}

func roundingAsMode(e editor) error {
	if mode, ok := roundingModes[e.take("double_round")]; ok {
		e.SetAttr("rounding_mode", mode)
	}
	return nil
}

func roundingAsFlag(e editor) error {
	if !e.HasAttr("rounding_mode") {
		return nil
	}
	mode := e.take("rounding_mode")
	for flag, named := range roundingModes {
		if named == mode {
			e.SetAttr("double_round", flag)
			return nil
		}
	}
	return e.lacks("with the rounding mode %s", mode)
}

var bounds = []string{"min", "max"}

// bound reads one of a clamp's. A literal without a type is an i64 or an f64.
func (e editor) bound(name string) (mlirtext.Scalar, []byte, error) {
	constant, err := mlirtext.ParseConstant(e.take(name))
	scalar, isScalar := constant.Type.Scalar()
	if err != nil || !isScalar {
		return scalar, nil, e.lacks("whose %s cannot be read", name)
	}
	return scalar, constant.Data, nil
}

func boundsOfElementType(e editor) error {
	if !slices.ContainsFunc([]string{"min_int", "min_fp"}, e.HasAttr) {
		return nil
	}
	element, ok := e.element(0).Scalar()
	if !ok {
		return e.lacks("on %s", e.element(0))
	}
	used, unused := "_int", "_fp"
	if element.Float {
		used, unused = unused, used
	}
	for _, which := range bounds {
		e.RemoveAttr(which + unused)
		scalar, data, err := e.bound(which + used)
		if err != nil {
			return err
		}
		if element.Float {
			data = element.FromFloat(scalar.ToFloat(data))
		} else {
			data = element.FromInt(saturated(scalar.ToInt(data), element))
		}
		e.SetAttr(which+"_val", mlirtext.Constant{Type: e.element(0), Data: data}.String())
	}
	return nil
}

// saturated returns the nearest number that an integer type has.
func saturated(n int64, t mlirtext.Scalar) int64 {
	switch {
	case t.Unsigned:
		return min(max(n, 0), 1<<min(t.Bits, 63)-1)
	case t.Bits < 64:
		return min(max(n, -1<<(t.Bits-1)), 1<<(t.Bits-1)-1)
	}
	return n
}

func boundsOfBothKinds(e editor) error {
	if !e.HasAttr("min_val") {
		return nil
	}
	for _, which := range bounds {
		scalar, data, err := e.bound(which + "_val")
		if err != nil {
			return err
		}
		integer, float := int64(0), "0.0 : f32"
		switch {
		case scalar.Float:
			float = mlirtext.Constant{Type: e.element(0), Data: data}.String()
		case scalar.Bits == 1:
			integer = -scalar.ToInt(data) // a clamp is signed, so true is the least
		case scalar.Unsigned && scalar.Bits < 64:
			integer = scalar.ToInt(data) & (1<<scalar.Bits - 1)
		default:
			integer = scalar.ToInt(data)
		}
		e.SetAttr(which+"_int", fmt.Sprint(integer, " : i64")).SetAttr(which+"_fp", float)
	}
	return nil
}
