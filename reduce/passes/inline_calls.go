package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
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
		if callee := p.symbols[referenced(o)]; o.Name == "func.call" && callee != nil && !isDeclaration(callee) {
			e.restructure(o, "", func(d *draft, call *op) bool { return p.inlineCall(d, call, false) })
			if p.lowersIndex && slices.ContainsFunc(o.Operands, isConstant) {
				e.restructure(o, "opaque", func(d *draft, call *op) bool { return p.inlineCall(d, call, true) })
			}
		}
		// Where nothing is run, any function can do without its callers.
		if o.Name == "func.func" && !p.runs && !isDeclaration(o) && len(calls(o)) > 0 {
			*e = append(*e, reduce.Edit{Key: fmt.Sprint(o.ID, " alone"), Body: func() *block { return p.moduleOf(p.symbols, o) }})
		}
	}
}

func (p *program) inlineCall(d *draft, call *op, opaque bool) bool {
	callee := symbolsOf(d.Module)[referenced(call)]
	if callee == nil || isDeclaration(callee) || callee.Contains(call) {
		return false
	}
	blocks := callee.Clone(map[*value]*value{}).Regions[0].Blocks
	if len(blocks) > 1 && call.ParentOp().Name != "func.func" {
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
		if b.Parent = region; b.Last().Name == "func.return" {
			b.Last().Name, b.Last().Successors = "cf.br", []*block{tail}
		}
	}
	call.Parent, head.Ops = nil, head.Ops[:at:at]
	head.Append(blocks[0].Ops...)
	region.Blocks = slices.Insert(region.Blocks, slices.Index(region.Blocks, head)+1, append(blocks[1:], tail)...)
	d.Settle()
	tidyBlocks(d, region)
}

// moduleOf returns the body of a file that holds copies of some top-level ops and of the symbols that they need.
func (p *program) moduleOf(symbols map[string]*op, ops ...*op) *block {
	module := mlirtext.NewOp("builtin.module", nil)
	if top := p.Top(); top != p.Body {
		module.Properties, module.Attributes = top.Parent.Parent.Properties, top.Parent.Parent.Attributes
	}
	top := module.AddRegion()
	for _, o := range withDependencies(symbols, ops...) {
		top.Append(o.Clone(map[*value]*value{}))
	}
	body := &block{}
	body.Append(module)
	return body
}

// withDependencies returns some ops after the symbols that they refer to, directly or not.
func withDependencies(symbols map[string]*op, ops ...*op) []*op {
	var all []*op
	seen := map[*op]bool{}
	var visit func(o *op)
	visit = func(o *op) {
		if o == nil || seen[o] {
			return
		}
		seen[o] = true
		for inner := range o.Walk() {
			for name := range inner.References() {
				visit(symbols[name])
			}
		}
		all = append(all, o)
	}
	for _, o := range ops {
		visit(o)
	}
	return all
}
