package port

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
)

// coreRules are for the dialects other than TOSA.
var coreRules = []rule{
	asArray(20, "vector.shuffle", "mask"),
	asArray(20, "vector.constant_mask", "mask_dim_sizes"),
	asArray(20, "vector.multi_reduction", "reduction_dims"),
	{20, "affine.delinearize_index", "a basis of operands", "static_basis", addStaticBasis, dropStaticBasis},
	matmul.withMaps(20),

	renamed(21, "tensor.pack", "linalg.pack"),
	renamed(21, "tensor.unpack", "linalg.unpack"),
	renamed(21, "bufferization.to_memref", "bufferization.to_buffer"),
	{21, "memref.assume_alignment", "no result", "a result", addAlignedResult, dropAlignedResult},
	batchMatmul.withMaps(21),

	matmul.transposed(0),
	matmul.transposed(1),
	batchMatmul.transposed(0),
	batchMatmul.transposed(1),
	{22, "linalg.map", "no argument for the init", "an argument for the init", addInitArgument, dropInitArgument},
	{22, "vector.splat", "vector.splat", "vector.broadcast", splatAsBroadcast, nil},
	{22, "vector.extractelement", "vector.extractelement", "vector.extract", withDynamicPosition("vector.extract", 1), nil},
	{22, "vector.insertelement", "vector.insertelement", "vector.insert", withDynamicPosition("vector.insert", 2), nil},
	renumbering,
}

var renumbering = rule{
	22, "memref.atomic_rmw affine.parallel", "the older numbers of kinds", "the newer numbers of kinds", renumberKinds, renumberKinds,
}

// dynamic stands in a list of integers for one that is an operand.
const dynamic = math.MinInt64

// asArray is the rule for a list such as [1, 2] that has become array<i64: 1, 2>.
func asArray(release int, op, name string) rule {
	as := func(spell func([]int) string) func(editor) error {
		return func(e editor) error {
			if numbers, ok := mlirtext.Ints(e.Attr(name)); ok {
				e.SetAttr(name, spell(numbers))
			}
			return nil
		}
	}
	array := func(numbers []int) string { return mlirtext.IntArray("i64", numbers) }
	return rule{release, op, "a list as " + name, "an array as " + name, as(array), as(listOf)}
}

func addStaticBasis(e editor) error {
	if !e.HasAttr("static_basis") && len(e.Operands) > 0 {
		e.SetInts("static_basis", slices.Repeat([]int{dynamic}, len(e.Operands)-1))
	}
	return nil
}

func dropStaticBasis(e editor) error {
	basis, ok := mlirtext.Ints(e.take("static_basis"))
	if !ok {
		return nil
	}
	if len(basis) != len(e.Results) {
		return e.lacks("without an outer bound")
	}
	e.Operands = slices.Clone(e.Operands)
	for i, size := range basis {
		if size != dynamic {
			e.Operands = slices.Insert(e.Operands, min(1+i, len(e.Operands)), e.before(build.Index(size)))
		}
	}
	return nil
}

func addAlignedResult(e editor) error {
	if len(e.Results) == 0 && len(e.Operands) == 1 {
		e.Results = []*mlirtext.Value{{Type: e.Operands[0].Type, Def: e.Op}}
	}
	return nil
}

func dropAlignedResult(e editor) error {
	if len(e.Results) != 1 || len(e.Operands) != 1 {
		return nil
	}
	for _, user := range e.porter.module.Users()[e.Results[0]] {
		for i, operand := range user.Operands {
			if operand == e.Results[0] {
				user.Operands[i] = e.Operands[0]
			}
		}
	}
	e.Results = nil
	return nil
}

// contraction is a named op of linalg, with the dimensions of its three operands.
type contraction struct {
	name     string
	loops    string
	operands [3][]string
}

var (
	matmul      = contraction{"linalg.matmul", "d0, d1, d2", [3][]string{{"d0", "d2"}, {"d2", "d1"}, {"d0", "d1"}}}
	batchMatmul = contraction{
		"linalg.batch_matmul", "d0, d1, d2, d3", [3][]string{{"d0", "d1", "d3"}, {"d0", "d3", "d2"}, {"d0", "d1", "d2"}},
	}
	transposedNames = []string{"_transpose_a", "_transpose_b"}
)

// maps returns the indexing maps, with the last two dimensions of some operands exchanged.
func (c contraction) maps(transposed ...int) string {
	var maps []string
	for i, dims := range c.operands {
		if dims = slices.Clone(dims); slices.Contains(transposed, i) {
			slices.Reverse(dims[len(dims)-2:])
		}
		maps = append(maps, fmt.Sprintf("affine_map<(%s) -> (%s)>", c.loops, strings.Join(dims, ", ")))
	}
	return "[" + strings.Join(maps, ", ") + "]"
}

// withMaps is the rule for the release in which the op has got indexing maps.
func (c contraction) withMaps(release int) rule {
	up := func(e editor) error {
		if !e.HasAttr("indexing_maps") {
			e.SetAttr("indexing_maps", c.maps())
		}
		return nil
	}
	down := func(e editor) error {
		switch e.take("indexing_maps") {
		case "", c.maps():
		case c.maps(0):
			e.Name += transposedNames[0]
		case c.maps(1):
			e.Name += transposedNames[1]
		default:
			return e.lacks("with indexing maps of its own")
		}
		return nil
	}
	return rule{release, c.name, "the op's name", "indexing_maps", up, down}
}

// transposed is the rule for the op of that name with one operand transposed, which MLIR 22 has lost.
func (c contraction) transposed(operand int) rule {
	name := c.name + transposedNames[operand]
	up := func(e editor) error {
		if !e.Custom() {
			e.Name = c.name
			e.RemoveAttr("linalg.memoized_indexing_maps")
			e.SetAttr("indexing_maps", c.maps(operand))
		}
		return nil
	}
	return rule{22, name, name, c.name, up, nil}
}

// mapper returns the body of a linalg.map, or nil.
func (e editor) mapper() *mlirtext.Block {
	for block := range e.Blocks() {
		return block
	}
	return nil
}

func addInitArgument(e editor) error {
	if body := e.mapper(); body != nil && len(body.Args) == len(e.Operands)-1 {
		body.Args = append(slices.Clip(body.Args), &mlirtext.Value{Type: e.element(len(body.Args)), Owner: body})
	}
	return nil
}

func dropInitArgument(e editor) error {
	body := e.mapper()
	if body == nil || len(body.Args) != len(e.Operands) || len(body.Args) == 0 {
		return nil
	}
	last := len(body.Args) - 1
	for op := range e.Walk() {
		if slices.Contains(op.Operands, body.Args[last]) {
			return e.lacks("that reads its init")
		}
	}
	body.Args = body.Args[:last]
	return nil
}

func splatAsBroadcast(e editor) error {
	if !e.Custom() {
		e.Name = "vector.broadcast"
	}
	return nil
}

// withDynamicPosition turns an op on one element into another, whose position is an index after some operands.
func withDynamicPosition(name string, operands int) func(editor) error {
	return func(e editor) error {
		if e.Custom() || len(e.Operands) < operands {
			return nil
		}
		e.Name = name
		e.SetInts("static_position", slices.Repeat([]int{dynamic}, len(e.Operands)-operands))
		if len(e.Operands) > operands && e.Operands[operands].Type != "index" {
			e.Operands[operands] = e.before(mlirtext.NewOp("arith.index_cast", []*mlirtext.Value{e.Operands[operands]}, "index"))
		}
		return nil
	}
}

// renumberKinds rewrites the kinds of atomic update, which only the release that has printed them can tell.
func renumberKinds(e editor) error {
	from, to := dialect.AtomicKinds(e.porter.from), dialect.AtomicKinds(e.porter.target.Release)
	name, spell := "reductions", listOf
	if e.HasAttr("kind") {
		name, spell = "kind", func(kinds []int) string { return fmt.Sprint(kinds[0], " : i64") }
	}
	kinds, _ := mlirtext.Ints(e.Attr(name))
	for i, kind := range kinds {
		const numberedAlike = 2 // the additions
		if e.porter.from == 0 && kind >= numberedAlike {
			return e.lacks("in the generic form of an unknown release")
		}
		if kind < 0 || kind >= len(from) || !slices.Contains(to, from[kind]) {
			return e.lacks("of that kind")
		}
		kinds[i] = slices.Index(to, from[kind])
	}
	if len(kinds) > 0 {
		e.SetAttr(name, spell(kinds))
	}
	return nil
}
