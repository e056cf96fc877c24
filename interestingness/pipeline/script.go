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
	// runStep is where the step starts that runs what the steps before it have compiled, or 0 if there is none.
	runStep int
	// opt reads what its compiler does. It may be empty.
	opt string
}

type slot struct {
	start, end int
	kind       slotKind
	value      string
}

type slotKind int

const (
	inputSlot slotKind = iota
	toolSlot
	argumentSlot
	derivedSlot // a file that a compiler names after its input; the value is the ending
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
			slots[i].value = toolOn(t, at.value, runnerName.MatchString(filepath.Base(at.value)), false)
		case argumentSlot:
			slots[i].value = optionValue.ReplaceAllStringFunc(at.value, func(value string) string {
				if _, err := os.Stat(value[1:]); err == nil || !strings.Contains(value, "libmlir") {
					return value
				}
				return value[:1] + cmp.Or(t.Library(value[1:]), value[1:])
			})
		case inputSlot, derivedSlot:
		}
	}
	moved := *s
	if moved.slots = slots; all && !slices.ContainsFunc(slots, func(at slot) bool { return at.kind == toolSlot }) {
		moved.opt = t.Opt
	}
	return &moved
}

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
		switch at.kind {
		case inputSlot:
			at.value, named = file, true
		case derivedSlot:
			at.value = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) + at.value
		case toolSlot, argumentSlot:
		}
		copyUpTo(at.start)
		text.WriteString(Quote(at.value))
		done = at.end
	}
	copyUpTo(len(s.source))
	line := strings.TrimSpace(text.String())
	if !named {
		return "{ " + line + "\n} < " + Quote(file)
	}
	return line
}
