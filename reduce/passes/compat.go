package passes

import (
	"math"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// Hazards is [dialect.Hazards] for [reduce.Options]: it counts undefined
// behaviour that is gone once a program is lowered, so that the sanitizer
// cannot see it. A module with a malformed op has the most that there can be.
//
// Deprecated: It guesses from the ranges of values. [mlir-reduce-diff/interestingness.Differential] checks each win as it runs.
func Hazards(m *mlirtext.Module) (count int) {
	// Where no verifier has seen the module, an op may not have the operands that its name promises.
	defer func() {
		if recover() != nil {
			count = math.MaxInt
		}
	}()
	return dialect.Hazards(m)
}
