package pipeline

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Quote returns text as one word for bash.
func Quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	// Quoting fails only for NUL, which no argument can hold.
	quoted, _ := syntax.Quote(strings.ReplaceAll(text, "\x00", ""), syntax.LangBash)
	return quoted
}

// Wrap breaks a command before each pipe, and before an argument that would
// end beyond a width. It means the same to a shell. The new lines start with indent.
func Wrap(command string, width int, indent string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return command
	}
	const pipe = 0
	breaks := map[int]int{} // by the offset before which a line may end: where the argument there ends
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			breaks[int(node.OpPos.Offset())] = pipe
		case *syntax.CallExpr:
			for i, word := range node.Args {
				if start := int(word.Pos().Offset()); i > 0 && command[start] == '-' {
					breaks[start] = int(word.End().Offset())
				}
			}
		case *syntax.Word:
			return false
		}
		return true
	})
	var out strings.Builder
	done := 0
	for _, at := range slices.Sorted(maps.Keys(breaks)) {
		pending := out.String() + command[done:at]
		line := pending[strings.LastIndexByte(pending, '\n')+1:]
		if strings.TrimSpace(line) == "" || breaks[at] != pipe && len(line)+breaks[at]-at+len(` \`) <= width {
			continue
		}
		out.WriteString(strings.TrimSuffix(command[done:at], " ") + " \\\n" + indent)
		done = at
		if breaks[at] != pipe {
			out.WriteString("  ")
		}
	}
	return out.String() + command[done:]
}

// quoteValue is [Quote] with the name of an option left outside the quotes.
func quoteValue(word string) string {
	if option, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(option, "-") && plainWord.MatchString(option) {
		return option + "=" + Quote(value)
	}
	return Quote(word)
}

// Join returns words as a command for a shell.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quoteValue(word)
	}
	return strings.Join(quoted, " ")
}
