package passes

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
)

// style is the way a program does things. New ops follow it, since the user's
// pipelines only lower the dialects that the program uses.
type style struct {
	tosaConstant string // the attribute of tosa.const, if the program has one
	affine       bool
	vectorPrint  bool
	lowersIndex  bool
	lowersAffine bool
	takesLLVM    bool
}

func (s *style) learn(o *op) {
	switch {
	case o.Name == "tosa.const":
		s.tosaConstant = dialect.ConstantAttr(o)
	case o.Name == "vector.print":
		s.vectorPrint = true
	case o.Dialect() == "affine":
		s.affine, s.lowersAffine = true, true
	case o.Dialect() == "index":
		s.lowersIndex = true
	}
}

// builder makes new ops.
type builder struct {
	style
	ops          []*op
	declarations []*op // of the runner's functions, for the top of the module
}

func (p *program) builder() *builder { return &builder{style: p.style} }

func (b *builder) add(o *op) *value {
	b.ops = append(b.ops, o)
	if len(o.Results) == 0 {
		return nil
	}
	return o.Results[0]
}

// insert puts what has been built into a draft. It reports false, and changes
// nothing, if a function that it needs is declared with another type.
func (b *builder) insert(d *draft, before *op) bool {
	var missing []*op
	for _, declaration := range b.declarations {
		existing := d.Symbols()[declaration.Symbol()]
		if existing == nil {
			missing = append(missing, declaration)
		} else if existing.Attr("function_type") != declaration.Attr("function_type") {
			return false
		}
	}
	d.Top().Insert(0, missing...)
	d.InsertBefore(before, b.ops...)
	return true
}

// hasConstants reports whether the builder can make constants of a type.
func hasConstants(t mlirtext.Type) bool {
	shape, shaped := t.Shaped()
	_, numeric := t.Element().Scalar()
	signless := !strings.HasPrefix(string(t), "ui") && !strings.HasPrefix(string(t), "si")
	if !numeric || !signless {
		return false
	}
	return !shaped || shape.Kind != "memref" && isPlainShape(shape)
}

func (b *builder) constant(c mlirtext.Constant) *value {
	if b.tosaConstant != "" && isKind(c.Type, "tensor") && c.Type.Element() != "index" {
		return b.add(mlirtext.NewOp("tosa.const", nil, c.Type).SetAttr(b.tosaConstant, c.String()))
	}
	return b.add(build.Constant(c.Type, c.String()))
}

// number returns a constant of which every element is n, or nil if the type has none.
func (b *builder) number(t mlirtext.Type, n int64) *value {
	if !hasConstants(t) {
		return nil
	}
	scalar, _ := t.Element().Scalar()
	return b.constant(mlirtext.Constant{Type: t, Data: scalar.FromInt(n)})
}

// opaque returns the cheapest value that no pass can fold: index.sizeof, which is 64.
func (b *builder) opaque(t mlirtext.Type) *value {
	scalar, ok := t.Scalar()
	if !ok || scalar.Float || !hasConstants(t) {
		return nil
	}
	v := b.add(mlirtext.NewOp("index.sizeof", nil, "index"))
	if t != "index" {
		v = b.add(mlirtext.NewOp("arith.index_cast", []*value{v}, t))
	}
	return v
}

// frozen returns a scalar constant by way of llvm.freeze, which keeps its value but hides it from folders.
// Every lowering leaves that op as it is.
func (b *builder) frozen(v *value) *value {
	scalar, ok := v.Type.Scalar()
	isSmallFloat := scalar.Float && scalar.Bits < 16
	if !ok || !hasConstants(v.Type) || v.Type == "index" || isSmallFloat {
		return nil
	}
	return b.add(mlirtext.NewOp("llvm.freeze", []*value{v}, v.Type))
}

// copyInLoops returns a tensor by way of a loop nest that reads and writes each element.
func (b *builder) copyInLoops(v *value) *value {
	shape, _ := v.Type.Shaped()
	identity := dialect.AffineMap{Dims: len(shape.Dims)}
	for i := range shape.Dims {
		identity.Results = append(identity.Results, fmt.Sprint("d", i))
	}
	iterators := slices.Repeat([]string{"#linalg.iterator_type<parallel>"}, len(shape.Dims))
	loops := mlirtext.NewOp("linalg.generic", []*value{v, v}, v.Type).SetAttr("indexing_maps", fmt.Sprintf("[%s, %[1]s]", identity)).
		SetAttr("iterator_types", "["+strings.Join(iterators, ", ")+"]").SetAttr("operandSegmentSizes", "array<i32: 1, 1>")
	body := loops.AddRegion(shape.Element, shape.Element)
	body.Append(mlirtext.NewOp("linalg.yield", []*value{body.Args[0]}))
	return b.add(loops)
}

// when adds an if around some ops.
func (b *builder) when(condition *value, ops []*op) {
	branch := mlirtext.NewOp("scf.if", []*value{condition})
	branch.AddRegion().Append(append(slices.Clip(ops), mlirtext.NewOp("scf.yield", nil))...)
	branch.Regions = append(branch.Regions, &mlirtext.Region{Parent: branch})
	b.add(branch)
}

// effect adds the plainest op that no pass may remove.
func (b *builder) effect() {
	b.add(build.Print())
}

func (b *builder) alloc(t mlirtext.Type) *value {
	return b.add(build.Alloc(t))
}

func (b *builder) callRunner(name string, arg *value) {
	if !slices.ContainsFunc(b.declarations, func(o *op) bool { return o.Symbol() == name }) {
		b.declarations = append(b.declarations, build.Declaration(name, arg.Type))
	}
	b.add(build.Call(name, []*value{arg}))
}

var memrefPrinters = map[mlirtext.Type]string{"i32": "I32", "i64": "I64", "f32": "F32", "f64": "F64", "index": "Ind"}

// print adds ops that print a value, and reports whether there is a way to.
func (b *builder) print(v *value) bool {
	shape, shaped := v.Type.Shaped()
	scalar, numeric := v.Type.Element().Scalar()
	switch {
	case !numeric || scalar.Bits > 64 || shaped && shape.Count() == 0:
		return false
	case !shaped || shape.Kind == "vector":
		return b.printScalar(v, scalar, shaped)
	case memrefPrinters[shape.Element] == "" && shape.Kind == "tensor" && b.tosaConstant != "":
		shape.Element = "i32"
		if scalar.Float {
			shape.Element = "f32"
		}
		return b.print(b.add(mlirtext.NewOp("tosa.cast", []*value{v}, shape.Type())))
	case memrefPrinters[shape.Element] == "":
		return b.printElement(v, 0)
	}
	unranked := mlirtext.Shaped{Kind: shape.Kind, Unranked: true, Element: shape.Element}.Type()
	if v.Type != unranked {
		v = b.add(mlirtext.NewOp(shape.Kind+".cast", []*value{v}, unranked))
	}
	b.callRunner("printMemref"+memrefPrinters[shape.Element], v)
	return true
}

func (b *builder) printScalar(v *value, scalar mlirtext.Scalar, vector bool) bool {
	switch {
	case b.vectorPrint:
		b.add(build.Print(v))
	case vector || !hasConstants(v.Type):
		return false
	case scalar.Float && scalar.Bits == 64:
		b.callRunner("printF64", v)
	case scalar.Float:
		b.callRunner("printF32", b.convert(v, "f32"))
	default:
		b.callRunner("printI64", b.convert(v, "i64"))
	}
	return true
}

func (b *builder) convert(v *value, to mlirtext.Type) *value {
	if v.Type == to {
		return v
	}
	return b.add(mlirtext.NewOp(conversion(v.Type, to, "arith.extsi"), []*value{v}, to))
}

// conversion names the arith op that converts between two integer types or two
// float types. An integer is widened as the op named like does.
func conversion(from, to mlirtext.Type, like string) string {
	source, _ := from.Element().Scalar()
	target, _ := to.Element().Scalar()
	unsigned := strings.HasSuffix(like, "ui")
	switch {
	case (from.Element() == "index" || to.Element() == "index") && unsigned:
		return "arith.index_castui"
	case from.Element() == "index" || to.Element() == "index":
		return "arith.index_cast"
	case source.Float && source.Bits < target.Bits:
		return "arith.extf"
	case source.Float:
		return "arith.truncf"
	case source.Bits > target.Bits:
		return "arith.trunci"
	case unsigned:
		return "arith.extui"
	}
	return "arith.extsi"
}

// printElement prints one element of a memref or tensor, counted in row-major order.
func (b *builder) printElement(v *value, element int) bool {
	scalar := b.element(v, element)
	return scalar != nil && b.print(scalar)
}

// element reads one of a tensor or a memref, by its place in row-major order.
// It returns a scalar as it is, and nil if there is no such element.
func (b *builder) element(v *value, element int) *value {
	shape, shaped := v.Type.Shaped()
	if !shaped {
		return v
	}
	if _, numeric := shape.Element.Scalar(); !numeric || !shape.Static() || element >= shape.Count() {
		return nil
	}
	indices := make([]string, len(shape.Dims))
	constants := map[int]*value{}
	operands := make([]*value, len(shape.Dims))
	useMap := shape.Kind == "memref" && b.affine
	for i, size := range slices.Backward(shape.Dims) {
		index := element % size
		indices[i], element = fmt.Sprint(index), element/size
		if !useMap && constants[index] == nil {
			constants[index] = b.number("index", int64(index))
		}
		operands[i] = constants[index]
	}
	load := mlirtext.NewOp("memref.load", append([]*value{v}, operands...), shape.Element)
	if useMap {
		load = mlirtext.NewOp("affine.load", []*value{v}, shape.Element).SetAttr("map", dialect.AffineMap{Results: indices}.String())
	} else if shape.Kind == "tensor" {
		load.Name = "tensor.extract"
	}
	return b.add(load)
}

// isPlainShape reports whether a shape is static, has no layout or encoding, and is not empty.
func isPlainShape(shape mlirtext.Shaped) bool {
	return shape.Static() && shape.Extra == "" && shape.Count() > 0
}
