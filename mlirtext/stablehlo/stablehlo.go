// Package stablehlo reads the attributes that say which dimension of a StableHLO op is which. It is no library API, and may change.
package stablehlo

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// Field returns the numbers of one field of an attribute such as #stablehlo.gather<offset_dims = [1], index_vector_dim = 1>.
// A field that is left out has none.
func Field(attr, name string) []int {
	_, fields, _ := strings.Cut(strings.TrimSuffix(attr, ">"), "<")
	for _, field := range mlirtext.Split(fields) {
		if key, value, _ := strings.Cut(field, " = "); key == name {
			ints, _ := mlirtext.Ints(value)
			return ints
		}
	}
	return nil
}

// Others returns the dimensions of a rank that are in none of some lists.
func Others(rank int, lists ...[]int) []int {
	others := []int{}
	for dim := range rank {
		if !slices.Contains(slices.Concat(lists...), dim) {
			others = append(others, dim)
		}
	}
	return others
}

// Factor is the dimensions of one operand of a dot_general. The result has the batch, and then the free ones of each operand.
type Factor struct{ Batch, Contracted, Free []int }

// Factors reads a dot_general.
func Factors(op *mlirtext.Op) (factors [2]Factor) {
	for i, side := range []string{"lhs", "rhs"} {
		shape, _ := op.Operands[i].Type.Shaped()
		batch := Field(op.Attr("dot_dimension_numbers"), side+"_batching_dimensions")
		contracted := Field(op.Attr("dot_dimension_numbers"), side+"_contracting_dimensions")
		factors[i] = Factor{batch, contracted, Others(len(shape.Dims), batch, contracted)}
	}
	return factors
}

// Layout is the dimensions of one value of a convolution. For the kernel, Outer is that of the output features and Inner that of the
// input's. For the others, Outer is the batch and Inner the features.
type Layout struct {
	Outer, Inner int
	Spatial      []int
}

var bracketed = regexp.MustCompile(`\[([^\]]*)\]`)

// Layouts reads a convolution's [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]. It reports false for any other spelling.
func Layouts(op *mlirtext.Op) (layouts [3]Layout, ok bool) {
	lists := bracketed.FindAllStringSubmatch(op.Attr("dimension_numbers"), -1)
	if len(lists) != len(layouts) {
		return layouts, false
	}
	for i, list := range lists {
		names := strings.Split(list[1], ", ")
		l := Layout{
			Outer: max(slices.Index(names, "b"), slices.Index(names, "o")),
			Inner: max(slices.Index(names, "f"), slices.Index(names, "i")),
		}
		for spatial := range len(names) - 2 {
			l.Spatial = append(l.Spatial, slices.Index(names, strconv.Itoa(spatial)))
		}
		if min(l.Outer, l.Inner) < 0 || slices.Contains(l.Spatial, -1) {
			return layouts, false
		}
		layouts[i] = l
	}
	return layouts, true
}

// Window is how a convolution or a reduce_window slides along one dimension.
type Window struct{ Size, Stride, Low, High, BaseDilation, Dilation int }

// Windows reads the op's attributes, given the window's sizes.
func Windows(op *mlirtext.Op, sizes []int) []Window {
	entry := func(i int, names ...string) int {
		for _, name := range names {
			if ints, _ := mlirtext.Ints(op.Attr(name)); i < len(ints) {
				return ints[i]
			}
		}
		return 1
	}
	padding := func(i int) int {
		c, err := mlirtext.ParseConstant(op.Attr("padding"))
		scalar, _ := c.Type.Element().Scalar()
		if elements := c.Elements(); err == nil && len(elements) > 0 {
			return int(scalar.ToInt(elements[i%len(elements)]))
		}
		return 0
	}
	windows := make([]Window, len(sizes))
	for i, size := range sizes {
		windows[i] = Window{
			Size: size, Stride: entry(i, "window_strides"), Low: padding(2 * i), High: padding(2*i + 1),
			BaseDilation: entry(i, "lhs_dilation", "base_dilations"), Dilation: entry(i, "rhs_dilation", "window_dilations"),
		}
	}
	return windows
}

// Places returns in how many places the window fits along an input of some size.
func (w Window) Places(input int) int {
	room := w.Low + max(0, (input-1)*w.BaseDilation+1) + w.High - ((w.Size-1)*w.Dilation + 1)
	if room < 0 {
		return 0
	}
	return room/w.Stride + 1
}

// Source returns the index in an input of some size that an offset in the window at a place falls on. It reports false for padding.
func (w Window) Source(place, offset, input int) (int, bool) {
	at := place*w.Stride + offset*w.Dilation - w.Low
	return at / w.BaseDilation, at >= 0 && at%w.BaseDilation == 0 && at/w.BaseDilation < input
}
