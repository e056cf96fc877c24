package stored

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"mlir-reduce-diff/interestingness/symptom"
	"mlir-reduce-diff/interestingness/verdict"
	"mlir-reduce-diff/mlirtext/output"
	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/internal/campaign"
	"mlir-reduce-diff/reduce/issue"
	"mlir-reduce-diff/reduce/task"
)

// This file reads the directory that triage writes for a finding.

// ReadResult reads the result.json in a directory.
func ReadResult(dir string) (*finding.Result, error) {
	path := filepath.Join(dir, campaign.ResultFile)
	text, err := campaign.ReadText(path)
	if err != nil {
		return nil, err
	}
	if err := campaign.CheckVersion(path, []byte(text), finding.ResultVersion); err != nil {
		return nil, err
	}
	var r finding.Result
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	if !whole(r) {
		return nil, fmt.Errorf("%s is not a whole result", path)
	}
	return &r, nil
}

// whole reports whether a result that was read has all that one which was written has.
func whole(r finding.Result) bool {
	if r.Version == 0 || r.Verdict.Order() < 0 {
		return false
	}
	hasProgram := r.Program != "" && r.Baseline != nil && r.Variant != nil
	return hasProgram || r.After == nil && !r.Verdict.Reproduced()
}

func readTriaged(dir string, trust bool) (f Finding, err error) {
	if f.Result, err = ReadResult(dir); err != nil {
		return f, err
	}
	if !f.Result.Verdict.Reproduced() {
		return f, fmt.Errorf("%s has no reduced program, since its verdict is %s; name the finding itself", dir, f.Result.Verdict)
	}
	f.Release, f.Kind = f.Result.Release, f.Result.Verdict
	request, plain := requestOf(*f.Result)
	file := campaign.ReducedFile
	if !plain {
		file = campaign.ReportFile
	}
	request.Name = filepath.Join(dir, file)
	if request.Program, err = campaign.ReadText(request.Name); err == nil && !plain {
		request, err = issue.Read(request.Program, request, trust)
	}
	request.QuotesAssertion = f.Result.NeedsAssertions()
	f.Request, f.Files = request, []string{request.Name, filepath.Join(dir, campaign.ResultFile)}
	return f, err
}

// requestOf returns the commands that show a result again on one toolchain. It reports false unless they are plain pipes.
func requestOf(r finding.Result) (request task.Request, plain bool) {
	baseline, plainBaseline := r.Baseline.Pipe()
	variant, plainVariant := r.Variant.Pipe()
	side, alone := r.OneCommand()
	switch {
	case !plainVariant || !plainBaseline && r.Reference == "":
		return request, false
	case r.Step != nil:
		// The commands run nothing, so the steps are found again from the passes.
		request.Flags = variant.Passes()
	case r.Reference != "" || r.BaselineOpt != "":
		request.Variant = variant
		if r.Verdict == verdict.WrongCode && r.Reference != symptom.AsWritten && !output.MayBeClipped(r.Baseline.Output) {
			request.Expected = &r.Baseline.Output
		}
	case alone:
		request.Variant, _ = side.Pipe()
	default:
		request.Baseline, request.Variant = baseline, variant
	}
	return request, true
}
