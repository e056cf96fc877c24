package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce"
)

// inlineCalls replaces a call by the body of its function. Since a bug may need
// arguments that cannot be folded, it also offers opaque values in place of constant ones.
func inlineCalls(p *program, e *edits) {
	if !p.generic {
		return
	}
	calls := callsIn(p.Module)
	for _, o := range p.ops {
		if callee := p.symbols[o.FirstReference()]; dialect.Is(o, dialect.Call) && callee != nil && !dialect.IsDeclaration(callee) {
			e.restructure(o, "", func(d *draft, call *op) bool { return p.inlineCall(d, call, false) })
			if p.lowersIndex && slices.ContainsFunc(o.Operands, isConstant) {
				e.restructure(o, "opaque", func(d *draft, call *op) bool { return p.inlineCall(d, call, true) })
			}
		}
		// Where nothing is run, any function can do without its callers.
		if dialect.Is(o, dialect.Function) && !p.runs && !dialect.IsDeclaration(o) && len(calls(o)) > 0 {
			*e = append(*e, reduce.Edit{Key: fmt.Sprint(o.ID, " alone"), Body: func() *block { return p.moduleOf(p.symbols, o) }})
		}
	}
}

func (p *program) inlineCall(d *draft, call *op, opaque bool) bool {
	callee := d.Symbols()[call.FirstReference()]
	if callee == nil || dialect.IsDeclaration(callee) || callee.Contains(call) {
		return false
	}
	blocks := callee.Clone(map[*value]*value{}).Regions[0].Blocks
	if len(blocks) > 1 && !dialect.Is(call.ParentOp(), dialect.Function) {
		return false
	}
	b := p.builder()
	standIns := map[mlirtext.Type]*value{}
	for i, arg := range blocks[0].Args {
		given := call.Operands[i]
		if opaque && isConstant(given) && standIns[arg.Type] == nil {
			standIns[arg.Type] = b.opaque(arg.Type)
		}
		if standIn := standIns[arg.Type]; standIn != nil && isConstant(given) {
			given = standIn
		}
		d.Replace(arg, given)
	}
	blocks[0].Args = nil
	blocks[0].Insert(0, b.ops...)
	if len(blocks) > 1 {
		spliceBlocks(d, call, blocks)
		return true
	}
	body := blocks[0]
	for i, result := range call.Results {
		d.Replace(result, body.Last().Operands[i])
	}
	d.InsertBefore(call, body.Ops[:len(body.Ops)-1]...)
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
		if b.Parent = region; dialect.Is(b.Last(), dialect.Return) {
			b.Last().Name, b.Last().Successors = "cf.br", []*block{tail}
		}
	}
	call.Parent, head.Ops = nil, head.Ops[:at:at]
	head.Append(blocks[0].Ops...)
	region.Blocks = slices.Insert(region.Blocks, slices.Index(region.Blocks, head)+1, append(blocks[1:], tail)...)
	d.Flush()
	tidyBlocks(d, region)
}
