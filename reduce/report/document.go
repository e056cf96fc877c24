package report

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// document is what was found in a report, before any of it is judged.
type document struct {
	programs   []listing
	statements []statement
	// mentions are the pieces of inline code that are neither programs nor commands.
	mentions []string
	// remarks is all that the report says besides its programs and commands.
	remarks string
}

// listing is some MLIR in a report.
type listing struct {
	text  string
	line  int    // how many lines of the report come before it
	label string // what the report says just before it
}

// statement is one logical line for a shell.
type statement struct {
	text  string
	label string
	mark  string // baselineMark, variantMark or nothing
	// guessed is set if it stands in prose, and may be a sentence that starts with a tool's name.
	guessed bool
}

func parseDocument(report string) (document, error) {
	if code := bareCode(report); hasReproducer(code) && !isProse(code) {
		return document{programs: []listing{{text: report}}}, nil
	}
	if len(report) > longestReport {
		return document{}, fmt.Errorf("a report may not be larger than %d MiB", longestReport>>20)
	}
	report = pasted.Replace(report)
	var doc document
	var remarks strings.Builder
	label := ""
	for _, b := range blocksOf(report) {
		if len(b.info) > 1 && b.info[1] == outputMark {
			continue
		}
		t := readTranscript(b, label)
		doc.statements = append(doc.statements, t.statements...)
		remarks.WriteString(t.rest)
		switch b.kind {
		case proseBlock:
			label += t.rest
			label = label[max(0, len(label)-longestLabel):]
		case inlineBlock:
			doc.programs = append(doc.programs, slices.DeleteFunc(t.programs, func(l listing) bool { return !l.whole() })...)
			if len(t.statements) == 0 {
				doc.mentions = append(doc.mentions, strings.TrimSpace(b.text))
			}
		case fencedBlock:
			doc.programs, label = append(doc.programs, t.programs...), ""
		case indentedBlock:
			label = ""
		}
	}
	// Markdown cuts a program without fences into paragraphs and indented code.
	if !slices.ContainsFunc(doc.programs, listing.whole) {
		loose := readTranscript(block{text: quoteMarks.ReplaceAllString(report, "")}, "").programs
		doc.programs = append(doc.programs, slices.DeleteFunc(loose, func(l listing) bool { return !l.whole() })...)
	}
	if doc.remarks = remarks.String(); len(doc.statements) == 0 && len(doc.programs) > 0 {
		doc.statements = runLines(doc.program(""))
	}
	return doc, nil
}

// longestLabel is how much of the prose before a block is taken to speak of it.
const longestLabel = 300

var (
	quoteMarks = regexp.MustCompile(`(?m)^(> ?)+`)
	definition = regexp.MustCompile(`\bmodule\b[^\n]*\{|\.func\b|"builtin\.module"`)
	entryPoint = regexp.MustCompile(`@main\s*\(|sym_name = "main"`)
	fileName   = regexp.MustCompile(`[\w.+-]+\.mlir\b`)
)

// whole reports whether a listing is more than a few ops quoted from a program.
func (l listing) whole() bool { return definition.MatchString(l.text) }

// program returns the listing that commands mean by a file name, which may be
// empty. Among equals it is the first, since the IR after a pass comes later.
func (d document) program(file string) string {
	file = path.Base(file)
	rank := func(l listing) int {
		names, rank := fileName.FindAllString(l.label, -1), 0
		if l.whole() {
			rank += 4
		}
		if len(names) == 0 || !fileName.MatchString(file) || names[len(names)-1] == file || !d.names(file) {
			rank += 2
		}
		if entryPoint.MatchString(l.text) {
			rank++
		}
		return rank
	}
	best, bestRank := listing{}, -1
	for _, l := range d.programs[:min(len(d.programs), mostPieces)] {
		if r := rank(l); r > bestRank {
			best, bestRank = l, r
		}
	}
	return strings.Repeat("\n", best.line) + best.text
}

// names reports whether a listing goes by a file name.
func (d document) names(file string) bool {
	return slices.ContainsFunc(d.programs, func(l listing) bool { return strings.Contains(l.label, file) })
}

var (
	runLine = regexp.MustCompile(`(?m)^[ \t]*//[ \t]*RUN:(.*)$`)
	// litOnly is what a RUN line has for the sake of the test, and not of the bug.
	litOnly = regexp.MustCompile(`(?m)^\s*not( --crash)? |(2>&1\s*)?\|[\s\\]*FileCheck(\\\n|[^|;&\n])*$`)
)

// runLines returns the commands of a program that is a test for lit.
func runLines(program string) []statement {
	var script strings.Builder
	for _, match := range runLine.FindAllStringSubmatch(program, -1) {
		script.WriteString(match[1] + "\n")
	}
	return readTranscript(block{kind: fencedBlock, text: litOnly.ReplaceAllString(script.String(), "")}, "").statements
}
