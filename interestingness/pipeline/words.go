package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// NotPlainError says why a line is more than a pipe of MLIR tools.
type NotPlainError struct{ What string }

func (e *NotPlainError) Error() string { return "the command has " + e.What }

func notPlain(format string, args ...any) error {
	return &NotPlainError{fmt.Sprintf(format, args...)}
}

var (
	pasted = strings.NewReplacer("\r\n", "\n", "\u00a0", " ", "\ufeff", "", "“", `"`, "”", `"`, "‘", "'", "’", "'")
	// Copying from a page leaves prompts, spaces after a backslash and pipes at the start of a line.
	prompt            = regexp.MustCompile(`(?m)^[ \t]*\$ +`)
	looseContinuation = regexp.MustCompile(`\\[ \t]+\n`)
	leadingPipe       = regexp.MustCompile(`([^\\])\n\s*\|`)
)

// longestLine keeps junk from exhausting the stack of the shell parser.
const longestLine = 64 << 10

func parseShell(text string) (string, *syntax.File, error) {
	if len(text) > longestLine {
		return "", nil, fmt.Errorf("the command is longer than %d KiB", longestLine>>10)
	}
	text = prompt.ReplaceAllString(pasted.Replace(text), "")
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
	// local is false for a stranger's line, which may read neither our environment nor our files.
	local     bool
	variables map[string]string
}

func (e *expander) text(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(e.source))
	return e.source[min(int(node.Pos().Offset()), end):end]
}

var (
	escaped       = regexp.MustCompile(`(?s)\\(.)`)
	escapedQuoted = regexp.MustCompile("\\\\([$`\"\\\\])")
	simpleParam   = regexp.MustCompile(`^\$(\w+|\{\w+\})$`)
)

// fields returns the arguments that a word stands for: an unquoted variable may hold several.
func (e *expander) fields(word *syntax.Word) ([]string, error) {
	const separator = "\x00"
	text, err := e.parts(word.Parts, false, separator)
	if err != nil {
		return nil, err
	}
	if home, err := os.UserHomeDir(); err == nil && e.local && strings.HasPrefix(e.text(word), "~/") {
		text = home + text[1:]
	}
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 }), nil
}

func (e *expander) single(word *syntax.Word) (string, error) {
	if word == nil {
		return "", nil
	}
	fields, err := e.fields(word)
	return strings.Join(fields, " "), err
}

func (e *expander) parts(parts []syntax.WordPart, quoted bool, separator string) (string, error) {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			switch {
			case quoted:
				text.WriteString(escapedQuoted.ReplaceAllString(part.Value, "$1"))
			case e.local && strings.ContainsAny(part.Value, "*?"):
				return "", notPlain("the pattern %s", part.Value)
			default:
				text.WriteString(escaped.ReplaceAllString(part.Value, "$1"))
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner, err := e.parts(part.Parts, true, separator)
			if err != nil {
				return "", err
			}
			text.WriteString(inner)
		case *syntax.ParamExp:
			if !simpleParam.MatchString(e.text(part)) || part.Param == nil {
				return "", notPlain("the substitution %s", e.text(part))
			}
			value := e.variable(part.Param.Value)
			if !quoted {
				value = strings.Join(strings.Fields(value), separator)
			}
			text.WriteString(value)
		default:
			return "", notPlain("the substitution %s", e.text(part))
		}
		if text.Len() > longestLine {
			return "", notPlain("a word of more than %d KiB", longestLine>>10)
		}
	}
	return text.String(), nil
}

func (e *expander) variable(name string) string {
	if value, ok := e.variables[name]; ok {
		return value
	}
	if e.local {
		return os.Getenv(name)
	}
	return "$" + name
}

// anchored makes a path absolute if it names something here, since lines run in a private folder.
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

var optionValue = regexp.MustCompile(`=[^= ,{}]+|,[^= ,{}]+`)

// anchoredValues anchors the paths among the values of an option, as in -x=key=dir/file.
func (e *expander) anchoredValues(arg string) string {
	return optionValue.ReplaceAllStringFunc(arg, func(value string) string { return value[:1] + e.anchored(value[1:]) })
}
