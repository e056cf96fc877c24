package eval

import "slices"

// The ops of linalg that change the layout of a tensor. Before MLIR 21 they are tensor's.
var linalgLayoutOps = table{
	"linalg.pack tensor.pack":     pack,
	"linalg.unpack tensor.unpack": unpack,
}

// tiling is how a packed tensor holds a plain one: the tiles, in some order, and then the elements of a tile.
type tiling struct {
	dims, tiles, order []int
}

func tilingOf(n *node, firstTile int, plain, packed []int) tiling {
	t := tiling{n.ints("inner_dims_pos"), n.mixed("static_inner_tiles", &firstTile, asSize), n.ints("outer_dims_perm")}
	if len(t.order) == 0 {
		t.order = upTo(len(plain))
	}
	outer := slices.Clone(plain)
	for i, dim := range t.dims {
		if t.tiles[i] <= 0 {
			n.fail(Size, "has the tile size %d, but a tile size must be positive", t.tiles[i])
		}
		outer[dim] = int(ceilDiv(int64(plain[dim]), int64(t.tiles[i])))
	}
	needed := append(pick(outer, t.order), t.tiles...)
	for i, size := range packed {
		if size < needed[i] || size > needed[i] && i >= len(plain) {
			n.fail(Size, "has the sizes %s for tiles that need %s, but they must agree", list(packed), list(needed))
		}
	}
	return t
}

// packedIndex returns where an element of the plain tensor lies.
func (t tiling) packedIndex(plain []int) []int {
	outer, inner := slices.Clone(plain), make([]int, len(t.dims))
	for i, dim := range t.dims {
		outer[dim], inner[i] = plain[dim]/t.tiles[i], plain[dim]%t.tiles[i]
	}
	return append(pick(outer, t.order), inner...)
}

func pack(n *node) {
	if len(n.results) == 0 {
		n.cannotFollow("%s is not followed on memrefs", n.Name)
	}
	source, shape := n.arg(0).array, n.arg(1).shape
	padding, padded := n.segment(2)
	t := tilingOf(n, padding+padded, source.shape, shape)
	result := n.m.newArray(shape, 1)
	if padded > 0 {
		result = n.filled(shape, n.arg(padding).cell)
	} else if count(shape) != count(source.shape) {
		n.fail(Size, "packs the sizes %s into %s, but without a padding value the tiles must divide them", list(source.shape), list(shape))
	}
	n.m.spend(2 * len(source.cells))
	for index := range positions(source.shape) {
		result.cells[result.place(t.packedIndex(index))] = source.at(index...)
	}
	n.setShaped(result)
}

func unpack(n *node) {
	if len(n.results) == 0 {
		n.cannotFollow("%s is not followed on memrefs", n.Name)
	}
	source, shape := n.arg(0).array, n.arg(1).shape
	t := tilingOf(n, 2, shape, source.shape)
	n.m.spend(2 * count(shape))
	n.setBuilt(shape, func(index []int) cell { return source.at(t.packedIndex(index)...) })
}
