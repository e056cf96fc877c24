package issue

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/internal/localpath"
)

// The names under which a toolchain's own tools and libraries replace the reporter's.
const (
	optName          = "mlir-opt"
	runnerName       = "mlir-runner"
	translateName    = "mlir-translate"
	libraryDirectory = localpath.LibraryDirectory
)

// mostPasses is far above any real pipeline, and bounds the cost of aligning two.
const mostPasses = 1000

var (
	aSwitch = regexp.MustCompile(`^(|0|1|true|false)$`)
	aWord   = regexp.MustCompile(`^[\w.$+-][\w.$+,-]*$`)

	// optOptions and runnerOptions are the options that a report may use, with their values.
	optOptions = map[string]*regexp.Regexp{
		"allow-unregistered-dialect": aSwitch, "no-implicit-module": aSwitch, "verify-each": aSwitch, "verify-roundtrip": aSwitch,
		"mlir-disable-threading": aSwitch, "mlir-print-op-generic": aSwitch,
		"mlir-print-debuginfo": aSwitch, "mlir-print-local-scope": aSwitch,
	}
	runnerOptions = map[string]*regexp.Regexp{
		"e": aWord, "entry-point-result": aWord, "march": aWord, "mattr": aWord,
		"O0": aSwitch, "O1": aSwitch, "O2": aSwitch, "O3": aSwitch,
	}
	// idleOption matches the options that only talk, or serve a test. They are left out. Among
	// them is split-input-file, under which the tools would not read the program that was vetted.
	idleOption = regexp.MustCompile(`^(mlir-print-ir-(before|after)(-all|-change|-failure)?|mlir-print-ir-module-scope|` +
		`mlir-print-(op|stacktrace)-on-diagnostic|mlir-(timing|pass-statistics)(-display)?|mlir-elide-[a-z-]+|debug(-only)?|stats|color|` +
		`dump-pass-pipeline|verify-diagnostics|split-input-file|emit-bytecode)$`)

	// RunnerLibrary matches the runner's libraries, also with the start or the end of the name left off.
	RunnerLibrary = regexp.MustCompile(`(?i)(?:^|/|\.\.\.)[%$]?(?:lib)?(?:mlir_)?((?:c_|arm_)?runner(?:_utils)?|async_runtime|` +
		`float16_utils|apfloat_wrappers)` +
		`(?:(?:\.[\d.]+)?\.(?:so|dylib|dll)(?:\.\d\w*)*|%shlibext|\.\.\.)?$`)
	// omittedLibrary matches what stands in for names that the reporter did not write out.
	omittedLibrary    = regexp.MustCompile(`(?:^|/)\.\.\.$|^\$\w+$`)
	printingLibraries = []string{"mlir_runner_utils", "mlir_c_runner_utils"}

	// translation matches what mlir-translate may be asked for.
	translation = regexp.MustCompile(`^-(mlir-to-(llvmir|cpp)|serialize-spirv|test-spirv-roundtrip(-debug)?|test-to-llvmir|` +
		`export-smtlib|irdl-to-cpp|declare-variables-at-top)$`)

	passName = regexp.MustCompile(`^\w[\w.-]*$`)
	// The tools run in a private directory, which a value cannot leave without one of these.
	aPath = regexp.MustCompile(`[/\\~]|\.\.`)
	// namesAFile matches an option that is given a file or a tool, by the words that such options have in their names.
	namesAFile = regexp.MustCompile(`(?:^|[\s{(,=_-])(?:load|l|(?:files?|filenames?|paths?|dirs?|plugins?|libs|toolkit|exec|cmd|` +
		`assembler)(?:[_-][\w-]*)?)=[^\s})]`)
	// startsATool matches what compiles for a device, which takes the vendor's tools, and what writes a temporary file.
	startsATool = regexp.MustCompile(`[\w-]*(?:-to-(?:binary|cubin|hsaco)|gpu-lower-to-|-runner-pipeline|snapshot-op-locations|` +
		`gpu-(?:triple|chip|format|features)=)[\w-]*`)
)

// vetLine returns a stranger's command with nothing left of their machine, or says
// what it refuses. Replays is whether the command had --run-reproducer.
func vetLine(line pipeline.Command) (vetted pipeline.Command, replays bool, err error) {
	if len(line.Passes()) > mostPasses {
		return vetted, false, fmt.Errorf("refused a pipeline of more than %d passes", mostPasses)
	}
	for i, stage := range line.Stages {
		options := optOptions
		switch {
		case stage.Runner:
			stage.Tool, options = runnerName, runnerOptions
		case stage.Translates():
			stage.Tool = translateName
		default:
			stage.Tool = optName
		}
		if i == 0 && stage.Tool == optName {
			count := len(stage.Args)
			stage.Args = slices.DeleteFunc(slices.Clone(stage.Args), func(arg string) bool {
				return strings.TrimLeft(arg, "-") == "run-reproducer"
			})
			replays = len(stage.Args) < count
		}
		for _, variable := range stage.Env {
			if !pipeline.FillsHeap(variable) {
				return vetted, false, refusedVariable(variable)
			}
		}
		for _, pass := range stage.Passes {
			if stage.Translates() && !translation.MatchString(pass.String()) {
				return vetted, false, compiler.RefusedOption(pass.String())
			}
			if err := vetPass(pass); err != nil {
				return vetted, false, err
			}
		}
		if stage.Args, err = vetOptions(stage.Args, options); err != nil {
			return vetted, false, err
		}
		if stage.Libraries, err = vetLibraries(stage); err != nil {
			return vetted, false, err
		}
		// The reporter's limit suited their machine.
		stage.Timeout = 0
		vetted.Stages = append(vetted.Stages, stage)
	}
	return vetted, replays, nil
}

// beforeTools returns a command up to the first pass that starts another tool, if it has other passes before one. A crash may lie there.
func beforeTools(line pipeline.Command) (pipeline.Command, bool) {
	first := slices.IndexFunc(line.Passes(), func(pass pipeline.Pass) bool { return startsATool.MatchString(pass.String()) })
	if first <= 0 {
		return line, false
	}
	return line.Lowering().Slice(0, first), true
}

func refusedVariable(assignment string) error {
	name, _, _ := strings.Cut(assignment, "=")
	return fmt.Errorf("refused the environment variable %s", clip(name))
}

func vetOptions(args []string, allowed map[string]*regexp.Regexp) ([]string, error) {
	var kept []string
	for len(args) > 0 {
		count := 1
		name, value, _ := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		if len(args) > 1 && !strings.HasPrefix(args[1], "-") {
			count, value = 2, args[1]
		}
		switch values := allowed[name]; {
		case idleOption.MatchString(name):
		case values == nil || !values.MatchString(value):
			return nil, compiler.RefusedOption(strings.Join(args[:count], " "))
		default:
			kept = append(kept, args[:count]...)
		}
		args = args[count:]
	}
	return kept, nil
}

func vetLibraries(stage pipeline.Stage) ([]string, error) {
	var names []string
	for _, library := range stage.Libraries {
		switch match := RunnerLibrary.FindStringSubmatch(library); {
		case stage.Runner && match != nil:
			name := "mlir_" + strings.ToLower(match[1])
			if strings.HasSuffix(name, "runner") {
				name += "_utils"
			}
			names = append(names, name)
		case stage.Runner && omittedLibrary.MatchString(library):
			names = append(names, printingLibraries...)
		default:
			return nil, fmt.Errorf("refused the library %s, which is not one of the runner's own", clip(library))
		}
	}
	if stage.Runner && len(names) == 0 {
		names = printingLibraries
	}
	var libraries []string
	for _, name := range names {
		if library := libraryDirectory + "lib" + name + ".so"; !slices.Contains(libraries, library) {
			libraries = append(libraries, library)
		}
	}
	return libraries, nil
}

// vetPass judges a pass by its whole text, since an option may hold a pipeline
// of its own, and since any of LLVM's global options looks like a pass.
func vetPass(pass pipeline.Pass) error {
	text := strings.NewReplacer(`"`, "", "'", "").Replace(pass.String())
	switch {
	case !passName.MatchString(pass.Name) || slices.ContainsFunc(pass.Anchors, func(a string) bool { return !passName.MatchString(a) }):
		return fmt.Errorf("refused %q, which is not the name of a pass",
			clip(strings.Join(append(slices.Clone(pass.Anchors), pass.Name), " ")))
	case startsATool.MatchString(text):
		return fmt.Errorf("refused %s, which starts another tool or writes outside the private directory",
			clip(startsATool.FindString(text)))
	case aPath.MatchString(text) || namesAFile.MatchString(text):
		return fmt.Errorf("refused the option %s, which names a file or a tool", clip(pass.String()))
	}
	return nil
}
