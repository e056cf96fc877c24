package passes

import (
	"cmp"
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce"
)

// inlineCalls replaces a call by the body of its function. Since a bug may need
// arguments or results that cannot be folded, it also offers opaque values in place of constant ones.
func inlineCalls(p *program, e *edits) {
	if !p.generic {
		return
	}
	calls := callsIn(p.Module)
	for _, o := range p.ops {
		if callee := p.symbols[o.FirstReference()]; dialect.Is(o, dialect.Call) && callee != nil && !dialect.IsDeclaration(callee) {
			inline := func(variant string, hide disguise) {
				e.restructure(o, variant, func(d *draft, call *op) bool { return p.inlineCall(d, call, hide) })
			}
			inline("", func(*builder, *value) *value { return nil })
			if p.lowersIndex {
				inline("opaque", bySizeof)
			}
			if p.takesLLVM && len(p.ops) <= smallProgram {
				inline("frozen", (*builder).frozen)
			}
			// Where nothing is run, a call may only be there to keep the ops around it from being dead.
			if !p.runs && len(o.Results) == 0 {
				e.onOp(o, "effect", func(d *draft, call *op) bool {
					b := p.builder()
					b.effect()
					d.Erase(call)
					return b.insert(d, call)
				})
			}
		}
		// Where nothing is run, any function can do without its callers.
		if dialect.Is(o, dialect.Function) && !p.runs && !dialect.IsDeclaration(o) && len(calls(o)) > 0 {
			*e = append(*e, reduce.Edit{Key: fmt.Sprint(o.ID, " alone"), Body: func() *block { return p.moduleOf(p.symbols, o) }})
		}
	}
}

// disguise returns what stands for a constant that enters or leaves a function, or nil.
type disguise func(b *builder, constant *value) *value

// bySizeof gives all constants of a type one stand-in.
func bySizeof(b *builder, constant *value) *value {
	if i := slices.IndexFunc(b.ops, func(o *op) bool { return o.Results[0].Type == constant.Type }); i >= 0 {
		return b.ops[i].Results[0]
	}
	return b.opaque(constant.Type)
}

func (hide disguise) apply(b *builder, v *value) *value {
	if !isConstant(v) {
		return v
	}
	return cmp.Or(hide(b, v), v)
}

func (p *program) inlineCall(d *draft, call *op, hide disguise) bool {
	callee := d.Symbols()[call.FirstReference()]
	if callee == nil || dialect.IsDeclaration(callee) || callee.Contains(call) {
		return false
	}
	blocks := callee.Clone(map[*value]*value{}).Regions[0].Blocks
	if len(blocks) > 1 && !dialect.Is(call.ParentOp(), dialect.Function) {
		return false
	}
	b := p.builder()
	for i, arg := range blocks[0].Args {
		d.Replace(arg, hide.apply(b, call.Operands[i]))
	}
	blocks[0].Args = nil
	blocks[0].Insert(0, b.ops...)
	if len(blocks) > 1 {
		spliceBlocks(d, call, blocks)
		return true
	}
	body, after := blocks[0], p.builder()
	for i, result := range call.Results {
		d.Replace(result, hide.apply(after, body.Last().Operands[i]))
	}
	d.InsertBefore(call, slices.Concat(body.Ops[:len(body.Ops)-1], after.ops)...)
	d.Erase(call)
	return true
}

// spliceBlocks splits the call's block, and puts a function's blocks between the halves.
func spliceBlocks(d *draft, call *op, blocks []*block) {
	head, region := call.Parent, call.Parent.Parent
	at := slices.Index(head.Ops, call)
	tail := &block{Parent: region}
	tail.Append(head.Ops[at+1:]...)
	for _, result := range call.Results {
		tail.Args = append(tail.Args, &value{Type: result.Type, Owner: tail})
		d.Replace(result, tail.Args[len(tail.Args)-1])
	}
	for _, b := range blocks {
		b.Parent = region
		if dialect.Is(b.Last(), dialect.Return) {
			b.Last().Name, b.Last().Successors = "cf.br", []*block{tail}
		}
	}
	call.Parent, head.Ops = nil, head.Ops[:at:at]
	head.Append(blocks[0].Ops...)
	region.Blocks = slices.Insert(region.Blocks, slices.Index(region.Blocks, head)+1, append(blocks[1:], tail)...)
	d.Flush()
	tidyBlocks(d, region, nil)
}
