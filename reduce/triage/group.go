package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/symptom"
)

// group is a [Group] with its records, smallest first.
type group struct {
	Group
	members []record
}

// cluster is a group while it is being formed.
type cluster struct {
	members []record
	traits  []traits
	ops     set // that all members have
}

// groupRecords groups the findings that reproduce. A finding joins a group only if it is like
// every member and has an op that they all have, so a common op cannot chain different bugs together.
func groupRecords(records []record) []group {
	type candidate struct {
		record
		traits traits
	}
	var candidates []candidate
	for _, r := range records {
		if r.reproduced() {
			candidates = append(candidates, candidate{r, traitsOf(r.result)})
		}
	}
	// The findings with the fewest ops show their bugs most plainly, so they start the groups.
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(len(a.traits.ops), len(b.traits.ops)), slices.Compare(a.traits.ops, b.traits.ops),
			strings.Compare(a.result.Program, b.result.Program), strings.Compare(a.Name, b.Name))
	})
	var clusters []*cluster
	for _, c := range candidates {
		home := bestCluster(clusters, c.traits)
		if home == nil {
			home = &cluster{ops: c.traits.ops}
			clusters = append(clusters, home)
		}
		home.members, home.traits, home.ops = append(home.members, c.record), append(home.traits, c.traits), home.ops.common(c.traits.ops)
	}
	var groups []group
	for _, c := range clusters {
		groups = append(groups, c.group())
	}
	slices.SortFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(a.Verdict.Order(), b.Verdict.Order()),
			cmp.Compare(len(b.members), len(a.members)), strings.Compare(a.Title, b.Title), strings.Compare(a.Findings[0], b.Findings[0]))
	})
	return groups
}

// bestCluster returns, of the clusters that a finding may join, the one with which it shares most, or nil.
func bestCluster(clusters []*cluster, t traits) (best *cluster) {
	bestScore := -1
	for _, c := range clusters {
		if slices.ContainsFunc(c.traits, func(member traits) bool { return !related(member, t) }) {
			continue
		}
		shared := c.ops.common(t.ops)
		sharesMore := t.basis == byCrash || t.basis == byError || t.basis == byRule // a signature, an error or a rule
		if len(shared) == 0 && len(c.ops) > 0 && !sharesMore {
			continue
		}
		if len(shared) > bestScore {
			best, bestScore = c, len(shared)
		}
	}
	return best
}

// related reports whether two findings belong in one group. Their programs differ, so unlike a symptom this can only weigh traits.
func related(a, b traits) bool {
	switch {
	case a.basis != b.basis:
		return false
	case showsWithout(a, b) && showsWithout(b, a):
		// One way round is not enough, since a release may hide a bug from only some programs.
		return false
	case a.basis == byCrash:
		return relatedCrashes(a, b)
	case a.basis == byChange:
		return a.cause == b.cause && a.change.like(b.change)
	case a.basis == byError:
		sameError := a.verdict == b.verdict && a.cause == b.cause && a.diagnostic == b.diagnostic
		return sameError && (a.diagnostic != "" || overlap(a.ops, b.ops))
	case a.basis == byRule:
		return a.cause == b.cause
	case a.basis == byFault:
		return a.cause == b.cause && overlap(a.ops, b.ops)
	}
	// Nothing says which ops matter, so the programs must be much alike.
	return a.cause == b.cause && 3*len(a.ops.common(b.ops)) >= 2*max(len(a.ops), len(b.ops))
}

// showsWithout reports whether some release has one finding's bug and not the other's.
func showsWithout(a, b traits) bool {
	return slices.ContainsFunc(a.affected, func(release int) bool { return slices.Contains(b.spared, release) })
}

func relatedCrashes(a, b traits) bool {
	samePass, sameOps := a.cause == b.cause, overlap(a.ops, b.ops)
	if located := a.crash.Message != "" || len(a.crash.NamedFrames()) > 0; located && symptom.SameCrash(a.crash, b.crash) {
		// Not enough alone: without a stack, much code ends in the same failed cast.
		return samePass || sameOps
	}
	sameCrash := symptom.SameCrashAcrossBuilds
	if a.release == b.release {
		sameCrash = symptom.SameCrash
	}
	return sameCrash(a.crash, b.crash) && samePass && sameOps
}

// overlap reports whether at least half of the smaller set is in the other. An empty set is like no other.
func overlap(a, b set) bool {
	shared := len(a.common(b))
	return len(a)+len(b) == 0 || shared > 0 && 2*shared >= min(len(a), len(b))
}

func (c *cluster) group() group {
	g := group{members: slices.SortedFunc(slices.Values(c.members), func(a, b record) int {
		sizeA, sizeB := a.size(), b.size()
		return cmp.Or(cmp.Compare(sizeA.Ops, sizeB.Ops), cmp.Compare(sizeA.Bytes, sizeB.Bytes), strings.Compare(a.Name, b.Name))
	})}
	for _, member := range g.members {
		g.Findings = append(g.Findings, member.Name)
	}
	slices.Sort(g.Findings)
	g.Verdict, g.Smallest = g.members[0].result.Verdict, g.members[0].Name
	g.Title, g.Shared = c.describe()
	return g
}

// describe says what the members have in common, in a few words and in a sentence.
func (c *cluster) describe() (title, shared string) {
	var causes, signatures []string
	for _, t := range c.traits {
		causes, signatures = append(causes, t.cause), append(signatures, t.crash.String())
	}
	cause, ops := listed(setOf(causes), " or "), listed(c.ops, ", ")
	on := func(preposition string) string {
		if ops == "" {
			return ""
		}
		return " " + preposition + " " + ops
	}
	switch first := c.traits[0]; {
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
	case cause == "folding":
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
