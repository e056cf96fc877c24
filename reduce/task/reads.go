package task

import (
	"os/exec"
	"path/filepath"
	"slices"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/reduce/internal/localpath"
)

// This file says what a job reads besides its program: for its confinement,
// for the keys of stored results, and so that no output replaces it.

// Files returns the files and directories that the request's flags, commands, script and inputs name, in any of its readings.
func (r Request) Files() (files []string) {
	words := slices.Concat(r.Baseline.Arguments(), r.Variant.Arguments())
	for _, flag := range r.Flags {
		words = append(words, flag.Options)
	}
	for _, word := range words {
		files = append(files, localpath.Named(word)...)
	}
	for _, input := range r.Inputs {
		files = append(files, absolute(input.File()))
	}
	for _, argument := range r.Script[min(1, len(r.Script)):] {
		files = append(append(files, absolute(argument)), localpath.Named(argument)...)
	}
	for _, other := range r.Otherwise {
		files = append(files, other.Files()...)
	}
	return distinct(files)
}

// Tools returns the paths of the programs and the runners' libraries that a job may use.
func Tools(r Request, o Options) (tools []string) {
	named := slices.Concat([]string{o.Opt, o.Runner}, r.Script[:min(1, len(r.Script))])
	for _, command := range []pipeline.Command{r.Baseline, r.Variant} {
		named = append(append(named, command.Opt()), command.Tools()...)
	}
	for _, name := range named {
		path, _ := exec.LookPath(name)
		tools = append(tools, absolute(path))
	}
	toolchains := slices.Clone(o.Toolchains)
	if o.Good != nil {
		toolchains = append(toolchains, *o.Good)
	}
	for _, t := range toolchains {
		tools = append(append(tools, t.Opt, t.Runner, existing(pipeline.TranslatorFor(t.Opt))), t.Libraries()...)
	}
	return distinct(tools)
}

func existing(tool string) string {
	if !toolchain.IsProgram(tool) {
		return ""
	}
	return tool
}

func absolute(path string) string {
	if path == "" {
		return ""
	}
	path, _ = filepath.Abs(path)
	return path
}

func distinct(paths []string) []string {
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}
