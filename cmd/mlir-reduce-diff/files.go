package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"mlir-reduce-diff/reduce/finding"
	"mlir-reduce-diff/reduce/outfile"
	"mlir-reduce-diff/reduce/task"
)

// standardStream is the file name that stands for stdin or stdout.
const standardStream = "-"

func (c console) read(path string) (name, text string, err error) {
	if path == standardStream {
		text, err = task.ReadText("stdin", c.stdin)
		paceCollectorFor(text)
		return "stdin", text, err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", "", err
	}
	defer func() { _ = file.Close() }()
	text, err = task.ReadText(path, file)
	paceCollectorFor(text)
	return path, text, err
}

// write writes a file that the user asked for, if the path is not empty.
func (c console) write(path, text string) error {
	switch path {
	case "":
		return nil
	case standardStream:
		_, err := io.WriteString(c.stdout, text)
		return err
	}
	return outfile.Write(path, text)
}

func writeJSON[T finding.Result | finding.Sanitized](c console, path string, result T) error {
	if path == "" {
		return nil
	}
	text, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		return err
	}
	return c.write(path, string(text)+"\n")
}

// planFor returns a plan with all that a job reads.
func (c console) planFor(input string, request task.Request, options task.Options) *outfile.Plan {
	plan := &outfile.Plan{}
	if input != standardStream {
		plan.Reads("the input", input)
	}
	if file, ok := c.stdin.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			plan.ReadsOpen("the input", info)
		}
	}
	plan.Reads("a tool or the test script", task.Tools(request, options)...)
	plan.Reads("a file that the command reads", request.Files()...)
	return plan
}

// addNamed adds the outputs that the user has named. Some may be empty.
func addNamed(plan *outfile.Plan, outputs ...string) error {
	toStdout := false
	for _, path := range outputs {
		switch {
		case path == "":
		case strings.HasPrefix(path, "--"):
			return fmt.Errorf("a file name is missing before %s", path)
		case path == standardStream && toStdout:
			return errors.New("- is named for two outputs")
		case path == standardStream:
			toStdout = true
		default:
			if err := plan.Named(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// setAside tells of a file that had to make room in an output directory.
func (p *progress) setAside(from, to string) {
	p.sayf("%s is not as this program wrote it, and is kept as %s.\n", from, to)
}
