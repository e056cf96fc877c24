package issue

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/internal/source"
	"mlir-reduce-diff/reduce/task"
)

// harmlessFunction matches the external functions that a report's program may use.
var harmlessFunction = regexp.MustCompile(`^(?:` +
	// The runner's printing, and what lowering calls for copies and failed assertions.
	`(?:_mlir_ciface_)?(?:printMemref\w*|verifyMemRef\w*|print(?:[IUF]\d+|BF16|String|Open|Close|Comma|Newline|Flops))|` +
	`puts|putchar|abort|memrefCopy|mem(?:cpy|move|set)|` +
	// Allocation.
	`malloc|calloc|realloc|aligned_alloc|free|mlir(?:Aligned)?(?:Alloc|Free)|_mlir_memref_to_llvm_(?:alloc|aligned_alloc|free)|` +
	// libm.
	`(?:c?(?:a?(?:sin|cos|tan)h?|exp|log|pow|sqrt)|atan2|cabs|carg|cbrt|ceil|copysign|erfc?|exp(?:2|10|m1)|fabs|fdim|floor|fma|fmax|` +
	`fmin|fmod|` +
	`frexp|hypot|ilogb|ldexp|[lt]gamma|log(?:2|10|1p|b)|l{0,2}(?:rint|round)|modf|nearbyint|nextafter|remainder|roundeven|scalbn|sincos|` +
	`trunc)[fl]?` +
	`)$`)

var (
	// assembly matches the names of ops and attributes that hold assembly, in any dialect.
	assembly          = regexp.MustCompile(`(?:^|[._])(?:asm|inline_ptx)(?:$|[._])`)
	assemblyAttribute = regexp.MustCompile(`[._]asm\s*=`)
	runsPass          = regexp.MustCompile(`^transform\..*(?:pass|pipeline)`)
	usesFiles         = []string{"sparse_tensor.new", "sparse_tensor.out"}
	// With these kinds of linkage a definition elsewhere takes the place of the program's.
	yieldingLinkage = regexp.MustCompile(`available_externally|extern_weak|\.extern\b`)
	privateLinkage  = regexp.MustCompile(`<(?:internal|private)>`)
)

// vetProgram refuses a program, in generic form, that reaches beyond computing and printing.
// If it only does so once it runs, the error is a [task.ErrUnsafeToRun].
func vetProgram(m *mlirtext.Module) error {
	if what := forbiddenToCompile(m); what != "" {
		return refusedProgram(what)
	}
	if what := forbiddenToRun(m, harmlessFunction.MatchString); what != "" {
		return unsafeToRunError{refusedProgram(what)}
	}
	return nil
}

// supportFunction matches what lowerings call in the runner's libraries and the compiler's, but for the sparse functions that use files.
var supportFunction = regexp.MustCompile(`^(?:_mlir_ciface_)?(?:mlirAsyncRuntime[A-Za-z]+|_mlir_apfloat_\w+|__(?:trunc|extend)[a-z]{4}2|` +
	`__(?:mul|div)[sd]c3|` +
	`(?:new|del)SparseTensor|sparse(?:Values|Positions|Coordinates|CoordinatesBuffer|LvlSize|DimSize)[A-Z\d]*|` +
	`(?:lexInsert|expInsert|stdSort)[A-Z\d]*|endLexInsert)$`)

// vetLowered refuses what a runner is about to be given, as mlir-opt prints it in either form. Passes may have made it call anything.
func vetLowered(lowered string) error {
	m, err := mlirtext.Parse("what the runner is given", lowered)
	if err != nil {
		return refusedProgram("cannot be checked once it is lowered (" + err.Error() + ")")
	}
	isHarmless := func(name string) bool { return harmlessFunction.MatchString(name) || supportFunction.MatchString(name) }
	if what := forbiddenToRun(m, isHarmless); what != "" {
		return refusedProgram(what + " once it is lowered")
	}
	return nil
}

func refusedProgram(what string) error {
	return fmt.Errorf("refused the report's program, which %s; read it, and give --trust to run it all the same", what)
}

// unsafeToRunError marks a refusal without adding to its words.
type unsafeToRunError struct{ error }

func (unsafeToRunError) Unwrap() error { return task.ErrUnsafeToRun }

// forbiddenToCompile names what would act inside mlir-opt.
func forbiddenToCompile(m *mlirtext.Module) string {
	for op := range m.Ops() {
		if name := mlirtext.Unquote(op.Name); runsPass.MatchString(name) {
			return "runs passes of its own (" + name + ")"
		}
		for text := range op.Texts() {
			if product, loads := loadsFile(text); loads {
				return fmt.Sprintf("has %s load a file (%s)", product, op.Name)
			}
		}
		if path := pathIn(op); path != "" {
			return fmt.Sprintf("names the path %q (%s)", clip(path), op.Name)
		}
	}
	return ""
}

var (
	// leavesDirectory matches a path that does not stay in the private directory, also after a key, as in out=/x.
	leavesDirectory = regexp.MustCompile(`(?:^|[\s=@,:;])(?:/[^/\s]|~/)|^//+\w|(?:^|[\s=@,:;/])\.\.(?:/|$)`)
	// textAttribute matches the names under which a string is known to be data or a name. A tool may take any other for a file.
	textAttribute = regexp.MustCompile(`^(value|msg|message|format|stringLiteral|include|llvm\.ident|llvm\.commandline|(\w+\.)?\w+_name)$`)
	debugInfo     = regexp.MustCompile(`^(loc\(|#llvm\.di_)`)
)

// pathIn returns a string among an op's attributes and types that could lead a tool out of its directory, or "".
func pathIn(op *mlirtext.Op) (path string) {
	var known []string
	for _, attr := range slices.Concat(op.Properties, op.Attributes) {
		// A schedule can make any attribute of its own values.
		if textAttribute.MatchString(attr.Name) && strings.HasPrefix(attr.Value, `"`) && op.Dialect() != "transform" {
			known = append(known, attr.Value)
		}
	}
	for text := range op.Texts() {
		if !strings.Contains(text, `"`) || debugInfo.MatchString(text) {
			continue
		}
		if i := slices.Index(known, text); i >= 0 {
			known = slices.Delete(known, i, i+1) // another attribute may have the same value
			continue
		}
		source.Rewrite(text, func(kind source.Kind, part string) string {
			if content := mlirtext.Unquote(part); kind == source.String && leavesDirectory.MatchString(content) {
				path = content
			}
			return ""
		})
	}
	return path
}

func forbiddenToRun(m *mlirtext.Module, isHarmless func(function string) bool) string {
	// Symbol tables are not told apart, so a definition in one module does not excuse a declaration in another.
	external := map[string]string{}
	for op := range m.Ops() {
		if kind := externalKind(op); kind != "" && (kind != "function" || !isHarmless(op.Symbol())) {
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
		case library != "" && !isHarmless(library):
			return "uses the external function " + mlirtext.SymbolRef(library)
		}
		for _, attr := range slices.Concat(op.Properties, op.Attributes) {
			if assembly.MatchString(mlirtext.Unquote(attr.Name)) {
				return "has inline assembly (" + attr.Name + ")"
			}
		}
		if op.Custom() && assemblyAttribute.MatchString(codeOf(op)) {
			return "has inline assembly (" + name + ")"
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
// defined elsewhere.
func externalKind(op *mlirtext.Op) string {
	if op.Symbol() == "" {
		return ""
	}
	if op.Custom() {
		return externalKindInCustomForm(op)
	}
	function := op.HasAttr("function_type")
	// Any op may carry an attribute of any name, so only the op's own properties count.
	defined := !function && slices.ContainsFunc(op.Properties, func(p mlirtext.NamedAttr) bool {
		return p.Name == "value" || p.Name == "initial_value"
	})
	for block := range op.Blocks() {
		defined = defined || len(block.Ops) > 0
	}
	for _, attr := range slices.Concat(op.Properties, op.Attributes) {
		defined = defined && !yieldingLinkage.MatchString(attr.Value)
	}
	// LLVM gives a global that no other module can see a value of its own.
	private := slices.ContainsFunc(op.Properties, func(p mlirtext.NamedAttr) bool {
		return p.Name == "linkage" && privateLinkage.MatchString(p.Value)
	})
	switch {
	case defined:
	case function:
		return "function"
	case strings.Contains(strings.ToLower(op.Name), "global") && !private:
		return "global"
	}
	return ""
}

// codeOf returns the text of an op in custom form, without what its strings hold.
func codeOf(op *mlirtext.Op) string {
	return source.BareCode(strings.Join(slices.Collect(op.Texts()), " "))
}

// In a global's custom form its linkage comes before its name, and its value in brackets after that.
var (
	ownLinkage  = regexp.MustCompile(`\b(?:internal|private)\b`)
	globalValue = regexp.MustCompile(`^[^@]*@(?:"[^"]*"|[\w$.-]+)\([^)]`)
)

// externalKindInCustomForm is for the LLVM dialect.
func externalKindInCustomForm(op *mlirtext.Op) string {
	code := codeOf(op)
	keywords, _, _ := strings.Cut(code, "@")
	defined := globalValue.MatchString(code) && op.Name == "llvm.mlir.global"
	for block := range op.Blocks() {
		defined = defined || len(block.Ops) > 0
	}
	switch {
	case defined && !yieldingLinkage.MatchString(keywords):
	case strings.HasSuffix(op.Name, "func"):
		return "function"
	case op.Name == "llvm.mlir.global" && !ownLinkage.MatchString(keywords):
		return "global"
	}
	return ""
}
