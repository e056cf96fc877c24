package harness

import (
	"context"
	"fmt"
	"math"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
)

// Many bugs need two edge values at once, as the least integer over a small divisor does.

// edgeCount is a prime, so that edgeCount squared rows hold each pair of edges in any two of edgeCount+1 columns.
const edgeCount = 11

// edges returns the scalars that are paired. Some of a narrow type are the same.
func edges(s mlirtext.Scalar) (scalars [edgeCount][]byte) {
	bits := mlirtext.Scalar{Bits: s.Bits}
	signBit := bits.FromInt(0)
	signBit[len(signBit)-1] = 1 << ((s.Bits - 1) % 8)
	if s.Float {
		for i, x := range []float64{0, 1, -1, 0.5, -2.5, math.Inf(1), math.Inf(-1), math.NaN()} {
			scalars[i] = s.FromFloat(x)
		}
		scalars[8], scalars[9], scalars[10] = signBit, bits.FromInt(1), step(s.FromFloat(math.Inf(1)), -1) // the least and the greatest
		return scalars
	}
	for i, x := range []int64{0, 1, -1, 2, -2, 3, -3, int64(s.Bits) - 1} {
		scalars[i] = s.FromInt(x)
	}
	scalars[8], scalars[9], scalars[10] = signBit, step(signBit, 1), step(signBit, -1)
	return scalars
}

// step adds 1 or -1 to the bits of a scalar.
func step(scalar []byte, by int) []byte {
	next := slices.Clone(scalar)
	for i := range next {
		sum := int(next[i]) + by
		next[i] = byte(sum)
		if sum == int(next[i]) {
			break
		}
	}
	return next
}

// edgePairs returns those sets that are new and defined among some in which any two arguments have each pair of edge values.
// They have the sizes of a base, and an array has one value throughout.
func (g *generator) edgePairs(ctx context.Context, base set, seen map[string]bool, dropped *drops) (clean []set) {
	if len(base) < 2 {
		return nil
	}
	first := g.try(ctx, base)
	// An edge value that is the bound of a loop is given up soon.
	limit := min(stepsOfOne, 4*first.Steps+1000)
	numbers, steps := 0, int64(0)
	for row := 0; row < edgeCount*edgeCount && numbers < mostNumbers && steps < stepsOfAll && ctx.Err() == nil; row++ {
		candidate := g.edgeRow(base, row/edgeCount, row%edgeCount)
		key := fmt.Sprint(candidate)
		if seen[key] {
			continue
		}
		seen[key] = true
		t := g.tryFor(ctx, candidate, limit)
		steps += t.Steps
		if t.Status == eval.Clean {
			clean = append(clean, candidate)
			numbers += g.weight(candidate) + len(t.Output)/8
		} else if t.undefined() {
			dropped.undefined++
		}
	}
	return clean
}

// edgeRow returns one row of an orthogonal array.
func (g *generator) edgeRow(base set, a, b int) set {
	s := slices.Clone(base)
	for i, p := range g.parameters {
		edge := (a + i*b) % edgeCount
		if i%(edgeCount+1) == edgeCount {
			edge = b
		}
		s[i].data = p.repeat(edges(p.scalar)[edge])
	}
	return s
}
