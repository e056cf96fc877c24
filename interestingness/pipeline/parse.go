package pipeline

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"mlir-reduce-diff/interestingness/toolchain"
)

var (
	optName      = regexp.MustCompile(`^[\w.+-]+-opt(-\d+)?(\.exe)?$`)
	runnerName   = regexp.MustCompile(`^[\w.+-]+-runner(-\d+)?(\.exe)?$`)
	upstreamName = regexp.MustCompile(`^mlir-(opt|translate|runner|cpu-runner)(-\d+)?(\.exe)?$`)
	programName  = regexp.MustCompile(`\.mlir(bc)?$`)

	// notAPass matches mlir-opt's own options. Any other flag is taken for a pass, until [Command.WithOptions] knows better.
	notAPass = regexp.MustCompile(`^(` +
		`mlir-(debug|diagnostic|disable|elide|enable|generate|output|pass|pdl|pretty|print|timing|use|very)\b.*|` +
		`verify-.*|load-.*|log-.*|debug.*|emit-bytecode.*|allow-unregistered-dialect|` +
		`split-input-file|output-split-marker|dump-pass-pipeline|no-implicit-module|run-reproducer|irdl-file|color|` +
		`profile-actions-to|show-dialects|list-passes|elide-resource-data-from-bytecode|stats.*|info-output-file|` +
		`remarks?-.*|help.*|version)$`)
	// takesValue matches the options whose value may be the next word.
	takesValue = regexp.MustCompile(`^(o|p|pass-pipeline|e|entry-point-result|shared-libs|irdl-file|load-.*|debug-only|` +
		`object-filename|mlir-print-ir-(before|after|tree-dir)|mlir-.*-(if-larger|display)|mlir-pass-pipeline-crash-reproducer)$`)
)

// IsRunner reports whether a tool, by its name or path, is a *-runner.
func IsRunner(tool string) bool { return runnerName.MatchString(filepath.Base(tool)) }

// Parse reads one of the user's own shell commands. It may name the program by
// input's name or any other, or read it from stdin. It may have the tools of some known products.
func Parse(text, input string, known ...toolchain.Product) (Command, error) {
	source, file, err := parseShell(text)
	if err != nil {
		return Command{}, err
	}
	r := reader{expander: expander{source: source, local: true, variables: map[string]string{}}}
	line, err := r.read(file)
	if _, ok := errors.AsType[*NotPlainError](err); ok {
		return Command{script: newScript(source, file, input, known)}, nil
	}
	return line, err
}

// ParsePlain reads a stranger's shell command without looking at the environment
// or at files. Anything but a pipe of upstream MLIR tools is a [*NotPlainError].
func ParsePlain(text string) (Command, error) {
	source, file, err := parseShell(text)
	if err != nil {
		return Command{}, err
	}
	r := reader{expander: expander{source: source, variables: map[string]string{}}}
	return r.read(file)
}

// ParseFlags reads the user's own passes as they would be typed after mlir-opt, in this directory.
func ParseFlags(text string) ([]Pass, error) {
	text = strings.TrimSpace(asTyped(text))
	// The user's shell has already removed the quotes from -pass="a=1 b=2" if it
	// stood alone, so words without a dash go on with the option before them.
	var words []string
	if strings.ContainsAny(text, `"'`) {
		source, file, err := parseShell(": " + text)
		if err != nil {
			return nil, err
		}
		call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
		if !ok || len(file.Stmts) > 1 {
			return nil, fmt.Errorf("%q is not a list of passes", text)
		}
		if words, err = (&expander{source: source}).arguments(call.Args[1:]); err != nil {
			return nil, err
		}
		words = attachPipelines(words)
	} else {
		for _, word := range attachPipelines(strings.Fields(text)) {
			if last := len(words) - 1; last >= 0 && word[0] != '-' && strings.ContainsAny(words[last], "={") {
				words[last] += " " + word
			} else {
				words = append(words, word)
			}
		}
	}
	var passes []Pass
	for _, word := range words {
		if name, options, braces := strings.Cut(word, "{"); braces && !strings.Contains(name, "=") {
			word = name + "=" + strings.TrimSuffix(options, "}")
		}
		more, err := parsePass("-" + strings.TrimLeft(word, "-"))
		if err != nil {
			return nil, err
		}
		passes = append(passes, more...)
	}
	if len(passes) == 0 {
		return nil, errors.New("no pass is named")
	}
	return (&expander{local: true}).anchoredPasses(passes), nil
}

// attachPipelines joins -pass-pipeline with its value where that is the next word.
func attachPipelines(words []string) []string {
	var joined []string
	for i := 0; i < len(words); i++ {
		word := words[i]
		if name, _, hasValue := splitOption(word); namesPipeline(name) && !hasValue && i+1 < len(words) {
			i++
			word += "=" + words[i]
		}
		joined = append(joined, word)
	}
	return joined
}

func namesPipeline(option string) bool { return option == "pass-pipeline" || option == "p" }

func parsePass(arg string) ([]Pass, error) {
	name, value, _ := splitOption(arg)
	if namesPipeline(name) {
		return ParsePipeline(value)
	}
	return []Pass{{Name: name, Options: value}}, nil
}

func splitOption(arg string) (name, value string, hasValue bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	return strings.Cut(strings.TrimLeft(arg, "-"), "=")
}

// reader follows a program from command to command, through pipes and files.
type reader struct {
	expander
	stages []Stage
	// started is set once a command has read the program, which is then in the
	// file holder, or on the last command's stdout if holder is empty.
	started bool
	holder  string
}

// command is one simple command, with the files that it reads and writes in place of stdin and stdout.
type command struct {
	Stage
	from, to string
}

func (r *reader) read(file *syntax.File) (Command, error) {
	for _, stmt := range file.Stmts {
		if err := r.statement(stmt, false); err != nil {
			return Command{}, err
		}
	}
	if len(r.stages) == 0 {
		return Command{}, notPlain("no MLIR tool in it")
	}
	if slices.ContainsFunc(r.stages[:len(r.stages)-1], func(s Stage) bool { return s.Runner }) {
		return Command{}, notPlain("a tool after the runner")
	}
	if slices.ContainsFunc(r.stages[:len(r.stages)-1], Stage.Translates) {
		return Command{}, notPlain("a tool after a translation")
	}
	return Command{Stages: r.stages}, nil
}

func (r *reader) statement(stmt *syntax.Stmt, piped bool) error {
	if stmt == nil || stmt.Negated || stmt.Background || stmt.Coprocess {
		return notPlain("job control")
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.OrStmt {
			return notPlain("||")
		}
		if err := r.statement(cmd.X, piped); err != nil {
			return err
		}
		return r.statement(cmd.Y, cmd.Op != syntax.AndStmt)
	case *syntax.TimeClause:
		return r.statement(cmd.Stmt, piped)
	case *syntax.DeclClause:
		if !r.local {
			return r.assign(cmd.Args)
		}
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 && len(stmt.Redirs) == 0 {
			return r.assign(cmd.Assigns)
		}
		c, err := r.command(cmd, stmt.Redirs)
		if err != nil {
			return err
		}
		return r.connect(c, piped)
	}
	return notPlain("the shell construct %.60q", r.text(stmt))
}

func (r *reader) assign(assigns []*syntax.Assign) error {
	for _, assign := range assigns {
		value, err := r.single(assign.Value)
		if err != nil {
			return err
		}
		if assign.Name == nil || assign.Array != nil || assign.Index != nil {
			return notPlain("the assignment %.60q", r.text(assign))
		}
		r.variables[assign.Name.Value] = value
	}
	return nil
}

func (r *reader) connect(c command, piped bool) error {
	fromPipe := piped && c.from == "" && r.holder == ""
	fromFile := !piped && c.from != "" && filepath.Clean(c.from) == filepath.Clean(r.holder)
	if r.started && !fromPipe && !fromFile {
		return notPlain("a step that does not read what the one before it wrote")
	}
	r.started, r.holder = true, c.to
	if c.Tool != "cat" {
		r.stages = append(r.stages, c.Stage)
	}
	return nil
}

func (e *expander) arguments(words []*syntax.Word) ([]string, error) {
	var args []string
	for _, word := range words {
		fields, err := e.fields(word)
		if err != nil {
			return nil, err
		}
		args = append(args, fields...)
	}
	return args, nil
}

func (r *reader) command(call *syntax.CallExpr, redirects []*syntax.Redirect) (command, error) {
	var c command
	for _, assign := range call.Assigns {
		value, err := r.single(assign.Value)
		if err != nil {
			return c, err
		}
		c.Env = append(c.Env, assign.Name.Value+"="+r.anchored(value))
	}
	args, err := r.arguments(call.Args)
	if err != nil {
		return c, err
	}
	args = c.unwrap(args)
	if len(args) == 0 {
		return c, notPlain("a step with no program")
	}
	name := args[0][strings.LastIndexAny(args[0], `/\`)+1:]
	c.Tool, c.Runner = args[0], runnerName.MatchString(name)
	if strings.Contains(c.Tool, "/") {
		c.Tool = r.anchored(c.Tool)
	} else if c.Tool != "cat" {
		c.Tool = r.onOwnPath(c.Tool, c.Env)
	}
	switch {
	case c.Tool == "cat" && len(args) == 2:
		c.from = args[1]
	case r.local && c.Translates() && toolchain.IsProgram(c.Tool) && !toolchain.IsProgram(optFor(c.Tool)):
		err = notPlain("the program %s, which has no *-opt beside it", args[0])
	case upstreamName.MatchString(name), r.local &&
		(c.Runner || optName.MatchString(name)), r.local && c.Translates() && filepath.IsAbs(c.Tool):
		err = r.toolArguments(&c, args[1:])
	default:
		err = notPlain("the program %s", args[0])
	}
	if err != nil {
		return c, err
	}
	return c, r.redirect(&c, redirects)
}

// unwrap takes timeout and env off the front of a command.
func (c *command) unwrap(args []string) []string {
	for len(args) > 1 {
		switch args[0] {
		case "env":
			rest := args[1:]
			for ; len(rest) > 0 && strings.Contains(rest[0], "="); rest = rest[1:] {
				if name, _, _ := strings.Cut(rest[0], "="); !syntax.ValidName(name) {
					return args // only env itself can set that
				}
				c.Env = append(c.Env, rest[0])
			}
			args = rest
		case "timeout":
			rest := args[1:]
			for len(rest) > 2 && rest[0][0] == '-' {
				if rest[0] == "-k" || rest[0] == "-s" {
					rest = rest[1:]
				}
				rest = rest[1:]
			}
			if _, err := strconv.ParseFloat(rest[0], 64); err == nil {
				rest[0] += "s"
			}
			limit, err := time.ParseDuration(rest[0])
			if err != nil {
				return args
			}
			c.Timeout, args = limit, rest[1:]
		default:
			return args
		}
	}
	return args
}

func (r *reader) toolArguments(c *command, args []string) error {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, value, hasValue := splitOption(arg)
		apart := !hasValue && i+1 < len(args) && takesValue.MatchString(name)
		if apart {
			i++
			value = args[i]
		}
		switch {
		case arg == "-" || arg == "--":
		case name == "" && c.from == "" && arg[0] != '@':
			c.from = arg
		case name == "":
			return notPlain("the argument %s, which is neither an option nor the one input", arg)
		case name == "o":
			c.to = strings.TrimPrefix(value, "-")
		case name == "shared-libs":
			for library := range strings.SplitSeq(value, ",") {
				c.Libraries = append(c.Libraries, r.anchored(library))
			}
		case c.Translates() && importing.MatchString(name):
			return notPlain("the translation %s, whose input is no MLIR", arg)
		case c.Translates() && strings.HasPrefix(name, "mlir-to-"):
			c.Passes = append(c.Passes, Pass{Name: name})
		case c.Runner && apart:
			c.Args = append(c.Args, arg, r.anchored(value))
		case notAPass.MatchString(name) && apart: // as one word, so that it is dropped or merged as a whole
			c.Args = append(c.Args, arg+"="+r.anchored(value))
		case c.Runner || notAPass.MatchString(name):
			c.Args = append(c.Args, r.anchoredValues(arg))
		default:
			passes, err := parsePass("-" + name + "=" + value)
			if err != nil {
				return err
			}
			c.Passes = append(c.Passes, r.anchoredPasses(passes)...)
		}
	}
	if len(c.With(c.Passes)) > 1 {
		return errors.New("mlir-opt does not take -pass-pipeline together with other passes")
	}
	return nil
}

func (r *reader) redirect(c *command, redirects []*syntax.Redirect) error {
	for _, redirect := range redirects {
		file, err := r.single(redirect.Word)
		if err != nil {
			return err
		}
		switch stderr := redirect.N != nil && redirect.N.Value == "2"; {
		case stderr: // kept apart in any case
		case redirect.Op == syntax.RdrIn:
			c.from = file
		case redirect.Op == syntax.RdrOut || redirect.Op == syntax.RdrAll:
			c.to = file
		default:
			return notPlain("the redirection %.60q", r.text(redirect))
		}
	}
	return nil
}
