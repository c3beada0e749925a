package front

import (
	"strings"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/jit/ir"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// finalField is a final field of an object that this code allocates.
type finalField struct {
	object *ir.Value
	field  *rt.Field
}

func (b *builder) field() *rt.Field {
	f := b.frame
	return f.code.Pool.Resolved(int(f.code.Body.Instrs[f.pc].A)).Field
}

// aliasOf returns the alias class of a field, or of the elements with a descriptor letter.
func (b *builder) aliasOf(key any) int32 {
	if field, ok := key.(*rt.Field); ok && field.Class == b.machine.Known.Reference { // the collector writes these
		return ir.AnyMemory
	}
	if b.aliases[key] == 0 {
		b.aliases[key] = b.Aliases
		b.Aliases++
	}
	return b.aliases[key]
}

func (b *builder) access(op ir.Op, typ, mem byte, alias int32, offset int64, args []*ir.Value) *ir.Value {
	v := b.effect(op, typ, offset, nil, args...)
	if v.Mem, v.Alias = mem, alias; mem == '[' {
		v.Mem = 'L'
	}
	if alias != ir.AnyMemory {
		v.Shift = mach.ElementShift(mem)
	}
	ir.FoldIndex(v)
	return v
}

func (b *builder) load(mem byte, alias int32, offset int64, address ...*ir.Value) *ir.Value {
	return b.access(ir.Load, ir.TypeOf(mem), mem, alias, offset, address)
}

// store takes the address's arguments and then the value.
func (b *builder) store(mem byte, alias int32, offset int64, args ...*ir.Value) *ir.Value {
	if last := len(args) - 1; mem == 'Z' {
		args[last] = b.Make(ir.And, 'I', args[last], b.Int(1))
	} else {
		args[last] = b.best(args[last])
	}
	return b.access(ir.Store, 'V', mem, alias, offset, args)
}

func isStable(f *rt.Field) bool {
	return f.Class.Loader.IsJDK() && f.Attributes.HasAnnotation("Ljdk/internal/vm/annotation/Stable;")
}

// isTrusted reports whether an instance field is final even against reflection, or by the library's own contract.
func isTrusted(f *rt.Field) bool {
	if !f.Flags.Has(classfile.Final) {
		return false
	}
	name := f.Class.Name
	return f.IsTrustedFinal() || f.Class.Loader.ID == 0 && (strings.HasPrefix(name, "java/lang/invoke/") || strings.HasPrefix(name, "sun/invoke/") ||
		strings.HasSuffix(name, "FieldUpdaterImpl") || name == "java/lang/String" || name == "java/lang/Class" && f.Name == "componentType" || f.Name == "value" && f.Class.Package() == "java/lang")
}

// isRetargeted reports whether a field is one that java.lang.invoke declares final and then changes.
func isRetargeted(f *rt.Field) bool {
	return f.Name == "form" && f.Class.Name == "java/lang/invoke/MethodHandle" || f.Name == "target" && f.Class.Name == "java/lang/invoke/CallSite"
}

// fold returns the value at an address as a constant, if it is final, or stable and has been set.
func (b *builder) fold(f *rt.Field, at heap.Addr, final bool) *ir.Value {
	bits, stable := b.machine.Load(at, f.Type), isStable(f)
	if !final && (!stable || bits == 0) {
		return nil
	}
	v := b.constant(f.Type, bits)
	if stable {
		b.stable[v] = len(f.Descriptor) - len(strings.TrimLeft(f.Descriptor, "["))
	}
	return v
}

func (b *builder) getStatic(in *rt.Instr) *ir.Value {
	if f := b.frame; f.code.Body.Instrs[f.pc].Op == bc.Ldc {
		return b.object(b.machine.Heap.Get(heap.Handle(in.A)))
	}
	f := b.field()
	if f.Class.State == rt.Initialized && f.Class.Name != "java/lang/System" { // System's streams can be replaced
		if v := b.fold(f, f.Offset, f.Flags.Has(classfile.Final)); v != nil {
			b.host.Assume(f)
			return v
		}
	}
	v := b.load(f.Type, b.aliasOf(f), int64(f.Offset))
	v.Known = b.declared(f.Class, f.Descriptor)
	return v
}

func (b *builder) getField(f *rt.Field, object *ir.Value) *ir.Value {
	if known := b.peek(object); known != 0 && object.IsA(f.Class) {
		if isRetargeted(f) {
			return b.expect(f, object)
		}
		if v := b.fold(f, known.Addr()+f.Offset, isTrusted(f)); v != nil {
			return v
		}
	}
	if box := object.Plain(); box.Op == ir.Box {
		return box.Args[1]
	}
	if store := b.finals[finalField{object.Plain(), f}]; store != nil && store.Block.Dominates(b.Block) && ir.TypeOf(f.Type) == store.Mem {
		return store.Args[1]
	}
	v := b.load(f.Type, b.aliasOf(f), int64(f.Offset), object)
	v.Known = b.declared(f.Class, f.Descriptor)
	return v
}

// expect returns a field of a constant object as a constant, with a guard that it has not changed.
// A stale method handle would do the same work, but in a different number of ticks.
func (b *builder) expect(f *rt.Field, object *ir.Value) *ir.Value {
	actual := b.load('L', b.aliasOf(f), int64(f.Offset), object)
	if !b.trusts(mach.ChangedConstant) {
		return actual
	}
	expected := b.object(*b.machine.Heap.RefAt(b.peek(object).Addr() + f.Offset))
	b.guard(ir.Test{Cond: ir.Eq, X: actual, Y: expected}, mach.ChangedConstant)
	return expected
}

func (b *builder) putField(f *rt.Field, object, value *ir.Value) {
	store := b.store(f.Type, b.aliasOf(f), int64(f.Offset), object, value)
	store.OfInstance = true
	if object.Plain().Op == ir.New && f.Flags.Has(classfile.Final) && !isRetargeted(f) {
		key := finalField{object.Plain(), f}
		if _, twice := b.finals[key]; twice {
			store = nil
		}
		b.finals[key] = store
	}
}

func (b *builder) length(array *ir.Value) *ir.Value {
	if known := b.peek(array); known != 0 {
		return b.Int(int64(b.machine.Heap.Length(known)))
	}
	return b.Length(array)
}

func (b *builder) checkIndex(array, index *ir.Value) (checkedArray, checkedIndex *ir.Value) {
	array = b.nonNull(array)
	length := b.length(array)
	return array, b.checked(index, ir.Test{Cond: ir.Below, X: index, Y: length}, rt.RaiseOutOfBounds, index, length)
}

func (b *builder) loadElement(mem byte, array, index *ir.Value) *ir.Value {
	array, index = b.checkIndex(array, index)
	if levels := b.stable[array]; levels > 0 && index.Op == ir.Const && !b.doomed[b.Block] {
		if bits := b.machine.Load(b.peek(array).Addr()+heap.ArrayBase+heap.Addr(index.Aux)<<mach.ElementShift(mem), mem); bits != 0 {
			v := b.constant(mem, bits)
			b.stable[v] = max(b.stable[v], levels-1)
			return v
		}
	}
	v := b.load(mem, b.aliasOf(mem), heap.ArrayBase, array, index)
	if mem == 'L' && array.Class != nil {
		v.Known = knownAs(array.Class.Component)
	}
	return v
}

func (b *builder) storeElement(mem byte, array, index, value *ir.Value) {
	array, index = b.checkIndex(array, index)
	if mem == 'L' {
		storable := ir.Test{Cond: ir.Storable, X: array, Y: value}
		// Most arrays are exactly of their declared type, and that check can leave a loop.
		_, outcome, _ := b.decide(storable)
		if class := array.Class; outcome == ir.Unknown && class != nil && class.IsArray() && b.best(value).IsA(class.Component) && b.trusts(mach.OtherClass) {
			b.guard(ir.Test{Cond: ir.Eq, X: b.ShapeOf(array), Y: b.Shape(class)}, mach.OtherClass)
		}
		b.guard(storable, mach.Rare)
	}
	b.store(mem, b.aliasOf(mem), heap.ArrayBase, array, index, value)
}
