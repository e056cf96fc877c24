package pipeline

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A *-translate is a stage like an *-opt, whose translation is its pass. It can only come last, and only an *-opt prints its program.

var (
	translateName = regexp.MustCompile(`^([\w.+-]+)-translate((?:-\d+)?(?:\.exe)?)$`)
	optParts      = regexp.MustCompile(`^([\w.+-]+)-opt((?:-\d+)?(?:\.exe)?)$`)
	// importing matches the translations whose input is no MLIR.
	importing = regexp.MustCompile(`^(import|deserialize|test-import)-`)
)

// Translates reports whether the stage's tool is a *-translate.
func (s Stage) Translates() bool { return isTranslator(s.Tool) }

func isTranslator(tool string) bool {
	return translateName.MatchString(tool[strings.LastIndexAny(tool, `/\`)+1:])
}

// Translates reports whether the command is a plain one that ends in a *-translate.
func (l Command) Translates() bool { return slices.ContainsFunc(l.Stages, Stage.Translates) }

// WithoutTranslation returns the command up to its *-translate, which leaves nothing if that is all.
func (l Command) WithoutTranslation() Command {
	l.Stages = slices.DeleteFunc(slices.Clone(l.Stages), Stage.Translates)
	return l
}

// optFor returns the *-opt that lies beside a *-translate, and any other tool as it is.
func optFor(tool string) string {
	directory, name := filepath.Split(tool)
	return directory + translateName.ReplaceAllString(name, "${1}-opt${2}")
}

// TranslatorFor returns the *-translate that would lie beside an *-opt, or "".
func TranslatorFor(opt string) string {
	directory, name := filepath.Split(opt)
	if !optParts.MatchString(name) {
		return ""
	}
	return directory + optParts.ReplaceAllString(name, "${1}-translate${2}")
}
