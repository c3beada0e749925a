//go:build !amd64

package intrinsics

import "bytes"

func index(text, wanted []byte) int { return bytes.Index(text, wanted) }

func absorb(sum, key element, data []byte) element { return absorbByBits(sum, key, data) }
