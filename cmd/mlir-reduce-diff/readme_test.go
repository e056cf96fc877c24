package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
)

func TestTheReadmesTranscriptIsReal(t *testing.T) {
	root := examples.Dir("..")
	_, block, _ := strings.Cut(readFile(t, filepath.Join(root, "README.md")), "```console\n$ "+program+" ")
	block, _, _ = strings.Cut(block, "```")
	command, transcript, found := strings.Cut(block, "\n")
	require.True(t, found)

	args, prefix := strings.Fields(command), examples.Prefix(t, 22)
	args[0] = filepath.Join(root, args[0])
	t.Chdir(t.TempDir())
	o := invoke(t, "", append(args, "--mlir", prefix)...)
	require.Equal(t, reproduced, o.status, o)
	for part := range strings.SplitSeq(transcript, "...\n") {
		assert.Contains(t, o.stdout, part)
	}
}
