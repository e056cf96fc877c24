package dialect

import "mlir-reduce-diff/mlirtext"

// Schedule returns the body of the sequence that -transform-interpreter starts with, or nil.
func Schedule(m *mlirtext.Module) *mlirtext.Block {
	for o := range m.Ops() {
		if o.Name == "transform.named_sequence" && o.Symbol() == "__transform_main" {
			for body := range o.Blocks() {
				return body
			}
		}
	}
	return nil
}
