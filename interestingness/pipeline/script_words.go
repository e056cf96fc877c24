package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file edits a shell command word by word. Editing its text could undo the quotes around a value.

// Word is a word of a shell command, as a program is given it.
type Word struct {
	Text string
	Tool bool // it names the program of a step
}

// Words returns the words of a command that is not plain. It leaves out the name of the
// input, and any word that only the shell can work out.
func (l Command) Words() (words []Word) {
	for _, at := range l.script.spans() {
		for i, text := range at.words {
			words = append(words, Word{text, at.tool && i == 0})
		}
	}
	return words
}

// ReplaceWords returns the command with each of its [Command.Words] replaced by one or more others.
func (l Command) ReplaceWords(replace func(Word) []string) Command {
	if l.script == nil {
		return l
	}
	replaced := func(old []string, tool bool) (words []string) {
		for i, text := range old {
			words = append(words, replace(Word{text, tool && i == 0})...)
		}
		return words
	}
	s, slots := *l.script, l.script.slotsByStart()
	for _, at := range l.script.spans() {
		words := replaced(at.words, at.tool)
		if slices.Equal(words, at.words) {
			continue
		}
		if at.tool && words[0] != at.words[0] {
			s.opt = cmp.Or(s.products.optBeside(words[0]), s.opt)
		}
		at.value, at.words = words[0], words
		if len(words) > 1 {
			at.kind = wordsSlot
		}
		slots[at.start] = at.slot
	}
	s.slots = slices.SortedFunc(maps.Values(slots), func(a, b slot) int { return cmp.Compare(a.start, b.start) })
	s.runWords.words = replaced(s.runWords.words, true)
	return Command{script: &s}
}

func (s *script) slotsByStart() map[int]slot {
	slots := map[int]slot{}
	for _, at := range s.slots {
		slots[at.start] = at
	}
	return slots
}

// span is a part of a script's source, with the words that it now stands for.
type span struct {
	slot
	tool bool // the first of them is one
}

func (s *script) spans() (spans []span) {
	if s == nil {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(s.source), "")
	if err != nil {
		return nil
	}
	e := &expander{source: s.source, local: true, variables: map[string]string{}, unknown: scopeOf(file).unknown}
	slots := s.slotsByStart()
	done := 0
	// isTool has each word of a step.
	isTool := map[*syntax.Word]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			return node.Hdoc == nil
		case *syntax.Assign:
			if node.Name != nil {
				e.variables[node.Name.Value], _ = e.single(node.Value)
			}
		case *syntax.CallExpr:
			first := slices.IndexFunc(node.Args, func(word *syntax.Word) bool {
				text, _ := e.single(word)
				return !wrappers.MatchString(text)
			})
			for i, word := range node.Args {
				isTool[word] = i == first
			}
		case *syntax.Word:
			tool, inStep := isTool[node]
			at, filled := slots[int(node.Pos().Offset())]
			switch {
			case int(node.Pos().Offset()) < done && !filled, filled && (at.kind == inputSlot || at.kind == derivedSlot):
				return false
			case !filled:
				at = slot{start: int(node.Pos().Offset()), end: int(node.End().Offset()), kind: argumentSlot, words: e.known(node, inStep)}
			case at.kind != wordsSlot:
				at.words = []string{at.value}
			}
			if len(at.words) > 0 {
				spans = append(spans, span{at, tool})
			}
			if filled && at.kind == wordsSlot {
				done = at.end
			}
			return false
		}
		return true
	})
	return spans
}

// known returns what a word stands for, or nil if it is better left to the shell: one with a variable
// that has no value yet, or with any variable outside a step, as in PATH=dir:$PATH.
func (e *expander) known(word *syntax.Word, inStep bool) []string {
	known := true
	syntax.Walk(word, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok {
			known = known && inStep && param.Param != nil && e.variable(param.Param.Value) != ""
		}
		return known
	})
	if fields, err := e.fields(word); err == nil && known {
		return fields
	}
	return nil
}
