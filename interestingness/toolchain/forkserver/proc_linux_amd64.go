package forkserver

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
)

// numbersIn lists a process's directory in /proc whose entries are numbers.
func numbersIn(pid int, dir string) (numbers []uint64, err error) {
	entries, err := os.ReadDir(fmt.Sprintf("/proc/%d/%s", pid, dir))
	for _, entry := range entries {
		number, _ := strconv.ParseUint(entry.Name(), 10, 64)
		numbers = append(numbers, number)
	}
	return numbers, err
}

// entryOf returns the address of a process's _start, from its auxiliary vector.
func entryOf(pid int) (uint64, error) {
	const atBase, atEntry = 7, 9
	vector, err := os.ReadFile(fmt.Sprintf("/proc/%d/auxv", pid))
	if err != nil {
		return 0, err
	}
	values := map[uint64]uint64{}
	for pair := range slices.Chunk(vector, 2*wordBytes) {
		values[binary.NativeEndian.Uint64(pair)] = binary.NativeEndian.Uint64(pair[wordBytes:])
	}
	if values[atBase] == 0 {
		return 0, errors.New("it is not dynamically linked")
	}
	return values[atEntry], nil
}

// libcStart matches the line of /proc/PID/maps for the start of glibc's file, and has the address and the path.
var libcStart = regexp.MustCompile(`(?m)^([0-9a-f]+)-\S+ \S+ 0+ \S+ \d+ +(/.*/libc(?:\.so\.6|-[\d.]+\.so))$`)

// libcFunctions returns the addresses of glibc's functions in a process, by name.
func libcFunctions(pid int) (map[string]uint64, error) {
	mappings, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	match := libcStart.FindSubmatch(mappings)
	if match == nil {
		return nil, errors.Join(errors.New("it does not use glibc"), err)
	}
	base, _ := strconv.ParseUint(string(match[1]), 16, 64)
	libc, err := elf.Open(string(match[2]))
	if err != nil {
		return nil, err
	}
	defer func() { _ = libc.Close() }()
	symbols, err := libc.DynamicSymbols()
	addresses := make(map[string]uint64, len(symbols))
	for _, symbol := range symbols {
		addresses[symbol.Name] = base + symbol.Value
	}
	return addresses, err
}
