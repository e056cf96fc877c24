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
	const (
		nan   = "%x = arith.divf %f0, %f0 : f32"
		moved = "%n = arith.constant 0x7FC00000 : f32\n%m = arith.negf %n : f32\n"
		fused = "%h = arith.constant 2.0e38 : f32\n%k = arith.constant -3.0e38 : f32\n%p = arith.mulf %h, %f2 fastmath<contract> : f32\n"
		pair  = "%v = arith.constant 1.2345 : f32\n%h = arith.truncf %v fastmath<contract> : f32 to bf16\n"
		scale = "%v = arith.constant 1.1001 : f32\n%m = arith.constant 1.1 : f32\n%d = arith.subf %v, %m fastmath<fast> : f32\n" +
			"%x = arith.mulf %d, %f3 fastmath<fast> : f32"
		e     = "%x = math.exp %f1 : f32"
		bits  = "\n%b = arith.bitcast %x : f32 to i32\nvector.print %b : i32"
		large = "%h = arith.constant 20.0 : f32\n%x = math.exp %h : f32\n%k = arith.fptosi %x : f32 to i32"
		tiny  = "%t = arith.constant 1.0e-30 : f32\n%h = arith.constant 1.0e30 : f32\n%a = arith.mulf %t, %t fastmath<reassoc> : f32\n"
		twice = "scf.parallel (%k) = (%c0) to (%c2) step (%c1) { vector.print %i1 : i32\nvector.print %i2 : i32 }"
	)
	atomic := func(first, second string) string {
		const update = ", %m[] : (i32, memref<i32>) -> i32\n"
		return "%m = memref.alloca() : memref<i32>\nmemref.store %i1, %m[] : memref<i32>\n" +
			"scf.parallel (%k) = (%c0) to (%c2) step (%c1) {\n" +
			"%n = arith.index_cast %k : index to i32\n%a = memref.atomic_rmw " + first + update + "%b = memref.atomic_rmw " + second +
			update +
			"}\n%x = memref.load %m[] : memref<i32>\nvector.print %x : i32"
	}
	flagged := func(flag string) string { return strings.ReplaceAll(sum, "FLAG", flag) }
	above := flagged("fastmath<reassoc>") + "\n%c = arith.cmpf ogt, %x, %f1 : f32\n"
	cases := []struct {
		body, other string
		rule        string // empty if the other output is wrong, and after "? " if that is not known
	}{
		{nan + show, "nan\n", "NaN"},
		{moved + "%x = arith.negf %m : f32" + show, "-nan\n", ""},
		{moved + "%x = math.copysign %f1, %m : f32" + show, "1\n", ""},
		{moved + "%x = arith.negf %m : f32" + bits, "2143289345\n", ""},
		{moved + "%x = arith.addf %m, %f1 : f32" + show, "nan\n", "NaN"},
		{"%n = arith.divf %f0, %f0 : f32\n%x = math.absf %n : f32" + show, "-nan\n", ""},
		{"%n = arith.divf %f0, %f0 : f32\n%x = math.absf %n : f32" + bits, "2143289345\n", "payload"},
		{"%n = arith.divf %f0, %f0 : f32\n%x = math.copysign %f1, %n : f32" + show, "1\n", "NaN"},
		{"%t = arith.constant 1.0e-10 : f32\n%x = math.log1p %t : f32" + show, "0\n", "formula"},
		{fused + "%x = arith.addf %p, %k fastmath<contract> : f32" + show, "1e+38\n", "contract"},
		{fused + "%x = arith.addf %p, %k : f32" + show, "1e+38\n", ""},
		{pair + "%x = arith.extf %h fastmath<contract> : bf16 to f32" + show, "1.2345\n", "contract"},
		{pair + "%x = arith.extf %h : bf16 to f32" + show, "1.2345\n", ""},
		{scale + show, "0.000300169\n", "reassoc"},
		{scale + show, "0.00031\n", ""},
		{nan + show, "0\n", ""},
		{nan + bits, "2143289345\n", "payload"},
		{nan + bits, "1065353216\n", ""},
		{nan + "\n%b = arith.bitcast %x : f32 to i32\n%s = arith.cmpi slt, %b, %i0 : i32\nvector.print %s : i1", "0\n", "payload"},
		{nan + "\n%b = arith.bitcast %x : f32 to i32\n%s = arith.remui %b, %i8 : i32\nvector.print %s : i32", "5\n", "? payload"},
		{e + bits, "1076754517\n", "rounded correctly"},
		{e + "\nvector.print str \"e:\"" + bits, "e:1076754517\n", "rounded correctly"},
		{e + "\nvector.print str \"e:\"" + bits, "f:1076754517\n", ""},
		{e + bits + " punctuation <no_punctuation>\nvector.print %i7 : i32", "10767545177\n", "rounded correctly"},
		{e + bits + " punctuation <no_punctuation>\nvector.print %i7 : i32", "10767545168\n", ""},
		{e + bits + " punctuation <no_punctuation>\nvector.print %b : i32", "10767545171076754517\n", "? rounded correctly"},
		{e + bits, "-1082130432\n", ""},
		{large + "\nvector.print %k : i32", "485165216\n", "rounded correctly"},
		{large + "\nvector.print %k : i32", "0\n", ""},
		{e + "\n%b = arith.bitcast %x : f32 to i32\n%t = arith.trunci %b : i32 to i16\nvector.print %t : i16", "7\n", ""},
		{e + "\n%c = arith.cmpf oeq, %x, %x : f32\nvector.print %c : i1", "0\n", ""},
		{"%h = arith.constant 200.0 : f64\n%x = math.exp %h : f64\nvector.print %x : f64", "nan\n", ""},
		{"%x = arith.divf %f1, %f0 fastmath<nsz> : f32" + show, "-inf\n", "nsz"},
		{"%x = arith.divf %f1, %f0 fastmath<nsz> : f32" + show, "1\n", "? nsz"},
		{tiny + "%x = arith.mulf %a, %h fastmath<reassoc> : f32" + show, "1e-30\n", "reassoc"},
		{
			tiny + "%p = arith.mulf %t, %h fastmath<reassoc> : f32\n%x = arith.mulf %p, %t fastmath<reassoc> : f32" + show,
			"0\n",
			"? reassoc",
		},
		{
			"%h = arith.constant 1.0e8 : f32\n%a = arith.addf %h, %f3 fastmath<reassoc> : f32\n%x = arith.subf %h, " +
				"%a fastmath<reassoc> : f32" + show,
			"-3\n",
			"reassoc",
		},
		{tiny + "%p = arith.mulf %t, %t fastmath<fast> : f32\n%x = arith.divf %p, %t fastmath<fast> : f32" + show, "1e-30\n", "arith.divf"},
		{above + "%k = arith.select %c, %i5, %i7 : i32\nvector.print %k : i32", "5\n", "reassoc"},
		{above + "%k = arith.select %c, %i5, %i7 : i32\nvector.print %k : i32", "6\n", ""},
		{above + "scf.if %c { vector.print %i1 : i32 }\nvector.print %i3 : i32", "1\n77\n", ""},
		{twice, "1\n1\n2\n2\n", "any order"},
		{twice, "2\n1\n2\n1\n", ""},
		{"scf.parallel (%k) = (%c0) to (%c2) step (%c1) { vector.print %k : index punctuation <comma> }", "1, 0, ", "any order"},
		{atomic("assign %i3", "assign %i3"), "1000\n", ""},
		{atomic("assign %i3", "assign %n"), "0\n", "any order"},
		{atomic("addi %i3", "muli %i2"), "24\n", "? any order"},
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
		{above + "scf.if %c { vector.print %i1 : i32 }", "1\n", "path"},
		{
			"%a = arith.addf %f1, %f2 fastmath<fast> : f32\n%b = arith.addf %a, %f3 fastmath<fast> : f32\n%x = math.floor %b : f32" + show,
			"5\n",
			"",
		},
		{"%x = math.exp %f1 : f32" + show, "2.71829\n", "rounded correctly"},
		{"%x = math.exp %f1 : f32" + show, "2.72\n", ""},
		{
			"scf.parallel (%k) = (%c0) to (%c3) step (%c1) { vector.print %k : index }\nvector.print %c9 : index",
			"2\n0\n1\n9\n",
			"any order",
		},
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
	for i, result := range runAll(t, 22, eval.Options{Samples: true}, programs...) {
		c := cases[i]
		require.Equal(t, eval.Clean, result.Status, c.body)
		require.NotEqual(t, c.other, result.Output, c.body)
		rule, undecided := strings.CutPrefix(c.rule, "? ")
		want := eval.Legal
		if undecided {
			want = eval.Undecided
		} else if rule == "" {
			want = eval.Illegal
		}
		legality, rules := result.Compare(result.Output, c.other)
		assert.Equal(t, want, legality, "%s\n%q", c.body, c.other)
		assert.Contains(t, strings.Join(rules, "; "), rule, c.body)
	}
}

func TestAnOptionReassociatesOnlyReductions(t *testing.T) {
	const terms = "%h = arith.constant 1.0e8 : f32\n%m = arith.negf %h : f32\n"
	results := runAll(t, 22, eval.Options{Reassociation: "any-order", Samples: true},
		program(terms+"%v = vector.from_elements %h, %f3, %m : vector<3xf32>\n%x = vector.reduction <add>, %v : vector<3xf32> into f32\n"+
			"vector.print %x : f32"),
		program(terms+"%a = arith.addf %h, %f3 : f32\n%x = arith.addf %a, %m : f32\nvector.print %x : f32"))
	_, rules := results[0].Compare("0\n", "3\n")
	assert.Contains(t, strings.Join(rules, "; "), "any-order")
	legality, _ := results[1].Compare("0\n", "3\n")
	assert.Equal(t, eval.Illegal, legality)
}

func TestAFaultOnAnotherLegalPathLeavesTheProgramUnknown(t *testing.T) {
	result := runAll(t, 22, eval.Options{}, program(`vector.print %i1 : i32
		%mz = arith.constant -0.0 : f32
		%z = arith.maxnumf %f0, %mz : f32
		%b = arith.bitcast %z : f32 to i32
		%k = arith.index_castui %b : i32 to index
		%t = arith.constant dense<7> : tensor<1xi32>
		%x = tensor.extract %t[%k] : tensor<1xi32>
		vector.print %x : i32`))[0]
	assert.Equal(t, eval.Unknown, result.Status)
	assert.Contains(t, result.Reason, "on another path tensor.extract reads index 2147483648")
	for other, want := range map[string]eval.Legality{"1\n9\n": eval.Undecided, "2\n7\n": eval.Illegal} {
		legality, _ := result.Compare(result.Output, other)
		assert.Equal(t, want, legality, other)
	}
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
