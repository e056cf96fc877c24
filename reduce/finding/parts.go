package finding

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

var partMarker = regexp.MustCompile(`(?m)^[ \t]*// -----[ \t]*$`)

// partsOf returns the programs of a lit test, each after as many empty lines as keep its line numbers.
// It is nil for a file that is one program, as one with a single @main and no other trouble is.
func partsOf(r Request) (parts []string) {
	if mlirtext.IsBytecode(r.Program) {
		return nil
	}
	lines, readable := 0, false
	for _, text := range partMarker.Split(r.Program, -1) {
		// A part that we cannot read is for the toolchain to accept or refuse.
		if m, err := mlirtext.Parse("", text); err != nil || len(m.Body.Ops) > 0 {
			parts, readable = append(parts, strings.Repeat("\n", lines)+text), readable || err == nil
		}
		lines += strings.Count(text, "\n")
	}
	if !readable || parts[0] == r.Program {
		return nil
	}
	if len(plainMain.FindAllString(r.Program, 2)) == 1 && checkInput("", r.Program) == nil {
		return append([]string{r.Program}, parts...) // its @main may call into other parts
	}
	return parts
}

// tryParts tries each part of the program on the state's toolchain, until one shows a bug.
func tryParts(ctx context.Context, s state, firstPlaceOnly bool) (attempt, error) {
	parts := partsOf(s.request)
	if parts == nil || len(s.request.Flags) == 0 {
		return tryProgram(ctx, s, firstPlaceOnly)
	}
	var tried []attempt
	var missing error
	for i, part := range parts {
		s.announce(Reproducing, fmt.Sprintf("on %s, part %d of %d", s.toolchain, i+1, len(parts)))
		one := s
		one.request.Program, one.request.Embedded, one.result.Program = part, s.request.Embedded || part != s.request.Program, part
		a, err := tryProgram(ctx, one, firstPlaceOnly)
		if errors.Is(err, errNoFunction) {
			missing = err
			continue
		}
		if part != s.request.Program && a.showsBug() {
			a.state = a.noting(fmt.Sprintf("This is the part of %s that starts at line %d.", s.request.Name, len(part)-len(strings.TrimLeft(part, "\n"))+1))
		}
		if err != nil || a.showsBug() || len(a.lacking) > 0 || part == s.request.Program && a.generic != "" {
			return a, err
		}
		tried = append(tried, a)
	}
	if len(tried) == 0 {
		return attempt{}, missing
	}
	return summed(s, tried, "part of the file"), nil
}
