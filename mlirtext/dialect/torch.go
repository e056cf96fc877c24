package dialect

import (
	"fmt"
	"slices"
	"strings"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/stablehlo"
)

// These facts are of the form that package torch gives a module, in which its tensors are builtin ones.
// Axes and sizes are operands. An op whose own are no constants keeps its shapes.
var torchOps = map[string]facts{
	"torch.vtensor.literal":    {traits: positional, constant: []string{"value"}},
	"torch.prim.ListConstruct": {tie: untied},

	aten("add.Tensor sub.Tensor mul.Tensor div.Tensor add.Scalar sub.Scalar mul.Scalar div.Scalar rsub.Scalar pow.Tensor_Scalar " +
		"maximum minimum where.self masked_fill.Scalar relu gelu silu sigmoid tanh exp log neg abs sqrt rsqrt erf sin cos clamp clone " +
		"to.dtype softmax.int _softmax log_softmax.int flip cumsum tril triu"): {tie: tieTrailing},
	aten("mm bmm matmul"): {tie: tieProduct},
	aten("linear"): {tie: func(s *Shapes, o *op) {
		input, result := o.Operands[0], o.Results[0]
		last := rankOf(input) - 1
		s.tieLists(input, dimsBut(input, last), result, dimsBut(result))
		s.tie(Dim{input, last}, Dim{o.Operands[1], 1})
		s.tie(Dim{result, last}, Dim{o.Operands[1], 0})
		s.tie(Dim{result, last}, Dim{o.Operands[2], 0})
	}},

	aten("unsqueeze squeeze squeeze.dim flatten.using_ints"): {tie: tieRuns, derive: deriveRuns, fits: holdsAsMany},
	aten("view reshape _unsafe_view"):                        {tie: tieRuns, derive: listingSizes(deriveRuns), fits: holdsAsMany},
	aten("expand broadcast_to"):                              {tie: tieTrailing, derive: listingSizes(nil)},
	aten("layer_norm native_layer_norm"): {tie: tieTrailing, derive: func(s *Shapes, o *op) bool {
		sizes := s.sizes(o.Operands[0])
		return !s.changed(o.Operands[0]) || s.setTorchInts(o, 1, sizes[max(0, len(sizes)-len(torchInts(o.Operands[1]))):]...)
	}},

	aten("t"):       {tie: tieLetters("ab", "ba")},
	aten("permute"): byAxes(1, func(s *Shapes, o *op, axes []int) { s.tiePermuted(o.Operands[0], o.Results[0], axes) }, nil),
	aten("transpose.int"): byAxes(2, func(s *Shapes, o *op, axes []int) {
		order := dimsBut(o.Operands[0])
		order[axes[0]], order[axes[1]] = axes[1], axes[0]
		s.tiePermuted(o.Operands[0], o.Results[0], order)
	}, nil),
	aten("sum.dim_IntList mean.dim amax amin max.dim min.dim argmax argmin"): byAxes(1, func(s *Shapes, o *op, axes []int) {
		for _, result := range o.Results {
			s.tieReduced(o.Operands[0], result, axes)
		}
	}, nil),
	aten("cat"): byAxes(1, func(s *Shapes, o *op, axes []int) { s.tieJoined(itemsOf(o.Operands[0]), axes[0], o.Results[0]) },
		func(s *Shapes, o *op, axis int) bool {
			return s.deriveJoined(itemsOf(o.Operands[0]), axis, o.Results[0])
		}),

	aten("slice.Tensor"): byAxes(1, func(s *Shapes, o *op, _ []int) { tieWhole(s, o) }, deriveTorchSlice),
	aten("select.int"): byAxes(1, func(s *Shapes, o *op, axes []int) { s.tieReduced(o.Operands[0], o.Results[0], axes) },
		func(s *Shapes, o *op, axis int) bool {
			index, size := torchInts(o.Operands[2]), s.sizes(o.Operands[0])[axis]
			return size == s.Size(Dim{o.Operands[0], axis}) || len(index) == 1 && s.setTorchInts(o, 2, max(min(index[0], size-1), -size))
		}),
	aten("index_select"): byAxes(1, func(s *Shapes, o *op, axes []int) {
		s.tieTaken(o.Operands[0], axes[0], o.Operands[2], o.Results[0])
	},
		func(s *Shapes, o *op, axis int) bool {
			s.confineIndices(o.Operands[2], Dim{o.Operands[0], axis})
			return true
		}),
	aten("embedding"): taking(func(*op) int { return 0 }),

	aten("convolution conv2d"): {tie: tieChannels, derive: func(s *Shapes, o *op) bool {
		list := func(i int) []int { return torchInts(o.Operands[i]) }
		return s.slide(o, s.sizes(o.Operands[1])[2:], list(3), slices.Repeat(list(4), 2), list(5))
	}},
	aten("max_pool2d"): {tie: tieLetters("nc..", "nc.."), derive: func(s *Shapes, o *op) bool {
		list := func(i int) []int { return torchInts(o.Operands[i]) }
		return s.slide(o, list(1), list(2), slices.Repeat(list(3), 2), list(4))
	}},
}

func prefixed(prefix, names string) string {
	return prefix + strings.Join(strings.Fields(names), " "+prefix)
}

func aten(names string) string { return prefixed("torch.aten.", names) }

func isTorchList(v *value) bool { return v.Def != nil && v.Def.Name == "torch.prim.ListConstruct" }

// itemsOf returns those of a list, and any other value alone.
func itemsOf(v *value) []*value {
	if isTorchList(v) {
		return v.Def.Operands
	}
	return []*value{v}
}

// torchInts returns the numbers of some constant integers or lists of them, or nil.
func torchInts(values ...*value) (ints []int) {
	for _, v := range values {
		for _, item := range itemsOf(v) {
			if item.Def == nil || item.Def.Name != "torch.constant.int" {
				return nil
			}
			ints = append(ints, intsAttr(item.Def, "value")...)
		}
	}
	return ints
}

// setTorchInts gives an op new constants for an integer or a list, which others may share. It reports false if that is no constant.
func (s *Shapes) setTorchInts(o *op, operand int, ints ...int) bool {
	old := o.Operands[operand]
	if was := torchInts(old); was == nil || slices.Equal(was, ints) {
		return was != nil
	}
	add := func(made *op) *value {
		s.copies = append(s.copies, constantCopy{made, o})
		return made.Results[0]
	}
	var items []*value
	for _, n := range ints {
		items = append(items, add(mlirtext.NewOp("torch.constant.int", nil, "!torch.int").SetAttr("value", fmt.Sprint(n, " : i64"))))
	}
	if isTorchList(old) {
		items = []*value{add(mlirtext.NewOp(old.Def.Name, items, old.Type))}
	}
	o.Operands[operand] = items[0]
	return true
}

// listingSizes is for an op whose second operand lists the sizes of its result.
func listingSizes(derive func(*Shapes, *op) bool) func(*Shapes, *op) bool {
	return func(s *Shapes, o *op) bool {
		return (derive == nil || derive(s, o)) && (!s.changed(o.Results[0]) || s.setTorchInts(o, 1, s.sizes(o.Results[0])...))
	}
}

// fromFront returns some axes of an op's first tensor, of which the negative ones count from the back. It is nil if one is no axis.
func fromFront(o *op, axes []int) (positive []int) {
	rank := rankOf(itemsOf(o.Operands[0])[0])
	for _, axis := range axes {
		if axis < -rank || axis >= rank {
			return nil
		}
		positive = append(positive, (axis+rank)%rank)
	}
	return positive
}

// withAxes returns the facts of an op that works along some axes, and keeps its shapes if those are not known. Derive may be nil.
func withAxes(read func(*op) []int, tie func(s *Shapes, o *op, axes []int), derive func(s *Shapes, o *op, first int) bool) facts {
	known := facts{tie: func(s *Shapes, o *op) {
		if axes := fromFront(o, read(o)); axes != nil {
			tie(s, o, axes)
		} else {
			frozen(s, o)
		}
	}}
	if derive != nil {
		known.derive = func(s *Shapes, o *op) bool {
			axes := fromFront(o, read(o))
			return axes == nil || derive(s, o, axes[0])
		}
	}
	return known
}

// byAxes is [withAxes] for an op that has them in a number of operands after its first.
func byAxes(operands int, tie func(*Shapes, *op, []int), derive func(*Shapes, *op, int) bool) facts {
	return withAxes(func(o *op) []int { return torchInts(o.Operands[1 : 1+operands]...) }, tie, derive)
}

// taking is for an op whose operands are a table and indices into one of its dimensions.
func taking(axis func(*op) int) facts {
	return withAxes(func(o *op) []int { return []int{axis(o)} },
		func(s *Shapes, o *op, axes []int) { s.tieTaken(o.Operands[0], axes[0], o.Operands[1], o.Results[0]) },
		func(s *Shapes, o *op, axis int) bool {
			s.confineIndices(o.Operands[1], Dim{o.Operands[0], axis})
			return true
		})
}

// fitBounds is [Shapes.fitStrided] for the bounds of a slice as Python has them.
func (s *Shapes) fitBounds(o *op, axis, start, step int) (newStart, end int, ok bool) {
	whole, part := Dim{o.Operands[0], axis}, Dim{o.Results[0], axis}
	if step < 1 {
		return 0, 0, false
	}
	if start < 0 {
		start += s.Size(whole)
	}
	start, ok = s.fitStrided(whole, part, start, step)
	return start, start + (s.sizes(part.Value)[axis]-1)*step + 1, ok
}

func deriveTorchSlice(s *Shapes, o *op, axis int) bool {
	if !s.changed(o.Operands[0]) && !s.changed(o.Results[0]) {
		return true
	}
	bounds := torchInts(o.Operands[2], o.Operands[4])
	if bounds == nil {
		return false
	}
	start, end, ok := s.fitBounds(o, axis, bounds[0], bounds[1])
	return ok && s.setTorchInts(o, 2, start) && s.setTorchInts(o, 3, end)
}

// tieChannels is for a convolution of an input, a kernel and perhaps a bias, whose channels come before the spatial dimensions.
func tieChannels(s *Shapes, o *op) {
	input, kernel, result := o.Operands[0], o.Operands[1], o.Results[0]
	if s.Size(Dim{input, 1}) != s.Size(Dim{kernel, 1}) { // it has groups
		s.pinned = append(s.pinned, kernel)
	}
	s.tie(Dim{input, 0}, Dim{result, 0})
	s.tie(Dim{input, 1}, Dim{kernel, 1})
	s.tie(Dim{kernel, 0}, Dim{result, 1})
	for _, bias := range o.Operands[2:min(3, len(o.Operands))] {
		s.tie(Dim{bias, 0}, Dim{result, 1})
	}
}

// slide works out the spatial sizes for such an op or a pooling. Padding has all that comes before, and then all that comes after.
func (s *Shapes) slide(o *op, window, strides, padding, dilations []int) bool {
	input, rank := s.sizes(o.Operands[0]), len(window)
	if rank == 0 || len(input) != 2+rank || len(strides) != rank || len(padding) != 2*rank || len(dilations) != rank {
		return !s.changed(o.Operands[0]) && !s.changed(o.Results[0])
	}
	for i, size := range window {
		w := stablehlo.Window{
			Size:         size,
			Stride:       strides[i],
			Low:          padding[i],
			High:         padding[rank+i],
			BaseDilation: 1,
			Dilation:     dilations[i],
		}
		if !s.follow(o.Results[0], 2+i, w.Places(input[2+i])) {
			return false
		}
	}
	return true
}
