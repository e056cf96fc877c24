package eval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

const (
	defaultSteps = 20_000_000
	deepestCall  = 2000
	// mostStack is a part of the usual 8 MiB that leaves room for what the compiler puts there.
	mostStack = 2 << 20
)

// machine is the state of a run. Whatever ends one early travels as a panic of a [Result].
type machine struct {
	Options
	ctx       context.Context
	symbols   map[string]*mlirtext.Op
	functions map[string]*function
	globals   map[string]*array
	numbers   map[mlirtext.Type]number
	index     number
	callees   []string // that func.constant has named

	position
	stack   []*buffer // that memref.alloca has made in the scopes that are open
	stacked int       // the bytes of those that the lowered program would still hold
	jump    *block    // where a branch goes
	passed  []value   // and with what

	notes     []note
	marks     map[note]mark // those that are shared
	ruleTexts map[mark]string
	forms     []form // the latest, in a ring
	formsMade int
	masks     []uint64 // of the bits that are written, in scalars that are so in part
	boxes     boxes
	raised    mark   // by the scalar operation at hand
	pending   *Fault // raised once the op has its result
	doubts    doubts

	route, forks []fork   // that it is to take, and that it has met
	forked       int      // the length of the output at the first
	sample       *sampler // nil in a run that works out bounds

	output     []byte
	lines      int // in the output
	prediction prediction
	probes     *probes // may be nil
	effects    int     // counts stores and prints

	started, finished bool
	atLimit           bool // it has ended for want of steps or of room
	constantCells     int
	steps, nextCheck  int64
}

// position is where in the program a run is.
type position struct {
	frame   []value // of the function that is running
	depth   int
	loops   []*parallelLoop
	indices []int  // of the innermost linalg op
	mask    *array // of the vector.mask around the op
	// unordered is the mark of the op, if any, whose reduction is being computed and has no fixed order.
	unordered mark
}

func newMachine(ctx context.Context, module *mlirtext.Module, opts Options) *machine {
	opts.Entry, opts.MaxSteps, opts.IndexBits = cmp.Or(opts.Entry, "main"), cmp.Or(opts.MaxSteps, defaultSteps), cmp.Or(opts.IndexBits, 64)
	m := &machine{
		Options: opts, ctx: ctx,
		symbols: map[string]*mlirtext.Op{}, functions: map[string]*function{},
		globals: map[string]*array{}, numbers: map[mlirtext.Type]number{},
		marks: map[note]mark{}, ruleTexts: map[mark]string{},
		boxes:  boxes{places: map[string]uint64{}},
		doubts: doubts{ops: map[string]bool{}, unruled: map[string]bool{}},
	}
	m.index = m.numberOf("index")
	for _, op := range module.Top().Ops {
		m.symbols[cmp.Or(op.Symbol(), symbolOf(op.Attr("name")))] = op
	}
	return m
}

func (m *machine) runToEnd() (result Result) {
	defer func() { result = m.result(recover()) }()
	op := m.symbols[m.Entry]
	if !isDefinition(op) || len(op.Regions[0].Blocks[0].Args) > 0 {
		giveUp("there is no func.func @%s without arguments", m.Entry)
	}
	m.started = true
	f := m.function(m.Entry)
	if results := m.call(f, nil); m.PrintResult && len(results) > 0 {
		m.printResult(f.body, results[0])
	}
	return result
}

// isDefinition reports whether an op, which may be nil, is a function that can be run.
func isDefinition(op *mlirtext.Op) bool {
	return op != nil && !op.Custom() && slices.Contains([]string{"func.func", "spirv.func", "emitc.func"}, op.Name) && hasBody(op)
}

func hasBody(op *mlirtext.Op) bool { return len(op.Regions) > 0 && len(op.Regions[0].Blocks) > 0 }

// result takes what the run has panicked with, or nil.
func (m *machine) result(ending any) Result {
	r, stopped := ending.(Result)
	m.finished = ending == nil || r.Status == Clean
	switch {
	case m.finished && m.doubts.reason == "":
		r.Status = Clean
	case m.finished:
		r = Result{Reason: m.doubts.reason}
	case !stopped:
		r.Reason = fmt.Sprint("an op is not what its name says: ", ending)
	}
	if r.Status == Unknown {
		r.Reason = m.namingUnruled(r.Reason)
	}
	if r.Status == Unknown && !m.finished {
		m.atLimit = m.started && stopped && m.doubts.leaving == ""
		m.leaveGap()
		m.prediction.gap.endless = true
	}
	if r.Status == Clean || r.Status == Unknown && m.started && !m.doubts.everything {
		r.Output = string(m.output)
		m.prediction.output = r.Output
		r.predictions = []prediction{m.prediction}
	}
	if r.Status == Faulty {
		r.Output = string(m.output)
	}
	r.Steps, r.UncheckedPromise = m.steps, m.doubts.promise
	r.finished, r.uncheckedOps = m.finished && !m.doubts.everything, m.doubts.ops
	return r
}

func (m *machine) namingUnruled(reason string) string {
	if len(m.doubts.unruled) == 0 {
		return reason
	}
	named := "there are no rules for " + strings.Join(slices.Sorted(maps.Keys(m.doubts.unruled)), ", ")
	reason = strings.Replace(reason, lacksRule, named, 1)
	if !strings.Contains(reason, named) {
		reason += ", and " + named
	}
	return reason
}

func (m *machine) spend(steps int) {
	m.steps += int64(steps)
	if m.steps < m.nextCheck {
		return
	}
	if m.ctx.Err() != nil {
		giveUp("its run was stopped")
	}
	if m.steps > m.MaxSteps {
		giveUp("it takes more than %d steps", m.MaxSteps)
	}
	m.nextCheck = min(m.steps+1<<16, m.MaxSteps+1)
}

func (m *machine) call(f *function, args []value) []value {
	m.depth++
	if m.depth > deepestCall {
		giveUp("its calls nest more than %d deep", deepestCall)
	}
	m.spend(f.slots / 16)
	caller, stacked := m.frame, m.stacked
	m.frame = make([]value, f.slots)
	results := m.runScope(f.body, args...)
	m.frame, m.stacked = caller, stacked
	m.depth--
	return results
}

// runScope runs the region of an automatic allocation scope, at whose end the stack buffers that it has made are gone.
func (m *machine) runScope(r region, args ...value) []value {
	height := len(m.stack)
	results := m.run(r, args...)
	for _, b := range m.stack[height:] {
		b.gone = "has gone out of scope"
	}
	m.stack = m.stack[:height]
	return results
}

// run returns the operands of the terminator by which a region is left. They last until it is run again.
func (m *machine) run(r region, args ...value) []value {
	if len(r) == 0 {
		return nil
	}
	for b := r[0]; ; b, args = m.jump, m.passed {
		for i, slot := range b.args {
			m.frame[slot] = args[i]
		}
		m.spend(len(b.nodes))
		for next := 0; next < len(b.nodes); {
			next = m.runFrom(b, next)
		}
		if last := b.last(); len(last.successors) == 0 {
			last.yielded = last.appendArgs(last.yielded[:0], 0, len(last.operands))
			return last.yielded
		}
	}
}

// runFrom runs the ops of a block from one on, and returns where to go on. It stops early after one that cannot be followed.
// If that is the terminator, it is the op around the block that cannot.
func (m *machine) runFrom(b *block, first int) (next int) {
	before := m.position
	defer func() {
		if reason := m.doubts.leaving; reason != "" && next < len(b.nodes)-1 {
			_ = recover()
			m.position, m.doubts.leaving, m.pending = before, "", nil
			b.nodes[next].skip(reason)
			next++
		}
	}()
	for next = first; next < len(b.nodes); next++ {
		n := b.nodes[next]
		if m.doubts.anyOpaque {
			n.runBesideUnknown()
		} else {
			n.rule(n)
		}
		if m.pending != nil {
			m.pending.Wrapped = n.wrapped()
			panic(Result{Status: Faulty, Fault: m.pending})
		}
	}
	return next
}

func addTo[T any](index, t map[string]T) {
	for names, entry := range t {
		for name := range strings.FieldsSeq(names) {
			index[name] = entry
		}
	}
}

// byName returns a table with a key for each of the names that its keys list.
func byName[T any](t map[string]T) map[string]T {
	index := map[string]T{}
	addTo(index, t)
	return index
}
