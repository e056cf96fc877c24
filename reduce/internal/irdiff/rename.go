package irdiff

import (
	"fmt"
	"iter"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// name is a value's name in the function that a number counts.
type name struct {
	function int
	text     string
}

var startsFunction = regexp.MustCompile(`^\s*"?\w+\.func\b`)

func isArgument(name string) bool { return strings.HasPrefix(name, "%arg") }

// namesOf returns the values that each line mentions.
func namesOf(lines []string) [][]name {
	names, function := make([][]name, len(lines)), 0
	for i, line := range lines {
		if startsFunction.MatchString(line) {
			function++
		}
		for _, text := range valueName.FindAllString(line, -1) {
			names[i] = append(names[i], name{function, text})
		}
	}
	return names
}

func withoutNames(line string) string { return valueName.ReplaceAllString(line, "%") }

func withoutNamesOrDepth(line string) string { return withoutNames(strings.TrimSpace(line)) }

// alike yields the places in two texts of the lines that they have in common.
func alike(a, b []string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		i, j := 0, 0
		for _, change := range append(lcs.DiffLines(a, b), lcs.Diff{Start: len(a)}) {
			for ; i < change.Start; i, j = i+1, j+1 {
				if !yield(i, j) {
					return
				}
			}
			i, j = change.End, change.ReplEnd
		}
	}
}

// Renamed returns a program whose values have the names that they have in the like lines of another. Within
// a function no two names become one, so the IR means what it did. Other values keep their names where those are free.
func Renamed(program, like string) string {
	lines, model := linesOf(program), linesOf(like)
	own, models := namesOf(lines), namesOf(model)
	to, taken := map[name]string{}, map[name]bool{}
	assign := func(from name, text string) bool {
		target := name{from.function, text}
		if to[from] == "" && !taken[target] {
			to[from], taken[target] = text, true
		}
		return to[from] != ""
	}
	// Lines at the same depth go first, or a function's block would be taken for that of a new loop.
	for _, shape := range []func(string) string{withoutNames, withoutNamesOrDepth} {
		for i, j := range alike(mapped(model, shape), mapped(lines, shape)) {
			for k, n := range own[j][:min(len(own[j]), len(models[i]))] {
				if text := models[i][k].text; isArgument(text) == isArgument(n.text) {
					assign(n, text)
				}
			}
		}
	}
	for _, names := range own {
		for _, n := range names {
			assign(n, n.text)
		}
	}
	result := make([]string, len(lines))
	for i, line := range lines {
		rest := own[i]
		result[i] = valueName.ReplaceAllStringFunc(line, func(string) string {
			n := rest[0]
			for number := 0; !assign(n, fmt.Sprint(n.text[:1], "new", number)); {
				number++
			}
			rest = rest[1:]
			return to[n]
		})
	}
	return strings.Join(result, "\n")
}
