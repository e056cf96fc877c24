package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// console is where a command reads and writes. Results go to stdout and all else to stderr.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

func (c console) printf(format string, args ...any) {
	writeText(c.stdout, fmt.Sprintf(format, args...))
}

func (c console) sayf(format string, args ...any) { writeText(c.stderr, fmt.Sprintf(format, args...)) }

// writeText keeps what programs and reports say from steering the terminal.
func writeText(w io.Writer, text string) {
	_, _ = io.WriteString(w, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

// terminalWidth returns the columns of the terminal behind a writer, or 0 if there is none that takes escape sequences.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	if err == nil && columns == 0 { // a terminal that nobody has given a size
		return 80
	}
	return max(columns, 0)
}

// style is the parameters of an escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
)

// screen writes for people to read.
type screen struct {
	out    io.Writer
	width  int
	colour bool
}

func newScreen(out io.Writer) screen {
	const narrowest, widest = 60, 100
	if columns := terminalWidth(out); columns > 0 {
		return screen{out, min(max(columns-1, narrowest), widest), os.Getenv("NO_COLOR") == ""}
	}
	return screen{out: out, width: widest}
}

func (s screen) printf(format string, args ...any) { s.paintf(plain, format, args...) }

func (s screen) paintf(in style, format string, args ...any) {
	if s.colour && in != plain {
		_, _ = fmt.Fprintf(s.out, "\x1b[%sm", in)
		defer func() { _, _ = io.WriteString(s.out, "\x1b[m") }()
	}
	writeText(s.out, fmt.Sprintf(format, args...))
}
