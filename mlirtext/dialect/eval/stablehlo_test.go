package eval_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mlir-reduce-diff/examples"
	"mlir-reduce-diff/interestingness/compiler"
	"mlir-reduce-diff/interestingness/compiler/iree"
	"mlir-reduce-diff/interestingness/harness"
	"mlir-reduce-diff/mlirtext"
	"mlir-reduce-diff/mlirtext/dialect/eval"
	"mlir-reduce-diff/mlirtext/output"
)

// referenceRun is a program with inputs, and then what the reference interpreter has made of them.
type referenceRun struct {
	Program, Generic string
	Inputs, Results  []string
}

var (
	mainSignature = regexp.MustCompile(`@main\(.*?\) ->`)
	tensorType    = regexp.MustCompile(`tensor<\w+>`)
)

func withRandomInputs(random *rand.Rand, program string) referenceRun {
	run := referenceRun{Program: program}
	for _, text := range tensorType.FindAllString(mainSignature.FindString(program), -1) {
		c := mlirtext.Constant{Type: mlirtext.Type(text)}
		shape, _ := c.Type.Shaped()
		scalar, _ := shape.Element.Scalar()
		for range shape.Count() {
			if scalar.Float {
				c.Data = append(c.Data, scalar.FromFloat(random.NormFloat64())...)
			} else {
				c.Data = append(c.Data, scalar.FromInt(random.Int64N(48)-12)...)
			}
		}
		run.Inputs = append(run.Inputs, c.String())
	}
	return run
}

func byReference(t *testing.T, runs []referenceRun) {
	t.Helper()
	request, err := json.Marshal(runs)
	require.NoError(t, err)
	python := exec.CommandContext(t.Context(),
		filepath.Join(examples.Extra(t, "stablehlo", "python"), "bin", "python"), "testdata/stablehlo/reference.py")
	python.Stdin, python.Stderr = bytes.NewReader(request), os.Stderr
	answer, err := python.Output()
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(answer, &runs))
}

func (r referenceRun) asWritten(t *testing.T) eval.Result {
	t.Helper()
	m, err := mlirtext.Parse("", r.Generic)
	require.NoError(t, err)
	m.Normalize()
	call := compiler.Call{Function: "main"}
	for _, text := range r.Inputs {
		c, err := mlirtext.ParseConstant(text)
		require.NoError(t, err)
		call.Inputs = append(call.Inputs, harness.FormatInput(c))
	}
	closed, err := iree.Compiler{}.Close(m, call)
	require.NoError(t, err)
	return eval.Run(t.Context(), closed, eval.Options{})
}

func (r referenceRun) numbers(t *testing.T) string {
	t.Helper()
	var numbers []string
	for _, text := range r.Results {
		c, err := mlirtext.ParseConstant(text)
		require.NoError(t, err)
		shape, _ := c.Type.Shaped()
		scalar, _ := shape.Element.Scalar()
		for i, elements := 0, c.Elements(); i < shape.Count(); i++ {
			if element := elements[i%len(elements)]; scalar.Float {
				numbers = append(numbers, fmt.Sprintf("%.6g", scalar.ToFloat(element)))
			} else {
				numbers = append(numbers, fmt.Sprint(scalar.ToInt(element)))
			}
		}
	}
	return strings.ToLower(strings.Join(numbers, " "))
}

// The programs are JAX's own output; see export.py beside them.
func TestStableHLOAgreesWithItsReferenceInterpreter(t *testing.T) {
	files, err := filepath.Glob("testdata/stablehlo/*.mlir")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	const setsOfEach = 4
	random := rand.New(rand.NewPCG(3, 0))
	var runs []referenceRun
	for _, file := range files {
		program, err := os.ReadFile(file)
		require.NoError(t, err)
		for range setsOfEach {
			runs = append(runs, withRandomInputs(random, string(program)))
		}
	}
	byReference(t, runs)
	for i, run := range runs {
		name, result := files[i/setsOfEach], run.asWritten(t)
		require.Equal(t, eval.Clean, result.Status, "%s: %s", name, result.Reason)
		theirs, lineUp := output.WithNumbers(result.Output, run.numbers(t))
		require.True(t, lineUp, name)
		assert.NotEqual(t, eval.Illegal, result.Judge(theirs), "%s: the bounds leave out the reference", name)
		near := output.Tolerance{Relative: 1e-4, Absolute: 1e-4}
		assert.False(t, near.Differ(output.Numbers(result.Output), output.Numbers(theirs)), "%s:\n%s\n%s", name, result.Output, theirs)
	}
}

func TestWhatStableHLOLeavesToTheImplementationIsNeverWrong(t *testing.T) {
	program := func(body string) referenceRun {
		return referenceRun{Inputs: []string{"dense<[7, 0]> : tensor<2xi32>"},
			Program: "func.func @main(%x: tensor<2xi32>) -> tensor<i32> {\n" +
				"%zero = stablehlo.constant dense<0> : tensor<i32>\n%one = stablehlo.constant dense<1> : tensor<i32>\n" + body +
				" across dimensions = [0] : (tensor<2xi32>, tensor<i32>) -> tensor<i32>\nreturn %r : tensor<i32>\n}"}
	}
	runs := []referenceRun{
		program("%r = stablehlo.reduce(%x init: %one) applies stablehlo.add"),
		program(`%wide = stablehlo.constant dense<5000000000> : tensor<2xi64>
			%i = stablehlo.convert %wide : (tensor<2xi64>) -> tensor<2xi32>
			%r = stablehlo.reduce(%i init: %zero) applies stablehlo.add`),
		program(`%f = stablehlo.constant dense<1.0e20> : tensor<2xf32>
			%i = stablehlo.convert %f : (tensor<2xf32>) -> tensor<2xi32>
			%r = stablehlo.reduce(%i init: %zero) applies stablehlo.add`),
	}
	byReference(t, runs)
	for _, run := range runs {
		result := run.asWritten(t)
		assert.Equal(t, eval.Unknown, result.Status, run.Program)
		other, _ := output.WithNumbers(result.Output, "12345")
		legality, _ := result.Compare(result.Output, other)
		assert.NotEqual(t, eval.Illegal, legality, run.Program)
	}
}
