package sanitize

import "hash/fnv"

const (
	maxEvents       = 1 << 20
	maxEventBytes   = 64 << 20
	maxElementBytes = 1 << 10
)

// probe compiles the call of a probe. Watching a value must not change the
// outcome of a run, so a probe never faults and costs one step.
func (c *compiler) probe(name string, probe Probe) {
	m, op := c.m, c.op
	if len(op.Results) > 0 || probe.ElementBytes < 0 || probe.ElementBytes > maxElementBytes {
		panic(wrongSignature(name))
	}
	if probe.Memref {
		regs := c.flatten(op.Operands)
		if probe.Rank < 0 || len(regs) != 3+2*probe.Rank || probe.ElementBytes == 0 {
			panic(wrongSignature(name))
		}
		c.closure(func(r []cell) {
			if m.recording() {
				m.record(probe, invocation{machine: m, op: op}.memrefEvent(name, probe, r, regs))
			}
		})
		return
	}
	if len(op.Operands) != 1 {
		panic(wrongSignature(name))
	}
	v := c.operand(0)
	element := v.layout
	for element.element != nil { // a vector of several dimensions is an array of vectors
		element = element.element
	}
	if element.cells == 0 {
		panic(wrongSignature(name))
	}
	c.closure(func(r []cell) {
		if m.recording() {
			m.record(probe, valueEvent(name, probe.ElementBytes, element, r, v.regs))
		}
	})
}

func (m *machine) recording() bool { return len(m.events) < maxEvents && m.eventBytes <= maxEventBytes }

// record keeps an event unless it passes the limit, which ends the recording.
func (m *machine) record(probe Probe, e Event) {
	if probe.Digest {
		hash := fnv.New64()
		_, _ = hash.Write(e.Data)
		e.Data = hash.Sum(nil)
	}
	m.eventBytes += len(e.Data)
	if m.eventBytes <= maxEventBytes {
		m.events = append(m.events, e)
	}
}

func valueEvent(name string, size int, element *layout, r []cell, regs []reg) Event {
	if size == 0 {
		size = int(element.accessSize())
	}
	e := Event{Probe: name, Data: make([]byte, len(regs)/element.cells*size)}
	for data := e.Data; len(regs) > 0; data, regs = data[size:], regs[element.cells:] {
		for i, part := range element.parts() {
			c := r[regs[i]]
			if c.taint != 0 {
				clear(data[:size])
				e.Undefined = true
				break
			}
			var word [8]byte
			littleEndian.PutUint64(word[:], c.bits)
			copy(data[min(int(part.offset/8), size):size], word[:(part.bits+7)/8])
		}
	}
	return e
}

// memrefEvent reads a memref. An element that is freed or out of bounds counts as undefined.
func (c invocation) memrefEvent(name string, probe Probe, r []cell, regs []reg) Event {
	e := Event{Probe: name}
	for _, field := range regs[1:] {
		if r[field].taint != 0 {
			e.Undefined = true
			return e
		}
	}
	size := uint64(probe.ElementBytes)
	v := c.newView(probe.Rank, size, func(i int) cell { return r[regs[i]] })
	if v.empty() {
		return e
	}
	total := size
	for _, n := range v.sizes {
		total = product(total, uint64(n))
	}
	if total > uint64(maxEventBytes-c.eventBytes) {
		c.eventBytes = maxEventBytes + 1
		return e
	}
	e.Data = make([]byte, total)
	data := e.Data
	for index := range v.indices() {
		p := v.at(index)
		if o, at, ok := c.readable(&p, 0, size); ok && allWritten(o.written[at:at+size]) {
			copy(data, o.data[at:at+size])
		} else {
			e.Undefined = true
		}
		data = data[size:]
	}
	return e
}
