//go:build !(linux && amd64)

package forkserver

import (
	"context"
	"errors"
	"os"
)

// Server is not to be had on this platform.
type Server struct{}

// Start fails.
func Start(context.Context, string, []string) (*Server, error) { return nil, errors.ErrUnsupported }

// Fork fails.
func (*Server) Fork(Request) (*os.Process, error) { return nil, errors.ErrUnsupported }

// Close does nothing.
func (*Server) Close() {}
