package triage

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/reduce/samebug"
)

// group is a [Group] with its records, smallest first.
type group struct {
	Group
	members []record
}

// groupRecords groups the findings that reproduce or are fixed.
func groupRecords(records []record, earlier []earlierTriage) []group {
	var findings []samebug.Finding
	byName := map[string]record{}
	for _, r := range records {
		if r.reproduced() || r.fixed() && r.hasProgram() {
			findings = append(findings, samebug.Finding{Name: r.Name, Result: r.result})
			byName[r.Name] = r
		}
	}
	groups := fixedByFlag(records)
	for _, bug := range samebug.Groups(findings) {
		var members []record
		for _, name := range bug.Names {
			members = append(members, byName[name])
		}
		g := groupOf(bug, members)
		g.KnownFrom = knownFrom(earlier, bug)
		groups = append(groups, g)
	}
	slices.SortFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(a.section(), b.section()), cmp.Compare(a.Verdict.Order(), b.Verdict.Order()),
			cmp.Compare(len(b.members), len(a.members)), strings.Compare(a.Title, b.Title), strings.Compare(a.Findings[0], b.Findings[0]))
	})
	return groups
}

// fixedByFlag groups the fixed findings that no build at hand shows, so that nothing explains them.
func fixedByFlag(records []record) (groups []group) {
	for _, r := range records {
		if !r.fixed() || r.hasProgram() {
			continue
		}
		was := r.Retest
		i := slices.IndexFunc(groups, func(g group) bool { return g.Verdict == was.Was && g.Title == was.Flags })
		if i < 0 {
			i = len(groups)
			groups = append(groups, group{Group: Group{
				Verdict: was.Was, Smallest: r.Name, Title: was.Flags, Status: Fixed,
				Shared: "No toolchain at hand has the bug, so these findings are grouped by their flags alone.",
			}})
		}
		g := &groups[i]
		g.Findings, g.Fixed, g.members = append(g.Findings, r.Name), append(g.Fixed, r.Name), append(g.members, r)
	}
	return groups
}

func groupOf(bug samebug.Group, members []record) group {
	g := group{Group: Group{Findings: bug.Names}}
	for _, member := range members {
		if member.fixed() {
			g.Fixed = append(g.Fixed, member.Name)
		}
	}
	switch {
	case len(g.Fixed) == len(members):
		g.Status = Fixed
	case slices.ContainsFunc(members, func(r record) bool { return r.entry().Status != "" }):
		g.Status = StillFails
	}
	slices.SortFunc(members, bySize)
	// One that still fails is what there is to work on.
	failing := slices.DeleteFunc(slices.Clone(members), record.fixed)
	g.members = slices.Concat(failing, slices.DeleteFunc(members, func(r record) bool { return !r.fixed() }))
	smallest := g.members[0]
	g.Verdict, g.Smallest = smallest.result.Verdict, smallest.Name
	g.Title, g.Shared = bug.Describe()
	g.Search = searchLink(smallest.result.Product, bug.SearchTerms())
	return g
}

func bySize(a, b record) int {
	sizeA, sizeB := a.size(), b.size()
	return cmp.Or(cmp.Compare(sizeA.Ops, sizeB.Ops), cmp.Compare(sizeA.Bytes, sizeB.Bytes), strings.Compare(a.Name, b.Name))
}

// searchLink returns the address of a search for some terms among a product's issues, open or closed.
func searchLink(product string, terms []string) string {
	if len(terms) == 0 {
		return ""
	}
	query := `is:issue "` + strings.Join(terms, `" "`) + `"`
	name, _, _ := strings.Cut(product, " ")
	if repository := compilers.All.Repository(name); repository != "" {
		return "https://github.com/" + repository + "/issues?q=" + url.QueryEscape(query)
	}
	return "https://github.com/search?type=issues&q=" + url.QueryEscape(query)
}
