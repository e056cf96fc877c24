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

	frame   []value // of the function that is running
	depth   int
	stack   []*buffer // that memref.alloca has made in the scopes that are open
	stacked int       // their bytes
	jump    *block    // where a branch goes
	passed  []value   // and with what
	loops   []*parallelLoop
	indices []int  // of the innermost linalg op
	mask    *array // of the vector.mask around the op
	// unordered is the op, if any, whose reduction is being computed and has no fixed order.
	unordered *node

	notes   []note
	raised  mark   // by the scalar operation at hand
	pending *Fault // raised once the op has its result
	doubt   string // the first thing that could not be checked
	// unruled holds the names of the ops that have no rule, in the functions that were entered.
	unruled map[string]bool

	route, forks []fork // that it is to take, and that it has met
	forked       int    // the length of the output at the first

	output      []byte
	prediction  prediction
	unpredicted bool
	effects     int // counts stores and prints

	isProbe   func(name string) bool // may be nil
	sightings []Sighting

	constantCells int
	steps         int64
	nextCheck     int64
}

func newMachine(ctx context.Context, module *mlirtext.Module, opts Options) *machine {
	opts.Entry, opts.MaxSteps = cmp.Or(opts.Entry, "main"), cmp.Or(opts.MaxSteps, defaultSteps)
	m := &machine{
		Options: opts, ctx: ctx, symbols: map[string]*mlirtext.Op{}, functions: map[string]*function{},
		globals: map[string]*array{}, unruled: map[string]bool{},
	}
	for _, op := range module.Top().Ops {
		m.symbols[op.Symbol()] = op
	}
	return m
}

func (m *machine) runToEnd() (result Result) {
	defer func() { result = m.result(recover()) }()
	op := m.symbols[m.Entry]
	if op == nil || op.Custom() || op.Name != "func.func" || !hasBody(op) || len(op.Regions[0].Blocks[0].Args) > 0 {
		giveUp("there is no func.func @%s without arguments", m.Entry)
	}
	f := m.function(m.Entry)
	if results := m.call(f, nil); m.PrintResult && len(results) > 0 {
		m.printResult(f.body, results[0])
	}
	return result
}

func hasBody(op *mlirtext.Op) bool { return len(op.Regions) > 0 && len(op.Regions[0].Blocks) > 0 }

func (m *machine) result(ending any) Result {
	r, stopped := ending.(Result)
	switch {
	case ending == nil && m.doubt == "":
		r = Result{Status: Clean, Output: string(m.output)}
		if m.prediction.output = r.Output; !m.unpredicted {
			r.predictions = []prediction{m.prediction}
		}
	case ending == nil:
		r.Reason = m.doubt
	case !stopped:
		r.Reason = fmt.Sprint("an op is not what its name says: ", ending)
	}
	if r.Status == Unknown && len(m.unruled) > 0 {
		named := "there are no rules for " + strings.Join(slices.Sorted(maps.Keys(m.unruled)), ", ")
		if r.Reason = strings.Replace(r.Reason, lacksRule, named, 1); !strings.Contains(r.Reason, named) {
			r.Reason += ", and " + named
		}
	}
	r.Steps = m.steps
	return r
}

// lacksRule stands in a reason for the list of all ops without a rule.
const lacksRule = "<ops without a rule>"

// giveUp ends the run as [Unknown].
func giveUp(format string, args ...any) { panic(Result{Reason: fmt.Sprintf(format, args...)}) }

// doubtf lets the run go on to look for faults, but keeps it from ending as [Clean].
func (m *machine) doubtf(format string, args ...any) {
	if m.doubt == "" {
		m.doubt = fmt.Sprintf(format, args...)
	}
}

func (m *machine) spend(steps int) {
	if m.steps += int64(steps); m.steps < m.nextCheck {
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
	if m.depth++; m.depth > deepestCall {
		giveUp("its calls nest more than %d deep", deepestCall)
	}
	m.spend(f.slots / 16)
	caller := m.frame
	m.frame = make([]value, f.slots)
	results := m.runScope(f.body, args)
	m.frame = caller
	m.depth--
	return results
}

// runScope runs a region at whose end the stack buffers that it has made are gone.
func (m *machine) runScope(r region, args []value) []value {
	height, stacked := len(m.stack), m.stacked
	results := m.run(r, args...)
	for _, b := range m.stack[height:] {
		b.gone = "has gone out of scope"
	}
	m.stack, m.stacked = m.stack[:height], stacked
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
		for _, n := range b.nodes {
			if n.rule(n); m.pending != nil {
				m.pending.Wrapped = n.wrapped()
				panic(Result{Status: Faulty, Fault: m.pending})
			}
		}
		if last := b.last(); len(last.successors) == 0 {
			last.yielded = last.appendArgs(last.yielded[:0], 0, len(last.operands))
			return last.yielded
		}
	}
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
