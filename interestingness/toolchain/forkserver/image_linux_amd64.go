package forkserver

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// image is C data that is laid out for an address in another process. Each method adds some, and returns its address there.
type image struct {
	base uint64
	data []byte
}

const wordBytes = 8

func (i *image) bytes(data []byte) uint64 {
	for len(i.data)%wordBytes != 0 {
		i.data = append(i.data, 0)
	}
	address := i.base + uint64(len(i.data))
	i.data = append(i.data, data...)
	return address
}

func (i *image) string(text string) uint64 { return i.bytes([]byte(text + "\x00")) }

func (i *image) words(words ...uint64) uint64 {
	var data []byte
	for _, word := range words {
		data = binary.NativeEndian.AppendUint64(data, word)
	}
	return i.bytes(data)
}

// msghdr adds the argument of a recvmsg that takes one byte and some files.
func (i *image) msghdr(files int) uint64 {
	const noName, noFlags, fdBytes = 0, 0, 4
	iovec := i.words(i.bytes([]byte{0}), 1)
	control := make([]byte, unix.CmsgSpace(files*fdBytes))
	return i.words(noName, 0, iovec, 1, i.bytes(control), uint64(len(control)), noFlags)
}
