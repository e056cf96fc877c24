package batch

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// A pass pipeline tells ops apart only by their names. So the pipelines of a process are the leaves of a binary tree,
// and each program is nested along the path to its leaf: in two modules for a left branch, and in a function and a module
// for a right one. All leaves are equally deep, so that the indentation of the output shows where each program starts.
//
//	module {                                            builtin.module(
//	  module { module { FIRST } }                         builtin.module(builtin.module(builtin.module(cse))),
//	  func.func @b1() { module { SECOND } return }}       func.func(builtin.module(builtin.module(inline))))

const (
	moduleStart = `"builtin.module"(`
	// progressPass writes progressMarker to stderr, which is not buffered, as
	// each program starts. That shows who was running when the tool died.
	progressPass   = "print-op-stats"
	progressMarker = "Operations encountered:"
)

// input is the file and the pipeline for one process. Its programs are known by their place in it.
type input struct {
	text, pipeline string
	chunks         [][]int
	starts         []int // the first line of each program
	depth          int   // how many ops stand between each and the outermost module
}

// heightFor returns that of the least tree with room for some leaves.
func heightFor(leaves int) int { return bits.Len(uint(leaves - 1)) }

// treePipeline leaves out the branches that have no leaf.
func (j job) treePipeline(leaves []string, height int) string {
	if height == 0 {
		return j.leafPipeline(leaves[0])
	}
	half := min(len(leaves), 1<<(height-1))
	tree := fmt.Sprintf("builtin.module(builtin.module(%s))", j.treePipeline(leaves[:half], height-1))
	if half < len(leaves) {
		tree += fmt.Sprintf(",func.func(builtin.module(%s))", j.treePipeline(leaves[half:], height-1))
	}
	return tree
}

func (j job) leafPipeline(passes string) string {
	if j.Layout == Streamed {
		printed := strings.TrimPrefix(passes+","+j.printer, ",")
		return fmt.Sprintf("builtin.module(func.func(%s,%s),builtin.module(%s))", progressPass, j.printer, printed)
	}
	return "builtin.module(" + strings.TrimSuffix(progressPass+","+passes, ",") + ")"
}

// wrapping returns the text before and after the program at some place. The bits of its leaf's number are the path.
func (j job) wrapping(place, leaf, height int) (before, after string) {
	for level := height - 1; level >= 0; level-- {
		if isRight := leaf>>level&1 == 1; isRight {
			before += fmt.Sprintf("func.func @b%d() { builtin.module {\n", place)
			after = "} return }\n" + after
		} else {
			before += "builtin.module { builtin.module {\n"
			after = "} }\n" + after
		}
	}
	if j.Layout == Streamed {
		before, after = before+"builtin.module {\n"+markerOp+"\n", "}\n"+after
	}
	return before, after
}

var leadingAliases = regexp.MustCompile(`^([#!].*\n)*`)

// splitAliases returns what has to stay at the top of a file, and the module in a form that can stand anywhere.
func splitAliases(program string) (aliases, module string) {
	aliases = leadingAliases.FindString(program)
	module, _, _ = strings.Cut(program[len(aliases):], "\n{-#")
	if strings.HasPrefix(module, "module") {
		module = "builtin." + module // the short name is not known inside a function
	}
	return aliases, module
}

// assemble writes some members to a file, so many to a chunk.
func (j job) assemble(members []int, chunkSize int) input {
	var leaves []string
	for _, member := range members {
		if passes := j.tasks[member].Passes; !slices.Contains(leaves, passes) {
			leaves = append(leaves, passes)
		}
	}
	w := inputWriter{line: 1}
	height := heightFor(len(leaves))
	w.depth = 2 * height
	for chunk := range slices.Chunk(indices(len(members)), chunkSize) {
		if len(w.chunks) > 0 {
			w.write(mlirtext.SplitMarker)
		}
		w.chunks = append(w.chunks, chunk)
		if j.Layout == Apart {
			w.writeProgram(j.tasks[members[chunk[0]]].Program)
		} else {
			j.writeNested(&w, members[chunk[0]:][:len(chunk)], leaves)
		}
	}
	w.text = strings.Join(w.parts, "")
	switch tree := j.treePipeline(leaves, height); j.Layout {
	case Apart:
		w.pipeline = tree
	case Nested:
		w.pipeline = "builtin.module(" + tree + ")"
	case Streamed: // the tree is erased at the end, which is quicker than printing it again
		w.pipeline = "builtin.module(func.func(builtin.module(" + tree + ")),symbol-dce)"
	}
	return w.input
}

// writeNested writes one chunk. Only its first program may have aliases.
func (j job) writeNested(w *inputWriter, members []int, leaves []string) {
	opening, closing := "module {\n", "}\n"
	if j.Layout == Streamed {
		opening, closing = "func.func private @tree() { builtin.module {\n", "} return }\n"
	}
	first := len(w.parts)
	aliases, _ := splitAliases(j.tasks[members[0]].Program)
	w.write(aliases, opening)
	for _, member := range members {
		task := j.tasks[member]
		before, after := j.wrapping(len(w.starts), slices.Index(leaves, task.Passes), heightFor(len(leaves)))
		_, module := splitAliases(task.Program)
		w.write(before)
		w.writeProgram(module)
		w.write(after)
	}
	w.write(closing)
	w.write(j.resources.Section(w.parts[first:]...))
}

type inputWriter struct {
	input
	parts []string
	line  int
}

func (w *inputWriter) write(texts ...string) {
	for _, text := range texts {
		w.parts = append(w.parts, text)
		w.line += strings.Count(text, "\n")
	}
}

func (w *inputWriter) writeProgram(program string) {
	w.starts = append(w.starts, w.line)
	w.write(program, "\n")
}
