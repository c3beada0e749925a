package jit

import (
	"sync"
	"syscall"
	"unsafe"

	"jdbg/vm/heap"
	"jdbg/vm/jit/mach"
)

// Touching a mapped file past its end raises SIGBUS, which Go cannot recover from in
// machine code. Nor can that code leave in mid-instruction. So a handler moves the
// file's page to a parking place, lays zeros where it was, and makes the next poll
// fail. The error is then thrown a little late, as it is on HotSpot.

// goBusHandler gets every other SIGBUS. A handler belongs to the process, so these two are not a machine's.
var (
	goBusHandler  uintptr
	handleBusOnce sync.Once
)

// busEntry returns the address of the code that the kernel calls.
func busEntry() uintptr

func catchBusErrors() {
	handleBusOnce.Do(func() {
		var action struct{ handler, flags, restorer, mask uintptr }
		exchange := func(set, get unsafe.Pointer) {
			_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGBUS), uintptr(set), uintptr(get), unsafe.Sizeof(action.mask), 0, 0)
		}
		exchange(nil, unsafe.Pointer(&action))
		goBusHandler, action.handler = action.handler, busEntry()
		exchange(unsafe.Pointer(&action), nil)
	})
}

// signalInfo and signalContext are the starts of siginfo_t and ucontext_t.
type (
	signalInfo struct {
		_       [2]uint64
		address uintptr
	}
	signalContext struct {
		_     [11]uint64
		arena unsafe.Pointer // R14
		ticks int64          // R15
	}
)

// survivesBusError runs on the signal stack, where Go's runtime is of no use.
//
//go:nosplit
//go:norace
//go:nocheckptr
func survivesBusError(info *signalInfo, context *signalContext) bool {
	base := uintptr(context.arena)
	if base%hostPage != 0 || !heap.IsDirect(heap.Addr(info.address-base)) {
		return false
	}
	faults := (*faults)(unsafe.Add(context.arena, mach.WordFaults))
	if faults.arena != base { // Go code, which keeps something else in that register
		return false
	}
	page, place := info.address&^(hostPage-1), faults.count%parkingPlaces
	if faults.unpark(place); !movePage(page, faults.parking+place*hostPage) {
		return false
	}
	const zeros = syscall.MAP_FIXED | syscall.MAP_PRIVATE | syscall.MAP_ANON
	_, _, failure := syscall.RawSyscall6(syscall.SYS_MMAP, page, hostPage, syscall.PROT_READ|syscall.PROT_WRITE, zeros, ^uintptr(0), 0)
	if faults.parked[place] = page; faults.count == 0 {
		context.ticks -= faultTicks
	}
	faults.count++
	return failure == 0
}

var _, _ = survivesBusError, goBusHandler // only assembly uses them
