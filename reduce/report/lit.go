package report

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/sanitize"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/internal/source"
	"mlir-reduce-diff/reduce/issue"
)

// longestChecked is the length at which a result may have cut an output short.
const longestChecked = 32 << 10

// Lit returns a regression test, with the substitutions of MLIR's own test
// suite, that fails while the bug is there. It runs the side that is wrong and
// expects the output of the other, which is the baseline unless the explanation blames that.
func Lit(r finding.Result) (string, error) {
	switch {
	case r.Verdict == verdict.UndefinedInput:
		return "", errors.New("the program has undefined behaviour, so there is no right output to check for")
	case r.Verdict == verdict.AllowedDifference:
		return "", errors.New("both results are legal, so there is no one output to check for")
	case !r.Verdict.IsBug() || r.Baseline == nil || r.Variant == nil:
		return "", errors.New("there is no miscompile or crash to test for")
	}
	right, wrong := r.Baseline, r.Variant
	crashed, crash := r.Crash()
	if r.Explanation != nil && r.Explanation.WrongSide == explain.BaselineSide || crashed == r.Baseline || r.Failing() == r.Baseline {
		right, wrong = wrong, right
	}
	if r.Step != nil {
		return "", errors.New("the bug shows in the IR after the pass, and not in an output that a RUN line could check")
	}
	if r.Varies {
		return "", errors.New("the output changes from one compilation to the next, so the right one is not known")
	}
	command, runs, err := litCommand(wrong, crash.Hang)
	if err != nil {
		return "", err
	}
	var checks []string
	switch {
	case !runs:
		command, checks = command+" | FileCheck %s", []string{"CHECK: module"}
	case r.Reference == "" && (!right.Runs() || right.Failure != ""):
		// Nothing tells what the program should print, only that it should end well.
	case len(right.Output) > longestChecked:
		return "", errors.New("the output is too long for CHECK lines; reduce the program first")
	default:
		checks = checksFor(right.Output)
		if r.Verdict == verdict.WrongCode && slices.Equal(checks, checksFor(wrong.Output)) {
			return "", errors.New("the outputs differ only in white space, unprintable bytes or the sign of a NaN")
		}
		command += " | FileCheck %s --match-full-lines"
		if len(checks) == 1 {
			command += " --allow-empty"
		}
	}
	test := runLine(command) + "\n" + withoutDirectives(printable(localpath.Locations(r.Program)))
	if r.Verdict == verdict.WrongCode && r.Reference == "" && (r.Explanation == nil || r.Explanation.WrongSide == explain.UnknownSide) {
		test += "\n// It is not known which pipeline is wrong. This expects the output of the other one; make sure that is right.\n"
	}
	if len(checks) > 0 {
		test += "\n// " + strings.Join(checks, "\n// ") + "\n"
	}
	return test, nil
}

var releaseSuffix = regexp.MustCompile(`-\d+$`)

func runLine(command string) string {
	return "// RUN: " + pipeline.Wrap(command, commandWidth, "// RUN:   ") + "\n"
}

// secondsForHang returns the limit for a side that has hung.
func secondsForHang(side *finding.Side) int {
	const usual = 20
	return cmp.Or(side.StoppedAfter, usual)
}

// litCommand returns a side's command for a RUN line, and whether it runs the program.
func litCommand(side *finding.Side, hangs bool) (text string, runs bool, err error) {
	command, isPlain := side.Pipe()
	if !isPlain {
		return "", false, errors.New("a RUN line needs a command that is a plain pipe of MLIR tools")
	}
	last := &command.Stages[len(command.Stages)-1]
	if last.Runner && side.Fault != nil && side.Fault.Kind == string(sanitize.Uninitialised) {
		// Memory that was never written must not hold the right answer by chance.
		last.Env = append(slices.DeleteFunc(last.Env, pipeline.FillsHeap), pipeline.DirtyHeap()...)
	}
	limit := 0
	if hangs {
		limit = secondsForHang(side)
	}
	return shellForLit(command, limit), last.Runner, nil
}

// shellForLit spells a plain command with lit's substitutions. Each tool gets a limit in seconds, unless that is 0.
func shellForLit(command pipeline.Command, limit int) string {
	var stages []string
	file := "%s"
	for _, stage := range command.Stages {
		stage.Tool, stage.Timeout = releaseSuffix.ReplaceAllString(stage.Tool, ""), time.Duration(limit)*time.Second
		var libraries []string
		for _, library := range stage.Libraries {
			if match := issue.RunnerLibrary.FindStringSubmatch(library); match != nil {
				library = "%mlir_" + match[1]
			}
			libraries = append(libraries, library)
		}
		if len(libraries) > 0 {
			stage.Libraries = []string{strings.Join(libraries, ",")}
		}
		text := pipeline.Of(stage).Shell(file)
		if len(stage.Env) > 0 {
			text = "env " + text // lit's own shell takes no bare assignment
		}
		stages, file = append(stages, text), ""
	}
	return strings.Join(stages, " | ")
}

var (
	// directive matches what lit or FileCheck would act on, wherever on a line it stands.
	directive = regexp.MustCompile(`(?:CHECK[\w{},-]*|COM|RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE):|END\.`)
	// The address changes from run to run, and the layout is the compiler's to choose.
	memrefHeader = regexp.MustCompile(`^(.*base@ = )\S+( rank = \d+ offset = )-?\d+( sizes = \[[\d, ]*\] strides = )\[[-\d, ]*\](.*)$`)
	anyAddress   = regexp.MustCompile(`base@ = \S+`)
	// No rule says which sign a NaN has.
	signedNaN    = regexp.MustCompile(`-?\bnan\b`)
	patternStart = regexp.MustCompile(`\{+|\[\[+`)
)

// withoutDirectives drops a program's comments, and respells whatever else in it looks like a directive.
func withoutDirectives(program string) string {
	program = source.Rewrite(program, func(kind source.Kind, part string) string {
		if kind == source.Comment {
			return ""
		}
		return directive.ReplaceAllStringFunc(part, func(match string) string {
			word, last := match[:len(match)-1], match[len(match)-1]
			switch {
			case kind == source.String:
				return fmt.Sprintf(`%s\%02X`, word, last)
			case last == ':':
				return word + " :"
			}
			return match
		})
	})
	return strings.TrimSpace(program) + "\n"
}

// checksFor returns the directives that, under --match-full-lines, accept an output and nothing more.
func checksFor(output string) []string {
	const nothingElse = "CHECK-NOT: {{.}}"
	checks := []string{nothingElse}
	output = strings.Trim(output, " \t\n")
	if output == "" {
		return checks
	}
	name := "CHECK"
	for line := range strings.SplitSeq(output, "\n") {
		// FileCheck takes any run of blanks for any other.
		words := strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' }), " ")
		switch pattern := patternFor(words); {
		case line == "":
			checks = append(checks, "CHECK-EMPTY:")
		case words == "":
			checks = append(checks, name+": {{ +}}")
		case pattern != words && pattern == escapeBrackets(words):
			checks = append(checks, name+"{LITERAL}: "+words)
		default:
			checks = append(checks, name+": "+pattern)
		}
		name = "CHECK-NEXT"
	}
	return append(checks, nothingElse)
}

func patternFor(line string) string {
	line = escapeBrackets(line)
	line = memrefHeader.ReplaceAllString(line, "${1}ADDR${2}{{.*}}${3}{{.*}}${4}")
	line = signedNaN.ReplaceAllString(line, "{{-?}}nan")
	line = anyAddress.ReplaceAllLiteralString(line, "base@ = {{[^ ]+}}")
	line = directive.ReplaceAllStringFunc(line, func(match string) string {
		return match[:len(match)-1] + "{{[" + match[len(match)-1:] + "]}}"
	})
	var out strings.Builder
	for len(line) > 0 {
		r, size := utf8.DecodeRuneInString(line)
		if unicode.IsPrint(r) && r != utf8.RuneError {
			out.WriteString(line[:size])
		} else {
			out.WriteString("{{" + strings.Repeat(".", size) + "}}")
		}
		line = line[size:]
	}
	return out.String()
}

// escapeBrackets hides the brackets that would start a regular expression or a variable.
func escapeBrackets(line string) string {
	return patternStart.ReplaceAllStringFunc(line, func(run string) string { return "{{" + regexp.QuoteMeta(run) + "}}" })
}
