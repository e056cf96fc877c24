package eval

var bufferizationOps = table{
	"bufferization.alloc_tensor": func(n *node) {
		if start, copies := n.segment(1); copies > 0 {
			n.setShaped(n.arg(start).array)
		} else {
			setEmpty(n)
		}
	},
	"bufferization.to_tensor": toTensor,
	"bufferization.to_memref bufferization.to_buffer": func(n *node) {
		a := n.m.copyOf(n.arg(0).array)
		a.readOnly, a.lent = n.HasAttr("read_only"), true
		n.setShaped(a)
	},
	"bufferization.clone": func(n *node) {
		a := n.snapshot(n.arg(0).array, n.to)
		a.owner, a.bytes = heap, n.to.name == "i8"
		n.setShaped(a)
	},
	"bufferization.materialize_in_destination": func(n *node) {
		source, destination := n.arg(0).array, n.arg(1).array
		if len(n.results) > 0 {
			destination = n.m.copyOf(destination)
		}
		destination.lent, destination.overwritten = false, false
		n.overwrite(destination, source, n.from)
		n.set(destination.value())
	},
}

func toTensor(n *node) {
	source := n.arg(0).array
	if source.restricted == nil {
		source.restricted = map[int]*node{}
	}
	for index := range positions(source.shape) {
		place := source.place(index)
		if other := source.restricted[place]; other != nil && other != n && other.ParentOp() == n.ParentOp() {
			n.fail(Overlap, "makes a tensor of element %d, as another op does, but restrict promises that none does", place)
		}
		if n.HasAttr("restrict") {
			source.restricted[place] = n
		}
	}
	n.setShaped(n.snapshot(source, n.to))
	source.lent, source.overwritten = true, n.HasAttr("writable") && source.owner != compilerOwned
}
