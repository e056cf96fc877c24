package mlirtext

import "slices"

// Clone returns a deep copy in which every op and value keeps its ID.
func (m *Module) Clone() *Module {
	c := cloner{values: map[*Value]*Value{}, keepIDs: true}
	clone := *m
	clone.Definitions = slices.Clone(m.Definitions)
	clone.Body = &Block{}
	c.fill(clone.Body, m.Body)
	c.finish()
	return &clone
}

// Clone returns a deep copy of op that is in no block and has no IDs. Operands
// are translated through values, to which the copy's own values are added.
func (op *Op) Clone(values map[*Value]*Value) *Op {
	c := cloner{values: values}
	clone := c.op(op)
	c.finish()
	return clone
}

type cloner struct {
	values  map[*Value]*Value
	blocks  map[*Block]*Block
	ops     []*Op
	keepIDs bool
}

func (c *cloner) fill(into, from *Block) {
	into.Ops = make([]*Op, len(from.Ops))
	for i, op := range from.Ops {
		into.Ops[i] = c.op(op)
		into.Ops[i].Parent = into
	}
}

func (c *cloner) op(op *Op) *Op {
	clone := *op
	clone.Parent = nil
	if !c.keepIDs {
		clone.ID = 0
	}
	clone.Results = c.copyValues(op.Results, &clone, nil)
	clone.Operands = slices.Clone(op.Operands)
	clone.Successors = slices.Clone(op.Successors)
	clone.Regions = nil
	for _, region := range op.Regions {
		clone.Regions = append(clone.Regions, c.region(region, &clone))
	}
	c.ops = append(c.ops, &clone)
	return &clone
}

func (c *cloner) region(region *Region, parent *Op) *Region {
	clone := *region
	clone.Parent = parent
	clone.bound = c.copyValues(region.bound, nil, nil)
	clone.Blocks = make([]*Block, len(region.Blocks))
	if c.blocks == nil {
		c.blocks = map[*Block]*Block{}
	}
	for i, block := range region.Blocks {
		copied := *block
		copied.Parent = &clone
		copied.Args = c.copyValues(block.Args, nil, &copied)
		c.fill(&copied, block)
		clone.Blocks[i], c.blocks[block] = &copied, &copied
	}
	return &clone
}

func (c *cloner) copyValues(values []*Value, def *Op, owner *Block) []*Value {
	if len(values) == 0 {
		return nil
	}
	copies := make([]*Value, len(values))
	for i, v := range values {
		copied := *v
		copied.Def, copied.Owner = def, owner
		if !c.keepIDs {
			copied.ID = 0
		}
		copies[i], c.values[v] = &copied, &copied
	}
	return copies
}

// finish translates references last, since a use may come before its definition.
func (c *cloner) finish() {
	for _, op := range c.ops {
		for i, v := range op.Operands {
			if copied, ok := c.values[v]; ok {
				op.Operands[i] = copied
			}
		}
		for i, block := range op.Successors {
			if copied, ok := c.blocks[block]; ok {
				op.Successors[i] = copied
			}
		}
	}
}
