package triage

import (
	_ "embed"
	"fmt"
	"html/template"
	"net/url"
	"path/filepath"
	"strings"

	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/irdiff"
	"mlir-reduce-diff/reduce/outfile"
)

//go:embed page.html
var pageText string

var pageTemplate = template.Must(template.New(pageFile).Funcs(template.FuncMap{
	"shown": func(text string) string { return strings.Join(shownLines(text), "\n") },
	"link":  func(directory, file string) string { return "./" + url.PathEscape(directory) + "/" + file },
	"words": func(kind verdict.Kind) string { return kind.Meaning().Words },
	"count": func(n int, noun string) string {
		if n != 1 {
			noun += "s"
		}
		return fmt.Sprint(n, " ", noun)
	},
}).Parse(pageText))

// page is what page.html shows.
type page struct {
	Findings, AllGroups                 int
	Groups, Known, Fixed                []groupView
	NotReproduced, Inconclusive, Failed []Entry
	Left                                []string
}

// groupView shows a group by its smallest member.
type groupView struct {
	Group
	Number    int
	Open      bool
	Members   []Entry         // smallest first
	Result    *finding.Result // nil if no toolchain at hand has the bug
	Tests     []string        // the files of the smallest member
	Directory string
	Outputs   []outputView
	Change    []irdiff.Line
	Changer   string // what makes the change
	Plot      plot
}

type outputView struct {
	finding.Column
	Wrong bool
	Spans []span
}

func writePage(directory outfile.Directory, summary Summary, groups []group) error {
	p := page{Findings: len(summary.Findings) + len(summary.Left), AllGroups: len(groups), Left: summary.Left}
	grouped := map[string]bool{}
	for _, g := range groups {
		for _, name := range g.Findings {
			grouped[name] = true
		}
	}
	for _, entry := range summary.Findings {
		switch {
		case entry.Error != "":
			p.Failed = append(p.Failed, entry)
		case entry.Verdict == verdict.Inconclusive:
			p.Inconclusive = append(p.Inconclusive, entry)
		case !grouped[entry.Name]:
			p.NotReproduced = append(p.NotReproduced, entry)
		}
	}
	const fewGroups = 3 // more are easier to survey closed
	for i, g := range groups {
		view := viewOf(g)
		view.Number = i + 1
		for _, name := range []string{irTestFile, runTestFile} {
			if outfile.Exists(directory.Path(filepath.Join(view.Directory, name))) {
				view.Tests = append(view.Tests, name)
			}
		}
		switch g.section() {
		case newBugs:
			view.Open = len(summary.Groups) <= fewGroups
			p.Groups = append(p.Groups, view)
		case knownBugs:
			p.Known = append(p.Known, view)
		case fixedBugs:
			p.Fixed = append(p.Fixed, view)
		}
	}
	var text strings.Builder
	if err := pageTemplate.Execute(&text, p); err != nil {
		return err
	}
	return directory.Write(pageFile, text.String())
}

func viewOf(g group) groupView {
	view := groupView{Group: g.Group, Directory: g.members[0].Directory}
	for _, member := range g.members {
		view.Members = append(view.Members, member.entry())
	}
	if !g.members[0].hasProgram() {
		return view
	}
	result := g.members[0].result
	view.Result, view.Plot = result, plotOf(g.members)
	wrongSide := explain.UnknownSide
	if x := result.Explanation; x != nil {
		switch wrongSide = x.WrongSide; {
		case x.ShowsRewrite() && x.Rewrite.Crashes():
			view.Change, view.Changer = shownDiff(x.Rewrite.Before, x.Rewrite.Before), x.Rewrite.String()
		case x.ShowsRewrite():
			view.Change, view.Changer = shownDiff(x.Rewrite.Before, x.Rewrite.After), x.Rewrite.String()
		case x.After != "":
			view.Change, view.Changer = shownDiff(x.Before, irdiff.Renamed(x.After, x.Before)), strings.Join(x.Suspects, " ")
		}
	}
	if result.Baseline != nil && result.Variant != nil {
		columns := result.Columns()
		left, right := markOutputs(columns[0].Output, columns[len(columns)-1].Output)
		for i, column := range columns {
			isWrong := len(columns) > 1 && !result.Varies && wrongSide == []explain.Side{explain.BaselineSide, explain.VariantSide}[i]
			view.Outputs = append(view.Outputs, outputView{column, isWrong, [][]span{left, right}[i]})
		}
	}
	return view
}
