package dialect

import "mlir-reduce-diff/mlirtext"

// Trait is a set of things that are true of an op. Only the names of the constants are stable, not their values.
type Trait uint64

// Traits that say what part an op plays. They hold in custom form too.
const (
	Module        Trait = 1 << iota // holds functions and globals
	Function                        // defines or declares a function
	Call                            // calls the function that it names
	Return                          // returns from a function
	ReadsGlobal                     // its result is the buffer of the global that it names
	Frees                           // frees its operand
	Uninitialised                   // its result is a tensor whose elements are undefined
	OptionalElse                    // its second region may be empty if it has no results
	PerElement                      // its region, if it has one, computes one element of its output
	Structured                      // is a loop nest given by indexing maps, around a body that may use values from outside
	ReadsParent                     // its result depends on the op directly around it
	global                          // holds the elements of a buffer
	affineLoop                      // its arguments may be the operands of affine maps

	inAnyForm Trait = 1<<iota - 1
)

// Traits that hold only in generic form, where an op's operands and attributes can be read.
const (
	Effect       Trait = (inAnyForm + 1) << iota // must stay even if its results are unused
	Prints                                       // writes to stdout
	Allocates                                    // its result is a buffer of its own
	Views                                        // its result is, or looks into, its first operand
	Loads                                        // reads one element or vector at some indices
	Stores                                       // writes one element or vector at some indices
	Converts                                     // changes the width of its elements, and its name says which way
	Casts                                        // changes the type of its elements, to any other or to the same
	RejectsIndex                                 // takes or makes integers, but not of type index
	Sequential                                   // its regions are ordinary code, in which calls and prints may stand
	ImpliedBody                                  // its region follows from its name, and may not be changed
	TestsFirst                                   // its first region ends in a condition, and the values for its second or its results
	parallel                                     // its iterations may run in any order
	mapped                                       // its attribute "map" turns its last operands into indices
	positional                                   // dimension i means the same in its operands and results
	fixedType                                    // its constant's element type is not that of any value
)

// Is reports whether op has any of the traits. A nil op has none.
func Is(op *mlirtext.Op, traits Trait) bool {
	if op == nil {
		return false
	}
	if op.Custom() {
		traits &= inAnyForm
	}
	return traits != 0 && named(op).traits&traits != 0
}
