package task

import (
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mlir-reduce-diff/mlirtext"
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
