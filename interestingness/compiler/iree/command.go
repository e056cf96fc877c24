package iree

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
)

const moduleFile = "module.vmfb"

// usualFlags compile for the CPU in a way that does not depend on the machine.
var usualFlags = []string{
	"--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu", "--iree-llvmcpu-target-cpu=generic",
}

// placeholder names the program in a command that is about to be parsed.
const placeholder = "program.mlir"

// commandFor returns the command that compiles a program with some more flags, and makes a call unless that names no function.
// Opt is the path of the release's iree-opt.
func commandFor(opt string, flags []string, call compiler.Call) (pipeline.Command, error) {
	name := func(flag string) string {
		name, _, _ := strings.Cut(flag, "=")
		return name
	}
	words := slices.DeleteFunc(slices.Clone(usualFlags), func(usual string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return name(flag) == name(usual) })
	})
	words = slices.Concat([]string{compileTool, placeholder}, words, flags, []string{"-o", moduleFile})
	run := []string{runTool, "--device=local-task", "--module=" + moduleFile, "--function=" + call.Function}
	for _, input := range call.Inputs {
		run = append(run, "--input="+input)
	}
	text := pipeline.Join(words)
	if call.Function != "" {
		text += " && " + pipeline.Join(run)
	}
	command, err := pipeline.Parse(text, placeholder, product)
	return Compiler{}.On(command, opt), err
}

// isTool reports whether a word starts one of IREE's tools.
func isTool(word pipeline.Word, names ...string) bool {
	return word.Tool && slices.Contains(names, filepath.Base(word.Text))
}

func has(command pipeline.Command, tools ...string) bool {
	return slices.ContainsFunc(command.Words(), func(word pipeline.Word) bool { return isTool(word, tools...) })
}

// On returns a command with the tools of the release that an iree-opt belongs to.
func (Compiler) On(command pipeline.Command, opt string) pipeline.Command {
	return command.ReplaceWords(func(word pipeline.Word) []string {
		if isTool(word, compileTool, runTool) {
			return []string{filepath.Join(filepath.Dir(opt), filepath.Base(word.Text))}
		}
		return []string{word.Text}
	})
}

var backEnd = regexp.MustCompile(`^--?iree-hal-(target-backends|local-target-device-backends|target-device)=(llvm-cpu|vmvx)$`)

// onOtherBackEnd returns a command with the one of IREE's two back ends for the CPU that it does not have.
// It reports false if it has neither.
func onOtherBackEnd(command pipeline.Command) (other pipeline.Command, ok bool) {
	other = command.ReplaceWords(func(word pipeline.Word) []string {
		if backEnd.MatchString(word.Text) {
			word.Text = strings.NewReplacer("llvm-cpu", "vmvx", "vmvx", "llvm-cpu").Replace(word.Text)
			ok = true
		}
		return []string{word.Text}
	})
	return other, ok
}
