package eval_test

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// ending is the body of a program, and what it prints, the op at fault, or why it cannot be followed.
type ending struct{ body, want string }

func assertEndings(t *testing.T, opts eval.Options, cases []ending) {
	t.Helper()
	var programs []string
	for _, c := range cases {
		programs = append(programs, program(c.body))
	}
	for i, result := range runAll(t, 22, opts, programs...) {
		got := cmp.Or(result.Reason, strings.TrimSpace(result.Output))
		if result.Fault != nil {
			got = result.Fault.Op.Name
		}
		assert.Equal(t, cases[i].want, got, cases[i].body)
	}
}

// applied prints what an op in generic form makes of constants, such as "-7 : i32".
func applied(op, result string, operands ...string) string {
	var text strings.Builder
	var names, types []string
	for i, operand := range operands {
		_, typ, _ := strings.Cut(operand, " : ")
		names, types = append(names, "%x"+strconv.Itoa(i)), append(types, typ)
		fmt.Fprintf(&text, "%s = arith.constant %s\n", names[i], operand)
	}
	name, properties, _ := strings.Cut(op, " ")
	fmt.Fprintf(&text, "%%r = %q(%s) %s : (%s) -> %s\n", name, strings.Join(names, ", "), properties, strings.Join(types, ", "), result)
	return text.String() + "vector.print %r : " + result
}

const least32, most32 = "-2147483648 : i32", "2147483647 : i32"

func TestSPIRVFollowsItsSpecification(t *testing.T) {
	const nan = "0x7FC00000 : f32"
	assertEndings(t, eval.Options{}, []ending{
		{applied("spirv.SRem", "i32", "-7 : i32", "3 : i32"), "-1"},
		{applied("spirv.SMod", "i32", "-7 : i32", "3 : i32"), "2"},
		{applied("spirv.UMod", "i32", "-7 : i32", "5 : i32"), "4"},
		{applied("spirv.SDiv", "i32", least32, "-1 : i32"), "spirv.SDiv"},
		{applied("spirv.UDiv", "i32", "1 : i32", "0 : i32"), "spirv.UDiv"},
		{applied("spirv.IAdd", "i32", most32, "1 : i32"), "-2147483648"},
		{applied("spirv.GL.SAbs", "i32", least32), "-2147483648"},
		{applied("spirv.ShiftRightArithmetic", "i32", "-8 : i32", "1 : i32"), "-4"},
		{applied("spirv.ShiftLeftLogical", "i32", "1 : i32", "32 : i32"), "spirv.ShiftLeftLogical"},
		{applied("spirv.BitReverse", "i16", "1 : i16"), "-32768"},
		{applied("spirv.GL.FindUMsb", "i32", "0 : i32"), "-1"},
		{applied("spirv.GL.SClamp", "i32", "-9 : i32", "-2 : i32", "5 : i32"), "-2"},
		{applied("spirv.UConvert", "i32", "-1 : i8"), "255"},
		{applied("spirv.ConvertUToF", "f32", "-1 : i8"), "255"},
		{applied("spirv.ConvertFToS", "i8", "300.0 : f32"), "spirv.ConvertFToS"},
		{applied("spirv.ULessThan", "i1", "-1 : i32", "1 : i32"), "0"},
		{applied("spirv.FUnordLessThan", "i1", nan, "1.0 : f32"), "1"},
		{applied("spirv.FOrdNotEqual", "i1", nan, "1.0 : f32"), "0"},
		{applied("spirv.Bitcast", "vector<2xi16>", "65538 : i32"), "( 2, 1 )"},
		{applied("spirv.Dot", "f32", "dense<[1.0, 2.0]> : vector<2xf32>", "dense<[3.0, 4.0]> : vector<2xf32>"), "11"},
		{applied("spirv.VectorShuffle {components = [3 : i32, 0 : i32]}", "vector<2xi32>",
			"dense<[1, 2]> : vector<2xi32>", "dense<[3, 4]> : vector<2xi32>"), "( 4, 1 )"},
		{`%pair = spirv.IAddCarry %im1, %i2 : !spirv.struct<(i32, i32)>
			%carry = spirv.CompositeExtract %pair[1 : i32] : !spirv.struct<(i32, i32)>
			vector.print %carry : i32`, "1"},
		{`%sum = spirv.Variable : !spirv.ptr<i32, Function>
			%unset = spirv.Load "Function" %sum : i32
			vector.print %unset : i32`, "spirv.Variable"},
		{`%sum = spirv.Variable : !spirv.ptr<i32, Function>
			spirv.Store "Function" %sum, %i0 : i32
			spirv.mlir.loop {
				spirv.Branch ^header(%i0 : i32)
			^header(%k: i32):
				%more = spirv.SLessThan %k, %i4 : i32
				spirv.BranchConditional %more, ^body, ^merge
			^body:
				%old = spirv.Load "Function" %sum : i32
				%new = spirv.IAdd %old, %k : i32
				spirv.Store "Function" %sum, %new : i32
				%next = spirv.IAdd %k, %i1 : i32
				spirv.Branch ^header(%next : i32)
			^merge:
				spirv.mlir.merge
			}
			%total = spirv.Load "Function" %sum : i32
			vector.print %total : i32`, "6"},
	})
}

func TestEmitCFollowsC(t *testing.T) {
	assertEndings(t, eval.Options{}, []ending{
		{applied("emitc.add", "i32", most32, "1 : i32"), "emitc.add"},
		{applied("emitc.add", "i8", "127 : i8", "1 : i8"), "-128"}, // computed as an int
		{applied("emitc.unary_minus", "i32", least32), "emitc.unary_minus"},
		{applied("emitc.rem", "i32", "-7 : i32", "3 : i32"), "-1"},
		{applied("emitc.div", "i32", "1 : i32", "0 : i32"), "emitc.div"},
		{applied("emitc.bitwise_left_shift", "i8", "1 : i8", "9 : i8"), "0"},
		{applied("emitc.bitwise_left_shift", "i32", "1 : i32", "32 : i32"), "emitc.bitwise_left_shift"},
		{applied("emitc.cast", "f32", "1 : i1"), "1"},
		{applied("emitc.cast", "i1", "2 : i32"), "1"},
		{applied("emitc.cast", "i1", "0.5 : f32"), "1"},
		{applied("emitc.cast", "i8", "300.0 : f32"), "emitc.cast"},
		{applied("emitc.cmp {predicate = 2 : i64}", "i1", "-1 : i32", "1 : index"), "0"}, // as a size_t
		{applied("emitc.cmp {predicate = 1 : i64}", "i1", "0x7FC00000 : f32", "1.0 : f32"), "1"},
		{applied(`emitc.call_opaque {callee = "floorf"}`, "f32", "-1.5 : f32"), "-2"},
		{applied(`emitc.call_opaque {callee = "rand"}`, "i32"), `there are no rules for the function "rand"`},
		{`%wide = emitc.cast %im1 : i32 to ui16
			%square = emitc.mul %wide, %wide : (ui16, ui16) -> ui16
			%r = emitc.cast %square : ui16 to i32
			vector.print %r : i32`, "emitc.mul"}, // two unsigned shorts overflow an int
		{`%no = arith.constant false
			%bad = emitc.div %i1, %i0 : (i32, i32) -> i32
			%r = emitc.conditional %no, %bad, %i5 : i32
			vector.print %r : i32`, "5"},
		{`%sum = "emitc.variable"() <{value = 1 : i32}> : () -> !emitc.lvalue<i32>
			emitc.for %k = %i0 to %i4 step %i1 : i32 {
				%old = emitc.load %sum : <i32>
				%new = emitc.add %old, %k : (i32, i32) -> i32
				emitc.assign %new : i32 to %sum : <i32>
			}
			%total = emitc.load %sum : <i32>
			vector.print %total : i32`, "7"},
		{`%row = "emitc.variable"() <{value = #emitc.opaque<"">}> : () -> !emitc.array<2xi32>
			%place = emitc.subscript %row[%c2] : (!emitc.array<2xi32>, index) -> !emitc.lvalue<i32>
			emitc.assign %i1 : i32 to %place : <i32>`, "emitc.subscript"},
	})
}

func TestACastThatAConversionLeavesKeepsTheBits(t *testing.T) {
	const cast = "builtin.unrealized_conversion_cast"
	assertEndings(t, eval.Options{}, []ending{
		{applied(cast, "i64", "-3 : index"), "-3"},
		{applied(cast, "f32", "dense<2.5> : vector<1xf32>"), "2.5"},
		{applied(cast, "i32", "-3 : i8"), cast + " from i8 to i32 is not followed"},
	})
}

func TestAHoistedOpIsOnlyAtFaultIfItsResultIsUsed(t *testing.T) {
	const outside = "%t = arith.constant dense<1> : tensor<2xi32>\n%x = tensor.extract %t[%c2] : tensor<2xi32>\n"
	assertEndings(t, eval.Options{Speculation: true}, []ending{
		{outside + "vector.print %i1 : i32", "1"},
		{outside + "vector.print %x : i32", "tensor.extract"},
		{"%x = arith.divsi %i1, %i0 : i32", "arith.divsi"},
		{"%m = memref.alloc() : memref<2xi32>\n%x = memref.load %m[%c2] : memref<2xi32>", "memref.load"},
	})
}
