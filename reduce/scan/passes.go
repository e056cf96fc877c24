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
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/issue"
)

// This file chooses the passes from the tool's own help, by the conventions for their names.

var (
	listedDialects = regexp.MustCompile(`(?m)^Available Dialects: (.*)$`)
	// listedPasses ends at the next heading. The values of an option are indented as little, but start with =.
	listedPasses = regexp.MustCompile(`(?m)^ +Passes:\n((?:(?: {5,}.*| +=.*|[^ \n].*[^:\n]|)\n)*)`)
	listedPass   = regexp.MustCompile(`^ {6}--([\w-]+) +- +(.*)`)

	inspectingWord = regexp.MustCompile(`(^|-)(print|dump|view|snapshot|debug|debuginfo|check|validate|verification|attach)(-|$)`)
	// firstSubject matches the word of a name that may be the dialect that its pass is for.
	firstSubject = regexp.MustCompile(`^(?:convert-|lower-|finalize-)?([a-z0-9]+)-`)
)

// catalogue is what a tool's help says.
type catalogue struct {
	dialects []string
	passes   []listed
}

// listed is one pass of a catalogue.
type listed struct {
	name    string
	isTest  bool
	options []option
}

func (c Config) readCatalogue(ctx context.Context, t toolchain.Toolchain) (catalogue, error) {
	help, err := c.Options.Pool.Run(ctx, toolchain.Command{Label: "set-up", Path: t.Opt, Args: []string{"--help"}})
	return catalogueIn(help.Stdout), err
}

func catalogueIn(help string) (c catalogue) {
	if list := listedDialects.FindStringSubmatch(help); list != nil {
		c.dialects = strings.Split(list[1], ", ")
	}
	for line := range strings.Lines(listedPasses.FindString(help)) {
		if match := listedPass.FindStringSubmatch(line); match != nil {
			isTest := pipeline.Pass{Name: match[1]}.IsForTests() || strings.HasPrefix(match[2], "Test")
			c.passes = append(c.passes, listed{name: match[1], isTest: isTest})
		} else if len(c.passes) > 0 {
			last := &c.passes[len(c.passes)-1]
			last.options = withOptionLine(last.options, line)
		}
	}
	return c
}

// trialsIn returns those for a scan that names no pass.
func (c Config) trialsIn(all catalogue, t toolchain.Toolchain) ([]screen.Trial, error) {
	trials := all.trials(c.TestPasses)
	if len(trials) == 0 {
		return nil, fmt.Errorf("%s --help lists no passes to try; name some with --flag", t.Opt)
	}
	if trials = slices.DeleteFunc(trials, c.excepts); len(trials) == 0 {
		return nil, errors.New("--except leaves no pass")
	}
	return trials, nil
}

func (c Config) excepts(trial screen.Trial) bool {
	return c.Except != nil && slices.ContainsFunc(trial.Passes, func(p pipeline.Pass) bool { return c.Except.MatchString(p.Name) })
}

// trials come in the order in which they get the blame for what several do: -canonicalize, since most passes fold,
// then the other optimisations, the lowerings, and last each pass with one of its options set.
func (c catalogue) trials(withTests bool) []screen.Trial {
	var optimisations, lowerings, withOptions []screen.Trial
	for _, pass := range c.passes {
		if pass.isTest && !withTests || !pass.isTest && inspectingWord.MatchString(pass.name) {
			continue
		}
		trial := c.trialOf(pipeline.Pass{Name: pass.name})
		switch {
		case pass.name == "canonicalize":
			optimisations = slices.Insert(optimisations, 0, trial)
		case trial.Lowers && !pass.isTest:
			trial.Dialect = c.dialectOf(pass.name)
			lowerings = append(lowerings, trial)
		default:
			trial.Lowers = false
			optimisations = append(optimisations, trial)
		}
		for _, setting := range settingsOf(pass.options) {
			trial.Passes = []pipeline.Pass{{Name: pass.name, Options: setting}}
			trial.Dialect = c.dialectOf(pass.name)
			trial.Guessed = true
			withOptions = append(withOptions, trial)
		}
	}
	return slices.Concat(optimisations, lowerings, withOptions)
}

func (c catalogue) trialOf(passes ...pipeline.Pass) screen.Trial {
	var targets []string
	for _, dialect := range c.dialects {
		targets = append(targets, strings.ReplaceAll(dialect, "_", ""))
	}
	lowers := slices.ContainsFunc(passes, func(pass pipeline.Pass) bool { return lowering.Lowers(pass, targets...) })
	return screen.Trial{Passes: passes, Lowers: lowers}
}

// dialectOf returns the dialect that a pass's name starts with, or "".
func (c catalogue) dialectOf(name string) string {
	if match := firstSubject.FindStringSubmatch(name); match != nil && slices.Contains(c.dialects, match[1]) {
		return match[1]
	}
	return ""
}

// runLineTrials returns the passes of each RUN line in a lit test together, and each alone, unless the scan has that trial anyway.
func (c catalogue) runLineTrials(text string, usual []screen.Trial) (trials []screen.Trial) {
	tried := flagsOf(usual)
	add := func(passes ...pipeline.Pass) {
		trial := c.trialOf(passes...)
		trial.Guessed = true
		if len(passes) > 0 && !slices.Contains(tried, trial.String()) {
			trials, tried = append(trials, trial), append(tried, trial.String())
		}
	}
	for _, flags := range issue.PassesOfRunLines(text) {
		passes := slices.DeleteFunc(flags, func(flag pipeline.Pass) bool {
			isPass := slices.ContainsFunc(c.passes, func(pass listed) bool { return pass.name == flag.Name })
			return !isPass || inspectingWord.MatchString(flag.Name)
		})
		for _, pass := range passes {
			if pass.Options != "" || !slices.Contains(tried, "-"+pass.Name) {
				add(pass)
			}
		}
		if len(passes) > 1 {
			add(passes...)
		}
	}
	return trials
}

var (
	verifierError = regexp.MustCompile(`error: .*\n?.*`) // with the line that it quotes
	dialectOfOp   = regexp.MustCompile(`\b([a-z]\w*)\.[a-z]`)
)

// outOfOrder reports whether a lowering leaves invalid IR only because another has to come first, as when -convert-scf-to-cf
// puts several blocks into an affine.for. The verifier then objects to an op of a dialect that the pass has nothing to do with.
func outOfOrder(trial screen.Trial, result finding.Result) bool {
	if !trial.Lowers || result.Verdict != verdict.InvalidIR {
		return false
	}
	flag := trial.String()
	if !strings.Contains(flag, "-to-") && !strings.Contains(flag, "lower-") {
		return false // its name has no dialects
	}
	for _, match := range dialectOfOp.FindAllStringSubmatch(verifierError.FindString(result.Reason), -1) {
		if strings.Contains(flag, "-"+strings.ReplaceAll(match[1], "_", "-")) {
			return false
		}
	}
	return true
}
