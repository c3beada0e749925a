package intrinsics

import (
	"bytes"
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

func TestIndexMatchesGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := func(length, kinds int) (text []byte) {
		for range length {
			text = append(text, byte(random.IntN(kinds)))
		}
		return text
	}
	for range 5000 {
		kinds := 2 + random.IntN(12)
		text, wanted := letters(random.IntN(400), kinds), letters(random.IntN(7), kinds)
		if got, want := index(text, wanted), bytes.Index(text, wanted); got != want {
			t.Fatalf("%v is at %d in %v, want %d", wanted, got, text, want)
		}
	}
}

func TestFloatFMARoundsOnce(t *testing.T) {
	// The product is 2^-24 + 2^-60, just over half of the last place of 1. A double would round that to a tie.
	a, b := float32(0x1p-12+0x1p-24), float32(0x1p-12-0x1p-24+0x1p-36)
	if got, want := fma32(a, b, 1), float32(1+0x1p-23); got != want {
		t.Errorf("got %x, want %x", got, want)
	}
}
