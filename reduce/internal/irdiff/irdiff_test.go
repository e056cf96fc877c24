package irdiff

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const loop = `func.func @f() {
  %0 = t.input
  %1 = t.neg %0
  t.for %arg0 {
    %3 = t.add %1, %arg0
    t.print %3
  }
  %2 = t.abs %1
  return %2
}
`

func TestChangedLooksPastRenumbering(t *testing.T) {
	renumbered := strings.NewReplacer("  %1 = t.neg %0\n", "", "%1", "%0", "%2", "%1", "%3", "%2").Replace(loop)
	before, after := Changed(loop, renumbered)
	assert.Equal(t, `- %1 = t.neg %0
  t.for %arg0 {
-   %3 = t.add %1, %arg0
+   %3 = t.add %0, %arg0
    t.print %3
  }
- %2 = t.abs %1
+ %2 = t.abs %0
`, Unified(before, after))
}

func TestChangedTakesWholeOps(t *testing.T) {
	hoisted := strings.NewReplacer("    t.print %3\n", "", "  t.for", "  t.print %0\n  t.for").Replace(loop)
	before, after := Changed(loop, hoisted)
	assert.Equal(t, "t.for %arg0 {\n  %3 = t.add %1, %arg0\n  t.print %3\n}\n", before)
	assert.Equal(t, "t.print %0\nt.for %arg0 {\n  %3 = t.add %1, %arg0\n}\n", after)

	before, after = Changed(loop, loop)
	assert.Empty(t, before+after)
}

func TestOp(t *testing.T) {
	assert.Equal(t, "%1 = t.neg %0\n", Op(loop, "t.neg"))
	assert.Equal(t, "t.for %arg0 {\n  %3 = t.add %1, %arg0\n  t.print %3\n}\n", Op(loop, "t.for"))
	assert.Equal(t, loop, Op(loop, "t.absent"))
	assert.Equal(t, loop+loop, Op(loop+loop, "t.neg"), "either may be meant")
}

func TestUnifiedLeavesOutWhatIsFarFromAChange(t *testing.T) {
	middle := "a\nb\nc\nd\ne\nf\ng\nh\n"
	assert.Equal(t, "- x\n  a\n  b\n  c\n  ...\n  f\n  g\n  h\n+ y\n", Unified("x\n"+middle, middle+"y\n"))
}

func TestRenamingNeverJoinsOrSplitsValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	program := func() string {
		var text strings.Builder
		for i := range 1 + random.IntN(12) {
			fmt.Fprintf(&text, "%%%d = t.op%d %%%d, %%arg%d\n", i, random.IntN(3), random.IntN(i+1), random.IntN(2))
		}
		return text.String()
	}
	for range 500 {
		text := program()
		old := valueName.FindAllString(text, -1)
		renamed := valueName.FindAllString(Renamed(text, program()), -1)
		require.Len(t, renamed, len(old))
		for i := range old {
			for j := range i {
				require.Equal(t, old[i] == old[j], renamed[i] == renamed[j], text)
			}
		}
	}
}

func TestABlockIsNotTakenForANewOneInsideIt(t *testing.T) {
	before, after := Changed(`t.func {
^bb0(%1: i32):
  %2 = t.neg %1
  t.return %2
}
`, `t.func {
^bb0(%1: i32):
  t.for {
  ^bb2(%3: i32):
    t.yield %3
  }
  %4 = t.neg %1
  t.return %4
}
`)
	assert.Empty(t, before)
	assert.Equal(t, "t.for {\n^bb2(%3: i32):\n  t.yield %3\n}\n", after)
}
