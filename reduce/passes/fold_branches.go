package passes

import (
	"fmt"
	"slices"

	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
)

// foldBranches makes a branch always go one way, or return, and tidies the blocks of its region.
func foldBranches(p *program, e *edits) {
	if !p.generic {
		return
	}
	for _, o := range p.ops {
		for i, region := range o.Regions {
			if len(region.Blocks) > 1 {
				e.restructure(o, fmt.Sprint("tidy", i), func(d *draft, o *op) bool { return tidyBlocks(d, o.Regions[i], nil) })
				listBlockEdits(region, e)
			}
		}
		for i := range o.Successors {
			if _, known := dialect.SuccessorOperands(o, i); known && len(o.Successors) > 1 {
				e.restructure(o, fmt.Sprint(i), func(d *draft, o *op) bool { return len(o.Successors) > 1 && takeEdge(d, o, i) })
			}
		}
		for i, target := range o.Successors {
			if len(o.Successors) == 2 && len(target.Args)+len(o.Successors[1-i].Args) == 0 {
				e.restructure(o, fmt.Sprint("both ways ", i), func(d *draft, o *op) bool { return joinEdges(d, o, i) })
			}
		}
		if len(o.Successors) > 0 && dialect.Is(o.ParentOp(), dialect.Function) {
			e.restructure(o, "return", p.returnEarly)
		}
	}
}

// listBlockEdits removes each block that no branch leads to, and has branches skip each that only jumps on.
// A block goes by its terminator.
func listBlockEdits(region *mlirtext.Region, e *edits) {
	for _, b := range deadBlocks(region) {
		if b.Last() != nil {
			e.restructure(b.Last(), "dead block", removeDeadBlock)
		}
	}
	for _, b := range region.Blocks[1:] {
		if onlyJumps(b) {
			e.restructure(b.Last(), "skip block", skipBlock)
		}
	}
}

func removeDeadBlock(d *draft, terminator *op) bool {
	region := terminator.Parent.Parent
	others := slices.DeleteFunc(deadBlocks(region), func(b *block) bool { return b == terminator.Parent })
	return tidyBlocks(d, region, others)
}

// onlyJumps reports whether a block takes nothing, and does nothing but go to another that takes nothing.
func onlyJumps(b *block) bool {
	return len(b.Args) == 0 && len(b.Ops) == 1 && isJump(b.Last()) && len(b.Last().Operands) == 0 && b.Last().Successors[0] != b
}

func skipBlock(d *draft, jump *op) bool {
	skipped, region := jump.Parent, jump.Parent.Parent
	if !onlyJumps(skipped) {
		return false
	}
	dead := deadBlocks(region)
	for _, b := range region.Blocks {
		for i := 0; b.Last() != nil && i < len(b.Last().Successors); i++ {
			if b.Last().Successors[i] == skipped {
				b.Last().Successors[i] = jump.Successors[0]
			}
		}
	}
	return tidyBlocks(d, region, dead)
}

// deadBlocks returns those, other than the entry, that no branch leads to.
func deadBlocks(region *mlirtext.Region) []*block {
	predecessors := countPredecessors(region)
	return slices.DeleteFunc(slices.Clone(region.Blocks[1:]), func(b *block) bool { return predecessors[b] > 0 })
}

func takeEdge(d *draft, branch *op, successor int) bool {
	dead := deadBlocks(branch.Parent.Parent)
	target := branch.Successors[successor]
	first, _ := dialect.SuccessorOperands(branch, successor)
	branch.Name, branch.Properties = branch.Dialect()+".br", nil
	branch.Operands, branch.Successors = branch.Operands[first:first+len(target.Args)], []*block{target}
	tidyBlocks(d, branch.Parent.Parent, dead)
	return true
}

// joinEdges has both edges of a branch lead to one of its blocks, for a bug that needs the branch and not the other block.
func joinEdges(d *draft, branch *op, successor int) bool {
	if len(branch.Successors) != 2 || len(branch.Successors[0].Args)+len(branch.Successors[1].Args) > 0 {
		return false
	}
	region := branch.Parent.Parent
	dead, target, other := deadBlocks(region), branch.Successors[successor], branch.Successors[1-successor]
	if target == other || countPredecessors(region)[other] > 1 {
		return false
	}
	branch.Successors = []*block{target, target}
	return tidyBlocks(d, region, dead)
}

func (p *program) returnEarly(d *draft, branch *op) bool {
	_, results, _ := mlirtext.Type(branch.ParentOp().Attr("function_type")).Function()
	b := p.builder()
	var operands []*value
	for _, t := range results {
		operands = append(operands, b.number(t, 1))
	}
	if slices.Contains(operands, nil) || len(branch.Successors) == 0 {
		return false
	}
	dead := deadBlocks(branch.Parent.Parent)
	branch.Name = "func.return"
	branch.Properties = nil
	branch.Operands = operands
	branch.Successors = nil
	b.insert(d, branch)
	d.Flush()
	tidyBlocks(d, branch.Parent.Parent, dead)
	return true
}

// tidyBlocks removes the blocks that cannot be reached from the entry or from some dead ones that are to stay,
// since a bug may need those. It joins each block to its only predecessor.
func tidyBlocks(d *draft, region *mlirtext.Region, staying []*block) bool {
	if len(region.Blocks) < 2 {
		return false
	}
	count := len(region.Blocks)
	reached := map[*block]bool{}
	for work := slices.Concat(region.Blocks[:1], staying); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if !reached[b] && b.Last() != nil {
			work = append(work, b.Last().Successors...)
		}
		reached[b] = true
	}
	keepReached := func() {
		region.Blocks = slices.DeleteFunc(region.Blocks, func(b *block) bool {
			if !reached[b] {
				detach(b)
			}
			return !reached[b]
		})
	}
	keepReached()
	predecessors := countPredecessors(region)
	for _, b := range region.Blocks {
		for last := b.Last(); isJump(last); last = b.Last() {
			next := last.Successors[0]
			if predecessors[next] != 1 || next == b {
				break
			}
			for i, arg := range next.Args {
				d.Replace(arg, last.Operands[i])
			}
			last.Parent, b.Ops = nil, b.Ops[:len(b.Ops)-1]
			b.Append(next.Ops...)
			next.Ops, reached[next] = nil, false
		}
	}
	keepReached()
	d.Flush()
	return len(region.Blocks) < count
}

func countPredecessors(region *mlirtext.Region) map[*block]int {
	counts := map[*block]int{}
	for _, b := range region.Blocks {
		if last := b.Last(); last != nil {
			for _, target := range last.Successors {
				counts[target]++
			}
		}
	}
	return counts
}

// isJump reports whether an op does nothing but pass its operands to another block.
func isJump(o *op) bool {
	if o == nil || len(o.Successors) != 1 {
		return false
	}
	first, known := dialect.SuccessorOperands(o, 0)
	return known && first == 0
}

// detach marks a block that has been taken out of its region, and its ops, as gone.
func detach(b *block) {
	for _, o := range b.Ops {
		o.Parent = nil
	}
	b.Parent = nil
}
