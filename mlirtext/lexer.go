package mlirtext

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error is a syntax error.
type Error struct {
	File string
	Position
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// lexer reads tokens on demand, because what a character means in MLIR depends
// on where it stands. Its first error sticks and moves it to the end of the input.
type lexer struct {
	file string
	src  string
	pos  int
	err  *Error

	// The line of offset counted, so that positions cost linear time in all.
	counted, line, lineStart int
}

const (
	letter     = 1 << iota // starts a bare name
	bareChar               // continues a bare name
	suffixChar             // continues a name after %, ^, # or !
	digit
	space
	structural // matters when skipping over brackets
)

var classes = func() (table [256]uint8) {
	mark := func(chars string, class uint8) {
		for i := range len(chars) {
			table[chars[i]] |= class
		}
	}
	mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", letter|bareChar|suffixChar)
	mark("0123456789", digit|bareChar|suffixChar)
	mark("$.", bareChar|suffixChar)
	mark("-", suffixChar)
	mark(" \t\r\n\x00", space)
	mark(`<>()[]{}"/-#!`, structural)
	return table
}()

func is(c byte, class uint8) bool { return classes[c]&class != 0 }

func (l *lexer) fail(offset int, format string, args ...any) {
	if l.err == nil {
		l.err = &Error{File: l.file, Position: l.position(offset), Message: fmt.Sprintf(format, args...)}
	}
	l.pos = len(l.src)
}

func (l *lexer) expected(what string) {
	if l.done() {
		l.fail(l.pos, "expected %s, found the end of the file", what)
		return
	}
	r, _ := utf8.DecodeRuneInString(l.src[l.pos:])
	l.fail(l.pos, "expected %s, found %+q", what, r)
}

func (l *lexer) position(offset int) Position {
	if offset < l.counted {
		l.counted, l.line, l.lineStart = 0, 0, 0
	}
	passed := l.src[l.counted:offset]
	if n := strings.Count(passed, "\n"); n > 0 {
		l.line += n
		l.lineStart = l.counted + strings.LastIndexByte(passed, '\n') + 1
	}
	l.counted = offset
	return Position{l.line + 1, offset - l.lineStart + 1}
}

func (l *lexer) done() bool { return l.pos >= len(l.src) }

func (l *lexer) at(offset int) byte {
	if offset < len(l.src) {
		return l.src[offset]
	}
	return 0
}

// next returns the offset of the first token at or after offset.
func (l *lexer) next(offset int) int {
	for offset < len(l.src) {
		switch c := l.src[offset]; {
		case is(c, space):
			offset++
		case c == '/' && l.at(offset+1) == '/':
			offset = l.endOfLine(offset)
		default:
			return offset
		}
	}
	return len(l.src)
}

func (l *lexer) endOfLine(offset int) int {
	if n := strings.IndexAny(l.src[offset:], "\r\n"); n >= 0 {
		return offset + n
	}
	return len(l.src)
}

// trivia consumes and returns white space and comments.
func (l *lexer) trivia() string {
	start := l.pos
	l.pos = l.next(start)
	return l.src[start:l.pos]
}

// peek returns the first byte of the next token and consumes nothing.
func (l *lexer) peek() byte { return l.at(l.next(l.pos)) }

func (l *lexer) accept(token string) bool {
	start := l.next(l.pos)
	if l.at(start) != token[0] || len(token) > 1 && !strings.HasPrefix(l.src[start:], token) {
		return false
	}
	l.pos = start + len(token)
	return true
}

func (l *lexer) expect(token string) {
	if !l.accept(token) {
		l.trivia()
		l.expected("'" + token + "'")
	}
}

// span returns the end of the run of characters of a class that starts at offset.
func (l *lexer) span(offset int, class uint8) int {
	for offset < len(l.src) && is(l.src[offset], class) {
		offset++
	}
	return offset
}

// endOfName returns the end of the name whose sigil (%, ^, # or !) is at offset.
func (l *lexer) endOfName(offset int) int {
	if is(l.at(offset+1), digit) {
		return l.span(offset+1, digit)
	}
	return l.span(offset+1, suffixChar)
}

func (l *lexer) name(sigil byte, what string) string {
	l.trivia()
	start := l.pos
	if l.at(start) != sigil || !is(l.at(start+1), suffixChar) {
		l.expected(what)
		return ""
	}
	l.pos = l.endOfName(start)
	return l.src[start:l.pos]
}

// endOfString returns the end of the string that opens at offset, or -1.
func (l *lexer) endOfString(offset int) int {
	for i := offset + 1; ; {
		n := strings.IndexByte(l.src[i:], '"')
		if n < 0 || strings.IndexByte(l.src[i:i+n], '\n') >= 0 {
			return -1
		}
		i += n + 1
		backslashes := 0
		for l.src[i-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}

func (l *lexer) quoted() string {
	start := l.pos
	end := l.endOfString(start)
	if end < 0 {
		l.fail(start, "the string is not closed")
		return `""`
	}
	l.pos = end
	return l.src[start:end]
}

// brackets consumes the bracket at the current position and all up to its
// partner. The body of a dialect type or attribute is raw: // is no comment there.
func (l *lexer) brackets(raw bool) {
	start := l.pos
	var buffer [16]byte
	open := buffer[:0]
	rawDepth := 0 // the depth at which raw text began, plus one
	if raw {
		rawDepth = 1
	}
	for l.pos < len(l.src) {
		c := l.src[l.pos]
		if !is(c, structural) {
			l.pos++
			continue
		}
		switch c {
		case '"':
			l.quoted()
			continue
		case '/':
			if rawDepth == 0 && l.at(l.pos+1) == '/' {
				l.pos = l.endOfLine(l.pos)
				continue
			}
		case '-':
			if l.at(l.pos+1) == '>' {
				l.pos++
			}
		case '#', '!':
			if end := l.span(l.pos+1, bareChar); rawDepth == 0 && l.at(end) == '<' {
				rawDepth, l.pos = len(open)+1, end
				continue
			}
		case '<':
			// Inside the parentheses of an affine_set, <= compares.
			if len(open) == 0 || open[len(open)-1] != '(' || l.at(l.span(l.pos+1, space)) != '=' {
				open = append(open, c)
			}
		case '(', '[', '{':
			open = append(open, c)
		case '>':
			if open[len(open)-1] == '<' {
				open = open[:len(open)-1]
			}
		default:
			if open[len(open)-1] != opener(c) {
				l.fail(l.pos, "'%c' does not match '%c'", c, open[len(open)-1])
				return
			}
			open = open[:len(open)-1]
		}
		l.pos++
		if len(open) == 0 {
			return
		}
		if len(open) < rawDepth && strings.IndexByte(">)]}", c) >= 0 {
			rawDepth = 0
		}
	}
	l.fail(start, "'%c' is not closed", l.at(start))
}

func opener(closer byte) byte {
	switch closer {
	case ')':
		return '('
	case ']':
		return '['
	}
	return '{'
}

// typ consumes a type.
func (l *lexer) typ() Type {
	l.trivia()
	start := l.pos
	switch c := l.at(start); {
	case c == '(':
		l.brackets(false)
		l.expect("->")
		if l.peek() == '(' {
			l.trivia()
			l.brackets(false)
		} else {
			l.typ()
		}
	case c == '!' || is(c, letter):
		l.word()
	default:
		l.expected("a type")
	}
	return Type(l.src[start:l.pos])
}

// word consumes a keyword, alias or dialect name, with its <...> if it has one.
func (l *lexer) word() {
	raw := !is(l.at(l.pos), letter)
	if raw {
		l.pos = l.endOfName(l.pos)
	} else {
		l.pos = l.span(l.pos, bareChar)
	}
	if next := l.next(l.pos); l.at(next) == '<' && (!raw || next == l.pos) {
		l.pos = next
		l.brackets(raw)
	}
}

// attribute consumes an attribute, with its type if it has one.
func (l *lexer) attribute() string {
	l.trivia()
	start := l.pos
	switch c := l.at(start); {
	case c == '(' || c == '!':
		return string(l.typ())
	case c == '[' || c == '{':
		l.brackets(false)
	case c == '"':
		l.quoted()
	case c == '@':
		l.symbol()
		for l.accept("::") {
			l.trivia()
			l.symbol()
		}
	case c == '-' || is(c, digit):
		l.accept("-")
		l.trivia()
		l.number()
	case c == '#':
		l.word()
	case is(c, letter):
		l.word()
		if keyword, next := l.src[start:l.pos], l.peek(); keyword == "loc" && next == '(' || keyword == "distinct" && next == '[' {
			l.trivia()
			l.brackets(false)
			if keyword == "distinct" && l.peek() == '<' {
				l.trivia()
				l.brackets(false)
			}
		}
	default:
		l.expected("an attribute")
	}
	if l.accept(":") {
		l.typ()
	}
	return l.src[start:l.pos]
}

func (l *lexer) symbol() {
	if l.at(l.pos) != '@' {
		l.expected("a symbol")
		return
	}
	l.pos++
	if l.at(l.pos) == '"' {
		l.quoted()
	} else {
		l.pos = l.span(l.pos, bareChar)
	}
}

func (l *lexer) number() {
	l.pos = l.span(l.pos, bareChar)
	if c := l.at(l.pos); (c == '+' || c == '-') && l.src[l.pos-1]|0x20 == 'e' && is(l.at(l.pos+1), digit) {
		l.pos = l.span(l.pos+1, digit)
	}
}

// location consumes a trailing loc(...), if there is one.
func (l *lexer) location() string {
	start := l.next(l.pos)
	if !strings.HasPrefix(l.src[start:], "loc") || l.at(l.next(start+3)) != '(' {
		return ""
	}
	l.pos = l.next(start + 3)
	l.brackets(false)
	return l.src[start:l.pos]
}

// list consumes items separated by commas, and the closer after them.
func (l *lexer) list(closer string, item func()) {
	if l.accept(closer) {
		return
	}
	for item(); l.accept(","); {
		item()
	}
	l.expect(closer)
}

// dict consumes {name = attribute, ...}.
func (l *lexer) dict() Dict {
	var buffer [8]NamedAttr
	entries := buffer[:0]
	l.expect("{")
	l.list("}", func() {
		l.trivia()
		var entry NamedAttr
		switch start := l.pos; {
		case l.at(start) == '"':
			entry.Name = l.quoted()
		case is(l.at(start), letter):
			l.pos = l.span(start, bareChar)
			entry.Name = l.src[start:l.pos]
		default:
			l.expected("the name of an attribute")
		}
		if l.accept("=") {
			entry.Value = l.attribute()
		}
		entries = append(entries, entry)
	})
	return append(Dict(nil), entries...)
}
