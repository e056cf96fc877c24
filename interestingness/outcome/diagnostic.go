package outcome

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	errorMessage = regexp.MustCompile(`(?m)(?:^|: )error: (.*)$`)
	quotedOp     = regexp.MustCompile(`: (%|"\w+\.).*`)
	bracketed    = regexp.MustCompile(`<[^<>]*>|\[[^\[\]]*\]`)
	quoted       = regexp.MustCompile("'[^']*'|\"[^\"]*\"")
	opName       = regexp.MustCompile(`^.[a-z_]+\.[\w.]+.$`)
	changeable   = regexp.MustCompile(`[%@^][\w.$-]+|![\w.]+|\b(tensor|memref|vector|complex)\x00|\b(?:[su]?i|b?f)\d+\b|-?\b\d[\w.]*`)
	severalBlank = regexp.MustCompile(`_(,? ?_)+`)
)

// Diagnostics returns the errors that a tool has printed, each with _ for the names, types and numbers that a reduction changes.
// Names of ops stay.
func Diagnostics(stderr string) []string {
	const most = 32
	var messages []string
	for _, match := range errorMessage.FindAllStringSubmatch(stderr, most) {
		message := quotedOp.ReplaceAllString(strings.ReplaceAll(match[1], "->", "to"), "")
		for shorter := ""; shorter != message; {
			shorter, message = message, bracketed.ReplaceAllString(message, "\x00")
		}
		message = quoted.ReplaceAllStringFunc(message, func(text string) string {
			if opName.MatchString(text) {
				return text
			}
			return "_"
		})
		message = strings.ReplaceAll(changeable.ReplaceAllString(message, "_"), "\x00", "_")
		messages = append(messages, strings.TrimSpace(severalBlank.ReplaceAllString(message, "_")))
	}
	return messages
}

// Diagnostic returns the first of [Diagnostics], or "".
func Diagnostic(stderr string) string { return append(Diagnostics(stderr), "")[0] }

// Complaint returns the start of the first line that a runtime has printed, without what a reduction changes.
func Complaint(stderr string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
	return fmt.Sprintf("%.160s", changeable.ReplaceAllString(line, "_"))
}
