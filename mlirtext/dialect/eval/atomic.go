package eval

import (
	"strings"

	"mlir-reduce-diff/mlirtext"
)

// An atomic update races only with plain accesses. In a parallel loop the order of the updates is open.

const openUpdates = "parallel iterations may reach %s in any order"

func isAtomic(op *mlirtext.Op) bool { return strings.HasSuffix(op.Name, "atomic_rmw") }

// atomically replaces an element, and returns what it held.
// Update is told whether other iterations change it too, and whether all in one way.
func (n *node) atomically(buffer int, kind string, update func(old cell, shared, alike bool) cell) (old, updated cell) {
	a := n.arg(buffer).array
	index := indicesFrom(n, buffer+1)
	loops := n.m.loops
	n.m.loops = nil
	old = n.element(a, index, nil, n.to).cell
	shared, alike := false, true
	for _, loop := range loops {
		sharedHere, alikeHere := loop.update(n, address{a.buffer, a.place(index)}, kind)
		shared, alike = shared || sharedHere, alike && alikeHere
	}
	updated = update(old, shared, alike)
	n.setElement(a, index, n.to, value{cell: updated})
	n.m.loops = loops
	return old, updated
}

func atomicUpdate(n *node) {
	name, inParallel := atomicName(n, n.int("kind")), len(n.m.loops) > 0
	kind := combinerFor(n, name)
	old, _ := n.atomically(1, name, func(old cell, shared, alike bool) (updated cell) {
		combine := func() { updated = kind.combine(n, old, n.arg(0).cell, cell{}) }
		if inParallel {
			n.inAnyOrder(combine)
		} else {
			combine()
		}
		switch {
		case shared && !alike:
			return n.anything(updated, openUpdates)
		case shared && name == "assign":
			return n.either(updated, old, openUpdates)
		}
		return updated
	})
	if inParallel {
		old = n.anything(old, openUpdates)
	}
	n.set(value{cell: old})
}

func genericAtomicUpdate(n *node) {
	_, updated := n.atomically(0, "generic", func(old cell, shared, _ bool) cell {
		updated := n.m.run(n.regions[0], value{cell: old})[0].cell
		if shared {
			return n.anything(updated, openUpdates)
		}
		return updated
	})
	// Its documentation means the new value, and its lowering gives the old.
	n.set(value{cell: n.anything(updated, "it is not fixed which value %s gives back")})
}
