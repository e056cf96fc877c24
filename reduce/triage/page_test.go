package triage

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/setup"
	"mlir-reduce-diff/reduce/shrink"
)

// foldOf returns wrong code from the folder of an op.
func foldOf(flag, op string) *finding.Result {
	size := setup.Size{Ops: 1}
	program := fmt.Sprintf("%q() : () -> ()\n", op)
	rewrite := explain.Rewrite{Kind: explain.FoldRewrite, Pass: flag[1:], Op: op, Before: program, After: "\"t.const\"() : () -> ()\n"}
	return &finding.Result{
		Version: finding.ResultVersion, Verdict: verdict.WrongCode, Program: program, Before: size, After: &size,
		Baseline: &finding.Side{Command: "mlir-opt"}, Variant: &finding.Side{Command: "mlir-opt " + flag},
		Explanation: &explain.Explanation{Suspects: []string{flag}, Rewrite: &rewrite},
	}
}

func recordOf(name string, result *finding.Result) record {
	return record{Input: campaign.Input{Name: name, Directory: name}, result: result}
}

func differingWords(spans []span) (words []string) {
	for _, s := range spans {
		if s.Differs {
			words = append(words, s.Text)
		}
	}
	return words
}

func TestMarkOutputs(t *testing.T) {
	left, right := markOutputs("[1,   2]\n3\n", "[1,  -2]\n3\n4\n")
	assert.Equal(t, []string{"2"}, differingWords(left))
	assert.Equal(t, []string{"-2", "4"}, differingWords(right))

	long := strings.Repeat("0, ", 10_000)
	left, _ = markOutputs(long+"1, "+long, long+"2, "+long)
	assert.Equal(t, []string{"1"}, differingWords(left), "a late difference is shown")
	assert.Less(t, len(left), 2000)
}

// inChromium returns the document that a page becomes once a script has run at its end.
func inChromium(t *testing.T, path, script string) string {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		examples.Missing(t, "chromium")
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	writeFile(t, path, strings.Replace(string(text), "</body>", "<script>"+script+"</script></body>", 1))
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	document, err := exec.CommandContext(t.Context(), chromium, append(args, "file://"+path+"#group-1")...).Output()
	require.NoError(t, err)
	return string(document)
}

func TestPageInChromium(t *testing.T) {
	const markup = `</pre><b class="injected">`
	odd := foldOf("-p"+markup, "t.cast")
	odd.Program += "// " + markup
	odd.Baseline.Output, odd.Variant.Output = markup+" 1\n", markup+" -1\n"
	odd.Seconds, odd.History = 2, []shrink.Point{{Seconds: 0, Ops: 500}, {Seconds: 1, Ops: 1}}
	failed := recordOf("failed"+markup, nil)
	failed.Error = markup
	records := []record{recordOf(`a #1?".mlir`, odd), failed}
	for i := range 300 {
		records = append(records, recordOf(fmt.Sprint("n", i), foldOf(fmt.Sprint("-p", i), "t.cast")))
	}
	for i := range 40 {
		records = append(records, recordOf(fmt.Sprint("m", i), foldOf("-q", fmt.Sprintf("t.other%d_", i))))
	}
	groups := groupRecords(records, nil)
	path := filepath.Join(t.TempDir(), pageFile)
	require.NoError(t, writePage(outfile.Directory{Dir: filepath.Dir(path)}, summarize(records, groups, []string{markup}), groups))

	document := inChromium(t, path, `
		const shown = selector => Array.from(document.querySelectorAll(selector)).filter(e => e.checkVisibility());
		const texts = selector => shown(selector).map(e => e.textContent.trim()).join();
		const facts = [
			"groups " + shown(".group").length,
			"injected " + document.querySelectorAll(".injected").length,
			"fetched " + performance.getEntriesByType("resource").length,
			"marked " + texts("mark"),
			"removed " + shown("del").length,
			"plotted " + (shown("svg path")[0].getBBox().height > 0),
			"link " + shown("td a")[0].getAttribute("href"),
		];
		filter.value = "T.other7_";
		filter.dispatchEvent(new Event("input"));
		document.body.textContent = [...facts, "filtered " + texts(".title")].join("; ");`)
	_, body, _ := strings.Cut(document, "<body>")
	assert.Contains(t, body, "groups 41; injected 0; fetched 0; marked 1,-1; removed 1; plotted true; "+
		"link ./a%20%231%3F%22.mlir/reduced.mlir; filtered folding of t.other7_")
}

func TestThePageShowsWhatIsNewKnownAndFixed(t *testing.T) {
	const fresh, known, fixed = "llvm-216289", "llvm-90238", "llvm-145514"
	t.Setenv("MLIR_PREFIX", examples.Prefix(t, 21))
	config := configured(t)
	config.Options.Toolchains, config.NamedToolchains = withExample(t, config, known), true
	lastNight := config
	lastNight.Dir = "last-night"
	run(t, lastNight)

	withExample(t, config, fresh)
	withExample(t, config, fixed)
	config.Known = []string{lastNight.Dir}
	summary, _ := run(t, config)
	for name, groups := range map[string][]Group{fresh: summary.Groups, known: summary.Known, fixed: summary.Fixed} {
		require.Len(t, groups, 1, name)
		assert.Equal(t, []string{name}, groups[0].Findings)
	}

	path, err := filepath.Abs(filepath.Join(config.Dir, pageFile))
	require.NoError(t, err)
	document := inChromium(t, path, `
		const shown = selector => Array.from(document.querySelectorAll(selector)).filter(e => e.checkVisibility());
		const texts = selector => shown(selector).map(e => e.textContent.trim()).join();
		const type = text => { filter.value = text; filter.dispatchEvent(new Event("input")); };
		const facts = ["headings " + texts("h2"), "statuses " + texts(".status"), "programs " + shown(".program").length];
		type("known");
		facts.push("known " + texts(".title"));
		shown(".group > summary")[0].click();
		facts.push("opened " + texts(".program").includes("arith.index_castui"), "links " + texts(".links a"));
		facts.push("search " + new URL(shown("a.search")[0].href).searchParams.get("q"));
		type("fixed");
		facts.push("fixed " + texts(".title"));
		document.body.textContent = facts.join("\n");`)
	_, body, _ := strings.Cut(document, "<body>")
	assert.Contains(t, body, `headings Known from an earlier triage,Fixed
statuses known,fixed
programs 1
known IndexCastUIOfIndexCastUI on arith.index_castui
opened true
links report.md,test-ir.mlir,test-run.mlir,Search the tracker
search is:issue "IndexCastUIOfIndexCastUI"
fixed folding of tosa.cast`)
}

func TestSearchLinksGoToTheProductsTracker(t *testing.T) {
	terms := []string{"a&b", "fold"}
	const query = "q=is%3Aissue+%22a%26b%22+%22fold%22"
	assert.Equal(t, "https://github.com/llvm/llvm-project/issues?"+query, searchLink("", terms))
	assert.Equal(t, "https://github.com/iree-org/iree/issues?"+query, searchLink("IREE 3.4.0", terms))
	assert.Equal(t, "https://github.com/search?type=issues&"+query, searchLink("acme", terms))
	assert.Empty(t, searchLink("", nil))
}
