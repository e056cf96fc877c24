package batch

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/mlirtext"
)

const (
	eventsFile = "events"
	// Recording ends after so many bytes, and the run with it.
	mostEventBytes = 96 << 20
)

// Observe runs a lowered program with its probes defined, and returns their calls as the interpreter would.
// Only an event without data is undefined, since the runner cannot tell. The status is unknown unless the program ends well.
func (r Runner) Observe(ctx context.Context, lowered string, probes map[string]sanitize.Probe) (sanitize.Result, error) {
	m, err := mlirtext.Parse("the lowered program", lowered)
	if err != nil {
		return sanitize.Result{}, err
	}
	m.Normalize()
	names := slices.Sorted(maps.Keys(probes))
	var definitions strings.Builder
	declared := m.Symbols()
	for name, signature := range libraryFunctions {
		if declared[name] == nil {
			fmt.Fprintf(&definitions, "llvm.func @%s%s\n", name, signature)
		}
	}
	fmt.Fprintf(&definitions, recorder, eventsFile, mostEventBytes)
	for id, name := range names {
		if declaration := declared[name]; declaration != nil {
			defineProbe(&definitions, id, declaration, probes[name])
		}
	}
	program := *m
	program.Body = &mlirtext.Block{}
	program.Body.Append(slices.DeleteFunc(m.Top().Ops, func(op *mlirtext.Op) bool { _, isProbe := probes[op.Symbol()]; return isProbe })...)
	text := program.String()
	command := r.command(definitions.String() + text)
	command.Executes = []string{text}
	// Memory that was never written then holds the same on both sides.
	command.Env, command.Collect = slices.Concat(command.Env, pipeline.ZeroedHeap()), []string{eventsFile}
	run, err := r.Pool.Run(ctx, command)
	result := sanitize.Result{Output: run.Stdout, Events: eventsIn([]byte(run.Files[eventsFile]), names)}
	if run.OK() {
		result.Status = sanitize.Clean
	}
	return result, err
}

// eventsIn reads records, each of which is the number of a probe and a length, as two i64, and then the data.
func eventsIn(data []byte, names []string) (events []sanitize.Event) {
	const header = 16
	for len(data) >= header {
		id, size := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
		data = data[header:]
		if id >= uint64(len(names)) || size > uint64(len(data)) {
			break
		}
		events = append(events, sanitize.Event{Probe: names[id], Data: data[:size:size], Undefined: size == 0})
		data = data[size:]
	}
	return events
}

var (
	parameterList = regexp.MustCompile(`\((.*)\)>$`)
	// wholeBytes matches the types that lie in memory as an event has them.
	wholeBytes = regexp.MustCompile(`^(?:i1|(?:vector<(\d+)x)?(?:i8|i16|i32|i64|f16|bf16|f32|f64)>?)$`)
)

// defineProbe writes a function that has the recorder take its argument. The event has no data if that is laid out in some other way.
func defineProbe(out *strings.Builder, id int, declaration *mlirtext.Op, probe sanitize.Probe) {
	var parameters []string
	types := mlirtext.Split(parameterList.FindStringSubmatch(declaration.Attr("function_type"))[1])
	for i, t := range types {
		if t == "ptr" || strings.HasPrefix(t, "array<") || strings.HasPrefix(t, "struct<") {
			t = "!llvm." + t
		}
		parameters = append(parameters, fmt.Sprintf("%%a%d: %s", i, t))
	}
	fmt.Fprintf(out, "llvm.func %s(%s) {\n", mlirtext.SymbolRef(declaration.Symbol()), strings.Join(parameters, ", "))
	defer out.WriteString("  llvm.return\n}\n")
	constant := func(name string, n int) { fmt.Fprintf(out, "  %%%s = llvm.mlir.constant(%d : i64) : i64\n", name, n) }
	const call = "  llvm.call @probe.record(%%id, %%digest, %s, %s, %%bytes, %s, %%shape) : (i64, i64, !llvm.ptr, i64, i64, i64, " +
		"!llvm.ptr) -> ()\n"
	constant("id", id)
	constant("zero", 0)
	constant("rank", probe.Rank)
	constant("room", 2*probe.Rank+1)
	if probe.Digest {
		constant("digest", 1)
	} else {
		constant("digest", 0)
	}
	out.WriteString("  %shape = llvm.alloca %room x i64 : (i64) -> !llvm.ptr\n")
	switch {
	case probe.Memref && len(types) == 3+2*probe.Rank:
		constant("bytes", probe.ElementBytes)
		for i := range 2 * probe.Rank {
			fmt.Fprintf(out, "  %%p%[1]d = llvm.getelementptr %%shape[%[1]d] : (!llvm.ptr) -> !llvm.ptr, i64\n  llvm.store %%a%[2]d, "+
				"%%p%[1]d : i64, !llvm.ptr\n", i, 3+i)
		}
		fmt.Fprintf(out, call, "%a1", "%a2", "%rank")
	case !probe.Memref && len(types) == 1 && wholeBytes.MatchString(types[0]):
		shape, _ := mlirtext.Type(types[0]).Shaped()
		constant("bytes", probe.ElementBytes*shape.Count())
		fmt.Fprintf(out,
			"  %%copy = llvm.alloca %%room x %[1]s : (i64) -> !llvm.ptr\n  llvm.store %%a0, %%copy : %[1]s, !llvm.ptr\n", types[0])
		fmt.Fprintf(out, call, "%copy", "%zero", "%zero")
	default:
		constant("bytes", 0)
		fmt.Fprintf(out, call, "%shape", "%zero", "%zero")
	}
}

var libraryFunctions = map[string]string{
	"fopen": "(!llvm.ptr, !llvm.ptr) -> !llvm.ptr", "fwrite": "(!llvm.ptr, i64, i64, !llvm.ptr) -> i64", "exit": "(i32)",
}

// recorder writes the elements of a strided array in row-major order, or a hash of them. Its shape holds the sizes and then the strides.
const recorder = `
llvm.mlir.global internal constant @probe.name("%s\00")
llvm.mlir.global internal constant @probe.mode("w\00")
llvm.mlir.global internal @probe.file(0 : i64) : i64
llvm.mlir.global internal @probe.room(%d : i64) : i64
llvm.func @probe.record(%%id: i64, %%digest: i64, %%base: !llvm.ptr, %%offset: i64, %%bytes: i64, %%rank: i64, %%shape: !llvm.ptr) {
  %%zero = llvm.mlir.constant(0 : i64) : i64
  %%one = llvm.mlir.constant(1 : i64) : i64
  %%eight = llvm.mlir.constant(8 : i64) : i64
  %%sixteen = llvm.mlir.constant(16 : i64) : i64
  %%prime = llvm.mlir.constant(1099511628211 : i64) : i64
  %%word = llvm.alloca %%eight x i64 : (i64) -> !llvm.ptr
  %%hashing = llvm.icmp "ne" %%digest, %%zero : i64
  %%fileAt = llvm.mlir.addressof @probe.file : !llvm.ptr
  %%known = llvm.load %%fileAt : !llvm.ptr -> i64
  %%isOpen = llvm.icmp "ne" %%known, %%zero : i64
  llvm.cond_br %%isOpen, ^count(%%zero, %%one : i64, i64), ^open
^open:
  %%name = llvm.mlir.addressof @probe.name : !llvm.ptr
  %%mode = llvm.mlir.addressof @probe.mode : !llvm.ptr
  %%opened = llvm.call @fopen(%%name, %%mode) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  llvm.store %%opened, %%fileAt : !llvm.ptr, !llvm.ptr
  llvm.br ^count(%%zero, %%one : i64, i64)
^count(%%dim: i64, %%count: i64):
  %%counted = llvm.icmp "eq" %%dim, %%rank : i64
  llvm.cond_br %%counted, ^header, ^multiply
^multiply:
  %%sizeAt = llvm.getelementptr %%shape[%%dim] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %%size = llvm.load %%sizeAt : !llvm.ptr -> i64
  %%product = llvm.mul %%count, %%size : i64
  %%nextDim = llvm.add %%dim, %%one : i64
  llvm.br ^count(%%nextDim, %%product : i64, i64)
^header:
  %%file = llvm.load %%fileAt : !llvm.ptr -> !llvm.ptr
  %%all = llvm.mul %%count, %%bytes : i64
  %%length = llvm.select %%hashing, %%eight, %%all : i1, i64
  %%roomAt = llvm.mlir.addressof @probe.room : !llvm.ptr
  %%room = llvm.load %%roomAt : !llvm.ptr -> i64
  %%perEvent = llvm.mlir.constant(256 : i64) : i64
  %%taken = llvm.add %%length, %%perEvent : i64
  %%left = llvm.sub %%room, %%taken : i64
  llvm.store %%left, %%roomAt : i64, !llvm.ptr
  %%full = llvm.icmp "slt" %%left, %%zero : i64
  llvm.cond_br %%full, ^stop, ^start
^stop:
  %%status = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%%status) : (i32) -> ()
  llvm.unreachable
^start:
  llvm.store %%id, %%word : i64, !llvm.ptr
  %%lengthAt = llvm.getelementptr %%word[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %%length, %%lengthAt : i64, !llvm.ptr
  %%0 = llvm.call @fwrite(%%word, %%sixteen, %%one, %%file) : (!llvm.ptr, i64, i64, !llvm.ptr) -> i64
  llvm.br ^element(%%zero, %%prime : i64, i64)
^element(%%n: i64, %%hash: i64):
  %%done = llvm.icmp "eq" %%n, %%count : i64
  llvm.cond_br %%done, ^end, ^place(%%rank, %%n, %%offset : i64, i64, i64)
^place(%%dims: i64, %%rest: i64, %%place: i64):
  %%placed = llvm.icmp "eq" %%dims, %%zero : i64
  llvm.cond_br %%placed, ^take, ^divide
^divide:
  %%last = llvm.sub %%dims, %%one : i64
  %%extentAt = llvm.getelementptr %%shape[%%last] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %%extent = llvm.load %%extentAt : !llvm.ptr -> i64
  %%strideAt = llvm.getelementptr %%extentAt[%%rank] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %%stride = llvm.load %%strideAt : !llvm.ptr -> i64
  %%index = llvm.urem %%rest, %%extent : i64
  %%outer = llvm.udiv %%rest, %%extent : i64
  %%step = llvm.mul %%index, %%stride : i64
  %%further = llvm.add %%place, %%step : i64
  llvm.br ^place(%%last, %%outer, %%further : i64, i64, i64)
^take:
  %%distance = llvm.mul %%place, %%bytes : i64
  %%at = llvm.getelementptr %%base[%%distance] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %%next = llvm.add %%n, %%one : i64
  llvm.cond_br %%hashing, ^mix(%%zero, %%hash : i64, i64), ^write
^write:
  %%1 = llvm.call @fwrite(%%at, %%bytes, %%one, %%file) : (!llvm.ptr, i64, i64, !llvm.ptr) -> i64
  llvm.br ^element(%%next, %%hash : i64, i64)
^mix(%%i: i64, %%soFar: i64):
  %%mixed = llvm.icmp "eq" %%i, %%bytes : i64
  llvm.cond_br %%mixed, ^element(%%next, %%soFar : i64, i64), ^byte
^byte:
  %%byteAt = llvm.getelementptr %%at[%%i] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %%byte = llvm.load %%byteAt : !llvm.ptr -> i8
  %%wide = llvm.zext %%byte : i8 to i64
  %%joined = llvm.xor %%soFar, %%wide : i64
  %%spread = llvm.mul %%joined, %%prime : i64
  %%nextByte = llvm.add %%i, %%one : i64
  llvm.br ^mix(%%nextByte, %%spread : i64, i64)
^end:
  llvm.cond_br %%hashing, ^sum, ^return
^sum:
  llvm.store %%hash, %%word : i64, !llvm.ptr
  %%2 = llvm.call @fwrite(%%word, %%eight, %%one, %%file) : (!llvm.ptr, i64, i64, !llvm.ptr) -> i64
  llvm.br ^return
^return:
  llvm.return
}
`
