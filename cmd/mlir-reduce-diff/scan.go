package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/reduce/scan"
)

type scanCommand struct {
	Paths  []string `arg:"" name:"path" help:"Programs, with or without a @main, or directories that hold them."`
	Output string   `short:"o" required:"" placeholder:"DIR" group:"Output" help:"The directory for the findings, which triage takes. A second run does only what is left."`

	Flag       repeated       `placeholder:"PASS" xor:"tests,except" group:"The passes" help:"A pass to try, or several to try together; may repeat. Default: those that the toolchain lists, and those of RUN lines."`
	TestPasses bool           `xor:"tests" group:"The passes" help:"Try the toolchain's test passes too."`
	Except     *regexp.Regexp `placeholder:"REGEX" xor:"except" group:"The passes" help:"Leave out the toolchain's passes whose names match."`
	Errors     bool           `group:"The passes" help:"Count it as a finding when a pass only gives an error."`
	Rtol       *float64       `placeholder:"X" group:"The passes" help:"Relative difference between numbers that does not count."`
	Atol       *float64       `placeholder:"X" group:"The passes" help:"Absolute difference between numbers that does not count."`
	Seed       uint64         `placeholder:"N" group:"The function" help:"For the inputs that are generated."`
	toolFlags
	MaxTime duration   `default:"5m" placeholder:"TIME" group:"Search" help:"Budget for each file; 0 for none. Default: ${default}."`
	Shard   scan.Shard `placeholder:"K/N" group:"Search" help:"Do only the Kth of N parts."`
}

// Help is shown by kong under the command's summary.
func (*scanCommand) Help() string {
	return "Exit status: 0 something was found, 1 nothing was, 2 bad usage or every input ended in an error, 130 interrupted."
}

func (cmd *scanCommand) config(ctx context.Context) (config scan.Config, err error) {
	if cmd.Output == "" || cmd.Output == standardStream {
		return config, fmt.Errorf("-o needs a directory, not %q", cmd.Output)
	}
	config = scan.Config{
		Paths: cmd.Paths, Dir: cmd.Output, TestPasses: cmd.TestPasses, Except: cmd.Except, Errors: cmd.Errors, Seed: cmd.Seed,
		MaxTime: time.Duration(cmd.MaxTime), Shard: cmd.Shard,
	}
	for _, text := range cmd.Flag {
		passes, err := pipeline.ParseFlags(text)
		if err != nil {
			return config, fmt.Errorf("--flag: %w", err)
		}
		config.Flags = append(config.Flags, passes)
	}
	config.Options, err = bugFlags{Rtol: cmd.Rtol, Atol: cmd.Atol}.options(ctx, cmd.toolFlags)
	return config, err
}

func (cmd *scanCommand) Run(ctx context.Context, c console) error {
	config, err := cmd.config(ctx)
	if err != nil {
		return err
	}
	defer config.Options.Pool.Close()
	reused, progress := 0, startProgress(c.stderr, config.Options.Pool.Jobs())
	progress.doing("Choosing the passes")
	config.SetAside = progress.setAside
	config.Started = func(name string) { progress.doing("Scanning " + name) }
	config.Progress = func(p scan.Progress) {
		if p.Reused {
			reused++
		} else {
			progress.sayf("[%d/%d] %s: %s\n", p.Done, p.Total, p.Name, scannedLine(p.Entry))
		}
	}
	summary, err := scan.Run(ctx, config)
	progress.stop()
	if reused > 0 {
		c.sayf("Done in an earlier run: %d.\n", reused)
	}
	if summary.Left > 0 {
		c.sayf("Interrupted with %d left. The same command goes on from here.\n", summary.Left)
	}
	if err != nil {
		return err
	}
	return cmd.conclude(c, summary)
}

// scanTotals adds up the entries of a scan.
type scanTotals struct {
	findings, inconclusive, outOfTime, stalled, errors int
	programs, refused, ported                          int
	run, notRun, leftOut                               int
	onlyCompiled                                       map[string]int
}

func (t *scanTotals) add(e scan.Entry) {
	t.findings += len(e.Findings)
	t.programs += e.Programs
	t.refused += e.Refused
	t.ported += e.Ported
	t.leftOut += len(e.Functions.LeftOut)
	for _, function := range e.Functions.OnlyCompiled {
		t.onlyCompiled[string(function.Why)]++
	}
	t.run += e.Functions.Run
	t.notRun += e.Functions.NotRun
	t.inconclusive += len(e.Inconclusive)
	if e.RanOutOf > 0 {
		t.outOfTime++
	}
	if e.Stalled {
		t.stalled++
	}
	if e.Error != "" {
		t.errors++
	}
}

func (t *scanTotals) printCoverage(c console) {
	c.printf("Programs: %d scanned, %d not accepted. Functions: %d run, %d only compiled.\n", t.programs, t.refused, t.run, t.notRun)
	commonestFirst := func(a, b string) int { return cmp.Or(t.onlyCompiled[b]-t.onlyCompiled[a], cmp.Compare(a, b)) }
	for _, why := range slices.SortedFunc(maps.Keys(t.onlyCompiled), commonestFirst) {
		c.printf("  %d only compiled, since %s.\n", t.onlyCompiled[why], why)
	}
	if t.leftOut > 0 {
		c.printf("Functions that the toolchain does not accept, and that were left out of their programs: %d.\n", t.leftOut)
	}
	if t.ported > 0 {
		c.printf("Programs that were ported from another release: %d.\n", t.ported)
	}
	if t.outOfTime > t.stalled {
		c.printf("The same command goes on where the time ran out.\n")
	}
	if t.stalled > 0 {
		c.printf("Files that get no further without a larger --max-time: %d.\n", t.stalled)
	}
}

func (cmd *scanCommand) conclude(c console, summary scan.Summary) error {
	total := scanTotals{onlyCompiled: map[string]int{}}
	for _, entry := range summary.Inputs {
		for _, f := range entry.Findings {
			c.printf("%s: %s with %s\n", filepath.Join(cmd.Output, f.Directory), f.Verdict.Meaning().Words, f.Flag)
		}
		total.add(entry)
		if entry.RanOutOf > 0 {
			c.printf("%s: out of time%s\n", entry.Name, leftOf(entry))
		}
		if entry.Error != "" {
			c.printf("%s: error: %s\n", entry.Name, firstLine(entry.Error))
		}
	}
	c.printf("Passes: %d, on %s. Files: %d. Out of time: %d. Errors: %d.\n",
		len(summary.Passes), summary.Toolchain, len(summary.Inputs), total.outOfTime, total.errors)
	total.printCoverage(c)
	if total.inconclusive > 0 {
		c.printf("Suspects that could not be checked: %d. Each input's state.json lists them.\n", total.inconclusive)
	}
	switch {
	case total.findings > 0:
		c.printf("Findings: %d. To reduce and group them: mlir-reduce-diff triage %s -o triaged\n",
			total.findings, pipeline.Quote(cmd.Output))
		return nil
	case total.errors > 0 && total.errors == len(summary.Inputs):
		return errors.New("no input could be scanned")
	}
	c.printf("Findings: 0.\n")
	return notReproduced
}

func scannedLine(e scan.Entry) string {
	var remarks []string
	for _, f := range e.Findings {
		remarks = append(remarks, fmt.Sprintf("%s with %s", f.Verdict.Meaning().Words, f.Flag))
	}
	const mostNamed = 3
	switch {
	case len(remarks) > mostNamed:
		remarks = []string{fmt.Sprint(len(remarks), " findings")}
	case len(remarks) == 0 && len(e.Inconclusive) == 0 && e.Programs > 0:
		remarks = []string{"nothing found"}
	}
	if len(e.Inconclusive) > 0 {
		remarks = append(remarks, fmt.Sprint(len(e.Inconclusive), " inconclusive"))
	}
	if e.Refused > 0 {
		remarks = append(remarks, fmt.Sprintf("%d not accepted (%s)", e.Refused, cmp.Or(e.RefusalGist, e.Refusal)))
	}
	if e.RanOutOf > 0 {
		remarks = append(remarks, "out of time"+leftOf(e))
	}
	if e.Error != "" {
		remarks = append(remarks, "error: "+firstLine(e.Error))
	}
	return strings.Join(remarks, "; ")
}

// leftOf says how much of an input is still to do.
func leftOf(e scan.Entry) string {
	functions, unbegun := 0, 0
	for _, program := range e.Unfinished {
		functions += program.Left
		if program.Left == 0 {
			unbegun++
		}
	}
	text := fmt.Sprintf(", with %d of %d programs left", len(e.Unfinished), e.Programs+e.Refused+len(e.Unfinished))
	switch {
	case functions == 0, unbegun > 0: // not all have been counted
		return text
	case functions == 1:
		return text + " (1 function)"
	}
	return text + fmt.Sprintf(" (%d functions)", functions)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
