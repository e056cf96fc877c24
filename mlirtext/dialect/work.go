package dialect

import (
	"math"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// Work estimates how many scalar operations a run of a module in generic form takes, from its shapes and its loop bounds.
func Work(m *mlirtext.Module, entry string) float64 {
	w := estimate{symbols: m.Symbols(), active: map[*op]bool{}, known: map[*value]int{}}
	if w.symbols[entry] == nil || !m.Generic() {
		return 0
	}
	return w.inside(w.symbols[entry])
}

type estimate struct {
	symbols map[string]*op
	active  map[*op]bool   // functions that are being called
	known   map[*value]int // arguments for which a constant is passed
	visited int
}

func (w *estimate) inside(o *op) (work float64) {
	for b := range o.Blocks() {
		for _, inner := range b.Ops {
			work += w.of(inner)
		}
	}
	return work
}

var contractions = []string{"conv", "matmul", "matvec", "vecmat", "fully_connected", "contract", "mmt4d"}

func isContraction(o *op) bool {
	return slices.ContainsFunc(contractions, func(word string) bool { return strings.Contains(o.Name, word) })
}

func (w *estimate) of(o *op) float64 {
	const mostVisits = 1 << 18 // calls may nest exponentially
	w.visited++
	if w.visited > mostVisits {
		return 1
	}
	if callee := w.symbols[o.FirstReference()]; Is(o, Call) && callee != nil && !IsDeclaration(callee) && !w.active[callee] {
		for i, arg := range callee.Regions[0].Blocks[0].Args {
			if n, ok := w.number(o.Operands[i]); ok {
				w.known[arg] = n
			}
		}
		w.active[callee] = true
		defer delete(w.active, callee)
		return w.inside(callee)
	}
	if Is(o, Sequential) {
		return 1 + w.trips(o)*w.inside(o)
	}
	counts := []float64{1, 1, 1}
	for _, v := range slices.Concat(o.Operands, o.Results) {
		shape, shaped := v.Type.Shaped()
		usesWholeBuffers := len(Writes(o)) > 0 && !Is(o, Stores) || Is(o, Call)
		if shaped && (shape.Kind != "memref" || usesWholeBuffers) {
			counts = append(counts, float64(shape.Count()))
		}
	}
	slices.SortFunc(counts, func(a, b float64) int { return int(b - a) })
	elements := counts[0]
	if o.Name == "tensor.extract" || o.Name == "tensor.insert" || o.Name == "tensor.dim" || EndsBlock(o) {
		return 1
	}
	if isContraction(o) || strings.Contains(o.Attr("iterator_types"), "reduction") {
		// A matrix product of M×K and K×N to M×N takes MKN steps.
		elements = max(elements, math.Sqrt(counts[0]*counts[1]*counts[2]))
	}
	return elements * max(1, w.inside(o))
}

func (w *estimate) number(v *value) (int, bool) {
	for Is(v.Def, Casts|Converts) && len(v.Def.Operands) == 1 {
		v = v.Def.Operands[0]
	}
	if ints, _ := ConstantInts(v); len(ints) == 1 {
		return ints[0], true
	}
	n, ok := w.known[v]
	return n, ok
}

// trips returns how often an op runs its body, or 1 if that is not known.
func (w *estimate) trips(o *op) float64 {
	trips := 1.0
	if lower, upper, ok := LoopBounds(o); ok {
		return max(0, (float64(upper)-float64(lower))/float64(max(1, intsAttr(o, "step")[0])))
	}
	for _, bounds := range OperandBounds(o) {
		lower, _ := w.number(bounds.Lower)
		step, _ := w.number(bounds.Step)
		if upper, ok := w.number(bounds.Upper); ok {
			trips *= max(0, (float64(upper)-float64(lower))/float64(max(1, step)))
		}
	}
	return trips
}

// Bounds are those of one dimension of a loop.
type Bounds struct{ Lower, Upper, Step *mlirtext.Value }

// OperandBounds returns the bounds of a loop that has them as operands, for each dimension.
func OperandBounds(op *mlirtext.Op) (all []Bounds) {
	if op.Dialect() != "scf" || about(op).bounds == nil {
		return nil
	}
	rank := 1
	if Is(op, parallel) {
		rank = len(entryBlock(op, 0).Args)
	}
	for i := range rank {
		all = append(all, Bounds{op.Operands[i], op.Operands[rank+i], op.Operands[2*rank+i]})
	}
	return all
}
