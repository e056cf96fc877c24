// Package iree has what is particular to IREE. Its runner is given a function's arguments on the
// command line and prints the results, while the reducer edits programs that hold their inputs and print.
//
// [Close] turns the one form into the other, and [Open] turns it back, so inputs shrink with the shapes like any constant.
package iree

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/interestingness"
	"mlir-reduce-diff/interestingness/pipeline"
)

// Tolerance has the runner's own threshold for an f32, and allows for the last of the six digits that it prints.
var Tolerance = interestingness.Tolerance{Absolute: 1e-4, Relative: 1e-5}

// Call is what a command has iree-run-module do.
type Call struct {
	Function string
	Inputs   []string
}

// CallOf reports false if a command does not end in iree-run-module.
func CallOf(command pipeline.Line) (call Call, ok bool) {
	words := command.RunStep()
	if len(words) == 0 || filepath.Base(words[0]) != runner {
		return call, false
	}
	for _, word := range words[1:] {
		if name, ok := strings.CutPrefix(word, "--function="); ok {
			call.Function = name
		} else if input, ok := strings.CutPrefix(word, "--input="); ok {
			call.Inputs = append(call.Inputs, input)
		}
	}
	return call, true
}

// with returns a command whose runner has other values for an option.
func with(command pipeline.Line, option string, values ...string) pipeline.Line {
	words := slices.DeleteFunc(command.RunStep(), func(word string) bool { return strings.HasPrefix(word, option+"=") })
	for _, value := range values {
		words = append(words, option+"="+value)
	}
	return command.WithRunStep(words)
}

// WithInputs returns a command with other inputs.
func WithInputs(command pipeline.Line, inputs []string) pipeline.Line {
	return with(command, "--input", inputs...)
}

// Printing returns a command that prints its results in full, in place of writing or checking them.
func Printing(command pipeline.Line) pipeline.Line {
	if _, ok := CallOf(command); !ok {
		return command
	}
	return with(with(with(command, "--output"), "--expected_output"), "--output_max_element_count", strconv.Itoa(math.MaxInt32))
}
