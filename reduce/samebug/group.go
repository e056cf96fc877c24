// Package samebug tells which findings show one bug: among the programs of a campaign, and for one program on two builds.
// It is no library API, and may change.
package samebug

import (
	"cmp"
	"slices"
	"strings"

	"mlir-reduce-diff/reduce/finding"
)

// Finding is a result that reproduces, under a name that no other has.
type Finding struct {
	Name string
	*finding.Result
}

// Group is some findings that seem to be one bug.
type Group struct {
	Names  []string // sorted
	traits []traits
	ops    set // that all members have
}

// Groups sorts findings by bug, whatever their order. A finding joins a group only if it is like
// every member and has an op that they all have, so a common op cannot chain different bugs together.
func Groups(findings []Finding) []Group {
	type candidate struct {
		Finding
		traits traits
	}
	var candidates []candidate
	for _, f := range findings {
		candidates = append(candidates, candidate{f, traitsOf(f.Result)})
	}
	// The findings with the fewest ops show their bugs most plainly, so they start the groups.
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(len(a.traits.ops), len(b.traits.ops)), slices.Compare(a.traits.ops, b.traits.ops),
			strings.Compare(a.Program, b.Program), strings.Compare(a.Name, b.Name))
	})
	var groups []Group
	for _, c := range candidates {
		alone := Group{[]string{c.Name}, []traits{c.traits}, c.traits.ops}
		if home := bestGroup(groups, c.traits); home >= 0 {
			groups[home] = groups[home].with(alone)
		} else {
			groups = append(groups, alone)
		}
	}
	return joinedAcrossPasses(groups)
}

func (g Group) with(other Group) Group {
	return Group{setOf(slices.Concat(g.Names, other.Names)), slices.Concat(g.traits, other.traits), g.ops.common(other.ops)}
}

// bestGroup returns the place of the group with which a finding shares most, of those that it may join, or -1.
func bestGroup(groups []Group, t traits) int {
	best, mostShared := -1, -1
	for i, g := range groups {
		if shared := len(g.ops.common(t.ops)); g.admits(t) && shared > mostShared {
			best, mostShared = i, shared
		}
	}
	return best
}

func (g Group) admits(t traits) bool {
	if slices.ContainsFunc(g.traits, func(member traits) bool { return !related(member, t) }) {
		return false
	}
	sharesMore := t.basis == byCrash || t.basis == byError || t.basis == byRule // a signature, an error or a rule
	return sharesMore || len(g.ops) == 0 || len(g.ops.common(t.ops)) > 0
}

// joinedAcrossPasses joins groups in which different passes make the very same change, as those do that share an analysis.
func joinedAcrossPasses(groups []Group) (joined []Group) {
	for _, g := range groups {
		if i := slices.IndexFunc(joined, g.sharesEditWith); i >= 0 {
			joined[i] = joined[i].with(g)
		} else {
			joined = append(joined, g)
		}
	}
	return joined
}

// sharesEditWith never holds for groups that have a pass in common, since those have been told apart already.
func (g Group) sharesEditWith(other Group) bool {
	anyPair := func(holds func(a, b traits) bool) bool {
		return slices.ContainsFunc(g.traits, func(a traits) bool {
			return slices.ContainsFunc(other.traits, func(b traits) bool { return holds(a, b) })
		})
	}
	return anyPair(sameEdit) && !anyPair(func(a, b traits) bool { return a.pass == b.pass })
}

// Among returns the place of the group of an earlier campaign that shows this one's bug, or -1.
// Each member must fit in there, so that a new bug does not pass for known because it was grouped with an old one.
func (g Group) Among(earlier []Group) int {
	return slices.IndexFunc(earlier, func(known Group) bool {
		isNew := func(t traits) bool {
			return !known.ofCause(t.cause).admits(t) && !known.sharesEditWith(Group{traits: []traits{t}})
		}
		return !slices.ContainsFunc(g.traits, isNew)
	})
}

// ofCause returns the part of a group that one pass or pattern accounts for. That is all of it unless it was joined across passes.
func (g Group) ofCause(cause string) Group {
	own := slices.DeleteFunc(slices.Clone(g.traits), func(t traits) bool { return t.basis != byChange || t.cause != cause })
	if len(own) > 0 {
		g.traits = own
	}
	return g
}
