package sanitize

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// The runner cannot say when a result is poison. The two implementations of each
// op decide it in different ways, by bit tricks and by exact arithmetic.
func TestNarrowAndWideOperationsAgreeOnPoison(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, o := range integerOps {
		for range 4000 {
			width := []int{1, 2, 3, 8, 16, 32, 33, 63, 64}[rng.IntN(9)]
			if name == "llvm.intr.bswap" && width%16 != 0 {
				continue
			}
			p := &params{width: uint16(width), toWidth: uint16(width), flags: o.implied}
			if o.implied == 0 {
				p.flags = flags(rng.IntN(int(noNaNs)))
			}
			if o == truncate {
				p.toWidth = uint16(1 + rng.IntN(width))
			}
			var x [3]uint64
			var wide [3]*big.Int
			for i := range x {
				x[i] = ([]uint64{0, p.signBit(), 1 << rng.IntN(width), rng.Uint64()}[rng.IntN(4)] + rng.Uint64N(3) - 1) & p.mask()
				wide[i] = new(big.Int).SetUint64(x[i])
			}
			got, gotCause := o.narrow(p, x[0], x[1], x[2])
			want, wantCause := o.wide(p, wide[0], wide[1], wide[2])
			require.Equal(t, wantCause, gotCause, "%s %+v %#x", name, p, x)
			if wantCause == fine {
				require.Equal(t, wrap(want, int(p.toWidth)).Uint64(), got&lowBits(int(p.toWidth)), "%s %+v %#x", name, p, x)
			}
		}
	}
}

func TestBitsThatCountAsDefinedDoNotDependOnUninitialisedOnes(t *testing.T) {
	const width, values = 3, 1 << 3
	for _, o := range []*operation{
		add, sub, mul, and, or, xor, signExtend, zeroExtend, signedMin,
		signedMax, unsignedMin, unsignedMax, equal, notEqual, less, lessEqual,
		integerOps["llvm.shl"], integerOps["llvm.lshr"], integerOps["llvm.ashr"], integerOps["llvm.intr.bitreverse"],
	} {
		for n := range uint64(2 * values * values * values * values) {
			p := &params{width: width, toWidth: width, flags: flags(n>>12) * signedOrder}
			a, b := partial{n % values, n >> 3 % values}, partial{n >> 6 % values, n >> 9 % values}
			first, _ := o.narrow(p, a.bits, b.bits, 0)
			defined := p.mask() &^ o.lost(p, a, b)
			for flips := range uint64(values * values) {
				if other, _ := o.narrow(p, a.bits^flips&a.lost, b.bits^flips>>3&b.lost, 0); (first^other)&defined != 0 {
					require.Failf(t, "a defined bit varies", "%+v on %+v and %+v", o, a, b)
				}
			}
		}
	}
}
