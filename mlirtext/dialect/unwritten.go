package dialect

import (
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// UnwrittenReads names the ops that use a fresh buffer before any op that is known to write it, as in "hlfir.sum"
// or "fir.call @f". It goes by the order of the text, and is for programs that cannot be run as written.
// An op in the list may itself be what writes the buffer, so only a longer list than another program's says something.
func UnwrittenReads(m *mlirtext.Module) (reads []string) {
	written := map[*value]bool{}
	for o := range m.Ops() {
		if Is(o, Views|Frees) {
			continue
		}
		for _, v := range Writes(o) {
			written[viewed(v)] = true
		}
		for _, v := range o.Operands {
			buffer := viewed(v)
			read := strings.TrimSuffix(o.Name+" @"+o.FirstReference(), " @")
			if Is(buffer.Def, Allocates) && !Is(buffer.Def, ReadsGlobal) && !written[buffer] && !slices.Contains(reads, read) {
				reads = append(reads, read)
			}
		}
	}
	return reads
}

// viewed is [Root] for buffers of any type.
func viewed(v *value) *value {
	for Is(v.Def, Views) && len(v.Def.Operands) > 0 {
		v = v.Def.Operands[0]
	}
	return v
}
