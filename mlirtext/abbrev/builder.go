package abbrev

import (
	"bytes"
	"slices"
	"sort"
	"strings"
)

// Builder collects a tool's output, and abbreviates data as it arrives. The zero value abbreviates nothing.
type Builder struct {
	known []abbreviation // sorted by their data
	text  strings.Builder
	// The string that is being written has so far agreed, for matched bytes, with each of matching. Those bytes are not yet in text.
	matching []abbreviation
	matched  int
}

type abbreviation struct{ name, data string }

// NewBuilder returns a builder that uses the abbreviations which a tool's input has.
func NewBuilder(input string) *Builder {
	b := &Builder{}
	for written, full := range pieces(input) {
		if len(written) != len(full) {
			b.known = append(b.known, abbreviation{written, full})
		}
	}
	slices.SortFunc(b.known, func(x, y abbreviation) int { return strings.Compare(x.data, y.data) })
	return b
}

// Write never fails.
func (b *Builder) Write(p []byte) (int, error) {
	if len(b.known) == 0 {
		b.text.Grow(len(p)) // which doubles, where Write would copy a long output five times over
		return b.text.Write(p)
	}
	for rest, closed := p, true; closed; {
		var piece []byte
		piece, rest, closed = bytes.Cut(rest, []byte{'"'})
		b.extend(piece)
		if closed {
			b.quote()
		}
	}
	return len(p), nil
}

// extend takes bytes that hold no quote.
func (b *Builder) extend(piece []byte) {
	next := func(i int) string {
		rest := b.matching[i].data[b.matched:]
		return rest[:min(len(rest), len(piece))]
	}
	from := sort.Search(len(b.matching), func(i int) bool { return next(i) >= string(piece) })
	to := sort.Search(len(b.matching), func(i int) bool { return next(i) > string(piece) })
	if from < to {
		b.matching, b.matched = b.matching[from:to], b.matched+len(piece)
		return
	}
	b.giveUp()
	b.text.Write(piece)
}

// quote ends one string and may start another.
func (b *Builder) quote() {
	if len(b.matching) > 0 && len(b.matching[0].data) == b.matched {
		b.text.WriteString(b.matching[0].name)
	} else {
		b.giveUp()
	}
	b.text.WriteByte('"')
	b.matching, b.matched = b.known, 0
}

// giveUp writes what has been held back.
func (b *Builder) giveUp() {
	if len(b.matching) > 0 {
		b.text.WriteString(b.matching[0].data[:b.matched])
	}
	b.matching, b.matched = nil, 0
}

// String returns all that has been written.
func (b *Builder) String() string {
	b.giveUp()
	return b.text.String()
}
