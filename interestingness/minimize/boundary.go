package minimize

import "slices"

// Answer says on which side of a boundary a place is.
type Answer int

// The answers.
const (
	Unknown Answer = iota
	Good
	Bad
)

// Boundary narrows the span from a good place to a bad one, and returns its ends. They are
// neighbours unless all between them is unknown. Judge is asked at most once about a place, and never about the ends given.
//
// Hints are places that are likely to be next to the boundary. Each list of them is bisected before the next, and the other places last.
func Boundary(good, bad int, judge func(place int) (Answer, error), hints ...[]int) (int, int, error) {
	var all []int
	for place := good + 1; place < bad; place++ {
		all = append(all, place)
	}
	unknown := map[int]bool{}
	for _, places := range append(slices.Clip(hints), all) {
		places = slices.Compact(slices.Sorted(slices.Values(places)))
		for {
			places = slices.DeleteFunc(places, func(place int) bool { return place <= good || place >= bad || unknown[place] })
			if len(places) == 0 {
				break
			}
			place := places[(len(places)-1)/2]
			answer, err := judge(place)
			switch {
			case err != nil:
				return good, bad, err
			case answer == Good:
				good = place
			case answer == Bad:
				bad = place
			default:
				unknown[place] = true
			}
		}
	}
	return good, bad, nil
}
