package filecheck

import (
	"slices"
)

// Expecting returns few directives that accept a function as it is when right, and refuse it as it is when wrong.
// It returns nil if none do.
func Expecting(function, right, wrong string) []Directive {
	good, bad := linesOf(right, function), linesOf(wrong, function)
	const mostTelling = 4
	telling := lacking(good, bad)
	telling = telling[:min(len(telling), mostTelling)]
	structure := where(good, line.isStructure)
	return firstToTell(function, good, right, wrong,
		withContext(good, telling),
		withContext(good, structure),
		where(good, func(l line) bool { return l.op != "" }),
	)
}

// Keeping returns few directives that refuse what a pass has wrongly made of a function, and ask no more
// than that the rewrite of some op, which may be "", does not happen. It returns nil if none do.
func Keeping(function, op, before, wrong string) []Directive {
	good, bad := linesOf(before, function), linesOf(wrong, function)
	// A pass that is right may still fold or move what is not at fault.
	matters := func(l line) bool { return l.op == op || l.isStructure() }
	gone := slices.DeleteFunc(lacking(good, bad), func(i int) bool { return !matters(good[i]) })
	ownOp := slices.DeleteFunc(slices.Clone(gone), func(i int) bool { return good[i].op != op })
	found := firstToTell(function, good, before, wrong, ownOp, gone, where(good, matters),
		where(good, func(l line) bool { return l.op != "" && !l.isConstant() }))
	if found != nil && found[len(found)-1].Kind != Next {
		return found
	}
	// The pass has only added to the function.
	for _, i := range lacking(bad, good) {
		added := []Directive{labelOf(function), {Not, []part{{literal: bad[i].op}}}}
		if !bad[i].isConstant() && Accepts(added, before) {
			return added
		}
	}
	return found
}

func labelOf(function string) Directive {
	return Directive{Label, []part{{literal: "func.func @" + function}}}
}

// firstToTell returns the directives for the first choice of lines that tells right from wrong.
// The last resort is all lines, one after another.
func firstToTell(function string, lines []line, right, wrong string, choices ...[]int) []Directive {
	if len(lines) == 0 {
		return nil
	}
	var candidates [][]Directive
	for _, places := range choices {
		candidates = append(candidates, directivesFor(function, lines, places, Check))
	}
	candidates = append(candidates, directivesFor(function, lines, where(lines, func(line) bool { return true }), Next))
	for _, directives := range candidates {
		if Accepts(directives, right) && !Accepts(directives, wrong) {
			return directives
		}
	}
	return nil
}

// where returns the places of some lines after the header.
func where(lines []line, wanted func(line) bool) (places []int) {
	for i, l := range lines {
		if i > 0 && wanted(l) {
			places = append(places, i)
		}
	}
	return places
}

// withContext adds to some lines those that define their operands, and the first user of each result that none of them uses.
func withContext(lines []line, chosen []int) []int {
	uses := func(user, definition int) bool {
		return user > definition && slices.ContainsFunc(lines[user].mentions, func(m mention) bool { return m.line == definition })
	}
	all := slices.Clone(chosen)
	for _, i := range chosen {
		for _, m := range lines[i].mentions {
			all = append(all, m.line)
		}
		for user := range lines {
			if uses(user, i) && !slices.ContainsFunc(all, func(other int) bool { return uses(other, i) }) {
				all = append(all, user)
			}
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(i int) bool { return i == 0 })
}
