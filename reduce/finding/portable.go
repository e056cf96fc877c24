package finding

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

// libraryPlaceholder needs no quotes, unlike the variable that it stands for.
const libraryPlaceholder = "@MLIR_LIB@"

// portable returns a command as [Side.Portable] has it.
func portable(command pipeline.Line) string {
	command = command.Portable(libraryPlaceholder).ReplaceWords(func(word pipeline.Word) []string {
		if word.Tool && filepath.IsAbs(word.Text) {
			return []string{filepath.Base(word.Text)}
		}
		return []string{withoutFolders(word.Text)}
	})
	each := func(words []string) (changed []string) {
		for _, word := range words {
			changed = append(changed, withoutFolders(word))
		}
		return changed
	}
	for i := range command.Stages {
		stage := &command.Stages[i]
		stage.Args, stage.Env, stage.Passes = each(stage.Args), each(stage.Env), slices.Clone(stage.Passes)
		for j, pass := range stage.Passes {
			stage.Passes[j].Options = withoutFolders(pass.Options)
		}
	}
	return strings.ReplaceAll(command.Shell(PortableFile), libraryPlaceholder, "$MLIR_LIB")
}

// absolutePaths match what may be one in a word, first with spaces and then without.
var absolutePaths = []*regexp.Regexp{
	regexp.MustCompile(`(^-[A-Z]|^|[=@,:{"])(/[^=,:{}"]+)`),
	regexp.MustCompile(`(^|[\s=@,:{"']|\s-[A-Z])(/[^\s=,:{}"']+)`),
}

// withoutFolders cuts each path in a word down to its last name. What leads into no folder here, such as a pattern for sed, is no path.
func withoutFolders(word string) string {
	for _, pattern := range absolutePaths {
		word = pattern.ReplaceAllStringFunc(word, func(match string) string {
			parts := pattern.FindStringSubmatch(match)
			before, folder, name := parts[1], filepath.Dir(filepath.Clean(parts[2])), filepath.Base(parts[2])
			switch info, err := os.Stat(folder); {
			case err != nil || !info.IsDir() || folder == "/" || strings.HasPrefix(parts[2], "/dev/"):
				return match
			case strings.HasPrefix(name, "libmlir_"):
				return before + libraryPlaceholder + "/" + name
			}
			return before + name
		})
	}
	return word
}
