package port

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// editor is one op, with the edits that rules are made of.
type editor struct {
	*mlirtext.Op
	porter *porter
}

// lacks is the error for an op that the target has in no such variety.
func (e editor) lacks(format string, args ...any) error {
	return &NoCounterpartError{Op: e.Name, With: fmt.Sprintf(format, args...)}
}

// before inserts an op ahead of this one, and returns its result.
func (e editor) before(op *mlirtext.Op) *mlirtext.Value {
	e.Parent.Insert(slices.Index(e.Parent.Ops, e.Op), op)
	return op.Results[0]
}

// take removes an attribute, and returns it.
func (e editor) take(name string) string {
	value := e.Attr(name)
	e.RemoveAttr(name)
	return value
}

func (e editor) renameAttr(from, to string) {
	if e.HasAttr(from) {
		e.SetAttr(to, e.take(from))
	}
}

// element and result return "" for a value that the op lacks, since no tool has verified it yet.
func (e editor) element(operand int) mlirtext.Type {
	if operand >= len(e.Operands) {
		return ""
	}
	return e.Operands[operand].Type.Element()
}

func (e editor) result() mlirtext.Type {
	if len(e.Results) == 0 {
		return ""
	}
	return e.Results[0].Type
}

// tosaConstant makes a tosa.const or a tosa.const_shape, as the target spells it.
func (e editor) tosaConstant(name string, t mlirtext.Type, attribute string) *mlirtext.Value {
	const pluralSince = 21
	key := "value"
	if e.porter.target.has(pluralSince, name) {
		key = "values"
	}
	return e.before(mlirtext.NewOp(name, nil, t).SetAttr(key, attribute))
}

// tensor makes a constant of one dimension.
func (e editor) tensor(element mlirtext.Type, numbers ...int) (*mlirtext.Value, error) {
	scalar, ok := element.Scalar()
	if !ok {
		return nil, e.lacks("on %s", element)
	}
	constant := mlirtext.Constant{Type: tensorOf(element, len(numbers))}
	for _, n := range numbers {
		constant.Data = append(constant.Data, scalar.FromInt(int64(n))...)
	}
	return e.tosaConstant("tosa.const", constant.Type, constant.String()), nil
}

// shape makes a constant of the type !tosa.shape.
func (e editor) shape(sizes []int) *mlirtext.Value {
	list := ""
	if len(sizes) > 0 {
		list = listOf(sizes)
	}
	attribute := fmt.Sprintf("dense<%s> : %s", list, tensorOf("index", len(sizes)))
	return e.tosaConstant("tosa.const_shape", mlirtext.Type(fmt.Sprintf("!tosa.shape<%d>", len(sizes))), attribute)
}

// constant returns the constant that is an operand. It is removed in the end if nothing else uses it.
func (e editor) constant(operand int, name string) (mlirtext.Constant, error) {
	def := e.Operands[operand].Def
	if def == nil || !slices.Contains([]string{"tosa.const", "tosa.const_shape", "arith.constant"}, def.Name) {
		return mlirtext.Constant{}, e.lacks("whose %s is no constant", name)
	}
	attribute := def.Attr("value") + def.Attr("values")
	e.porter.read = append(e.porter.read, def)
	if strings.HasPrefix(attribute, "dense<>") {
		return mlirtext.Constant{Type: tensorOf("index", 0)}, nil
	}
	constant, err := mlirtext.ParseConstant(attribute)
	if err != nil {
		return constant, e.lacks("whose %s cannot be read", name)
	}
	return constant, nil
}

// numbers returns the elements of a constant operand. A float counts as 0 or 1, since it can only be a zero point.
func (e editor) numbers(operand int, name string) (numbers []int, err error) {
	constant, err := e.constant(operand, name)
	shaped, _ := constant.Type.Shaped()
	if err != nil || shaped.Count() == 0 {
		return nil, err
	}
	scalar, _ := shaped.Element.Scalar()
	for _, element := range constant.Dense().Elements() {
		switch {
		case !scalar.Float:
			numbers = append(numbers, int(scalar.ToInt(element)))
		case scalar.ToFloat(element) == 0:
			numbers = append(numbers, 0)
		default:
			numbers = append(numbers, 1)
		}
	}
	if len(numbers) == 1 {
		numbers = slices.Repeat(numbers, shaped.Count())
	}
	return numbers, nil
}

// number is [editor.numbers] for an operand of one element.
func (e editor) number(operand int, name string) (int, error) {
	numbers, err := e.numbers(operand, name)
	if err != nil {
		return 0, err
	}
	if len(numbers) != 1 {
		return 0, e.lacks("whose %s is not one number", name)
	}
	return numbers[0], nil
}

// addTensor appends a constant operand.
func (e editor) addTensor(element mlirtext.Type, numbers ...int) error {
	value, err := e.tensor(element, numbers...)
	if err == nil {
		e.Operands = append(slices.Clip(e.Operands), value)
	}
	return err
}

func tensorOf(element mlirtext.Type, dims ...int) mlirtext.Type {
	return mlirtext.Shaped{Kind: "tensor", Dims: dims, Element: element}.Type()
}

func listOf(numbers []int) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ") }

// renamed is the rule for an op that has only changed its name.
func renamed(release int, older, newer string) rule { //nolint:unparam // each row of the tables says its release
	to := func(name string) func(editor) error {
		return func(e editor) error {
			e.Rename(name)
			return nil
		}
	}
	return rule{release, older + " " + newer, older, newer, to(newer), to(older)}
}

// attributeRenamed is the rule for an attribute that has only changed its name.
func attributeRenamed(release int, ops, older, newer string) rule {
	rename := func(from, to string) func(editor) error {
		return func(e editor) error {
			e.renameAttr(from, to)
			return nil
		}
	}
	return rule{release, ops, older, newer, rename(older, newer), rename(newer, older)}
}
