package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mlir-reduce-diff/interestingness/toolchain"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/task"
	"mlir-reduce-diff/reduce/triage"
)

// someFailed is the status of a triage in which a finding ended in an error.
const someFailed exitStatus = 1

type triageCommand struct {
	Paths  []string `arg:"" name:"path" help:"Programs, bug reports, directories with a case.json, or directories that hold any of these."`
	Output string   `short:"o" required:"" placeholder:"DIR" group:"Output" help:"The directory for the results. A second run does only what is left."`
	Known  []string `placeholder:"DIR" sep:"none" group:"Output" help:"The output directory of an earlier triage, whose bugs are listed apart; may repeat."`
	bugFlags
	toolFlags
	MaxTime duration     `default:"5m" placeholder:"TIME" group:"Search" help:"Budget for each finding, with its explanation; 0 for none. Default: ${default}."`
	Shard   triage.Shard `placeholder:"K/N" group:"Search" help:"Do only the Kth of N parts. A last run without --shard sums up."`
}

// Help is shown by kong under the command's summary.
func (*triageCommand) Help() string {
	return "Exit status: 0 every finding has a verdict, 1 some ended in an error, 2 bad usage, 130 interrupted."
}

func (cmd *triageCommand) Run(ctx context.Context, c console) error {
	if cmd.Output == "" || cmd.Output == standardStream {
		return fmt.Errorf("-o needs a directory, not %q", cmd.Output)
	}
	shared, err := cmd.request(task.PortableFile)
	if err != nil {
		return err
	}
	options, err := cmd.bugFlags.options(ctx, cmd.toolFlags)
	if err != nil {
		return err
	}
	defer options.Pool.Close()
	reused, progress := 0, startProgress(c.stderr, options.Pool.Jobs())
	options.Status = func(s task.Status) { progress.doing(string(s.Step) + " " + s.Input) }
	summary, err := triage.Run(ctx, triage.Config{
		Paths: cmd.Paths, Dir: cmd.Output, Known: cmd.Known, Shared: shared, Trust: cmd.Trust, Options: options,
		NamedToolchains: len(cmd.MLIR) > 0, MaxTime: time.Duration(cmd.MaxTime), Shard: cmd.Shard, SetAside: progress.setAside,
		Progress: func(p triage.Progress) {
			if p.Reused {
				reused++
			} else {
				progress.sayf("[%d/%d] %s: %s\n", p.Done, p.Total, p.Name, entryLine(p.Entry))
			}
		},
	})
	progress.stop()
	if reused > 0 {
		c.sayf("Done in an earlier run: %d.\n", reused)
	}
	if len(summary.Left) > 0 {
		c.sayf("Interrupted with %d left. The same command goes on from here.\n", len(summary.Left))
	}
	if err != nil {
		return err
	}
	return cmd.conclude(c, summary)
}

func (cmd *triageCommand) conclude(c console, summary triage.Summary) error {
	if cmd.Shard.Whole() {
		for i, group := range slices.Concat(summary.Groups, summary.Known, summary.Fixed) {
			if group.KnownFrom == nil || group.Status == triage.Fixed {
				c.printf("%3d. %s: %s%s\n     %s\n", i+1, group.Verdict, group.Title, statusWords(group), firstNames(group.Findings))
			}
		}
	}
	failed, count := 0, map[verdict.Kind]int{}
	for _, entry := range summary.Findings {
		if entry.Error != "" {
			failed++
			c.printf("%s: %s\n", entry.Name, entryLine(entry))
		} else if entry.Status != triage.Fixed {
			count[entry.Verdict]++
		}
	}
	c.printf("Findings: %d. Not reproduced: %d. Inconclusive: %d. Errors: %d. ",
		len(summary.Findings), count[verdict.NotReproduced], count[verdict.Inconclusive], failed)
	if cmd.Shard.Whole() {
		c.printf("Groups: %s, shown in %s\n", cmd.groupCounts(summary), filepath.Join(cmd.Output, "index.html"))
	} else {
		c.printf("When all shards are done, a run without --shard sums up.\n")
	}
	if failed > 0 {
		return someFailed
	}
	return nil
}

func statusWords(g triage.Group) string {
	switch {
	case g.Status == triage.Fixed:
		return " (fixed)"
	case len(g.Fixed) > 0:
		return fmt.Sprintf(" (still fails; %d of %d findings are fixed)", len(g.Fixed), len(g.Findings))
	case g.Status == triage.StillFails:
		return " (still fails)"
	}
	return ""
}

func (cmd *triageCommand) groupCounts(summary triage.Summary) string {
	counts := strconv.Itoa(len(summary.Groups))
	if len(cmd.Known) > 0 {
		counts += fmt.Sprintf(" new, %d known", len(summary.Known))
	}
	if len(summary.Fixed) > 0 {
		counts += fmt.Sprintf(" and %d fixed", len(summary.Fixed))
	}
	return counts
}

func entryLine(e triage.Entry) string {
	if e.Error != "" {
		first, _, _ := strings.Cut(e.Error, "\n")
		return "error: " + first
	}
	on, _ := toolchain.Names(toolchain.Toolchain{Release: e.Release}, toolchain.Toolchain{})
	line := headline(e.Verdict, on, "")
	if e.Status == triage.Fixed {
		line += ", so it is fixed"
	}
	if e.Verdict.Reproduced() {
		line += fmt.Sprintf(", %d -> %d ops in %.1f s", e.OpsBefore, e.OpsAfter, e.Seconds)
	}
	if e.OutOfTime {
		line += " (out of time)"
	}
	return line
}

func firstNames(names []string) string {
	const most = 8
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
