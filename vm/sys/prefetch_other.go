//go:build !amd64

package sys

import "unsafe"

func prefetch(unsafe.Pointer, uintptr) {}
