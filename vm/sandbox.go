package vm

import (
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// The sandbox runs code that must neither change the program nor hang it. It
// sees each instruction first, and notes what a store is about to overwrite;
// at the end, the notes are played back. Stores into the objects that the call
// itself made are kept, so its result is whole. The heap is frozen meanwhile,
// so a note is just an address. Natives run only if all that they can write is
// known, which shuts out the world.
//
// Loading, linking and initialising cannot be undone, and the class library
// does them on first use of almost anything. Such an errand runs for real,
// with the sandbox's stores lifted while it does, but only the JDK's own code
// may run in it: never the program's class loaders or static initialisers.
type sandbox struct {
	t       *rt.Thread
	m       *rt.Machine
	journal []note
	hashes  uint32 // the sequence of identity hashes that is not in use
	// made holds pairs of watermarks round what the call has allocated; while it runs, the last is open.
	made      []heap.Watermark
	errand    int // the number of frames below the errand's, or 0
	ranErrand bool
	ticks     int64
}

// note is the other value of some bits of an aligned word: the program's while the sandbox's is in place, and the reverse.
type note struct {
	word       heap.Addr
	mask, bits uint64
}

// The sandbox's limits.
const (
	sandboxTicks = 1_000_000
	errandTicks  = 20 // of an errand count as one
	sandboxBytes = 64 << 20
	maxNotes     = 4 << 20
)

func newSandbox(t *rt.Thread) *sandbox {
	m := t.Machine
	m.FreezeChilled() // now, so that none of it is undone
	s := &sandbox{t: t, m: m, hashes: 0x9e3779b9, made: []heap.Watermark{m.Heap.Watermark()}}
	m.SwapHashSequence(&s.hashes)
	m.Heap.Freeze(sandboxBytes)
	return s
}

// close must be deferred: it turns the panic of a full heap into *err.
func (s *sandbox) close(err *error) {
	if s.errand == 0 {
		s.swap(slices.Backward(s.journal))
	}
	s.m.Heap.Thaw()
	switch cause := recover(); cause {
	case nil:
	case heap.ErrFrozen:
		*err = refuse("allocates more than %d MB", sandboxBytes>>20)
	default:
		panic(cause)
	}
}

// swap exchanges the program's state and the sandbox's.
func (s *sandbox) swap(notes func(yield func(int, note) bool)) {
	for i, n := range notes {
		word := s.m.Heap.U64(n.word)
		*word, s.journal[i].bits = *word&^n.mask|n.bits&n.mask, *word
	}
	s.m.SwapHashSequence(&s.hashes)
	s.made = append(s.made, s.m.Heap.Watermark())
}

func (s *sandbox) charge(ticks int64) error {
	if s.errand != 0 {
		ticks /= errandTicks
	}
	if s.ticks += ticks; s.ticks > sandboxTicks {
		return refuse("did not finish within %d calls and loop iterations", sandboxTicks)
	}
	return nil
}

// admit prepares for the thread's next step, or refuses it.
func (s *sandbox) admit() error {
	if s.errand != 0 && len(s.t.Frames) <= s.errand {
		s.errand = 0
		s.swap(slices.All(s.journal))
	}
	frame := s.t.Top()
	method := frame.Code.Method
	switch entering := frame.Flags&rt.Entering != 0; {
	case s.t.Exception != 0:
	case s.errand != 0 && entering && !method.Class.Loader.IsJDK() && !method.Class.Hidden:
		if method.Name == "<clinit>" {
			return refuse("would initialise %v", method.Class)
		}
		return refuse("would load a class with %v", method)
	case s.errand != 0:
	case entering && s.isErrand(frame):
		s.errand, s.ranErrand = len(s.t.Frames)-1, true
		s.swap(slices.Backward(s.journal))
	case entering:
	case frame.Code.Native != nil:
		return s.admitNative(method, frame.FP)
	default:
		return s.admitInstruction(frame)
	}
	return nil
}

func (s *sandbox) isErrand(frame *rt.Frame) bool {
	switch method := frame.Code.Method; {
	case s.m.IsHelper(method.Class):
		return method.Name == "load" || frame.Flags&rt.ReturnRetries != 0 && method.Name != "raise" && method.Name != "refuseFailedClass"
	case method.Class.Name == "jdk/internal/loader/BuiltinClassLoader":
		return method.Name == "loadClassOrNull" || method.Name == "findClass"
	}
	return false
}

func (s *sandbox) admitInstruction(frame *rt.Frame) error {
	in := &frame.Code.Instrs[frame.PC]
	operand := func(depth int) rt.Value { return *s.m.Slot(frame.FP + heap.Addr(int(in.Top)-depth*rt.SlotSize)) }
	slots := func(typ byte) int { return bytecode.KindOf(string(typ)).Slots() }
	switch op := in.Quick; {
	case op == rt.OpPutStatic:
		return s.note(heap.Addr(in.A), rt.SizeOfType(in.Type))
	case op == rt.OpPutField:
		if object := operand(1 + slots(in.Type)).Ref(); object != 0 {
			return s.note(object.Addr()+heap.Addr(in.A), rt.SizeOfType(in.Type))
		}
	case op >= bytecode.Iastore && op <= bytecode.Sastore:
		above := slots("IJFDLBCS"[op-bytecode.Iastore])
		element := elementsOf(s.m, operand(above+2).Ref(), operand(above+1).Int(), 1)
		return s.note(element.At, element.Size)
	}
	return nil
}

// note records bytes that may be about to change.
func (s *sandbox) note(at heap.Addr, size int) error {
	if s.isOwn(at) {
		return nil
	}
	if len(s.journal)+size/8 > maxNotes {
		return refuse("changes more memory than can be restored")
	}
	for end := at + heap.Addr(size); at < end; at = at&^7 + 8 {
		word := at &^ 7
		mask := ^uint64(0) << (8 * (at - word))
		if end < word+8 {
			mask &= 1<<(8*(end-word)) - 1
		}
		s.journal = append(s.journal, note{word, mask, *s.m.Heap.U64(word)})
	}
	return nil
}

// Where the first word of an object has its identity hash.
const (
	hashShift = 8*heap.MarkOffset + heap.MarkHashShift
	hashBits  = 1<<64 - 1<<hashShift
)

// noteHash records an object's identity hash, and leaves out the lock bits beside it.
func (s *sandbox) noteHash(object heap.Ref) {
	if object != 0 && !s.isOwn(object.Addr()) {
		s.journal = append(s.journal, note{object.Addr(), hashBits, *s.m.Heap.U64(object.Addr())})
	}
}

// drawnHashes returns the identity hashes that the call has given to the program's objects. The sandbox may be nil.
func (s *sandbox) drawnHashes() (hashes []uint64) {
	for i := 0; s != nil && i < len(s.journal); i++ {
		if n := s.journal[i]; n.mask == hashBits && n.bits&hashBits == 0 {
			hashes = append(hashes, *s.m.Heap.U64(n.word)>>hashShift)
		}
	}
	return hashes
}

func (s *sandbox) isOwn(at heap.Addr) bool {
	to := s.m.Heap.Watermark()
	for i := len(s.made) - 1; !heap.Between(at, s.made[i], to); i -= 2 {
		if i == 0 {
			return false
		}
		to = s.made[i-1]
	}
	return true
}

// admitNative notes all that a native can write, or refuses it.
func (s *sandbox) admitNative(method *rt.Method, fp heap.Addr) error {
	call := s.t.CallAt(fp)
	name := method.Name
	accessor, isAccessor := AccessorOf(method)
	switch key := method.Class.Name + "." + name; {
	case key == "java/lang/Object.hashCode" || key == "java/lang/System.identityHashCode":
		s.noteHash(call.Ref(0))
		return nil
	case key == "java/lang/System.arraycopy" || key == "java/lang/StringUTF16.putChar" || isAccessor && accessor.Fields && !strings.Contains(name, "Memory"):
		if access := accessor.Access(call); access.Writes {
			return s.note(access.At, access.Size)
		}
		return nil
	case !isSelfContained(method):
		return refuse("calls %v, whose effects cannot be undone", method)
	case isReader(name) || s.m.IsHelper(method.Class) && !isBulkWriter(method):
		return nil
	}
	var err error
	noteWhole := func(object heap.Ref) {
		if object != 0 && err == nil {
			err = s.note(object.Addr()+heap.HeaderSize, int(s.m.Heap.SizeOf(object)-heap.HeaderSize))
		}
	}
	rt.Location{Code: method.Code}.EachSlot(fp, ^heap.Addr(0), func(at heap.Addr, _ bytecode.Kind) { noteWhole(s.m.Slot(at).Ref()) })
	if name == "digestBlocks" || name == "cipherBlocks" { // they write the arrays that hold the algorithm's state
		for _, field := range []string{"state", "counter", "r"} {
			if algorithm := call.Fields(0); algorithm.Has(field) {
				noteWhole(algorithm.Ref(field))
			}
		}
	}
	return err
}

// isReader reports whether a self-contained native leaves its arguments alone.
func isReader(name string) bool {
	return name == "clone" || name == "equals" || strings.HasPrefix(name, "is") || strings.HasPrefix(name, "copyOf") ||
		strings.HasPrefix(name, "get") && !strings.HasPrefix(name, "getAnd") && name != "getChars" && name != "getBytes"
}

// isBulkWriter reports whether a native of the helper is one that fills an array which it is given.
func isBulkWriter(method *rt.Method) bool {
	return slices.Contains([]string{"inflate", "compress", "fill", "multiply", "montgomery", "galoisHash", "digestBlocks", "cipherBlocks"}, method.Name)
}

// isSelfContained reports whether a native writes nothing but its arguments and what it allocates.
func isSelfContained(method *rt.Method) bool {
	among := func(names ...string) bool { return slices.Contains(names, method.Name) }
	if method.Code.Hidden && !method.Class.Loader.IsJDK() { // abstract: it only throws
		return true
	}
	switch strings.TrimPrefix(method.Class.Name, "java/lang/") {
	case "Math", "StrictMath", "Float", "Double", "Integer", "Long", "Short", "Character", "Class", "Throwable",
		"String", "StringLatin1", "StringUTF16", "StringCoding", "StackTraceElement", "NullPointerException", "reflect/Array",
		"java/util/Arrays", "java/math/BigInteger", "jdk/internal/util/ArraysSupport", "jdk/internal/util/Preconditions", "java/util/Objects",
		"java/security/AccessController", "jdk/internal/reflect/Reflection", "jdk/internal/reflect/NativeMethodAccessorImpl",
		"jdk/internal/reflect/NativeConstructorAccessorImpl", "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor",
		"jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "jdk/internal/misc/CDS":
		return true
	case "Object":
		return among("getClass", "clone", "<init>")
	case "ClassLoader":
		return among("findBootstrapClass", "findLoadedClass0")
	case "Thread":
		return among("currentThread", "currentCarrierThread", "holdsLock", "isAlive", "onSpinWait", "ensureMaterializedForStackWalk", "scopedValueCache")
	case "ref/Reference", "ref/PhantomReference":
		return among("get", "get0", "refersTo0", "reachabilityFence")
	case "invoke/MethodHandleNatives":
		return among("resolve", "init", "expand", "objectFieldOffset", "staticFieldOffset", "staticFieldBase")
	case "invoke/MethodHandleImpl":
		return among("isCompileConstant", "profileBoolean")
	case "jdk/internal/misc/Unsafe":
		return strings.HasSuffix(method.Name, "Fence") || strings.Contains(method.Name, "Offset") ||
			among("allocateInstance", "throwException", "shouldBeInitialized0", "ensureClassInitialized0", "arrayIndexScale0", "staticFieldBase0")
	case "VMHelper":
		return isBulkWriter(method) || among("allocate", "allocatePlain", "call", "detailMessage", "describeIndex", "describeCast", "release",
			"newArray", "newMultiArray", "newLargeMatrix", "mismatch", "word", "hash", "indexOfByte", "indexOfBytes", "leadingAscii", "castagnoli")
	}
	return false
}
