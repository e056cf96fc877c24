// Package port rewrites a program for another release of MLIR, by a table of the ops whose form has changed.
//
// Each rule goes by what an op looks like, and not by where the program is from. So one that was written
// for a commit between two releases, with some ops of each, is ported like any other.
//
// It is no library API, and may change.
package port

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// Target is the release that a program is ported to.
type Target struct {
	Release int
	// Behind names the ops that still have the form of the release before, as they do in a build from before the branch.
	Behind []string
}

func (t Target) has(release int, op string) bool {
	if slices.Contains(t.Behind, op) {
		return release < t.Release
	}
	return release <= t.Release
}

// Change is one kind of edit that porting has made.
type Change struct {
	Op       string // as the program had it
	Old, New string
}

func (c Change) String() string {
	if c.Old == c.Op {
		return c.New + " for " + c.Old
	}
	return fmt.Sprintf("%s for %s in %s", c.New, c.Old, c.Op)
}

// NoCounterpartError says that the target cannot say what an op of the program does.
type NoCounterpartError struct {
	Op string
	// With reads on from the op's name, as in "with a padding that is no constant". It may be empty.
	With string
}

func (e *NoCounterpartError) Error() string {
	return strings.TrimSpace(e.Op+" "+e.With) + " has no counterpart there"
}

// rule is one change to the form of some ops.
type rule struct {
	release int    // the first that has the newer form
	ops     string // their names, in either form
	// older and newer name what differs, for a message.
	older, newer string
	// up and down leave an op alone that has the form they make. Either is nil if the other form needs nothing.
	up, down func(editor) error
}

// rules are sorted by release.
var rules = slices.SortedStableFunc(slices.Values(slices.Concat(tosaRules, coreRules)), func(a, b rule) int {
	return a.release - b.release
})

// To rewrites the ops of a module that are in generic form, and those that have only been renamed.
// From is the release that has printed the module, or 0. The error is a [*NoCounterpartError].
func To(m *mlirtext.Module, from int, target Target) ([]Change, error) {
	p := &porter{module: m, from: from, target: target}
	for _, r := range rules {
		if err := p.apply(r, true); err != nil {
			return nil, err
		}
	}
	for _, r := range slices.Backward(rules) {
		if err := p.apply(r, false); err != nil {
			return nil, err
		}
	}
	p.removeUnused()
	return p.changes, nil
}

// Misreads reports whether a release would take a program that another has printed to mean something else,
// and without complaint, since the numbers of an enum have changed. Either release may be 0 if it is not known.
func Misreads(release int, program string, printedBy int) bool {
	mayHaveOp := func(name string) bool { return strings.Contains(program, `"`+name+`"`) }
	if release == 0 || printedBy == 0 || !slices.ContainsFunc(strings.Fields(renumbering.ops), mayHaveOp) {
		return false
	}
	m, err := mlirtext.Parse("", program)
	if err != nil {
		return false
	}
	p := &porter{module: m, from: printedBy, target: Target{Release: release}}
	return p.apply(renumbering, release >= renumbering.release) != nil || len(p.changes) > 0
}

// HasAmbiguousNumbers reports whether some release [Misreads] a program if another has printed it.
func HasAmbiguousNumbers(program string) bool {
	return Misreads(renumbering.release, program, renumbering.release-1)
}

// porter is the work on one module.
type porter struct {
	module  *mlirtext.Module
	from    int
	target  Target
	changes []Change
	// read has the constants that have become attributes.
	read []*mlirtext.Op
}

func (p *porter) apply(r rule, up bool) error {
	edit, change := r.up, Change{Old: r.older, New: r.newer}
	if !up {
		edit, change = r.down, Change{Old: r.newer, New: r.older}
	}
	names := strings.Fields(r.ops)
	for _, op := range slices.Collect(p.module.Ops()) {
		isBehind := slices.ContainsFunc(names, func(name string) bool { return !p.target.has(r.release, name) })
		if edit == nil || isBehind == up || !slices.Contains(names, op.Name) {
			continue
		}
		if op.Custom() && !slices.Contains(names, r.older) {
			continue // only its name is known
		}
		before := formOf(op)
		change.Op = op.Name
		if err := edit(editor{op, p}); err != nil {
			return err
		}
		if !before.equal(formOf(op)) && !slices.Contains(p.changes, change) {
			p.changes = append(p.changes, change)
		}
	}
	return nil
}

func (p *porter) removeUnused() {
	users := p.module.Users()
	for _, constant := range p.read {
		if len(users[constant.Results[0]]) == 0 {
			block := constant.Parent
			block.Ops = slices.DeleteFunc(block.Ops, func(op *mlirtext.Op) bool { return op == constant })
		}
	}
}

// form is all that a rule may change in an op.
type form struct {
	name       string
	values     []*mlirtext.Value
	attributes mlirtext.Dict
}

func formOf(op *mlirtext.Op) form {
	return form{op.Name, slices.Concat(op.Operands, slices.Collect(op.Values())), slices.Concat(op.Properties, op.Attributes)}
}

func (f form) equal(other form) bool {
	return f.name == other.name && slices.Equal(f.values, other.values) && slices.Equal(f.attributes, other.attributes)
}
