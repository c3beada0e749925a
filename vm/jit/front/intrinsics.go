package front

import (
	"cmp"
	"slices"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// An expansion does in IR what a native does in Go. It gets the arguments,
// one to a parameter, and may guard against cases that it leaves to the native.
// It reports false, having added nothing, if it does not apply.
type expansion func(b *builder, args []*ir.Value) (result *ir.Value, ok bool)

// HasIntrinsic reports whether a native is worth compiling by itself.
func HasIntrinsic(code *rt.Code) bool {
	name := code.Method.Name
	return expansionOf(code.Method) != nil && name != "getCallerClass" && name != "allocateInstance" // those need their caller
}

// isIntegerExtreme reports whether code is Math.min or Math.max for ints or longs. Those are expanded as
// if they were natives: they cost one tick, whatever their arguments, and a profile of their branch says nothing.
func isIntegerExtreme(code *rt.Code) bool {
	method := code.Method
	return (method.Name == "min" || method.Name == "max") && method.Class.Name == "java/lang/Math" && code.Body != nil &&
		!slices.ContainsFunc(code.Instrs, func(in rt.Instr) bool { return in.Op == rt.OpHook || rt.IsCall(in.Quick) || rt.IsUnresolved(in.Quick) })
}

// intrinsic expands a call of a native, if it can.
func (b *builder) intrinsic(s *site, code *rt.Code) bool {
	expand := expansionOf(code.Method)
	if expand == nil || !b.trusts(mach.Intrinsic) {
		return false
	}
	if b.host.Assume(code); code.IsHooked() {
		return false
	}
	result, ok := expand(b, b.packed(s.args))
	if ok {
		b.ticks++
		b.inlinedCalls++
		s.results = append(s.results, b.suspend(result))
	}
	return ok
}

func (b *builder) packed(slots []*ir.Value) (args []*ir.Value) {
	for _, v := range slots {
		if v != nil {
			args = append(args, b.best(v))
		}
	}
	return args
}

// wholeIntrinsic compiles a native for callers that do not expand it. Its exits run the native.
func (b *builder) wholeIntrinsic(code *rt.Code) {
	slots := b.parameters(code.Method)
	b.frame = &frame{code: code, state: &ir.State{Code: code, Slots: slices.Clone(slots)}}
	b.States = append(b.States, b.frame.state)
	result, ok := expansionOf(code.Method)(b, b.packed(slots))
	if !ok {
		panic(Unsupported("it expands only for constant arguments"))
	}
	b.finish(result)
}

func expansionOf(method *rt.Method) expansion {
	if method.Class.Loader.ID != 0 {
		return nil
	}
	result := method.ResultType()
	switch class := method.Class.Name; class {
	case "jdk/internal/misc/Unsafe":
		return unsafeExpansion(method)
	case "java/lang/Class":
		return classExpansion(method.Name)
	case "java/lang/Math", "java/lang/StrictMath", "java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double":
		return numericExpansion(method.Name, result)
	default:
		return objectExpansion(class[strings.LastIndexByte(class, '/')+1:] + "." + method.Name)
	}
}

func numericExpansion(name string, result byte) expansion {
	var op ir.Op
	var aux int64
	switch name {
	case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
		op = ir.Reinterpret
	case "sqrt":
		op = ir.Sqrt
	case "abs":
		op = ir.Abs
	case "compress":
		op = ir.Compress
	case "expand":
		op = ir.Expand
	case "min":
		op = ir.Min
	case "max":
		op = ir.Max
	case "fma":
		op = ir.Fma
	case "rint", "floor", "ceil":
		op, aux = ir.Round, int64(slices.Index([]string{"rint", "floor", "ceil"}, name))
	case "multiplyHigh":
		op = ir.MulHigh
	case "bitCount":
		op = ir.BitCount
	case "numberOfLeadingZeros":
		op = ir.LeadingZeros
	case "numberOfTrailingZeros":
		op = ir.TrailingZeros
	case "reverseBytes":
		op = ir.ReverseBytes
	default:
		return nil
	}
	return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
		v := b.NewValue(op, result, args...)
		v.Aux = aux
		return b.Add(v), true
	}
}

func objectExpansion(name string) expansion {
	switch name {
	case "Object.getClass":
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) { return b.mirrorOf(b.ShapeOf(args[0])), true }
	case "Object.hashCode", "System.identityHashCode":
		return (*builder).identityHash
	case "Object.notify", "Object.notifyAll":
		return (*builder).notifyNobody
	case "Thread.currentThread":
		return func(b *builder, _ []*ir.Value) (*ir.Value, bool) { return b.thread(rt.RegisterThread), true }
	case "Thread.currentCarrierThread":
		return func(b *builder, _ []*ir.Value) (*ir.Value, bool) { return b.thread(rt.RegisterCarrier), true }
	case "Thread.scopedValueCache":
		return func(b *builder, _ []*ir.Value) (*ir.Value, bool) {
			return b.getField(b.machine.Known.Thread.MustField(rt.InjectedCache), b.thread(rt.RegisterCarrier)), true
		}
	case "Thread.setScopedValueCache":
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			b.store('L', ir.AnyMemory, int64(b.machine.Known.Thread.Offset(rt.InjectedCache)), b.thread(rt.RegisterCarrier), args[0])
			return nil, true
		}
	case "Thread.setCurrentThread":
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			b.store('L', ir.AnyMemory, 0, b.null(), b.load('J', ir.AnyMemory, int64(rt.RegisterThread)), args[1])
			return nil, true
		}
	case "VirtualThread.notifyJvmtiMount", "VirtualThread.notifyJvmtiUnmount", "VirtualThread.notifyJvmtiHideFrames",
		"VirtualThread.notifyJvmtiDisableSuspend", "Thread.ensureMaterializedForStackWalk", "AccessController.ensureMaterializedForStackWalk":
		return nothing
	case "Reference.refersTo0", "PhantomReference.refersTo0":
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			referent := b.load('L', ir.AnyMemory, int64(b.machine.Heap.References.Referent), args[0])
			return b.holds(ir.Test{Cond: ir.Eq, X: referent, Y: args[1]}), true
		}
	case "Array.newArray", "VMHelper.newArray":
		return (*builder).newArray
	case "Array.getLength":
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			b.guard(ir.Test{Cond: ir.Ne, X: args[0], Y: b.null()}, mach.Intrinsic)
			array := b.best(args[0])
			isArray := b.guard(ir.Test{Cond: ir.Ne, X: b.meta('I', b.ShapeOf(array), rt.ShapeComponent), Y: b.Int(0)}, mach.Intrinsic)
			return b.Length(b.Make(ir.Pi, 'L', array, cmp.Or(isArray, b.Int(0)))), true
		}
	case "StringUTF16.getChar", "StringUTF16.putChar":
		return (*builder).accessChar
	case "VMHelper.word":
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			v := b.effect(ir.Load, 'J', heap.ArrayBase, nil, args...)
			v.Mem, v.Alias = 'J', b.aliasOf(byte('B'))
			return v, true
		}
	case "Reflection.getCallerClass":
		return (*builder).callerClass
	}
	return nil
}

func nothing(*builder, []*ir.Value) (*ir.Value, bool) { return nil, true }

func (b *builder) thread(register heap.Addr) *ir.Value {
	v := b.effect(ir.CurrentThread, 'L', int64(register), nil)
	v.Known = ir.Known{Class: b.machine.Known.Thread, NonNull: true}
	return v
}

// accessChar reads or writes two bytes of an array as one char.
func (b *builder) accessChar(args []*ir.Value) (*ir.Value, bool) {
	b.guard(ir.Test{Cond: ir.Ne, X: args[0], Y: b.null()}, mach.Intrinsic)
	array, index := b.best(args[0]), args[1]
	if proof := b.guard(ir.Test{Cond: ir.Below, X: index, Y: b.Make(ir.Sar, 'I', b.length(array), b.Int(1))}, mach.Intrinsic); proof != nil {
		index = b.Make(ir.Pi, 'I', index, proof)
	}
	if len(args) == 2 {
		return b.load('C', b.aliasOf(byte('B')), heap.ArrayBase, array, index), true
	}
	b.store('C', b.aliasOf(byte('B')), heap.ArrayBase, array, index, args[2])
	return nil, true
}

func (b *builder) meta(typ byte, shape *ir.Value, offset int64) *ir.Value {
	v := b.NewValue(ir.Meta, typ, shape)
	v.Aux = offset
	return b.Add(v)
}

func (b *builder) mirrorOf(shape *ir.Value) *ir.Value {
	if shape.Op == ir.Const {
		return b.object(shape.Class.Mirror)
	}
	v := b.meta('L', shape, rt.ShapeMirror)
	v.Known = ir.Known{Class: b.machine.Known.Class, Exact: true, NonNull: true}
	return v
}

// mirrored returns the shape of the class that a Class object stands for.
func (b *builder) mirrored(mirror *ir.Value) *ir.Value {
	if known := b.peek(mirror); known != 0 {
		return b.Shape(b.machine.Mirrored(known))
	}
	if plain := mirror.Plain(); plain.Op == ir.Meta {
		return plain.Args[0]
	}
	b.guard(ir.Test{Cond: ir.Ne, X: mirror, Y: b.null()}, mach.Rare)
	v := b.NewValue(ir.Load, 'I', b.best(mirror))
	v.Mem, v.Aux = 'I', int64(b.machine.Known.MirrorClass)
	return b.Add(v)
}

// identityHash follows rt.Machine.IdentityHash.
func (b *builder) identityHash(args []*ir.Value) (*ir.Value, bool) {
	b.guard(ir.Test{Cond: ir.Ne, X: args[0], Y: b.null()}, mach.Intrinsic)
	object, stateAt := b.best(args[0]), int64(b.machine.HashState)
	marks, states := b.aliasOf("marks"), b.aliasOf("hash state")
	with := func(op ir.Op, x *ir.Value, y int64) *ir.Value { return b.Make(op, 'I', x, b.Int(y)) }
	mark := b.load('I', ir.AnyMemory, heap.MarkOffset, object) // locking writes it too
	var paths []path
	b.fork(ir.Test{Cond: ir.Lt, X: mark, Y: b.Int(0)}, 0.9, func() { paths = append(paths, b.suspend(mark)) }, func() {
		state := with(ir.Add, with(ir.Mul, b.load('I', states, stateAt), rt.HashMultiplier), 1)
		b.store('I', states, stateAt, state)
		drawn := with(ir.Shl, b.Make(ir.Xor, 'I', state, with(ir.Shr, state, 15)), heap.MarkHashShift)
		marked := b.Make(ir.Or, 'I', mark, with(ir.Or, drawn, rt.HashIsSet))
		b.store('I', marks, heap.MarkOffset, object, marked)
		paths = append(paths, b.suspend(marked))
	})
	return with(ir.Shr, b.join(paths)[0], heap.MarkHashShift), true
}

// notifyNobody is for the monitor that the thread took last, when no other thread wants it.
func (b *builder) notifyNobody(args []*ir.Value) (*ir.Value, bool) {
	latest := b.load('L', ir.AnyMemory, -rt.LockEntrySize, b.null(), b.load('J', ir.AnyMemory, int64(rt.RegisterLockTop)))
	b.guard(ir.Test{Cond: ir.Eq, X: latest, Y: args[0]}, mach.Intrinsic)
	contended := b.Make(ir.And, 'I', b.load('I', ir.AnyMemory, heap.MarkOffset, args[0]), b.Int(heap.MarkContended))
	b.guard(ir.Test{Cond: ir.Eq, X: contended, Y: b.Int(0)}, mach.Intrinsic)
	return nil, true
}

// callerClass answers from the inlined frames, if they reach far enough.
func (b *builder) callerClass([]*ir.Value) (*ir.Value, bool) {
	for f := b.frame.caller; f != nil; f = f.caller {
		if !b.machine.IsPlumbing(f.code) {
			return b.object(f.code.Method.Class.Mirror), true
		}
	}
	return nil, false
}

func (b *builder) newArray(args []*ir.Value) (*ir.Value, bool) {
	component := b.machine.Mirrored(b.peek(args[0]))
	if component == nil || component.KnownArray() == nil {
		return nil, false
	}
	// Leaving before the allocation could throw keeps the native in the stack trace.
	b.guard(ir.Test{Cond: ir.Below, X: args[1], Y: b.Int(rt.LongWork)}, mach.Intrinsic)
	return b.allocate(component.KnownArray(), args[1]), true
}

func classExpansion(name string) expansion {
	switch name {
	case "isArray":
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			shape := b.mirrored(args[0])
			if shape.Op == ir.Const {
				return b.constant('Z', rt.Bool(shape.Class.IsArray())), true
			}
			return b.holds(ir.Test{Cond: ir.Ne, X: b.meta('I', shape, rt.ShapeComponent), Y: b.Int(0)}), true
		}
	case "isInstance":
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			return b.holds(ir.Test{Cond: ir.Instance, X: args[1], Y: b.mirrored(args[0])}), true
		}
	case "isAssignableFrom":
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			return b.holds(ir.Test{Cond: ir.Subshape, X: b.mirrored(args[1]), Y: b.mirrored(args[0])}), true
		}
	case "getModifiers":
		return (*builder).modifiers
	case "getSuperclass":
		return (*builder).superclass
	case "isInterface":
		return hasTrait(rt.TraitInterface)
	case "isPrimitive":
		return hasTrait(rt.TraitPrimitive)
	}
	return nil
}

// modifiers leaves to the native the first call for each class.
func (b *builder) modifiers(args []*ir.Value) (*ir.Value, bool) {
	word := b.load('I', ir.AnyMemory, rt.ShapeModifiers, b.null(), b.mirrored(args[0]))
	b.guard(ir.Test{Cond: ir.Ne, X: word, Y: b.Int(0)}, mach.Rare)
	return b.Make(ir.And, 'I', word, b.Int(rt.ModifiersKnown-1)), true
}

func (b *builder) superclass(args []*ir.Value) (*ir.Value, bool) {
	shape := b.mirrored(args[0])
	if shape.Op == ir.Const {
		if class := shape.Class; class.Super != nil && !class.IsInterface() {
			return b.object(class.Super.Mirror), true
		}
		return b.null(), true
	}
	// Without a superclass, it reads the class's own mirror and drops that.
	super := b.meta('I', shape, rt.ShapeSuper)
	hasNone := ir.Test{Cond: ir.Eq, X: super, Y: b.Int(0)}
	mirror := b.Add(b.NewTest(ir.Select, 'L', hasNone, b.null(), b.mirrorOf(b.Add(b.NewTest(ir.Select, 'I', hasNone, shape, super)))))
	mirror.Class, mirror.Exact = b.machine.Known.Class, true
	return mirror, true
}

func hasTrait(trait int64) expansion {
	return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
		shape := b.mirrored(args[0])
		if shape.Op == ir.Const {
			return b.constant('Z', rt.Bool(int64(shape.Class.Traits()) == trait)), true
		}
		return b.holds(ir.Test{Cond: ir.Eq, X: b.meta('I', shape, rt.ShapeTraits), Y: b.Int(trait)}), true
	}
}

// unsafeExpansion expands the accessors, which take an object and an offset after the receiver.
func unsafeExpansion(method *rt.Method) expansion {
	name, params := method.Name, slices.Collect(classfile.Params(method.Descriptor))
	switch {
	case strings.HasSuffix(name, "Fence"):
		return nothing
	case name == "allocateInstance":
		return (*builder).allocateInstance
	case len(params) < 2 || params[0] != "Ljava/lang/Object;" || params[1] != "J":
		return nil
	case strings.HasPrefix(name, "get"):
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			v := b.load(method.ResultType(), ir.AnyMemory, 0, args[1], args[2])
			if v.Mem == 'Z' {
				v = b.holds(ir.Test{Cond: ir.Ne, X: v, Y: b.Int(0)})
			}
			return v, true
		}
	case strings.HasPrefix(name, "put"):
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			b.store(params[2][0], ir.AnyMemory, 0, args[1], args[2], args[3])
			return nil, true
		}
	case strings.HasPrefix(name, "compareAnd"):
		return func(b *builder, args []*ir.Value) (*ir.Value, bool) {
			old := b.load(params[2][0], ir.AnyMemory, 0, args[1], args[2])
			matches := ir.Test{Cond: ir.Eq, X: old, Y: args[3]}
			b.store(old.Mem, ir.AnyMemory, 0, args[1], args[2], b.Add(b.NewTest(ir.Select, old.Type, matches, args[4], old)))
			if method.ResultType() == 'Z' {
				return b.holds(matches), true
			}
			return old, true
		}
	}
	return nil
}

func (b *builder) allocateInstance(args []*ir.Value) (*ir.Value, bool) {
	class := b.machine.Mirrored(b.peek(args[1]))
	if class == nil || class.State != rt.Initialized || class.Flags.Has(classfile.Abstract) || class.Finalizable || b.machine.IsNumbered(class) || class == b.machine.Known.Class {
		return nil, false
	}
	return b.allocate(class), true
}
