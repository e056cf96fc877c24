package dialect

var vectorOps = map[string]facts{
	"vector.print":      {traits: Prints | positional},
	"vector.fma":        {traits: positional},
	"vector.shape_cast": {tie: untied, derive: deriveReshape},
	"vector.transpose": {tie: func(s *Shapes, o *op) {
		s.tiePermuted(o.Operands[0], o.Results[0], intsAttr(o, "permutation"))
	}},
	"vector.store vector.transfer_write":                     {writes: operandAt(1)},
	"vector.maskedstore vector.scatter vector.compressstore": {writes: operandAt(0)},
	"vector.from_elements":                                   {tie: untied, crop: cropOperands},
	"vector.shuffle":                                         {tie: tieShuffle, crop: cropMask},
	"vector.bitcast vector.interleave vector.type_cast " +
		"vector.extract_strided_slice vector.insert_strided_slice": {tie: frozen},
	"vector.extract":       {derive: keepBelow("static_position", 1, func(o *op) *value { return o.Operands[0] })},
	"vector.insert":        {derive: keepBelow("static_position", 1, func(o *op) *value { return o.Results[0] })},
	"vector.constant_mask": {derive: keepBelow("mask_dim_sizes", 0, func(o *op) *value { return o.Results[0] })},
}

// tieShuffle leaves only the result of a shuffle of one dimension free, since the mask counts the elements of the operands.
func tieShuffle(s *Shapes, o *op) {
	s.pinned = append(s.pinned, o.Operands...)
	if len(s.shapes[o.Results[0]].Dims) != 1 {
		s.pinned = append(s.pinned, o.Results...)
	}
}

func cropMask(o *op, _, starts, to []int) {
	o.SetInts("mask", intsAttr(o, "mask")[starts[0]:][:to[0]])
}

// keepBelow keeps the entries of an attribute a margin below the sizes of a vector.
func keepBelow(attr string, margin int, vector func(*op) *value) func(*Shapes, *op) bool {
	return func(s *Shapes, o *op) bool {
		entries := intsAttr(o, attr)
		if !s.changed(vector(o)) {
			return true
		}
		for i := range entries {
			entries[i] = min(entries[i], s.sizes(vector(o))[i]-margin)
		}
		o.SetInts(attr, entries)
		return true
	}
}
