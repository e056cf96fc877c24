package scan

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/screen"
	"mlir-reduce-diff/interestingness/toolchain"
)

// This file chooses the passes from the tool's own help, by the conventions for their names.

var (
	listedDialects = regexp.MustCompile(`(?m)^Available Dialects: (.*)$`)
	// listedPasses ends at the next heading. The values of an option are indented as little, but start with =.
	listedPasses = regexp.MustCompile(`(?m)^ +Passes:\n((?:(?: {5,}.*| +=.*|[^ \n].*[^:\n]|)\n)*)`)
	listedPass   = regexp.MustCompile(`(?m)^ {6}--([\w-]+) +- +(.*)$`)

	testWord       = regexp.MustCompile(`(^|-)test(-|$)`)
	inspectingWord = regexp.MustCompile(`(^|-)(print|dump|view|snapshot|debug|debuginfo|check|validate|verification|attach)(-|$)`)
)

// listPasses returns a trial for each optimisation that a toolchain has, and for each test pass if those are wanted.
func (c Config) listPasses(ctx context.Context, t toolchain.Toolchain) ([]screen.Trial, error) {
	help, err := c.Options.Pool.Run(ctx, toolchain.Command{Label: "set-up", Path: t.Opt, Args: []string{"--help"}})
	if err != nil {
		return nil, err
	}
	trials := passesIn(help.Stdout, c.TestPasses)
	if len(trials) == 0 {
		return nil, fmt.Errorf("%s --help lists no optimisation passes; name some with --flag", t.Opt)
	}
	trials = slices.DeleteFunc(trials, func(t screen.Trial) bool { return c.Except != nil && c.Except.MatchString(t[0].Name) })
	if len(trials) == 0 {
		return nil, errors.New("--except leaves no pass")
	}
	return trials, nil
}

// passesIn reads the help. -canonicalize comes first, so that it gets the blame for the folding which most passes do.
func passesIn(help string, tests bool) (trials []screen.Trial) {
	var dialects []string
	if list := listedDialects.FindStringSubmatch(help); list != nil {
		dialects = strings.Split(strings.ReplaceAll(list[1], "_", ""), ", ")
	}
	for _, match := range listedPass.FindAllStringSubmatch(listedPasses.FindString(help), -1) {
		pass := pipeline.Pass{Name: match[1]}
		isTest := testWord.MatchString(match[1]) || strings.HasPrefix(match[2], "Test")
		switch {
		case pass.Name == "canonicalize":
			trials = slices.Insert(trials, 0, screen.Trial{pass})
		case isTest && tests, !isTest && optimises(pass, dialects):
			trials = append(trials, screen.Trial{pass})
		}
	}
	return trials
}

// optimises reports whether a pass is there neither to take a program to another dialect nor to look at it.
func optimises(pass pipeline.Pass, dialects []string) bool {
	return !lowering.Lowers(pass, dialects...) && !inspectingWord.MatchString(pass.Name)
}
