package output

import (
	"strings"

	"mlir-reduce-diff/mlirtext/abbrev"
)

// longestKept is the length beyond which a result holds only a part of an output.
const longestKept = 64 << 10

// Clip returns as much of an output as a result holds: all of it, or the part around where it first
// differs from another. A line stands for each part that is left out, and at least half of longestKept stays.
func Clip(output, other string) string {
	shown := func(text string) string { return MaskAddresses(abbrev.Expand(text)) } // a command may print IR
	output, other = shown(output), shown(other)
	if max(len(output), len(other)) <= longestKept {
		return output
	}
	start, at, found := whereUnlike(output, other, WithinRounding)
	if !found {
		start, at, _ = whereUnlike(output, other, func(string, string) bool { return false })
	}
	const afterIt = 4 << 10
	end := min(len(output), max(start+longestKept, at+afterIt))
	before := output[:start]
	text := output[start:end]
	after := output[end:]
	if before != "" && !strings.HasSuffix(before, "\n") {
		text = ellipsis + text
	}
	if after != "" && !strings.HasSuffix(text, "\n") {
		text += ellipsis + "\n"
		_, after, _ = strings.Cut(after, "\n")
	}
	return leftOut(strings.Count(before, "\n")) + text + leftOut(strings.Count(after, "\n"))
}

// whereUnlike returns the place in an output where it stops being like another, and one well before that
// which has its counterpart in the other. An output that is empty has nothing to be compared with.
func whereUnlike(output, other string, alike func(a, b string) bool) (start, at int, found bool) {
	if output == "" || other == "" {
		return 0, 0, true
	}
	var there, mark, markThere int
	for at < len(output) || there < len(other) {
		a, b := firstPiece(output[at:]), firstPiece(other[there:])
		if a != b && !alike(a, b) {
			return start, at, true
		}
		at, there = at+len(a), there+len(b)
		if min(at-mark, there-markThere) > longestKept/2 {
			start, mark, markThere = mark, at, there
		}
	}
	return 0, 0, false
}

// firstPiece returns a text's first line, or the first words of one that is long.
func firstPiece(text string) string {
	const mostWords, longest = 32, 1 << 10
	text = text[:min(len(text), longest)]
	for i, words := 0, 0; i < len(text); i++ {
		if text[i] == ' ' && i > 0 && text[i-1] != ' ' {
			words++
		}
		if text[i] == '\n' || words == mostWords {
			return text[:i+1]
		}
	}
	return text
}

// MayBeClipped reports whether what [Clip] has returned may lack a part of the output.
func MayBeClipped(text string) bool { return len(text) >= longestKept/2 }
