package mlirtext

import (
	"hash/maphash"
	"strconv"
)

// String prints the module. Whatever was parsed and has not changed since keeps
// its spelling, comments included; everything else is printed in generic form.
func (m *Module) String() string {
	p := printer{taken: m.names}
	rest := m.Definitions
	define := func(before int) {
		for ; len(rest) > 0 && (before < 0 || rest[0].offset < before); rest = rest[1:] {
			p.definition(rest[0])
		}
	}
	for _, op := range m.Body.Ops {
		if op.source.text == "" {
			define(-1)
		}
		define(op.source.offset)
		p.op(op)
	}
	define(-1)
	p.put(m.trailer)
	return hoistResources(append(p.parts, string(p.out)))
}

// names lists the names of values and blocks that are in use.
func (m *Module) names() map[string]bool {
	names := map[string]bool{}
	for op := range m.Ops() {
		for v := range op.Values() {
			if v.Name != "" {
				names[v.Name] = true
			}
		}
		for block := range op.Blocks() {
			names[block.Label] = true
		}
	}
	return names
}

var digestSeed = maphash.MakeSeed()

// seal records what each op looks like, so that the printer can tell if it changes.
func (m *Module) seal() {
	var p printer
	for op := range m.Ops() {
		if !op.custom {
			op.source.digest = p.digestOp(op)
		}
		operand := 0
		for i, h := range op.source.holes {
			if h.kind == operandHole {
				op.source.holes[i].value = op.Operands[operand]
				operand++
			}
		}
		for block := range op.Blocks() {
			block.digest = p.digestHeader(block)
		}
	}
}

type printer struct {
	// The text so far is parts and then out. Long attributes are parts of their own, so that they are copied only once.
	parts  []string
	out    []byte
	indent int

	// Values and blocks without a name get one that is not taken. A printer
	// with no taken function is only computing digests.
	taken      func() map[string]bool
	takenNames map[string]bool
	valueNames map[*Value]string
	blockNames map[*Block]string
	nextName   int
}

func (p *printer) put(texts ...string) {
	for _, text := range texts {
		p.out = append(p.out, text...)
	}
}

func (p *printer) newLine(indent int) {
	if len(p.out)+len(p.parts) > 0 {
		p.out = append(p.out, '\n')
	}
	for range indent {
		p.put("  ")
	}
}

func (p *printer) freshName(prefix string) string {
	if p.takenNames == nil {
		p.takenNames = p.taken()
		p.valueNames = map[*Value]string{}
		p.blockNames = map[*Block]string{}
	}
	for {
		name := prefix + strconv.Itoa(p.nextName)
		p.nextName++
		if !p.takenNames[name] {
			return name
		}
	}
}

func (p *printer) valueName(v *Value) string {
	if v.Name != "" || p.taken == nil {
		return v.Name
	}
	name, ok := p.valueNames[v]
	if !ok {
		name = p.freshName("%")
		p.valueNames[v] = name
	}
	return name
}

func (p *printer) blockName(b *Block) string {
	if b.Label != "" || p.taken == nil {
		return b.Label
	}
	name, ok := p.blockNames[b]
	if !ok {
		name = p.freshName("^bb")
		p.blockNames[b] = name
	}
	return name
}

func (p *printer) use(v *Value) {
	p.put(p.valueName(v))
	if v.group > 1 {
		p.out = strconv.AppendInt(append(p.out, '#'), int64(v.index), 10)
	}
}

func (p *printer) definition(d Definition) {
	if d.lead == "" && d.equals == "" {
		p.newLine(0)
	}
	if d.Name != "" && d.equals == "" {
		d.equals = " = "
	}
	p.put(d.lead, d.Name, d.equals, d.Value)
}

func (p *printer) digest(write func()) uint64 {
	mark, taken := len(p.out), p.taken
	p.taken = nil
	write()
	digest := maphash.Bytes(digestSeed, p.out[mark:])
	p.out, p.taken = p.out[:mark], taken
	return digest
}

func (p *printer) digestOp(op *Op) uint64 {
	return p.digest(func() {
		p.head(op)
		p.out = append(p.out, byte(len(op.Regions)))
		p.tail(op)
	})
}

func (p *printer) digestHeader(b *Block) uint64 { return p.digest(func() { p.header(b) }) }

func (p *printer) op(op *Op) {
	if op.source.text == "" {
		p.newLine(p.indent)
	} else {
		p.put(op.source.lead)
	}
	if op.custom || op.source.text != "" && op.source.digest == p.digestOp(op) {
		p.asWritten(op)
		return
	}
	p.head(op)
	if len(op.Regions) > 0 {
		p.put(" (")
		each(p, op.Regions, p.region)
		p.put(")")
	}
	p.tail(op)
}

func (p *printer) asWritten(op *Op) {
	text := op.source.text
	var done, operand, successor, region int
	for _, h := range op.source.holes {
		p.put(text[done:h.start])
		done = h.end
		switch h.kind {
		case operandHole:
			if v := op.Operands[operand]; v.Name == h.value.Name && v.index == h.value.index {
				p.put(text[h.start:h.end])
			} else {
				p.use(v)
			}
			operand++
		case successorHole:
			p.put(p.blockName(op.Successors[successor]))
			successor++
		case regionHole:
			p.region(op.Regions[region])
			region++
		}
	}
	p.put(text[done:])
}

func each[T any](p *printer, items []T, write func(T)) {
	for i, item := range items {
		if i > 0 {
			p.put(", ")
		}
		write(item)
	}
}

// head prints a generic op up to its regions.
func (p *printer) head(op *Op) {
	for i, v := range op.Results {
		if v.index > 0 {
			continue
		}
		if i > 0 {
			p.put(", ")
		}
		p.put(p.valueName(v))
		if v.group > 1 {
			p.put(":", strconv.Itoa(int(v.group)))
		}
	}
	if len(op.Results) > 0 {
		p.put(" = ")
	}
	p.put(`"`, op.Name, `"(`)
	each(p, op.Operands, p.use)
	p.put(")")
	if len(op.Successors) > 0 {
		p.put("[")
		each(p, op.Successors, func(b *Block) { p.put(p.blockName(b)) })
		p.put("]")
	}
	switch {
	case len(op.Properties) == 1 && op.Properties[0].Name == "":
		p.put(" <", op.Properties[0].Value, ">")
	case len(op.Properties) > 0:
		p.put(" <")
		p.dict(op.Properties)
		p.put(">")
	}
}

// tail prints a generic op after its regions.
func (p *printer) tail(op *Op) {
	if len(op.Attributes) > 0 {
		p.put(" ")
		p.dict(op.Attributes)
	}
	typeOf := func(v *Value) { p.put(string(v.Type)) }
	p.put(" : (")
	each(p, op.Operands, typeOf)
	p.put(") -> ")
	if len(op.Results) == 1 && !op.Results[0].Type.isFunction() {
		typeOf(op.Results[0])
	} else {
		p.put("(")
		each(p, op.Results, typeOf)
		p.put(")")
	}
	if op.Location != "" {
		p.put(" ", op.Location)
	}
}

func (p *printer) dict(d Dict) {
	p.put("{")
	each(p, d, func(a NamedAttr) {
		p.put(a.Name)
		if a.Value != "" {
			p.put(" = ")
			p.attribute(a.Value)
		}
	})
	p.put("}")
}

func (p *printer) attribute(text string) {
	const long = 1 << 12
	if len(text) < long || p.taken == nil {
		p.put(text)
		return
	}
	p.parts = append(p.parts, string(p.out), text)
	p.out = p.out[:0]
}

func (p *printer) region(r *Region) {
	p.put("{")
	for i, b := range r.Blocks {
		switch {
		case b.header != "" && b.digest == p.digestHeader(b):
			p.put(b.lead, b.header)
		// Without a label, an empty entry block would read as no block at all.
		case i > 0 || len(b.Args) > 0 || len(b.Ops) == 0 && !r.Parent.custom:
			p.newLine(p.indent)
			p.header(b)
		}
		p.indent++
		for _, op := range b.Ops {
			p.op(op)
		}
		p.indent--
	}
	if r.parsed {
		p.put(r.closing)
	} else {
		p.newLine(p.indent)
	}
	p.put("}")
}

func (p *printer) header(b *Block) {
	p.put(p.blockName(b))
	if len(b.Args) > 0 {
		p.put("(")
		each(p, b.Args, func(v *Value) {
			p.put(p.valueName(v), ": ", string(v.Type))
			if v.location != "" {
				p.put(" ", v.location)
			}
		})
		p.put(")")
	}
	p.put(":")
}

// SplitMarker stands between the programs of a file for --split-input-file.
const SplitMarker = "// -----\n"
