package toolchain

import (
	"cmp"
	"context"
	"io"
	"os"
	"time"

	"github.com/sourcegraph/conc"

	"mlir-reduce-diff/mlirtext/abbrev"
)

// keptStderr is how much of the start and of the end of stderr is kept.
const keptStderr = 1 << 20

// streams is the stdin, stdout and stderr of a process, as pipes.
type streams struct {
	theirs, ours   [3]*os.File
	stdout, stderr *cappedOutput
	copying        conc.WaitGroup
}

// openStreams returns streams that stop a run which prints too much.
func openStreams(c Command, stop context.CancelCauseFunc) (*streams, error) {
	s := &streams{
		stdout: &cappedOutput{head: abbrev.NewBuilder(c.Stdin), limit: cmp.Or(c.MaxOutput, defaultMaxOutput), stop: stop},
		stderr: &cappedOutput{head: &abbrev.Builder{}, limit: defaultMaxOutput, keep: keptStderr, stop: stop},
	}
	s.stderr.heartbeat = []byte(c.Heartbeat)
	for fd := range s.ours {
		var err error
		if s.ours[fd], s.theirs[fd], err = os.Pipe(); err != nil {
			s.close()
			return nil, err
		}
	}
	s.ours[0], s.theirs[0] = s.theirs[0], s.ours[0] // stdin flows the other way
	return s, nil
}

// startCopying is for when the process has its ends of the pipes. It may end without reading them, so errors mean nothing.
func (s *streams) startCopying(input string) {
	closeAll(s.theirs)
	s.copying.Go(func() {
		_, _ = io.Copy(s.ours[0], abbrev.NewReader(input))
		_ = s.ours[0].Close()
	})
	s.copying.Go(func() { _, _ = io.Copy(s.stdout, s.ours[1]) })
	s.copying.Go(func() { _, _ = io.Copy(s.stderr, s.ours[2]) })
}

// finishCopying is for when the process has ended. One that it leaves behind may hold the pipes open, and is not waited for long.
func (s *streams) finishCopying() {
	giveUp := time.AfterFunc(time.Second, s.close)
	s.copying.Wait()
	giveUp.Stop()
	s.close()
}

func (s *streams) close() {
	closeAll(s.theirs)
	closeAll(s.ours)
}

// closeAll passes over files that are nil or closed.
func closeAll(files [3]*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
