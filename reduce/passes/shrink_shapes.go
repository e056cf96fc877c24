package passes

import (
	"fmt"
	"maps"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// shrinkShapes gives classes of dimensions smaller sizes: all at once, and then each alone.
func shrinkShapes(p *program, e *edits) {
	if !p.generic {
		return
	}
	s := dialect.NewShapes(p.Module)
	classes := s.Shrinkable()
	if len(classes) > 1 {
		for _, limit := range []int{1, 2, 4} {
			e.add(fmt.Sprint("all ", limit), func(d *draft) bool { return shrinkAll(d, limit) })
		}
	}
	for _, class := range classes {
		size := s.Size(class)
		memory := isKind(class.Value.Type, "memref")
		for _, w := range windowsOf(size, memory) {
			shrink := func(loops bool) {
				e.add(fmt.Sprint(class.Value.ID, class.Index, size, w, loops), func(d *draft) bool {
					return shrinkOne(d, class, size, w, loops)
				})
			}
			shrink(false)
			if memory {
				shrink(true)
			}
		}
	}
	for _, o := range p.ops {
		plainWindows(e, o)
	}
}

// window is the part of a dimension that is kept.
type window struct{ start, size int }

// windowsOf lists the parts of a dimension worth keeping. Memory is indexed from its start, so it keeps that.
func windowsOf(size int, memory bool) []window {
	var windows []window
	for _, kept := range slices.Compact(slices.Sorted(slices.Values([]int{1, 2, 3, 4, (size + 1) / 2, size - 1}))) {
		if kept >= size || kept == size-1 && size > 16 {
			continue
		}
		windows = append(windows, window{0, kept})
		if !memory && (kept == 1 || kept >= size/2) {
			windows = append(windows, window{size - kept, kept})
		}
	}
	for start := 1; start < size-1 && size <= 8 && !memory; start++ {
		windows = append(windows, window{start, 1})
	}
	return windows
}

func applyShapes(d *draft, s *dialect.Shapes) bool {
	err := s.Apply()
	if err != nil {
		d.Abandon()
	}
	return err == nil
}

func shrinkOne(d *draft, original dialect.Dim, size int, w window, loops bool) bool {
	d.Flush()
	s := dialect.NewShapes(d.Module)
	dim := dialect.Dim{Value: d.Value(original.Value), Index: original.Index}
	if s.Size(dim) != size || !s.Shrink(dim, w.start, w.size) || !applyShapes(d, s) {
		return false
	}
	if loops {
		dialect.ShortenLoops(d.Module, size, w.size)
	}
	return true
}

// shrinkAll caps every class that is not derived from others.
func shrinkAll(d *draft, limit int) bool {
	d.Flush()
	s := dialect.NewShapes(d.Module)
	var sizes []int
	for _, dim := range s.Shrinkable() {
		if size := s.Size(dim); size > limit && !s.Derived(dim) {
			s.Shrink(dim, 0, limit)
			if isKind(dim.Value.Type, "memref") {
				sizes = append(sizes, size)
			}
		}
	}
	if !applyShapes(d, s) {
		return false
	}
	for _, size := range slices.Compact(sizes) {
		dialect.ShortenLoops(d.Module, size, limit)
	}
	return true
}

// plainWindows makes the padding, strides and the like of an op plain, and its results follow.
func plainWindows(e *edits, original *op) {
	windows := dialect.WindowAttrs(original)
	for _, attr := range slices.Sorted(maps.Keys(windows)) {
		entries, _ := mlirtext.Ints(original.Attr(attr))
		for i, entry := range entries {
			for plain := windows[attr]; plain < entry && plain <= 1; plain++ {
				e.restructure(original, fmt.Sprint(attr, i, plain), func(d *draft, o *op) bool {
					now, _ := mlirtext.Ints(o.Attr(attr))
					now[i] = plain
					o.SetInts(attr, now)
					return applyShapes(d, dialect.NewShapes(d.Module))
				})
			}
		}
	}
}
