package report

import "strings"

// partKind is what a stretch of a program's text is.
type partKind int

const (
	codePart    partKind = iota
	stringPart           // with its quotes
	commentPart          // without its line ending
)

// rewrite passes each stretch of a program's text through change. It takes any
// text: a quote that is not closed on its line is code.
func rewrite(program string, change func(kind partKind, part string) string) string {
	var out strings.Builder
	start := 0
	for i := 0; i < len(program); i++ {
		kind, end := commentPart, i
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
			kind, end = stringPart, end+1
		case strings.HasPrefix(program[i:], "//"):
			for end < len(program) && program[end] != '\n' && program[end] != '\r' {
				end++
			}
		default:
			continue
		}
		out.WriteString(change(codePart, program[start:i]))
		out.WriteString(change(kind, program[i:end]))
		start, i = end, end-1
	}
	out.WriteString(change(codePart, program[start:]))
	return out.String()
}

// bareCode blanks a program's comments and the insides of its strings. Offsets stay as they are.
func bareCode(program string) string {
	return rewrite(program, func(kind partKind, part string) string {
		switch kind {
		case stringPart:
			return `"` + strings.Repeat(" ", len(part)-2) + `"`
		case commentPart:
			return strings.Repeat(" ", len(part))
		case codePart:
		}
		return part
	})
}
