package setup

import (
	"context"
	"slices"

	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/pipeline"
)

// withOptionsApart returns the setup with the flags that look like passes, and are among the tool's many options, as those.
// Only the tool can tell. A report is refused one that has a value, unless its compiler knows it.
func (l *level) withOptionsApart(ctx context.Context) (Setup, error) {
	s := l.Setup
	flags := slices.Concat(s.Commands.Baseline.Passes(), s.Commands.Variant.Passes(), s.Flags)
	flags = slices.DeleteFunc(flags, func(p pipeline.Pass) bool { return len(p.Anchors) > 0 })
	hasValue := func(p pipeline.Pass) bool { return p.Options != "" }
	mayHaveOptions := s.Toolchain.Product != "" && len(flags) > 0 || s.foreign && slices.ContainsFunc(flags, hasValue)
	if !mayHaveOptions || s.Toolchain.Opt == "" {
		return s, nil
	}
	help, err := s.Toolchain.Help(ctx, l.Options.Pool)
	reader, hasList := l.Compilers.OfOpt(s.Toolchain.Opt).(compiler.IssueReader)
	for _, flag := range flags {
		takesValue := help.IsOption(flag.Name) && help.Options[flag.Name] && hasValue(flag)
		if isKnown := hasList && reader.Allows(flag.String()); s.foreign && takesValue && !isKnown {
			return s, compiler.RefusedOption("-" + flag.Name)
		}
	}
	s.Commands.Baseline = s.Commands.Baseline.WithOptions(help.IsOption)
	s.Commands.Variant = s.Commands.Variant.WithOptions(help.IsOption)
	return s, err
}
