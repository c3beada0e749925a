package sys

import "unsafe"

// Prefetch starts moving items into this core's cache. Lines that another core has written
// take up to 200 ns each when they are met one by one, and little when they are asked for together.
func Prefetch[T any](items []T) {
	if len(items) > 0 {
		prefetch(unsafe.Pointer(&items[0]), uintptr(len(items))*unsafe.Sizeof(items[0]))
	}
}
