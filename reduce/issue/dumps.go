package issue

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// This file reads what --mlir-print-ir-before and --mlir-print-ir-after print.

var (
	banner = regexp.MustCompile(`^// *(?:-+//|\*+) *IR Dump (Before|After) (.*)`)
	// dumpedPass matches the name of a pass as a banner has it: in parentheses, or since MLIR 24 after a colon and with its options.
	dumpedPass = regexp.MustCompile(`\(([a-z][\w-]*)\)|: ([a-z][\w-]*)(?:\{(.*)\})?`)
)

// dumpedStep is a pass and the IR that it is given.
type dumpedStep struct {
	flag   string
	input  *listing
	failed bool
}

func (d document) dumpedSteps() (steps []dumpedStep) {
	programs := d.programs[:min(len(d.programs), mostPieces)]
	for i := range programs {
		match := banner.FindStringSubmatch(strings.TrimSpace(programs[i].text))
		if match == nil || !dumpedPass.MatchString(match[2]) {
			continue
		}
		pass := dumpedPass.FindStringSubmatch(match[2])
		step := dumpedStep{flag: "-" + pass[1] + pass[2], input: &programs[i], failed: strings.Contains(match[2], " Failed")}
		if options := strings.TrimSpace(pass[3]); options != "" {
			step.flag += "='" + options + "'"
		}
		if match[1] == "After" {
			step.input = &programs[max(i-1, 0)]
		}
		if step.input.whole() && (match[1] == "Before" || i > 0) {
			steps = append(steps, step)
		}
	}
	return steps
}

// dumpedSides returns each pass of a dump with its input: first one that fails or that the report speaks of, and else the last.
func (d document) dumpedSides() (all []sides) {
	steps, named := d.dumpedSteps(), slices.Concat(d.quotedFlags(), d.guessedFlags())
	slices.Reverse(steps)
	rank := func(step dumpedStep) int {
		return slices.Index([]bool{step.failed, slices.Contains(named, step.flag), true}, true)
	}
	slices.SortStableFunc(steps, func(a, b dumpedStep) int { return cmp.Compare(rank(a), rank(b)) })
	for _, step := range steps {
		if commands, _ := commandsFor([]string{step.flag}); len(commands) > 0 {
			all = append(all, sides{variant: commands[0], dumped: step.input})
		}
	}
	return all
}
