package setup

import (
	"context"
	"regexp"
	"slices"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// generalOption matches an option that takes a value, in a tool's help. Passes are indented further.
var generalOption = regexp.MustCompile(`(?m)^ {1,4}--?([\w-]+)\[?=`)

// vetPassFlags refuses a report's flag that looks like a pass with options, and is one of the tool's many other options.
// Only the tool can tell.
func (l *level) vetPassFlags(ctx context.Context) error {
	flags := slices.Concat(l.Commands.Baseline.Passes(), l.Commands.Variant.Passes(), l.Flags)
	flags = slices.DeleteFunc(flags, func(p pipeline.Pass) bool { return p.Options == "" || len(p.Anchors) > 0 })
	if !l.foreign || len(flags) == 0 || l.Toolchain.Opt == "" {
		return nil
	}
	help, err := l.Options.Pool.Run(ctx, toolchain.Command{
		Label:    "set-up",
		Path:     l.Toolchain.Opt,
		Args:     []string{"--help-hidden"},
		Reusable: true,
	})
	if err != nil {
		return err
	}
	for _, option := range generalOption.FindAllStringSubmatch(help.Stdout, -1) {
		if slices.ContainsFunc(flags, func(p pipeline.Pass) bool { return p.Name == option[1] }) {
			return compiler.RefusedOption("-" + option[1])
		}
	}
	return nil
}
