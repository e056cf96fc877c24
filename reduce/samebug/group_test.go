package samebug

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/outcome"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/setup"
)

// programOf makes a program of some ops. Those whose names end in "for" get a region.
func programOf(ops string) string {
	var text strings.Builder
	for op := range strings.FieldsSeq(ops) {
		region := ""
		if strings.HasSuffix(op, "for") {
			region = " ({\n  \"t.yield\"() : () -> ()\n})"
		}
		fmt.Fprintf(&text, "%q()%s : () -> ()\n", op, region)
	}
	return text.String()
}

func resultOf(verdict verdict.Kind, ops string) *finding.Result {
	size := setup.Size{Ops: len(strings.Fields(ops))}
	return &finding.Result{Verdict: verdict, Program: programOf(ops), Before: size, After: &size,
		Baseline: &finding.Side{Command: "mlir-opt"}, Variant: &finding.Side{Command: "mlir-opt -p"}}
}

// rewritten is wrong code where a pass turns some ops into others. Its explanation names no rewrite.
func rewritten(flag, before, after string) *finding.Result {
	r := resultOf(verdict.WrongCode, before)
	r.Explanation = &explain.Explanation{
		Suspects: []string{flag},
		Touched:  strings.Fields(before),
		Before:   r.Program,
		After:    programOf(after + " t.const"),
	}
	return r
}

func folded(flag, ops string) *finding.Result {
	r := rewritten(flag, ops, "")
	r.Explanation.Folding = true
	return r
}

// changedBy is wrong code whose rewrite is known. A rewrite with no pattern is the pass's own.
func changedBy(flag, pattern, before, after string) *finding.Result {
	r := rewritten(flag, before, after)
	pass, _, _ := strings.Cut(flag[1:], "=")
	r.Explanation.Rewrite = &explain.Rewrite{Kind: explain.PassRewrite, Pass: pass, Before: programOf(before), After: programOf(after)}
	if pattern != "" {
		r.Explanation.Rewrite.Kind, r.Explanation.Rewrite.Pattern = explain.PatternRewrite, pattern
	}
	return r
}

func foldOf(flag, op string) *finding.Result {
	r := changedBy(flag, "", op, "")
	r.Explanation.Rewrite.Kind, r.Explanation.Rewrite.Op = explain.FoldRewrite, op
	return r
}

// onGet is wrong code from a pass without patterns, which changes a t.get.
func onGet(flag, before, after string) *finding.Result {
	r := changedBy(flag, "", before, after)
	r.Explanation.Rewrite.Op = "t.get"
	return r
}

func crashed(release int, flag, ops, signature string) *finding.Result {
	r := resultOf(verdict.Crash, ops)
	r.Release = release
	r.Variant.Signature = signature
	r.Explanation = &explain.Explanation{Suspects: []string{flag}}
	return r
}

func undefined(kind, op string) *finding.Result {
	r := resultOf(verdict.UndefinedInput, op)
	r.Baseline.Fault = &setup.Fault{Kind: kind, Op: op}
	return r
}

func unexplained(flag, ops string) *finding.Result {
	r := resultOf(verdict.WrongCode, ops)
	r.Baseline.Portable, r.Variant.Portable = "mlir-opt -lower", "mlir-opt "+flag+" -lower"
	return r
}

func onReleases(r *finding.Result, affected, spared int) *finding.Result {
	r.Explanation.Releases = []explain.Release{{Release: affected, Outcome: "reproduces"}, {Release: spared, Outcome: "same output"}}
	return r
}

func TestGrouping(t *testing.T) {
	type bug []*finding.Result
	for name, bugs := range map[string][]bug{
		"folding goes by the op and not by the flag": {
			{foldOf("-p", "t.cast"), foldOf("-q", "t.cast"), folded("-q", "t.any t.cast"), folded("-canonicalize", "t.cast")},
			{foldOf("-canonicalize", "t.clamp")},
		},
		"an op that feeds two folds does not join them": {
			{folded("-p", "t.equal t.cast"), folded("-p", "t.greater t.cast")},
			{folded("-p", "t.equal t.select")},
		},
		"a finding with the ops of two bugs does not join them": {
			{folded("-p", "t.add")},
			{folded("-p", "t.mul"), folded("-p", "t.add t.mul")},
		},
		"options count by name": {
			{rewritten("-p=front size=2", "t.for", ""), rewritten("-p=size=4 front=true", "t.for", "")},
			{rewritten("-p=front=false size=2", "t.for", "")},
			{rewritten("-p", "t.for", "")},
		},
		"the body of a loop does not count": {
			{rewritten("-p", "t.for t.a t.b", ""), rewritten("-p", "t.for t.c t.d", "")},
			{rewritten("-p", "u.for t.a t.b", "")},
		},
		"one pass has several bugs": {
			{rewritten("-p", "t.xor t.min", ""), rewritten("-p", "t.and t.xor t.cmp", "")},
			{rewritten("-p", "t.generic", "t.copy")},
			{rewritten("-p", "t.generic", "t.fill")},
		},
		"a pattern is one whichever pass has it": {
			{changedBy("-p", "Exp", "t.exp", "t.mul"), changedBy("-q", "Exp", "t.exp", "t.mul")},
			{changedBy("-p", "OtherExp", "t.exp", "t.mul")},
		},
		"a pass moves one op for two reasons": {
			{
				changedBy("-p", "", "t.for affine.store", "affine.store t.for"),
				changedBy("-p", "", "t.for t.add affine.store", "t.add affine.store t.for"),
			},
			{changedBy("-p", "", "t.for memref.load affine.store", "affine.store t.for memref.load")},
		},
		"one pattern holds two bugs": {
			{changedBy("-p=front", "Peel", "t.for", "t.apply t.for t.for")},
			{
				changedBy("-p=front", "Peel", "t.for memref.load t.abs", "t.for t.for"),
				changedBy("-p=front=true", "Peel", "t.for memref.load t.neg", "t.for t.for"),
			},
			{changedBy("-p", "Peel", "t.for", "t.apply t.for t.for")},
		},
		"bugs of different releases": {
			{onReleases(rewritten("-p", "t.for", ""), 21, 22), onReleases(rewritten("-p", "t.for", ""), 21, 22)},
			{onReleases(rewritten("-p", "t.for", ""), 22, 21)},
		},
		"a release fixes one bug of a pass without patterns": {
			{onReleases(changedBy("-p", "", "t.for", ""), 21, 22)},
			{onReleases(changedBy("-p", "", "t.for", ""), 22, 19), onReleases(changedBy("-p", "", "t.for", ""), 22, 19)},
		},
		"a release hides a pattern's bug from one program": {
			{onReleases(changedBy("-p", "P", "t.for", ""), 21, 22), onReleases(changedBy("-p", "P", "t.for", ""), 22, 19)},
		},
		"a pass without patterns changes loops in three ways": {
			{changedBy("-fuse", "", "t.for affine.store t.for", "t.for affine.store")},
			{changedBy("-fuse", "", "t.for affine.store t.for", "memref.alloc t.for affine.store")},
			{changedBy("-fuse", "", "t.for affine.store memref.copy t.for", "memref.alloc memref.copy t.for affine.store")},
		},
		"two passes make the same change": {
			{onGet("-p", "t.br t.get", "t.br t.const"), onGet("-q", "t.br t.get", "t.const t.br")},
			{onGet("-r", "t.br t.get", "t.br t.other")},
			{onGet("-s", "t.add t.get", "t.add t.const")},
		},
		"crashes": {
			{
				crashed(20, "-p", "t.div", "SIGFPE, in div"),
				crashed(20, "-q", "t.div", "SIGFPE, in div"),
				crashed(21, "-p", "t.div t.add", "SIGFPE, in div"),
			},
			{crashed(20, "-r", "t.rem", "SIGFPE, in div")},
			{crashed(20, "-p", "t.if", "SIGSEGV, in opt+abc"), crashed(21, "-p", "t.if", "SIGSEGV, in lib+123")},
			{crashed(20, "-p", "t.while", "SIGSEGV, in opt+def")},
			{crashed(20, "-p", "t.a", "does not end")},
			{crashed(20, "-p", "t.b", "does not end")},
		},
		"verdicts stay apart": {
			{undefined("shift", "t.shl"), undefined("shift", "t.shl")},
			{undefined("division", "t.div")},
			{rewritten("-p", "t.shl", "")},
			{crashed(20, "-p", "t.shl", "SIGSEGV, in f")},
		},
		"without an explanation": {
			{unexplained("-p=n=1", "t.a t.b"), unexplained("-p=n=2", "t.a t.b t.c")},
			{unexplained("-p=n=1", "t.a t.d t.e t.f")},
			{unexplained("-q", "t.a t.b")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var records []Finding
			var want [][]string
			for i, results := range bugs {
				want = append(want, nil)
				for j, result := range results {
					name := fmt.Sprintf("bug%d-%d", i, j)
					records = append(records, Finding{name, result})
					want[i] = append(want[i], name)
				}
			}
			groups := Groups(records)
			var got [][]string
			for _, g := range groups {
				got = append(got, g.Names)
			}
			assert.ElementsMatch(t, want, got)

			random := rand.New(rand.NewPCG(1, 2))
			for range 10 {
				random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
				require.Equal(t, groups, Groups(records), "the order of the findings matters")
			}
		})
	}
}

func groupsOf(results ...*finding.Result) []Group {
	var findings []Finding
	for i, result := range results {
		findings = append(findings, Finding{fmt.Sprint(i), result})
	}
	return Groups(findings)
}

func TestGroupSaysWhatIsShared(t *testing.T) {
	groups := groupsOf(folded("-p", "t.equal t.cast"), folded("-q", "t.cast"))
	require.Len(t, groups, 1)
	title, shared := groups[0].Describe()
	assert.Equal(t, "folding of t.cast", title)
	assert.Contains(t, shared, "t.cast")
}

func asserting(message string) *finding.Result {
	r := crashed(22, "-p", "t.a", "")
	r.Variant.Crash = &outcome.Signature{Signal: "SIGABRT", Message: message}
	return r
}

func TestSearchTerms(t *testing.T) {
	for want, result := range map[string]*finding.Result{
		"t.cast,fold":         foldOf("-p", "t.cast"),
		"affine-loop-tile":    changedBy("-affine-loop-tile=tile-size=4", "", "t.for", "t.for t.for"),
		"EraseIdentity":       changedBy("-p", "linalg::EraseIdentity<linalg::GenericOp>", "t.a", ""),
		"remove-dead":         crashed(22, "-remove-dead", "t.a", "SIGSEGV"),
		"expected a constant": asserting("Assertion `x > N && \"expected a constant\"' failed"),
		"!empty()":            asserting("Assertion `!empty()' failed"),
		"":                    undefined("shift", "t.shl"),
	} {
		assert.Equal(t, want, strings.Join(groupsOf(result)[0].SearchTerms(), ","))
	}
}

func TestAmongEarlierGroups(t *testing.T) {
	get := func(flag string) *finding.Result { return onGet(flag, "t.br t.get", "t.br") }
	earlier := groupsOf(foldOf("-p", "t.cast"), get("-p"), get("-q"))
	require.Len(t, earlier, 2)
	for name, c := range map[string]struct {
		result *finding.Result
		known  bool
	}{
		"the same folder under another pass": {foldOf("-q", "t.cast"), true},
		"another folder":                     {foldOf("-p", "t.clamp"), false},
		"a third pass with the same change":  {get("-r"), true},
		"one of two passes, on other code":   {onGet("-q", "t.add t.get", "t.add"), true},
		"a crash in that pass":               {crashed(22, "-p", "t.get", "SIGSEGV"), false},
	} {
		assert.Equal(t, c.known, groupsOf(c.result)[0].Among(earlier) >= 0, name)
	}
	mixed := groupsOf(get("-r"), onGet("-r", "t.add t.get", "t.add"))
	require.Len(t, mixed, 1)
	assert.Equal(t, -1, mixed[0].Among(earlier), "only one member makes the known change")
}

func TestOnTwoBuilds(t *testing.T) {
	printing := func(output, pattern string) *finding.Result {
		r := changedBy("-p", pattern, "t.a", "")
		r.Variant.Output = output
		return r
	}
	const first, second = "Assertion `a' failed", "Assertion `b' failed"
	for name, c := range map[string]struct {
		was, now *finding.Result
		same     bool
	}{
		"one folder":                  {foldOf("-p", "t.cast"), foldOf("-p", "t.cast"), true},
		"another folder":              {foldOf("-p", "t.cast"), foldOf("-p", "t.clamp"), false},
		"a pattern that was renamed":  {printing("1", "A"), printing("1", "B"), true},
		"another pattern":             {printing("1", "A"), printing("2", "B"), false},
		"a crash for wrong code":      {foldOf("-p", "t.cast"), crashed(22, "-p", "t.cast", "SIGSEGV"), false},
		"an assertion for a segfault": {crashed(22, "-p", "t.a", "SIGSEGV"), asserting(first), true},
		"another assertion":           {asserting(first), asserting(second), false},
		"a crash in another pass":     {crashed(22, "-p", "t.a", "SIGSEGV"), crashed(22, "-q", "t.a", "SIGSEGV"), false},
		"a hang for a crash":          {crashed(22, "-p", "t.a", "SIGSEGV"), crashed(22, "-p", "t.a", "does not end"), false},
	} {
		assert.Equal(t, c.same, OnTwoBuilds(c.was, c.now), name)
	}
}
