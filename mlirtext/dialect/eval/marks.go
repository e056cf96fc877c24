package eval

import (
	"fmt"
	"strings"
)

// mark says what is the matter with a scalar: a class, and the place of a note. Of two marks the greater counts.
type mark uint32

// The classes. A scalar that is fully determined has none.
const (
	loose     mark = (iota + 1) << 28 // the rules allow other values too
	opaque                            // it comes from an op without a rule
	unwritten                         // it is unspecified, like the contents of a new buffer
	poison

	noteBits  mark = 1<<28 - 1
	mostNotes      = 2 << 20
)

func (k mark) class() mark { return k &^ noteBits }

// note is where a mark comes from.
type note struct {
	origin *node
	kind   Kind
	text   string // what the op does wrong, or for a loose value the rule that allows it
	// A loose value with a list of choices has those, and one made by ops that may be reordered has their terms.
	choices *choices
	terms   *terms
}

func (m *machine) noteOf(k mark) note { return m.notes[k&noteBits] }

func (m *machine) newMark(class mark, about note) mark {
	if len(m.notes) >= mostNotes {
		giveUp("too many of its values are not fully defined")
	}
	m.notes = append(m.notes, about)
	return class | mark(len(m.notes)-1)
}

type sharedMark struct {
	text    string
	choices *choices
}

// marked returns a mark of this op. One that is made again is shared.
func (n *node) marked(class mark, about note) mark {
	key := sharedMark{about.text, about.choices}
	if n.marks[key] == 0 {
		if about.origin = n; n.marks == nil {
			n.marks = map[sharedMark]mark{}
		}
		n.marks[key] = n.m.newMark(class, about)
	}
	return n.marks[key]
}

// poisoned returns a poison value of this op's making.
func (n *node) poisoned(kind Kind, format string, args ...any) cell {
	n.m.spend(8)
	return cell{mark: n.marked(poison, note{kind: kind, text: fmt.Sprintf(format, args...)})}
}

// poisonf makes the result of the integer operation at hand poison.
func (n *node) poisonf(kind Kind, format string, args ...any) {
	n.m.raised = n.poisoned(kind, format+", which gives poison", args...).mark
}

// unspecified returns a value that this op leaves open, and that no program may rely on.
func (n *node) unspecified(what string) cell {
	return cell{mark: n.marked(unwritten, note{kind: Uninitialised, text: what})}
}

// loosened returns a float that may be off by some more, under a rule in which %s stands for the op.
func (n *node) loosened(c cell, slack float64, rule string) cell {
	if slack == 0 || c.mark >= opaque {
		return c
	}
	if slack > c.slack || n.m.noteOf(c.mark).choices != nil {
		c.mark = n.marked(loose, note{text: rule})
	}
	c.slack += slack
	return c
}

// use is a way of relying on a value.
type use string

const (
	printed    use = "printed"
	branchedOn use = "branched on"
	asIndex    use = "used as an index"
	asSize     use = "used as a size"
	asDivisor  use = "used as a divisor"
	asMask     use = "used as a mask"
)

// defined returns a scalar that the op relies on, or ends the run.
func (n *node) defined(c cell, as use) cell {
	switch m := n.m; {
	case c.mark == 0:
	case c.mark >= unwritten:
		about := m.noteOf(c.mark)
		panic(Result{Status: Faulty, Fault: &Fault{Kind: about.kind, Op: about.origin.blamed(), What: about.text, Use: string(as), User: n.blamed()}})
	case as == printed:
	case c.mark == opaque:
		giveUp(lacksRule)
	default:
		return m.follow(c)
	}
	return c
}

// ruleOf returns the rule that makes a value loose.
func (m *machine) ruleOf(k mark) string {
	about := m.noteOf(k)
	return strings.ReplaceAll(about.text, "%s", about.origin.blamed().Name)
}
