package jit

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFreedCodeIsUsedAgainAndNeverOverlaps(t *testing.T) {
	cache, random := codeCache{}, rand.New(rand.NewPCG(1, 2))
	if err := cache.reserve(1 << 20); err != nil {
		t.Fatal(err)
	}
	defer cache.release()
	base := cache.add(make([]byte, 100))
	cache.stubsEnd = 100
	for id := range 20_000 { // in all, twenty times what fits
		u := &unit{id: id, length: 1 + random.IntN(2000)}
		if u.start = cache.add(slices.Repeat([]byte{byte(id)}, u.length)); u.start < base+100 {
			t.Fatalf("unit %d is at %#x, with %d bytes occupied", id, u.start, cache.occupied())
		}
		if cache.units = slices.Insert(cache.units, cache.search(u.start), u); len(cache.units) < 300 {
			continue
		}
		for _, u := range cache.units {
			if slices.ContainsFunc(cache.memory[u.start-base:][:u.length], func(b byte) bool { return b != byte(u.id) }) {
				t.Fatalf("unit %d was overwritten", u.id)
			}
		}
		cache.drop(func(*unit) bool { return random.IntN(3) == 0 })
	}
}
