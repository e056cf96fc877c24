package issue

import (
	"regexp"
	"strings"

	"mlir-reduce-diff/reduce/internal/source"
)

var (
	runLine = regexp.MustCompile(`(?m)^[ \t]*//[ \t]*RUN:(.*)$`)
	// litOnly is what a RUN line has for the sake of the test, and not of the bug.
	litOnly = regexp.MustCompile(`(?m)^\s*not( --crash)? |(2>&1\s*)?\|[\s\\]*FileCheck(\\\n|[^|;&\n])*$`)
	// leadIn matches the words before a command, as in "To reproduce: mlir-opt".
	leadIn = regexp.MustCompile(`(?m)^[ \t]*[\w* ]{1,60}?(?::\**|\b(?i:with|run|running|using))[ \t]+((?:\$ )?(?:[^\s\x60]*/)?` +
		toolWord + `\s)`)
)

// runLines returns the commands of a program that is a test for lit.
func runLines(program string) []statement {
	var script strings.Builder
	for _, match := range runLine.FindAllStringSubmatch(program, -1) {
		script.WriteString(match[1] + "\n")
	}
	return readTranscript(block{kind: fencedBlock, text: litOnly.ReplaceAllString(script.String(), "")}, "").statements
}

// commentedCommands returns the commands in the comments of a report's programs.
func (d document) commentedCommands() []statement {
	var comments strings.Builder
	for _, l := range d.programs[:min(len(d.programs), mostPieces)] {
		source.Rewrite(l.text, func(kind source.Kind, part string) string {
			if kind == source.Comment && !runLine.MatchString(part) {
				comments.WriteString(strings.TrimSuffix(strings.TrimSpace(part[len("//"):]), ":") + "\n")
			}
			return ""
		})
		comments.WriteString("\n")
	}
	return commandsInSentences(comments.String())
}

// commandsInSentences returns the commands in some prose, also those that do not start their line.
func commandsInSentences(prose string) []statement {
	var statements []statement
	for _, b := range markdownBlocks(leadIn.ReplaceAllString(prose, "$1")) {
		statements = append(statements, readTranscript(b, "").statements...)
	}
	return statements
}
