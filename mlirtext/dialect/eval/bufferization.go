package eval

var bufferizationOps = table{
	"bufferization.alloc_tensor": func(n *node) {
		if start, copies := n.segment(1); copies > 0 {
			n.setShaped(n.arg(start).array)
		} else {
			setEmpty(n)
		}
	},
	"bufferization.to_tensor": func(n *node) {
		source := n.arg(0).array
		n.setShaped(n.snapshot(source, n.to))
		if source.lent = true; n.HasAttr("writable") && source.owner != compilerOwned {
			// Ops on the tensor may now write to the buffer.
			n.m.doubtf("what bufferization.to_tensor with writable does to its buffer is not checked")
		}
	},
	"bufferization.to_memref bufferization.to_buffer": func(n *node) {
		a := n.m.copyOf(n.arg(0).array)
		a.readOnly, a.lent = n.HasAttr("read_only"), true
		n.setShaped(a)
	},
	"bufferization.clone": func(n *node) {
		a := n.snapshot(n.arg(0).array, n.to)
		a.owner = heap
		n.setShaped(a)
	},
	"bufferization.materialize_in_destination": func(n *node) {
		source, destination := n.arg(0).array, n.arg(1).array
		if len(n.results) > 0 {
			destination = n.m.copyOf(destination)
		}
		destination.lent = false
		n.overwrite(destination, source, n.from)
		n.set(destination.value())
	},
}
