package harness

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
)

// Bare takes the harness off a reduced program in generic form. It returns the function that is left, and its
// inputs as [ParseInput] reads them. It reports false if the two can no longer be told apart.
func Bare(m *mlirtext.Module) (function string, inputs []string, ok bool) {
	m = m.Clone()
	symbols := m.Symbols()
	entry := symbols[entryName]
	if entry == nil || entry.Name != "func.func" || len(entry.Regions[0].Blocks) != 1 {
		return "", nil, false
	}
	var calls []*mlirtext.Op
	for op := range entry.Walk() {
		if op.Name == "func.call" && !dialect.IsDeclaration(symbols[op.FirstReference()]) {
			calls = append(calls, op)
		}
	}
	switch {
	case len(calls) == 1 && calls[0].ParentOp() == entry:
		for _, v := range calls[0].Operands {
			input, known := spell(v, calls[0], symbols, m.Users())
			inputs = append(inputs, input)
			if !known {
				return "", nil, false
			}
		}
		entry = symbols[calls[0].FirstReference()]
	case len(calls) > 0 || !returnInsteadOfPrinting(entry, m.Users()):
		return "", nil, false
	}
	bare := Entry{m, entry}
	return bare.moduleOf(bare.alone()).String(), inputs, true
}

func isCast(op *mlirtext.Op) bool {
	return op != nil && (op.Name == "tensor.cast" || op.Name == "memref.cast")
}

// spell returns an argument of a call as an input, if it is a constant.
func spell(v *value, call *mlirtext.Op, symbols map[string]*mlirtext.Op, users map[*value][]*mlirtext.Op) (string, bool) {
	for isCast(v.Def) {
		v = v.Def.Operands[0]
	}
	var attr string
	switch {
	case v.Def == nil:
	case v.Def.Name == "index.sizeof":
		attr = "64 : index"
	case dialect.Is(v.Def, dialect.ReadsGlobal):
		if !slices.ContainsFunc(users[v], func(op *mlirtext.Op) bool { return op != call && len(dialect.Writes(op)) > 0 }) {
			attr = symbols[v.Def.FirstReference()].Attr("initial_value")
		}
	default:
		attr = v.Def.Attr(dialect.ConstantAttr(v.Def))
	}
	c, err := mlirtext.ParseConstant(attr)
	if _, isScalar := c.Type.Element().Scalar(); err != nil || !isScalar {
		return "", false
	}
	return FormatInput(c), true
}

// FormatInput spells a constant of integers or floats as [ParseInput] reads it.
func FormatInput(c mlirtext.Constant) string {
	scalar, _ := c.Type.Element().Scalar()
	var text strings.Builder
	shape, _ := c.Type.Shaped()
	for _, size := range shape.Dims {
		fmt.Fprintf(&text, "%dx", size)
	}
	var words []string
	for _, element := range c.Elements() {
		word := scalar.Format(element)
		if x := scalar.ToFloat(element); scalar.Float && printableFloats[c.Type.Element()] {
			word = strconv.FormatFloat(x, 'g', -1, max(scalar.Bits, 32))
		}
		words = append(words, word)
	}
	return fmt.Sprintf("%s%s=%s", &text, c.Type.Element(), strings.Join(words, " "))
}

// returnInsteadOfPrinting makes a @main a function that returns what it printed. It reports false if that prints in a loop or a branch.
func returnInsteadOfPrinting(entry *mlirtext.Op, users map[*value][]*mlirtext.Op) bool {
	body := entry.Regions[0].Blocks[0]
	var returned []*value
	var types []mlirtext.Type
	dropped := map[*mlirtext.Op]bool{body.Last(): true}
	for op := range entry.Walk() {
		if op.Name != "func.call" && !dialect.Is(op, dialect.Prints) {
			continue
		}
		dropped[op] = true
		if op.Parent != body || len(op.Results) > 0 {
			return false
		}
		for _, v := range op.Operands {
			for ; isCast(v.Def) && len(users[v]) == 1; v = v.Def.Operands[0] {
				dropped[v.Def] = true
			}
			returned = append(returned, v)
			types = append(types, v.Type)
		}
	}
	body.Ops = slices.DeleteFunc(body.Ops, func(op *mlirtext.Op) bool { return dropped[op] })
	body.Append(build.Return(returned...))
	build.WithSignature(entry, "computed", nil, types)
	return len(returned) > 0
}
