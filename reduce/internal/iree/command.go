package iree

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

// usualFlags compile for the CPU in a way that does not depend on the machine.
var usualFlags = []string{"--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu", "--iree-llvmcpu-target-cpu=generic"}

// placeholder names the program in a command that is about to be parsed.
const placeholder = "program.mlir"

// Command returns the command that compiles a program with some more flags, and makes a call. Opt is the path of the release's iree-opt.
func Command(opt string, flags []string, call Call) (pipeline.Line, error) {
	name := func(flag string) string {
		name, _, _ := strings.Cut(flag, "=")
		return name
	}
	words := slices.DeleteFunc(slices.Clone(usualFlags), func(usual string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return name(flag) == name(usual) })
	})
	words = slices.Concat([]string{beside(opt, "iree-compile"), placeholder}, words, flags, []string{"-o", "module.vmfb"})
	run := []string{beside(opt, "iree-run-module"), "--device=local-task", "--module=module.vmfb", "--function=" + call.Function}
	for _, input := range call.Inputs {
		run = append(run, "--input="+input)
	}
	return pipeline.Parse(pipeline.Join(words)+" && "+pipeline.Join(run), placeholder)
}

func beside(opt, tool string) string { return filepath.Join(filepath.Dir(opt), tool) }

var toolWord = regexp.MustCompile(`(?:'[^']*/)(iree-compile|iree-run-module)'|(?:[^\s']*/)?\b(iree-compile|iree-run-module)\b`)

// Compiles reports whether a command has one of IREE's tools.
func Compiles(command pipeline.Line) bool {
	return !command.Empty() && !command.Plain() && toolWord.MatchString(command.Shell(placeholder))
}

// On returns a command with the tools of the release that an iree-opt belongs to.
func On(command pipeline.Line, opt string) (pipeline.Line, error) {
	if command.Empty() {
		return command, nil
	}
	return pipeline.Parse(toolWord.ReplaceAllStringFunc(command.Shell(placeholder), func(tool string) string {
		return pipeline.Quote(beside(opt, filepath.Base(strings.Trim(tool, "'"))))
	}), placeholder)
}

var backEnd = regexp.MustCompile(`(--iree-hal-(?:target-backends|local-target-device-backends|target-device)=)(llvm-cpu|vmvx)\b`)

// OnOtherBackEnd returns a command with the one of IREE's two back ends for the CPU that it does not have. It reports false if it has neither.
func OnOtherBackEnd(command pipeline.Line) (pipeline.Line, bool) {
	text := command.Shell(placeholder)
	other, err := pipeline.Parse(backEnd.ReplaceAllStringFunc(text, strings.NewReplacer("llvm-cpu", "vmvx", "vmvx", "llvm-cpu").Replace), placeholder)
	return other, err == nil && backEnd.MatchString(text)
}
