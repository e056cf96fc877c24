package pipeline

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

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
)

// neverRuns matches the tools that only turn text into other text.
var neverRuns = regexp.MustCompile(`^([\w.+-]+-(opt|translate)|opt|llc|llvm-(as|dis)|FileCheck|cat|tee|grep|sed|awk|head|tail|sort|uniq|wc|cut|tr|diff|echo|rm|true)(-\d+)?$`)

func newScript(e *expander, file *syntax.File, input string) *script {
	s := &script{source: e.source}
	written := map[string]bool{} // these stay relative, and so land in the private folder
	var programs []int           // slots that name a program which does not exist
	add := func(word *syntax.Word, first, output bool) {
		value, err := e.single(word)
		if err != nil || word == nil || value == "" {
			return
		}
		at := slot{start: int(word.Pos().Offset()), end: int(word.End().Offset()), kind: argumentSlot, value: value}
		name := filepath.Base(value)
		switch {
		case output || written[value]:
			written[value] = true
			return
		case first && (optName.MatchString(name) || runnerName.MatchString(name)):
			at.kind, at.value = toolSlot, e.anchored(value)
		case !first && name == filepath.Base(input) && !strings.Contains(value, "="):
			at.kind = inputSlot
		case !first && programName.MatchString(value) && !strings.Contains(value, "="):
			at.value = e.anchored(value)
			programs = append(programs, len(s.slots))
		default:
			if at.value = e.anchoredValues(e.anchored(value)); at.value == value && !strings.Contains(value, "libmlir") {
				return
			}
		}
		s.slots = append(s.slots, at)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			add(node.Word, false, node.Op != syntax.RdrIn)
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				tool, _ := e.single(node.Args[0])
				s.mayRun = s.mayRun || !neverRuns.MatchString(filepath.Base(tool))
			}
			for i, word := range node.Args {
				// After "timeout 10" and the like, a tool is not the first word.
				wrapped := i > 0 && upstreamName.MatchString(filepath.Base(word.Lit()))
				add(word, i == 0 || wrapped, i > 0 && node.Args[i-1].Lit() == "-o")
				if tool, _ := e.single(word); runnerName.MatchString(filepath.Base(tool)) {
					s.runnerArgs, _ = e.arguments(node.Args[i+1:])
				}
			}
		}
		return true
	})
	if len(programs) > 0 && !slices.ContainsFunc(s.slots, func(at slot) bool { return at.kind == inputSlot }) {
		s.slots[programs[0]].kind = inputSlot
	}
	slices.SortFunc(s.slots, func(a, b slot) int { return cmp.Compare(a.start, b.start) })
	return s
}

func (s *script) tools() []string {
	if s == nil {
		return nil
	}
	var tools []string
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

func (s *script) on(t toolchain.Toolchain) *script {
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
		case inputSlot:
		}
	}
	moved := *s
	moved.slots = slots
	return &moved
}

func (s *script) text(file string) string {
	var text strings.Builder
	done, named := 0, false
	for _, at := range s.slots {
		if at.start < done || at.end > len(s.source) {
			continue
		}
		if at.kind == inputSlot {
			at.value, named = file, true
		}
		text.WriteString(s.source[done:at.start] + Quote(at.value))
		done = at.end
	}
	line := strings.TrimSpace(text.String() + s.source[done:])
	if !named {
		return "{ " + line + "\n} < " + Quote(file)
	}
	return line
}
