package truth_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
)

// truth is what a trial is known to be, by the way in which it was made.
type truth string

const (
	miscompiled truth = "miscompiled"
	legal       truth = "legal"
	undefined   truth = "undefined"
)

// trial is a program with a change to how it is compiled.
type trial struct {
	truth   truth
	source  string // what kind of program it is
	program string
	release int
	// The product is given the flag if there is one, and else the commands. A trial without a baseline is a plain lowering alone.
	flag, baseline, variant string
	likelyToDiffer          bool // the change is legal, and of a kind that moves the last digits
	// cause is what was planted, if an explanation can be held to it.
	cause cause
	// hidden, if not nil, is a miscompile that leaves the two outputs the same.
	hidden *hiddenPlant
}

// cause is a pass, and the op that it gets wrong.
type cause struct{ pass, op string }

const file = "input.mlir"

// lowering takes any of the programs to the LLVM dialect.
const lowering = "func.func(tosa-to-scf,tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor," +
	"tosa-to-arith{include-apply-rescale=true}),convert-elementwise-to-linalg,convert-tensor-to-linalg,empty-tensor-to-alloc-tensor," +
	"one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},convert-bufferization-to-memref," +
	"convert-linalg-to-affine-loops,LOOPS,scf-forall-to-for," +
	"func.func(affine-expand-index-ops,lower-vector-mask,lower-vector-multi-reduction)," +
	"lower-affine,convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-complex-to-standard,arith-expand,convert-scf-to-cf," +
	"convert-vector-to-llvm,convert-math-to-llvm,convert-math-to-libm,convert-vector-to-llvm," +
	"convert-complex-to-llvm,finalize-memref-to-llvm," +
	"convert-func-to-llvm,convert-arith-to-llvm,convert-index-to-llvm,convert-cf-to-llvm,convert-ub-to-llvm,reconcile-unrealized-casts"

// change is what a variant adds: passes before the lowering, passes on its loops, and options of the runner.
type change struct{ first, onLoops, runner string }

const peeling = "scf-for-loop-peeling{peel-front=true}"

// maker makes the trials of one seed. It uses nothing of the product.
type maker struct {
	testing.TB
	*rand.Rand
}

func (m maker) command(release int, c change) string {
	passes := strings.Trim(c.first+","+strings.Replace(lowering, "LOOPS,", strings.TrimLeft(c.onLoops+",", ","), 1), ",")
	tools := examples.Finding{Prefix: examples.Prefix(m, release), Release: release}
	return strings.TrimSpace(tools.Line([]string{"'--pass-pipeline=builtin.module(" + passes + ")'"}, file) + " " + c.runner)
}

var (
	reassociation = regexp.MustCompile(`fastmath<(fast|reassoc)`)
	placement     = regexp.MustCompile(`base@ = \S+|offset = \S+|strides = \[[^\]]*\]`)
	// outOfBounds matches the ops with which some programs of the corpus leave their buffers on purpose.
	outOfBounds = regexp.MustCompile(`vector\.(gather|scatter|maskedstore|compressstore|expandload)`)
)

// output runs a command in bash.
func (m maker) output(command, program string) (_ string, ok bool) {
	dir, err := os.MkdirTemp(m.TempDir(), "")
	require.NoError(m, err)
	require.NoError(m, os.WriteFile(filepath.Join(dir, file), []byte(program), 0o600))
	shell := exec.CommandContext(m.Context(), "bash", "-o", "pipefail", "-c", command)
	shell.Dir = dir
	out, err := shell.Output()
	return placement.ReplaceAllString(string(out), ""), err == nil
}

// piped runs a trial's commands in plain pipes, and reports whether they work and whether they print different things.
func (m maker) piped(t trial) (works, differs bool) {
	after, works := m.output(t.variant, t.program)
	if !works || t.baseline == "" || t.truth == undefined {
		return works, false
	}
	before, works := m.output(t.baseline, t.program)
	if t.hidden != nil {
		return works && before == after && m.isHidden(t, after), false
	}
	return works, before != after
}

// isHidden reports whether the IR after the pass, or what both sides print, shows a hidden plant's bug.
func (m maker) isHidden(t trial, printed string) bool {
	tool := filepath.Join(examples.Prefix(m, t.release), "bin", "mlir-opt")
	ir, _ := m.output(fmt.Sprintf("%s %s -%s", tool, file, t.cause.pass), t.program)
	return t.hidden.after.MatchString(ir) && strings.HasPrefix(printed, t.hidden.prints)
}

// next draws until plain pipes bear a trial out.
// Its truth and its source are drawn once, so that those which are hard to confirm keep their share.
func (m maker) next() trial {
	const mostDraws, drawsForLegalDifference = 40, 4
	wanted := oneOf(m.Rand, miscompiled, miscompiled, legal, legal, undefined)
	draw := oneOf(m.Rand, m.formula, m.formula, m.formula, m.loop, m.loop, m.model, m.model, m.model, m.example, m.corpus)
	for i := range mostDraws {
		t := draw(wanted)
		if m.IntN(4) == 0 && t.source != "example" {
			t.program = withPlant(t.program, "bystander", oneOf(m.Rand, bystanders...))
		}
		// Most legal changes alter nothing, which tests little.
		mustDiffer := wanted == miscompiled && t.hidden == nil || t.likelyToDiffer && i < drawsForLegalDifference
		if works, differs := m.piped(t); works && (differs || !mustDiffer) {
			return t
		}
	}
	require.FailNow(m, "no trial could be confirmed", "truth: %s", wanted)
	return trial{}
}

func (m maker) formula(wanted truth) trial { return m.generated("formula", writeFormula, wanted) }

func (m maker) loop(wanted truth) trial { return m.generated("loop", writeLoop, wanted) }

func (m maker) model(wanted truth) trial {
	if wanted == miscompiled && m.IntN(6) == 0 {
		w := &writer{Rand: m.Rand, element: oneOf(m.Rand, "f16", "bf16", "f32"), printBits: m.IntN(3) == 0}
		writeCastUnderSum(w)
		const fold = "tosa-layerwise-constant-fold"
		t := trial{truth: miscompiled, source: "model", program: w.text(), release: 21, cause: cause{fold, "tosa.cast"}}
		return m.changed(t, change{first: "func.func(" + fold + ")"}, fold)
	}
	return m.generated("model", writeModel, wanted)
}

var fastMathFlags = []string{
	"", "fastmath<fast>", "fastmath<fast>", "fastmath<reassoc>", "fastmath<contract>", "fastmath<reassoc,nsz,arcp,contract>",
}

func (m maker) generated(source string, write func(*writer), wanted truth) trial {
	seed := m.Uint64()
	settings := writer{
		element:   oneOf(m.Rand, "f16", "bf16", "f32", "f64"),
		flags:     oneOf(m.Rand, fastMathFlags...),
		printBits: m.IntN(3) == 0,
	}
	reordered := wanted == legal && m.IntN(4) > 0
	if reordered {
		settings.flags = oneOf(m.Rand, fastMathFlags[1:]...)
		settings.printBits = precisions[settings.element] > 16 && m.IntN(4) > 0
	}
	written := func(planted int, harm float64) *writer {
		w := &writer{
			Rand:      rand.New(rand.NewPCG(seed, 0)),
			element:   settings.element,
			flags:     settings.flags,
			printBits: settings.printBits,
			planted:   planted,
			harm:      harm,
		}
		write(w)
		return w
	}
	plain := written(0, 0)
	t := trial{truth: wanted, source: source, program: plain.text(), release: 22}
	if reordered {
		return m.reordered(t)
	}
	if wanted != miscompiled {
		return m.harmless(t)
	}
	if m.IntN(4) == 0 {
		return m.hiding(t, oneOf(m.Rand, hiddenPlants...))
	}
	lastPlace := math.Ldexp(1, 1-precisions[settings.element])
	t.program = written(1+m.IntN(plain.offered), oneOf(m.Rand, -1, -1, 2, 0, 1.125, 1+8*lastPlace)).text()
	return m.peeled(t)
}

// hiding gives a trial a miscompile that comparing the outputs does not show.
func (m maker) hiding(t trial, plant hiddenPlant) trial {
	t.source, t.cause, t.hidden = plant.name, plant.cause, &plant
	t.program = withPlant(t.program, "planted", plant.body)
	t.baseline, t.variant = m.command(t.release, change{}), m.command(t.release, change{first: "func.func(" + plant.pass + ")"})
	if m.IntN(2) == 0 {
		t.flag = "-" + plant.pass
	}
	return t
}

func (m maker) peeled(t trial) trial {
	t.cause = cause{"scf-for-loop-peeling", "scf.for"}
	return m.changed(t, change{first: peeling}, "scf-for-loop-peeling=peel-front=true")
}

// reordered gives a program with fast-math flags a change that makes use of them.
func (m maker) reordered(t trial) trial {
	const (
		vectorize = "func.func(affine-scalrep,affine-super-vectorize{virtual-vector-size=4 vectorize-reductions=true})"
		fuse      = "math-uplift-to-fma"
	)
	t.likelyToDiffer = true
	// The vectorizer reorders any sum, so it is right only where the program lets it.
	mayReorderSums := t.source == "model" || t.source == "loop" && reassociation.MatchString(t.program)
	switch choice := m.IntN(4); {
	case choice < 3 && mayReorderSums:
		return m.changed(t, change{onLoops: vectorize, runner: oneOf(m.Rand, "", "-O3")}, "")
	case choice == 3:
		return m.changed(t, change{first: fuse}, fuse)
	}
	return m.changed(t, change{runner: "-O3"}, "")
}

// harmless gives a trial a change that is right, and an undefined one its fault.
func (m maker) harmless(t trial) trial {
	if t.truth == undefined {
		t.program = withPlant(t.program, "planted", oneOf(m.Rand, undefinedPlants...))
	}
	switch choice := m.IntN(10); {
	case choice < 3:
		return m.changed(t, change{runner: "-O3"}, "")
	case choice < 6:
		t.variant = m.command(t.release, change{})
		return t
	}
	pass := oneOf(m.Rand, "canonicalize", "cse", "inline", "sccp",
		"math-uplift-to-fma", "linalg-fuse-elementwise-ops", "loop-invariant-code-motion")
	return m.changed(t, change{first: pass}, pass)
}

// changed gives a trial its commands. Sometimes the product gets only the flag, and sometimes commands that it cannot look into.
func (m maker) changed(t trial, c change, flag string) trial {
	t.baseline, t.variant = m.command(t.release, change{}), m.command(t.release, c)
	switch choice := m.IntN(10); {
	case choice < 3 && flag != "":
		t.flag = "-" + flag
	case choice == 3:
		t.baseline, t.variant = t.baseline+" | cat -u", t.variant+" | cat -u"
		t.cause = cause{} // such commands have no explanation
	}
	return t
}

// example takes one of the project's findings: with its real bug, or under its own baseline alone.
func (m maker) example(wanted truth) trial {
	cases, err := filepath.Glob(examples.Dir("*", "case.json"))
	require.NoError(m, err)
	kind := "wrong-code"
	if wanted == undefined {
		kind = "undefined-input"
	}
	for {
		f := examples.Load(m, filepath.Dir(oneOf(m.Rand, cases...)))
		if f.Kind != kind {
			continue
		}
		t := trial{truth: wanted, source: "example", program: f.Text(m), release: f.Release}
		t.baseline, t.variant = f.Line(f.Baseline, file), f.Line(f.Variant, file)
		if wanted == legal {
			t.variant = t.baseline + " -O3"
		}
		if wanted != legal || m.isFixed(f) {
			return t
		}
	}
}

// isFixed reports whether a finding's baseline is the side that is right, since MLIR 22 prints the same on both.
func (m maker) isFixed(f examples.Finding) bool {
	newest := f
	newest.Release, newest.Prefix = 22, examples.Prefix(m, 22)
	right, _ := m.output(f.Line(f.Baseline, file), f.Text(m))
	fixed, ok := m.output(newest.Line(f.Variant, file), f.Text(m))
	return ok && fixed == right
}

// corpus takes a program that others wrote, or a formula if the corpus is not there.
func (m maker) corpus(wanted truth) trial {
	files, err := filepath.Glob(examples.Dir("..", "..", "shared", "syntax", "runnable", "*", "*.mlir"))
	require.NoError(m, err)
	for range files {
		text, err := os.ReadFile(oneOf(m.Rand, files...))
		require.NoError(m, err)
		t := trial{truth: wanted, source: "corpus", program: string(text), release: 22}
		switch {
		case !mainHeader.Match(text) || outOfBounds.Match(text):
		case wanted == miscompiled:
			t.program = withPlant(t.program, "planted", miscompiledPlant)
			return m.peeled(t)
		default:
			return m.harmless(t)
		}
	}
	return m.formula(wanted)
}

func (t trial) String() string {
	return fmt.Sprintf("// truth: %s\n// flag: %s\n// baseline: %s\n// variant: %s\n%s", t.truth, t.flag, t.baseline, t.variant, t.program)
}
