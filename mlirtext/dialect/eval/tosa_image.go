package eval

import (
	"math"
	"strings"
)

// The ops of TOSA that resample or transform an image.
var tosaImageOps = table{
	"tosa.resize": resizeImage,
	"tosa.fft2d":  func(n *node) { fourier(n, n.arg(0).shape[2], n.tosaOperand(0), n.tosaOperand(1)) },
	"tosa.rfft2d": func(n *node) { fourier(n, n.arg(0).shape[2]/2+1, n.tosaOperand(0), nil) },
}

// axisScale says how one dimension of an image is resized.
type axisScale struct{ size, numerator, denominator, offset, border int }

func (s axisScale) resized() int {
	return ((s.size-1)*s.numerator-s.offset+s.border)/s.denominator + 1
}

// neighbours returns the two inputs around an output, and the weight of each out of the numerator.
func (s axisScale) neighbours(out int) (inputs, weights [2]int) {
	position := out*s.denominator + s.offset
	before := int(floorDiv(int64(position), int64(s.numerator)))
	rest := position - before*s.numerator
	clamped := func(input int) int { return min(max(input, 0), s.size-1) }
	return [2]int{clamped(before), clamped(before + 1)}, [2]int{s.numerator - rest, rest}
}

func resizeImage(n *node) {
	input := n.tosaOperand(0)
	scale := listed(n, 1, "scale")
	offset := listed(n, 2, "offset")
	border := listed(n, 3, "border")
	var axes [2]axisScale
	for i := range axes {
		axes[i] = (axisScale{input.shape[i+1], scale[2*i], scale[2*i+1], offset[i], border[i]})
		if min(scale[2*i], scale[2*i+1]) <= 0 {
			n.fail(Size, "has the scale %s, but the TOSA specification makes one that is not positive an error", list(scale))
		}
	}
	bilinear := strings.Contains(n.Attr("mode"), "BILINEAR")
	n.setBuilt([]int{input.shape[0], axes[0].resized(), axes[1].resized(), input.shape[3]}, func(out []int) cell {
		rows, rowWeights := axes[0].neighbours(out[1])
		columns, columnWeights := axes[1].neighbours(out[2])
		if !bilinear {
			nearest := input.at(out[0], rows[truth(rowWeights[1] >= rowWeights[0])],
				columns[truth(columnWeights[1] >= columnWeights[0])], out[3])
			if n.from.Float {
				return nearest
			}
			return integer(signExtend)(n, nearest, cell{}, cell{})
		}
		var corners [4]cell
		var weights [4]int
		for i := range corners {
			corners[i] = input.at(out[0], rows[i/2], columns[i%2], out[3])
			weights[i] = rowWeights[i/2] * columnWeights[i%2]
		}
		return interpolate(n, corners, weights, axes[0].numerator*axes[1].numerator)
	})
}

// interpolate takes weights that add up to a whole. Integers stay scaled by that.
func interpolate(n *node, corners [4]cell, weights [4]int, whole int) cell {
	if !n.to.Float {
		t := newTotal(n)
		t.weights = int64Type
		for i, corner := range corners {
			t.addProduct(corner, cell{bits: uint64(weights[i])})
		}
		return t.result()
	}
	coefficients := mapped(weights[:], func(weight int) float64 { return float64(weight) / float64(whole) })
	const roundings = 20 // of the weights, which are computed in the type too, and of the sum
	return linearCombination(n, corners[:], coefficients, roundings*largestFinite(corners[:]))
}

// linearCombination sums floats with coefficients, and lets that be off by one rounding of some size.
func linearCombination(n *node, terms []cell, coefficients []float64, size float64) cell {
	var total, inherited float64
	var worst mark
	for i, term := range terms {
		total += term.float() * coefficients[i]
		inherited += term.errorBound * math.Abs(coefficients[i])
		worst = max(worst, term.mark)
	}
	n.m.spend(len(terms))
	result := floatCell(n.to.format.Round(total))
	switch {
	case worst >= opaque:
		return cell{mark: worst}
	case !isFinite(result.float()) || !isFinite(inherited):
		return n.anything(result, "%s may multiply a number that is not finite by zero")
	}
	return n.approximately(n.widened(result, inherited, worst), n.to.format.Epsilon()*size+n.to.format.LeastNormal(), openSum)
}

// fourier takes no imaginary part for a real input.
func fourier(n *node, columns int, re, im *array) {
	height, width := re.shape[1], re.shape[2]
	direction := 1 - 2*float64(truth(isSet(n, "inverse")))
	part := func(ofReal, ofImaginary func(angle float64) float64) value {
		return n.build([]int{re.shape[0], height, columns}, func(out []int) cell {
			var terms []cell
			var coefficients []float64
			for at := range positions(re.shape[1:]) {
				turns := float64(at[0]*out[1]%height)/float64(height) + float64(at[1]*out[2]%width)/float64(width)
				angle := direction * 2 * math.Pi * turns
				terms, coefficients = append(terms, re.at(out[0], at[0], at[1])), append(coefficients, ofReal(angle))
				if im != nil {
					terms, coefficients = append(terms, im.at(out[0], at[0], at[1])), append(coefficients, ofImaginary(angle))
				}
			}
			size := float64(len(terms)) * largestFinite(terms)
			return linearCombination(n, terms, coefficients, 2*float64(len(terms)+libraryRoundings)*size)
		}).value()
	}
	n.set(part(math.Cos, math.Sin), part(func(angle float64) float64 { return -math.Sin(angle) }, math.Cos))
}
