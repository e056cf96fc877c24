package dialect

import "mlir-reduce-diff/mlirtext"

// This file is for an op that gives its first operand any other shape with as many elements.

// run is some dimensions of the operand and some of the result that hold the same elements.
type run struct{ from, to []int }

func (s *Shapes) runsOf(o *op) (runs []run) {
	from, to := s.shapes[o.Operands[0]], s.shapes[o.Results[0]]
	if !from.Static() || !to.Static() || from.Count() == 0 || from.Count() != to.Count() {
		return nil
	}
	var r run
	for i, j := 0, 0; i < len(from.Dims) || j < len(to.Dims); {
		switch taken, given := product(from.Dims, r.from), product(to.Dims, r.to); {
		case i < len(from.Dims) && from.Dims[i] == 1:
			i++
		case j < len(to.Dims) && to.Dims[j] == 1:
			j++
		case taken <= given:
			r.from, i = append(r.from, i), i+1
		default:
			r.to, j = append(r.to, j), j+1
		}
		if len(r.to) > 0 && product(from.Dims, r.from) == product(to.Dims, r.to) {
			runs, r = append(runs, r), run{}
		}
	}
	return runs
}

func tieRuns(s *Shapes, o *op) {
	if !s.shapes[o.Operands[0]].Static() || !s.shapes[o.Results[0]].Static() {
		frozen(s, o)
	}
	for _, r := range s.runsOf(o) {
		if len(r.from) == 1 && len(r.to) == 1 {
			s.tie(Dim{o.Operands[0], r.from[0]}, Dim{o.Results[0], r.to[0]})
		}
	}
}

// deriveRuns lets either side of a run follow the one that has shrunk.
func deriveRuns(s *Shapes, o *op) bool {
	from, to := o.Operands[0], o.Results[0]
	for _, r := range s.runsOf(o) {
		taken, given := product(s.sizes(from), r.from), product(s.sizes(to), r.to)
		if taken < given && !s.spread(to, r.to, taken) || given < taken && !s.spread(from, r.from, given) {
			return false
		}
	}
	return true
}

func holdsAsMany(s *Shapes, o *op) bool {
	return mlirtext.Shaped{Dims: s.sizes(o.Operands[0])}.Count() == mlirtext.Shaped{Dims: s.sizes(o.Results[0])}.Count()
}

func dropFreely(*op, Dim) *dimDrop { return &dimDrop{} }
