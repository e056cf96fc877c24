package eval

import (
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// MLIR takes ops such as tensor.extract for pure, whatever their operands, so a pass may run one where the program would not.

// mayBeHoisted reports whether an op only computes a value, and touches no memory.
func mayBeHoisted(op *mlirtext.Op) bool {
	onMemory := slices.ContainsFunc(op.Operands, func(v *mlirtext.Value) bool { return isMemory(v.Type) })
	return len(op.Results) > 0 && !passesOn(op) && (!onMemory || dialect.Is(op, dialect.Views)) && !dialect.Is(op, dialect.Allocates)
}

// speculatively turns the op's own fault into poison. A division traps all the same.
func speculatively(r rule) rule {
	return func(n *node) {
		if fault := n.ownFault(r); fault != nil {
			n.setPoison(fault)
		}
	}
}

// ownFault runs a rule, and takes back a fault that the op may put off.
func (n *node) ownFault(r rule) (fault *Fault) {
	before := n.m.position
	mayPutOff := func(f *Fault) bool { return f != nil && f.Kind != Division && (f.Op == n.Op || f.User == n.Op) }
	defer func() {
		ending := recover()
		if result, _ := ending.(Result); mayPutOff(result.Fault) {
			n.m.position, fault = before, result.Fault
		} else if ending != nil {
			panic(ending)
		}
	}()
	r(n)
	if mayPutOff(n.m.pending) {
		fault, n.m.pending = n.m.pending, nil
	}
	return fault
}

func (n *node) setPoison(fault *Fault) {
	bad := n.poisoned(fault.Kind, "%s", fault.What)
	for i, v := range n.Results {
		result := value{cell: bad}
		switch shape := n.shapeOf(v); {
		case shape.Kind == "":
		case shape.Kind == "memref" || !shape.Static():
			n.cannotFollow("%s %s, which may do no harm", fault.Op.Name, fault.What)
		default:
			result = n.filled(shape.Dims, bad).value()
		}
		n.m.frame[n.results[i]] = result
	}
}
