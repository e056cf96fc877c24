package eval

import (
	"context"

	"mlir-reduce-diff/mlirtext"
)

// Sighting is one call of a probe.
type Sighting struct {
	Probe string
	// Data holds the elements of the argument in row-major order, as a [mlirtext.Constant] does.
	Data []byte
	// Undefined says that some element is poison, unspecified or unknown. Those are zero in Data.
	Undefined bool
}

// Observe runs a module like [Run], and records the calls of the external functions of one argument that isProbe accepts.
// Where the rules leave the path open, it takes the first.
func Observe(ctx context.Context, module *mlirtext.Module, opts Options, isProbe func(name string) bool) ([]Sighting, Status) {
	m := newMachine(ctx, module, opts)
	m.isProbe = isProbe
	result := m.runToEnd()
	return m.sightings, result.Status
}

func sight(n *node, probe string) {
	cells := []cell{n.arg(0).cell}
	if a := n.arg(0).array; a != nil {
		cells = nil
		for index := range positions(a.shape) {
			cells = append(cells, n.read(a, a.place(index), n.from))
		}
	}
	n.m.spend(len(cells))
	seen := Sighting{Probe: probe}
	for _, c := range cells {
		if c.mark >= opaque {
			c.bits, seen.Undefined = 0, true
		}
		seen.Data = append(seen.Data, n.from.bytes(c.bits)...)
	}
	n.m.sightings = append(n.m.sightings, seen)
}
