// Package sanitize finds undefined behaviour by interpreting a module that has
// been lowered to the LLVM dialect.
//
// Poison and uninitialised values are tracked, and are a fault only when they
// are printed, branched on, or used as an address or a divisor. What the
// interpreter does not know gives [Unknown], never a guess.
//
// It is no library API, and may change.
package sanitize

import (
	"context"

	"mlir-reduce-diff/mlirtext"
)

// Options says how to run a module.
type Options struct {
	Entry       string // "main" if empty
	PrintResult bool   // print the entry's i32, i64 or f32 result as the runner does with -entry-point-result
	MaxSteps    int64  // 0 is a default worth a few seconds
	// Probes names the external functions whose calls are recorded as events.
	Probes map[string]Probe
}

// Probe describes a function of one argument: a scalar or vector, or, if Memref
// is set, a ranked memref in the expanded calling convention (allocated pointer,
// aligned pointer, offset, Rank sizes, Rank strides).
type Probe struct {
	Memref             bool
	Rank, ElementBytes int
	// Digest asks for eight bytes of a hash in place of the elements.
	Digest bool
}

// Event is one call of a probe.
type Event struct {
	Probe string
	// Data holds the elements in row-major order, little-endian, ElementBytes
	// each. An i1 is one byte, 0 or 1. Poison and unwritten elements are zero.
	Data []byte
	// Undefined says that some element was poison or unwritten. That is never a fault.
	Undefined bool
}

// Status is how a run ended.
type Status int

// The ways in which a run ends.
const (
	Unknown Status = iota // the interpreter cannot tell; see [Result.Reason]
	Clean                 // the entry function returned, with no fault
	Faulty                // the program has undefined behaviour; see [Result.Fault]
	Aborted               // abort, a trap, a non-zero exit or a failed assertion, with no fault before it
)

// Result is the outcome of a run.
type Result struct {
	Status Status
	// Output is what the runner would write to stdout up to the point of
	// stopping, with each memref's address as "base@ = ADDR". As in a pipe, the
	// entry's result comes before text that C's stdout has not flushed.
	Output string
	Fault  *Fault // if Faulty
	Reason string // if Unknown or Aborted
	// OutOfSteps says that the result is Unknown because MaxSteps was spent,
	// the output passed 16 MiB or the call depth ran away.
	OutOfSteps bool
	// NotLowered says that the result is Unknown because the module holds an op
	// outside the LLVM dialect, so that the runner would refuse it.
	NotLowered bool
	// UsesAddresses says that the program turned a pointer into an integer, other
	// than to align it. What it prints may then depend on where its buffers lie.
	UsesAddresses bool
	Steps         int64
	// Events holds the calls of probes in order, also when the run stops early.
	// Recording ends after 2^20 events or 64 MiB, and the run goes on.
	Events []Event
}

// Predictable reports whether the program is known to print Output on every run.
func (r Result) Predictable() bool { return r.Status == Clean && !r.UsesAddresses }

// FaultKind is a class of undefined behaviour. Its values are stable.
type FaultKind string

// The kinds of fault.
const (
	Shift         FaultKind = "shift"          // a shift by the width or more
	Division      FaultKind = "division"       // by zero, or of the least integer by -1
	Overflow      FaultKind = "overflow"       // a broken nsw, nuw, exact, disjoint or nneg flag
	Cast          FaultKind = "cast"           // a float that does not fit the integer it is cast to
	OutOfBounds   FaultKind = "out-of-bounds"  // an access outside a buffer or a vector
	UseAfterFree  FaultKind = "use-after-free" // also of a stack buffer after its function has returned
	DoubleFree    FaultKind = "double-free"
	InvalidFree   FaultKind = "invalid-free" // of a pointer that no allocator returned
	ReadOnly      FaultKind = "read-only"    // a write to a constant global
	Misaligned    FaultKind = "misaligned"   // an access that breaks the alignment it states
	Overlap       FaultKind = "overlap"      // a memcpy between ranges that partly overlap
	Uninitialised FaultKind = "uninitialised"
	Poison        FaultKind = "poison"      // poison of any other origin
	Unreachable   FaultKind = "unreachable" // llvm.unreachable, or a false assumption
)

// Fault is the first undefined behaviour of a run.
type Fault struct {
	Kind FaultKind
	Op   string // the LLVM op where it starts, such as "llvm.shl"
	// What reads on from the name of the user's op: "shifts an i32 by 32".
	What string
	At   mlirtext.Position // the first file position in that op's location; zero if none
	// Source is the name of the op at that position, for a caller to set who has the program as it was written.
	Source string
	// Use is set if the fault was deferred until a bad value was "printed",
	// "branched on", "used as an address", "used as a divisor" or "used as a size".
	Use   string
	UseAt mlirtext.Position
}

// Run interprets a module in generic form, normalised if it has resources. It never
// panics, does not change m, and is safe to call concurrently.
func Run(ctx context.Context, m *mlirtext.Module, opts Options) (result Result) {
	vm := newMachine(ctx, opts)
	defer func() { result = vm.result(recover()) }()
	vm.link(m)
	vm.runEntry()
	return result
}

// Observation is what was seen of one program on each side.
type Observation struct{ Baseline, Variant Result }
