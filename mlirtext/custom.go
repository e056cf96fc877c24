package mlirtext

import (
	"slices"
	"strings"
)

// Only an op's dialect knows where its custom form ends. The rules in this file
// go by how people and printers lay ops out. A wrong guess joins or splits ops
// but never loses text.

// shortOps are the ops that are commonly written without their dialect.
var shortOps = wordSet("return call call_indirect constant module func yield unrealized_conversion_cast")

// clauses are words that go on with an op even at the start of a line.
var clauses = wordSet(`else do to step into from in ins outs inits attributes attrs iter_args shared_outs loc case
	default init combiner atomic cleanup alloc copy dealloc cond body across reducer with as at of by and or where
	tensor memref vector index complex tuple dense affine_map affine_set array blocks threads args
	permutation dimensions indexing_maps iterator_types unwind none true false`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// customState is what is known about the custom op being read.
type customState struct {
	op     *Op
	column int    // of the op's first token
	open   []byte // unclosed brackets
	last   byte   // last byte of the previous token; 0 right after the op's name
	bound  int    // operands before this index cannot be arguments of a later region
}

func (p *parser) customOp(op *Op) {
	p.sawCustom, op.custom = true, true
	start := p.pos
	p.pos = p.span(start, bareChar)
	op.Name = p.src[start:p.pos]
	s := customState{op: op, column: indentation(op.source.lead)}
	for {
		next := p.next(p.pos)
		if next == len(p.src) {
			if len(s.open) > 0 {
				p.fail(start, "'%c' is not closed in this op", s.open[len(s.open)-1])
			}
			return
		}
		if len(s.open) == 0 && p.endsOp(&s, next) {
			return
		}
		p.pos = next
		p.customToken(&s)
		s.last = p.src[p.pos-1]
		if s.last == '>' && p.pos-next == 2 {
			s.last = '=' // an arrow asks for more, unlike the > that ends a type
		}
	}
}

func indentation(lead string) int { return len(lead) - strings.LastIndexAny(lead, "\r\n") - 1 }

func (p *parser) customToken(s *customState) {
	op, start := s.op, p.pos
	addHole := func(kind holeKind) {
		op.source.holes = append(op.source.holes, hole{start: start - op.source.offset, end: p.pos - op.source.offset, kind: kind})
	}
	switch c := p.src[start]; {
	case c == '%' && is(p.at(start+1), suffixChar):
		p.operand(op)
		addHole(operandHole)
	case c == '^' && is(p.at(start+1), suffixChar):
		p.successor(op)
		addHole(successorHole)
	case c == '"':
		p.quoted()
	case c == '#' || c == '!':
		p.word()
	case c == '{' && p.opensRegion(start):
		p.region(op, p.bindArguments(s))
	case c == '(' || c == '[' || c == '{':
		s.open = append(s.open, c)
		p.pos++
	case c == ')' || c == ']' || c == '}':
		if len(s.open) == 0 || s.open[len(s.open)-1] != opener(c) {
			p.fail(start, "'%c' closes nothing", c)
			return
		}
		s.open = s.open[:len(s.open)-1]
		p.pos++
	case c == '-' && p.at(start+1) == '>':
		p.pos += 2
	case c == '@':
		p.symbol()
	case is(c, bareChar):
		p.pos = p.span(start, bareChar)
	case c < ' ' || c > '~':
		p.expected("MLIR")
	default:
		p.pos++
	}
}

// bindArguments takes the op's operands that nothing defines for the arguments
// of the region that follows them.
func (p *parser) bindArguments(s *customState) []*Value {
	op := s.op
	var bound []*Value
	operand, kept := len(op.Operands), len(op.Operands)
	keptHoles := len(op.source.holes)
	// Compact from the back, so that only this region's part of the op is visited.
	h := len(op.source.holes)
	for operand > s.bound {
		h--
		if op.source.holes[h].kind == operandHole {
			operand--
			v := op.Operands[operand]
			if uses := p.pending[v.Name]; len(uses) > 0 && uses[len(uses)-1].op == op {
				p.pending[v.Name] = uses[:len(uses)-1]
				if len(uses) == 1 {
					delete(p.pending, v.Name)
				}
				bound = append(bound, &Value{Name: v.Name, group: 1})
				continue
			}
			kept--
			op.Operands[kept] = v
		}
		keptHoles--
		op.source.holes[keptHoles] = op.source.holes[h]
	}
	op.Operands = slices.Delete(op.Operands, operand, kept)
	op.source.holes = slices.Delete(op.source.holes, h, keptHoles)
	s.bound = len(op.Operands)
	slices.Reverse(bound)
	return bound
}

// opensRegion tells a region from a dictionary by what follows the brace at offset.
func (p *parser) opensRegion(offset int) bool {
	first := p.next(offset + 1)
	switch c := p.at(first); {
	case c == '^':
		return true
	case c == '}':
		return strings.ContainsAny(p.src[offset:p.next(first+1)], "\r\n")
	case c == '%':
		return p.definesResults(first) >= 0
	case c == '"':
		return p.startsGenericOp(first)
	case is(c, letter):
		end := p.span(first, bareChar)
		word := p.src[first:end]
		qualified := strings.Contains(word, ".")
		switch p.at(p.next(end)) {
		case '=', ',':
			return false
		case '}':
			return shortOps[word] || strings.HasSuffix(word, "yield") || strings.HasSuffix(word, "return") ||
				strings.ContainsAny(p.src[offset:first], "\r\n")
		case ':', '<', '(':
			return qualified || shortOps[word]
		}
		return true
	}
	return false
}

// definesResults returns the offset of the op's name if a result list starts at offset, or -1.
func (p *parser) definesResults(offset int) int {
	// The bound keeps a long list of operands from being read again at each one.
	for range 256 {
		if p.at(offset) != '%' {
			return -1
		}
		offset = p.next(p.endOfName(offset))
		if p.at(offset) == ':' {
			offset = p.next(p.span(p.next(offset+1), digit))
		}
		if p.at(offset) == '=' {
			if name := p.next(offset + 1); p.at(name) == '"' || is(p.at(name), letter) {
				return name
			}
		}
		if p.at(offset) != ',' {
			return -1
		}
		offset = p.next(offset + 1)
	}
	return -1
}

// endsOp reports whether the token at offset, outside any bracket, no longer belongs to the op.
func (p *parser) endsOp(s *customState, offset int) bool {
	c := p.src[offset]
	if c == '}' {
		return true
	}
	if s.last == ',' || s.last == '=' || s.last == ':' || s.last == '<' {
		return false
	}
	gap := p.src[p.pos:offset]
	newLine := len(gap) > 0 && gap != " " && strings.ContainsAny(gap, "\r\n")
	switch {
	case c == '%':
		name := p.definesResults(offset)
		return name >= 0 && (newLine || p.namesOp(name))
	case c == '^':
		return (newLine || s.last != 0 && !is(s.last, letter)) && p.isBlockHeader(offset)
	case c == '"':
		return p.namesOp(offset) && (newLine || s.last != 0 && !is(s.last, letter))
	case c == '#' || c == '!':
		return p.depth == 0 && p.at(p.next(p.endOfName(offset))) == '='
	case c == '{':
		return p.depth == 0 && strings.HasPrefix(p.src[offset:], "{-#")
	case is(c, letter):
		end := p.span(offset, bareChar)
		word := p.src[offset:end]
		switch {
		case !newLine:
			return word == "return" && s.last != 0 || s.last == '}' && p.namesOp(offset)
		case p.at(p.next(end)) == '=':
			return false
		}
		return shortOps[word] || p.namesOp(offset) || !clauses[word] && indentation(gap) <= s.column
	}
	return false
}

// namesOp reports whether a name with a dialect, or any op in generic form, starts at offset.
func (p *parser) namesOp(offset int) bool {
	if p.src[offset] == '"' {
		return p.startsGenericOp(offset)
	}
	return strings.Contains(p.src[offset:p.span(offset, bareChar)], ".")
}

// startsGenericOp tells "name"(%a, %b) : type from a string that a custom op follows with a list.
func (p *parser) startsGenericOp(offset int) bool {
	end := p.endOfString(offset)
	if end < 0 || p.at(p.next(end)) != '(' {
		return false
	}
	for offset = p.next(end) + 1; ; offset = p.span(offset+1, suffixChar) {
		switch offset = p.next(offset); p.at(offset) {
		case '%', '#', ',':
		case ')':
			return strings.IndexByte(":<[({", p.at(p.next(offset+1))) >= 0
		default:
			return false
		}
	}
}

// isBlockHeader tells ^name(%a: type): and ^name: from a successor.
func (p *parser) isBlockHeader(offset int) bool {
	next := p.next(p.endOfName(offset))
	if p.at(next) != '(' {
		return p.at(next) == ':'
	}
	ahead := lexer{src: p.src, pos: next, err: &Error{}}
	ahead.brackets(false)
	return ahead.peek() == ':'
}

// Rename gives an op another name. The rest of an op in custom form stays as it was written.
func (op *Op) Rename(name string) {
	if op.custom {
		// The names of results have a % before them, and may hold the op's.
		text := op.source.text
		start := 0
		if len(op.Results) > 0 {
			start = strings.IndexByte(text, '=')
		}
		op.source.text = text[:start] + strings.Replace(text[start:], op.Name, name, 1)
		op.source.holes = slices.Clone(op.source.holes)
		for i := range op.source.holes {
			op.source.holes[i].start += len(name) - len(op.Name)
			op.source.holes[i].end += len(name) - len(op.Name)
		}
	}
	op.Name = name
}

// MakeGeneric forgets the custom form of an op without regions, given what that says of its types. The caller adds the attributes.
func (op *Op) MakeGeneric(operands, results []Type) {
	for i, t := range operands {
		op.Operands[i].Type = t
	}
	for i, t := range results {
		op.Results[i].Type = t
	}
	op.custom, op.source.holes = false, nil
}
