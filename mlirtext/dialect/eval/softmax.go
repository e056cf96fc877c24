package eval

import "slices"

var exponential = libraryOp("exp")

// softmax takes the steps into which linalg decomposes it.
func softmax(n *node) {
	source, dim := n.snapshot(n.arg(0).array, n.from), n.int("dimension")
	result := n.m.newArray(source.shape, 1)
	rows := slices.Clone(source.shape)
	rows[dim] = min(rows[dim], 1)
	row := make([]cell, source.shape[dim])
	for start := range positions(rows) {
		place := func(i int) int { return source.place(start) + i*source.strides[dim] }
		for i := range row {
			row[i] = source.cells[place(i)]
		}
		n.m.spend(8 * len(row))
		greatest := fold(n, row, maximum)
		for i, x := range row {
			row[i] = exponential(n, subtractFloats(n, x, greatest, cell{}), cell{}, cell{})
		}
		var total cell
		n.inAnyOrder(func() { total = fold(n, row, addFloats) })
		for i, x := range row {
			share := divideFloats(n, x, total, cell{})
			result.cells[place(i)] = n.approximately(share, n.roundings(2, share), "%s need not be rounded correctly")
		}
	}
	destination := n.arg(1).array
	if len(n.results) > 0 {
		destination = n.m.copyOf(destination)
	}
	n.overwrite(destination, result, n.from)
	n.set(destination.value())
}
