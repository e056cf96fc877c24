package port

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// This file reads the custom form of ops that have changed, for a program which no toolchain can turn into generic form.

// readers take what is written after an op's last operand. They leave the op alone if they do not understand that.
var readers = map[string]func(op *mlirtext.Op, rest string){
	"bufferization.to_memref": readBufferCast,
	"bufferization.to_buffer": readBufferCast,
	"bufferization.to_tensor": readBufferCast,
	"vector.splat":            readSplat,
	"vector.extractelement":   readElementAccess,
	"vector.insertelement":    readElementAccess,
	"memref.assume_alignment": readAlignment,
}

// Read parses a program in any form, and puts the ops that [To] may have to rewrite into generic form.
func Read(program string) (*mlirtext.Module, error) {
	m, err := mlirtext.Parse("", program)
	if err != nil {
		return nil, err
	}
	for op := range m.Ops() {
		read := readers[op.Name]
		if op.Dialect() == "tosa" {
			read = readTOSA
		}
		if read == nil || !op.Custom() || len(op.Regions) > 0 {
			continue
		}
		texts := slices.Collect(op.Texts())
		rest := texts[len(op.Operands)]
		if len(op.Operands) == 0 {
			_, rest, _ = strings.Cut(rest, op.Name)
		}
		read(op, strings.TrimSpace(trailingLocation.ReplaceAllString(mlirtext.BlankLocations(rest), "")))
	}
	return m, nil
}

var (
	trailingLocation = regexp.MustCompile(`\s+loc\(.*\)\s*$`)
	tosaForm         = regexp.MustCompile(`(?s)^([^{]*?)(?:\{(.*)\})?\s*:\s*(\(.*->.*)$`)
	// tosaClause is an attribute as it is written after MLIR 22, as in axis(1) or nan_mode<IGNORE>.
	tosaClause = regexp.MustCompile(`(\w+)(?:\(([^()]*)\)|<(\w+)>)`)
	enumCase   = regexp.MustCompile(`^[A-Z_]+$`)
)

func readTOSA(op *mlirtext.Op, rest string) {
	match := tosaForm.FindStringSubmatch(rest)
	if match == nil || strings.TrimSpace(tosaClause.ReplaceAllString(match[1], "")) != "" {
		return
	}
	operands, results, ok := mlirtext.Type(match[3]).Function()
	if !ok || len(operands) != len(op.Operands) || len(results) != len(op.Results) {
		return
	}
	op.MakeGeneric(operands, results)
	for _, clause := range tosaClause.FindAllStringSubmatch(match[1], -1) {
		op.Attributes = append(op.Attributes, tosaAttribute(clause[1], clauseValue(clause[1], clause[2]+clause[3])))
	}
	for _, entry := range mlirtext.Split(match[2]) {
		name, value, _ := strings.Cut(entry, "=")
		op.Attributes = append(op.Attributes, tosaAttribute(strings.TrimSpace(name), strings.TrimSpace(value)))
	}
}

// tosaAttribute spells the case of an enum as a string, which the rules take to any release.
func tosaAttribute(name, value string) mlirtext.NamedAttr {
	if enumCase.MatchString(value) {
		value = mlirtext.Quote(value)
	}
	if name == "resize_mode" {
		name = "mode"
	}
	return mlirtext.NamedAttr{Name: name, Value: value}
}

func clauseValue(name, value string) string {
	numbers, areNumbers := mlirtext.Ints(value)
	switch {
	case !areNumbers || strings.Contains(value, ":"):
		return value
	case name == "axis":
		return value + " : i32"
	case name == "perms":
		return mlirtext.IntArray("i32", numbers)
	}
	return mlirtext.IntArray("i64", numbers)
}

var bufferCast = regexp.MustCompile(`(?s)^([a-z_\s]*):\s*(.*?)(?:\s+to\s+(.*))?$`)

// readBufferCast reads "restrict : memref<4xf32> to tensor<4xf32>", and MLIR 19's form with only the buffer's type.
func readBufferCast(op *mlirtext.Op, rest string) {
	match := bufferCast.FindStringSubmatch(rest)
	if match == nil || len(op.Operands) != 1 || len(op.Results) != 1 {
		return
	}
	from, to := mlirtext.Type(match[2]), mlirtext.Type(match[3])
	if to == "" {
		tensor, ok := from.Shaped()
		if !ok {
			return
		}
		tensor.Kind, tensor.Extra = "tensor", ""
		if to = tensor.Type(); op.Name != "bufferization.to_tensor" {
			from, to = to, from
		}
	}
	op.MakeGeneric([]mlirtext.Type{from}, []mlirtext.Type{to})
	for flag := range strings.FieldsSeq(match[1]) {
		op.SetAttr(flag, "")
	}
}

func readSplat(op *mlirtext.Op, rest string) {
	t := mlirtext.Type(strings.TrimSpace(strings.TrimPrefix(rest, ":")))
	if _, ok := t.Shaped(); ok && len(op.Operands) == 1 && len(op.Results) == 1 {
		op.MakeGeneric([]mlirtext.Type{t.Element()}, []mlirtext.Type{t})
	}
}

var elementAccess = regexp.MustCompile(`(?s)^(?::\s*(\w+)\s*|\[\s*)\]\s*:\s*(vector<.*>)$`)

// readElementAccess reads ": i32] : vector<4xf32>", or "[] : vector<f32>".
func readElementAccess(op *mlirtext.Op, rest string) {
	match := elementAccess.FindStringSubmatch(rest)
	if match == nil {
		return
	}
	vector := mlirtext.Type(match[2])
	operands, result := []mlirtext.Type{vector}, vector.Element()
	if op.Name == "vector.insertelement" {
		operands, result = []mlirtext.Type{vector.Element(), vector}, vector
	}
	if match[1] != "" {
		operands = append(operands, mlirtext.Type(match[1]))
	}
	if len(operands) == len(op.Operands) && len(op.Results) == 1 {
		op.MakeGeneric(operands, []mlirtext.Type{result})
	}
}

var alignment = regexp.MustCompile(`(?s)^,\s*(\d+)\s*:\s*(.*)$`)

func readAlignment(op *mlirtext.Op, rest string) {
	if match := alignment.FindStringSubmatch(rest); match != nil && len(op.Operands) == 1 {
		types := []mlirtext.Type{mlirtext.Type(match[2])}
		op.MakeGeneric(types, slices.Repeat(types, len(op.Results)))
		op.SetAttr("alignment", match[1]+" : i32")
	}
}
