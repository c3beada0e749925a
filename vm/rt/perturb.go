package rt

import (
	"math/rand/v2"

	"jdbg/vm/world"
)

// perturbation varies a schedule as a seed dictates: how long each slice is, which thread comes
// next, and how many instructions past its last tick a slice ends. Without that last, no switch
// could fall inside count++. Slices come in spells of one scale, since a race needs several short
// ones in a row, and a program needs long ones to get anywhere.
//
// It draws only while threads compete, so when compiled code extends a slice does not matter.
type perturbation struct {
	source rand.PCG
	scale  uint64 // slices are at most two to this power
	spell  int    // slices left at this scale
	linger uint64 // steps left after the slice's last tick
	last   world.Moment
	// held is passed over until the tick heldUntil, while any other thread is ready.
	held      *Thread
	heldUntil int64
}

const (
	smallestScale, largestScale = 2, 16
	spellSlices                 = 256
	holdTicks                   = 100_000 // enough for another thread to load a few classes
	longestLinger               = 24
)

func newPerturbation(seed uint64) *perturbation { return &perturbation{source: *rand.NewPCG(seed, 0)} }

func (p *perturbation) below(n uint64) uint64 { return p.source.Uint64() % n }

func (p *perturbation) slice() int64 {
	if p.spell--; p.spell < 0 {
		p.scale, p.spell = smallestScale+p.below(largestScale-smallestScale+1), spellSlices
	}
	p.linger = p.below(longestLinger)
	return 1 + int64(p.below(1<<(1+p.below(p.scale))))
}

func (p *perturbation) pick(ready []*Thread, now int64) int {
	if len(ready) == 1 {
		return 0
	}
	i := int(p.below(uint64(len(ready))))
	if ready[i] == p.held && now < p.heldUntil {
		return (i + 1) % len(ready)
	}
	return i
}

// mayHoldBack is told that a thread has claimed a class to initialise. A cycle of initialisers needs
// another thread to get far before this one goes on, which random slices seldom allow.
func (t *Thread) mayHoldBack(claimed *Class) {
	m, p := t.Machine, t.Machine.perturb
	if p == nil || len(m.ready) == 0 || claimed.Loader.IsJDK() || m.World.Replaying() || t.OnDetour || p.below(2) == 0 {
		return
	}
	p.held, p.heldUntil = t, m.Ticks()+holdTicks
	m.startSlice(1)
}

// lingers reports whether a thread whose slice has run out takes another step. One that only reports a hook is not counted.
func (p *perturbation) lingers(t *Thread) bool {
	m := t.Machine
	if p.linger == 0 || t.State != Runnable || t.suspensions > 0 || m.yielded || len(m.ready) == 0 {
		return false
	}
	if now := m.Now(); now != p.last {
		p.last = now
		p.linger--
	}
	return p.linger > 0
}
