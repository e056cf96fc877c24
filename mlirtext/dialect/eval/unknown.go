package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// This file keeps what is unknown local: an op that cannot be followed makes opaque what it may change, and the run goes on.

// doubts is what a run has not been able to check.
type doubts struct {
	reason string // the first thing
	// ops holds the names of those whose preconditions were not all checked,
	// and unruled those without a rule in the functions that were entered.
	ops, unruled map[string]bool
	// everything says that no printed number can be relied on.
	everything bool
	// promise is the first that the program may have broken.
	promise string

	anyOpaque, globalsEscaped bool
	// leaving is why the op at hand is being left.
	leaving string
}

// lacksRule stands in a reason for the list of all ops without a rule.
const lacksRule = "<ops without a rule>"

// giveUp ends the run as [Unknown], at a limit.
func giveUp(format string, args ...any) { panic(Result{Reason: fmt.Sprintf(format, args...)}) }

// cannotFollow leaves the op, as if it had no rule.
func (n *node) cannotFollow(format string, args ...any) {
	n.m.doubts.leaving = fmt.Sprintf(format, args...)
	panic(Result{Reason: n.m.doubts.leaving})
}

// unchecked keeps the run from ending as [Clean].
func (n *node) unchecked(format string, args ...any) {
	d := &n.m.doubts
	d.ops[n.blamed().Name] = true
	if d.reason == "" {
		d.reason = fmt.Sprintf(format, args...)
	}
}

// doubtAll is for what may change any value of the program. The run goes on to look for faults.
func (n *node) doubtAll(format string, args ...any) {
	n.unchecked(format, args...)
	n.m.doubts.everything = true
}

// mayBreakPromise is for a promise that cannot be checked, and without which the program is undefined.
func (n *node) mayBreakPromise(format string, args ...any) {
	n.doubtAll(format, args...)
	n.m.doubts.promise = cmp.Or(n.m.doubts.promise, fmt.Sprintf(format, args...))
}

// opaque returns a scalar that is not known, for a reason. That matters only once it is printed or relied on.
func (n *node) opaque(reason string) cell {
	n.m.doubts.anyOpaque = true
	return cell{mark: n.m.sharedMark(opaque, note{origin: n, text: reason})}
}

// unknown returns the result of an op whose rule does not cover its operands.
func (n *node) unknown(reason string) cell {
	n.unchecked("%s", reason)
	return n.opaque(reason)
}

// undocumented returns a result on which the op's documentation is silent, so that no other is wrong.
func (n *node) undocumented(c cell, rule string) cell {
	n.unchecked("%s", strings.ReplaceAll(rule, "%s", n.Name))
	return n.anything(c, rule)
}

// mayDrop records that something unknown has got a bad value, and that its use can therefore no longer be seen.
func (m *machine) mayDrop(cells ...cell) {
	for _, c := range cells {
		if c.mark >= unwritten {
			m.doubts.ops[m.noteOf(c.mark).origin.blamed().Name] = true
		}
	}
}

// runBesideUnknown runs an op once some values may be opaque.
func (n *node) runBesideUnknown() {
	if !passesOn(n.Op) {
		for i, v := range n.Operands {
			if arg := n.arg(i); arg.array == nil && arg.mark.class() == opaque && isAggregate(v.Type) {
				n.skip(n.m.noteOf(arg.mark).text)
				return
			}
		}
	}
	n.rule(n)
	for i, slot := range n.results {
		if !isMemory(n.Results[i].Type) && slices.ContainsFunc(n.m.frame[slot].elements(), func(c cell) bool {
			return c.mark.class() == opaque
		}) {
			n.m.doubts.ops[n.blamed().Name] = true
		}
	}
}

func isAggregate(t mlirtext.Type) bool {
	return strings.ContainsRune(string(t), '<') && !strings.HasPrefix(string(t), "complex")
}

func isMemory(t mlirtext.Type) bool { return strings.HasPrefix(string(t), "memref") }

// passesOn reports whether an op does nothing with its operands but hand them to a region, a block or a function.
func passesOn(op *mlirtext.Op) bool {
	switch op.Dialect() {
	case "func", "cf":
		return true
	case "scf":
		return op.Name != "scf.forall"
	}
	return slices.Contains([]string{
		"affine.for", "affine.if", "affine.yield", "tosa.yield", "stablehlo.return", "memref.alloca_scope.return",
	}, op.Name)
}

// computing lists the dialects whose ops change no memory but that of their operands, and of which only vector.print prints.
var computing = strings.Fields("affine arith bufferization builtin cf complex index linalg math memref quant scf shape sparse_tensor " +
	"chlo stablehlo tensor torch tosa ub vector")

// skip steps over an op that cannot be followed.
func (n *node) skip(reason string) {
	m, unknown := n.m, n.unknown(reason)
	var probeCalls []*mlirtext.Op
	for op := range n.Walk() {
		m.spend(8)
		if m.probes.calledBy(op) {
			probeCalls = append(probeCalls, op)
			continue
		}
		m.doubts.ops[op.Name] = true
		if strings.HasSuffix(op.Name, ".print") || op.Name == "tosa.custom" || op.Name == "stablehlo.custom_call" ||
			!slices.Contains(computing, op.Dialect()) {
			m.leaveGap()
		}
		if m.mayReachGlobals(op) {
			m.doubts.globalsEscaped = true
		}
		for _, v := range op.Operands {
			if slot, known := n.slots[v]; known {
				m.expose(m.frame[slot], v.Type, op, unknown.mark)
			}
		}
	}
	m.probes.passOver(probeCalls)
	if m.doubts.globalsEscaped {
		for _, a := range m.globals {
			m.expose(a.value(), "memref", n.Op, unknown.mark)
		}
	}
	for i, v := range n.Results {
		result := value{cell: unknown}
		if shape := n.shapeOf(v); shape.Kind != "" && shape.Kind != "memref" && shape.Static() {
			result = n.filled(shape.Dims, unknown).value()
		}
		m.frame[n.results[i]] = result
	}
}

func (m *machine) mayReachGlobals(op *mlirtext.Op) bool {
	if callee := m.symbols[symbolOf(op.Attr("callee"))]; op.HasAttr("callee") && callee != nil {
		return hasBody(callee)
	}
	return dialect.Is(op, dialect.ReadsGlobal) || op.Name == "func.call_indirect" || strings.HasPrefix(op.Name, "tosa.variable")
}

// expose gives a value to an op that cannot be followed. It may keep a buffer, and write to it at any time.
func (m *machine) expose(v value, t mlirtext.Type, to *mlirtext.Op, unknown mark) {
	if v.array != nil && v.escaped != 0 {
		return
	}
	m.spend(len(v.elements()) / 4)
	m.mayDrop(v.elements()...)
	if v.array != nil && isMemory(t) && !v.readOnly && !dialect.Is(to, dialect.Loads) {
		v.escaped = unknown
	}
}

// leaveGap records that something may be printed here of which the prediction knows nothing.
func (m *machine) leaveGap() {
	m.effects++
	if m.prediction.gap == nil {
		m.prediction.gap = &gap{start: len(m.output)}
	}
	m.prediction.gap.end = len(m.output)
}

// Vouches reports whether the run shows that no undefined behaviour comes from the ops of a name. If that is empty, it stands for any op.
func (r Result) Vouches(op string) bool {
	switch {
	case r.Status == Clean:
		return true
	case r.Status != Unknown || !r.finished:
		return false
	case op == "":
		return r.Predicts()
	}
	return !r.uncheckedOps[op]
}
