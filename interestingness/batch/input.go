package batch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// A pass pipeline tells ops apart only by their names. So the pipelines of a process are the leaves of a binary tree,
// and each program is nested along the path to its leaf: in a module for a left branch, and in a function for a right one.
//
//	module {                            builtin.module(
//	  module { FIRST }                    builtin.module(builtin.module(cse)),
//	  func.func @b1() {                   func.func(builtin.module(builtin.module(inline))))
//	    builtin.module { SECOND }
//	    return }}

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
	depths         []int // how many ops stand between each and the outermost module
}

type branch bool

const left, right branch = false, true

// pathTo returns the branches from the root to one of some leaves.
func pathTo(leaf, leaves int) []branch {
	if leaves == 1 {
		return nil
	}
	half := leaves / 2
	if leaf < half {
		return append([]branch{left}, pathTo(leaf, half)...)
	}
	return append([]branch{right}, pathTo(leaf-half, leaves-half)...)
}

func (j job) treePipeline(leaves []string) string {
	if len(leaves) == 1 {
		return j.leafPipeline(leaves[0])
	}
	half := len(leaves) / 2
	return fmt.Sprintf("builtin.module(%s),func.func(builtin.module(%s))", j.treePipeline(leaves[:half]), j.treePipeline(leaves[half:]))
}

func (j job) leafPipeline(passes string) string {
	if j.Layout == Streamed {
		printed := strings.TrimPrefix(passes+","+j.printer, ",")
		return fmt.Sprintf("builtin.module(func.func(%s,%s),builtin.module(%s))", progressPass, j.printer, printed)
	}
	return "builtin.module(" + strings.TrimSuffix(progressPass+","+passes, ",") + ")"
}

// wrapping returns the text before and after the program at some place, and the number of ops in that.
func (j job) wrapping(place int, path []branch) (before, after string, depth int) {
	for _, b := range path {
		if b == right {
			before += fmt.Sprintf("func.func @b%d() {\n", place)
			after = "return }\n" + after
			depth++
		}
		before, after = before+"builtin.module {\n", "}\n"+after
		depth++
	}
	if j.Layout == Streamed {
		before, after = before+"builtin.module {\n"+markerOp+"\n", "}\n"+after
	}
	return before, after, depth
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
	for chunk := range slices.Chunk(indices(len(members)), chunkSize) {
		if len(w.chunks) > 0 {
			w.write(mlirtext.SplitMarker)
		}
		w.chunks = append(w.chunks, chunk)
		if j.Layout == Apart {
			w.writeProgram(j.tasks[members[chunk[0]]].Program, 0)
		} else {
			j.writeNested(&w, members[chunk[0]:][:len(chunk)], leaves)
		}
	}
	w.text = strings.Join(w.parts, "")
	switch tree := j.treePipeline(leaves); j.Layout {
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
		before, after, depth := j.wrapping(len(w.starts), pathTo(slices.Index(leaves, task.Passes), len(leaves)))
		_, module := splitAliases(task.Program)
		w.write(before)
		w.writeProgram(module, depth)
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

func (w *inputWriter) writeProgram(program string, depth int) {
	w.starts = append(w.starts, w.line)
	w.depths = append(w.depths, depth)
	w.write(program, "\n")
}
