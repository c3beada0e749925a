package sys

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Resident reports whether all of some mapped pages are in memory.
func Resident(pages []byte) (bool, error) {
	states := make([]byte, (len(pages)+os.Getpagesize()-1)/os.Getpagesize())
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(unsafe.SliceData(pages))), uintptr(len(pages)),
		uintptr(unsafe.Pointer(unsafe.SliceData(states))))
	if errno != 0 {
		return false, errno
	}
	return !slices.ContainsFunc(states, func(state byte) bool { return state&1 == 0 }), nil
}

// Futimens sets the times at which an open file was last read and written.
func Futimens(fd int, times []unix.Timespec) error {
	if _, _, errno := unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(&times[0])), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// Disconnect dissolves a datagram socket's association with its peer.
func Disconnect(fd int) error {
	var nobody unix.RawSockaddrAny // of the family AF_UNSPEC
	if _, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(fd), uintptr(unsafe.Pointer(&nobody)), unsafe.Sizeof(nobody)); errno != 0 {
		return errno
	}
	return nil
}
