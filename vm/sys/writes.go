package sys

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// WriteTracker has the kernel note which pages are written, at the cost of a minor fault for each.
// It needs Linux 6.7, and a sandbox that allows userfaultfd. No fault is ever handled by this process.
type WriteTracker struct{ faults, pagemap *os.File }

func ioctl[T any](file *os.File, request uintptr, argument *T) (int, error) {
	n, _, errno := unix.Syscall(unix.SYS_IOCTL, file.Fd(), request, uintptr(unsafe.Pointer(argument)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

func addressOf(memory []byte) uint64 {
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(memory))))
}

// TrackWrites starts to track some reserved pages, all of which count as written.
func TrackWrites(pages []byte) (*WriteTracker, error) {
	const (
		userModeOnly              = 1
		handshake, version        = 0xc018aa3f, 0xaa
		unpopulated, asynchronous = 1 << 13, 1 << 15
		register, writeProtect    = 0xc020aa00, 2
	)
	fd, _, errno := unix.Syscall(unix.SYS_USERFAULTFD, unix.O_CLOEXEC|userModeOnly, 0, 0)
	if errno != 0 {
		return nil, errno
	}
	t := &WriteTracker{faults: os.NewFile(fd, "userfaultfd")}
	_, err := ioctl(t.faults, handshake, &[3]uint64{version, unpopulated | asynchronous})
	if err == nil {
		_, err = ioctl(t.faults, register, &[4]uint64{addressOf(pages), uint64(len(pages)), writeProtect})
	}
	if err == nil {
		t.pagemap, err = os.Open("/proc/self/pagemap")
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Close ends the tracking.
func (t *WriteTracker) Close() {
	_ = t.faults.Close()
	_ = t.pagemap.Close()
}

// Collect calls written with the offsets of each run of some pages that has been written since the last call. It may miss a Discard.
func (t *WriteTracker) Collect(pages []byte, written func(start, end int)) error {
	const scan, protectAgain, checkAsynchronous, isWritten = 0xc0606610, 1, 2, 2
	type run struct{ start, end, _ uint64 }
	type request struct { // pm_scan_arg
		size, flags, start, end, reached uint64
		runs                             *[512]run
		room, _                          uint64
		_, all, _, returned              uint64
	}
	base := addressOf(pages)
	r := &request{flags: protectAgain | checkAsynchronous, start: base, end: base + uint64(len(pages)), runs: new([512]run), all: isWritten, returned: isWritten}
	for r.size, r.room = uint64(unsafe.Sizeof(*r)), uint64(len(r.runs)); r.start < r.end; r.start = r.reached {
		n, err := ioctl(t.pagemap, scan, r)
		if err != nil {
			return err
		}
		for _, found := range r.runs[:n] {
			written(int(found.start-base), int(found.end-base))
		}
	}
	return nil
}
