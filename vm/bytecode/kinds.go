package bytecode

import (
	"slices"

	"jdbg/vm/classfile"
)

// The kinds pass is a forward dataflow analysis. A frame is the locals followed
// by the operands. Where paths meet, a slot keeps its kind only if they agree,
// so a slot that is Ref at some instruction has been Ref ever since it was
// written: a moving collector that follows these kinds never leaves it stale.
//
// Only the frames at the start of blocks are kept; KindsAt replays from there.

// maxBlock bounds how many instructions KindsAt replays.
const maxBlock = 64

func (b *Body) startsBlock(index int) bool { return b.IsTarget(index) || index%maxBlock == 0 }

// KindsAt returns the kinds of the MaxLocals locals and then the Depth operands
// before the instruction at index runs, reusing buf. An unreachable instruction
// has dead locals and no operands.
func (b *Body) KindsAt(index int, buf []Kind) []Kind {
	if b.Instrs[index].Depth == Unreachable {
		return append(buf[:0], make([]Kind, b.Code.MaxLocals)...)
	}
	start := index
	for !b.startsBlock(start) {
		start--
	}
	frame := append(buf[:0], b.entries.get(b.findKinds)[start]...)
	for i := start; i < index; i++ {
		frame = b.apply(&b.Instrs[i], frame)
	}
	return frame
}

func pushKind(frame []Kind, k Kind) []Kind {
	return append(frame, []Kind{k, Dead}[:k.Slots()]...)
}

// apply changes a frame as the instruction does.
func (b *Body) apply(in *Instr, frame []Kind) []Kind {
	if pops, kind, ok := in.variableEffect(); ok {
		return pushKind(frame[:len(frame)-pops], kind)
	}
	op := &opcodes[in.Op]
	base := len(frame) - int(slotEffects[in.Op].pops)
	var popped [4]Kind
	count := copy(popped[:], frame[base:])
	frame = frame[:base]
	if in.Op.IsStore() {
		if in.A > 0 && frame[in.A-1].Slots() == 2 {
			frame[in.A-1] = Dead
		}
		copy(frame[in.A:], popped[:count])
	}
	for i := range len(op.pushes) {
		if letter := op.pushes[i]; letter >= 'a' {
			frame = append(frame, popped[letter-'a'])
		} else {
			frame = pushKind(frame, letterKinds[letter])
		}
	}
	return frame
}

func (b *Body) entryFrame() []Kind {
	frame := make([]Kind, 0, b.Code.MaxLocals)
	if !b.Method.Flags.Has(classfile.Static) {
		frame = append(frame, Ref)
	}
	for param := range classfile.Params(b.Method.Descriptor) {
		frame = append(frame, []Kind{KindOf(param), Dead}[:classfile.Slots(param)]...)
	}
	return frame[:b.Code.MaxLocals]
}

// blockEntries has the frame before each instruction that starts a block.
type blockEntries map[int][]Kind

type kindsPass struct {
	*Body
	entries blockEntries
	dirty   []bool // blocks whose entry frame changed since they last ran
	again   bool
	caught  []Kind // scratch: the frame that a handler starts with
	latest  []Kind // the frame stored last, which the next may share
}

func (b *Body) findKinds() blockEntries {
	p := kindsPass{Body: b, entries: blockEntries{}, dirty: make([]bool, len(b.Instrs)), latest: []Kind{}}
	frame := b.entryFrame()
	p.merge(0, frame)
	for p.again {
		p.again = false
		for start := range p.dirty {
			if p.dirty[start] {
				p.dirty[start] = false
				frame = p.runBlock(start, append(frame[:0], p.entries[start]...))
			}
		}
	}
	return p.entries
}

func (p *kindsPass) runBlock(start int, frame []Kind) []Kind {
	for i := start; ; i++ {
		in := &p.Instrs[i]
		localsChanged := i == start || p.Instrs[i-1].Op.IsStore()
		for _, h := range p.Handlers {
			if h.Covers(i) && (localsChanged || int(h.Start) == i) {
				p.caught = append(append(p.caught[:0], frame[:p.Code.MaxLocals]...), Ref)
				p.merge(int(h.Target), p.caught)
			}
		}
		frame = p.apply(in, frame)
		p.eachTarget(in, func(target *int32) { p.merge(int(*target), frame) })
		if !in.Op.FallsThrough() {
			return frame
		}
		if p.startsBlock(i + 1) {
			p.merge(i+1, frame)
			return frame
		}
	}
}

// merge joins a frame into a block's entry. Stored frames are shared, so it
// replaces them and never writes to them.
func (p *kindsPass) merge(index int, frame []Kind) {
	old := p.entries[index]
	if old == nil {
		if !slices.Equal(p.latest, frame) {
			p.latest = append([]Kind{}, frame...)
		}
		p.entries[index], p.dirty[index], p.again = p.latest, true, true
		return
	}
	var joined []Kind
	for slot, kind := range old {
		if kind != Dead && kind != frame[slot] {
			if joined == nil {
				joined = slices.Clone(old)
			}
			joined[slot] = Dead
		}
	}
	if joined != nil {
		p.entries[index], p.dirty[index], p.again = joined, true, true
	}
}
