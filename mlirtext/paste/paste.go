// Package paste undoes what mail and web pages do to the white space of a text. It is no library API, and may change.
package paste

import (
	"regexp"
	"strings"
)

var oddSpaces = strings.NewReplacer("\u00a0", " ", "\u2007", " ", "\u202f", " ", "\ufeff", "", "\u200b", "")

// PlainSpaces replaces non-breaking spaces, and drops those of no width.
func PlainSpaces(text string) string { return oddSpaces.Replace(text) }

var commentStringOrWide = regexp.MustCompile(`//[^\n]*|"(?:[^"\\\n]|\\.)*"|[^\x00-\x7f]`)

// PlainSpacesInCode is [PlainSpaces] for MLIR text, whose strings and comments stay as they are.
func PlainSpacesInCode(program string) string {
	if !strings.ContainsAny(program, "\u00a0\u2007\u202f\ufeff\u200b") {
		return program
	}
	return commentStringOrWide.ReplaceAllStringFunc(program, func(match string) string {
		if match[0] == '"' || match[0] == '/' {
			return match
		}
		return PlainSpaces(match)
	})
}
