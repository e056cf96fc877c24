package pipeline

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/mlirtext"
)

// Fusion runs passes from any stages of some lines in one mlir-opt.
type Fusion struct {
	// Opt is a stage with the lines' tool and options, and no passes.
	Opt Stage
	// nested gives each flag as mlir-opt would write it in a pipeline.
	nested map[string]string
}

// outputOption matches the options that only affect how mlir-opt prints or checks.
var outputOption = regexp.MustCompile(`^--?(mlir-print-|mlir-disable-threading|mlir-timing|mlir-pass-statistics|` +
	`emit-bytecode|verify-each|dump-pass-pipeline|split-input-file)`)

// Fuse learns how the lines' passes nest. It returns nil if they cannot share a process.
func Fuse(ctx context.Context, pool *toolchain.Pool, lines ...Line) (*Fusion, error) {
	f := &Fusion{nested: map[string]string{}}
	var flags []string
	for _, line := range lines {
		if !line.Lowering().Plain() {
			return nil, nil
		}
		for _, stage := range line.Lowering().Stages {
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
				if pass.isFlag() && !slices.Contains(flags, pass.String()) {
					flags = append(flags, pass.String())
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
func (f *Fusion) learn(ctx context.Context, pool *toolchain.Pool, flags []string) (bool, error) {
	const separator = "mlir_reduce_diff_separator"
	if len(flags) == 0 {
		return true, nil
	}
	command := f.Opt.Command("", Conditions{Label: "set-up"})
	for _, flag := range flags {
		command.Args = append(command.Args, flag, "-symbol-privatize=exclude="+separator)
	}
	command.Args = append(command.Args, "--dump-pass-pipeline")
	result, err := pool.Run(ctx, command)
	_, dump, _ := strings.Cut(result.Stderr, moduleAnchor+"(")
	dump, _, _ = strings.Cut(dump, "\n\n")
	var items []string
	for _, item := range mlirtext.Split(strings.TrimSuffix(strings.TrimSpace(dump), ")")) {
		if !strings.Contains(item, separator) {
			items = append(items, strings.Join(strings.Fields(item), " "))
		} else if len(f.nested) < len(flags) {
			f.nested[flags[len(f.nested)]], items = strings.Join(items, ","), nil
		}
	}
	return err == nil && len(f.nested) == len(flags), err
}

// Text returns passes as the inside of a pipeline on a module. A flag that the
// lines did not have is taken to run on any op.
func (f *Fusion) Text(passes []Pass) string {
	var items []string
	for _, pass := range passes {
		item, known := f.nested[pass.String()]
		if !known {
			item = pipelineText([]Pass{pass}, 0)
		}
		if !pass.isFlag() {
			item = pipelineText([]Pass{pass}, 1)
		}
		if item != "" {
			items = append(items, item)
		}
	}
	return strings.Join(items, ",")
}
