package iree

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
)

// CallOf reports false if a command does not end in iree-run-module. The function is "" if that is left to take the only one.
func (Compiler) CallOf(command pipeline.Command) (call compiler.Call, ok bool) {
	words := command.RunStep()
	if len(words) == 0 || filepath.Base(words[0]) != runTool {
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
func with(command pipeline.Command, option string, values ...string) pipeline.Command {
	words := slices.DeleteFunc(command.RunStep(), func(word string) bool { return strings.HasPrefix(word, option+"=") })
	for _, value := range values {
		words = append(words, option+"="+value)
	}
	return command.WithRunStep(words)
}

// WithInputs returns a command with other inputs.
func (Compiler) WithInputs(command pipeline.Command, inputs []string) pipeline.Command {
	return with(command, "--input", inputs...)
}

// Printing returns a command that prints its results in full, in place of writing or checking them.
func (Compiler) Printing(command pipeline.Command) pipeline.Command {
	if _, ok := (Compiler{}).CallOf(command); !ok {
		return command
	}
	return with(with(with(command, "--output"), "--expected_output"), "--output_max_element_count", strconv.Itoa(math.MaxInt32))
}
