//go:build !amd64

package intrinsics

func absorb(sum, key element, data []byte) element { return absorbByBits(sum, key, data) }
