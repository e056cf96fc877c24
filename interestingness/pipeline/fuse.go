package pipeline

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
)

// Fusion runs passes from any stages of some commands in one mlir-opt.
type Fusion struct {
	// Opt is a stage with the commands' tool and options, and no passes.
	Opt Stage
	// anchors holds, by name, the ops under the module on which mlir-opt runs each flag.
	anchors map[string][]string
}

// outputOption matches the options that only affect how mlir-opt prints or checks.
var outputOption = regexp.MustCompile(`^--?(mlir-print-|mlir-elide-|mlir-disable-threading|mlir-timing|mlir-pass-statistics|` +
	`emit-bytecode|elide-resource-data|verify-each|dump-pass-pipeline|split-input-file)`)

// Fuse learns how the commands' passes nest. It returns nil if they cannot share a process.
func Fuse(ctx context.Context, pool *toolchain.Pool, commands ...Command) (*Fusion, error) {
	f := &Fusion{anchors: map[string][]string{}}
	var flags []Pass
	for _, command := range commands {
		if !command.Lowering().Plain() || command.Translates() {
			return nil, nil
		}
		for _, stage := range command.Lowering().Stages {
			if f.Opt.Tool != "" && (f.Opt.Tool != stage.Tool || !slices.Equal(f.Opt.Env, stage.Env)) {
				return nil, nil
			}
			f.Opt.Tool, f.Opt.Env = stage.Tool, stage.Env
			for _, arg := range stage.Bare().Args {
				if !slices.Contains(f.Opt.Args, arg) {
					f.Opt.Args = append(f.Opt.Args, arg)
				}
			}
			for _, pass := range stage.Passes {
				if pass.isFlag() && !slices.ContainsFunc(flags, func(other Pass) bool { return other.Name == pass.Name }) {
					flags = append(flags, pass)
				}
			}
		}
	}
	if learned, err := f.learn(ctx, pool, flags); !learned {
		return nil, err
	}
	return f, nil
}

// learn has mlir-opt dump the flags as a pipeline, with a harmless pass after each to tell them apart.
func (f *Fusion) learn(ctx context.Context, pool *toolchain.Pool, flags []Pass) (bool, error) {
	const separator = "mlir_reduce_diff_separator"
	if len(flags) == 0 {
		return true, nil
	}
	command := f.Opt.Command("", SetUp(0))
	for _, flag := range flags {
		command.Args = append(command.Args, flag.String(), "-symbol-privatize=exclude="+separator)
	}
	command.Args = append(command.Args, "--dump-pass-pipeline")
	result, err := pool.Run(ctx, command)
	_, dump, _ := strings.Cut(result.Stderr, ModuleAnchor+"(")
	dump = beforeCrash(dump)
	parts := strings.Split(dump, separator)
	for i, flag := range flags[:min(len(flags), len(parts))] {
		// A named pipeline is dumped as its passes, and nests them by itself.
		if start := dumpedPass.FindStringSubmatch(parts[i]); start != nil && start[2] == flag.Name {
			f.anchors[flag.Name] = strings.Fields(strings.ReplaceAll(start[1], "(", " "))
		}
	}
	if err == nil && result.Signal != 0 && len(parts) <= len(flags) {
		return f.learn(ctx, pool, flags[len(parts):]) // MLIR 20 crashes on the options of some passes
	}
	return len(parts) > len(flags), err
}

var dumpedPass = regexp.MustCompile(`^[\s},]*((?:[\w.]+\(\s*)*)([\w-]+)`)

// Text returns passes as the inside of a pipeline on a module. A flag that the
// commands did not have is taken to run on any op.
func (f *Fusion) Text(passes []Pass) string {
	anchored := slices.Clone(passes)
	for i, pass := range anchored {
		if pass.isFlag() {
			anchored[i].Anchors = append([]string{ModuleAnchor}, f.anchors[pass.Name]...)
		}
	}
	return PassesText(anchored, 1)
}
