package bytecode

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync/atomic"

	"jdbg/vm/classfile"
	"jdbg/vm/slab"
)

// Instr is one normalised instruction:
//
//	loads and stores      Iload … Astore, A is the slot
//	int constants         Sipush, A is the value
//	ldc, ldc_w, ldc2_w    Ldc, A is the pool index
//	iinc                  A is the slot, B the increment
//	branches              A is the target's index; goto_w is Goto
//	switches              Lookupswitch, A is an index in Body.Switches
//	field accesses        A is the pool index
//	invokes               A is the pool index, B counts argument slots, receiver included
//	newarray              A is the atype
//	multianewarray        A is the pool index, B counts dimensions
//	jsr, jsr_w            Jsr: push a dummy ReturnAddress and go to A
//	ret                   Goto
type Instr struct {
	Op     Op
	traits traits
	Depth  uint16 // operand slots in use before it runs, or Unreachable
	BCI    uint16
	B      int16
	A      int32
}

// traits packs what else is known of an instruction into its spare byte: the
// Kind of its constant, field or call result, and the bits above that.
type traits uint8

const (
	kindMask traits = 7
	isTarget traits = 8
)

func (in *Instr) kind() Kind { return Kind(in.traits & kindMask) }

// Unreachable is the Depth of an instruction that can never run.
const Unreachable = 0xFFFF

// Switch is the table of a tableswitch or lookupswitch.
type Switch struct {
	Keys    []int32 // ascending
	Targets []int32
	Default int32
}

// Handler covers the instructions from index Start up to End.
type Handler struct {
	Start, End, Target int32
	CatchType          int // pool index, or 0 to catch everything
}

// Covers reports whether the handler guards the instruction at index.
func (h Handler) Covers(index int) bool { return int(h.Start) <= index && index < int(h.End) }

// Body is a decoded method. Callers must not change it; it is then safe for concurrent use.
type Body struct {
	Pool     *classfile.Pool
	Method   *classfile.Member
	Code     *classfile.Code
	Instrs   []Instr
	Switches []Switch
	Handlers []Handler // in priority order

	inlined bool // subroutines were copied, so Instrs is not ordered by BCI

	kept    lazy[keptSets]
	entries lazy[blockEntries]
}

// lazy holds an analysis that most methods never need. Two goroutines may both make it.
type lazy[T any] struct{ made atomic.Pointer[T] }

func (l *lazy[T]) get(analyse func() T) T {
	if made := l.made.Load(); made != nil {
		return *made
	}
	made := analyse()
	l.made.Store(&made)
	return made
}

// Error says why a method cannot be decoded.
type Error struct {
	Rule   string // the rule that is broken, as HotSpot's verifier words it
	Offset int
	method string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s, at offset %d of %s", e.Rule, e.Offset, e.method)
}

func (in *Instr) breaks(rule string) *Error { return &Error{Rule: rule, Offset: int(in.BCI)} }

// Decode decodes a method that has code. Any error is an *Error.
func Decode(c *classfile.Class, m *classfile.Member) (*Body, error) { return DecodeIn(nil, c, m) }

// DecodeIn is Decode, with the instructions in a slab.
func DecodeIn(memory *slab.Of[Instr], c *classfile.Class, m *classfile.Member) (*Body, error) {
	b := &Body{Code: m.Code(), Pool: &c.Pool, Method: m}
	if err := b.decode(memory); err != nil {
		err.method = m.External(c.Name)
		return nil, err
	}
	return b, nil
}

func (b *Body) decode(memory *slab.Of[Instr]) *Error {
	if b.Code == nil {
		return &Error{Rule: "Absent Code attribute"}
	}
	if n := len(b.Code.Bytes); n == 0 || n > classfile.MaxCodeLength {
		return &Error{Rule: fmt.Sprint("Invalid method Code length ", n)}
	}
	if b.Method.ArgSlots() > b.Code.MaxLocals {
		return &Error{Rule: "Arguments can't fit into locals"}
	}
	subroutines, err := b.readInstrs(memory)
	if err != nil {
		return err
	}
	if err := b.resolveTargets(); err != nil {
		return err
	}
	if subroutines {
		if err := b.inlineSubroutines(); err != nil {
			return err
		}
	}
	b.markTargets()
	return b.followDepths()
}

// readInstrs fills Instrs and Switches, with targets as offsets.
func (b *Body) readInstrs(memory *slab.Of[Instr]) (subroutines bool, err *Error) {
	code := b.Code.Bytes
	b.Instrs = memory.Make(count(code))[:0]
	for bci := 0; bci < len(code); {
		b.Instrs = append(b.Instrs, Instr{})
		in := &b.Instrs[len(b.Instrs)-1]
		length := in.read(code, bci)
		if length == 0 {
			return false, &Error{Rule: "Bad instruction", Offset: bci}
		}
		in.Depth = Unreachable
		if err := b.completeOperands(in); err != nil {
			return false, err
		}
		subroutines = subroutines || in.Op == Jsr
		bci += length
	}
	return subroutines, nil
}

// completeOperands checks an instruction's operands, and adds what the pool says.
func (b *Body) completeOperands(in *Instr) *Error {
	switch {
	case in.Op.UsesLocal():
		if effect := slotEffects[in.Op]; int(in.A)+int(max(1, effect.pops, effect.pushes)) > b.Code.MaxLocals {
			return in.breaks("Illegal local variable number")
		}
	case in.Op.UsesPool():
		if !b.completePoolOperand(in) {
			return in.breaks("Illegal type in constant pool")
		}
	case in.Op == Newarray:
		if ArrayDescriptor(int(in.A)) == "" {
			return in.breaks("Bad type passed to newarray")
		}
	case in.Op == Lookupswitch:
		s := ReadSwitch(b.Code.Bytes, int(in.BCI))
		if !slices.IsSorted(s.Keys) {
			return in.breaks("Unsorted lookup switch")
		}
		in.A, b.Switches = int32(len(b.Switches)), append(b.Switches, s)
	}
	return nil
}

func (b *Body) completePoolOperand(in *Instr) bool {
	tag := b.Pool.Tag(int(in.A))
	switch in.Op {
	case Ldc:
		in.traits = traits(ConstantKind(b.Pool, int(in.A)))
		return in.kind() != Dead
	case Getstatic, Putstatic, Getfield, Putfield:
		in.traits = traits(KindOf(b.descriptor(in)))
		return tag == classfile.TagFieldref && in.kind() != Dead
	case Invokedynamic:
		return b.completeCall(in, 0) && tag == classfile.TagInvokeDynamic
	case Invokestatic:
		return b.completeCall(in, 0) && isMethodTag(tag)
	case Invokevirtual, Invokespecial, Invokeinterface:
		return b.completeCall(in, 1) && isMethodTag(tag)
	default:
		return tag == classfile.TagClass && (in.Op != Multianewarray || in.B > 0)
	}
}

func isMethodTag(tag classfile.Tag) bool {
	return tag == classfile.TagMethodref || tag == classfile.TagInterfaceMethodref
}

func (b *Body) completeCall(in *Instr, receivers int) bool {
	slots, result := classfile.SplitDescriptor(b.descriptor(in))
	in.B, in.traits = int16(slots+receivers), traits(KindOf(result))
	return slots < math.MaxInt16
}

// descriptor returns the descriptor of the field or method that an instruction names.
func (b *Body) descriptor(in *Instr) (descriptor string) {
	if in.Op == Invokedynamic {
		_, _, descriptor = b.Pool.Dynamic(int(in.A))
	} else {
		_, _, descriptor = b.Pool.Ref(int(in.A))
	}
	return descriptor
}

// ConstantKind returns the kind of value that ldc pushes for a pool entry, or
// Dead if the entry cannot be loaded.
func ConstantKind(pool *classfile.Pool, index int) Kind {
	switch pool.Tag(index) {
	case classfile.TagInteger:
		return Int
	case classfile.TagFloat:
		return Float
	case classfile.TagLong:
		return Long
	case classfile.TagDouble:
		return Double
	case classfile.TagString, classfile.TagClass, classfile.TagMethodType, classfile.TagMethodHandle:
		return Ref
	case classfile.TagDynamic:
		_, _, descriptor := pool.Dynamic(index)
		return KindOf(descriptor)
	default:
		return Dead
	}
}

// eachTarget visits the targets of a branch or switch, and lets visit change them.
func (b *Body) eachTarget(in *Instr, visit func(target *int32)) {
	if in.Op.IsBranch() {
		visit(&in.A)
	} else if in.Op == Lookupswitch {
		s := &b.Switches[in.A]
		for i := range s.Targets {
			visit(&s.Targets[i])
		}
		visit(&s.Default)
	}
}

// resolveTargets turns the offsets in branches, switches and handlers into indexes.
func (b *Body) resolveTargets() (err *Error) {
	rule, from := "Illegal target of jump or branch", 0
	indexOf := func(bci int) int32 {
		index, found := b.search(bci)
		if !found {
			err = cmp.Or(err, &Error{Rule: rule, Offset: from})
		}
		return int32(index)
	}
	for i := range b.Instrs {
		if in := &b.Instrs[i]; in.hasTargets() {
			from = int(in.BCI)
			b.eachTarget(in, func(target *int32) { *target = indexOf(int(*target)) })
		}
	}
	for _, h := range b.Code.Handlers {
		rule, from = "Illegal exception table range", h.Start
		handler := Handler{indexOf(h.Start), int32(len(b.Instrs)), indexOf(h.Target), h.CatchType}
		if h.End != len(b.Code.Bytes) {
			handler.End = indexOf(h.End)
		}
		b.Handlers = append(b.Handlers, handler)
	}
	return err
}

// search finds the instruction at an offset, while Instrs is in their order.
func (b *Body) search(bci int) (index int, found bool) {
	return slices.BinarySearchFunc(b.Instrs, bci, func(in Instr, bci int) int { return int(in.BCI) - bci })
}

func (in *Instr) hasTargets() bool { return in.Op.IsBranch() || in.Op == Lookupswitch }

func (b *Body) markTargets() {
	for i := range b.Instrs {
		if in := &b.Instrs[i]; in.hasTargets() {
			b.eachTarget(in, func(target *int32) { b.Instrs[*target].traits |= isTarget })
		}
	}
	for _, h := range b.Handlers {
		b.Instrs[h.Target].traits |= isTarget
	}
}

// IsTarget reports whether a branch, switch or handler leads to the instruction.
func (b *Body) IsTarget(index int) bool { return b.Instrs[index].traits&isTarget != 0 }

// At returns the indexes of the instructions at a bytecode offset: one, or one
// for each copy of a subroutine, or none if no instruction starts there.
func (b *Body) At(bci int) []int {
	if !b.inlined {
		if i, ok := b.search(bci); ok {
			return []int{i}
		}
		return nil
	}
	var indexes []int
	for i, in := range b.Instrs {
		if int(in.BCI) == bci && (in.Op != Goto || in.B != bridge) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Successors yields the instructions that can run next if none throws. A switch
// yields a target once for each case.
func (b *Body) Successors(index int) iter.Seq[int] {
	return func(yield func(int) bool) {
		in := &b.Instrs[index]
		more := !in.Op.FallsThrough() || index+1 == len(b.Instrs) || yield(index+1)
		b.eachTarget(in, func(target *int32) { more = more && yield(int(*target)) })
	}
}
