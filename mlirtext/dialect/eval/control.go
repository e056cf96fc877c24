package eval

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// The ops of func and cf, and the terminators that only hand values to the op around them.
var controlOps = table{
	"func.return scf.yield scf.condition scf.reduce scf.reduce.return scf.forall.in_parallel affine.yield linalg.yield tensor.yield " +
		"tosa.yield vector.yield memref.alloca_scope.return memref.atomic_yield": func(*node) {},
	"func.call emitc.call spirv.FunctionCall": func(n *node) { call(n, symbolOf(n.Attr("callee"))) },
	"func.constant": func(n *node) {
		name := symbolOf(n.Attr("value"))
		if !slices.Contains(n.m.callees, name) {
			n.m.callees = append(n.m.callees, name)
		}
		n.set(value{cell: cell{bits: uint64(slices.Index(n.m.callees, name))}})
	},
	"func.call_indirect": func(n *node) {
		callee := n.m.callees[n.defined(n.arg(0).cell, branchedOn).bits]
		call(n.withoutFirstOperand(), callee)
	},
	"cf.br spirv.Branch":                 func(n *node) { branch(n, 0, 0, len(n.operands)) },
	"cf.cond_br spirv.BranchConditional": branchOnCondition,
	"cf.switch":                          branchOnValue,
	"cf.assert": func(n *node) {
		if n.intArg(0, branchedOn) == 0 {
			panic(Result{Status: Aborted, Reason: "the assertion " + n.Attr("msg") + " fails"})
		}
	},
}

func symbolOf(reference string) string { return mlirtext.Unquote(strings.TrimPrefix(reference, "@")) }

func call(n *node, name string) {
	switch callee := n.m.symbols[name]; {
	case isDefinition(callee):
		f, args := n.m.function(name), n.argsFrom(0)
		if len(f.promises) == 0 {
			n.set(n.m.call(f, args)...)
		} else {
			n.set(callWithPromises(n, f, args)...)
		}
	case n.m.probes != nil && n.m.probes.accept(name):
		callProbe(n, name)
	default:
		callLibrary(n, name)
	}
}

// withoutFirstOperand returns an indirect call as a direct one.
func (n *node) withoutFirstOperand() *node {
	direct, op := *n, *n.Op
	op.Operands = op.Operands[1:]
	direct.Op, direct.operands = &op, n.operands[1:]
	if len(op.Operands) > 0 {
		direct.from = direct.typeOf(0)
	}
	return &direct
}

func branch(n *node, successor, firstOperand, operands int) {
	n.m.jump, n.m.passed = n.successors[successor], n.appendArgs(nil, firstOperand, firstOperand+operands)
}

func branchOnCondition(n *node) {
	taken := int(truth(n.intArg(0, branchedOn) == 0))
	start, count := n.segment(1 + taken)
	branch(n, taken, start, count)
}

func branchOnValue(n *node) {
	flag := uint64(n.intArg(0, branchedOn))
	taken := slices.IndexFunc(n.ints("case_values"), func(x int) bool { return (uint64(x)^flag)&n.from.mask() == 0 })
	start, count := n.segment(1)
	for _, size := range n.ints("case_operand_segments")[:taken+1] {
		start, count = start+count, size
	}
	branch(n, taken+1, start, count)
}
