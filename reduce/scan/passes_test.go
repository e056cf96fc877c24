package scan

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const help = `Available Dialects: acme, arm_sme, llvm, scf
OPTIONS:
  --allow-unregistered-dialect     - Allow operation with no registered dialects
  Compiler passes to run
    Passes:
      --acme-fuse                  -   Fuse loops
        --mode=<value>             - How to fuse
    =greedy                        -   All at once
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
	assert.Equal(t, []string{"-canonicalize", "-acme-fuse", "-acme-heap-to-stack"}, flagsOf(passesIn(help, false)))
	assert.Equal(t, []string{"-canonicalize", "-acme-fuse", "-acme-heap-to-stack", "-acme-probe", "-test-convert-acme"},
		flagsOf(passesIn(help, true)))
	assert.Empty(t, passesIn("usage: true", true))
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
