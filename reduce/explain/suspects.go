package explain

import (
	"context"
	"maps"
	"slices"

	"mlir-reduce-diff/interestingness/lowering"
	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect"
	"mlir-reduce-diff/reduce/internal/localpath"
	"mlir-reduce-diff/reduce/internal/rewrite"
	"mlir-reduce-diff/reduce/task"
)

// suspects are the passes that an explanation names, as places in one command.
type suspects struct {
	command pipeline.Command
	places  []int
	// preparing are other passes that only the command has, and that only bring the IR into shape for those.
	preparing []int
	// from and to are the first and the last of the passes around which the IR is shown.
	from, to int
}

func (s suspects) flags(places []int) []string {
	flags := []string{}
	for _, i := range places {
		flags = append(flags, s.command.Passes()[i].String())
	}
	return flags
}

// narrowSuspects returns the one pass at fault where that is known. Change may be nil.
func (s subject) narrowSuspects(ctx context.Context, needed pipeline.Pair, change *rewrite.Change) (suspects, error) {
	command, places, err := s.findSuspects(ctx, needed)
	if len(places) == 0 && change != nil && change.AsWritten { // of a lone command that only lowers
		command, places = commandOf(needed, *change), []int{change.Place}
	}
	if err != nil || len(places) == 0 {
		return suspects{}, err
	}
	found := suspects{command: command, places: places, from: places[0], to: places[len(places)-1]}
	isOwn := change != nil && change.AsWritten && pipeline.Pair{Baseline: command, Variant: commandOf(needed, *change)}.Same()
	switch {
	case s.diagnosis.Compiling:
		return found.only(found.to), nil
	case isOwn && slices.Contains(places, change.Place) && !change.OutOfOrder:
		return found.only(change.Place), nil
	}
	return found, nil
}

// only returns the suspects with one at fault. Any after it only let the fault show.
func (s suspects) only(place int) suspects {
	s.preparing = slices.DeleteFunc(slices.Clone(s.places), func(other int) bool { return other >= place })
	s.places, s.from, s.to = []int{place}, place, place
	return s
}

func commandOf(pair pipeline.Pair, change rewrite.Change) pipeline.Command {
	if change.InBaseline {
		return pair.Baseline
	}
	return pair.Variant
}

// passAtFault returns a command, and the first and the last pass in it around which the IR is worth showing.
func (s suspects) passAtFault(needed pipeline.Pair, change *rewrite.Change) (command pipeline.Command, from, to int) {
	if change != nil && change.AsWritten && !change.OutOfOrder {
		return commandOf(needed, *change), change.Place, change.Place
	}
	return s.command, s.from, s.to
}

// cutAtSuspects returns the part of an explanation that names the suspect passes, and has the IR before and after the pass at fault.
func (s subject) cutAtSuspects(ctx context.Context, needed pipeline.Pair, fault foundRewrite) (Explanation, error) {
	found, err := s.narrowSuspects(ctx, needed, fault.change)
	x := Explanation{Suspects: found.flags(found.places)}
	if err != nil || len(found.places) == 0 {
		return x, err
	}
	x.Preparing = s.preparing(found)
	if s.Options.Brief && fault.shown != nil {
		return x, nil
	}
	command, first, last := found.passAtFault(needed, fault.change)
	x.Before = s.Program.Text
	if first > 0 {
		if x.Before, err = s.through(ctx, command.Slice(0, first), s.Program.Text); err != nil || x.Before == "" {
			return x, err
		}
	}
	suspect := command.Lowering().Slice(first, last+1)
	x.SuspectCommand = localpath.Command(suspect, task.PortableFile)
	if s.diagnosis.Compiling {
		x.Rewrite, err = s.findFailure(ctx, suspect, x.Before)
		return x, err
	}
	x.After, err = s.through(ctx, suspect, x.Before)
	x.Touched = touched(x.Before, x.After)
	return x, err
}

// preparing returns the passes before the suspects that a reader would not expect: the variant's own, or ours before the user's flag.
func (s subject) preparing(found suspects) []string {
	places := found.preparing
	if len(s.Flags) > 0 && s.Request.Baseline.Empty() {
		places = nil
		for i := range found.places[0] {
			places = append(places, i)
		}
	}
	if len(places) == 0 {
		return nil
	}
	return found.flags(places)
}

// findSuspects returns a command, and the places in it of the passes that the other lacks.
// For a compiler that disagrees with itself, it returns the first pass that does.
func (s subject) findSuspects(ctx context.Context, pair pipeline.Pair) (pipeline.Command, []int, error) {
	baseline, variant := pair.Baseline.Passes(), pair.Variant.Passes()
	if !s.diagnosis.Varies && (s.betweenToolchains() || s.diagnosis.Reference != "") {
		return pair.Variant, optimisingPasses(variant), nil
	}
	if !s.diagnosis.Varies {
		if places := pipeline.Extra(variant, baseline); len(places) > 0 {
			return pair.Variant, places, nil
		}
		return pair.Baseline, pipeline.Extra(baseline, variant), nil
	}
	command := s.badOf(pair)
	for i := range command.Passes() {
		var outputs [2]string
		for run := range outputs {
			var err error
			if outputs[run], err = s.through(ctx, command.Slice(0, i+1), s.Program.Text); err != nil {
				return command, nil, err
			}
		}
		if outputs[0] != outputs[1] && !slices.Contains(outputs[:], "") {
			return command, []int{i}, nil
		}
	}
	return command, nil, nil
}

// optimisingPasses returns the places of the passes that are not there to lower. Where no baseline lacks any, those are the suspects.
func optimisingPasses(passes []pipeline.Pass) (places []int) {
	for i, pass := range passes {
		if lowering.Optional(pass) {
			places = append(places, i)
		}
	}
	return places
}

// touched names the ops of which a pass leaves another number. If it only moves ops, it names those with regions.
func touched(before, after string) []string {
	change, holders := map[string]int{}, map[string]int{}
	for i, text := range []string{before, after} {
		m, err := mlirtext.Parse("", text)
		if err != nil {
			return nil
		}
		for op := range m.Ops() {
			switch _, known := change[op.Name]; {
			case dialect.Boilerplate(op.Name):
			case i == 0:
				change[op.Name]++
				if len(op.Regions) > 0 {
					holders[op.Name]++
				}
			case known:
				change[op.Name]--
			}
		}
	}
	maps.DeleteFunc(change, func(_ string, difference int) bool { return difference == 0 })
	if len(change) == 0 {
		change = holders
	}
	return slices.Sorted(maps.Keys(change))
}
