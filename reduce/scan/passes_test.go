package scan

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/screen"
)

const help = `Available Dialects: acme, arm_sme, llvm, scf
OPTIONS:
  --allow-unregistered-dialect     - Allow operation with no registered dialects
  Compiler passes to run
    Passes:
      --acme-fuse                  -   Fuse loops
        --mode=<value>             - How to fuse
    =greedy                        -   All at once
        --tile-size=<uint>         - A count
        --memory-space=<uint>      - No count
        --peel                     - A switch
        --assume-no-alias          - A promise
      --acme-heap-to-stack         -   A description that goes
on in the next line.
      --acme-probe                 -   Test the analysis
      --acme-to-arm-sme            -   Go to SME
      --acme-to-llvm-calls         -   Go to LLVM
      --canonicalize               -   Canonicalize operations
      --lower-acme                 -   Lower it
      --print-acme                 -   Print it
      --test-convert-acme          -   Try the conversion
    Pass Pipelines:
      --acme-pipeline              -   All of it
`

func TestPassesAreChosenByTheWordsOfTheirNames(t *testing.T) {
	c := catalogueIn(help)
	trials := c.trials(false)
	assert.Equal(t, []string{
		"-canonicalize", "-acme-fuse", "-acme-heap-to-stack",
		"-acme-to-arm-sme", "-acme-to-llvm-calls", "-lower-acme",
		"-acme-fuse=mode=greedy", "-acme-fuse=tile-size=2", "-acme-fuse=tile-size=3", "-acme-fuse=tile-size=4",
		"-acme-fuse=peel=true", "-acme-fuse=peel=false",
	}, flagsOf(trials))
	assert.Equal(t, screen.Trial{Passes: []pipeline.Pass{{Name: "acme-to-arm-sme"}}, Dialect: "acme", Lowers: true}, trials[3])
	assert.Subset(t, flagsOf(c.trials(true)), []string{"-acme-probe", "-test-convert-acme"})
	assert.Empty(t, catalogueIn("usage: true").trials(true))
}

func TestRunLinesAddTrials(t *testing.T) {
	c := catalogueIn(help)
	for test, want := range map[string][]string{
		`// RUN: mlir-opt %s -acme-fuse -split-input-file | FileCheck %s --check-prefix=A`: nil,
		`// RUN: mlir-opt %s --acme-fuse="tile-size=8 peel"`:                               {"-acme-fuse='tile-size=8 peel'"},
		"// RUN: acme-opt %s -acme-probe \\\n// RUN:   -canonicalize -print-acme":          {"-acme-probe", "-acme-probe -canonicalize"},
		`// DEFINE: %{compile} = mlir-opt %s -pass-pipeline='builtin.module(func.func(acme-fuse{tile-size=8}))'`: {
			"-pass-pipeline='builtin.module(func.func(acme-fuse{tile-size=8}))'",
		},
		`// RUN: mlir-opt %s -acme-fuse=file=notes.txt -acme-fuse=mode=%t -acme-fuse=mode=/etc/x; rm -rf "`: nil,
	} {
		assert.ElementsMatch(t, want, flagsOf(c.runLineTrials(test, c.trials(false))), test)
	}
}

func TestFindingsHaveNamesOfTheirOwn(t *testing.T) {
	assert.Equal(t, "cse.line-3.f", fileName("cse.line-3.f"))
	taken := map[string]bool{stateFile: true}
	for _, text := range []string{
		"a.f", "a.F", "a./", "a._", "..", stateFile, strings.Repeat("é", 300), strings.Repeat("x", 300), strings.Repeat("x", 301),
	} {
		name := fileName(text)
		assert.Regexp(t, `^[^./][^/]{0,200}$`, name)
		assert.False(t, taken[strings.ToLower(name)], name)
		taken[strings.ToLower(name)] = true
	}
}
