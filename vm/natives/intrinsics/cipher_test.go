package intrinsics

import (
	"math/rand/v2"
	"testing"
)

func TestGaloisHashMatchesItsDefinition(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	for blocks := range 50 {
		data := make([]byte, 16*blocks)
		_, _ = source.Read(data)
		sum, key := element{source.Uint64(), source.Uint64()}, element{source.Uint64(), source.Uint64()}
		if got, want := absorb(sum, key, data), absorbByBits(sum, key, data); got != want {
			t.Errorf("%d blocks give %x, want %x", blocks, got, want)
		}
	}
}
