package toolchain

import (
	"context"
	"regexp"
)

// Help is what an *-opt lists of itself. Only that tells a pass from an option.
type Help struct {
	// Passes has named pipelines too. Options has the others, each with whether it takes a value.
	Passes, Options map[string]bool
}

// listedFlag matches a line of the help. Passes are indented by 6, their own options by more, and the tool's by less.
var listedFlag = regexp.MustCompile(`(?m)^( {1,4}| {6})--?([\w-]+)(\[?=)?`)

// Help asks the toolchain's *-opt.
func (t Toolchain) Help(ctx context.Context, pool *Pool) (Help, error) {
	result, err := pool.Run(ctx, Command{Label: "set-up", Path: t.Opt, Args: []string{"--help-hidden"}, Purpose: Lookup})
	const passIndent = 6
	help := Help{map[string]bool{}, map[string]bool{}}
	for _, match := range listedFlag.FindAllStringSubmatch(result.Stdout, -1) {
		if len(match[1]) == passIndent {
			help.Passes[match[2]] = true
		} else {
			help.Options[match[2]] = match[3] != ""
		}
	}
	return help, err
}

// IsOption reports whether a flag, named without dashes, is one of the tool's own and no pass.
func (h Help) IsOption(name string) bool {
	_, isListed := h.Options[name]
	return isListed && !h.Passes[name]
}
