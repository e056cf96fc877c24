package mlirtext_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
)

// samples serve the parser, the printer and the fuzzer. Ops lists each op's name, operand count and result count.
var samples = []struct{ name, text, ops string }{
	{"generic", `%x:2 = "a.b"() <{p = 1 : i32}> : () -> (i32, f32)
"a.c"(%x, %x #1) {u, "k v" = [1, {n}]} : (i32, f32) -> ()`, "a.b/0/2 a.c/2/0"},
	{"several ops on a line", `%0 = "a.b"() : () -> i1 "a.c"(%0) : (i1) -> () // "a.d"()`, "a.b/0/1 a.c/1/0"},
	{"unnamed results", `"a.b"() : () -> (i1, i1)`, "a.b/0/2"},
	{"use before definition", `"a.use"(%a-b) : (i1) -> ()` + "\r" + `%a-b = "a.def"() : () -> i1`, "a.use/1/0 a.def/0/1"},
	{"regions and successors", `"a.f"() ({}, {^b:}, {
^entry(%a: i1 loc("x":1:2)):
  "a.br"(%a)[^next] : (i1) -> ()
^next:
  "a.end"() : () -> ()
}) : () -> () loc(#later)
#later = loc(unknown)`, "a.f/0/0 a.br/1/0 a.end/0/0"},
	{"unpaired angles", `#s = affine_set<(d0) : (d0 >= 0, d0 <= 4, d0 > = 1)>
"a.b"() {m = affine_map<(d0) -> (d0)>, s = #s, t = (i1) -> (i1)} : () -> ()`, "a.b/0/0"},
	{"raw dialect body", `"a.b"() {x = #d.x<"}" -> // [ ] >, y = 1.5e-3 : f32, z = @a::@"b c"} : () -> !d.t<a//b>`, "a.b/0/1"},
	{"resources first", "{-# dialect_resources: { builtin: { b: \"0x04#-}\" } } #-}\n\x00\"a.b\"() : () -> ()\n", "a.b/0/0"},
	{"custom", `func.func @main(%a: i32) -> i32 attributes {llvm.emit_c_interface} {
  %c = arith.constant {tag} 1 : index // note
  %r = scf.for %i = %c to %c step %c
      iter_args(%x = %a) -> (i32) {
    %y = arith.addi %x,
       %x : i32
    scf.yield %y : i32
  }
  scf.if %c { a.b } else { return }
  %i = call @f(%r) : (i32) -> i32
  cf.br ^exit(%i : i32)
^exit(%z: i32):
  return %z : i32
}`, "func.func/0/0 arith.constant/0/1 scf.for/4/1 arith.addi/2/1 scf.yield/1/0 scf.if/1/0 return/0/0 call/1/1 cf.br/1/0 return/1/0"},
	{"a string with a list is no op", `sv.assert %c message "x %d"(%v) : i8`, "sv.assert/2/0"},
}

func parse(t *testing.T, text string) *mlirtext.Module {
	t.Helper()
	m, err := mlirtext.Parse("f.mlir", text)
	require.NoError(t, err)
	return m
}

func outline(m *mlirtext.Module) string {
	var ops []string
	for op := range m.Ops() {
		ops = append(ops, fmt.Sprintf("%s/%d/%d", op.Name, len(op.Operands), len(op.Results)))
	}
	return strings.Join(ops, " ")
}

func TestSamples(t *testing.T) {
	for _, sample := range samples {
		t.Run(sample.name, func(t *testing.T) {
			m := parse(t, sample.text)
			assert.Equal(t, sample.ops, outline(m))
			assert.Equal(t, sample.text, m.Clone().String())
			m.Normalize()
			assert.Equal(t, sample.ops, outline(parse(t, m.String())))
		})
	}
}

func TestErrorsGiveThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"\n  \"a.b\"(%x) : (i1) -> ()":         "f.mlir:2:9: value %x is not defined",
		`%a = "a.b"() : () -> ()`:              "f.mlir:1:16: the op has 0 operands and 1 results, but its type has 0 and 0",
		`"a.b"() ({ "a.c"()[^x] : () -> () })`: "f.mlir:1:12: block ^x is not defined",
		`"a.b"() {a = "x} : () -> ()`:          "f.mlir:1:14: the string is not closed",
		"func.func @f() {\n return":            "f.mlir:1:16: '{' is not closed",
		"a.b (]":                               "f.mlir:1:6: ']' closes nothing",
		"a.b\u00a0%x":                          `f.mlir:1:4: expected MLIR, found '\u00a0'`,
		`%a:99999999 = a.b`:                    "f.mlir:1:12: a group must have 1 to 65536 results",
		strings.Repeat(`"a.b"() (`+"{", 600):   "f.mlir:1:5010: regions are nested more than 500 deep",
	} {
		_, err := mlirtext.Parse("f.mlir", text)
		assert.EqualError(t, err, want)
	}
}

func TestOnlyWhatChangedIsRespelled(t *testing.T) {
	m := parse(t, `// keep
%a = "x.a"( ) : ( ) -> i1
%b = "x.b"( ) : ( ) -> i1
x.use %a ,  %a // too
`)
	ops := m.Body.Ops
	ops[1].SetAttr("k", "1")
	ops[2].Operands[1] = ops[1].Results[0]
	m.Body.Insert(2, mlirtext.NewOp("x.new", ops[0].Results, "f32"))
	assert.Equal(t, `// keep
%a = "x.a"( ) : ( ) -> i1
%b = "x.b"() <{k = 1}> : () -> i1
%0 = "x.new"(%a) : (i1) -> f32
x.use %a ,  %b // too
`, m.String())
}

func TestDropComments(t *testing.T) {
	m := parse(t, "x.outer(%a) { // one\n\n  // two\n  x.use %a // three\n} // four")
	m.DropComments()
	assert.Equal(t, "x.outer(%a) {\n  x.use %a\n}\n", m.String())
}

func TestUsesAndScopes(t *testing.T) {
	m := parse(t, `%a = x.def
x.outer { %b = x.def
  x.use %a, %b }
%b = x.def
x.use %b`)
	ops := slices.Collect(m.Ops())
	users := m.Users()
	assert.Equal(t, []*mlirtext.Op{ops[3]}, users[ops[2].Results[0]])
	assert.Equal(t, []*mlirtext.Op{ops[5]}, users[ops[4].Results[0]])
	assert.Equal(t, []*mlirtext.Value{ops[2].Results[0], ops[0].Results[0]}, slices.Collect(ops[3].Scope()))
}

func TestSymbols(t *testing.T) {
	m := parse(t, `func.func @f() { call @"g h"() : () -> () }
"x.y"() <{sym_name = "g\20h", note = "@no", to = @f}> : () -> ()`)
	ops := slices.Collect(m.Ops())
	assert.Equal(t, []string{"f", "", "g h"}, []string{ops[0].Symbol(), ops[1].Symbol(), ops[2].Symbol()})
	assert.Empty(t, slices.Collect(ops[0].References()))
	assert.Equal(t, []string{"g h"}, slices.Collect(ops[1].References()))
	assert.Equal(t, []string{"f"}, slices.Collect(ops[2].References()))
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.text)
	}
	f.Add("dense<[1.0, 0x7FC00000]> : vector<[2] x f32>")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := mlirtext.ParseConstant(text); err == nil {
			_ = c.String()
		}
		mlirtext.Split(text)
		m, err := mlirtext.Parse("f.mlir", text)
		if err != nil {
			return
		}
		require.Equal(t, text, m.Clone().String())
		for op := range m.Ops() {
			_ = slices.Collect(op.References())
		}
		m.Normalize()
		_ = m.String()
	})
}

// BenchmarkParse reads each form at two sizes, whose speeds agree if parsing is linear.
func BenchmarkParse(b *testing.B) {
	forms := map[string]string{
		"generic": `  %%%d = "arith.addi"(%%%[2]d, %%%[2]d) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32`,
		"custom":  `  %%%d = tosa.add %%%[2]d, %%%[2]d : (tensor<3x1x3xf32>, tensor<3x1x3xf32>) -> tensor<3x1x3xf32>`,
	}
	for name, line := range forms {
		for _, ops := range []int{5_000, 50_000} {
			var text strings.Builder
			text.WriteString(`"builtin.module"() ({ ^bb0(%0: i32):`)
			for i := range ops {
				fmt.Fprintf(&text, "\n"+line, i+1, i)
			}
			text.WriteString("\n}) : () -> ()")
			b.Run(fmt.Sprintf("%s/%d", name, ops), func(b *testing.B) {
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					if _, err := mlirtext.Parse("", text.String()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
