package sanitize

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/floats"
)

const (
	librarySteps  = 20
	wrapperPrefix = "_mlir_ciface_"
)

// builtin is a function of libc or of the runner's libraries.
type builtin struct {
	// params and result are types, as a call must spell them. Params that end
	// in "..." allow further arguments.
	params, result string
	run            func(c invocation) cell
}

// invocation is one call of a builtin.
type invocation struct {
	*machine
	op   *mlirtext.Op // the user's call
	args []cell
}

func (c invocation) size(i int) uint64    { return c.defined(c.args[i], c.op, asSize) }
func (c invocation) printed(i int) uint64 { return c.defined(c.args[i], c.op, printed) }

// void makes a builtin that returns nothing.
func void(params string, run func(c invocation)) builtin {
	return builtin{params: params, run: func(c invocation) cell { run(c); return cell{} }}
}

// bulkBuiltin makes memcpy and its like, which return their first argument.
func bulkBuiltin(params string, do func(m *machine, op *mlirtext.Op, to, from cell, size uint64)) builtin {
	return builtin{params, "ptr", func(c invocation) cell {
		do(c.machine, c.op, c.args[0], c.args[1], c.size(2))
		return c.args[0]
	}}
}

var (
	mallocBuiltin  = builtin{"i64", "ptr", func(c invocation) cell { return c.allocate(c.op, heap, c.size(0)) }}
	alignedBuiltin = builtin{"i64 i64", "ptr", func(c invocation) cell {
		if align := c.size(0); align != powerOfTwo(align) {
			panic(unknown("the program asks for an alignment of %d", align))
		}
		return c.allocate(c.op, heap, c.size(1))
	}}
	freeBuiltin = void("ptr", func(c invocation) { c.free(c.op, c.args[0]) })
)

var builtins = map[string]builtin{
	"malloc": mallocBuiltin, "mlirAlloc": mallocBuiltin, "_mlir_memref_to_llvm_alloc": mallocBuiltin,
	"aligned_alloc": alignedBuiltin, "mlirAlignedAlloc": alignedBuiltin, "_mlir_memref_to_llvm_aligned_alloc": alignedBuiltin,
	"free": freeBuiltin, "mlirFree": freeBuiltin, "mlirAlignedFree": freeBuiltin, "_mlir_memref_to_llvm_free": freeBuiltin,
	"calloc":  {"i64 i64", "ptr", calloc},
	"realloc": {"ptr i64", "ptr", realloc},

	"memcpy":     bulkBuiltin("ptr ptr i64", (*machine).copyDisjoint),
	"memmove":    bulkBuiltin("ptr ptr i64", (*machine).copyBytes),
	"memset":     bulkBuiltin("ptr i32 i64", (*machine).fill),
	"memrefCopy": void("i64 ptr ptr", copyMemref),

	"abort": void("", func(invocation) { panic(Result{Status: Aborted, Reason: "the program aborts"}) }),
	"exit":  void("i32", exitProcess),

	"printI64":     printScalar("i64", appendSigned),
	"printU64":     printScalar("i64", appendUnsigned),
	"printF16":     printScalar("i16", appendFormat(floats.F16)),
	"printBF16":    printScalar("i16", appendFormat(floats.BF16)),
	"printF32":     printScalar("f32", appendFormat(floats.F32)),
	"printF64":     printScalar("f64", appendFormat(floats.F64)),
	"printOpen":    printText("( "),
	"printClose":   printText(" )"),
	"printComma":   printText(", "),
	"printNewline": printText("\n"),
	"printString":  void("ptr", func(c invocation) { c.write(c.cString(c.op, c.args[0])) }),
	"puts":         {"ptr", "i32", puts},
	"putchar":      {"i32", "i32", putchar},
	"printf":       {"ptr ...", "i32", printf},
}

// nondeterministic lists the functions whose results differ between runs.
var nondeterministic = []string{"rtclock", "_mlir_ciface_nanoTime", "clock", "time", "rtsrand", "rtrand", "rand", "random"}

func calloc(c invocation) cell {
	size := product(c.size(0), c.size(1))
	p := c.allocate(c.op, heap, size)
	c.fill(c.op, p, cell{}, size)
	return p
}

func realloc(c invocation) cell {
	old, size := c.args[0], c.size(1)
	if size == 0 {
		panic(unknown("realloc to a size of zero is not interpreted"))
	}
	p := c.allocate(c.op, heap, size)
	if c.defined(old, c.op, asAddress) != 0 {
		c.copyBytes(c.op, p, old, min(size, c.owned(c.op, old).size))
		c.free(c.op, old)
	}
	return p
}

func exitProcess(c invocation) {
	if status := uint8(c.defined(c.args[0], c.op, branchedOn)); status != 0 {
		panic(Result{Status: Aborted, Reason: fmt.Sprintf("the program exits with status %d", status)})
	}
	panic(Result{Status: Clean})
}

// spells reports whether values have the types in a list.
func spells(values []*mlirtext.Value, list string) bool {
	for want := range strings.FieldsSeq(list) {
		if want == "..." {
			return true
		}
		if len(values) == 0 || strings.TrimPrefix(string(values[0].Type), "!llvm.") != want {
			return false
		}
		values = values[1:]
	}
	return len(values) == 0
}

func wrongSignature(name string) Result {
	return unknown("the function @%s is declared with a type that it does not have", name)
}

func (c *compiler) libraryCall(name string) {
	m, op := c.m, c.op
	if o, f := mathFunction(name); o != nil {
		for _, v := range slices.Concat(op.Operands, op.Results) {
			if m.layout(v.Type).format != f {
				panic(wrongSignature(name))
			}
		}
		c.elementwise(o)
		return
	}
	b, ok := builtins[name]
	if !ok {
		b, ok = memrefPrinters[name]
	}
	switch {
	case slices.Contains(nondeterministic, name):
		panic(unknown("the function @%s is not deterministic", name))
	case !ok:
		panic(unknown("the function @%s is not interpreted", name))
	case !spells(op.Operands, b.params) || len(op.Results) > 0 && !spells(op.Results, b.result):
		panic(wrongSignature(name))
	}
	regs, results := c.flatten(op.Operands), c.callResults()
	c.require(len(regs) == len(op.Operands))
	c.steps += librarySteps
	args, inWrapper := make([]cell, len(regs)), name == wrapperPrefix+c.f.name
	c.closure(func(r []cell) {
		for i, from := range regs {
			args[i] = r[from]
		}
		call := invocation{m, op, args}
		if inWrapper && len(m.calls) > 0 {
			call.op = m.calls[len(m.calls)-1]
		}
		if result := b.run(call); len(results) > 0 {
			r[results[0]] = result
		}
	})
}
