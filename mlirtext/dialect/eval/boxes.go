package eval

import (
	"math/big"
	"slices"
)

// boxes holds the scalars that do not fit a cell. The cell's bits are a place here, counted from 1, and 0 is the number zero.
// So ops that only move scalars need not know of them.
type boxes struct {
	complexes [][2]cell
	integers  []*big.Int
	// places lets equal integers have equal bits.
	places map[string]uint64
}

const mostBoxes = 2 << 20

func checkRoom(boxed int) {
	if boxed >= mostBoxes {
		giveUp("it computes more than %d complex numbers or wide integers", mostBoxes)
	}
}

func (b *boxes) complex(re, im cell) cell {
	checkRoom(len(b.complexes))
	b.complexes = append(b.complexes, [2]cell{re, im})
	return cell{bits: uint64(len(b.complexes)), mark: max(re.mark, im.mark)}
}

// parts returns the real and the imaginary part. A mark that the number has got since it was made holds for both.
func (b *boxes) parts(c cell) (parts [2]cell) {
	if c.bits != 0 {
		parts = b.complexes[c.bits-1]
	}
	if c.mark != max(parts[0].mark, parts[1].mark) {
		for i, part := range parts {
			parts[i] = cell{bits: part.bits, mark: c.mark, errorBound: unbounded}
		}
	}
	return parts
}

// wide returns the cell for the low bits of an integer.
func (t number) wide(x *big.Int) cell {
	x = new(big.Int).Mod(x, powerOfTwo(t.Bits))
	if t.boxes == nil {
		return cell{bits: x.Uint64()}
	}
	b, key := t.boxes, string(x.Bytes())
	if b.places[key] == 0 && x.Sign() != 0 {
		checkRoom(len(b.integers))
		b.integers = append(b.integers, x)
		b.places[key] = uint64(len(b.integers))
	}
	return cell{bits: b.places[key]}
}

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// unsignedBig reads an integer of any width. The result may be changed.
func unsignedBig(t number, bits uint64) *big.Int {
	if t.boxes == nil || bits == 0 {
		return new(big.Int).SetUint64(bits)
	}
	return new(big.Int).Set(t.boxes.integers[bits-1])
}

func signedBig(t number, bits uint64) *big.Int {
	if t.boxes == nil {
		return big.NewInt(t.signed(bits))
	}
	x := unsignedBig(t, bits)
	if x.Bit(t.Bits-1) == 1 {
		x.Sub(x, powerOfTwo(t.Bits))
	}
	return x
}

func (t number) wideBytes(c cell) []byte {
	data := unsignedBig(t, c.bits).FillBytes(make([]byte, t.size))
	slices.Reverse(data)
	return data
}

func (t number) wideFromBytes(data []byte) cell {
	data = slices.Clone(data)
	slices.Reverse(data)
	return t.wide(new(big.Int).SetBytes(data))
}
