package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"mlir-reduce-diff/mlirtext/paste"
)

// NotPlainError says why a command is more than a pipe of MLIR tools.
type NotPlainError struct{ What string }

func (e *NotPlainError) Error() string { return "the command has " + e.What }

func notPlain(format string, args ...any) error {
	return &NotPlainError{fmt.Sprintf(format, args...)}
}

var (
	typography = strings.NewReplacer("\r\n", "\n", "“", `"`, "”", `"`, "‘", "'", "’", "'")
	// Copying from a page leaves prompts, spaces after a backslash and pipes at the start of a line.
	prompt            = regexp.MustCompile(`(?m)^[ \t]*\$ +`)
	looseContinuation = regexp.MustCompile(`\\[ \t]+\n`)
	leadingPipe       = regexp.MustCompile(`([^\\])\n\s*\|`)
)

// asTyped undoes what a page or a word processor has made of a command.
func asTyped(text string) string { return typography.Replace(paste.PlainSpaces(text)) }

// longestCommand keeps junk from exhausting the stack of the shell parser.
const longestCommand = 64 << 10

func parseShell(text string) (string, *syntax.File, error) {
	if len(text) > longestCommand {
		return "", nil, fmt.Errorf("the command is longer than %d KiB", longestCommand>>10)
	}
	text = prompt.ReplaceAllString(asTyped(text), "")
	text = leadingPipe.ReplaceAllString(looseContinuation.ReplaceAllString(text, "\\\n"), "$1 |")
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return "", nil, fmt.Errorf("cannot read the command: %w", err)
	}
	if len(file.Stmts) == 0 {
		return "", nil, fmt.Errorf("the command is empty")
	}
	return text, file, nil
}

// expander turns words into arguments. It knows quotes and variables, and runs nothing.
type expander struct {
	source string
	// local is false for a stranger's command, which may read neither our environment nor our files.
	local     bool
	variables map[string]string
	// unknown, if not nil, reports whether only the shell can tell a variable's value.
	unknown func(name string) bool
}

func (e *expander) text(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(e.source))
	return e.source[min(int(node.Pos().Offset()), end):end]
}

var (
	simpleParam = regexp.MustCompile(`^\$(\w+|\{\w+\})$`)
	// Pass options are full of braces, which a command that is pasted without its quotes does not mean as a list.
	braceOrTilde = regexp.MustCompile(`(?s)\\.|[{~]`)
)

// fields returns the arguments that a word stands for: an unquoted variable may hold several.
func (e *expander) fields(word *syntax.Word) ([]string, error) {
	if err := e.checkPlain(word); err != nil {
		return nil, err
	}
	parts := slices.Clone(word.Parts)
	for i, part := range parts {
		if literal, ok := part.(*syntax.Lit); ok {
			if e.local && strings.ContainsAny(literal.Value, "*?") {
				return nil, notPlain("the pattern %s", literal.Value)
			}
			parts[i] = &syntax.Lit{Value: braceOrTilde.ReplaceAllStringFunc(literal.Value, e.escape)}
		}
	}
	fields, err := expand.Fields(&expand.Config{Env: expand.FuncEnviron(e.variable)}, &syntax.Word{Parts: parts})
	if err != nil {
		return nil, notPlain("the word %.60s", e.text(word))
	}
	return slices.DeleteFunc(fields, func(field string) bool { return field == "" }), nil
}

func (e *expander) escape(match string) string {
	if match == "{" || match == "~" && !e.local {
		return `\` + match
	}
	return match
}

// checkPlain refuses a word that has more than text, quotes and variables, or that would grow too long.
func (e *expander) checkPlain(word *syntax.Word) (err error) {
	length := 0
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
			return true
		case *syntax.ParamExp:
			if simpleParam.MatchString(e.text(node)) && node.Param != nil && (e.unknown == nil || !e.unknown(node.Param.Value)) {
				length += len(e.variable(node.Param.Value))
				return false
			}
		}
		err = cmp.Or(err, notPlain("the substitution %s", e.text(node)))
		return false
	})
	if err == nil && length > longestCommand {
		return notPlain("a word of more than %d KiB", longestCommand>>10)
	}
	return err
}

func (e *expander) single(word *syntax.Word) (string, error) {
	if word == nil {
		return "", nil
	}
	fields, err := e.fields(word)
	return strings.Join(fields, " "), err
}

func (e *expander) variable(name string) string {
	value, assigned := e.variables[name]
	switch {
	case name == "IFS":
		return "" // words are split in the usual way
	case assigned:
		return value
	case e.local:
		return os.Getenv(name)
	}
	return "$" + name
}

// anchored makes a path absolute if it names something here, since commands run in a private directory.
func (e *expander) anchored(path string) string {
	if _, err := os.Stat(path); err != nil || !e.local || !strings.ContainsAny(path, "/.") {
		return path
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return absolute
}

var (
	optionValue = regexp.MustCompile(`[=,{][^= ,{}]+`)
	passValue   = regexp.MustCompile(`[=,{](?:"[^"]+"|'[^']+'|[^= ,{}]+)`)
)

// anchoredValues anchors the paths among the values of an option, as in -x=key=dir/file.
func (e *expander) anchoredValues(arg string) string {
	return optionValue.ReplaceAllStringFunc(arg, func(value string) string { return value[:1] + e.anchored(value[1:]) })
}

// anchoredPasses anchors the paths among the options of passes, where a space would end a value that has no quotes.
func (e *expander) anchoredPasses(passes []Pass) []Pass {
	for i, pass := range passes {
		passes[i].Options = passValue.ReplaceAllStringFunc("="+pass.Options, func(value string) string {
			written := strings.Trim(value[1:], `"'`)
			switch path := e.anchored(written); {
			case path == written:
				return value
			case strings.Contains(path, " "):
				return value[:1] + `"` + path + `"`
			default:
				return value[:1] + path
			}
		})[1:]
	}
	return passes
}
