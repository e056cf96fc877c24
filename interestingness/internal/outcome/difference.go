package outcome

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

func isSeparator(r rune) bool { return strings.ContainsRune(" \n,[]()=", r) }

// Compare returns how two outputs differ. It reports false if they do not, or in more than their numbers.
func Compare(baseline, variant string) (d Difference, ok bool) {
	first, second := strings.Split(values(baseline), "\n"), strings.Split(values(variant), "\n")
	if len(first) != len(second) {
		return d, false
	}
	var sizes []int
	var errors []float64
	place := 0 // in the array
	for i, line := range first {
		if header := sizesInHeader.FindStringSubmatch(line); header != nil && line == second[i] {
			sizes, place = parseSizes(header[1]), 0
			continue
		}
		a, b := strings.FieldsFunc(line, isSeparator), strings.FieldsFunc(second[i], isSeparator)
		if len(a) != len(b) {
			return d, false
		}
		for j := range a {
			distance, numeric := distanceOf(a[j], b[j])
			switch {
			case !numeric && a[j] != b[j]:
				return d, false
			case !numeric:
				continue
			case a[j] != b[j]:
				if d.Differing++; strings.ContainsAny(a[j]+b[j], ".en") {
					errors = append(errors, distance)
				}
				if d.Differing == 1 || distance > d.Worst {
					d.Worst, d.Line, d.Index, d.Baseline, d.Variant = distance, i+1, indexOf(place, sizes), a[j], b[j]
				}
			}
			d.Numbers, place = d.Numbers+1, place+1
		}
	}
	const muchCloser = 100
	if noise := slices.DeleteFunc(errors, func(x float64) bool { return x >= d.Worst/muchCloser }); len(noise) > 1 {
		d.Noise = slices.Max(noise)
	}
	return d, d.Differing > 0
}

func parseSizes(list string) (sizes []int) {
	for word := range strings.FieldsFuncSeq(list, isSeparator) {
		size, _ := strconv.Atoi(word)
		sizes = append(sizes, size)
	}
	return sizes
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
	x, errA := parseNumber(a)
	y, errB := parseNumber(b)
	switch distance = math.Abs(x - y); {
	case x == y || math.IsNaN(x) && math.IsNaN(y):
		distance = 0
	case math.IsNaN(distance):
		distance = math.Inf(1)
	}
	return distance, errA == nil && errB == nil
}

func parseNumber(word string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(word, "-nan", "nan", 1), 64)
}
