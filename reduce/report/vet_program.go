package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/finding"
)

// harmlessFunction matches the external functions that a report's program may use.
var harmlessFunction = regexp.MustCompile(`^(?:` +
	// The runner's printing, and what lowering calls for copies and failed assertions.
	`(?:_mlir_ciface_)?(?:printMemref\w*|verifyMemRef\w*|print(?:[IUF]\d+|BF16|String|Open|Close|Comma|Newline|Flops))|` +
	`puts|putchar|abort|memrefCopy|mem(?:cpy|move|set)|` +
	// Allocation.
	`malloc|calloc|realloc|aligned_alloc|free|mlir(?:Aligned)?(?:Alloc|Free)|_mlir_memref_to_llvm_(?:alloc|aligned_alloc|free)|` +
	// libm.
	`(?:c?(?:a?(?:sin|cos|tan)h?|exp|log|pow|sqrt)|atan2|cabs|carg|cbrt|ceil|copysign|erfc?|exp(?:2|10|m1)|fabs|fdim|floor|fma|fmax|fmin|fmod|` +
	`frexp|hypot|ilogb|ldexp|[lt]gamma|log(?:2|10|1p|b)|l{0,2}(?:rint|round)|modf|nearbyint|nextafter|remainder|roundeven|scalbn|sincos|trunc)[fl]?` +
	`)$`)

var (
	// assembly matches the names of ops and attributes that hold assembly, in any dialect.
	assembly  = regexp.MustCompile(`(?:^|[._])(?:asm|inline_ptx)(?:$|[._])`)
	runsPass  = regexp.MustCompile(`^transform\..*(?:pass|pipeline)`)
	usesFiles = []string{"sparse_tensor.new", "sparse_tensor.out"}
	// With these kinds of linkage a definition elsewhere takes the place of the program's.
	yieldingLinkage = regexp.MustCompile(`available_externally|extern_weak|\.extern\b`)
	privateLinkage  = regexp.MustCompile(`<(?:internal|private)>`)
)

// vetProgram refuses a program, in generic form, that reaches beyond computing and printing.
// If it only does so once it runs, the error is a [finding.ErrUnsafeToRun].
func vetProgram(m *mlirtext.Module) error {
	if what := forbiddenToCompile(m); what != "" {
		return refusedProgram(what)
	}
	if what := forbiddenToRun(m); what != "" {
		return unsafeToRunError{refusedProgram(what)}
	}
	return nil
}

func refusedProgram(what string) error {
	return fmt.Errorf("refused the report's program, which %s; read it, and give --trust to run it all the same", what)
}

// unsafeToRunError marks a refusal without adding to its words.
type unsafeToRunError struct{ error }

func (unsafeToRunError) Unwrap() error { return finding.ErrUnsafeToRun }

// forbiddenToCompile names what would act inside mlir-opt.
func forbiddenToCompile(m *mlirtext.Module) string {
	for op := range m.Ops() {
		if name := mlirtext.Unquote(op.Name); runsPass.MatchString(name) {
			return "runs passes of its own (" + name + ")"
		}
		for text := range op.Texts() {
			if strings.Contains(text, "executable.object") || strings.Contains(text, "parameter.named") {
				return "has IREE load a file (" + op.Name + ")"
			}
		}
	}
	return ""
}

func forbiddenToRun(m *mlirtext.Module) string {
	// Symbol tables are not told apart, so a definition in one module does not excuse a declaration in another.
	external := map[string]string{}
	for op := range m.Ops() {
		if kind := externalKind(op); kind != "" {
			external[op.Symbol()] = kind
		}
	}
	for op := range m.Ops() {
		name := mlirtext.Unquote(op.Name)
		switch library := mlirtext.Unquote(op.Attr("library_call")); {
		case assembly.MatchString(name):
			return "has inline assembly (" + name + ")"
		case slices.Contains(usesFiles, name):
			return "reads or writes a file (" + name + ")"
		case library != "" && !harmlessFunction.MatchString(library):
			return "uses the external function " + mlirtext.SymbolRef(library)
		}
		for _, attr := range slices.Concat(op.Properties, op.Attributes) {
			if assembly.MatchString(mlirtext.Unquote(attr.Name)) {
				return "has inline assembly (" + attr.Name + ")"
			}
		}
		for symbol := range op.References() {
			if kind := external[symbol]; kind != "" {
				return "uses the external " + kind + " " + mlirtext.SymbolRef(symbol)
			}
		}
	}
	return ""
}

// externalKind returns "function" or "global" if an op declares one that is
// defined elsewhere and is not known to be harmless.
func externalKind(op *mlirtext.Op) string {
	if op.Symbol() == "" {
		return ""
	}
	function := op.HasAttr("function_type")
	// Any op may carry an attribute of any name, so only the op's own properties count.
	defined := !function && slices.ContainsFunc(op.Properties, func(p mlirtext.NamedAttr) bool { return p.Name == "value" || p.Name == "initial_value" })
	for block := range op.Blocks() {
		defined = defined || len(block.Ops) > 0
	}
	for _, attr := range slices.Concat(op.Properties, op.Attributes) {
		defined = defined && !yieldingLinkage.MatchString(attr.Value)
	}
	// LLVM gives a global that no other module can see a value of its own.
	private := slices.ContainsFunc(op.Properties, func(p mlirtext.NamedAttr) bool { return p.Name == "linkage" && privateLinkage.MatchString(p.Value) })
	switch {
	case defined || function && harmlessFunction.MatchString(op.Symbol()):
	case function:
		return "function"
	case strings.Contains(strings.ToLower(op.Name), "global") && !private:
		return "global"
	}
	return ""
}
