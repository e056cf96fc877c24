package rewrite

import (
	"context"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/reduce/internal/irdiff"
)

// Ops returns the ops that a rewrite changes and what it makes of them, in custom form if they have one.
// If it crashes, there is nothing after, and before is the op that it was given.
func (t Tools) Ops(ctx context.Context, r Rewrite) (before, after string, err error) {
	programs := slices.DeleteFunc([]string{r.before.text, r.after.text}, func(text string) bool { return text == "" })
	custom, err := r.opt.Print(ctx, t.Pool, strings.Join(programs, "\n"+mlirtext.SplitMarker),
		t.Timeout, "--split-input-file", "--mlir-print-local-scope")
	if printed := strings.Split(custom, mlirtext.SplitMarker); custom != "" && len(printed) == len(programs) {
		programs = printed
	} else { // invalid IR has only the generic form
		for i, program := range programs {
			if m := (ir{text: program}).module(); m != nil {
				programs[i] = m.String()
			}
		}
	}
	switch len(programs) {
	case 1:
		before = irdiff.Op(programs[0], r.Op)
	case 2:
		before, after = irdiff.Changed(programs[0], programs[1])
	}
	return before, after, err
}
