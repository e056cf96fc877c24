package report

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/internal/source"
	"mlir-reduce-diff/reduce/task"
)

// visible spells what is not printable as the \XX escapes of MLIR's strings.
func visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == '\n' || r == '\t' || unicode.IsPrint(r) && r != utf8.RuneError {
			out.WriteString(text[:size])
		} else {
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&out, `\%02X`, b)
			}
		}
		text = text[size:]
	}
	return out.String()
}

// printable returns a program that means the same, and has no control characters.
func printable(program string) string {
	program = source.Rewrite(program, func(kind source.Kind, part string) string {
		if kind == source.Code {
			return strings.NewReplacer("\r", "\n", "\x00", " ").Replace(part)
		}
		return visible(part)
	})
	return strings.TrimRight(strings.TrimLeft(program, "\n"), " \t\n") + "\n"
}

// presentable returns IR as an issue shows it.
func presentable(program string) string { return printable(localpath.Program(program)) }

var (
	diagnosticAt = regexp.MustCompile(`(?m)^(\s*)\S.*?:(\d+):(\d+): (error|warning|note|remark):`)
	lineNumber   = regexp.MustCompile(`(` + regexp.QuoteMeta(task.PortableFile) + `:|at line )(\d+)`)
)

// portableMessage makes a message of a result speak of the program as [presentable] shows it, and of no local file.
func portableMessage(r finding.Result, message string) string {
	for _, side := range []*finding.Side{r.Baseline, r.Variant} {
		if side == nil || side.Fault == nil {
			continue
		}
		place := ": "
		if side.Fault.Line > 0 {
			place = fmt.Sprintf(":%d:%d: ", side.Fault.Line, side.Fault.Column)
		}
		if _, what, ok := strings.Cut(side.Fault.Message, place); ok {
			message = strings.ReplaceAll(message, side.Fault.Message, task.PortableFile+place+what)
		}
	}
	message = diagnosticAt.ReplaceAllString(message, "${1}"+task.PortableFile+":$2:$3: $4:")
	if r.Input != "" { // a relative path looks like any other words
		message = strings.ReplaceAll(message, r.Input, filepath.Base(r.Input))
	}
	skipped := len(r.Program) - len(strings.TrimLeft(r.Program, "\n"))
	return lineNumber.ReplaceAllStringFunc(localpath.Message(message), func(match string) string {
		parts := lineNumber.FindStringSubmatch(match)
		line, _ := strconv.Atoi(parts[2])
		return parts[1] + strconv.Itoa(max(line-skipped, 1))
	})
}

var backticks = regexp.MustCompile("`+")

// fenceFor returns a run of backticks that is longer than any in some text.
func fenceFor(text string, shortest int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		shortest = max(shortest, len(run)+1)
	}
	return strings.Repeat("`", shortest)
}

func codeBlock(info, text string) string {
	fence := fenceFor(text, 3)
	return fence + info + "\n" + strings.TrimSuffix(visible(text), "\n") + "\n" + fence
}

func codeSpan(text string) string {
	text = visible(strings.Join(strings.Fields(text), " "))
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// codeWord matches flags, names of ops and files, and whatever Markdown or the tracker would take for markup.
var codeWord = regexp.MustCompile("^--?[a-z]|\\w\\.[a-z]|[\\\\`*_<>\\[\\]&#@~|$]")

// sentence returns plain text as Markdown on one line.
func sentence(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		core := strings.TrimRight(strings.TrimLeft(word, "("), ".,;:)")
		if before, after, _ := strings.Cut(word, core); codeWord.MatchString(core) {
			words[i] = before + codeSpan(core) + after
		}
	}
	return visible(strings.Join(words, " "))
}

// stageNumber is left out of a failure, since it counts the stages of a command that had more passes.
var stageNumber = regexp.MustCompile(` \(stage \d+\)`)

// excerpt returns as much of an output as an issue has room for.
func excerpt(own, other string) string {
	return output.Window{Rows: 40, Context: 3, Width: 400}.Excerpt(own, other).String()
}

// commandWidth is what a tracker shows of a code block without scrolling.
const commandWidth = 100

// listed joins names as code, in the way of a sentence.
func listed(names []string) string {
	var spans []string
	for _, name := range names {
		spans = append(spans, codeSpan(name))
	}
	if last := len(spans) - 1; last > 0 {
		return strings.Join(spans[:last], ", ") + " and " + spans[last]
	}
	return strings.Join(spans, "")
}
