package iree

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
)

// This file reads the commands of a stranger's report. They are put together anew from the options that a report may use.

var (
	compileOption = regexp.MustCompile(`^--(?:iree-)?([a-z0-9-]+)(?:=[\w.,+-]*)?$`)
	target        = regexp.MustCompile(`^--iree-hal-(?:target-backends|target-device|local-target-device-backends)=(.*)`)
	cpuTarget     = regexp.MustCompile(`^(local|llvm-cpu|vmvx)(-inline)?$`)
	// gpuTarget matches those that the compiler needs no tool of a vendor for.
	gpuTarget = regexp.MustCompile(`^(cuda|hip|rocm|amdgpu|vulkan|vulkan-spirv)$`)
	runOption = regexp.MustCompile(`^--(device=local-(task|sync)|function=[\w.$-]+|input=([\w\s=.,+\[\]-]|complex<\w+>)*)$`)
	// idleOption matches those that only log, say what becomes of the results, or name what the release has of its own.
	idleOption = regexp.MustCompile(`^--(mlir-[\w-]+|[\w-]*dump-[\w-]+|debug(-only)?|output(_\w+)?|expected_\w+|task_\w+|` +
		`print_statistics|trace_execution|device_allocator|split-input-file|verify(-diagnostics)?|output-format|` +
		`iree-llvmcpu-(embedded|system|wasm)-linker-path|iree-(hip|rocm)-bc-dir|iree-llvmcpu-keep-linker-artifacts)(=|$)`)
)

// ReadStep implements [compiler.IssueReader].
func (Compiler) ReadStep(before []compiler.Reported, words []string, given compiler.Call) ([]compiler.Reported, error) {
	commands := slices.Clone(before)
	switch tool := path.Base(words[0]); {
	case tool == compileTool:
		compilation, err := readCompilation(words[1:])
		return append(commands, compilation), err
	case tool == runTool && len(commands) > 0:
		return commands, readRun(commands, words[1:], given)
	default:
		return nil, fmt.Errorf("refused the program %.160s", tool)
	}
}

func readCompilation(words []string) (c compiler.Reported, err error) {
	for i, word := range words {
		if strings.HasPrefix(word, "-iree-") {
			word = "-" + word
		}
		switch device := append(target.FindStringSubmatch(word), "", "local")[1]; {
		case i > 0 && words[i-1] == "-o", strings.HasPrefix(word, "-o="):
			c.Output = path.Base(strings.TrimPrefix(word, "-o="))
		case word == "-o", word == "-", idleOption.MatchString(word):
		case c.Input == "" && !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "@"):
			c.Input = word
		case gpuTarget.MatchString(device):
			c.Compile = append(c.Compile, word)
			c.Refusal = fmt.Errorf("the report's program is for %s, so it was only compiled, and that shows no bug", device)
		case !cpuTarget.MatchString(device):
			return c, fmt.Errorf("refused %.160s, which may take the tools of that device's vendor", word)
		case !strings.HasPrefix(word, "--") || !(Compiler{}).Allows(word):
			return c, compiler.RefusedOption(word)
		default:
			c.Compile = append(c.Compile, word)
		}
	}
	return c, nil
}

// Allows implements [compiler.IssueReader].
func (Compiler) Allows(option string) bool {
	match := compileOption.FindStringSubmatch("--" + strings.TrimLeft(option, "-"))
	return match != nil && slices.Contains(compileOptions, match[1]) && !strings.Contains(option, "..")
}

// readRun gives a run to the latest compilation that has written its module, or else to the latest.
func readRun(commands []compiler.Reported, words []string, given compiler.Call) error {
	c, run := &commands[len(commands)-1], []string{}
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		switch {
		case name == "--module":
			for i := range commands {
				if commands[i].Output == path.Base(value) {
					c = &commands[i]
				}
			}
		case idleOption.MatchString(word):
		case name == "--input" && len(given.Inputs) > 0, name == "--function" && given.Function != "":
		case name == "--input" && strings.Contains(value, "@"):
			c.Refusal = fmt.Errorf("refused %.160s, which names a file; give the arguments with --input", word)
		case name == "--device" && c.Refusal != nil:
		case !runOption.MatchString(word):
			return compiler.RefusedOption(word)
		default:
			run = append(run, word)
		}
	}
	if given.Function != "" {
		run = append(run, "--function="+given.Function)
	}
	for _, input := range given.Inputs {
		run = append(run, "--input="+input)
	}
	if c.Refusal == nil {
		c.Run = run
	}
	return nil
}

// CommandFor implements [compiler.IssueReader].
func (Compiler) CommandFor(c compiler.Reported, file string) (pipeline.Command, error) {
	text := pipeline.Join(slices.Concat([]string{compileTool, file}, c.Compile, []string{"-o", moduleFile}))
	if c.Run != nil {
		text += " && " + pipeline.Join(append([]string{runTool, "--module=" + moduleFile}, c.Run...))
	}
	return pipeline.Parse(text, file, product)
}

// LoadsFile implements [compiler.IssueReader].
func (Compiler) LoadsFile(text string) bool {
	return strings.Contains(text, "executable.object") || strings.Contains(text, "parameter.named")
}
