package eval

import (
	"regexp"
	"slices"

	"mlir-reduce-diff/mlirtext"
)

// This file has what IR needs that a conversion has left partly in another dialect's types.

var builtinOps = table{"builtin.unrealized_conversion_cast": passThrough}

// passThrough follows a cast between types that hold the same bits. Any other stands for a convention of the pass that made it.
func passThrough(n *node) {
	if len(n.operands) != 1 || len(n.results) != 1 {
		n.cannotFollow("%s of several values is not followed", n.Name)
	}
	from, to, v := n.shapeOf(n.Operands[0]), n.shapeOf(n.Results[0]), n.arg(0)
	switch {
	case n.from.Bits != n.to.Bits || n.from.format != n.to.format:
	case from.Kind == to.Kind && slices.Equal(from.Dims, to.Dims) && from.Extra == to.Extra:
		n.set(v)
		return
	case from.Kind == "vector" && to.Kind == "" && len(v.cells) == 1:
		n.set(value{cell: v.cells[0]})
		return
	case from.Kind == "" && to.Kind == "vector" && to.Count() == 1:
		n.set(n.filled(to.Dims, v.cell).value())
		return
	}
	n.cannotFollow("%s from %s to %s is not followed", n.Name, n.Operands[0].Type, n.Results[0].Type)
}

// sizeTypes says of each of C's types for sizes whether it is signed. They are as wide as index.
var sizeTypes = map[mlirtext.Type]bool{"!emitc.size_t": false, "!emitc.ssize_t": true, "!emitc.ptrdiff_t": true}

// lookalikes spells some types of EmitC and SPIR-V as the builtin ones whose values are held alike.
var lookalikes = []struct {
	pattern *regexp.Regexp
	builtin string
}{
	{regexp.MustCompile(`^!emitc\.(?:array|lvalue)<(.*)>$`), "memref<$1>"},
	{regexp.MustCompile(`^!spirv\.ptr<(?:vector<(.*)>|(\w+)), \w+>$`), "memref<$1$2>"},
	// The two halves of a result. The op that makes the struct sees to it that they have one type.
	{regexp.MustCompile(`^!spirv\.struct<\((?:vector<([^<>]*)>|(\w+)), [^,]*\)>$`), "vector<2x$1$2>"},
}

// shapeOf is [mlirtext.Type.Shaped] with those types too.
func shapeOf(t mlirtext.Type) (mlirtext.Shaped, bool) {
	for _, alike := range lookalikes {
		if len(t) > 0 && t[0] == '!' && alike.pattern.MatchString(string(t)) {
			t = mlirtext.Type(alike.pattern.ReplaceAllString(string(t), alike.builtin))
		}
	}
	return t.Shaped()
}
