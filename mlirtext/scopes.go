package mlirtext

// scopes binds the names of values as the parser meets them.
type scopes struct {
	visible map[string][]*Value
	undo    []binding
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

func newScopes() scopes {
	return scopes{visible: map[string][]*Value{}, pending: map[string][]use{}}
}

func (s *scopes) enter() (mark int) { return len(s.undo) }

func (s *scopes) leave(mark int) {
	for i := len(s.undo) - 1; i >= mark; i-- {
		if b := s.undo[i]; b.shadowed != nil {
			s.visible[b.name] = b.shadowed
		} else {
			delete(s.visible, b.name)
		}
	}
	s.undo = s.undo[:mark]
}

// define binds a group of values that share a name, and settles earlier uses of it.
func (s *scopes) define(group []*Value) {
	name := group[0].Name
	s.undo = append(s.undo, binding{name, s.visible[name]})
	s.visible[name] = group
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
	if group := s.visible[name]; u.result < len(group) {
		u.op.Operands[u.operand] = group[u.result]
		return
	}
	u.op.Operands[u.operand] = &Value{Name: name, index: int32(u.result), group: int32(u.result) + 1}
	s.pending[name] = append(s.pending[name], u)
}
