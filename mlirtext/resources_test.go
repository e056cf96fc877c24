package mlirtext_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/mlirtext"
)

func holding(attr string) string { return `"a.b"() {v = ` + attr + "} : () -> ()\n" }

func sectionOf(blobs string) string {
	return "\n{-#\n  dialect_resources: {\n    builtin: {\n      " + blobs + "\n    }\n  }\n#-}\n"
}

func normalized(t *testing.T, text string) *mlirtext.Module {
	t.Helper()
	m, err := mlirtext.Parse("", text)
	require.NoError(t, err)
	m.Normalize()
	return m
}

func TestAResourceGoesWithItsOp(t *testing.T) {
	first := holding("dense_resource<a> : tensor<2xi8>")
	second := holding(`[dense_resource<"b c"> : tensor<1xi8>]`)
	m := normalized(t, first+second+sectionOf(`unused: "0x0100000007", "b c": "0x0100000003", a: "0x040000000102"`))
	assert.Empty(t, m.Definitions)
	assert.Equal(t, m.String(), normalized(t, m.String()).String())

	other := &mlirtext.Module{Body: &mlirtext.Block{}}
	other.Body.Append(m.Body.Ops[1])
	assert.Equal(t, second+sectionOf(`"b c": "0x0100000003"`), other.String())
	m.Body.Ops = m.Body.Ops[:1]
	assert.Equal(t, first+sectionOf(`a: "0x040000000102"`), m.String())
}

func TestAChangedCopyOfAResourceGetsItsOwnName(t *testing.T) {
	op := holding("dense_resource<a> : tensor<2xi8>")
	m := normalized(t, op+op+sectionOf(`a: "0x400000000102"`))
	c, err := mlirtext.ParseConstant(m.Body.Ops[1].Attr("v"))
	require.NoError(t, err)
	assert.Equal(t, "dense<[1, 2]> : tensor<2xi8>", c.Dense().String())
	c.Data = []byte{9}
	m.Body.Ops[1].SetAttr("v", c.String())
	assert.Equal(t,
		op+holding("dense_resource<a_1> : tensor<2xi8>")+sectionOf("a: \"0x400000000102\",\n      a_1: \"0x400000000909\""), m.String())
}

func TestResourcesThatCannotBeRead(t *testing.T) {
	m := normalized(t, holding("dense_resource<__elided__> : tensor<2xi8>")+holding("dense_resource<short> : tensor<2xi8>")+
		sectionOf(`short: "0x0100000001"`))
	c, err := mlirtext.ParseConstant(m.Body.Ops[0].Attr("v"))
	require.ErrorIs(t, err, mlirtext.ErrNoData)
	assert.Equal(t, m.Body.Ops[0].Attr("v"), c.String())
	_, err = mlirtext.ParseConstant(m.Body.Ops[1].Attr("v"))
	assert.EqualError(t, err, "the data of dense_resource<short> does not fit tensor<2xi8>")
}

func TestOtherResourcesStay(t *testing.T) {
	text := normalized(t, holding("1")+`{-# dialect_resources: { builtin: { a: "0x01000000" }, test: { b: "0x02000000" } }, external_resources: { x: { y: true } } #-}`).String()
	assert.Contains(t, text, `{-# dialect_resources: { test: { b: "0x02000000" } }, external_resources: { x: { y: true } } #-}`)
}

func TestDetachKeepsProgramsApart(t *testing.T) {
	op := "// {-# dense_resource<w>\n" + holding(`["dense_resource<w>", dense_resource<w> : tensor<1xi8>]`)
	var resources mlirtext.Resources
	first := resources.Detach(op + sectionOf(`w: "0x0100000001"`))
	second := resources.Detach(op + sectionOf(`w: "0x0100000002"`))
	assert.Equal(t, op+sectionOf(`w: "0x0100000001"`), resources.Attach(first))
	assert.Equal(t, "// {-# dense_resource<w>\n"+holding(`["dense_resource<w>", dense_resource<w_1> : tensor<1xi8>]`)+
		sectionOf(`w_1: "0x0100000002"`), resources.Attach(second))
}
