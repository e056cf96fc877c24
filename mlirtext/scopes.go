package mlirtext

// scopes binds the names of values as the parser meets them.
type scopes struct {
	// Most names are numbers, and a slice finds those faster than a map.
	numbered     [][]*Value
	mostNumbered int
	named        map[string][]*Value
	undo         []binding
	// pending holds uses that came before any definition of their name.
	pending map[string][]use
}

type binding struct {
	name     string
	shadowed []*Value
}

type use struct {
	op                      *Op
	operand, result, offset int
}

func newScopes(sourceBytes int) scopes {
	return scopes{mostNumbered: sourceBytes / 16, named: map[string][]*Value{}, pending: map[string][]use{}}
}

// number returns the index of a name such as %12 in numbered, or -1.
func (s *scopes) number(name string) int {
	if len(name) < 2 || name[1] == '0' && len(name) > 2 {
		return -1
	}
	n := 0
	for i := 1; i < len(name); i++ {
		n = 10*n + int(name[i]-'0')
		if !is(name[i], digit) || n > s.mostNumbered {
			return -1
		}
	}
	return n
}

func (s *scopes) lookup(name string) []*Value {
	switch n := s.number(name); {
	case n < 0:
		return s.named[name]
	case n < len(s.numbered):
		return s.numbered[n]
	}
	return nil
}

func (s *scopes) bind(name string, group []*Value) {
	n := s.number(name)
	if n < 0 {
		s.named[name] = group
		return
	}
	if n >= len(s.numbered) {
		s.numbered = append(s.numbered, make([][]*Value, n+1)...)
	}
	s.numbered[n] = group
}

func (s *scopes) enter() (mark int) { return len(s.undo) }

func (s *scopes) leave(mark int) {
	for i := len(s.undo) - 1; i >= mark; i-- {
		s.bind(s.undo[i].name, s.undo[i].shadowed)
	}
	s.undo = s.undo[:mark]
}

// define binds a group of values that share a name, and resolves earlier uses of it.
func (s *scopes) define(group []*Value) {
	name := group[0].Name
	s.undo = append(s.undo, binding{name, s.lookup(name)})
	s.bind(name, group)
	if len(s.pending) == 0 {
		return
	}
	for _, u := range s.pending[name] {
		if u.result < len(group) {
			v := group[u.result]
			if v.Type == "" {
				v.Type = u.op.Operands[u.operand].Type
			}
			u.op.Operands[u.operand] = v
		}
	}
	delete(s.pending, name)
}

// resolve fills in an operand, with a stand-in if its name is not defined yet.
func (s *scopes) resolve(name string, u use) {
	if group := s.lookup(name); u.result < len(group) {
		u.op.Operands[u.operand] = group[u.result]
		return
	}
	u.op.Operands[u.operand] = &Value{Name: name, index: int32(u.result), group: int32(u.result) + 1}
	s.pending[name] = append(s.pending[name], u)
}
