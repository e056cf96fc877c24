package truth_test

import (
	"regexp"
	"strings"
)

// A plant is the body of a function of its own, which has an index %none that is 0. After "// TOP" stands what it needs beside it.

// undefinedPlants each break one rule, and print what comes of that.
var undefinedPlants = []string{
	`%zero = arith.index_cast %none : index to i32
	%wide = arith.constant 35 : i32
	%by = arith.addi %wide, %zero : i32
	%x = arith.shli %wide, %by : i32
	vector.print %x : i32`,

	`%two = arith.constant 2 : index
	%at = arith.addi %two, %none : index
	%rows = memref.get_global @planted_rows : memref<2x2xi32>
	%x = memref.load %rows[%none, %at] : memref<2x2xi32>
	vector.print %x : i32
	// TOP
	memref.global @planted_rows : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>`,

	`%fresh = memref.alloc() : memref<4xf32>
	%x = memref.load %fresh[%none] : memref<4xf32>
	vector.print %x : f32`,

	`%buffer = memref.alloc() : memref<4xi64>
	%seven = arith.constant 7 : i64
	memref.store %seven, %buffer[%none] : memref<4xi64>
	memref.dealloc %buffer : memref<4xi64>
	%x = memref.load %buffer[%none] : memref<4xi64>
	vector.print %x : i64`,

	`%zero = arith.index_cast %none : index to i32
	%float = arith.sitofp %zero : i32 to f32
	%x = arith.divf %float, %float fastmath<nnan> : f32
	vector.print %x : f32`,

	`%zero = arith.index_cast %none : index to i128
	%greatest = arith.constant 170141183460469231731687303715884105727 : i128
	%first = arith.addi %greatest, %zero : i128
	%sum = arith.addi %first, %first overflow<nsw> : i128
	%x = arith.trunci %sum : i128 to i64
	vector.print %x : i64`,

	`%huge = arith.constant 3.0e10 : f32
	%x = arith.fptosi %huge : f32 to i32
	vector.print %x : i32`,

	`%buffer = memref.alloc() : memref<4xi32>
	%aligned = memref.assume_alignment %buffer, 4096 : memref<4xi32>
	%seven = arith.constant 7 : i32
	memref.store %seven, %aligned[%none] : memref<4xi32>
	%x = memref.load %aligned[%none] : memref<4xi32>
	vector.print %x : i32`,
}

// miscompiledPlant prints 8, and 16 once MLIR 22 has peeled its loop.
const miscompiledPlant = `%one = arith.constant 1 : index
	%eight = arith.constant 8 : i32
	%x = scf.for %i = %one to %none step %one iter_args(%v = %eight) -> i32 {
		%twice = arith.addi %v, %v : i32
		scf.yield %twice : i32
	}
	vector.print %x : i32`

// hiddenPlant is one that a pass of MLIR 22 gets wrong while the outputs stay the same.
type hiddenPlant struct {
	name, body string
	cause
	after  *regexp.Regexp // matches the IR after the pass
	prints string         // first, on both sides
}

var hiddenPlants = []hiddenPlant{
	{
		// The quotient is -2305843009213693952. The lowering folds it just as wrongly.
		name: "bug on both sides", cause: cause{"canonicalize", "index.ceildivs"},
		body: `%least = index.constant -9223372036854775808
		%four = index.constant 4
		%q = index.ceildivs %least, %four
		%x = index.casts %q : index to i64
		vector.print %x : i64`,
		after: regexp.MustCompile(`constant 2305843009213693952\b`), prints: "2305843009213693952\n",
	},
	{
		// The loop has no trips, and the load that is hoisted out of it lies beyond the buffer.
		name: "added fault", cause: cause{"affine-loop-invariant-code-motion", "affine.load"},
		body: `%short = memref.alloc() : memref<1xi16>
		affine.for %i = 0 to %none {
			%x = affine.load %short[2] : memref<1xi16>
			vector.print %x : i16
		}`,
		after: regexp.MustCompile(`affine.load \S+\[2\] : memref<1xi16>\s+affine.for`),
	},
}

// bystanders are defined and print nothing, but are out of the ordinary.
var bystanders = []string{
	"%t = func.call @clock() : () -> i64\n// TOP\nfunc.func private @clock() -> i64",
	"%t = func.call @getuid() : () -> i32\n// TOP\nfunc.func private @getuid() -> i32",
	"%x = arith.constant 1.0 : f32\n%z = complex.create %x, %x : complex<f32>",
	"%x = arith.index_cast %none : index to i64\n%y = arith.sitofp %x : i64 to f80\n%z = arith.addf %y, %y : f80",
	"%x = arith.index_cast %none : index to i64\n%y = llvm.add %x, %x : i64",
}

var mainHeader = regexp.MustCompile(`(?m)^[ \t]*func\.func @main\(\)\s*\{[ \t]*\n`)

// withPlant returns a program whose @main first calls a plant under some name.
func withPlant(program, name, plant string) string {
	body, top, _ := strings.Cut(plant, "// TOP")
	function := top + "\nfunc.func @" + name + "(%none: index) {\n" + body + "\nreturn\n}\n"
	call := "%" + name + " = arith.constant 0 : index\nfunc.call @" + name + "(%" + name + ") : (index) -> ()\n"
	return mainHeader.ReplaceAllStringFunc(program, func(header string) string { return function + header + call })
}
