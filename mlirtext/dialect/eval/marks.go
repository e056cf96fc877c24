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
	opaque                            // it depends on something that has no rule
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
	// text is what the op does wrong, why it cannot be followed, or the rule that leaves its result open. In a rule, %s stands for the op.
	text string
	// choices is what a loose integer may be. It is nil if that is not known.
	choices *choices
}

func (m *machine) noteOf(k mark) note { return m.notes[k&noteBits] }

func (m *machine) newMark(class mark, about note) mark {
	if len(m.notes) >= mostNotes {
		giveUp("too many of its values are not fully defined")
	}
	m.notes = append(m.notes, about)
	return class | mark(len(m.notes)-1)
}

// sharedMark is [machine.newMark] for a note that may be made again.
func (m *machine) sharedMark(class mark, about note) mark {
	if m.marks[about] == 0 {
		m.marks[about] = m.newMark(class, about)
	}
	return m.marks[about]
}

// openBy returns the mark for a value that a rule lets this op leave open.
func (n *node) openBy(rule string) mark {
	if n.lastRule != rule {
		n.lastRule, n.lastOpen = rule, n.m.sharedMark(loose, note{origin: n, text: rule})
	}
	return n.lastOpen
}

// poisoned returns a poison value of this op's making.
func (n *node) poisoned(kind Kind, format string, args ...any) cell {
	n.m.spend(8)
	return cell{mark: n.m.sharedMark(poison, note{origin: n, kind: kind, text: fmt.Sprintf(format, args...)})}
}

// poisonf makes the result of the integer operation at hand poison.
func (n *node) poisonf(kind Kind, format string, args ...any) {
	n.m.raised = n.poisoned(kind, format+", which gives poison", args...).mark
}

// unspecified returns a value that this op leaves open, and that no program may rely on.
func (n *node) unspecified(what string) cell {
	return cell{mark: n.m.sharedMark(unwritten, note{origin: n, kind: Uninitialised, text: what})}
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
	asNoundef  use = "passed where llvm.noundef forbids that"
)

// defined returns a scalar that the op relies on, or ends the op or the run.
func (n *node) defined(c cell, as use) cell {
	switch m := n.m; {
	case c.mark == 0:
	case c.mark >= unwritten:
		about := m.noteOf(c.mark)
		panic(Result{
			Status: Faulty,
			Fault:  &Fault{Kind: about.kind, Op: about.origin.blamed(), What: about.text, Use: string(as), User: n.blamed()},
		})
	case as == printed || as == asNoundef:
	case c.mark >= opaque:
		n.cannotFollow("%s", m.noteOf(c.mark).text)
	default:
		return m.follow(c)
	}
	return c
}

// ruleOf returns the rule that makes a value loose.
func (m *machine) ruleOf(k mark) string {
	if m.ruleTexts[k] == "" {
		about := m.noteOf(k)
		m.ruleTexts[k] = strings.ReplaceAll(about.text, "%s", about.origin.blamed().Name)
	}
	return m.ruleTexts[k]
}
