package issue

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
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

// PassesOfRunLines returns, for each command of a lit test, the flags that may be passes and are safe to run.
// Whatever tool the command has, they include that one's other options.
func PassesOfRunLines(program string) (commands [][]pipeline.Pass) {
	var script strings.Builder
	for _, match := range litDirective.FindAllStringSubmatch(program, mostDirectives) {
		script.WriteString(strings.TrimSpace(match[1]) + "\n")
	}
	for line := range strings.Lines(strings.ReplaceAll(script.String(), "\\\n", " ")) {
		var passes []pipeline.Pass
		for _, flag := range flagInLine.FindAllString(" "+line, -1) {
			if parsed, err := pipeline.ParseFlags(flag); err == nil && !strings.Contains(flag, "%") {
				passes = append(passes, slices.DeleteFunc(parsed, func(p pipeline.Pass) bool { return vetPass(p) != nil })...)
			}
		}
		commands = append(commands, passes)
	}
	return commands
}

const mostDirectives = 200

var (
	litDirective = regexp.MustCompile(`(?m)^[ \t]*//[ \t]*(?:RUN|DEFINE|REDEFINE):(.*)$`)
	flagInLine   = regexp.MustCompile(`\s--?(?:pass-pipeline\s+|[\w-]+=?)(?:"[^"]*"|'[^']*'|[^\s"'|;])*`)
)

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
