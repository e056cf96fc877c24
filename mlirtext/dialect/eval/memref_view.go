package eval

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext"
)

var memrefViewOps = table{
	"memref.cast memref.memory_space_cast": func(n *node) { setView(n, n.arg(0).array) },
	"memref.subview":                       func(n *node) { setView(n, n.sliceByAttributes(n.arg(0).array, 1, n.Results[0])) },
	"memref.reinterpret_cast":              reinterpret,
	"memref.view":                          viewBytes,
	"memref.transpose":                     transposeView,
	"memref.expand_shape":                  expandView,
	"memref.collapse_shape":                collapseView,
	"memref.reshape":                       reshapeView,
	"memref.extract_strided_metadata":      metadata,
}

// dynamic is a stride or an offset that is written as "?".
const dynamic = math.MinInt64

var stridedLayout = regexp.MustCompile(`strided<\[([^\]]*)\](?:, offset: ([^>]+))?>`)

// layoutOf returns what a memref type says of its strides and its offset, unless its layout is an affine map.
func layoutOf(t mlirtext.Shaped) (strides []int, offset int, strided bool) {
	read := func(text string) int {
		if text == "?" {
			return dynamic
		}
		x, _ := strconv.Atoi(text)
		return x
	}
	match := stridedLayout.FindStringSubmatch(t.Extra)
	if match == nil {
		return nil, 0, !strings.Contains(t.Extra, "affine_map")
	}
	for _, text := range mlirtext.Split(match[1]) {
		strides = append(strides, read(text))
	}
	return strides, read(match[2]), true
}

// setView sets a result that must have the sizes and the layout that its type claims.
func setView(n *node, a *array) {
	n.setShaped(a)
	t := n.shapeOf(n.Results[0])
	n.m.spend(len(t.Extra) / 4)
	strides, offset, strided := layoutOf(t)
	if t.Unranked || !strided || count(a.shape) == 0 {
		return
	}
	if a.mapped {
		n.unchecked("%s is not checked on a buffer whose layout is an affine map", n.Name)
		return
	}
	if strides == nil {
		strides = rowMajor(a.shape)
	}
	holds := offset == dynamic || offset == a.offset
	for i, stride := range strides {
		holds = holds && (stride == dynamic || stride == a.strides[i] || a.shape[i] == 1)
	}
	if !holds {
		n.fail(Size, "claims the type %s for a view with the strides %s and the offset %d, but a static layout must be the real one",
			n.Results[0].Type, list(a.strides), a.offset)
	}
}

// withStrides returns the op's source for a use that depends on where its elements lie.
func withStrides(n *node) array {
	a := n.arg(0).array
	if a.mapped {
		n.cannotFollow("%s is not followed on a buffer whose layout is an affine map", n.Name)
	}
	return *a
}

func reinterpret(n *node) {
	view, next := withStrides(n), 1
	view.offset = n.mixed("static_offsets", &next, asIndex)[0]
	view.shape = n.mixed("static_sizes", &next, asSize)
	view.strides = n.mixed("static_strides", &next, asIndex)
	checkSizes(n, view.shape)
	setView(n, &view)
}

func viewBytes(n *node) {
	view := withStrides(n)
	shift := n.intArg(1, asIndex)
	shape := n.dimsWith(2)
	checkSizes(n, shape)
	width := n.to.size * lanesOf(n.shapeOf(n.Results[0]))
	if size := count(shape) * width; shift < 0 || shift > view.shape[0]-size {
		n.fail(OutOfBounds, "takes %d bytes from %d on of a buffer of %d, but a view must lie within its source",
			size, shift, view.shape[0])
	}
	if n.to.Bits%8 != 0 || n.to.size&(n.to.size-1) != 0 {
		n.cannotFollow("memref.view is not followed for %s", n.to.name)
	}
	n.set((&array{buffer: view.buffer, shape: shape, strides: rowMajor(shape), base: view.base + shift, width: width}).value())
}

func transposeView(n *node) {
	view := *n.arg(0).array
	permutation := n.maps("permutation")[0]
	view.shape, view.strides = permutation.apply(n, view.shape, nil), permutation.apply(n, view.strides, nil)
	setView(n, &view)
}

// groupsOf returns the dimensions that a reshape joins or splits.
func groupsOf(n *node) (groups [][]int) {
	n.m.spend(16)
	attr := n.Attr("reassociation")
	for _, group := range mlirtext.Split(attr[1 : len(attr)-1]) {
		dims, _ := mlirtext.Ints(group)
		groups = append(groups, dims)
	}
	return groups
}

// expandedShape returns the sizes that an expand_shape is given, which must multiply to those of its source.
func expandedShape(n *node) []int {
	next := 1
	source, shape := n.arg(0).shape, n.mixed("static_output_shape", &next, asSize)
	checkSizes(n, shape)
	for i, group := range groupsOf(n) {
		if sizes := pick(shape, group); count(sizes) != source[i] {
			n.fail(Size, "splits dimension %d of size %d into %s, but the product must be the same", i, source[i], list(sizes))
		}
	}
	return shape
}

func collapsedShape(n *node) []int {
	shape := []int{}
	for _, group := range groupsOf(n) {
		shape = append(shape, count(pick(n.arg(0).shape, group)))
	}
	return shape
}

func expandView(n *node) {
	source := n.arg(0).array
	view := *source
	view.shape = expandedShape(n)
	view.strides = repeated(1, len(view.shape))
	for i, group := range groupsOf(n) {
		for j, stride := range rowMajor(pick(view.shape, group)) {
			view.strides[group[j]] = stride * source.strides[i]
		}
	}
	setView(n, &view)
}

func collapseView(n *node) {
	source := n.arg(0).array
	view := *source
	view.shape, view.strides = collapsedShape(n), nil
	for _, group := range groupsOf(n) {
		wide := slices.DeleteFunc(slices.Clone(group), func(dim int) bool { return source.shape[dim] == 1 })
		if len(wide) == 0 {
			wide = group[len(group)-1:]
		}
		for i := 1; i < len(wide) && count(source.shape) > 0; i++ {
			if source.strides[wide[i-1]] != source.strides[wide[i]]*source.shape[wide[i]] {
				n.fail(Size, "collapses dimensions of the sizes %s and the strides %s, but they must be contiguous",
					list(pick(source.shape, group)), list(pick(source.strides, group)))
			}
		}
		view.strides = append(view.strides, source.strides[wide[len(wide)-1]])
	}
	setView(n, &view)
}

// newShape returns the sizes in a reshape's second operand, which must keep the number of elements.
func newShape(n *node) []int {
	t := n.typeOf(1)
	var shape []int
	for _, c := range n.snapshot(n.arg(1).array, t).cells {
		shape = append(shape, int(t.signed(n.defined(c, asSize).bits)))
	}
	checkReshape(n, shape)
	return shape
}

func checkReshape(n *node, shape []int) {
	checkSizes(n, shape)
	if source := n.arg(0).shape; count(shape) != count(source) {
		n.fail(Size, "reshapes the sizes %s to %s, but the number of elements must stay the same", list(source), list(shape))
	}
}

func reshapeView(n *node) {
	view := withStrides(n)
	view.shape = newShape(n)
	view.strides = rowMajor(view.shape)
	setView(n, &view)
}

func metadata(n *node) {
	source := withStrides(n)
	results := []value{(&array{buffer: source.buffer, base: source.base, width: source.width}).value()}
	for _, x := range slices.Concat([]int{source.offset}, source.shape, source.strides) {
		results = append(results, n.m.index.intValue(x))
	}
	n.set(results...)
}
