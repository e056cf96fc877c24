// Command mlir-reduce-diff reduces an MLIR program that prints one thing without
// a pass and another with it, and tells whether the program or the compiler is at fault.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/agnivade/levenshtein"
	"github.com/alecthomas/kong"

	"mlir-reduce-diff/interestingness/verdict"
)

// exitStatus is how the command ends. Any status but success travels as an error.
type exitStatus int

const (
	reproduced     = exitStatus(verdict.Bug)
	notReproduced  = exitStatus(verdict.NoBug)
	undefinedInput = exitStatus(verdict.NotABug)
	inconclusive   = exitStatus(verdict.NoVerdict)

	badUsage    exitStatus = 2
	interrupted exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// version is set by `make dist`. Other builds take it from the module or the commit.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

type commandLine struct {
	Reduce     reduceCommand     `cmd:"" default:"withargs" help:"Reduce a program or a bug report (the default)."`
	Check      checkCommand      `cmd:"" help:"Replay a program or a bug report and judge it, but reduce nothing."`
	Sanitize   sanitizeCommand   `cmd:"" help:"Say whether a program has undefined behaviour."`
	Triage     triageCommand     `cmd:"" help:"Reduce many findings, and group those that are the same bug."`
	Scan       scanCommand       `cmd:"" help:"Try programs against many passes, and write a finding for each failure."`
	Toolchains toolchainsCommand `cmd:"" help:"List the MLIR toolchains that were found, and what each lacks."`

	Version kong.VersionFlag `help:"Print the version."`
}

const description = `Reduces an MLIR program that prints one thing without a pass and another with it.

    mlir-reduce-diff bug.mlir --flag=-canonicalize
    mlir-reduce-diff bug.mlir --baseline='COMMAND' --variant='COMMAND'
    mlir-reduce-diff bug.mlir --test=./interesting.sh
    mlir-reduce-diff issue.md
    mlir-reduce-diff check triaged/NAME --mlir build --bisect
    mlir-reduce-diff triage findings/ -o triaged
    mlir-reduce-diff scan programs/ -o findings

Exit status: 0 reproduced, 1 not reproduced, 2 bad usage, input or toolchain, ` +
	`3 the input has undefined behaviour or the difference is allowed, 4 inconclusive, 130 interrupted.`

func main() {
	// A closed pipe must not end us before the tools and their directories are cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := run(ctx, os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr})
	stop()
	os.Exit(int(status))
}

func run(ctx context.Context, args []string, c console) exitStatus {
	exited := false // --help and --version have done all there is to do
	parser := kong.Must(&commandLine{}, kong.Name("mlir-reduce-diff"), kong.Description(description),
		kong.Vars{"version": "mlir-reduce-diff " + buildVersion()}, kong.Writers(c.stdout, c.stderr),
		kong.WithHyphenPrefixedParameters(true), kong.Exit(func(int) { exited = true }),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(c))
	parsed, err := parser.Parse(args)
	if exited {
		return reproduced
	}
	if err == nil {
		err = checkLastFlag(parsed, args)
	}
	if err == nil {
		err = parsed.Run()
	}
	status, isStatus := errors.AsType[exitStatus](err)
	switch {
	case ctx.Err() != nil && !isStatus:
		c.sayf("mlir-reduce-diff: interrupted\n")
		return interrupted
	case err != nil && !isStatus:
		c.sayf("mlir-reduce-diff: %s\n", explainTypo(err, args, parser.Model))
		if asksForBisect(args) {
			return bisectAbort // for git, bad usage would mean that the commit has the bug
		}
		return badUsage
	}
	return status
}

// checkLastFlag refuses a last flag that lacks its value, which the parser takes for empty once values may start with a dash.
func checkLastFlag(parsed *kong.Context, args []string) error {
	last := args[max(len(args)-1, 0):]
	for _, flag := range parsed.Flags() {
		lacksValue := flag.Set && flag.Target.IsZero() && !flag.IsBool()
		isLast := slices.Contains(last, "--"+flag.Name) || slices.Contains(last, "-"+string(flag.Short))
		if lacksValue && isLast {
			return fmt.Errorf("%s needs a value", last[0])
		}
	}
	return nil
}

// explainTypo replaces the error that comes of taking a mistyped subcommand for the input.
func explainTypo(err error, args []string, app *kong.Application) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return err
	}
	if _, statErr := os.Stat(args[0]); statErr == nil {
		return err
	}
	names := []string{"--help", "--version"}
	for _, command := range app.Children {
		names = append(names, command.Name)
	}
	distance := func(name string) int { return levenshtein.ComputeDistance(strings.ToLower(args[0]), name) }
	const mostTypos = 2
	meant := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	if meant != args[0] && distance(meant) <= mostTypos {
		return fmt.Errorf("%s is neither a file nor a subcommand; did you mean %q?", args[0], meant)
	}
	return err
}
