package issue

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/reduce/internal/source"
)

// toolWord matches the name of an MLIR tool, upstream or not, or a variable that stands for one.
var toolWord = `(?:` + strings.Join(ownTools,
	"|") + `|\w[\w.+-]*-(?:opt|runner|translate)(?:-\d+)?(?:\.exe)?|\$\{?\w*(?i:opt|runner)\}?)["']?`

var (
	// An invocation is a tool that is given something, unlike the tool's name in a sentence or a stack trace.
	invocation = regexp.MustCompile("(?:^|[\\s/\\\\|;&(\"'`>])" + toolWord + `\s(?:.*\s)?(?:--?[a-zA-Z]|[<|\\@]|\$\(|\S*\.mlir|%s)`)
	toolFirst  = regexp.MustCompile(`^["']?(?:\S*[/\\])?` + toolWord + `(?:\s|$)`)
	prompt     = regexp.MustCompile(`^(?:\(\S+\) )?(?:[$%❯➜]|>+|\S+@\S+(?: \S+)? ?[$#%]|PS [^>]*>|[A-Z]:\\[^>]*>) +`)
	// slashes are a comment's, typed the wrong way round.
	slashes = regexp.MustCompile(`^\\\\ *`)
	// commandStart matches a line that starts as commands do and as messages do not.
	commandStart = regexp.MustCompile(`^(?:\w+=|[A-Z]:[\\/]|(?:<[\w-]+>|…)/|[({] ?[a-z]|[a-z./~$"'\x60]\S*[^\s:](?:\s|$))`)
	// otherCommand is stricter, since the line does not name a tool and may well be output.
	otherCommand = regexp.MustCompile(`^(?:[a-z][\w.+-]* +[^\s=:\d](?:[^:]|:\S)*$|[.~]*/[^\s:]+(?:\s|$))`)
	assignment   = regexp.MustCompile(`^(?:export +)?[A-Za-z_]\w*=\S`)
	// bookkeeping matches the commands of a transcript that have no bearing on the bug.
	bookkeeping  = regexp.MustCompile("^(?:(?:cd|cat|ls|echo|diff|cmp|set) [^|;&<>(`]*|cat *> *\\S+|\\S+ --version)$")
	hereDocument = regexp.MustCompile(`<<-? *["']?\w+["']?`)
	// stackDump is how a crashing tool repeats its command, without the quotes.
	stackDump    = regexp.MustCompile(`^(?:\d+\.\s+)?Program arguments: (.*)`)
	programStart = regexp.MustCompile(`^(?:module\b.*\{|module\s*$|[#!][\w.$-]+ *=|%[\w.$-]+(?::\d+)?(?:, *%[\w.$-]+)* *=|//|\{-#|` +
		`"\w+\.[\w.]+" *\(|[a-z_]+\.[a-z_.]+ +(?:[a-z_]+ +|"\w+" +)*[@%{])`)
	continuation = regexp.MustCompile(`(?:\\|\s[\^\x60])$`) // of sh, cmd.exe and PowerShell
	goesOn       = regexp.MustCompile(`^(?:\||&&|--?[a-zA-Z][\w-]+(?:[=\s]|$))`)
	notANumber   = regexp.MustCompile(`^-?(?:nan|inf)\b`)
)

func invokesTool(line string) bool {
	has := func(text string) bool { return strings.Contains(line, text) }
	mayInvoke := slices.ContainsFunc([]string{"-opt", "-runner", "-translate", "$"}, has) || slices.ContainsFunc(ownTools, has)
	return mayInvoke && invocation.MatchString(line)
}

func startsProgram(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	return programStart.MatchString(line)
}

// transcript is a block sorted into programs, commands and the rest, which is mostly output.
type transcript struct {
	programs   []listing
	statements []statement
	rest       string
}

// readTranscript reads a block, in which programs, commands and their output may follow one another.
func readTranscript(b block, label string) transcript {
	lines := strings.Split(b.text, "\n")
	if b.kind == inlineBlock && !startsProgram(b.text) {
		lines = []string{strings.NewReplacer("\\\n", " ", "\n", " ").Replace(b.text)}
	}
	prompts := slices.ContainsFunc(lines, func(line string) bool { return prompt.MatchString(strings.TrimSpace(line)) })
	var t transcript
	var rest strings.Builder
	var dumped []statement
	relevant, quoted := false, inlineCodeLines(b.kind, lines)
	for i := 0; i < len(lines); {
		line := strings.TrimSpace(lines[i])
		typed := prompt.ReplaceAllString(line, "")
		prompted := typed != line
		typed = slashes.ReplaceAllString(typed, "")
		switch {
		case startsProgram(line):
			end := programEnd(lines, i)
			t.programs = append(t.programs, listing{
				strings.Join(lines[i:end], "\n") + "\n", b.line + i, label, relevant && !fileName.MatchString(label),
			})
			i, label = end, ""
			continue
		case !quoted[i] && isStatement(typed, b.kind, prompted, prompts):
			s := statement{label: label, guessed: b.kind == proseBlock && !prompted}
			s.mark, s.release = b.mark()
			s.text, i = joinLines(typed, lines, i+1)
			s.text = strings.TrimSpace(hereDocument.ReplaceAllString(s.text, ""))
			if bookkeeping.MatchString(s.text) {
				label = s.text
				continue
			}
			t.statements, relevant = append(t.statements, s), relevant || invokesTool(s.text) || toolFirst.MatchString(s.text)
			if s.guessed {
				rest.WriteString(line + "\n")
			}
			continue
		case stackDump.MatchString(line):
			dumped = append(dumped, statement{text: stackDump.FindStringSubmatch(line)[1], mark: dumpMark, guessed: true})
		case b.kind != inlineBlock && (strings.HasPrefix(line, "#") || strings.HasSuffix(line, ":") || fileName.MatchString(line)):
			label = line
		}
		rest.WriteString(line + "\n")
		i++
	}
	// A block without an MLIR tool tells how LLVM was built, or is output. Its variables may be used later.
	if !relevant {
		t.statements = slices.DeleteFunc(t.statements, func(s statement) bool { return !assignment.MatchString(s.text) })
		for i := range t.statements {
			t.statements[i].guessed = true
		}
	}
	// Code that is nothing but a program is taken whole, so that a mistake in it is reported as one.
	hasCommands := relevant || prompts || len(dumped) > 0
	if b.kind == fencedBlock && !hasCommands && isFaultyProgram(b, len(t.programs)) {
		return transcript{programs: []listing{{text: b.text, line: b.line, label: label}}}
	}
	t.statements, t.rest = append(t.statements, dumped...), rest.String()
	return t
}

// inlineCodeLines tells which lines of prose start in inline code, which is read as a block of its own.
func inlineCodeLines(kind blockKind, lines []string) []bool {
	quoted := make([]bool, len(lines))
	if kind != proseBlock {
		return quoted
	}
	open := false
	for i, line := range lines {
		firstWord, _, _ := strings.Cut(prompt.ReplaceAllString(strings.TrimSpace(line), ""), " ")
		quoted[i] = open || strings.Contains(firstWord, "`")
		open = open != (len(backticks.FindAllString(line, -1))%2 == 1)
	}
	return quoted
}

// isFaultyProgram reports whether a block, in which so many programs were found, is meant as one but does not read as one.
func isFaultyProgram(b block, found int) bool {
	text := strings.TrimSpace(b.text)
	if found == 0 {
		return text != "" && slices.Contains(b.info, "mlir") || definition.MatchString(text)
	}
	return startsProgram(text) && nesting(text) != 0
}

// dumpMark is the mark of a command that was read from a stack dump.
const dumpMark = "dump"

// isStatement reports whether a line, less its prompt, starts a command. Prompts is whether its block has any.
func isStatement(line string, kind blockKind, prompted, prompts bool) bool {
	switch {
	case line == "":
		return false
	case kind == proseBlock:
		return invokesTool(line) && (prompted || toolFirst.MatchString(line))
	case prompted:
		return true
	case invokesTool(line) || kind != inlineBlock && toolFirst.MatchString(line) && !strings.Contains(line, " 0x"):
		return commandStart.MatchString(line)
	}
	return !prompts && (assignment.MatchString(line) || otherCommand.MatchString(line) && !notANumber.MatchString(line))
}

// joinLines returns a statement with the lines that belong to it, from next on, and the line after those.
func joinLines(first string, lines []string, next int) (string, int) {
	const mostLines = 1000
	text := first
	for end := min(len(lines), next+mostLines); next < end; next++ {
		line := strings.TrimSpace(lines[next])
		switch {
		case continuation.MatchString(text[max(0, len(text)-2):]):
			text, line = strings.TrimSpace(text[:len(text)-1]), strings.TrimPrefix(line, "> ")
		case strings.HasSuffix(text, "|"), strings.HasSuffix(text, "&&"), inQuotes(text),
			goesOn.MatchString(line) && !notANumber.MatchString(line):
		default:
			return text, next
		}
		text = strings.TrimSpace(text + " " + line)
	}
	return text, next
}

// inQuotes reports whether a statement ends inside a quoted value, as a pass pipeline over several lines does.
func inQuotes(text string) bool {
	var quote byte
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'') && strings.IndexByte("= ", text[i-1]) >= 0:
			quote = c
		}
	}
	return quote != 0
}

var stillProgram = regexp.MustCompile(`^(?:$|[{}):]|->|attributes\b|[a-z_]+\.[a-z_.]+[ (])`)

// programEnd returns the line after the program that starts at a line.
func programEnd(lines []string, start int) int {
	depth, end := 0, start
	for i := start; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if i > start && (banner.MatchString(line) || !startsProgram(line) && endsProgram(line, depth)) {
			break
		}
		depth += nesting(line)
		if line != "" {
			end = i + 1
		}
	}
	return end
}

// nesting returns how many more brackets some MLIR opens than it closes.
func nesting(text string) int {
	depth := 0
	for _, c := range []byte(source.BareCode(text)) {
		switch c {
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			depth--
		}
	}
	return depth
}

var backticks = regexp.MustCompile("`+")

// endsProgram reports whether a line is no more of a program that has some brackets open.
func endsProgram(line string, depth int) bool {
	return depth <= 0 && !stillProgram.MatchString(line) || fenceLine.MatchString(line) || invokesTool(source.BareCode(line))
}
