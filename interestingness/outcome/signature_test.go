package outcome

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"mlir-reduce-diff/interestingness/pipeline"
	"mlir-reduce-diff/interestingness/toolchain"
)

func signatureOf(signal syscall.Signal, stderr string) Signature {
	return SignatureOf(pipeline.Outcome{Result: toolchain.Result{Signal: signal, Stderr: stderr}})
}

func TestSignatureHasNoAddresses(t *testing.T) {
	crash := func(page, top string) string {
		return signatureOf(syscall.SIGSEGV, "0  libLLVM.so 0x00007f"+page+"3c6 llvm::sys::PrintStackTrace(int) + 54\n"+
			"1  libc.so.6  0x00007f"+page+"050\n2  mlir-opt   0x000055"+page+top+"\n3  libMLIR.so 0x00007f"+page+
			"8a9 mlir::walk(int) + 201\n").String()
	}
	assert.Equal(t, "was killed by SIGSEGV, in mlir::walk", crash("12d59", "a7f"))
	assert.Equal(t, crash("12d59", "a7f"), crash("99999", "a7f"))
	assert.Equal(t, crash("12d59", "a7f"), crash("12d59", "b00"))
}

func TestMessagesAndTheirPlaces(t *testing.T) {
	for stderr, want := range map[string]Signature{
		"mlir-opt: /src/llvm/Support/Casting.h:566: decltype(auto) llvm::cast(const From &) [To = mlir::VectorType]: " +
			"Assertion `isa<To>(Val)' failed.": {
			Message: "Assertion `isa<To>(Val)' failed", Place: "Casting.h:566",
			Function: "decltype(auto) llvm::cast(const From &) [To = mlir::VectorType]",
		},
		"Assertion failed: (index < size()), function operator[], file SmallVector.h, line 308.": {
			Message: "Assertion failed: (index < size())", Place: "SmallVector.h:308", Function: "operator[]",
		},
		"unknown type\nUNREACHABLE executed at /src/mlir/lib/IR/Types.cpp:12!": {Message: "UNREACHABLE executed", Place: "Types.cpp:12"},
		"LLVM ERROR: Cannot select: 0x55d1: i7 = add t3, t4":                   {Message: "LLVM ERROR: Cannot select"},
	} {
		got := signatureOf(syscall.SIGABRT, stderr+"\n")
		want.Signal = "SIGABRT"
		assert.Equal(t, want, got)
	}
}
