package issue

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/task"
)

// This file reads a report whose commands are those of a compiler with tools of its own.

// issueReader is such a compiler.
type issueReader interface {
	compiler.Compiler
	compiler.IssueReader
}

var issueReaders, ownTools = func() (readers []issueReader, tools []string) {
	for _, c := range compilers.All {
		if reader, ok := c.(issueReader); ok {
			readers, tools = append(readers, reader), append(tools, c.Product().Tools()...)
		}
	}
	return readers, tools
}()

// loadsFile returns the compiler that an attribute or a type has load a file, if there is one.
func loadsFile(text string) (product string, loads bool) {
	for _, reader := range issueReaders {
		if reader.LoadsFile(text) {
			return reader.Product().Name, true
		}
	}
	return "", false
}

func (s statement) namesAny(tools []string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return strings.Contains(s.text, tool) })
}

// issueReader returns the compiler that the report uses, or nil if it uses none of those.
func (d document) issueReader() issueReader {
	for _, reader := range issueReaders {
		if slices.ContainsFunc(d.statements, func(s statement) bool { return s.namesAny(reader.Product().Compilers) }) {
			return reader
		}
	}
	return nil
}

// readingsBy returns the first two commands as baseline and variant, and then each alone.
func (d document) readingsBy(reader issueReader, given task.Request) ([]task.Request, error) {
	reported, marks, err := d.commandsBy(reader, given)
	if err != nil {
		return nil, err
	}
	if len(reported) == 0 {
		return nil, errNoCommand
	}
	given.Program, given.Foreign = d.program(reported[0].Input), true
	given.Inputs, given.Entry = nil, "" // they are in the commands now
	var readings []task.Request
	for _, c := range reported[:min(len(reported), mostReadingsOfOne)] {
		if given.Variant, err = reader.CommandFor(c, task.PortableFile); err != nil {
			return nil, err
		}
		given.Refusal = c.Refusal
		readings = append(readings, given)
	}
	if len(reported) < 2 || reported[0].Run == nil || reported[1].Run == nil {
		return readings, nil
	}
	given.Baseline, given.Variant, given.Refusal = readings[0].Variant, readings[1].Variant, nil
	if marks[0] == VariantMark {
		given.Baseline, given.Variant = given.Variant, given.Baseline
	}
	return slices.Insert(readings, 0, given), nil
}

var hasOption = regexp.MustCompile(`\s--\w`)

// commandsBy returns the report's commands, and the mark of the block in which each starts.
func (d document) commandsBy(reader issueReader, given task.Request) (commands []compiler.Reported, marks []string, err error) {
	call := compiler.Call{Function: given.Entry}
	for _, input := range given.Inputs {
		call.Inputs = append(call.Inputs, input.String())
	}
	for _, s := range d.statements[:min(len(d.statements), mostPieces)] {
		if !s.namesAny(reader.Product().Tools()) || s.mark == dumpMark && len(commands) > 0 {
			continue
		}
		more := commands
		steps, err := pipeline.ParseSteps(spellOut(s.text))
		for i := 0; i < len(steps) && err == nil; i++ {
			more, err = reader.ReadStep(more, steps[i], call)
		}
		switch {
		case err == nil:
			marks = append(marks, slices.Repeat([]string{s.mark}, len(more)-len(commands))...)
			commands = more
		case s.guessed && !hasOption.MatchString(s.text): // a sentence that starts with a tool's name
		case s.mark != dumpMark:
			return nil, nil, refusedCommand(s.text, err)
		}
	}
	return commands, marks, nil
}
