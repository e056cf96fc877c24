package explain

import (
	"fmt"

	"mlir-reduce-diff/reduce/internal/irdiff"
	"mlir-reduce-diff/reduce/internal/rewrite"
)

// Rewrite is the first step after which the program does something else, or the step in which the compiler fails.
type Rewrite struct {
	Kind RewriteKind `json:"kind"`
	// Pass is the pass's name. It may be a part of a pipeline that the command names.
	Pass string `json:"pass"`
	// Pattern is the C++ name, which a pattern that is made from a function lacks. Op is the op that is rewritten, if one stands out.
	Pattern string `json:"pattern"`
	Op      string `json:"op"`
	// Scheduled says that Op is a step of the program's own transform schedule, which may ask for something wrong.
	Scheduled bool `json:"scheduled,omitempty"`
	// Before is the ops that change, and After what becomes of them. After a crash there is nothing.
	Before string `json:"before"`
	After  string `json:"after"`
	// Effect says in a sentence what the program then does, if it is run.
	Effect string `json:"effect,omitempty"`
	// Lowered says that the IR could only be run through a plain lowering, so the step may be a mere trigger of a fault in that.
	Lowered bool `json:"lowered,omitempty"`
	// OutOfOrder says that the pass was given IR from earlier in the pipeline, since what it is really given cannot be run.
	OutOfOrder bool `json:"out_of_order,omitempty"`
}

// RewriteKind says what does the rewriting.
type RewriteKind string

// The kinds of rewrite.
const (
	PatternRewrite = RewriteKind(rewrite.Pattern)
	FoldRewrite    = RewriteKind(rewrite.Fold)
	PassRewrite    = RewriteKind(rewrite.Pass) // the pass's own code, or a part of it that could not be told apart
)

// String names the rewrite, as in "the folder of tosa.cast, in -canonicalize".
func (r Rewrite) String() string { return r.Name(func(code string) string { return code }) }

// Name is [Rewrite.String] with the names of ops, patterns and passes marked up as code.
func (r Rewrite) Name(code func(string) string) string {
	op, pass := code(r.Op), code("-"+r.Pass)
	switch {
	case r.Scheduled:
		return fmt.Sprintf("%s, in the schedule that %s runs", op, pass)
	case r.Kind == FoldRewrite:
		return fmt.Sprintf("the folder of %s, in %s", op, pass)
	case r.Pattern != "":
		return fmt.Sprintf("the pattern %s on %s, in %s", code(r.Pattern), op, pass)
	case r.Kind == PatternRewrite:
		return fmt.Sprintf("a pattern on %s, in %s", op, pass)
	case r.Op != "":
		return fmt.Sprintf("%s on %s", pass, op)
	}
	return pass
}

// Crashes reports whether nothing comes of the rewrite, since the tool crashes in it or in printing its result.
func (r Rewrite) Crashes() bool { return r.After == "" && r.Effect == "" }

// Diff returns the ops before and after, each line marked with "-", "+" or neither. For a crash it returns the ops before.
func (r Rewrite) Diff() string {
	if r.Crashes() {
		return r.Before
	}
	return irdiff.Unified(r.Before, r.After)
}
