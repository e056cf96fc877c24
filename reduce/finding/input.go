package finding

import (
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
)

// maxInputBytes lies far above real inputs, and far below what would exhaust the memory.
const maxInputBytes = 256 << 20

// ReadText reads a program or a report as people save them: with or without a
// byte-order mark, in UTF-8 or UTF-16, with either kind of line ending.
// Bytecode is returned as it is.
func ReadText(name string, r io.Reader) (string, error) {
	var all strings.Builder
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			all.Grow(int(min(info.Size(), maxInputBytes+1)))
		}
	}
	_, err := io.Copy(&all, io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxInputBytes+1))
	switch text := all.String(); {
	case err != nil:
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	case len(text) > maxInputBytes:
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", name, maxInputBytes>>20)
	case mlirtext.IsBytecode(text):
		return text, nil
	default:
		return strings.ReplaceAll(text, "\r\n", "\n"), nil
	}
}

var stringOrOddSpace = regexp.MustCompile(`//[^\n]*|"(?:[^"\\\n]|\\.)*"|[\x{a0}\x{2007}\x{202f}]`)

// withPlainSpaces replaces the non-breaking spaces that mail and web pages put in programs, except in strings.
func withPlainSpaces(program string) string {
	if mlirtext.IsBytecode(program) || !strings.ContainsAny(program, "\u00a0\u2007\u202f") {
		return program
	}
	return stringOrOddSpace.ReplaceAllStringFunc(program, func(match string) string {
		if match[0] == '"' || match[0] == '/' {
			return match
		}
		return " "
	})
}

// checkInput checks that a program is MLIR at all.
func checkInput(name, program string) error {
	if mlirtext.IsBytecode(program) {
		return nil
	}
	m, err := mlirtext.Parse(name, program)
	switch {
	case strings.Count(program, "\x00") > len(program)/4:
		return fmt.Errorf("%s is full of NUL bytes; if it is UTF-16, save it with a byte-order mark or as UTF-8", name)
	case err != nil:
		_, err = mlirtext.Parse(name, abbrev.Expand(program)) // for the column in the user's file
		return err
	case len(m.Body.Ops) == 0:
		return fmt.Errorf("%s holds no operations", name)
	}
	return nil
}

// sizeOf measures a program, by its generic form if there is one, since only that shows every op.
func sizeOf(program, generic string) Size {
	size := Size{Bytes: abbrev.Len(program)}
	if generic == "" {
		generic = program
	}
	if m, err := mlirtext.Parse("", generic); err == nil {
		size.Ops = m.CountOps()
	}
	return size
}
