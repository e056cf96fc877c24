package eval_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext/dialect/eval"
)

func TestWhatTheRulesAllow(t *testing.T) {
	const (
		zeros = "%mz = arith.constant -0.0 : f32\n"
		show  = "\nvector.print %x : f32"
		sum   = "%h = arith.constant 1.0e8 : f32\n%a = arith.addf %h, %f3 FLAG : f32\n%x = arith.subf %a, %h FLAG : f32"
	)
	flagged := func(flag string) string { return strings.ReplaceAll(sum, "FLAG", flag) }
	cases := []struct {
		body, other string
		rule        string // empty if the other output is wrong
	}{
		{"%x = arith.divf %f0, %f0 : f32" + show, "-nan\n", "NaN"},
		{"%x = arith.divf %f0, %f0 : f32" + show, "0\n", ""},
		{"%x = arith.divf %f0, %f0 : f32\n%b = arith.bitcast %x : f32 to i32\nvector.print %b : i32", "2143289345\n", "payload"},
		{zeros + "%x = arith.maxnumf %f0, %mz : f32" + show, "-0\n", "either of 0 and -0"},
		{"%nan = arith.divf %f0, %f0 : f32\n%x = arith.maxnumf %nan, %f1 : f32" + show, "nan\n", ""},
		{zeros + "%x = arith.maximumf %f0, %mz : f32" + show, "-0\n", ""},
		{zeros + "%z = arith.maxnumf %f0, %mz : f32\n%x = arith.divf %f1, %z : f32" + show, "-inf\n", "either of 0 and -0"},
		{zeros + "%z = arith.maxnumf %f0, %mz : f32\n%x = arith.addf %f0, %z : f32" + show, "-0\n", ""},
		{"%x = arith.mulf %fm1, %f0 fastmath<nsz> : f32" + show, "0\n", "nsz"},
		{"%x = arith.mulf %fm1, %f0 fastmath<nnan,reassoc> : f32" + show, "0\n", ""},
		{"%x = arith.mulf %fm1, %f0 : f32" + show, "0\n", ""},
		{flagged("fastmath<reassoc>") + show, "3\n", "reassoc"},
		{flagged("fastmath<fast>") + show, "1000\n", ""},
		{flagged("fastmath<fast>") + show, "nan\n", ""},
		{flagged("") + show, "3\n", ""},
		{flagged("fastmath<reassoc>") + "\n%c = arith.cmpf ogt, %x, %f1 : f32\nscf.if %c { vector.print %i1 : i32 }", "1\n", "path"},
		{"%a = arith.addf %f1, %f2 fastmath<fast> : f32\n%b = arith.addf %a, %f3 fastmath<fast> : f32\n%x = math.floor %b : f32" + show, "5\n", ""},
		{"%x = math.exp %f1 : f32" + show, "2.71829\n", "rounded correctly"},
		{"%x = math.exp %f1 : f32" + show, "2.72\n", ""},
		{"scf.parallel (%k) = (%c0) to (%c3) step (%c1) { vector.print %k : index }\nvector.print %c9 : index", "2\n0\n1\n9\n", "any order"},
		{"scf.parallel (%k) = (%c0) to (%c3) step (%c1) { vector.print %k : index }\nvector.print %c9 : index", "9\n0\n1\n2\n", ""},
		{"scf.parallel (%k) = (%c0) to (%c3) step (%c1) { vector.print %k : index }", "2\n2\n1\n", ""},
		{"scf.for %k = %c0 to %c3 step %c1 { vector.print %k : index }", "2\n0\n1\n", ""},
		{`%x = scf.parallel (%k) = (%c1) to (%c4) step (%c1) init (%c0) -> index {
			scf.reduce(%k : index) { ^bb0(%a: index, %b: index): scf.reduce.return %b : index } }
			vector.print %x : index`, "1\n", "depends on that"},
	}
	var programs []string
	for _, c := range cases {
		programs = append(programs, program(c.body))
	}
	for i, result := range runAll(t, 22, eval.Options{}, programs...) {
		c := cases[i]
		require.Equal(t, eval.Clean, result.Status, c.body)
		require.NotEqual(t, c.other, result.Output, c.body)
		rules, ok := result.Allows(result.Output, c.other)
		if assert.Equal(t, c.rule != "", ok, "%s\n%q", c.body, c.other); ok {
			assert.Contains(t, strings.Join(rules, "; "), c.rule)
		}
	}

	result := runAll(t, 22, eval.Options{Reassociation: "any-order"}, program(flagged("")+show))[0]
	rules, _ := result.Allows(result.Output, "3\n")
	assert.Contains(t, strings.Join(rules, "; "), "any-order")
}

func TestWhatIsNotCheckedIsNamed(t *testing.T) {
	const complex = "%z = complex.create %f1, %f2 : complex<f32>\n%x = complex.re %z : complex<f32>\nvector.print %x : f32\n"
	results := runAll(t, 22, eval.Options{MaxSteps: 10_000},
		program(complex),
		program("%t = func.call @rtclock() : () -> f64\n// TOP\nfunc.func private @rtclock() -> f64"),
		program("%w = arith.constant 1 : i128"),
		program("cf.br ^again\n^again: cf.br ^again\n^never:"),
		program(complex+"%q = arith.divsi %i1, %i0 : i32"))
	for i, want := range []string{"no rules for complex.create, complex.re", "@rtclock", "arith.constant on i128", "10000 steps"} {
		assert.Equal(t, eval.Unknown, results[i].Status, want)
		assert.Contains(t, results[i].Reason, want)
	}
	assert.Equal(t, eval.Faulty, results[4].Status, "a fault after an op without a rule is still found")
}

func TestABadValueIsHarmlessUntilItIsUsed(t *testing.T) {
	result := runAll(t, 22, eval.Options{}, program(`%least = arith.constant -2147483648 : i32
		%bad = arith.subi %least, %i1 overflow<nsw> : i32
		%false = arith.constant false
		%x = arith.select %false, %bad, %i2 : i32
		vector.print %x : i32
		%slot = memref.alloca() : memref<i32>
		%junk = memref.load %slot[] : memref<i32>
		%zero = arith.andi %junk, %i0 : i32
		vector.print %zero : i32
		vector.print %bad : i32`))[0]
	require.NotNil(t, result.Fault)
	assert.Equal(t, "overflows an i32 with -2147483648 - 1 under nsw, which gives poison", result.Fault.What)
	assert.Equal(t, "printed", result.Fault.Use)
}
