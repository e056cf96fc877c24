package eval

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/affine"
)

// linalg.generic and most named ops show their maps and their body in generic form, and need no entry; see [machine.ruleFor].
var linalgOps = table{
	"linalg.fill linalg.copy linalg.add linalg.sub linalg.mul linalg.div linalg.div_unsigned linalg.max linalg.min " +
		"linalg.powf linalg.select " +
		"linalg.exp linalg.log linalg.abs linalg.ceil linalg.floor linalg.negf linalg.reciprocal linalg.round linalg.sqrt linalg.rsqrt " +
		"linalg.square linalg.tanh linalg.erf linalg.elemwise_unary linalg.elemwise_binary": byRank,
	"linalg.softmax": softmax,
	"linalg.index":   func(n *node) { n.setInt(n.m.indices[n.int("dim")]) },
	"linalg.map": func(n *node) {
		all := dimsMap(len(n.arg(0).shape), upTo(len(n.arg(0).shape)))
		runNest(n, slices.Repeat([]affineMap{all}, len(n.operands)), len(n.operands)-1)
	},
	"linalg.transpose": func(n *node) {
		order := n.ints("permutation")
		runNest(n, []affineMap{dimsMap(len(order), upTo(len(order))), dimsMap(len(order), order)}, 1)
	},
	"linalg.broadcast": func(n *node) {
		all, others := mapsAround(n, len(n.arg(1).shape))
		runNest(n, []affineMap{others, all}, 1)
	},
	"linalg.reduce": func(n *node) {
		all, others := mapsAround(n, len(n.arg(0).shape))
		inputs := len(n.operands) / 2
		runNest(n, slices.Concat(slices.Repeat([]affineMap{all}, inputs), slices.Repeat([]affineMap{others}, inputs)), inputs)
	},
}

const memoizedMaps = "linalg.memoized_indexing_maps"

// mapsAttribute names the attribute with the indexing maps of a structured op, or is empty.
func mapsAttribute(op *mlirtext.Op) string {
	for _, name := range []string{"indexing_maps", memoizedMaps} {
		if op.Dialect() == "linalg" && op.HasAttr(name) && hasBody(op) {
			return name
		}
	}
	return ""
}

func upTo(end int) []int {
	ints := make([]int, end)
	for i := range ints {
		ints[i] = i
	}
	return ints
}

// mapsAround returns the map of all dimensions, and that of those which the attribute "dimensions" does not list.
func mapsAround(n *node, rank int) (all, others affineMap) {
	return dimsMap(rank, upTo(rank)), dimsMap(rank, slices.DeleteFunc(upTo(rank), func(dim int) bool {
		return slices.Contains(n.ints("dimensions"), dim)
	}))
}

func structured(n *node) {
	_, inputs := n.segment(0)
	runNest(n, n.maps(mapsAttribute(n.Op)), inputs)
}

// byRank is for the named ops whose maps are not stored: each operand is a scalar, or has the rank of the output.
func byRank(n *node) {
	rank := len(n.arg(len(n.operands) - 1).shape)
	maps := make([]affineMap, len(n.operands))
	for i := range maps {
		maps[i] = dimsMap(rank, nil)
		if n.arg(i).array != nil {
			maps[i] = dimsMap(rank, upTo(len(n.arg(i).shape)))
		}
	}
	runNest(n, maps, len(maps)-1)
}

// nest is a structured op at work.
type nest struct {
	*node
	maps     []affineMap
	inputs   int
	operands []value // with a copy for each tensor that is an output
	types    []number
	used     []bool // by the body
	args     []value
	index    []int
}

func runNest(n *node, maps []affineMap, inputs int) {
	body := n.regions[0][0]
	s := nest{node: n, maps: maps, inputs: inputs, operands: n.argsFrom(0), args: make([]value, len(maps))}
	for i, v := range n.Operands {
		t := n.m.numberOf(v.Type)
		s.types, s.used = append(s.types, t), append(s.used, i < len(body.Args) && isUsed(n.Op, body.Args[i]))
		if shape := n.shapeOf(v); i >= inputs && shape.Kind == "tensor" {
			s.operands[i] = n.m.copyOf(s.operands[i].array).value()
		} else if shape.Kind == "vector" || shape.Kind == "memref" && lanesOf(shape) != 1 {
			n.cannotFollow("%s is not followed on vectors", n.Name)
		}
	}
	sizes, outer := s.loopSizes(), n.m.indices
	if parallel := s.parallelDims(); s.mayRace(parallel, sizes) {
		strides := rowMajor(pick(sizes, parallel))
		n.inParallel(true, func(next func(int)) {
			for index := range positions(sizes) {
				iteration := 0
				for i, dim := range parallel {
					iteration += index[dim] * strides[i]
				}
				next(iteration)
				s.runAt(index)
			}
		})
	} else {
		for index := range positions(sizes) {
			s.runAt(index)
		}
	}
	n.m.indices = outer
	n.set(s.operands[inputs:]...)
}

// accumulates reports whether an op adds or multiplies a float into the output of the structured op around it.
// Linalg fixes no order for that: its own tiling, interchange and vectorization each choose another.
func accumulates(op *mlirtext.Op) bool {
	structured := op.ParentOp()
	if op.Name != "arith.addf" && op.Name != "arith.mulf" || structured == nil || structured.Dialect() != "linalg" {
		return false
	}
	yielded, args := op.Parent.Last().Operands, op.Parent.Args
	output := slices.Index(yielded, op.Results[0])
	if output < 0 || len(args) < len(yielded) || !slices.Contains(op.Operands, args[len(args)-len(yielded)+output]) {
		return false
	}
	return structured.Name != "linalg.map" &&
		(!structured.HasAttr("iterator_types") || strings.Contains(structured.Attr("iterator_types"), "reduction"))
}

func isUsed(op *mlirtext.Op, v *mlirtext.Value) bool {
	for inner := range op.Walk() {
		if slices.Contains(inner.Operands, v) {
			return true
		}
	}
	return false
}

// loopSizes takes each loop's size from the dimensions that it indexes, which must agree.
func (s *nest) loopSizes() []int {
	sizes, from := repeated(-1, s.maps[0].dims), make([]int, s.maps[0].dims)
	for i, m := range s.maps {
		if m.inputs != m.dims {
			s.cannotFollow("the maps of %s have symbols", s.Name)
		}
		for j, e := range m.results {
			switch loop, size := e.Dim(), s.operands[i].shape[j]; {
			case loop < 0:
			case sizes[loop] < 0:
				sizes[loop], from[loop] = size, i
			case sizes[loop] != size:
				s.fail(Size, "has the size %d for loop %d from operand %d, and %d from operand %d, "+
					"but operands that share a loop must agree in size",
					sizes[loop], loop, from[loop], size, i)
			}
		}
	}
	return sizes
}

// parallelDims lists the loops whose iterations may run in any order. A named op has those that index an output.
func (s *nest) parallelDims() []int {
	kinds := mlirtext.Split(strings.Trim(s.Attr("iterator_types"), "[]"))
	return slices.DeleteFunc(upTo(s.maps[0].dims), func(dim int) bool {
		if len(kinds) > 0 {
			return !strings.Contains(kinds[dim], "parallel")
		}
		return !slices.ContainsFunc(s.maps[s.inputs].results, func(e *affine.Expr) bool { return e.Uses(dim) })
	})
}

// mayRace reports whether parallel iterations could touch one element or print, so that they have to be watched.
func (s *nest) mayRace(parallel, sizes []int) bool {
	for i := s.inputs; i < len(s.maps); i++ {
		for _, dim := range parallel {
			if sizes[dim] > 1 && !slices.ContainsFunc(s.maps[i].results, func(e *affine.Expr) bool { return e.Dim() == dim }) {
				return true
			}
		}
		for j, other := range s.operands {
			if j != i && other.array != nil && other.buffer == s.operands[i].buffer {
				return true
			}
		}
	}
	return slices.ContainsFunc(s.regions[0][0].nodes, func(n *node) bool {
		return !slices.Contains([]string{"arith", "math", "complex", "index", "linalg", "tensor"}, n.Dialect()) && n.Name != "affine.apply"
	})
}

func (s *nest) runAt(loops []int) {
	s.m.spend(len(s.maps))
	for i, operand := range s.operands {
		s.args[i] = operand
		if operand.array != nil {
			s.args[i] = value{}
			if place := s.place(i, loops); s.used[i] {
				s.args[i].cell = s.read(operand.array, place, s.types[i])
			}
		}
	}
	s.m.indices = loops
	for i, v := range s.m.run(s.regions[0], s.args...) {
		i += s.inputs
		s.write(s.operands[i].array, s.place(i, loops), s.types[i], v.cell)
	}
}

func (s *nest) place(operand int, loops []int) int {
	a := s.operands[operand].array
	s.index = s.maps[operand].apply(s.node, loops, s.index)
	checkIndex(s.node, "reaches", s.index, a.shape)
	return a.place(s.index)
}
