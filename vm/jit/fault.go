package jit

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"jdbg/vm/jit/mach"
)

// faults is what the handler of SIGBUS and the compiler share, at mach.WordFaults: see fault_amd64.go.
type faults struct {
	arena, parking uintptr
	count          uintptr                // since machine code last left
	parked         [parkingPlaces]uintptr // where each place's page belongs, or 0
}

const (
	hostPage      = 4096
	parkingPlaces = 4 // one instruction may touch two pages, and copy to two more
	// faultTicks is taken from the count of code that has faulted.
	faultTicks = 1 << 50
)

func (c *Compiler) faults() *faults { return (*faults)(c.machine.Heap.Pointer(mach.WordFaults)) }

func (c *Compiler) prepareForFaults() {
	*c.faults() = faults{arena: c.host(0), parking: uintptr(unsafe.Pointer(&c.parking[0]))}
	catchBusErrors()
}

// noticeFault undoes what the handler did to the code that has just left, given that it did something.
func (c *Compiler) noticeFault() {
	f := c.faults()
	for place := range uintptr(parkingPlaces) {
		f.unpark(place)
	}
	f.count, c.faulted = 0, true
	*c.machine.Heap.U64(mach.WordTicks) += faultTicks
}

//go:nosplit
//go:norace
func (f *faults) unpark(place uintptr) {
	if home := f.parked[place%parkingPlaces]; home != 0 {
		movePage(f.parking+place*hostPage, home)
		f.parked[place%parkingPlaces] = 0
	}
}

// movePage is sys.MoveMapping for a signal handler.
//
//go:nosplit
//go:norace
func movePage(from, to uintptr) bool {
	_, _, failure := syscall.RawSyscall6(unix.SYS_MREMAP, from, hostPage, hostPage, unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED|unix.MREMAP_DONTUNMAP, to, 0)
	return failure == 0
}
