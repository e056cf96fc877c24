// Package pipeline turns shell commands into stages and passes and back, runs
// them, and finds the pass at which one fails. It is no library API, and may change.
package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/toolchain"
)

// Command is a shell command that takes a program. A plain command is a pipe of MLIR
// tools, whose stages are run one by one; any other is run by the shell.
type Command struct {
	Stages []Stage // empty unless the command is plain
	script *script
}

// Stage is one process of a plain command.
type Stage struct {
	Tool      string
	Runner    bool // otherwise the tool is an *-opt or a *-translate
	Passes    []Pass
	Args      []string // all but passes, libraries, input and output
	Libraries []string
	Env       []string
	Timeout   time.Duration // from a timeout command around the tool
	usersOwn  bool
}

// Of returns the plain command that has some stages.
func Of(stages ...Stage) Command { return Command{Stages: stages} }

// Pair is the two commands whose behaviour is compared.
type Pair struct{ Baseline, Variant Command }

// Same reports whether the two commands are one.
func (p Pair) Same() bool { return p.Baseline.Shell("") == p.Variant.Shell("") }

// On returns both commands on a toolchain, as [Command.On] does.
func (p Pair) On(t toolchain.Toolchain, all bool) Pair {
	return Pair{p.Baseline.On(t, all), p.Variant.On(t, all)}
}

// Plain reports whether the command is a pipe of MLIR tools.
func (l Command) Plain() bool { return len(l.Stages) > 0 }

// Empty reports whether there is no command at all.
func (l Command) Empty() bool { return !l.Plain() && l.script == nil }

// AsUsersOwn returns the command marked as one that the user has given, which is never confined.
func (l Command) AsUsersOwn() Command {
	l.Stages = slices.Clone(l.Stages)
	for i := range l.Stages {
		l.Stages[i].usersOwn = true
	}
	if l.script != nil {
		own := *l.script
		own.usersOwn = true
		l.script = &own
	}
	return l
}

// Runner returns the stage that runs the program, if the command is plain and ends in one.
func (l Command) Runner() (Stage, bool) {
	if !l.Plain() {
		return Stage{}, false
	}
	last := l.Stages[len(l.Stages)-1]
	return last, last.Runner
}

// LikelyRunner is [Command.Runner] with a guess, which has no tool, for a command that does not show its runner.
func (l Command) LikelyRunner() Stage {
	if runner, ok := l.Runner(); ok {
		return runner
	}
	return l.script.runner()
}

// OnlyReads reports whether the command is a plain one that neither changes the program nor runs it.
func (l Command) OnlyReads() bool { return l.Plain() && !l.MayRun() && len(l.Passes()) == 0 }

// MayRun reports whether the command has anything in it that could run the program.
func (l Command) MayRun() bool {
	_, runs := l.Runner()
	return runs || l.script != nil && l.script.mayRun
}

// CompilesThenRuns reports whether the command compiles the program to a file, and runs that in a later step.
func (l Command) CompilesThenRuns() bool { return l.script != nil && l.script.runStep > 0 }

// Passes returns the passes of all stages, in order.
func (l Command) Passes() []Pass {
	var passes []Pass
	for _, stage := range l.Stages {
		passes = append(passes, stage.Passes...)
	}
	return passes
}

var reassociating = regexp.MustCompile(`[={ '"]([\w-]*reassoc[\w-]*)(=(?:false|0)\b)?`)

// Reassociation returns the option of a pass, if there is one, that lets floats be combined in another order.
func (l Command) Reassociation() string {
	for _, match := range reassociating.FindAllStringSubmatch(l.Shell(""), -1) {
		if match[2] == "" && match[1][0] != '-' {
			return match[1]
		}
	}
	return ""
}

var (
	indexWidth     = regexp.MustCompile(`index-bitwidth=(\d+)`)
	wideSPIRVIndex = regexp.MustCompile(`use-64bit-index(=(true|1))?(\s|$)`)
)

// IndexWidths returns the widths that the command gives to index as it lowers arithmetic.
func (l Command) IndexWidths() (widths []int) {
	const usual, inSPIRV = 64, 32
	add := func(text string) {
		width := 0
		if match := indexWidth.FindStringSubmatch(text); match != nil {
			width, _ = strconv.Atoi(match[1])
		}
		if width <= 0 || width > usual {
			width = usual
		}
		widths = append(widths, width)
	}
	for _, pass := range l.Passes() {
		if strings.HasSuffix(pass.Name, "-to-spirv") && !wideSPIRVIndex.MatchString(pass.Options) {
			widths = append(widths, inSPIRV)
		} else if pass.Name == "convert-arith-to-llvm" || pass.Name == "convert-index-to-llvm" || indexWidth.MatchString(pass.Options) {
			add(pass.Options)
		}
	}
	if len(widths) == 0 && l.MayRun() {
		add(l.Shell(""))
	}
	return widths
}

// Replace returns the command with each pass, given with its place in
// [Command.Passes], replaced by any number of others. A stage that loses all its
// passes is dropped.
func (l Command) Replace(replace func(i int, pass Pass) []Pass) Command {
	var stages []Stage
	i := 0
	for s, stage := range l.Stages {
		var passes []Pass
		for _, pass := range stage.Passes {
			passes = append(passes, replace(i, pass)...)
			i++
		}
		lastOpt := s+1 == len(l.Stages) || l.Stages[s+1].Runner
		if len(passes) > 0 || len(stage.Passes) == 0 || lastOpt && len(stages) == 0 {
			stages = append(stages, stage.With(passes)...)
		}
	}
	return Command{Stages: stages, script: l.script}
}

// WithOptions returns the command with those of its flags that are no passes among its options.
func (l Command) WithOptions(isOption func(name string) bool) Command {
	l.Stages = slices.Clone(l.Stages)
	for i, stage := range l.Stages {
		l.Stages[i].Passes = nil
		for _, pass := range stage.Passes {
			if pass.isFlag() && !stage.Translates() && isOption(pass.Name) {
				l.Stages[i].Args = append(slices.Clip(l.Stages[i].Args), pass.String())
			} else {
				l.Stages[i].Passes = append(l.Stages[i].Passes, pass)
			}
		}
	}
	return l
}

// Slice returns the command with only the passes from start up to end.
func (l Command) Slice(start, end int) Command {
	return l.Replace(func(i int, pass Pass) []Pass {
		if i < start || i >= end {
			return nil
		}
		return []Pass{pass}
	})
}

// Lowering returns the command without its runner.
func (l Command) Lowering() Command {
	if _, ok := l.Runner(); ok {
		l.Stages = l.Stages[:len(l.Stages)-1]
	}
	return l
}

// Printing returns a plain command without its runner, and with an option for how its last tool prints the IR.
func (l Command) Printing(option string) Command {
	stages := slices.Clone(l.Lowering().Stages)
	if last := &stages[len(stages)-1]; !slices.Contains(last.Args, option) {
		last.Args = append(slices.Clip(last.Args), option)
	}
	return Of(stages...)
}

// ThenLowering returns a command with more passes before its runner. One that has no runner stays as it is.
func (l Command) ThenLowering(passes []Pass) Command {
	runner, runs := l.Runner()
	if !runs || !l.Plain() || len(l.Stages) < 2 {
		return l
	}
	return Of(slices.Concat(l.Lowering().Stages, l.Stages[0].Bare().With(passes), []Stage{runner})...)
}

// With returns the stages that run passes as s would. Flags and -pass-pipeline cannot share a process.
func (s Stage) With(passes []Pass) []Stage {
	if len(passes) == 0 && s.Translates() {
		return []Stage{s.Bare()}
	}
	var stages []Stage
	for len(stages) == 0 || len(passes) > 0 {
		count := 0
		for count < len(passes) && slices.Equal(outermost(passes[count]), outermost(passes[0])) {
			count++
		}
		s.Passes, passes = passes[:count], passes[count:]
		stages = append(stages, s)
	}
	return stages
}

func outermost(p Pass) []string { return p.Anchors[:min(1, len(p.Anchors))] }

// arguments returns what the stage's tool is given, but for its input.
func (s Stage) arguments() []string {
	args := slices.Clone(s.Args)
	if len(s.Passes) > 0 && !s.Passes[0].isFlag() {
		args = append(args, "-pass-pipeline="+PassesText(s.Passes, 0))
	} else {
		for _, pass := range s.Passes {
			args = append(args, pass.String())
		}
	}
	for _, library := range s.Libraries {
		args = append(args, "-shared-libs="+library)
	}
	return args
}

// Command returns the process that runs the stage on a program.
func (s Stage) Command(program string, c Conditions) toolchain.Command {
	command := toolchain.Command{
		Label: c.Label, Path: s.Tool, Args: s.arguments(), Env: s.Env, Stdin: program,
		Timeout: c.Timeout, Symbolize: c.Symbolize, Purpose: c.Purpose, Collect: c.Collect,
		Loads: s.Libraries, UsersOwn: s.usersOwn,
	}
	if s.Timeout > 0 && (c.Timeout == 0 || s.Timeout < c.Timeout) {
		command.Timeout = s.Timeout
	}
	if s.Runner {
		command.Args = append(command.Args, c.RunnerArgs...)
		command.Env = append(command.Env[:len(s.Env):len(s.Env)], c.Env...)
		command.MaxOutput = maxPrinted
		command.Executes = []string{program}
	}
	return command
}

// Option returns the value of one of the stage's options, named without dashes.
func (s Stage) Option(name string) string {
	found := ""
	for i, arg := range s.Args {
		if option, value, hasValue := splitOption(arg); option == name && hasValue {
			found = value
		} else if option == name && i+1 < len(s.Args) {
			found = s.Args[i+1]
		}
	}
	return found
}

// Entry returns the function that a runner stage calls.
func (s Stage) Entry() string { return cmp.Or(s.Option("e"), "main") }

// Shell returns the command as text for a shell, reading the program from file.
func (l Command) Shell(file string) string {
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	if l.script != nil {
		return l.script.text(file, "")
	}
	var commands []string
	for i, stage := range l.Stages {
		var words []string
		for _, variable := range stage.Env {
			name, value, _ := strings.Cut(variable, "=")
			words = append(words, name+"="+Quote(value))
		}
		if stage.Timeout > 0 {
			words = append(words, "timeout", fmt.Sprint(stage.Timeout.Seconds()))
		}
		words = append(words, Quote(stage.Tool))
		if i == 0 && file != "" {
			words = append(words, Quote(file))
		}
		for _, arg := range stage.arguments() {
			words = append(words, quoteValue(arg))
		}
		commands = append(commands, strings.Join(words, " "))
	}
	return strings.Join(commands, " | ")
}

// Tools returns the programs that the command starts, as far as they are known without running it.
func (l Command) Tools() (tools []string) {
	for _, stage := range l.Stages {
		tools = append(tools, stage.Tool)
	}
	for _, word := range l.Words() {
		if word.Tool {
			tools = append(tools, word.Text)
		}
	}
	return tools
}

// Arguments returns what its tools are given besides the program: options, passes, libraries and variables.
func (l Command) Arguments() (arguments []string) {
	for _, stage := range l.Stages {
		arguments = slices.Concat(arguments, stage.Env, stage.arguments())
	}
	for _, word := range l.Words() {
		if !word.Tool {
			arguments = append(arguments, word.Text)
		}
	}
	return arguments
}

// Opt returns the path of the first mlir-opt that the command names by a path that exists, or that goes with its compiler, or "".
func (l Command) Opt() string {
	tools := l.script.tools()
	for _, stage := range l.Stages {
		tools = append(tools, optFor(stage.Tool))
	}
	for _, tool := range tools {
		if optName.MatchString(filepath.Base(tool)) && filepath.IsAbs(tool) && toolchain.IsProgram(tool) {
			return tool
		}
	}
	return ""
}

// On returns the command with its bare or missing tools and libraries taken from a
// toolchain. With all set, those that exist are replaced as well.
func (l Command) On(t toolchain.Toolchain, all bool) Command {
	if l.script != nil {
		return Command{script: l.script.on(t, all)}
	}
	stages := slices.Clone(l.Stages)
	for i := range stages {
		stage := &stages[i]
		stage.Tool = toolOn(t, stage.Tool, stage.Runner, all)
		stage.Libraries = slices.Clone(stage.Libraries)
		for j, library := range stage.Libraries {
			if _, err := os.Stat(library); err != nil || all {
				stage.Libraries[j] = cmp.Or(t.Library(library), library)
			}
		}
	}
	return Command{Stages: stages}
}

// Portable returns a plain command with no local paths: tools by their names, and libraries under a directory.
func (l Command) Portable(libraryDir string) Command {
	stages := slices.Clone(l.Stages)
	for i := range stages {
		stage := &stages[i]
		stage.Tool, stage.Libraries = filepath.Base(stage.Tool), slices.Clone(stage.Libraries)
		for j, library := range stage.Libraries {
			stage.Libraries[j] = libraryDir + "/" + filepath.Base(library)
		}
	}
	l.Stages = stages
	return l
}

func toolOn(t toolchain.Toolchain, tool string, runner, all bool) string {
	if !all && filepath.IsAbs(tool) && toolchain.IsProgram(tool) {
		return tool
	}
	// A downstream tool is not for mlir-opt to stand in for, unless it is asked to.
	own := t.Opt
	if runner {
		own = t.Runner
	} else if isTranslator(tool) {
		own = TranslatorFor(t.Opt)
		if !toolchain.IsProgram(own) {
			return tool
		}
	}
	if name := filepath.Base(tool); !all && !upstreamName.MatchString(name) && name != filepath.Base(own) {
		return tool
	}
	return cmp.Or(own, tool)
}
