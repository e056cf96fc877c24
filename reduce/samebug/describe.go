package samebug

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Describe says what the members have in common, in a few words and in a sentence.
func (g Group) Describe() (title, shared string) {
	var causes, signatures []string
	for _, t := range g.traits {
		causes, signatures = append(causes, t.cause), append(signatures, t.crash.String())
	}
	cause, ops := listed(setOf(causes), " or "), listed(g.ops, ", ")
	on := func(preposition string) string {
		if ops == "" {
			return ""
		}
		return " " + preposition + " " + ops
	}
	switch first := g.traits[0]; {
	case first.basis == byCrash:
		cause = cmp.Or(cause, "the variant")
		return cause + on("on"), fmt.Sprintf("With %s%s, the tool %s.", cause, on("on"), listed(setOf(signatures), "; or "))
	case first.basis == byError:
		cause = cmp.Or(cause, "the variant")
		return cause + on("on"), fmt.Sprintf("With %s%s, the tool fails: %s.",
			cause, on("on"), cmp.Or(first.diagnostic, "it gives no message"))
	case first.basis == byRule:
		return cause, "The outputs differ, but " + cause + "."
	case first.basis == byFault:
		cause = cmp.Or(cause, "unstable output")
		return cause + on("in"), fmt.Sprintf("The input has undefined behaviour (%s)%s, so the flag is not to blame.", cause, on("in"))
	case first.basis == byReference:
		return "wrong output" + on("of"), fmt.Sprintf("A program%s does not print what it should. No explanation says which ops matter.",
			on("with"))
	case first.basis == byProgram:
		cause = cmp.Or(cause, "the variant")
		return cause + on("on"), fmt.Sprintf("The output changes with %s%s. No explanation says which ops matter.", cause, on("on"))
	case cause == folding:
		return cause + on("of"), fmt.Sprintf("The output changes with the folding or canonicalization%s, whichever pass sets that off.",
			on("of"))
	}
	return cause + on("on"), fmt.Sprintf("The output changes when %s rewrites %s.", cause, cmp.Or(ops, "the program"))
}

// listed joins the first few of some names.
func listed(names []string, separator string) string {
	const most = 4
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], separator), len(names)-most)
	}
	return strings.Join(names, separator)
}

// SearchTerms returns what an issue on the group's bug would mention: its assertion, its pattern, its folder's op, or its pass.
// It is empty if the compiler is not at fault.
func (g Group) SearchTerms() []string {
	t := g.traits[0]
	if condition := assertedCondition.FindStringSubmatch(t.crash.Message); condition != nil {
		return []string{longestPhrase(condition[1])}
	}
	switch {
	case t.basis == byFault, t.basis == byRule:
		return nil
	case t.cause == folding:
		return slices.Concat(g.ops[:min(1, len(g.ops))], []string{"fold"})
	case t.cause == "":
		return g.ops[:min(1, len(g.ops))]
	}
	return []string{causeName.FindStringSubmatch(t.cause)[1]}
}

var (
	assertedCondition = regexp.MustCompile("^Assertion (?:failed: )?[`'(]?(.*?)[')]?(?: failed)?$")
	// causeName finds the first pass without its dash and its options, or a pattern without its namespaces and template arguments.
	causeName = regexp.MustCompile(`(?:\w+::)*(\w[\w-]*|$)`)
	// phraseEnd matches what a quoted search cannot hold: a quote, or the N that stands for a number in a signature.
	phraseEnd = regexp.MustCompile(`"|&&|N\b`)
)

// longestPhrase is, for most assertions, the text of their message.
func longestPhrase(condition string) string {
	phrases := phraseEnd.Split(condition, -1)
	return strings.TrimSpace(slices.MaxFunc(phrases, func(a, b string) int { return len(a) - len(b) }))
}
