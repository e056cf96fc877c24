package passes

import (
	"cmp"
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce"
)

// isolateOps puts one op in a function of its own, alone or with the ops that feed it, for a program that is never run.
// A pass mostly fails on just that much, and such a candidate is small whatever the size of the program.
func isolateOps(p *program, e *edits) {
	const leastOps = 12
	if p.runs || !p.batched || !p.generic || len(p.ops) < leastOps {
		return
	}
	for _, withProducers := range []bool{false, true} {
		for _, o := range p.ops {
			if dialect.EndsBlock(o) || dialect.ConstantAttr(o) != "" || !acceptsCalls(o.Parent) {
				continue
			}
			kept := p.surroundings(o, withProducers)
			*e = append(*e, reduce.Edit{Key: fmt.Sprint(o.ID, withProducers), Body: func() *block {
				return p.moduleOf(p.symbols, functionAround(kept))
			}})
		}
	}
}

// surroundings returns, in text order, an op with its constants, and perhaps with its producers and their constants.
func (p *program) surroundings(o *op, withProducers bool) []*op {
	kept := []*op{o}
	for i := 0; i < len(kept); i++ {
		for _, v := range captured(kept[i]) {
			isWanted := v.Def != nil && (isConstant(v) || i == 0 && withProducers)
			if isWanted && !slices.Contains(kept, v.Def) {
				kept = append(kept, v.Def)
			}
		}
	}
	slices.SortFunc(kept, func(a, b *op) int { return cmp.Compare(p.order[a], p.order[b]) })
	return kept
}

// functionAround returns a function that has copies of some ops, takes what they need, and returns the results of the last.
func functionAround(ops []*op) *op {
	f := mlirtext.NewOp("func.func", nil)
	body, copies := f.AddRegion(), map[*value]*value{}
	var inputs, results []mlirtext.Type
	for _, o := range ops {
		for _, v := range captured(o) {
			if copies[v] == nil {
				copies[v] = &value{Type: v.Type, Owner: body}
				body.Args = append(body.Args, copies[v])
				inputs = append(inputs, v.Type)
			}
		}
		body.Append(o.Clone(copies))
	}
	returned := slices.Clone(body.Last().Results)
	for _, v := range returned {
		results = append(results, v.Type)
	}
	body.Append(build.Return(returned...))
	return build.WithSignature(f, "test", inputs, results)
}
