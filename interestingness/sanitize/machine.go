package sanitize

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/floats"
)

const (
	defaultMaxSteps = 500_000_000
	stepsPerPoll    = 1 << 20 // between looks at the context
	maxCallDepth    = 20_000
)

// machine is the state of one run.
//
// A run can end at any depth of the interpreted program, and the inner loop
// cannot afford to check errors. So whatever ends it panics with a [Result],
// which [Run] recovers.
type machine struct {
	ctx  context.Context
	opts Options

	symbols   map[string]*mlirtext.Op
	functions map[string]*function
	addresses map[string]cell // of the globals and functions used so far
	types     map[mlirtext.Type]*layout

	memory
	taints taintTable
	calls  []*mlirtext.Op // the calls in progress, outermost first

	granted, fuel int64 // steps handed out so far, and those of them that are left

	output     []byte
	flushed    int // the length of output at the last explicit flush
	events     []Event
	eventBytes int
}

func newMachine(ctx context.Context, opts Options) *machine {
	opts.Entry = cmp.Or(opts.Entry, "main")
	if opts.MaxSteps <= 0 {
		opts.MaxSteps = defaultMaxSteps
	}
	return &machine{
		ctx:       ctx,
		opts:      opts,
		symbols:   map[string]*mlirtext.Op{},
		functions: map[string]*function{},
		addresses: map[string]cell{},
		types:     map[mlirtext.Type]*layout{},
		memory:    memory{objects: []*object{{kind: nowhere}}},
		taints:    taintTable{all: []taint{{}}, ids: map[taint]taintID{}},
	}
}

// result completes the outcome of a run from the value that it panicked with, if any.
func (m *machine) result(stop any) Result {
	var r Result
	switch stop := stop.(type) {
	case nil:
		r.Status = Clean
	case Result:
		r = stop
	default:
		r.Reason = fmt.Sprintf("the interpreter failed: %v", stop)
	}
	r.Output = string(m.output)
	r.Events = m.events
	r.Steps = m.granted - m.fuel
	r.UsesAddresses = m.addressesTaken > 0
	return r
}

func unknown(format string, args ...any) Result {
	return Result{Reason: fmt.Sprintf(format, args...)}
}

func outOfSteps(format string, args ...any) Result {
	return Result{Reason: fmt.Sprintf(format, args...), OutOfSteps: true}
}

func faulty(op *mlirtext.Op, kind FaultKind, format string, args ...any) Result {
	return Result{Status: Faulty, Fault: &Fault{Kind: kind, Op: op.Name, What: fmt.Sprintf(format, args...), At: op.Origin()}}
}

// Quotes inside a string are printed as \22, so this matches only after a file name.
func (m *machine) spend(steps int64) {
	m.fuel -= steps
	if m.fuel < 0 {
		m.refuel()
	}
}

func (m *machine) refuel() {
	if err := m.ctx.Err(); err != nil {
		panic(unknown("the run was stopped: %v", err))
	}
	spent := m.granted - m.fuel
	if spent > m.opts.MaxSteps {
		panic(outOfSteps("the program runs for more than %d steps", m.opts.MaxSteps))
	}
	m.fuel = min(stepsPerPoll, m.opts.MaxSteps-spent)
	m.granted = spent + m.fuel
}

// translatedDialects are those besides llvm whose ops the runner accepts.
var translatedDialects = []string{"acc", "amx", "arm_neon", "arm_sme", "arm_sve", "nvvm", "omp", "rocdl", "x86vector"}

// link checks that the runner would take the module, and finds its symbols.
func (m *machine) link(module *mlirtext.Module) {
	if module == nil || module.Body == nil {
		panic(unknown("there is no module"))
	}
	for op := range module.Ops() {
		if op.Custom() {
			panic(unknown("the module is not in generic form"))
		}
		if !strings.HasPrefix(op.Name, "llvm.") && op.Name != "builtin.module" && !slices.Contains(translatedDialects, op.Dialect()) {
			panic(Result{Reason: fmt.Sprintf("the op %s is not lowered to the LLVM dialect", op.Name), NotLowered: true})
		}
	}
	for _, op := range module.Top().Ops {
		switch op.Name {
		case "llvm.func", "llvm.mlir.global":
			m.symbols[mlirtext.Unquote(op.Attr("sym_name"))] = op
		case "llvm.mlir.global_ctors", "llvm.mlir.global_dtors":
			panic(notInterpreted(op))
		}
	}
}

func notInterpreted(op *mlirtext.Op) Result {
	return unknown("the op %s is not interpreted", op.Name)
}

func (m *machine) runEntry() {
	entry := m.function(m.opts.Entry)
	if entry == nil {
		panic(unknown("there is no function @%s with a body", m.opts.Entry))
	}
	if len(entry.body.Blocks[0].Args) > 0 {
		panic(unknown("the function @%s takes arguments", m.opts.Entry))
	}
	m.refuel()
	frame := m.acquire(entry)
	exit := m.execute(entry, frame)
	if !m.opts.PrintResult {
		return
	}
	if exit.layout == nil || !slices.Contains([]mlirtext.Type{"i32", "i64", "f32"}, exit.name) {
		panic(unknown("the function @%s does not return an i32, i64 or f32", m.opts.Entry))
	}
	bits := m.defined(frame[exit.regs[0]], exit.op, printed)
	text := appendSigned(nil, uint64(signed(bits, exit.bits)))
	if exit.kind == floatKind {
		text = appendFloat(nil, floats.F32.Decode(bits), 'e', 6)
	}
	m.writeUnbuffered(append(text, '\n'))
}

// function returns the function of that name, or nil if none has a body.
func (m *machine) function(name string) *function {
	if f, ok := m.functions[name]; ok {
		return f
	}
	op := m.symbols[name]
	if op == nil || op.Name != "llvm.func" || !hasBody(op) {
		return nil
	}
	f := &function{name: name, body: op.Regions[0]}
	m.functions[name] = f
	return f
}

func hasBody(op *mlirtext.Op) bool { return len(op.Regions) == 1 && len(op.Regions[0].Blocks) > 0 }

// acquire returns registers for a call of f, and compiles f on its first call.
// Registers are written before they are read and constants never are, so a
// frame is reused as it was left.
func (m *machine) acquire(f *function) []cell {
	if last := len(f.idle) - 1; last >= 0 {
		frame := f.idle[last]
		f.idle = f.idle[:last]
		return frame
	}
	if f.code == nil {
		m.compile(f)
	}
	m.reserve(uint64(len(f.constants)) * cellBytes)
	return slices.Clone(f.constants)
}

// call runs f with arguments from, and results to, the caller's registers r.
func (m *machine) call(op *mlirtext.Op, f *function, r []cell, args, results []reg) {
	if len(m.calls) >= maxCallDepth {
		panic(outOfSteps("calls nest more than %d deep", maxCallDepth))
	}
	frame := m.acquire(f)
	for i, arg := range args {
		frame[f.params[i]] = r[arg]
	}
	stackDepth := len(m.stack)
	m.calls = append(m.calls, op)
	exit := m.execute(f, frame)
	m.calls = m.calls[:len(m.calls)-1]
	m.popStack(stackDepth)
	if len(exit.regs) != len(results) {
		panic(malformed(op))
	}
	for i, result := range results {
		r[result] = frame[exit.regs[i]]
	}
	f.idle = append(f.idle, frame)
}
