package sys

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// HugeGoHeap asks for huge pages under the next 8 MB of Go's heap, which saves a start-up some 1,500 page faults.
//
// Advice lasts only on memory that the runtime has already mapped. It maps 4 MB at a time, so a block just
// over a multiple of that leaves nearly 4 MB more mapped behind it. The blocks are never touched, and the first
// collection frees them. If the runtime changes, this only stops helping.
func HugeGoHeap() {
	const hugePage, chunk, blocks = 2 << 20, 4 << 20, 2
	var block []byte
	for n := 1; n <= blocks; n++ {
		block = make([]byte, n*chunk+1)
	}
	end := uintptr(unsafe.Pointer(&block[len(block)-1]))
	gap := -end % hugePage
	runtime.KeepAlive(make([]byte, gap)) // so that no huge page is half used
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, end+gap, (blocks+1)*chunk, unix.MADV_HUGEPAGE)
}
