package report

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/finding"
)

// This file reads a report whose commands are IREE's. They are put together anew from the options that a report may use.

const ireeCompiler, ireeRunner = "iree-compile", "iree-run-module"

var (
	compileOption = regexp.MustCompile(`^--(?:iree-)?([a-z0-9-]+)(?:=[\w.,+-]*)?$`)
	target        = regexp.MustCompile(`^--iree-hal-(target-backends|target-device|local-target-device-backends)=`)
	cpuTarget     = regexp.MustCompile(`=(local|llvm-cpu|vmvx)$`)
	runOption     = regexp.MustCompile(`^--(device=local-(task|sync)|function=[\w.$-]+|input=([\w\s=.,+\[\]-]|complex<\w+>)*)$`)
	hasOption     = regexp.MustCompile(`\s--\w`)
	// idleInIREE matches the options that only log, or say what becomes of the results.
	idleInIREE = regexp.MustCompile(`^--(mlir-[\w-]+|[\w-]*dump-[\w-]+|debug(-only)?|output(_\w+)?|expected_\w+|task_\w+|print_statistics)(=|$)`)
)

// ireeCommand is a compilation, and a run of what that has written if the report has one.
type ireeCommand struct {
	compile, run  []string // options
	input, output string
	mark          string
}

func (d document) usesIREE() bool {
	return slices.ContainsFunc(d.statements, func(s statement) bool { return strings.Contains(s.text, ireeCompiler) })
}

// ireeReadings returns the first two commands as baseline and variant, and then each alone.
func (d document) ireeReadings(given finding.Request) ([]finding.Request, error) {
	commands, err := d.ireeCommands(given)
	if err != nil {
		return nil, err
	}
	if len(commands) == 0 {
		return nil, errNoCommand
	}
	given.Program, given.Foreign, given.Inputs, given.Entry = d.program(commands[0].input), true, nil, ""
	var lines []pipeline.Line
	var readings []finding.Request
	for _, c := range commands[:min(len(commands), mostReadingsOfOne)] {
		if given.Variant, err = c.line(); err != nil {
			return nil, err
		}
		lines, readings = append(lines, given.Variant), append(readings, given)
	}
	if len(commands) > 1 && commands[0].run != nil && commands[1].run != nil {
		if given.Baseline, given.Variant = lines[0], lines[1]; commands[0].mark == variantMark {
			given.Baseline, given.Variant = lines[1], lines[0]
		}
		readings = slices.Insert(readings, 0, given)
	}
	return readings, nil
}

func (d document) ireeCommands(given finding.Request) (commands []ireeCommand, err error) {
	for _, s := range d.statements[:min(len(d.statements), mostPieces)] {
		if !strings.Contains(s.text, ireeCompiler) && !strings.Contains(s.text, ireeRunner) || s.mark == dumpMark && len(commands) > 0 {
			continue
		}
		more, err := withStatement(slices.Clone(commands), s, given)
		switch {
		case err == nil:
			commands = more
		case s.guessed && !hasOption.MatchString(s.text): // a sentence that starts with a tool's name
		case s.mark != dumpMark:
			return nil, refusedCommand(s.text, err)
		}
	}
	return commands, nil
}

// withStatement adds the steps of a statement to the commands before it.
func withStatement(commands []ireeCommand, s statement, given finding.Request) ([]ireeCommand, error) {
	steps, err := pipeline.ParseSteps(spellOut(s.text))
	for i := 0; i < len(steps) && err == nil; i++ {
		switch tool, words := path.Base(steps[i][0]), steps[i][1:]; {
		case tool == ireeCompiler:
			c := ireeCommand{mark: s.mark}
			err = c.readCompilation(words)
			commands = append(commands, c)
		case tool == ireeRunner && len(commands) > 0:
			err = readRun(commands, words, given)
		default:
			err = fmt.Errorf("refused the program %s", clip(tool))
		}
	}
	return commands, err
}

func (c *ireeCommand) readCompilation(words []string) error {
	for i, word := range words {
		if strings.HasPrefix(word, "-iree-") {
			word = "-" + word
		}
		switch {
		case i > 0 && words[i-1] == "-o" || strings.HasPrefix(word, "-o="):
			c.output = path.Base(strings.TrimPrefix(word, "-o="))
		case word == "-o" || word == "-" || idleInIREE.MatchString(word):
		case c.input == "" && !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "@"):
			c.input = word
		case target.MatchString(word) && !cpuTarget.MatchString(word):
			return fmt.Errorf("refused %s, which compiles for another device than the CPU", clip(word))
		case !isKnownToCompile(word):
			return refusedOption(word)
		default:
			c.compile = append(c.compile, word)
		}
	}
	return nil
}

func isKnownToCompile(option string) bool {
	match := compileOption.FindStringSubmatch(option)
	return match != nil && slices.Contains(compileOptions, match[1]) && !aPath.MatchString(option)
}

// readRun gives a run to the latest compilation that has written its module, or else to the latest. The user's function and inputs replace the report's.
func readRun(commands []ireeCommand, words []string, given finding.Request) error {
	c, run := &commands[len(commands)-1], []string{}
	for _, word := range words {
		switch module, namesModule := strings.CutPrefix(word, "--module="); {
		case namesModule:
			for i := range commands {
				if commands[i].output == path.Base(module) {
					c = &commands[i]
				}
			}
		case idleInIREE.MatchString(word), len(given.Inputs) > 0 && strings.HasPrefix(word, "--input="), given.Entry != "" && strings.HasPrefix(word, "--function="):
		case strings.HasPrefix(word, "--input=") && strings.Contains(word, "@"):
			return fmt.Errorf("refused %s, which names a file; give the arguments with --input", clip(word))
		case !runOption.MatchString(word):
			return refusedOption(word)
		default:
			run = append(run, word)
		}
	}
	if given.Entry != "" {
		run = append(run, "--function="+given.Entry)
	}
	for _, input := range given.Inputs {
		run = append(run, "--input="+input.String())
	}
	c.run = run
	return nil
}

func (c ireeCommand) line() (pipeline.Line, error) {
	const module = "module.vmfb"
	text := pipeline.Join(slices.Concat([]string{ireeCompiler, finding.PortableFile}, c.compile, []string{"-o", module}))
	if c.run != nil {
		text += " && " + pipeline.Join(append([]string{ireeRunner, "--module=" + module}, c.run...))
	}
	return pipeline.Parse(text, finding.PortableFile)
}
