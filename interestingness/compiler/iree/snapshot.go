package iree

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/build"
)

// Up to the creation of dispatches, the IR is upstream MLIR in a thin wrapping of IREE's own ops. This file takes that off.

// Snapshots implements [compiler.Phased].
func (c Compiler) Snapshots(ctx context.Context, job compiler.Job, command pipeline.Command) iter.Seq2[compiler.Snapshot, error] {
	call, calls := c.CallOf(command)
	return func(yield func(compiler.Snapshot, error) bool) {
		for _, phase := range phases[:slices.Index(phases, "flow")] {
			conditions := explaining(job)
			conditions.Purpose = toolchain.Lookup
			printed, err := withFlags(printingAfter(command, phase), "--mlir-print-op-generic").Run(ctx, job.Pool, job.Program, conditions)
			if err != nil {
				yield(compiler.Snapshot{}, err)
				return
			}
			m, malformed := mlirtext.Parse("", printed.Stdout)
			if !calls || !printed.OK() || malformed != nil || !m.Generic() {
				return
			}
			m.Normalize()
			unwrap(m)
			closed, cannotClose := c.Close(m, compiler.Call{Function: job.Entry, Inputs: call.Inputs})
			if cannotClose != nil || !yield(compiler.Snapshot{Phase: "--compile-to=" + phase, Closed: closed}, nil) {
				return
			}
		}
	}
}

// upstreamNames has the ops that only need another name.
var upstreamNames = map[string]string{
	"util.func": "func.func", "util.call": "func.call", "util.return": "func.return",
	"flow.tensor.empty": "tensor.empty", "flow.tensor.splat": "tensor.splat", "flow.tensor.reshape": "stablehlo.reshape",
}

// passingOn lists the ops whose results are their first operands.
var passingOn = []string{
	"hal.tensor.import",
	"hal.tensor.export",
	"hal.tensor.barrier",
	"flow.tensor.clone",
	"util.optimization_barrier",
}

// unwrap puts upstream ops in the place of those of IREE's that it knows.
func unwrap(m *mlirtext.Module) {
	symbols := m.Symbols()
	for name, function := range symbols {
		if plain, isAsync := strings.CutSuffix(name, "$async"); isAsync && symbols[plain] != nil {
			detach(symbols[plain]) // which only waits for the other
			function.SetAttr("sym_name", mlirtext.Quote(plain))
		}
	}
	for _, op := range slices.Collect(m.Ops()) {
		switch global := symbols[op.FirstReference()]; {
		case op.Name == "util.global.load" && global != nil && !global.HasAttr("is_mutable") && global.HasAttr("initial_value"):
			substitute(op, build.Constant(op.Results[0].Type, global.Attr("initial_value")))
		case op.Name == "flow.dispatch.workgroups":
			inlineDispatch(op)
		case slices.Contains(passingOn, op.Name):
			if op.Name == "hal.tensor.import" {
				op.Operands[0].Type = op.Results[0].Type
			}
			forward(op, op.Operands[:len(op.Results)])
		default:
			op.Name = cmp.Or(upstreamNames[op.Name], op.Name)
		}
	}
	for _, function := range m.Symbols() {
		for body := range function.Blocks() {
			body.Args = slices.DeleteFunc(body.Args, func(v *mlirtext.Value) bool { return v.Type == "!hal.fence" })
		}
	}
}

func detach(op *mlirtext.Op) {
	op.Parent.Ops = slices.DeleteFunc(op.Parent.Ops, func(other *mlirtext.Op) bool { return other == op })
}

// forward takes an op out, and has its users take some other values.
func forward(op *mlirtext.Op, values []*mlirtext.Value) {
	for i, result := range op.Results {
		replace(op.ParentOp(), result, values[i])
	}
	detach(op)
}

func insertBefore(op, made *mlirtext.Op) *mlirtext.Value {
	op.Parent.Insert(slices.Index(op.Parent.Ops, op), made)
	return made.Results[0]
}

func substitute(op, made *mlirtext.Op) { forward(op, []*mlirtext.Value{insertBefore(op, made)}) }

// inlineDispatch puts the body of a dispatch with static shapes in its place. Its loads and stores become slices of tensors.
func inlineDispatch(dispatch *mlirtext.Op) {
	body, held := dispatch.Regions[0].Blocks[0], map[*mlirtext.Value]*mlirtext.Value{}
	segments, _ := mlirtext.Ints(dispatch.Attr("operandSegmentSizes"))
	ties, _ := mlirtext.Ints(strings.ReplaceAll(dispatch.Attr("tied_operands"), " : index", ""))
	if len(segments) < 2 || segments[1] != len(dispatch.Operands) {
		return
	}
	for i, operand := range dispatch.Operands {
		held[body.Args[i]] = operand
	}
	var outputs []*mlirtext.Value
	fresh := body.Args[len(dispatch.Operands):]
	for i, result := range dispatch.Results {
		if i < len(ties) && ties[i] >= 0 {
			outputs = append(outputs, body.Args[ties[i]])
			continue
		}
		held[fresh[0]] = insertBefore(dispatch, mlirtext.NewOp("tensor.empty", nil, result.Type))
		outputs, fresh = append(outputs, fresh[0]), fresh[1:]
	}
	for _, op := range slices.Clone(body.Ops[:len(body.Ops)-1]) {
		switch {
		case strings.HasSuffix(op.Name, "dispatch.tensor.load"):
			op.Name, op.Operands[0] = "tensor.extract_slice", held[op.Operands[0]]
		case strings.HasSuffix(op.Name, "dispatch.tensor.store"):
			target := op.Operands[1]
			op.Name, op.Operands[1] = "tensor.insert_slice", held[target]
			op.Results = []*mlirtext.Value{{Type: held[target].Type, Def: op}}
			held[target] = op.Results[0]
		}
		dispatch.Parent.Insert(slices.Index(dispatch.Parent.Ops, dispatch), op)
	}
	for i, output := range outputs {
		outputs[i] = held[output]
	}
	for i, operand := range dispatch.Operands { // what is left of those are scalars
		replace(dispatch.ParentOp(), body.Args[i], operand)
	}
	forward(dispatch, outputs)
}
