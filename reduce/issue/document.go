package issue

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext/paste"
	"mlir-reduce-diff/reduce/internal/source"
)

// document is what was found in a report, before any of it is judged.
type document struct {
	programs   []listing
	statements []statement
	// mentions are the pieces of inline code that are neither programs nor commands.
	mentions []string
	// remarks is all that the report says besides its programs and commands.
	remarks string
	// prose is the part of the remarks that is not in a block of code.
	prose     string
	complaint complaint
	expected  *string // the output, if a block is marked as that
}

// listing is some MLIR in a report.
type listing struct {
	text  string
	line  int    // how many lines of the report come before it
	label string // what the report says just before it
	// printed is set if it follows a command in a transcript.
	printed bool
}

// statement is one logical line for a shell.
type statement struct {
	text  string
	label string
	mark  string // BaselineMark, VariantMark or nothing
	// release is the one that the mark is for, or zero.
	release int
	// guessed is set if it stands in prose, and may be a sentence that starts with a tool's name.
	guessed bool
}

func parseDocument(report string) (document, error) {
	if code := source.BareCode(report); hasReproducer(code) && !isProse(code) {
		return document{programs: []listing{{text: report}}}, nil
	}
	if len(report) > longestReport {
		return document{}, fmt.Errorf("a report may not be larger than %d MiB", longestReport>>20)
	}
	report = lineEndings.Replace(paste.PlainSpaces(report))
	var doc document
	var remarks, prose strings.Builder
	label := ""
	for _, b := range blocksOf(report) {
		if mark, _ := b.mark(); mark == OutputMark {
			continue
		} else if mark == ExpectedMark {
			doc.expected = &b.text
			continue
		}
		t := readTranscript(b, label)
		doc.statements = append(doc.statements, t.statements...)
		remarks.WriteString(t.rest)
		switch b.kind {
		case proseBlock:
			prose.WriteString(t.rest + "\n")
			label += t.rest
			label = label[max(0, len(label)-longestLabel):]
		case inlineBlock:
			doc.programs = append(doc.programs, slices.DeleteFunc(t.programs, func(l listing) bool { return !l.whole() })...)
			if len(t.statements) == 0 {
				doc.mentions = append(doc.mentions, strings.TrimSpace(b.text))
			}
		case fencedBlock:
			doc.programs = append(doc.programs, t.programs...)
			label = ""
		case indentedBlock:
			label = ""
		}
	}
	// Markdown cuts a program without fences into paragraphs and indented code.
	if !slices.ContainsFunc(doc.programs, listing.whole) {
		loose := readTranscript(block{text: quoteMarks.ReplaceAllString(report, "")}, "").programs
		doc.programs = append(doc.programs, slices.DeleteFunc(loose, func(l listing) bool { return !l.whole() })...)
	}
	doc.remarks, doc.prose = remarks.String(), prose.String()
	doc.complaint = complaintOf(report, doc.prose, doc.remarks)
	return doc, nil
}

// longestLabel is how much of the prose before a block is taken to speak of it.
const longestLabel = 300

var (
	quoteMarks = regexp.MustCompile(`(?m)^(> ?)+`)
	definition = regexp.MustCompile(`\bmodule\b[^\n]*\{|\.func\b|"builtin\.module"`)
	entryPoint = regexp.MustCompile(`@main\s*\(|sym_name = "main"`)
	saysOutput = regexp.MustCompile(`(?i)\b(outputs?|after|result(s|ing)?|expected|produces|becomes|gives|into)\b`)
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
	return best.inPlace()
}

// inPlace returns the listing after as many empty lines as give it the report's line numbers.
func (l listing) inPlace() string { return strings.Repeat("\n", l.line) + l.text }

// inputs returns the listings that could be given to a command, and are not shown as what one printed.
func (d document) inputs() []listing {
	return slices.DeleteFunc(slices.Clone(d.programs[:min(len(d.programs), mostPieces)]), func(l listing) bool {
		label := strings.TrimSpace(l.label)
		return !l.whole() || l.printed || saysOutput.MatchString(label[strings.LastIndex(label, "\n")+1:])
	})
}

// names reports whether a listing goes by a file name.
func (d document) names(file string) bool {
	return slices.ContainsFunc(d.programs, func(l listing) bool { return strings.Contains(l.label, file) })
}
