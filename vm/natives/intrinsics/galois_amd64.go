package intrinsics

import (
	"crypto/aes"

	"golang.org/x/sys/cpu"
)

// absorb is absorbByBits. It reduces once for a group of blocks, each multiplied by its own power of the key.
func absorb(sum, key element, data []byte) element {
	if !cpu.X86.HasPCLMULQDQ || !cpu.X86.HasAVX {
		return absorbByBits(sum, key, data)
	}
	const group, polynomial = 8, 0xc2 << 56
	// A product of bit-reversed numbers comes out one place off, which shifting the key makes up for.
	overflow := key.high >> 63
	var powers [group]element // from the highest
	powers[group-1] = element{key.low<<1 ^ overflow, (key.high<<1 | key.low>>63) ^ polynomial&-overflow}
	if whole := len(data) &^ (group*aes.BlockSize - 1); whole > group*aes.BlockSize {
		var zero [aes.BlockSize]byte
		for i := group - 2; i >= 0; i-- {
			powers[i] = powers[i+1]
			absorbGroups(&powers[i], powers[group-1:], zero[:])
		}
		absorbGroups(&sum, powers[:], data[:whole])
		data = data[whole:]
	}
	absorbGroups(&sum, powers[group-1:], data)
	return sum
}

//go:noescape
func absorbGroups(sum *element, powers []element, data []byte)
