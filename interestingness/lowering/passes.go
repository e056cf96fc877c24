package lowering

import (
	"regexp"
	"slices"
	"strings"

	"mlir-reduce-diff/interestingness/pipeline"
)

// This file tells what a pass is for, by the conventions for names.

var loweringWord = regexp.MustCompile(`(^|-)(convert|lower|lowering|conversion|finalize|codegen|bufferize|bufferization)(-|$)`)

// upstreamTargets are the dialects that upstream passes lower to, without their underscores.
var upstreamTargets = strings.Fields(`affine amdgpu arith armsme async cf emitc func gpu index linalg llvm math memref mlprogram
	nvvm rocdl scf shape spirv std tensor vector xegpu xevm`)

// Lowers reports whether a pass takes a program to another dialect. A tool may have more dialects than upstream's.
func Lowers(pass pipeline.Pass, moreDialects ...string) bool {
	_, target, _ := strings.Cut(pass.Name, "-to-")
	firstWord, _, _ := strings.Cut(target, "-")
	isTarget := func(dialect string) bool {
		return dialect == firstWord || dialect == strings.ReplaceAll(target, "-", "")
	}
	return loweringWord.MatchString(pass.Name) || slices.ContainsFunc(slices.Concat(upstreamTargets, moreDialects), isTarget)
}

// Ordinary reports whether a pass is one that the default lowering takes for common programs.
func Ordinary(pass pipeline.Pass) bool {
	return slices.ContainsFunc(steps, func(s step) bool { return s.pass.Name == pass.Name && s.route != sparsifierRoute && !s.rare })
}

// IsOrdinary reports whether all passes of a command are [Ordinary].
func IsOrdinary(command pipeline.Command) bool {
	return !slices.ContainsFunc(command.Passes(), func(pass pipeline.Pass) bool { return !Ordinary(pass) })
}

// Optional reports whether a program is likely to reach the runner without a pass.
func Optional(pass pipeline.Pass) bool {
	return pass.Name == "cse" || !Lowers(pass) && !Ordinary(pass)
}

var sourceDialect = regexp.MustCompile(`^(?:convert-)?(affine|arith|cf|complex|index|linalg|math|memref|scf|tensor|tosa|vector)-`)

// dialectOf returns the dialect whose ops a pass is for, or "" if its name does not say.
func dialectOf(pass pipeline.Pass) string {
	if match := sourceDialect.FindStringSubmatch(pass.Name); match != nil {
		return match[1]
	}
	return ""
}
