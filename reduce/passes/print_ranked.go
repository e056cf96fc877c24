package passes

import (
	"fmt"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// printRanked calls the runner's printer for an array's own rank, which needs no cast. Its declaration pins the shape, so this comes last.
func printRanked(p *program, e *edits) {
	for _, o := range p.ops {
		if array := p.printedArray(o); array != nil && rankedPrinter(array.Type) != "" {
			e.restructure(o, "", func(d *draft, call *op) bool {
				array, b := call.Operands[0].Def.Operands[0], p.builder()
				b.callRunner(rankedPrinter(array.Type), array)
				b.declarations[0].Attributes = mlirtext.Dict{{Name: "llvm.emit_c_interface"}}
				if !b.insert(d, call) {
					return false
				}
				d.Erase(call)
				return true
			})
		}
	}
}

// printedArray returns the array that an op has the runner print once it has lost its rank, or nil.
func (p *program) printedArray(o *op) *value {
	if !p.runs || !p.generic {
		return nil
	}
	if !dialect.Is(o, dialect.Call) || !p.isPrint(o) || len(o.Operands) != 1 {
		return nil
	}
	unranked := o.Operands[0]
	if shape, _ := unranked.Type.Shaped(); !shape.Unranked || unranked.Def == nil || len(unranked.Def.Operands) != 1 ||
		o.FirstReference() != "printMemref"+memrefPrinters[shape.Element] {
		return nil
	}
	return unranked.Def.Operands[0]
}

// rankedPrinter names the runner's function for a type, if it has one: for rank 1, and for f32 up to rank 4.
func rankedPrinter(t mlirtext.Type) string {
	shape, shaped := t.Shaped()
	rank := len(shape.Dims)
	hasPrinter := rank == 1 || rank <= 4 && shape.Element == "f32"
	if shaped && !shape.Unranked && memrefPrinters[shape.Element] != "" && hasPrinter {
		return fmt.Sprintf("printMemref%dd%s", rank, memrefPrinters[shape.Element])
	}
	return ""
}

// printedByRank returns the arrays whose last dimension saves an op, since the runner has no function for their elements at rank 0.
func (p *program) printedByRank() map[*value]bool {
	arrays := map[*value]bool{}
	for _, o := range p.ops {
		if array := p.printedArray(o); array != nil {
			arrays[array] = rankedPrinter(mlirtext.Shaped{Kind: "tensor", Element: array.Type.Element()}.Type()) == ""
		}
	}
	return arrays
}
