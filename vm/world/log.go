package world

import (
	"fmt"
	"unsafe"
)

// Entry is one answer from the world, or else an *Act, whose Op is empty.
type Entry struct {
	Tick  int64
	Op    string
	Value any
	Err   error
}

// Act is something that was done to the program without its asking. A replay does the same at the same moment.
type Act struct {
	Kind    ActKind
	At      Moment
	Events  []Event
	Numbers []uint32
}

// ActKind says what an Act does.
type ActKind uint8

// The kinds of act.
const (
	Deliver ActKind = iota // Events
	Preempt                // the running thread
	Pick                   // the ready thread at Numbers[0], rather than the first
	Clear                  // the references that have these Numbers
	Exhaust                // the heap: the allocation at hand fails
	Bypass                 // the shortcuts that have these Numbers, and no others
	Unload                 // the classes whose lifetimes have these Numbers
)

// Act returns the entry's act, or nil.
func (e Entry) Act() *Act {
	act, _ := e.Value.(*Act)
	return act
}

func (e Entry) String() string {
	if act := e.Act(); act != nil {
		return fmt.Sprintf("%s at %v", [...]string{"a wake-up", "a thread switch", "a thread switch", "a collection", "a full heap", "a debugger's request", "an unloading"}[act.Kind], act.At)
	}
	return fmt.Sprintf("%q at tick %d", e.Op, e.Tick)
}

// size estimates the memory that the entry holds.
func (e Entry) size() int64 {
	size := int(unsafe.Sizeof(e))
	switch value := e.Value.(type) {
	case []byte:
		size += len(value)
	case Encoded:
		size += len(value)
	case *Act:
		size += int(unsafe.Sizeof(*value)) + len(value.Events)*int(unsafe.Sizeof(Event{})) + 4*len(value.Numbers)
	}
	return int64(size + 16)
}

// Recorder receives what the world tells a run, in order.
type Recorder interface{ Append(Entry) }

// Log is a Recorder in memory, which can be replayed. The zero value is empty.
type Log struct {
	blocks [][]Entry // nil for those forgotten
	length int
	size   int64
	// cleared holds the numbers in every Clear.
	cleared map[uint32]struct{}
}

const logBlock = 4096

// Append implements Recorder.
func (l *Log) Append(e Entry) {
	if l.length%logBlock == 0 {
		l.blocks = append(l.blocks, make([]Entry, logBlock))
	}
	l.blocks[l.length/logBlock][l.length%logBlock] = e
	l.length, l.size = l.length+1, l.size+e.size()
	if act := e.Act(); act != nil && act.Kind == Clear {
		if l.cleared == nil {
			l.cleared = map[uint32]struct{}{}
		}
		for _, number := range act.Numbers {
			l.cleared[number] = struct{}{}
		}
	}
}

// Len counts the entries, forgotten or not.
func (l *Log) Len() int { return l.length }

// At returns an entry that has not been forgotten.
func (l *Log) At(i int) Entry { return l.blocks[i/logBlock][i%logBlock] }

// Size estimates the memory that the log holds.
func (l *Log) Size() int64 { return l.size }

// Clears reports whether the log clears a reference.
func (l *Log) Clears(number uint32) bool {
	_, found := l.cleared[number]
	return found
}

// Forget frees entries from before a position.
func (l *Log) Forget(before int) {
	for i, block := range l.blocks[:before/logBlock] {
		for _, e := range block {
			if l.size -= e.size(); e.Act() != nil && e.Act().Kind == Clear {
				for _, number := range e.Act().Numbers {
					delete(l.cleared, number)
				}
			}
		}
		l.blocks[i] = nil
	}
}
