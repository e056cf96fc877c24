package setup

import (
	"context"
	"regexp"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

var partMarker = regexp.MustCompile(`(?m)^[ \t]*// -----[ \t]*$`)

// Programs returns the programs that flags are tried on: the parts of a lit test, each after
// as many empty lines as keep its line numbers, or else the whole. It is an error if the text is not MLIR.
func Programs(name, text string) ([]string, error) {
	text = withPlainSpaces(text)
	if parts := partsOf(text); parts != nil && parts[0] != text {
		return parts, nil
	}
	return []string{text}, checkText(name, text)
}

// partsOf returns the programs of a lit test, or nil for a file that is one program.
// The whole comes first if it has a single @main, which may call into other parts.
func partsOf(text string) (parts []string) {
	if mlirtext.IsBytecode(text) {
		return nil
	}
	lines, readable := 0, false
	for _, part := range partMarker.Split(text, -1) {
		// A part that we cannot read is for the toolchain to accept or refuse.
		if m, err := mlirtext.Parse("", part); err != nil || len(m.Body.Ops) > 0 {
			parts = append(parts, strings.Repeat("\n", lines)+part)
			readable = readable || err == nil
		}
		lines += strings.Count(part, "\n")
	}
	if !readable || parts[0] == text {
		return nil
	}
	if len(plainMain.FindAllString(text, 2)) == 1 && checkText("", text) == nil {
		return append([]string{text}, parts...)
	}
	return parts
}

// partsForFlags is [level.parts] unless the user has given commands, which are for the whole file.
func (l *level) partsForFlags(ctx context.Context) setups {
	if len(l.Flags) == 0 {
		return only(l.Setup)
	}
	return l.parts(ctx)
}

// parts yields each program of a lit test.
func (l *level) parts(ctx context.Context) setups {
	parts := partsOf(l.Program.Text)
	if parts == nil {
		return only(l.Setup)
	}
	together := func(some []string) (cleared, error) { return l.clearedInParts(ctx, some) }
	return inChunks(l, parts, together, func(part string, known cleared) Setup {
		l.announce("on %s, part %d of %d", l.Toolchain, len(l.tried)+1, len(parts))
		s := l.Setup
		if part != s.Program.Text {
			s.Program.Text, s.Program.Embedded, s.cleared = part, true, known
			s.partLine = len(part) - len(strings.TrimLeft(part, "\n")) + 1
		}
		return s
	})
}

// isWholeAndRead reports whether the file has been taken as one program, so that its parts need not be tried.
func isWholeAndRead(a Attempt) bool { return a.partLine == 0 && a.rank() < unread }

func endsParts(a Attempt) bool { return a.Verdict.IsBug() || len(a.Lacking) > 0 || isWholeAndRead(a) }

func (l *level) reviewParts(_ context.Context, chosen Attempt) (Attempt, error) {
	switch {
	case !l.ended:
		return l.sumUp(chosen, "part of the file"), nil
	case chosen.Verdict.IsBug() && chosen.partLine > 0:
		return chosen.Remarking(Part{l.Program.Name, chosen.partLine}), nil
	}
	return chosen, nil
}
