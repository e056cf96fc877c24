package sanitize_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/sanitize"
)

// program puts statements, which semicolons may separate, into the function that testdata/prelude.mlir opens.
func program(t *testing.T, body string) string {
	return readFile(t, "testdata", "prelude.mlir") + strings.ReplaceAll(body, ";", "\n") + "\nreturn\n}\n"
}

func runBody(t *testing.T, body string, opts sanitize.Options) sanitize.Result {
	t.Helper()
	return interpret(t, opt(t, newest, program(t, body), lowering...), opts)
}

const (
	printX   = "; vector.print %x : i32"
	badShift = "%p = arith.shli %one, %n32 : i32; "
	unset    = "%u = memref.load %fresh[%c0] : memref<4xi32>; "
	masks    = "%mask = vector.create_mask %c1 : vector<4xi1>; %all = vector.create_mask %c4 : vector<4xi1>; "
)

// In a body, «a|b» is a in the faulty program and b in its clean look-alike.
// Results are printed even where the fault is immediate, since lowering drops dead ops.
var faults = []struct {
	body     string
	kind     sanitize.FaultKind
	at, what string // at is part of the line that is blamed; a constant loses its line when it is hoisted
	use      string
	since    int // the first release that can express it
}{
	{
		body: "%x = arith.shli %one, «%n32|%n31» : i32" + printX,
		kind: sanitize.Shift,
		at:   "shli",
		what: "shifts an i32 by 32",
		use:  "printed",
	},
	{
		body: "%x = arith.shrsi %one, «%minus|%one» : i32" + printX,
		kind: sanitize.Shift,
		at:   "shrsi",
		what: "shifts an i32 by -1",
		use:  "printed",
	},
	{
		body: "%w = arith.extsi %one : i32 to i128; %n = arith.constant «128|127» : i128; %s = arith.shli %w, %n : " +
			"i128; %x = arith.trunci %s : i128 to i32" + printX,
		kind: sanitize.Shift, at: "shli", what: "shifts an i128 by 128", use: "printed",
	},
	{body: badShift + "%x = arith.select «%true|%false», %p, %one : i32" + printX, kind: sanitize.Shift, at: "shli", use: "printed"},
	{body: badShift + "%x = arith.andi «%p|%one», %zero : i32" + printX, kind: sanitize.Shift, at: "shli", use: "printed"},
	{body: badShift + "%x = arith.divui %one, «%p|%n32» : i32" + printX, kind: sanitize.Shift, at: "shli", use: "used as a divisor"},
	{
		body: badShift + "%c = arith.cmpi eq, %p, %one : i32; scf.if «%c|%true» { vector.print %one : i32 }",
		kind: sanitize.Shift, at: "shli", use: "branched on",
	},
	{
		body: badShift + "%i = arith.index_cast %p : i32 to index; memref.store %one, %full[«%i|%c0»] : memref<4xi32>",
		kind: sanitize.Shift, at: "shli", use: "used as an address",
	},
	{
		body: badShift +
			"%i = arith.index_cast %p : i32 to index; %m = memref.alloc(«%i|%c1») : memref<?xi32>; memref.dealloc %m : memref<?xi32>",
		kind: sanitize.Shift, at: "shli", use: "used as a size",
	},
	{
		body: badShift + "memref.store %p, %full[%c1] : memref<4xi32>; memref.copy %full, %fresh : memref<4xi32> to memref<4xi32>;" +
			"%x = memref.load %fresh[«%c1|%c0»] : memref<4xi32>" + printX,
		kind: sanitize.Shift, at: "shli", use: "printed",
	},

	{body: "%x = arith.remui %one, «%zero|%one» : i32" + printX, kind: sanitize.Division, at: "remui", what: "divides an i32 by zero"},
	{
		body: "%x = arith.«divsi|divui» %least, %minus : i32" + printX,
		kind: sanitize.Division,
		at:   "divsi",
		what: "divides the least i32 by -1",
	},

	{body: "%x = arith.addi %least, %minus «overflow<nsw>|» : i32" + printX, kind: sanitize.Overflow, at: "addi", use: "printed"},
	{body: "%x = arith.addi %one, %minus overflow<«nuw|nsw»> : i32" + printX, kind: sanitize.Overflow, at: "addi", use: "printed"},
	{body: "%x = arith.muli %least, «%n32|%one» overflow<nsw, nuw> : i32" + printX, kind: sanitize.Overflow, at: "muli", use: "printed"},
	{body: "%x = llvm.udiv exact «%n31|%n32», %n32 : i32" + printX, kind: sanitize.Overflow, at: "udiv", use: "printed", since: 20},
	{body: "%x = llvm.or disjoint «%n31|%n32», %one : i32" + printX, kind: sanitize.Overflow, at: "llvm.or", use: "printed", since: 20},
	{body: "%x = llvm.zext nneg «%true|%false» : i1 to i32" + printX, kind: sanitize.Overflow, at: "zext", use: "printed", since: 20},

	{
		body: "%x = arith.«fptosi|fptoui» %big : f32 to i32" + printX,
		kind: sanitize.Cast, at: "fptosi", what: "converts 3000000000 to an i32, which cannot hold it", use: "printed",
	},

	{
		body: "%x = memref.load %full[«%c4|%c1»] : memref<4xi32>" + printX,
		kind: sanitize.OutOfBounds, at: "%x =", what: "reads 4 bytes past the end of a buffer of 16 bytes",
	},
	{
		body: "%i = arith.subi «%c0|%c1», %c1 : index; %v = vector.load %full[%i] : memref<4xi32>, vector<2xi32>; " +
			"vector.print %v : vector<2xi32>",
		kind: sanitize.OutOfBounds, at: "%v =", what: "reads 4 bytes before the start of a buffer of 16 bytes",
	},
	{
		body: "%i = arith.constant «68719476736|3» : index; memref.store %one, %full[%i] : memref<4xi32>",
		kind: sanitize.OutOfBounds, at: "memref.store",
	},
	{
		body: "%m = memref.alloc() : memref<4xvector<8xi32>>; %v = vector.broadcast %one : i32 to vector<8xi32>;" +
			"memref.store %v, %m[«%c4|%c1»] : memref<4xvector<8xi32>>",
		kind: sanitize.OutOfBounds, at: "memref.store", what: "writes 32 bytes past the end of a buffer of 128 bytes",
	},
	{
		body: "%box = memref.alloca() : memref<memref<4xi32>>; memref.store %full, %box[] : memref<memref<4xi32>>;" +
			"%m = memref.load %box[] : memref<memref<4xi32>>; %x = memref.load %m[«%c4|%c1»] : memref<4xi32>" + printX,
		kind: sanitize.OutOfBounds, at: "%x =",
	},
	{
		body: masks +
			"%v = vector.maskedload %full[%c1], «%all|%mask», %zeros : memref<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>;" +
			"vector.print %v : vector<4xi32>",
		kind: sanitize.OutOfBounds, at: "maskedload",
	},
	{
		body: masks + "vector.maskedstore %full[%c1], «%all|%mask», %zeros : memref<4xi32>, vector<4xi1>, vector<4xi32>",
		kind: sanitize.OutOfBounds, at: "maskedstore", what: "writes 4 bytes past the end of a buffer of 16 bytes",
	},
	{
		body: masks + "%at = arith.constant dense<[0, 9, 1, 2]> : vector<4xi32>;" +
			"vector.scatter %full[%c0][%at], «%all|%mask», %zeros : memref<4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>",
		kind: sanitize.OutOfBounds, at: "scatter",
	},
	{
		body: "%x = llvm.extractelement %zeros[«%n32|%one» : i32] : vector<4xi32>" + printX,
		kind: sanitize.OutOfBounds, at: "extractelement", what: "uses lane 32 of a vector<4xi32>", use: "printed",
	},
	{
		body: "%m = memref.subview %full[0][«%c0|%c1»][1] : memref<4xi32> to memref<?xi32, strided<[1]>>;" +
			"%r = memref.cast %m : memref<?xi32, strided<[1]>> to memref<*xi32>; call @printMemrefI32(%r) : (memref<*xi32>) -> ()",
		kind: sanitize.OutOfBounds, at: "call @printMemrefI32",
	},

	{
		body: "memref.dealloc «%full|%fresh» : memref<4xi32>; %x = memref.load %full[%c0] : memref<4xi32>" + printX,
		kind: sanitize.UseAfterFree, at: "%x =", what: "reads a buffer that was freed",
	},
	{
		body: "%m = call @«onStack|onHeap»() : () -> memref<i32>; memref.store %one, %m[] : memref<i32>",
		kind: sanitize.UseAfterFree,
		at:   "memref.store",
	},
	{
		body: "memref.dealloc «%full|%fresh» : memref<4xi32>; memref.dealloc  %full : memref<4xi32>",
		kind: sanitize.DoubleFree,
		at:   "dealloc  ",
	},
	{body: "%m = memref.«alloca|alloc»() : memref<i32>; memref.dealloc %m : memref<i32>", kind: sanitize.InvalidFree, at: "dealloc"},
	{
		body: "%m = memref.get_global @«fixed|variable» : memref<2xi32>; memref.store %one, %m[%c0] : memref<2xi32>",
		kind: sanitize.ReadOnly, at: "memref.store", what: "writes to the constant @fixed",
	},
	{
		body: "%p = llvm.alloca %n32 x i32 : (i32) -> !llvm.ptr; %q = llvm.getelementptr %p[«1|4»] : (!llvm.ptr) -> !llvm.ptr, i32;" +
			"llvm.store %zeros, %q : vector<4xi32>, !llvm.ptr",
		kind: sanitize.Misaligned, at: "llvm.store",
	},
	{
		body: "%p = llvm.alloca %n32 x i32 : (i32) -> !llvm.ptr; %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32;" +
			`"llvm.intr.«memcpy|memmove»"(%p, %q, %n32) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()`,
		kind: sanitize.Overlap, at: "memcpy",
	},

	{
		body: "%x = memref.load «%fresh|%full»[%c0] : memref<4xi32>" + printX,
		kind: sanitize.Uninitialised, at: "%x =", what: "reads memory that was never written", use: "printed",
	},
	{body: unset + "%x = arith.andi %u, «%one|%zero» : i32" + printX, kind: sanitize.Uninitialised, at: "%u =", use: "printed"},
	{body: unset + "%x = arith.ori %u, «%one|%minus» : i32" + printX, kind: sanitize.Uninitialised, at: "%u =", use: "printed"},
	{
		body: unset + "%c = arith.trunci %u : i32 to i1; %s = arith.select %c, %one, «%zero|%n31» : i32; %x = arith.andi %s, %one : i32" +
			printX,
		kind: sanitize.Uninitialised, at: "%u =", use: "printed",
	},
	{body: unset + "%x = arith.muli %u, «%one|%zero» : i32" + printX, kind: sanitize.Uninitialised, at: "%u =", use: "printed"},
	{
		body: unset + "%half = arith.andi %u, «%n31|%n32» : i32; memref.store %half, %full[%c0] : memref<4xi32>;" +
			"%v = memref.load %full[%c0] : memref<4xi32>; %x = arith.andi %v, %one : i32" + printX,
		kind: sanitize.Uninitialised, at: "%u =", use: "printed",
	},
	{
		body: "memref.store %one, %fresh[%c0] : memref<4xi32>; %v = vector.load %fresh[%c0] : memref<4xi32>, vector<4xi32>;" +
			"%w = arith.addi %v, %v : vector<4xi32>; %b = vector.bitcast %w : vector<4xi32> to vector<8xi16>;" +
			"%x = vector.extract %b[«2|1»] : i16 from vector<8xi16>; vector.print %x : i16",
		kind: sanitize.Uninitialised, at: "%v =", use: "printed",
	},
	{
		body: "%m = memref.get_global @«blank|fixed» : memref<2xi32>; %x = memref.load %m[%c0] : memref<2xi32>" + printX,
		kind: sanitize.Uninitialised, at: "%x =", use: "printed",
	},
	{
		body: "memref.copy «%fresh, %full|%full, %fresh» : memref<4xi32> to memref<4xi32>;" +
			"%r = memref.cast %full : memref<4xi32> to memref<*xi32>; call @printMemrefI32(%r) : (memref<*xi32>) -> ()",
		kind: sanitize.Uninitialised, at: "%fresh =", what: "allocates memory that is never written", use: "printed",
	},
	{
		body: "%m = memref.alloca() : memref<i16>; %h = arith.trunci %one : i32 to i16; «|memref.store %h, %m[] : memref<i16>»;" +
			"%r = memref.cast %m : memref<i16> to memref<*xi16>; call @printMemrefI16(%r) : (memref<*xi16>) -> ()",
		kind: sanitize.Uninitialised, at: "alloca() : memref<i16>", use: "printed",
	},
	{
		body: "%u = llvm.mlir.undef : i32; %x = arith.select «%true|%false», %u, %one : i32" + printX,
		kind: sanitize.Uninitialised, use: "printed",
	},

	{
		body: "%p = llvm.mlir.poison : vector<2xi32>; %v = llvm.insertelement %one, %p[%zero : i32] : vector<2xi32>;" +
			"%x = llvm.extractelement %v[«%one|%zero» : i32] : vector<2xi32>" + printX,
		kind: sanitize.Poison, what: "gives poison", use: "printed",
	},
	{
		body: "%n = arith.negf %big : f32; %x = math.sqrt «%n|%big» fastmath<nnan> : f32; vector.print %x : f32",
		kind: sanitize.Poison, at: "sqrt", use: "printed",
	},
	{body: "%x = math.exp %big fastmath<«fast|nnan»> : f32; vector.print %x : f32", kind: sanitize.Poison, at: "math.exp", use: "printed"},
	{
		body: `%x = "llvm.intr.ctlz"(%zero) <{is_zero_poison = «true|false»}> : (i32) -> i32` + printX,
		kind: sanitize.Poison, at: "ctlz", what: "is not defined for 0", use: "printed",
	},

	{
		body:  `"llvm.intr.assume"(«%false|%true») <{op_bundle_sizes = array<i32>}> : (i1) -> ()`,
		kind:  sanitize.Unreachable,
		at:    "assume",
		since: 20,
	},
	{body: "cf.cond_br «%true|%false», ^never, ^on; ^never: llvm.unreachable; ^on:", kind: sanitize.Unreachable, at: "unreachable"},
}

var alternatives = regexp.MustCompile(`«([^|]*)\|([^»]*)»`)

func TestFaultsAndTheirLookAlikes(t *testing.T) {
	for _, tc := range faults {
		t.Run(string(tc.kind), func(t *testing.T) {
			t.Parallel()
			t.Log(tc.body)
			requireClean(t, runBody(t, alternatives.ReplaceAllString(tc.body, "$2"), sanitize.Options{}))
			source := program(t, alternatives.ReplaceAllString(tc.body, "$1"))
			lines := strings.Split(source, "\n")
			for _, release := range []int{max(oldest, tc.since), newest} {
				result := interpret(t, opt(t, release, source, lowering...), sanitize.Options{})
				require.Equal(t, sanitize.Faulty, result.Status, "release %d: %s", release, result.Reason)
				fault := result.Fault
				assert.Equal(t, tc.kind, fault.Kind)
				if tc.at != "" {
					require.NotZero(t, fault.At)
					assert.Contains(t, lines[fault.At.Line-1], tc.at)
				}
				assert.Equal(t, tc.use, fault.Use)
				if tc.what != "" {
					assert.Equal(t, tc.what, fault.What)
				}
				if tc.use == "printed" {
					assert.Equal(t, slices.Index(lines, "return"), fault.UseAt.Line, "the last statement prints")
				}
			}
		})
	}
}

func TestRunsThatEndWithoutAVerdict(t *testing.T) {
	const vscale = `%v = "llvm.intr.vscale"() : () -> i64; vector.print %v : i64`
	tests := map[string]struct {
		body string
		want sanitize.Result // Reason is part of the reason
	}{
		"assertion": {`cf.assert %false, "no"`, sanitize.Result{Status: sanitize.Aborted, Reason: "aborts", Output: "no\n"}},
		"trap":      {`"llvm.intr.trap"() : () -> ()`, sanitize.Result{Status: sanitize.Aborted, Reason: "traps"}},
		"exit 1":    {"llvm.call @exit(%one) : (i32) -> ()", sanitize.Result{Status: sanitize.Aborted, Reason: "status 1"}},
		"exit 0":    {"llvm.call @exit(%zero) : (i32) -> (); vector.print %one : i32", sanitize.Result{Status: sanitize.Clean}},
		"clock":     {"%t = call @rtclock() : () -> f64", sanitize.Result{Reason: "not deterministic"}},
		"function": {
			"vector.print %one : i32; call @missing() : () -> ()", sanitize.Result{Reason: "@missing is not interpreted", Output: "1\n"},
		},
		"op":         {vscale, sanitize.Result{Reason: "the op llvm.intr.vscale is not interpreted"}},
		"op not run": {"scf.if %false {" + vscale + "}", sanitize.Result{Status: sanitize.Clean}},
		"type": {
			"%x = arith.extf %big : f32 to f80; %y = arith.fptoui %x : f80 to i32; vector.print %y : i32",
			sanitize.Result{Reason: "not interpreted"},
		},
		"freeze": {badShift + "%x = llvm.freeze %p : i32" + printX, sanitize.Result{Reason: "cannot be predicted"}},
		"freeze gone": {
			badShift + "%f = llvm.freeze %p : i32; %x = arith.andi %f, %zero : i32" + printX,
			sanitize.Result{Status: sanitize.Clean, Output: "0\n"},
		},
		"address": {
			"%x = memref.extract_aligned_pointer_as_index %full : memref<4xi32> -> index; vector.print %x : index",
			sanitize.Result{Reason: "prints an address", UsesAddresses: true},
		},
		"memory": {
			"%m = memref.alloc() : memref<100000000xi32>; memref.store %one, %m[%c0] : memref<100000000xi32>",
			sanitize.Result{Reason: "MiB of memory"},
		},
		"memory not used": {
			"%m = memref.alloc() : memref<100000000xi32>; memref.dealloc %m : memref<100000000xi32>",
			sanitize.Result{Status: sanitize.Clean},
		},
		"stack": {
			"%m = memref.alloca() : memref<10000000xi32>; memref.store %one, %m[%c0] : memref<10000000xi32>",
			sanitize.Result{Reason: "MiB of stack"},
		},
		"loop":      {"cf.br ^loop; ^loop: cf.br ^loop; ^after:", sanitize.Result{Reason: "steps", OutOfSteps: true}},
		"recursion": {"call @forever() : () -> ()", sanitize.Result{Reason: "deep", OutOfSteps: true}},
		"not lowered": {
			"scf.if %false { linalg.fill ins(%one : i32) outs(%full : memref<4xi32>) }",
			sanitize.Result{Reason: "not lowered", NotLowered: true},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := runBody(t, tc.body, sanitize.Options{MaxSteps: 1_000_000})
			assert.Contains(t, got.Reason, tc.want.Reason)
			got.Reason, got.Steps = tc.want.Reason, 0
			assert.Equal(t, tc.want, got)
		})
	}
}
