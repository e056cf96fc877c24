package forkserver

import (
	"context"
	"errors"
	"os"
	"runtime"
	"sync"
)

// Server is a tool that is held where it first reads its arguments. It may be used from several goroutines.
type Server struct {
	// work goes to the thread that has started the program, since the kernel lets no other trace it.
	work   chan func(*template)
	closed chan struct{}
	close  func()
}

var errClosed = errors.New("the fork server has been closed")

// Start runs a tool that is dynamically linked with glibc up to there. It fails for any other, and where ptrace is not allowed.
// The context only limits the start.
func Start(ctx context.Context, path string, env []string) (*Server, error) {
	s := &Server{work: make(chan func(*template)), closed: make(chan struct{})}
	stop, started := make(chan struct{}), make(chan error)
	s.close = sync.OnceFunc(func() { close(stop) })
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread() // a thread that ended would take its running forks with it
		t, err := newTemplate(ctx, path, env)
		started <- err
		if err == nil {
			s.serve(t, stop)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Server) serve(t *template, stop <-chan struct{}) {
	defer close(s.closed)
	defer t.end()
	for !t.unusable {
		select {
		case work := <-s.work:
			work(t)
		case <-stop:
			return
		}
	}
}

// Fork starts a run. The process is a child of ours that leads its own group, and is killed if we end.
func (s *Server) Fork(r Request) (*os.Process, error) {
	var pid int
	done := make(chan error)
	work := func(t *template) {
		var err error
		pid, err = t.fork(r)
		done <- err
	}
	select {
	case s.work <- work:
	case <-s.closed:
		return nil, errClosed
	}
	if err := <-done; err != nil {
		return nil, err
	}
	return os.FindProcess(pid)
}

// Close ends the program that is held. Its forks run on.
func (s *Server) Close() {
	s.close()
	<-s.closed
}
