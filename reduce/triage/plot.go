package triage

import (
	"fmt"
	"math"
	"strings"
)

// The area of a plot, within the view box that page.html gives it.
const (
	plotLeft, plotRight = 44.0, 430.0
	plotTop, plotBottom = 10.0, 130.0
)

// plot is the size of some findings over time. The scale of ops is
// logarithmic, because most of a reduction's time goes on its last few.
type plot struct {
	Curves  []curve
	Ticks   []tick
	Seconds float64 // at the right edge
}

type curve struct{ Name, Path string }

type tick struct {
	Ops int
	Y   float64
}

// plotOf plots the first few of a group's members.
func plotOf(members []record) plot {
	const mostCurves = 12
	members = members[:min(len(members), mostCurves)]
	p, mostOps := plot{Seconds: 0.1}, 10
	for _, m := range members {
		p.Seconds = max(p.Seconds, m.result.Seconds)
		for _, point := range m.result.History {
			mostOps = max(mostOps, point.Ops)
		}
	}
	x := func(seconds float64) float64 { return plotLeft + (plotRight-plotLeft)*seconds/p.Seconds }
	y := func(ops int) float64 {
		return math.Round(plotBottom - (plotBottom-plotTop)*math.Log(float64(max(ops, 1)))/math.Log(float64(mostOps)))
	}
	const labelHeight = 14
	for ops := 1; y(ops) > plotTop+labelHeight; ops *= 10 {
		p.Ticks = append(p.Ticks, tick{ops, y(ops)})
	}
	p.Ticks = append(p.Ticks, tick{mostOps, plotTop})
	for _, m := range members {
		var path strings.Builder
		fmt.Fprintf(&path, "M%.0f %.0f", plotLeft, y(m.result.Before.Ops))
		for _, point := range m.result.History {
			fmt.Fprintf(&path, "H%.0fV%.0f", x(point.Seconds), y(point.Ops))
		}
		fmt.Fprintf(&path, "H%.0f", x(m.result.Seconds))
		p.Curves = append(p.Curves, curve{m.Name, path.String()})
	}
	return p
}
