package mlirtext

import (
	"regexp"
	"strconv"
	"strings"
)

var filePosition = regexp.MustCompile(`":(\d+):(\d+)`)

// Origin returns the first file position in the op's location. It is zero if there is none.
func (op *Op) Origin() Position {
	match := filePosition.FindStringSubmatch(op.Location)
	if match == nil {
		return Position{}
	}
	line, _ := strconv.Atoi(match[1])
	column, _ := strconv.Atoi(match[2])
	return Position{Line: line, Column: column}
}

// BlankLocations returns a program, in either form, with spaces for the locations of its ops and arguments.
// A tool that reads it gives each op the place where it stands in the text.
func BlankLocations(text string) string {
	if !strings.Contains(text, "loc(") {
		return text
	}
	l, blanked := lexer{src: text}, []byte(text)
	var before byte // the last token's end, which tells a location that trails an op from one that is an attribute
	for l.trivia(); !l.done(); l.trivia() {
		start := l.pos
		switch c := text[start]; {
		case c == '"':
			l.quoted()
		case strings.IndexByte("=,([<", before) < 0 && l.location() != "":
			for i := start; i < l.pos; i++ {
				if blanked[i] != '\n' {
					blanked[i] = ' '
				}
			}
		case strings.IndexByte("%^#!@", c) >= 0 || is(c, bareChar):
			l.pos = l.span(start+1, bareChar)
		default:
			l.pos++
		}
		before = text[l.pos-1]
	}
	if l.err != nil {
		return text
	}
	return string(blanked)
}
