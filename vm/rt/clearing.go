package rt

import (
	"cmp"
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/world"
)

// When a referent dies depends on when collections run and on what they keep,
// and both differ between tiers. So a recorded run numbers its reference
// objects and logs those that each collection clears. The collections of a
// replay clear nothing: the log does.

// injectedNumber, in a Reference, is that number.
const injectedNumber = "jdbg$number"

// numbering holds, weakly and in order, the references that have a number.
type numbering struct {
	last       uint32
	references []numbered
	tenured    int // how many of the first are known to be
	offset     heap.Addr
	paused     bool
}

type numbered struct {
	number    uint32
	reference heap.Ref
	cleared   bool
}

// IsNumbered reports whether instances of a class must be made by Thread.Allocate.
// That costs a tick, which a run with a seed pays too, so that recording it does not change its schedule.
func (m *Machine) IsNumbered(c *Class) bool {
	return c.layout.Kind >= heap.Weak && (m.World.Logged() || m.perturb != nil)
}

func (m *Machine) number(reference heap.Ref) {
	n := &m.numbering
	if n.paused {
		return
	}
	n.last++
	*m.Heap.U32(reference.Addr() + n.offset) = n.last
	n.references = append(n.references, numbered{number: n.last, reference: reference})
}

func (n *numbering) move(forward func(heap.Ref) heap.Ref, full bool) {
	if full {
		n.tenured = 0
	}
	mobile := n.references[n.tenured:]
	n.references = n.references[:n.tenured]
	for _, entry := range mobile {
		if entry.reference = forward(entry.reference); entry.reference == 0 || entry.cleared {
			continue
		}
		if n.tenured == len(n.references) && heap.IsTenured(entry.reference) {
			n.tenured++
		}
		n.references = append(n.references, entry)
	}
}

// visitDoomed keeps alive the references that a replay has yet to clear, since this tier may have no
// use for them. It visits copies: move forwards the table, as it does in a run that is live.
func (m *Machine) visitDoomed(visit func(*heap.Ref)) {
	if log := m.World.Replayed(); log != nil {
		copied := new(heap.Ref)
		for _, entry := range m.numbering.references {
			if !entry.cleared && log.Clears(entry.number) {
				*copied = entry.reference
				visit(copied)
			}
		}
	}
}

func (n *numbering) find(number uint32) *numbered {
	i, found := slices.BinarySearchFunc(n.references, number, func(entry numbered, number uint32) int { return cmp.Compare(entry.number, number) })
	if !found {
		return nil
	}
	return &n.references[i]
}

// noteClearing logs the references that a collection has put at the head of the pending list.
func (m *Machine) noteClearing() {
	h := m.Heap
	count := h.References.Enqueued
	if h.References.Enqueued = 0; count == 0 || !m.World.Logged() {
		return
	}
	numbers, reference := make([]uint32, count), h.Get(h.References.Pending)
	for i := range slices.Backward(numbers) {
		numbers[i] = *h.U32(reference.Addr() + m.numbering.offset)
		if entry := m.numbering.find(numbers[i]); entry != nil {
			entry.cleared = true
		}
		reference = *h.RefAt(reference.Addr() + h.References.Discovered)
	}
	m.note(world.Act{Kind: world.Clear, Numbers: numbers})
}

func (m *Machine) redoClearing(numbers []uint32) {
	for _, number := range numbers {
		entry := m.numbering.find(number)
		if entry == nil {
			m.World.Diverge("lacks a reference that was cleared")
		}
		entry.cleared = true
		m.Heap.Enqueue(entry.reference)
	}
	m.Heap.References.Enqueued = 0
	m.WakeAll(&m.ReferenceWaiters)
}

// makeRoom is Heap.MakeRoom, but a replay runs out of memory just where its recording did.
func (t *Thread) makeRoom(size heap.Addr) bool {
	m := t.Machine
	if !m.World.Replaying() {
		fits := m.Heap.MakeRoom(size)
		if !fits && m.doomed == nil { // else it is tried again
			m.note(world.Act{Kind: world.Exhaust})
		}
		return fits
	}
	for t.isInNative() && m.Budget <= 0 { // an instruction has its acts done before it starts
		act := m.World.DueAct(m.Now())
		if act == nil || act.Kind < world.Clear {
			break
		}
		if m.World.TakeAct(); act.Kind == world.Exhaust {
			return false
		}
		m.redo(act)
	}
	m.Heap.MakeRoomRegardless(size)
	return true
}
