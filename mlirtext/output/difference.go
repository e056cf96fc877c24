package output

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Difference sums up how the numbers of two outputs differ.
type Difference struct {
	Numbers   int `json:"numbers"`
	Differing int `json:"differing"`
	// The numbers that are furthest apart stand on Line, from 1. Index is their place in the array that is printed there, if one is.
	Line     int    `json:"line"`
	Index    []int  `json:"index,omitempty"`
	Baseline string `json:"baseline"`
	Variant  string `json:"variant"`

	// Worst is how far apart those are. Noise is the same for the floats that are much closer, if there are several.
	Worst, Noise float64 `json:"-"`
}

var sizesInHeader = regexp.MustCompile(`base@.* sizes = \[([^\]]*)\]`)

// Compare returns how two outputs differ. It reports false if they do not, or in more than their numbers.
func Compare(baseline, variant string) (d Difference, ok bool) {
	baseline, variant = Values(baseline), Values(variant)
	if baseline == variant {
		return d, false
	}
	alike := eachNumber(baseline, variant, func(n numberPair) {
		d.Numbers++
		if n.baseline == n.variant {
			return
		}
		d.Differing++
		if d.Differing == 1 || n.distance > d.Worst {
			d.Worst = n.distance
			d.Baseline = n.baseline
			d.Variant = n.variant
			d.Line, d.Index = n.line, indexOf(n.place, n.sizes)
		}
	})
	if !alike || d.Differing == 0 {
		return d, false
	}
	d.Noise = noiseBelow(d.Worst, baseline, variant)
	return d, true
}

// noiseBelow returns the greatest distance among the noisy floats that are much closer than the worst, or 0 if there are not several.
func noiseBelow(worst float64, baseline, variant string) (noise float64) {
	const muchCloser = 100
	count := 0
	eachNumber(baseline, variant, func(n numberPair) {
		if n.noisy() && n.distance < worst/muchCloser {
			noise = max(noise, n.distance)
			count++
		}
	})
	if count < 2 {
		return 0
	}
	return noise
}

// numberPair is what two outputs have in one place.
type numberPair struct {
	baseline, variant string
	distance          float64
	line              int   // from 1
	sizes             []int // of the array that was last announced
	place             int   // in that array
}

// noisy reports whether two floats differ by little for their size. A plainly wrong number is no noise, however wrong another is.
func (n numberPair) noisy() bool {
	const little = 0.1
	size, _ := ParseFloat(n.baseline)
	return n.baseline != n.variant && strings.ContainsAny(n.baseline+n.variant, ".en") && n.distance < little*max(1, math.Abs(size))
}

// eachNumber visits the numbers of two outputs, and reports whether all else in them is the same.
func eachNumber(baseline, variant string, visit func(numberPair)) bool {
	if strings.Count(baseline, "\n") != strings.Count(variant, "\n") {
		return false
	}
	var n numberPair
	for first, second := range pairs(baseline, variant, cutLine) {
		n.line++
		if sizes, isHeader := sizesOf(first); isHeader && first == second {
			n.sizes, n.place = sizes, 0
			continue
		}
		for n.baseline, n.variant = range pairs(first, second, cutWord) {
			var numeric bool
			n.distance, numeric = distanceOf(n.baseline, n.variant)
			if numeric {
				visit(n)
				n.place++
			} else if n.baseline != n.variant {
				return false
			}
		}
	}
	return true
}

// sizesOf reads the line above a printed memref.
func sizesOf(line string) (sizes []int, isHeader bool) {
	if !strings.Contains(line, "base@") {
		return nil, false
	}
	header := sizesInHeader.FindStringSubmatch(line)
	if header == nil {
		return nil, false
	}
	for word, rest := cutWord(header[1]); word != ""; word, rest = cutWord(rest) {
		size, _ := strconv.Atoi(word)
		sizes = append(sizes, size)
	}
	return sizes, true
}

// indexOf returns the index of a place in row-major order, or nil if that lies beyond the array.
func indexOf(place int, sizes []int) []int {
	index := make([]int, len(sizes))
	for dim, size := range slices.Backward(sizes) {
		index[dim], place = place%max(size, 1), place/max(size, 1)
	}
	if place > 0 || len(sizes) == 0 {
		return nil
	}
	return index
}

// distanceOf returns how far apart two printed numbers are. A NaN is infinitely far from a number.
func distanceOf(a, b string) (distance float64, numeric bool) {
	x, isNumber := ParseFloat(a)
	y, isOtherNumber := ParseFloat(b)
	switch distance = math.Abs(x - y); {
	case x == y || math.IsNaN(x) && math.IsNaN(y):
		distance = 0
	case math.IsNaN(distance):
		distance = math.Inf(1)
	}
	return distance, isNumber && isOtherNumber
}
