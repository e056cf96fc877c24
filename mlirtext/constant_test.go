package mlirtext_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/mlirtext"
)

func TestShapedTypes(t *testing.T) {
	for text, want := range map[mlirtext.Type]mlirtext.Shaped{
		"tensor<0xf32>":                        {Kind: "tensor", Dims: []int{0}, Element: "f32"},
		"tensor<0x1xf32>":                      {Kind: "tensor", Dims: []int{0, 1}, Element: "f32"},
		"tensor<2 x ? x f32>":                  {Kind: "tensor", Dims: []int{2, mlirtext.Dynamic}, Element: "f32"},
		"memref<*xindex>":                      {Kind: "memref", Unranked: true, Element: "index"},
		"vector<2x[4]xi1>":                     {Kind: "vector", Dims: []int{2, 4}, Scalable: []bool{false, true}, Element: "i1"},
		"memref<vector<2xi8>, strided<[]>, 1>": {Kind: "memref", Element: "vector<2xi8>", Extra: "strided<[]>, 1"},
	} {
		got, ok := text.Shaped()
		require.True(t, ok, text)
		assert.Equal(t, want, got)
		assert.Equal(t, strings.ReplaceAll(string(text), " x ", "x"), string(got.Type()))
	}
}

func TestConstantsAreRespelled(t *testing.T) {
	for text, want := range map[string]string{
		"255 : i8":                                "-1 : i8",
		"255 : ui8":                               "255 : ui8",
		"1 : i1":                                  "true",
		"16777217.0 : f32":                        "1.6777216e+07 : f32",
		"-0.0 : bf16":                             "-0.0 : bf16",
		"65520.0 : f16":                           "0x7C00 : f16",
		"0x7FC00001 : f32":                        "0x7FC00001 : f32",
		"-18446744073709551617 : i128":            "-18446744073709551617 : i128",
		"dense<[3, 3]> : vector<2xi8>":            "dense<3> : vector<2xi8>",
		`dense<"0x05"> : tensor<3xi1>`:            "dense<[true, false, true]> : tensor<3xi1>",
		`dense<"0x01000200"> : tensor<2x1xi16>`:   "dense<[[1], [2]]> : tensor<2x1xi16>",
		"dense<(1.0,2.0)> : tensor<complex<f32>>": "dense<(1.0,2.0)> : tensor<complex<f32>>",
		"dense<> : tensor<0xf32>":                 "dense<> : tensor<0xf32>",
	} {
		c, err := mlirtext.ParseConstant(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, c.String())
	}
	for _, text := range []string{"dense<[1, 2]> : tensor<3xi8>", `"a" : i8`, "dense_resource<b> : tensor<1xi8>", "1.5 : f80"} {
		_, err := mlirtext.ParseConstant(text)
		assert.Error(t, err, text)
	}
}

// Random bits must come back the same from mlir-opt, however it chooses to spell them.
func TestConstantsSurviveMLIR(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a toolchain")
	}
	random := rand.New(rand.NewPCG(1, 2))
	var program strings.Builder
	var sent []mlirtext.Constant
	for _, element := range []mlirtext.Type{"i1", "i7", "i16", "ui32", "index", "i128", "f8E5M2", "f16", "bf16", "f32", "f64"} {
		for _, count := range []int{7, 90, 203} {
			scalar, _ := element.Scalar()
			c := mlirtext.Constant{Type: mlirtext.Shaped{Kind: "tensor", Dims: []int{1, count}, Element: element}.Type()}
			for range count {
				value, err := scalar.Parse(fmt.Sprintf("0x%X%016X", random.Uint64(), random.Uint64()))
				require.NoError(t, err)
				c.Data = append(c.Data, value...)
			}
			sent = append(sent, c)
			fmt.Fprintf(&program, "\"x.c\"() {v = %s} : () -> ()\n", c)
		}
	}
	for _, release := range []int{19, 22} {
		back := parse(t, examples.Opt(t, release, program.String(), "--allow-unregistered-dialect", "--mlir-print-op-generic"))
		for i, op := range back.Top().Ops {
			c, err := mlirtext.ParseConstant(op.Attr("v"))
			require.NoError(t, err)
			assert.Equal(t, sent[i].String(), c.String())
		}
	}
}
