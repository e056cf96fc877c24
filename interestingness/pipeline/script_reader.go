package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file finds what a command's words stand for, since it will run in a private
// directory: what it writes stays there, and what it only reads is the user's.

// neverRuns matches the tools that only turn one file into another.
var neverRuns = regexp.MustCompile(`^([\w.+-]+-(opt|translate|compile)|opt|llc|llvm-(as|dis)|FileCheck|cat|tee|grep|sed|awk|head|tail|` +
	`sort|uniq|wc|cut|tr|diff|echo|rm|true)(-\d+)?$`)

type scriptReader struct {
	*expander
	script
	scope *scope
	input string
	// private has the name in the private directory of each file that has been written so far.
	private  map[string]string
	names    map[syntax.Command]string // of the tools that simple commands start
	programs []int                     // slots that name a program which does not exist
	compiles bool                      // a tool has run that may write files without being told their names
}

func newScript(source string, file *syntax.File, input string, known products) *script {
	r := scriptReader{
		script:  script{source: source, products: known},
		scope:   scopeOf(file),
		input:   input,
		private: map[string]string{},
		names:   map[syntax.Command]string{},
	}
	r.expander = &expander{source: source, local: true, variables: map[string]string{}, unknown: r.scope.unknown}
	var piped []*syntax.Stmt
	syntax.Walk(file, func(node syntax.Node) bool {
		for _, assign := range assignments(node) {
			r.assign(assign)
		}
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				piped = append(piped, node.Y)
			}
		case *syntax.Redirect:
			if node.Op == syntax.RdrIn {
				r.argument(node.Word)
			} else if node.Op != syntax.DplOut && node.Op != syntax.DplIn && node.Hdoc == nil && node.Op != syntax.WordHdoc {
				r.output(node.Word, "")
			}
		case *syntax.Stmt:
			call, ok := node.Cmd.(*syntax.CallExpr)
			runsProgram := ok && len(call.Args) > 0 && r.call(call)
			if runsProgram && r.runStep == 0 && !slices.Contains(piped, node) {
				r.runStep = int(node.Pos().Offset())
			}
		}
		return true
	})
	if len(r.programs) > 0 && !slices.ContainsFunc(r.slots, func(at slot) bool { return at.kind == inputSlot }) {
		r.slots[r.programs[0]].kind = inputSlot
	}
	slices.SortFunc(r.slots, byPlace)
	r.pipes = r.pipesIn(file)
	return &r.script
}

var (
	wrappers       = regexp.MustCompile(`^(timeout|env|nice|time|stdbuf|-.*|[\d.]+[smh]?|\w+=.*)$`)
	namesOutput    = regexp.MustCompile(`^(-o|--output|--output-file)$`)
	holdsOutput    = regexp.MustCompile(`^(-o=|--output=[@+]?|--output-file=)[^-]`)
	namesDirectory = regexp.MustCompile(`^-[LIB]`)
	derivedFiles   = []string{".o", ".s", ".ll", ".bc"}
)

// call reads a simple command, and reports whether it runs what an earlier one has compiled.
func (r *scriptReader) call(call *syntax.CallExpr) (runs bool) {
	var env []string
	for _, assign := range call.Assigns {
		r.change(assign.Value, r.searchPath)
		value, _ := r.single(assign.Value)
		env = append(env, assign.Name.Value+"="+value)
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i], _ = r.single(word)
	}
	first := slices.IndexFunc(words, func(word string) bool { return !wrappers.MatchString(word) })
	if first < 0 {
		return false
	}
	tool, name := words[first], r.toolName(call.Args[first])
	r.names[call], r.checks = name, r.checks || strings.HasPrefix(name, "FileCheck")
	r.scope.foreign = r.scope.foreign || slices.Contains([]string{"source", ".", "eval"}, words[0])
	if r.compiles && filepath.Clean(tool) == "a.out" {
		r.write(tool)
	}
	r.mayRun = r.mayRun || !neverRuns.MatchString(name)
	if runnerName.MatchString(name) {
		r.runnerArgs, _ = r.arguments(call.Args[first+1:])
	}
	switch private := r.private[filepath.Clean(tool)]; {
	case private != "":
		r.change(call.Args[first], func(string) string { return "./" + private })
		runs = true
	case optName.MatchString(name) || runnerName.MatchString(name):
		// Which tool that is may be for the shell alone to find out.
		if tool != "" && (tool != name || !r.scope.doubted["PATH"]) {
			r.add(call.Args[first], toolSlot, r.anchored(r.onOwnPath(tool, append(env, words[:first]...))))
		}
	default:
		r.change(call.Args[first], r.anchored)
		runs = r.compiles && r.products.runsFiles(name)
		r.opt = cmp.Or(r.opt, r.products.optBeside(r.onOwnPath(tool, env)))
	}
	for i := first + 1; i < len(words); i++ {
		switch word := call.Args[i]; {
		case namesOutput.MatchString(words[i-1]) || name == "tee":
			r.output(word, "")
		case holdsOutput.MatchString(words[i]):
			r.output(word, holdsOutput.FindStringSubmatch(words[i])[1])
		case len(words[i-1]) == len("-L") && namesDirectory.MatchString(words[i-1]):
			r.change(word, r.directory)
		case namesDirectory.MatchString(words[i]):
			r.change(word, func(option string) string { return option[:2] + r.directory(option[2:]) })
		default:
			r.argument(word)
		}
	}
	if runs && r.runStep == 0 {
		r.runWords = r.placed(call.Args[first:])
	}
	r.compiles = r.compiles || !neverRuns.MatchString(name) || name == "llc" || strings.HasSuffix(name, "-compile")
	return runs
}

// pipesIn returns the pipes that end in a simple command, once all of those have been read.
func (r *scriptReader) pipesIn(file *syntax.File) (pipes []pipe) {
	seen := map[*syntax.Stmt]bool{}
	var stages func(stmt *syntax.Stmt) []syntax.Command
	stages = func(stmt *syntax.Stmt) []syntax.Command {
		seen[stmt] = true
		switch cmd := stmt.Cmd.(type) {
		case *syntax.BinaryCmd:
			if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
				return append(stages(cmd.X), stages(cmd.Y)...)
			}
		case *syntax.TimeClause: // within a pipe it is a program, and what follows are its arguments
			seen[cmd.Stmt] = true
		}
		return []syntax.Command{stmt.Cmd}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if stmt, ok := node.(*syntax.Stmt); ok && !seen[stmt] {
			var p pipe
			commands := stages(stmt)
			for _, command := range commands {
				p.tools = append(p.tools, r.names[command])
			}
			if last := commands[len(commands)-1]; r.names[last] != "" {
				p.last = int(last.Pos().Offset())
				pipes = append(pipes, p)
			}
		}
		return true
	})
	return pipes
}

// single returns the value of a word. It fails for one that stands for several, which no slot can take the place of.
func (r *scriptReader) single(word *syntax.Word) (string, error) {
	if word == nil {
		return "", nil
	}
	fields, err := r.fields(word)
	if len(fields) > 1 {
		return "", notPlain("the list %.60s", r.expander.text(word))
	}
	return strings.Join(fields, ""), err
}

// toolName returns the name of the tool that a word starts, which may be known although its directory is not.
func (r *scriptReader) toolName(word *syntax.Word) string {
	if fields, _ := r.fields(word); len(fields) > 0 {
		return filepath.Base(fields[0])
	}
	return filepath.Base(strings.Trim(r.expander.text(word), `"`))
}

// placed returns a slot for some words that have been read. It is empty unless all are plain.
func (r *scriptReader) placed(words []*syntax.Word) slot {
	all := slot{start: int(words[0].Pos().Offset()), end: int(words[len(words)-1].End().Offset()), kind: wordsSlot}
	for _, word := range words {
		fields, err := r.fields(word)
		if err != nil {
			return slot{}
		}
		if i := slices.IndexFunc(r.slots, func(at slot) bool { return at.start == int(word.Pos().Offset()) }); i >= 0 {
			fields = []string{r.slots[i].value}
		}
		all.words = append(all.words, fields...)
	}
	return all
}

func (r *scriptReader) add(word *syntax.Word, kind slotKind, value string) {
	r.slots = append(r.slots, slot{start: int(word.Pos().Offset()), end: int(word.End().Offset()), kind: kind, value: value})
}

// change gives a word a slot if its value needs changing.
func (r *scriptReader) change(word *syntax.Word, to func(string) string) {
	if value, err := r.single(word); err == nil && value != "" && to(value) != value {
		r.add(word, argumentSlot, to(value))
	}
}

// output reads a word that names a file to write, after a prefix.
func (r *scriptReader) output(word *syntax.Word, prefix string) {
	r.change(word, func(value string) string {
		if path := value[len(prefix):]; !strings.HasPrefix(path, "-") && !strings.HasPrefix(path, "/dev/") {
			return prefix + r.write(path)
		}
		return value
	})
}

// write returns a file's name in the private directory, which has no directories of its own.
func (r *scriptReader) write(path string) string {
	path = filepath.Clean(path)
	if r.private[path] == "" {
		name := filepath.Base(path)
		for other, taken := range r.private {
			if taken == name && other != path {
				name = fmt.Sprint(len(r.private), "-", name)
			}
		}
		r.private[path] = name
	}
	return r.private[path]
}

// pathInWord matches what may be a path: a whole word, or a value in one, as in --input=2xi32=@in.bin.
var pathInWord = regexp.MustCompile(`[^= ,{}@]+`)

func (r *scriptReader) argument(word *syntax.Word) {
	value, err := r.single(word)
	if err != nil || value == "" {
		return
	}
	whole, name := !strings.Contains(value, "="), filepath.Base(value)
	stem := strings.TrimSuffix(filepath.Base(r.input), filepath.Ext(r.input))
	switch {
	case r.private[filepath.Clean(value)] != "":
		r.change(word, r.place)
	case whole && name == filepath.Base(r.input):
		r.add(word, inputSlot, value)
	case whole && r.compiles && slices.Contains(derivedFiles, strings.TrimPrefix(filepath.Clean(value), stem)):
		r.add(word, derivedSlot, filepath.Ext(value))
	case whole && programName.MatchString(value):
		r.programs = append(r.programs, len(r.slots))
		r.add(word, argumentSlot, r.anchored(value))
	case r.anchored(value) != value: // it may have spaces
		r.add(word, argumentSlot, r.anchored(value))
	case strings.Contains(value, "libmlir"): // which the toolchain may have to supply
		r.add(word, argumentSlot, pathInWord.ReplaceAllStringFunc(value, r.place))
	default:
		r.change(word, func(value string) string { return pathInWord.ReplaceAllStringFunc(value, r.place) })
	}
}

// place returns the path by which a file is found from the private directory.
func (r *scriptReader) place(path string) string {
	if private := r.private[filepath.Clean(path)]; private != "" {
		return private
	}
	return r.anchored(path)
}

// directory anchors a path that is known to be one, whatever it looks like.
func (r *scriptReader) directory(path string) string {
	isPrivateDirectory := path == "." && len(r.private) > 0
	if info, err := os.Stat(path); err != nil || !info.IsDir() || filepath.IsAbs(path) || isPrivateDirectory {
		return path
	}
	return r.anchored("./" + path)
}

func (r *scriptReader) searchPath(value string) string {
	paths := filepath.SplitList(value)
	for i, path := range paths {
		paths[i] = r.anchored(path)
	}
	return strings.Join(paths, string(filepath.ListSeparator))
}
