package eval

import "slices"

// The ops of TOSA that only move elements.
var tosaLayoutOps = table{
	"tosa.concat": func(n *node) { n.setJoined(n.int("axis")) },
	"tosa.reshape": func(n *node) {
		shape := slices.Clone(listed(n, 1, "new_shape"))
		if i := slices.Index(shape, -1); i >= 0 {
			shape[i] = count(n.arg(0).shape) / max(count(shape), 1) // a count leaves -1 out
		}
		checkReshape(n, shape)
		n.setShaped(n.arg(0).reshaped(shape))
	},
	"tosa.transpose": func(n *node) { n.setTransposed(n.arg(0).array, listed(n, 1, "perms")) },
	"tosa.reverse": func(n *node) {
		view, axis := *n.arg(0).array, n.int("axis")
		view.strides, view.offset = slices.Clone(view.strides), (view.shape[axis]-1)*view.strides[axis]
		view.strides[axis] *= -1
		n.setShaped(n.gathered(&view))
	},
	"tosa.slice": func(n *node) {
		source := n.arg(0).array
		start := listed(n, 1, "start")
		sizes := slices.Clone(listed(n, 2, "size"))
		for i := range sizes {
			if sizes[i] == -1 {
				sizes[i] = source.shape[i] - start[i]
			}
		}
		n.setShaped(n.gathered(n.slice(source, start, sizes, repeated(1, len(sizes)))))
	},
	"tosa.tile": func(n *node) {
		source, shape := n.arg(0).array, slices.Clone(listed(n, 1, "multiples"))
		if slices.Contains(shape, -1) {
			n.cannotFollow("tosa.tile is not followed with a dynamic multiple")
		}
		inner := make([]int, len(shape))
		for i := range shape {
			shape[i] *= source.shape[i]
		}
		n.setBuilt(shape, func(index []int) cell {
			for i, at := range index {
				inner[i] = at % source.shape[i]
			}
			return source.at(inner...)
		})
	},
	"tosa.pad": padTosa, "tosa.gather": gatherTosa, "tosa.scatter": scatterTosa,
}

// listed returns integers that are an attribute in some releases and an operand in others.
func listed(n *node, operand int, name string) []int {
	if n.HasAttr(name) {
		return n.ints(name)
	}
	t := n.typeOf(operand)
	return n.definedInts(n.arg(operand).array, t, asSize)
}

func padTosa(n *node) {
	var low, high []int
	for pair := range slices.Chunk(listed(n, 1, "padding"), 2) {
		low = append(low, pair[0])
		high = append(high, pair[1])
		if min(pair[0], pair[1]) < 0 {
			n.fail(Size, "pads by %s, but the TOSA specification makes a negative amount an error", list(pair))
		}
	}
	var padding cell
	if len(n.operands) > 2 {
		padding = n.arg(2).cells[0]
	} else if zero := parameter(n, 2, "input_zp"); !n.to.Float {
		padding.bits = uint64(zero) & n.to.mask()
	}
	n.setPadded(low, high, func([]int) cell { return padding })
}

// row returns the index that a gather or a scatter has for a batch and a place.
func row(n *node, batch, at int) int {
	t := n.typeOf(1)
	k, rows := int(t.signed(n.defined(n.arg(1).at(batch, at), asIndex).bits)), n.arg(0).shape[1]
	if k < 0 || k >= rows {
		n.fail(OutOfBounds, "has the index %d for %d rows"+required, k, rows)
	}
	return k
}

func gatherTosa(n *node) {
	values := n.arg(0).array
	n.setBuilt([]int{values.shape[0], n.arg(1).shape[1], values.shape[2]}, func(i []int) cell {
		return values.at(i[0], row(n, i[0], i[1]), i[2])
	})
}

func scatterTosa(n *node) {
	result := n.m.copyOf(n.arg(0).array)
	updates := n.arg(2).array
	written := map[int]bool{}
	for i := range positions(updates.shape) {
		k := row(n, i[0], i[1])
		place := result.place([]int{i[0], k, i[2]})
		if written[place] {
			n.fail(Race, "has the index %d twice"+required, k)
		}
		written[place], result.cells[place] = true, updates.at(i...)
	}
	n.setShaped(result)
}
