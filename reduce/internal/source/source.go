// Package source tells code, strings and comments apart in text that may not be a valid program.
package source

import "strings"

// Kind is what a stretch of a program's text is.
type Kind int

// The kinds.
const (
	Code    Kind = iota
	String       // with its quotes
	Comment      // without its line ending
)

// Rewrite passes each stretch of a program's text through change. It takes any
// text: a quote that is not closed on its line is code.
func Rewrite(program string, change func(kind Kind, part string) string) string {
	var out strings.Builder
	start := 0
	for i := 0; i < len(program); i++ {
		kind, end := Comment, i
		switch {
		case program[i] == '"':
			for end++; end < len(program) && program[end] != '"' && program[end] != '\n'; end++ {
				if program[end] == '\\' {
					end++
				}
			}
			if end >= len(program) || program[end] != '"' {
				i = end
				continue
			}
			kind, end = String, end+1
		case strings.HasPrefix(program[i:], "//"):
			for end < len(program) && program[end] != '\n' && program[end] != '\r' {
				end++
			}
		default:
			continue
		}
		out.WriteString(change(Code, program[start:i]))
		out.WriteString(change(kind, program[i:end]))
		start, i = end, end-1
	}
	out.WriteString(change(Code, program[start:]))
	return out.String()
}

// BareCode blanks a program's comments and the insides of its strings. Offsets stay as they are.
func BareCode(program string) string {
	return Rewrite(program, func(kind Kind, part string) string {
		switch kind {
		case String:
			return `"` + strings.Repeat(" ", len(part)-2) + `"`
		case Comment:
			return strings.Repeat(" ", len(part))
		case Code:
		}
		return part
	})
}
