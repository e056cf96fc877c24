// Package irdiff compares IR as mlir-opt prints it, where one op more or less renumbers all values after it.
package irdiff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Line is a line of IR before or after a change, or in both.
type Line struct {
	Text           string
	Removed, Added bool
}

// valueName also matches the name of a block.
var valueName = regexp.MustCompile(`[%^][\w$.-]+`)

func linesOf(text string) []string {
	text = strings.TrimRight(text, "\n")
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

func mapped(lines []string, change func(string) string) []string {
	changed := make([]string, len(lines))
	for i, line := range lines {
		changed[i] = change(line)
	}
	return changed
}

// Lines aligns two texts, whatever their indentation.
func Lines(before, after string) (lines []Line) {
	a, b := linesOf(before), linesOf(after)
	done := 0 // lines of b
	for _, change := range append(changes(a, b), lcs.Diff{ReplStart: len(b), ReplEnd: len(b)}) {
		for _, line := range b[done:change.ReplStart] {
			lines = append(lines, Line{Text: line})
		}
		for _, line := range a[change.Start:change.End] {
			lines = append(lines, Line{Text: line, Removed: true})
		}
		for _, line := range b[change.ReplStart:change.ReplEnd] {
			lines = append(lines, Line{Text: line, Added: true})
		}
		done = change.ReplEnd
	}
	return lines
}

func changes(a, b []string) []lcs.Diff {
	return lcs.DiffLines(mapped(a, strings.TrimSpace), mapped(b, strings.TrimSpace))
}

// Unified returns [Lines] as a diff, with "..." for long stretches that stay.
func Unified(before, after string) string {
	const context = 3
	lines := Lines(before, after)
	var diff []string
	for i, line := range lines {
		near := slices.ContainsFunc(lines[max(0, i-context):min(len(lines), i+context+1)], func(l Line) bool {
			return l.Removed || l.Added
		})
		switch {
		case line.Removed:
			diff = append(diff, "- "+line.Text+"\n")
		case line.Added:
			diff = append(diff, "+ "+line.Text+"\n")
		case near:
			diff = append(diff, "  "+line.Text+"\n")
		case len(diff) == 0 || diff[len(diff)-1] != "  ...\n":
			diff = append(diff, "  ...\n")
		}
	}
	return strings.Join(diff, "")
}

// Changed returns the shortest run of whole ops in which two programs differ, as each has it.
func Changed(before, after string) (string, string) {
	a, b := linesOf(before), linesOf(Renamed(after, before))
	all := changes(a, b)
	if len(all) == 0 {
		return "", ""
	}
	// So many lines at the start and at the end are the same in both.
	head, tail := all[0].Start, len(a)-all[len(all)-1].End
	for {
		opensA, closesA := unmatched(a[head : len(a)-tail])
		opensB, closesB := unmatched(b[head : len(b)-tail])
		switch {
		case (closesA || closesB) && head > 0:
			head--
		case (opensA || opensB) && tail > 0:
			tail--
		default:
			return dedented(a[head : len(a)-tail]), dedented(b[head : len(b)-tail])
		}
	}
}

// Op returns the only op of a name in a program, or else all of it.
func Op(program, name string) string {
	lines, named := linesOf(program), regexp.MustCompile(`^\s*(%.*? = )?"?`+regexp.QuoteMeta(name)+`\b`)
	first := slices.IndexFunc(lines, named.MatchString)
	if name == "" || first < 0 || slices.ContainsFunc(lines[first+1:], named.MatchString) {
		return dedented(lines)
	}
	end := first + 1
	for opens, _ := unmatched(lines[first:end]); opens && end < len(lines); opens, _ = unmatched(lines[first:end]) {
		end++
	}
	return dedented(lines[first:end])
}

// unmatched reports whether some lines open a region that they do not close, or close one that they do not open.
func unmatched(lines []string) (opens, closes bool) {
	depth := 0
	for _, line := range mapped(lines, strings.TrimSpace) {
		if strings.HasPrefix(line, "}") {
			closes, depth = closes || depth == 0, max(depth-1, 0)
		}
		if strings.HasSuffix(line, "{") {
			depth++
		}
	}
	return depth > 0, closes
}

func dedented(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	indent := len(lines[0])
	for _, line := range lines {
		if text := strings.TrimLeft(line, " "); text != "" {
			indent = min(indent, len(line)-len(text))
		}
	}
	return strings.Join(mapped(lines, func(line string) string { return line[min(indent, len(line)):] }), "\n") + "\n"
}
