package expr

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	bc "jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// variable is a local of the frame, a value that the scope names, or one that the expression declares.
type variable struct {
	*typ
	name string
	// An outside variable is passed in: from a slot of the frame, or by name if slot is -1.
	outside bool
	slot    int
}

// assembler writes a class with one method: the expression, or one of its
// lambdas. A variable that the method uses without declaring it becomes an
// argument of the first, and a field of the second.
type assembler struct {
	*checker
	isLambda bool
	pool     [][]byte
	links    map[int]*rt.Entry
	code     []byte

	locals   []*variable       // the parameters first
	uses     map[int]*variable // by the offset of each slot number, which is known only at the end
	captured []*variable
	fields   []*variable // what a lambda captures, or else the outside variables that are assigned
	fieldRef []int
}

func (c *checker) newAssembler() *assembler {
	return &assembler{checker: c, links: map[int]*rt.Entry{}, uses: map[int]*variable{}}
}

func words(values ...int) (out []byte) {
	for _, value := range values {
		out = binary.BigEndian.AppendUint16(out, uint16(value))
	}
	return out
}

func (a *assembler) entry(tag classfile.Tag, contents ...byte) int {
	a.pool = append(a.pool, append([]byte{byte(tag)}, contents...))
	return len(a.pool)
}

func (a *assembler) utf(text string) int {
	return a.entry(classfile.TagUtf8, append(words(len(text)), text...)...)
}

func (a *assembler) classRef(name string) int {
	return a.entry(classfile.TagClass, words(a.utf(name))...)
}

func (a *assembler) memberRef(tag classfile.Tag, class, name, descriptor string) int {
	return a.entry(tag, words(a.classRef(class), a.entry(classfile.TagNameAndType, words(a.utf(name), a.utf(descriptor))...))...)
}

func (a *assembler) op(ops ...bc.Op) {
	for _, op := range ops {
		a.code = append(a.code, byte(op))
	}
}

func (a *assembler) indexed(op bc.Op, index int) {
	a.code = append(append(a.code, byte(op)), words(index)...)
}

func (a *assembler) linked(op bc.Op, index int, link rt.Entry) {
	a.links[index] = &link
	a.indexed(op, index)
}

func (a *assembler) withClass(op bc.Op, c *rt.Class) {
	a.linked(op, a.classRef(c.Name), rt.Entry{Class: c})
}

func (a *assembler) withField(op bc.Op, f *rt.Field) {
	a.linked(op, a.memberRef(classfile.TagFieldref, f.Class.Name, f.Name, f.Descriptor), rt.Entry{Class: f.Class, Field: f})
}

// invoke calls a method. The machine picks the kind of dispatch from the method itself, unless it is special.
func (a *assembler) invoke(method *rt.Method, special bool) {
	op := bc.Invokevirtual
	if method.IsStatic() {
		op = bc.Invokestatic
	} else if special {
		op = bc.Invokespecial
	}
	a.calls = true
	a.linked(op, a.memberRef(classfile.TagMethodref, method.Class.Name, method.Name, method.Descriptor), rt.Entry{Class: method.Class, Method: method})
}

func (a *assembler) invokeKnown(class, name, descriptor string) {
	a.invoke(a.m.BootClass(class).DeclaredMethod(name, descriptor), name == "<init>")
}

// refuseNull pops a reference, and throws if it is null.
func (a *assembler) refuseNull() {
	a.invokeKnown("java/lang/Object", "getClass", "()Ljava/lang/Class;")
	a.op(bc.Pop)
}

// typed returns the member of a family of instructions, in the order int, long, float, double, reference.
func typed(first bc.Op, t *typ) bc.Op {
	return first + bc.Op(max(0, strings.IndexByte("IJFDL", t.letter())))
}

// element returns the load or store for a component type.
func element(first bc.Op, t *typ) bc.Op {
	return first + bc.Op(strings.IndexByte("IJFDLBCS", strings.ReplaceAll(string(t.letter()), "Z", "B")[0]))
}

func (a *assembler) number(letter byte, bits rt.Value) {
	switch letter {
	case 'J', 'D':
		tag := map[byte]classfile.Tag{'J': classfile.TagLong, 'D': classfile.TagDouble}[letter]
		a.indexed(bc.Ldc2W, a.entry(tag, binary.BigEndian.AppendUint64(nil, uint64(bits))...))
		a.pool = append(a.pool, nil)
	case 'F':
		a.indexed(bc.LdcW, a.entry(classfile.TagFloat, binary.BigEndian.AppendUint32(nil, uint32(bits))...))
	default:
		a.indexed(bc.LdcW, a.entry(classfile.TagInteger, binary.BigEndian.AppendUint32(nil, uint32(bits))...))
	}
}

func (a *assembler) int(n int) { a.number('I', rt.Int(int32(n))) }

func (a *assembler) string(modified string) {
	a.indexed(bc.LdcW, a.entry(classfile.TagString, words(a.utf(modified))...))
}

// jump writes a forward branch, and returns the function that makes it lead to the end of the code.
func (a *assembler) jump(op bc.Op) (land func()) {
	from := len(a.code)
	a.indexed(op, 0)
	return func() { copy(a.code[from+1:], words(len(a.code)-from)) }
}

// choose runs otherwise if the branch is taken, and else then.
func (a *assembler) choose(branch bc.Op, then, otherwise func(*assembler)) {
	skipThen := a.jump(branch)
	then(a)
	skipOtherwise := a.jump(bc.Goto)
	skipThen()
	otherwise(a)
	skipOtherwise()
}

// truth pushes whether a branch is taken.
func (a *assembler) truth(branch bc.Op) { a.choose(branch, ops(bc.Iconst0), ops(bc.Iconst1)) }

func ops(list ...bc.Op) func(*assembler) { return func(a *assembler) { a.op(list...) } }

// duplicate copies a value from the top of the stack to below that many more slots.
func (a *assembler) duplicate(t *typ, below int) { a.op(bc.Dup + bc.Op(3*(t.slots()-1)+below)) }

func (a *assembler) discard(t *typ) {
	if t.slots() > 0 {
		a.op(bc.Pop + bc.Op(t.slots()-1))
	}
}

func (a *assembler) exit(t *typ) {
	if t.letter() == 'V' {
		a.op(bc.Return)
	} else {
		a.op(typed(bc.Ireturn, t))
	}
}

func (a *assembler) local(first bc.Op, v *variable) {
	a.op(bc.Wide)
	a.indexed(typed(first, v.typ), 0)
	a.uses[len(a.code)-2] = v
}

func (a *assembler) load(v *variable) {
	switch {
	case slices.Contains(a.locals, v):
	case a.isLambda:
		a.op(bc.Aload0)
		a.ownField(bc.Getfield, v)
		return
	case !v.outside:
		fail(span{}, "%s has no value here", v.name)
	case !slices.Contains(a.captured, v):
		a.captured = append(a.captured, v)
	}
	a.local(bc.Iload, v)
}

// store declares a variable if need be. An outside one is also put in a static field, for Run to copy back.
func (a *assembler) store(v *variable) {
	if v.outside {
		a.duplicate(v.typ, 0)
		a.ownField(bc.Putstatic, v)
		if !slices.Contains(a.captured, v) {
			a.captured = append(a.captured, v)
		}
	} else if !slices.Contains(a.locals, v) {
		a.locals = append(a.locals, v)
	}
	a.local(bc.Istore, v)
}

func (a *assembler) ownField(op bc.Op, v *variable) {
	i := slices.Index(a.fields, v)
	if i < 0 {
		i, a.fields = len(a.fields), append(a.fields, v)
		a.fieldRef = append(a.fieldRef, a.memberRef(classfile.TagFieldref, a.className(), a.fieldName(i), v.descriptor()))
	}
	a.indexed(op, a.fieldRef[i])
}

func (a *assembler) className() string {
	if a.isLambda {
		return "Expression$$Lambda"
	}
	return "Expression"
}

func (a *assembler) fieldName(i int) string { return a.fields[i].name + "$" + strconv.Itoa(i) }

// layOut gives each variable its slot. It returns their number, and code that
// clears those after the first few, since a pattern's may be read unassigned.
func (a *assembler) layOut(parameters int) (slots int, prologue []byte) {
	slotOf := map[*variable]int{}
	for i, v := range slices.Concat(a.captured, a.locals) {
		if slotOf[v] = slots; i >= parameters {
			zero := []bc.Op{bc.Iconst0, bc.Lconst0, bc.Fconst0, bc.Dconst0, bc.AconstNull}[typed(0, v.typ)]
			prologue = append(append(prologue, byte(zero), byte(bc.Wide), byte(typed(bc.Istore, v.typ))), words(slots)...)
		}
		slots += v.slots()
	}
	for at, v := range a.uses {
		copy(a.code[at:], words(slotOf[v]))
	}
	return slots, prologue
}

// define makes the class, with its method under each of some descriptors.
func (a *assembler) define(iface *rt.Class, name string, parameters int, descriptors ...string) *rt.Class {
	flags := classfile.Public | classfile.Static
	if a.isLambda {
		flags = classfile.Public
	}
	maxLocals, prologue := a.layOut(parameters)
	code := append(prologue, a.code...)
	if len(code) > math.MaxInt16 || len(a.pool) > math.MaxInt16 {
		fail(span{}, "the expression is too large")
	}
	fields := words(len(a.fields))
	for i, v := range a.fields {
		fields = append(fields, words(int(flags), a.utf(a.fieldName(i)), a.utf(v.descriptor()), 0)...)
	}
	this := a.classRef(a.className())
	sized := func(data []byte) []byte {
		return append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...)
	}
	file := func(maxStack int) []byte {
		methods, body := words(len(descriptors)), sized(slices.Concat(words(maxStack, maxLocals), sized(code), words(0, 0)))
		for _, descriptor := range descriptors {
			methods = slices.Concat(methods, words(int(flags), a.utf(name), a.utf(descriptor), 1, a.utf("Code")), body)
		}
		return slices.Concat(words(0xCAFE, 0xBABE, 0, classfile.Java17, len(a.pool)+1), slices.Concat(a.pool...),
			words(int(classfile.Public|classfile.Final|classfile.Synthetic), this, 0, 0), fields, methods, words(0))
	}
	data := file(deepestStack(file(math.MaxInt16)))
	class, err := a.m.DefineTrusted(rt.TrustedClass{Data: data, Loader: a.loader, Interface: iface, Links: a.links})
	if err != nil {
		fail(span{}, "%v", err)
	}
	for i, index := range a.fieldRef {
		class.Pool.Settle(index, &rt.Entry{Class: class, Field: class.Fields[i]})
	}
	return class
}

// deepestStack measures the operand stack of a class's first method.
func deepestStack(data []byte) (deepest int) {
	file, err := classfile.Parse(data)
	var body *bc.Body
	if err == nil {
		body, err = bc.Decode(file, &file.Methods[0])
	}
	if err != nil {
		panic(err)
	}
	for _, in := range body.Instrs {
		if in.Depth != bc.Unreachable {
			deepest = max(deepest, int(in.Depth))
		}
	}
	return deepest
}
