package main

import (
	"context"
	"errors"
	"strings"

	"mlir-reduce-diff/interestingness/compilers"
	"mlir-reduce-diff/interestingness/toolchain"
)

type toolchainsCommand struct {
	MLIR []string `name:"mlir" placeholder:"DIR" sep:"none" help:"Look only at this install prefix or LLVM build directory; may repeat."`
}

func (cmd *toolchainsCommand) Run(ctx context.Context, c console) error {
	pool := toolchain.NewPool(0)
	defer pool.Close()
	toolchains, err := compilers.FindToolchains(ctx, pool, cmd.MLIR)
	if err != nil {
		return err
	}
	if len(toolchains) == 0 {
		return errors.New("no MLIR toolchain was found in $MLIR_PREFIX, on PATH or in the usual places; name one with --mlir")
	}
	for _, t := range toolchains {
		state := "complete"
		if missing := t.Missing(); len(missing) > 0 {
			state = "lacks " + strings.Join(missing, ", ")
		}
		c.printf("%s  %s  %s\n", t, t.Opt, state)
	}
	return nil
}
