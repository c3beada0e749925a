package rt

import "jdbg/vm/heap"

// Freezing takes frames out of compiled code, and most continuations run again
// too soon for that to pay. So at first a stack is only chilled: its frames,
// slots, locks and machine stack are copied to Go's memory as they stand.
//
// A chilled stack holds bare references and return addresses, which nothing
// else knows of. Whatever could make them stale, or wants to read them, calls
// FreezeChilled first: a collection, a walk of the heap, a checkpoint, and the
// compiler before it takes code away. Java cannot tell the two forms apart.

type chilledStack struct {
	continuation heap.Ref // null while it is spare
	awaited      heap.Ref
	frames       []Frame
	locks        []HeldLock
	slots, runs  []byte
}

type chilling struct {
	chilled      []chilledStack // injectedChilled is an index plus one
	spareChilled []int32
	chilledBytes int64
	bench        *Thread // the stack on which the chilled ones are frozen
}

const (
	largestChilled = 256 << 10
	// All are frozen at once, out of the heap's reserve.
	mostChilledBytes, chilledHeapShare = 16 << 20, 16
	chilledOverhead                    = 256
)

// canChill reports whether there is room for a stack of that many bytes of slots.
func (m *Machine) canChill(size heap.Addr, locks int) bool {
	if m.Compiler == nil || size+heap.Addr(locks)*LockEntrySize > largestChilled || m.chilledBytes > min(mostChilledBytes, m.Heap.Max()/chilledHeapShare) {
		return false
	}
	if m.bench == nil {
		start := m.Heap.Stacks.Allocate(2*largestChilled + stackSlack)
		if start == 0 {
			return false
		}
		m.bench = &Thread{Machine: m, IsCopy: true}
		m.bench.layOutStack(start, largestChilled)
	}
	return true
}

// chill takes the frames from first on, which have size bytes of slots, and their locks, off the thread.
func (t *Thread) chill(continuation heap.Ref, first int, size heap.Addr, locks []HeldLock) {
	m, base := t.Machine, t.Frames[first].FP
	number := int32(len(m.chilled) + 1)
	if last := len(m.spareChilled) - 1; last >= 0 {
		number, m.spareChilled = m.spareChilled[last], m.spareChilled[:last]
	} else {
		m.chilled = append(m.chilled, chilledStack{})
	}
	s := &m.chilled[number-1]
	s.continuation, s.awaited = continuation, t.AwaitedMonitor
	s.runs = m.Compiler.TakeRuns(t, first, s.runs[:0])
	s.slots = append(s.slots[:0], m.Heap.Bytes(base, int(size))...)
	s.frames, s.locks = append(s.frames[:0], t.Frames[first:]...), append(s.locks[:0], locks...)
	t.Frames = t.Frames[:first]
	m.chilledBytes += s.weight()
	m.Object(continuation).SetInt(injectedChilled, number)
}

func (s *chilledStack) weight() int64 { return int64(chilledOverhead + len(s.slots) + len(s.runs)) }

// warm undoes chill, with the outermost frame at base. It does nothing and reports false if the stack might overflow there.
func (t *Thread) warm(number int32, base heap.Addr) bool {
	m, first := t.Machine, len(t.Frames)
	s := &m.chilled[number-1]
	if base+heap.Addr(len(s.slots)) > t.StackLimit {
		return false
	}
	t.Frames = append(t.Frames, s.frames...)
	shift := base - s.frames[0].FP
	for i := first; shift != 0 && i < len(t.Frames); i++ {
		t.Frames[i].FP += shift
	}
	if !m.Compiler.PutRuns(t, first, s.runs) {
		t.Frames = t.Frames[:first]
		return false
	}
	copy(m.Heap.Bytes(base, len(s.slots)), s.slots)
	for _, lock := range s.locks {
		t.pushLock(HeldLock{lock.Object, lock.owner + uint32(shift)})
	}
	t.AwaitedMonitor = s.awaited
	m.Object(s.continuation).SetInt(injectedChilled, 0)
	m.chilledBytes -= s.weight()
	s.continuation, m.spareChilled = 0, append(m.spareChilled, number)
	return true
}

// FreezeChilled moves every chilled stack to the heap. It allocates, but does not collect.
func (m *Machine) FreezeChilled() {
	if m.chilledBytes == 0 {
		return
	}
	for i := range m.chilled {
		if continuation, t := m.chilled[i].continuation, m.bench; continuation != 0 {
			t.warm(int32(i+1), t.StackStart) // there is room
			t.freeze(continuation, 0, t.Locks())
			t.lockTop, t.Tier = t.lockStart, nil
		}
	}
	// The buffers serve again, unless they have grown to hold far more than is ever chilled at once.
	kept := 0
	for _, s := range m.chilled {
		kept += cap(s.slots) + cap(s.runs)
	}
	if kept > mostChilledBytes {
		m.chilled, m.spareChilled = nil, nil
	}
}
