package issue

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/source"
)

// mostPieces bounds the commands and the programs of a report, which are compared with one another.
const mostPieces = 100

// command takes a program through MLIR tools. It has passed [vetLine].
type command struct {
	line        pipeline.Command
	input       string // the file that it reads, if it names one
	label, mark string
	release     int
	// replays is set if it asks for the pipeline that is stored in the program.
	replays bool
	// refusal is set if the line is only the part of the command before a pass that is refused.
	refusal error

	source   string // the statements that it was parsed from
	extended bool   // a later statement reads what it wrote
}

func (c command) runs() bool {
	_, ok := c.line.Runner()
	return ok
}

func (c command) empty() bool { return c.line.Empty() }

var (
	inputFile  = regexp.MustCompile(`(?:^|[\s<])["']?([^\s<>"'=]+\.mlir|%s)\b`)
	outputFile = regexp.MustCompile(`(?:\s--?o[\s=]|>)\s*\S+`)
	// harmlessTail matches the end of a command that only says how it went, or shows a part of what it prints.
	harmlessTail = regexp.MustCompile(`(?:\s*(?:&&|\|\||;)\s*(?:echo(?: [^|;&<>(\x60]*)?|true|false|exit \d+)|` +
		`(?:\s*2>&1)?\s*\|\s*(?:less|more|(?:head|tail)(?: -n)?(?: ?-?\d+)?))+\s*$`)
	loaderVariable = regexp.MustCompile(`\b(?:LD|DYLD)_\w+=`)
)

// commands returns the report's commands from the first place that has any.
func (d document) commands() ([]command, error) {
	program := d.program("")
	commands, err := parseCommands(d.statements)
	if err == nil && len(commands) == 0 {
		commands, err = parseCommands(runLines(program))
	}
	// A stored pipeline is surer than an aside.
	if err != nil || len(commands) > 0 || hasReproducer(source.BareCode(program)) {
		return commands, err
	}
	return parseCommands(slices.Concat(d.commentedCommands(), commandsInSentences(d.prose)))
}

// parseCommands joins the statements that hand a program on in files, and
// checks them all. One that is refused fails the report, whether or not it would have been chosen.
func parseCommands(statements []statement) ([]command, error) {
	if len(statements) > mostPieces {
		return nil, fmt.Errorf("the report has more than %d commands; give the two that matter with --baseline and --variant", mostPieces)
	}
	var commands []command
	variables := ""
	for _, s := range statements {
		if s.mark == dumpMark && len(commands) > 0 {
			continue
		}
		s.text = spellOut(harmlessTail.ReplaceAllString(s.text, ""))
		if name := loaderVariable.FindString(s.text); name != "" {
			return nil, refusedCommand(s.text, refusedVariable(name))
		}
		if onlyAssigns(s.text) {
			variables += s.text + "\n"
			continue
		}
		c := command{label: s.label, mark: s.mark, release: s.release, source: variables + s.text}
		if match := inputFile.FindStringSubmatch(outputFile.ReplaceAllString(s.text, "")); match != nil {
			c.input = match[1]
		}
		line, err := pipeline.ParsePlain(c.source)
		if err != nil && s.guessed && !strings.Contains(s.text, "|") {
			continue
		}
		if err != nil {
			return nil, refusedCommand(s.text, err)
		}
		for i, earlier := range slices.Backward(commands) {
			if joined, err := pipeline.ParsePlain(earlier.source + "\n" + c.source); err == nil {
				c.input = earlier.input
				c.label = earlier.label
				c.source = earlier.source + "\n" + c.source
				line = joined
				commands[i].extended = true
				break
			}
		}
		if harmless, isCut := beforeTools(line); isCut && s.mark == dumpMark {
			_, _, err = vetLine(line)
			line, c.refusal = harmless, refusedCommand(s.text, err)
		}
		if c.line, c.replays, err = vetLine(line); err != nil {
			return nil, refusedCommand(s.text, err)
		}
		commands = append(commands, c)
	}
	return slices.DeleteFunc(commands, func(c command) bool { return c.extended }), nil
}

// onlyAssigns reports whether a statement sets variables and runs nothing.
func onlyAssigns(text string) bool {
	line, err := pipeline.ParsePlain(text + "\nmlir-opt")
	return assignment.MatchString(text) && err == nil && len(line.Stages) == 1
}

func refusedCommand(text string, why error) error {
	const advice = "To use commands of your own, give --baseline and --variant."
	if notPlain, ok := errors.AsType[*pipeline.NotPlainError](why); ok {
		return fmt.Errorf("refused a command that has %s:\n  %s\nA report may only pipe its program through mlir-opt, "+
			"mlir-translate and the runner. %s",
			notPlain.What, clip(text), advice)
	}
	return fmt.Errorf("%w:\n  %s\n%s", why, clip(text), advice)
}

func clip(text string) string {
	const widest = 160
	if len(text) <= widest {
		return text
	}
	return strings.ToValidUTF8(text[:widest], "") + " ..."
}
