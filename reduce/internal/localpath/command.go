package localpath

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

// libraryPlaceholder needs no quotes, unlike the variable that it stands for.
const libraryPlaceholder = "@MLIR_LIB@"

// Command returns a command that reads a file, finds its tools on PATH and its libraries in [LibraryDirectory],
// and names no other directory.
func Command(command pipeline.Command, file string) string {
	command = command.Portable(libraryPlaceholder).ReplaceWords(func(word pipeline.Word) []string {
		if word.Tool && filepath.IsAbs(word.Text) {
			return []string{filepath.Base(word.Text)}
		}
		return []string{portableWord(word.Text)}
	})
	for i := range command.Stages {
		stage := &command.Stages[i]
		stage.Args, stage.Env = portableWords(stage.Args), portableWords(stage.Env)
		stage.Passes = slices.Clone(stage.Passes)
		for j, pass := range stage.Passes {
			stage.Passes[j].Options = portableWord(pass.Options)
		}
	}
	text := strings.ReplaceAll(command.Shell(file), libraryPlaceholder+"/", LibraryDirectory)
	text = strings.ReplaceAll(text, "| mlir-cpu-runner ", "| "+runnerLookup+" ")
	return versionedLibrary.ReplaceAllString(text, "$$(ls $1* | head -1)")
}

// MLIR 20 has renamed the runner.
const runnerLookup = "$(command -v mlir-runner || echo mlir-cpu-runner)"

// A package has its libraries only under a name such as libmlir_runner_utils.so.21.1, which no other build has.
// So the shell is left to look the name up.
var (
	versionedLibrary = regexp.MustCompile(`(\$MLIR_LIB/lib\w+\.so)(?:\.\d\w*)+`)
	libraryLookup    = regexp.MustCompile(`\$\(ls (\$MLIR_LIB/lib\w+\.so)\* \| head -1\)`)
)

// WithoutLookups returns a text in which the commands of [Command] name their runner and their libraries outright.
func WithoutLookups(text string) string {
	return libraryLookup.ReplaceAllString(strings.ReplaceAll(text, runnerLookup, "mlir-cpu-runner"), "$1")
}

func portableWords(words []string) (changed []string) {
	for _, word := range words {
		changed = append(changed, portableWord(word))
	}
	return changed
}

func portableWord(word string) string {
	return strings.ReplaceAll(Word(word), LibraryDirectory, libraryPlaceholder+"/")
}
