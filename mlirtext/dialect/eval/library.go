package eval

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// This file has the functions of the runner's libraries and of libc.

var textPrinters = map[string]string{"printNewline": "\n", "printComma": ", ", "printOpen": "( ", "printClose": " )"}

// scalarPrinters has the type that each function takes, and the type that it prints those bits as.
var scalarPrinters = map[string]struct{ takes, prints mlirtext.Type }{
	"printI64": {"i64", "i64"}, "printU64": {"i64", "ui64"},
	"printF16": {"i16", "f16"}, "printBF16": {"i16", "bf16"}, "printF32": {"f32", "f32"}, "printF64": {"f64", "f64"},
}

var (
	memrefPrinter = regexp.MustCompile(`^printMemref(?:(\d)d)?(\w+)$`)
	// printedElements has the type that each suffix of such a function stands for.
	printedElements = map[string]mlirtext.Type{
		"I8": "i8", "I16": "i16", "I32": "i32", "I64": "i64", "Ind": "ui64",
		"F16": "f16", "BF16": "bf16", "F32": "f32", "F64": "f64", "C32": "complex<f32>", "C64": "complex<f64>",
	}
)

// unpredictable lists functions that print nothing to stdout and change nothing that a program can see but by their results.
var unpredictable = strings.Fields("rtclock nanoTime _mlir_ciface_nanoTime clock printFlops getpid getppid rand random srand " +
	"srandom drand48 sleep usleep")

// mathNames has the ops of math that the C library has under other names.
var mathNames = map[string]string{"fabs": "absf", "pow": "powf"}

func callLibrary(n *node, name string) {
	if text, ok := textPrinters[name]; ok {
		n.m.print(text)
		return
	}
	if printer, ok := scalarPrinters[name]; ok {
		printWith(n, name, n.m.numberOf(printer.takes), n.m.numberOf(printer.prints))
		return
	}
	switch match := memrefPrinter.FindStringSubmatch(name); {
	case match != nil && printedElements[match[2]] != "":
		printMemrefWith(n, name, match[1], n.m.numberOf(printedElements[match[2]]))
	case slices.Contains(unpredictable, name):
		result := value{cell: n.opaque("it uses the result of @" + name + ", which cannot be predicted")}
		n.set(slices.Repeat([]value{result}, len(n.results))...)
	case name == "abort", name == "exit" && len(n.operands) == 1 && uint8(n.intArg(0, branchedOn)) != 0:
		panic(Result{Status: Aborted, Reason: "the program calls @" + name})
	case name == "exit" && len(n.operands) == 1:
		panic(Result{Status: Clean})
	case mathFunction(n, name) != nil:
		mathFunction(n, name)(n)
	default:
		n.cannotFollow("there are no rules for the function @%s", name)
	}
}

// mathFunction returns the rule of the op that a function of libm stands for, or nil.
func mathFunction(n *node, name string) rule {
	if len(n.results) != 1 || len(n.operands) == 0 || !n.to.Float || n.to.Bits < 32 {
		return nil
	}
	for _, v := range n.Operands {
		if v.Type != n.to.name {
			return nil
		}
	}
	if n.to.Bits == 32 {
		var isSingle bool
		name, isSingle = strings.CutSuffix(name, "f")
		if !isSingle {
			return nil
		}
	}
	if other := mathNames[name]; other != "" {
		name = other
	}
	return rules["math."+name]
}

func wrongSignature(n *node, name, takes string) {
	var declared []string
	for _, v := range n.Operands {
		declared = append(declared, string(v.Type))
	}
	n.fail(Signature, "gives (%s) to @%s, but the runner's function takes %s", strings.Join(declared, ", "), name, takes)
}

func printWith(n *node, name string, takes, prints number) {
	if len(n.operands) != 1 || isAggregate(n.Operands[0].Type) || n.from.Bits != takes.Bits || n.from.format != takes.format {
		wrongSignature(n, name, "an "+string(takes.name))
	}
	n.printElement(n.arg(0).cell, prints)
}

// printMemrefWith takes the rank in the function's name, which is empty if it takes an unranked memref.
func printMemrefWith(n *node, name, rank string, t number) {
	title, takes := "Unranked Memref", "an unranked memref of "+string(t.name)
	if rank != "" {
		title, takes = "Memref", fmt.Sprintf("a memref of %s with rank %s", t.name, rank)
	}
	if len(n.operands) != 1 {
		wrongSignature(n, name, takes)
	}
	shape := n.shapeOf(n.Operands[0])
	hasRank := rank == "" && shape.Unranked || !shape.Unranked && rank == fmt.Sprint(len(shape.Dims))
	switch isArray := shape.Kind == "memref" || shape.Kind == "tensor"; {
	case !isArray || n.from.name == "" || n.arg(0).array == nil || lanesOf(shape) != 1:
		n.cannotFollow("there are no rules for the function @%s on %s", name, n.Operands[0].Type)
	case !hasRank || t.size != n.from.size:
		wrongSignature(n, name, takes)
	case t.Bits != n.from.Bits || t.isComplex() != n.from.isComplex(): // such as the unused bits of an i1
		n.cannotFollow("there are no rules for the function @%s on %s", name, n.Operands[0].Type)
	}
	printMemref(n, title, t)
}
