package triage

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/reduce/explain"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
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

func recordOf(name string, result *finding.Result) record {
	return record{Input: campaign.Input{Name: name, Folder: name}, result: result}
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
			var records []record
			var want [][]string
			for i, results := range bugs {
				want = append(want, nil)
				for j, result := range results {
					name := fmt.Sprintf("bug%d-%d", i, j)
					records = append(records, recordOf(name, result))
					want[i] = append(want[i], name)
				}
			}
			groups := groupRecords(records)
			var got [][]string
			for _, g := range groups {
				got = append(got, g.Findings)
			}
			assert.ElementsMatch(t, want, got)

			random := rand.New(rand.NewPCG(1, 2))
			for range 10 {
				random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
				require.Equal(t, groups, groupRecords(records), "the order of the findings matters")
			}
		})
	}
}

func TestGroupSaysWhatIsShared(t *testing.T) {
	groups := groupRecords([]record{
		recordOf("a", folded("-p", "t.equal t.cast")), recordOf("b", folded("-q", "t.cast")),
		recordOf("absent", &finding.Result{Verdict: verdict.NotReproduced}), recordOf("failed", nil),
	})
	require.Len(t, groups, 1)
	assert.Equal(t, "folding of t.cast", groups[0].Title)
	assert.Contains(t, groups[0].Shared, "t.cast")
	assert.Equal(t, "b", groups[0].Smallest)
}
