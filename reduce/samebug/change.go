package samebug

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/internal/irdiff"
)

// change is what a rewrite does, without the arithmetic that one program has and the next has not.
type change struct {
	// setting holds the loops, branches and memory accesses among the ops that are rewritten. In a reduced program the bug needs each.
	setting set
	// brings holds the ops that only come with the rewrite.
	brings set
	// ownCode says that no pattern or folder makes it. One pass then has many bugs, so less may differ.
	ownCode bool
	// allocates says that it brings in a buffer, as when fusion gives a producer a private one.
	allocates bool
	// edit is the same for two passes only if they do the same to the same ops.
	edit string
}

// like reports whether one rewrite makes two changes by the same code.
func (c change) like(other change) bool {
	if !slices.Equal(c.setting, other.setting) || c.ownCode && c.allocates != other.allocates {
		return false
	}
	return len(c.brings) == 0 || len(other.brings) == 0 || len(c.brings.common(other.brings)) > 0
}

// changeTraits returns the traits of wrong code that is explained.
func changeTraits(x *explain.Explanation) traits {
	r := rewriteOf(x)
	t := traits{basis: byChange, cause: nameOf(r), pass: r.Pass}
	if r.Kind == explain.FoldRewrite || r.Scheduled {
		t.ops, t.change.edit = set{r.Op}, editOf(r)
		return t
	}
	// An option can choose between two parts of a pass or a pattern.
	for _, suspect := range x.Suspects {
		if name, options, ok := strings.Cut(withoutValues(suspect), "{"); ok && name == "-"+r.Pass {
			t.cause += "{" + options
		}
	}
	var before, altered, setting, added []string
	for _, line := range irdiff.Lines(r.Before, r.After) {
		match := opInLine.FindStringSubmatch(line.Text)
		switch {
		case match == nil || dialect.Boilerplate(match[1]):
		case line.Added:
			added = append(added, match[1])
		default:
			before = append(before, match[1])
			if line.Removed {
				altered = append(altered, match[1])
			}
			if strings.HasSuffix(line.Text, "{") || accessesMemory(match[1]) {
				setting = append(setting, match[1])
			}
		}
	}
	// A loop that is copied or removed takes along whatever happens to be in it.
	t.ops = setOf(altered)
	if len(setting) > 0 || len(altered) == 0 {
		t.ops = setOf(setting)
	}
	t.change = change{
		setting:   setOf(setting),
		brings:    slices.DeleteFunc(setOf(added), setOf(before).has),
		ownCode:   r.Kind == explain.PassRewrite,
		allocates: allocations(r.After) > allocations(r.Before),
		edit:      editOf(r),
	}
	return t
}

func accessesMemory(name string) bool {
	op := mlirtext.NewOp(name, nil)
	return dialect.Is(op, dialect.Loads|dialect.Stores|dialect.Effect) || dialect.WritesBuffers(op)
}

func allocations(ops string) (count int) {
	for _, name := range namesIn(ops) {
		if dialect.Is(mlirtext.NewOp(name, nil), dialect.Allocates) {
			count++
		}
	}
	return count
}

// editOf spells the op of a rewrite, the ops around it, and how many of each come and go. Constants and prints do not count.
func editOf(r explain.Rewrite) string {
	before := slices.DeleteFunc(namesIn(r.Before), dialect.Boilerplate)
	after := slices.DeleteFunc(namesIn(r.After), dialect.Boilerplate)
	gain := map[string]int{}
	for _, name := range before {
		gain[name]--
	}
	for _, name := range after {
		gain[name]++
	}
	if r.Op == "" && slices.Equal(before, after) || r.Scheduled {
		return "" // nothing says what was changed
	}
	return fmt.Sprint(r.Op, gain)
}

func namesIn(ops string) (names []string) {
	for line := range strings.Lines(ops) {
		if match := opInLine.FindStringSubmatch(line); match != nil {
			names = append(names, match[1])
		}
	}
	return names
}

// The ops of a rewrite are cut out of a program, so they are read by the line.
var opInLine = regexp.MustCompile(`^\s*(?:%[^=]* = )?"?([a-z_]\w*\.[\w.]+)`)

const folding = "folding"

// nameOf names a rewrite, and its pass only if no other pass can have it.
func nameOf(r explain.Rewrite) string {
	switch {
	case r.Kind == explain.FoldRewrite:
		return folding
	case r.Pattern != "":
		return r.Pattern
	}
	return "-" + r.Pass
}

// rewriteOf returns an explanation's rewrite. If it names none, what the suspects do stands for that.
func rewriteOf(x *explain.Explanation) explain.Rewrite {
	if x.Rewrite != nil {
		return *x.Rewrite
	}
	pass, _, _ := strings.Cut(strings.TrimPrefix(x.Suspects[len(x.Suspects)-1], "-"), "=")
	r := explain.Rewrite{Kind: explain.PassRewrite, Pass: pass}
	r.Before, r.After = irdiff.Changed(x.Before, x.After)
	for _, op := range opsOf(x.Before) {
		if x.Folding && slices.Contains(x.Touched, op) {
			r.Kind, r.Op = explain.FoldRewrite, op // those before the last only feed it
		}
	}
	return r
}
