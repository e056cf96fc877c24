package pipeline

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
)

// script is a command that only a shell can run: its text, with the words that we fill in.
type script struct {
	source string
	slots  []slot
	// runnerArgs are those of the last runner in it.
	runnerArgs []string
	// mayRun says that it starts something which could run the program.
	mayRun bool
	// checks says that it has a tool whose complaints look like a compiler's errors.
	checks bool
	pipes  []pipe
	// runStep is where the step starts that runs what the steps before it have compiled, or 0 if there is none.
	runStep int
	// runWords is that step's tool and arguments.
	runWords slot
	// opt reads what its compiler does. It may be empty.
	opt      string
	products products
	usersOwn bool
}

// pipe is some commands that run together, or one alone.
type pipe struct {
	last  int      // where the last command starts
	tools []string // their names; empty for one that is no simple command
}

type slot struct {
	start, end int
	kind       slotKind
	value      string
	words      []string // of a wordsSlot
}

type slotKind int

const (
	inputSlot slotKind = iota
	toolSlot
	argumentSlot
	wordsSlot
	derivedSlot // a file that a compiler names after its input; the value is the ending
	markSlot    // text that is put in as it is
)

func (s *script) tools() []string {
	if s == nil {
		return nil
	}
	tools := []string{s.opt}
	for _, at := range s.slots {
		if at.kind == toolSlot {
			tools = append(tools, at.value)
		}
	}
	return tools
}

// runner returns as much of the script's runner as is known.
func (s *script) runner() Stage {
	if s == nil || s.runnerArgs == nil {
		return Stage{Runner: true, Args: []string{"-entry-point-result=void"}}
	}
	return Stage{Runner: true, Args: s.runnerArgs}
}

func (s *script) on(t toolchain.Toolchain, all bool) *script {
	slots := slices.Clone(s.slots)
	for i, at := range slots {
		switch at.kind {
		case toolSlot:
			slots[i].value = toolOn(t, at.value, IsRunner(at.value), all)
		case argumentSlot:
			slots[i].value = optionValue.ReplaceAllStringFunc(at.value, func(value string) string {
				if _, err := os.Stat(value[1:]); err == nil && !all || !strings.Contains(value, "libmlir") {
					return value
				}
				return value[:1] + cmp.Or(t.Library(value[1:]), value[1:])
			})
		case inputSlot, wordsSlot, derivedSlot, markSlot:
		}
	}
	moved := *s
	moved.slots = slots
	if all && !slices.ContainsFunc(slots, func(at slot) bool { return at.kind == toolSlot }) {
		moved.opt = t.Opt
	}
	return &moved
}

// RunStep returns the tool and the arguments with which a command runs what it has compiled, if they are plain words.
func (l Command) RunStep() []string {
	if l.script == nil {
		return nil
	}
	return slices.Clone(l.script.runWords.words)
}

// WithRunStep returns the command with other words for its [Command.RunStep], which it must have.
func (l Command) WithRunStep(words []string) Command {
	s := *l.script
	s.runWords.words = words
	s.slots = slices.DeleteFunc(slices.Clone(s.slots), func(at slot) bool {
		return at.start >= s.runWords.start && at.end <= s.runWords.end
	})
	s.slots = append(s.slots, s.runWords)
	slices.SortFunc(s.slots, byPlace)
	return Command{script: &s}
}

func byPlace(a, b slot) int { return cmp.Or(a.start-b.start, a.end-b.end) }

// text returns the command for a program in a file, with some more text before the step that runs it.
func (s *script) text(file, beforeRun string) string {
	var text strings.Builder
	done, named := 0, false
	copyUpTo := func(end int) {
		if done <= s.runStep && s.runStep <= end && s.runStep > 0 {
			text.WriteString(s.source[done:s.runStep] + beforeRun)
			done, beforeRun = s.runStep, ""
		}
		text.WriteString(s.source[done:end])
	}
	for _, at := range s.slots {
		if at.start < done || at.end > len(s.source) {
			continue
		}
		copyUpTo(at.start)
		text.WriteString(at.text(file))
		done, named = at.end, named || at.kind == inputSlot
	}
	copyUpTo(len(s.source))
	line := strings.TrimSpace(text.String())
	if !named {
		return "{ " + line + "\n} < " + Quote(file)
	}
	return line
}

func (at slot) text(file string) string {
	switch at.kind {
	case inputSlot:
		return quoteValue(file)
	case derivedSlot:
		return quoteValue(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) + at.value)
	case wordsSlot:
		return Join(at.words)
	case markSlot:
		return at.value
	case toolSlot, argumentSlot:
	}
	return quoteValue(at.value)
}
