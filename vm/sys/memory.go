// Package sys wraps the system calls that the machine makes. It holds no
// state and knows nothing of Java.
package sys

import (
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Reserve maps zeroed memory that costs nothing until it is touched.
func Reserve(size int) ([]byte, error) { return reserve(size, unix.PROT_READ|unix.PROT_WRITE) }

// ReserveCode is Reserve for memory that the processor may execute.
func ReserveCode(size int) ([]byte, error) {
	return reserve(size, unix.PROT_READ|unix.PROT_WRITE|unix.PROT_EXEC)
}

func reserve(size, protection int) ([]byte, error) {
	memory, err := unix.Mmap(-1, 0, size, protection, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("cannot reserve %d MB of address space (see ulimit -v): %w", size>>20, err)
	}
	return memory, nil
}

// Unreserve unmaps what Reserve or ReserveCode returned.
func Unreserve(memory []byte) { _ = unix.Munmap(memory) }

// Discard gives whole pages back to the kernel; they read as zero afterwards.
func Discard(pages []byte) { _ = unix.Madvise(pages, unix.MADV_DONTNEED) }

// PreferHugePages is a hint, and harmless where the kernel has none.
func PreferHugePages(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) }

// Populate is a hint that pages are about to be written. One call costs less than a fault on each.
func Populate(pages []byte) {
	// During an ordinary call of this length, Go may give the goroutine's processor away.
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), unix.MADV_POPULATE_WRITE)
}

// Forbid makes every access to pages fault.
func Forbid(pages []byte) error { return unix.Mprotect(pages, unix.PROT_NONE) }

// MapOver replaces reserved pages with a mapping of a file.
func MapOver(pages []byte, fd int, offset int64, protection, flags int) error {
	_, err := unix.MmapPtr(fd, offset, unsafe.Pointer(&pages[0]), uintptr(len(pages)), protection, flags|unix.MAP_FIXED)
	return err
}

// MapReadOnly replaces reserved pages with the start of file.
func MapReadOnly(pages []byte, file *os.File) error {
	return MapOver(pages, int(file.Fd()), 0, unix.PROT_READ, unix.MAP_PRIVATE)
}

// UnmapOver undoes MapOver, leaving the pages reserved and zero.
func UnmapOver(pages []byte) error {
	return MapOver(pages, -1, 0, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
}

// PhysicalMemory is the host's memory in bytes.
func PhysicalMemory() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on a bad pointer
	return int64(info.Totalram) * int64(info.Unit)
}

// MoveMapping moves what is mapped at some pages over as many others, and leaves the first
// reserved, so that nothing else can be mapped there meanwhile.
func MoveMapping(from, to []byte) error {
	_, err := unix.MremapPtr(unsafe.Pointer(&from[0]), uintptr(len(from)), unsafe.Pointer(&to[0]), uintptr(len(to)), unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED|unix.MREMAP_DONTUNMAP)
	return err
}
