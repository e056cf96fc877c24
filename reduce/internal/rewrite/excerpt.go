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
	programs, err = t.readable(ctx, r, programs)
	switch len(programs) {
	case 1:
		before = irdiff.Op(programs[0], r.Op)
	case 2:
		before, after = irdiff.Changed(programs[0], programs[1])
	}
	return before, after, err
}

// unverifying lets mlir-opt read invalid IR and print it in custom form. That may crash, and MLIR 19 lacks the first.
var unverifying = []string{"--mlir-very-unsafe-disable-verifier-on-parsing", "--mlir-print-assume-verified", "--verify-each=false"}

// readable returns the IR around a rewrite in custom form, unless some has none or that hides the change.
func (t Tools) readable(ctx context.Context, r Rewrite, programs []string) ([]string, error) {
	options := []string{"--split-input-file", "--mlir-print-local-scope"}
	if r.after.invalid {
		options = append(options, unverifying...)
	}
	custom, err := r.opt.Print(ctx, t.Pool, strings.Join(programs, "\n"+mlirtext.SplitMarker), t.Timeout, options...)
	printed := strings.Split(custom, mlirtext.SplitMarker)
	hidesChange := len(printed) == 2 && strings.TrimSpace(printed[0]) == strings.TrimSpace(printed[1])
	if custom != "" && len(printed) == len(programs) && !hidesChange {
		return printed, err
	}
	for i, program := range programs {
		if m := (ir{text: program}).module(); m != nil {
			programs[i] = m.String()
		}
	}
	return programs, err
}
