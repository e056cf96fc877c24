package report

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mlir-reduce-diff/reduce/finding"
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

// presentable returns a program that means the same, and has neither control
// characters nor the paths that comments and locations give away.
func presentable(program string) string {
	inLocation := false
	program = rewrite(program, func(kind partKind, part string) string {
		switch {
		case kind == codePart:
			inLocation = inLocation && !strings.Contains(part, "\n") || strings.Contains(part, "loc(")
			return strings.NewReplacer("\r", "\n", "\x00", " ").Replace(part)
		case kind == commentPart:
			part = "//" + withoutPaths(part[2:])
		case inLocation && strings.Contains(part, "/"):
			part = `"` + part[strings.LastIndex(part, "/")+1:]
		}
		return visible(part)
	})
	return strings.TrimRight(strings.TrimLeft(program, "\n"), " \t\n") + "\n"
}

var (
	localPath     = regexp.MustCompile("((?:^|[\\s'\"])-[A-Z]|^|[\\s=@,:'\"({<>`])((?:~|\\.\\.?)?(?:/[^\\s/,:'\"()`]+)+)")
	inLLVMSources = regexp.MustCompile(`^.*/((?:mlir|llvm)/(?:lib|include)/.*\.(?:cpp|h|inc))$`)
	sharedLibrary = regexp.MustCompile(`^libmlir_\w+\.`)
	diagnosticAt  = regexp.MustCompile(`(?m)^(\s*)\S.*?:(\d+):(\d+): (error|warning|note|remark):`)
	lineNumber    = regexp.MustCompile(`(` + regexp.QuoteMeta(finding.PortableFile) + `:|at line )(\d+)`)
)

// withoutPaths cuts the paths in some text down to what holds on any machine.
func withoutPaths(text string) string {
	return localPath.ReplaceAllStringFunc(text, func(match string) string {
		parts := localPath.FindStringSubmatch(match)
		before, file := parts[1], parts[2]
		switch name := path.Base(file); {
		case strings.HasPrefix(file, "/dev/"), file == "./"+name:
			return match
		case inLLVMSources.MatchString(file):
			return before + inLLVMSources.FindStringSubmatch(file)[1]
		case sharedLibrary.MatchString(name):
			return before + libraryFolder + name
		default:
			return before + name
		}
	})
}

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
			message = strings.ReplaceAll(message, side.Fault.Message, finding.PortableFile+place+what)
		}
	}
	message = diagnosticAt.ReplaceAllString(message, "${1}"+finding.PortableFile+":$2:$3: $4:")
	// These may be relative or have spaces, which would hide them from withoutPaths.
	for _, file := range []string{r.Input, r.Opt} {
		if strings.Contains(file, "/") {
			message = strings.ReplaceAll(message, file, filepath.Base(file))
		}
	}
	skipped := len(r.Program) - len(strings.TrimLeft(r.Program, "\n"))
	return lineNumber.ReplaceAllStringFunc(withoutPaths(message), func(match string) string {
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
