package harness

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/abbrev"
)

// numbers makes the scalars of inputs.
type numbers struct {
	*rand.Rand
	// The program's own constants, the first of its ops first.
	integers []int64
	floats   []float64
	pools    map[mlirtext.Scalar][][]byte
}

func newNumbers(ops []*mlirtext.Op, seed uint64) *numbers {
	const mostConstants, longestAttr = 24, 200
	n := &numbers{Rand: rand.New(rand.NewPCG(seed, 0)), pools: map[mlirtext.Scalar][][]byte{}}
	for _, top := range ops {
		for op := range top.Walk() {
			for _, attr := range op.Properties {
				if abbrev.Len(attr.Value) <= longestAttr && len(n.integers)+len(n.floats) < 2*mostConstants {
					n.learn(attr.Value)
				}
			}
		}
	}
	n.integers = n.integers[:min(len(n.integers), mostConstants)]
	n.floats = n.floats[:min(len(n.floats), mostConstants)]
	return n
}

func (n *numbers) learn(attr string) {
	c, err := mlirtext.ParseConstant(attr)
	scalar, isScalar := c.Type.Element().Scalar()
	if err != nil || !isScalar {
		return
	}
	for _, element := range c.Elements() {
		if x := scalar.ToFloat(element); scalar.Float && !math.IsNaN(x) && !slices.Contains(n.floats, x) {
			n.floats = append(n.floats, x)
		} else if x := scalar.ToInt(element); !scalar.Float && !slices.Contains(n.integers, x) {
			n.integers = append(n.integers, x)
		}
	}
}

// pool returns the scalars at which programs tend to go wrong: edge values, and the program's constants with their neighbours.
func (n *numbers) pool(s mlirtext.Scalar) [][]byte {
	if n.pools[s] != nil {
		return n.pools[s]
	}
	var pool [][]byte
	add := func(scalars ...[]byte) {
		for _, scalar := range scalars {
			if !slices.ContainsFunc(pool, func(other []byte) bool { return bytes.Equal(other, scalar) }) {
				pool = append(pool, scalar)
			}
		}
	}
	bits := mlirtext.Scalar{Bits: s.Bits}
	around := func(scalar []byte) {
		add(scalar)
		if s.Bits <= 64 {
			add(bits.FromInt(bits.ToInt(scalar)-1), bits.FromInt(bits.ToInt(scalar)+1))
		}
	}
	least := bits.FromInt(0)
	least[len(least)-1] = 1 << ((s.Bits - 1) % 8)
	around(s.FromInt(0))
	around(least) // or -0
	if s.Float {
		for _, x := range slices.Concat([]float64{math.Inf(1), 1, 0.5, 1 << 23, 1 << 31}, n.floats) {
			around(s.FromFloat(x))
			add(s.FromFloat(-x))
		}
		for _, x := range []float64{math.NaN(), 0.25, -0.25, -0.75, 1.5, -1.5, 2.5, -2.5, 100, -100, 1e10, 1e-10, 1e30} {
			add(s.FromFloat(x))
		}
	} else {
		for _, x := range slices.Concat([]int64{-3, 3, int64(s.Bits), 1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << 31, 1 << 32}, n.integers) {
			around(s.FromInt(x))
		}
	}
	n.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	n.pools[s] = pool
	return pool
}

// distribution is a way of choosing scalars.
type distribution int

const (
	tame   distribution = iota // small and positive, which suits a divisor, a shift or an index
	small                      // of either sign
	random                     // any integer, or a float of any usual size
	edgy                       // from the pool
	distributions
)

func (n *numbers) scalar(s mlirtext.Scalar, m distribution) []byte {
	switch {
	case m == edgy:
		return n.pool(s)[n.IntN(len(n.pool(s)))]
	case s.Float && math.IsNaN(s.ToFloat(s.FromInt(0))): // a format that is only known as bits
		return mlirtext.Scalar{Bits: s.Bits}.FromInt(n.Int64N(1 << min(s.Bits-2, 62)))
	case s.Float && m == tame:
		return s.FromFloat(float64(1+n.IntN(16)) / 4)
	case s.Float && m == small:
		return s.FromFloat(float64(n.IntN(129)-64) / 16)
	case s.Float:
		return s.FromFloat(n.NormFloat64() * math.Ldexp(1, n.IntN(9)-2))
	case m == tame && s.Bits > 1:
		return s.FromInt(1 + n.Int64N(usualSize-1))
	case m == small:
		return s.FromInt(n.Int64N(33) - 16)
	}
	return s.FromInt(int64(n.Uint64()))
}

// longestRow is how many numbers of an array are made before they repeat. As a prime it fits no usual size.
const longestRow = 4099

func (n *numbers) data(p parameter, sizes []int, m distribution) []byte {
	var data []byte
	for range min(max(p.count(sizes), 1), longestRow) * p.parts {
		// Edge values are mixed with plain ones, or a sum would be a NaN every time.
		if m == edgy && p.count(sizes) > 1 && n.IntN(4) > 0 {
			data = append(data, n.scalar(p.scalar, small)...)
		} else {
			data = append(data, n.scalar(p.scalar, m)...)
		}
	}
	return data
}
