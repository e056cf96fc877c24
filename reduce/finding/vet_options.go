package finding

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

// generalOption matches an option that takes a value, in a tool's help. Passes are indented further.
var generalOption = regexp.MustCompile(`(?m)^ {1,4}--?([\w-]+)\[?=`)

// vetPassFlags refuses a report's flag that looks like a pass with options, and is one of the tool's many other options. Only the tool can tell.
func vetPassFlags(ctx context.Context, s state) error {
	r := s.request
	flags := slices.DeleteFunc(slices.Concat(r.Baseline.Passes(), r.Variant.Passes(), r.Flags), func(p pipeline.Pass) bool {
		return p.Options == "" || len(p.Anchors) > 0
	})
	if !r.Foreign || len(flags) == 0 || s.toolchain.Opt == "" {
		return nil
	}
	help, err := s.options.Pool.Run(ctx, toolchain.Command{Label: "set-up", Path: s.toolchain.Opt, Args: []string{"--help-hidden"}, Reusable: true})
	if err != nil {
		return err
	}
	for _, option := range generalOption.FindAllStringSubmatch(help.Stdout, -1) {
		if slices.ContainsFunc(flags, func(p pipeline.Pass) bool { return p.Name == option[1] }) {
			return fmt.Errorf("refused the option -%s, which is no pass, and is not among those that a report may use", option[1])
		}
	}
	return nil
}
