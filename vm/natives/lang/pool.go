package lang

import (
	"slices"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

const poolClass = "jdk/internal/reflect/ConstantPool"

// constantReader finishes a native with something from a valid entry of a pool.
type constantReader func(c *rt.Call, pool *rt.Pool, index int) error

// bindConstantPool binds what the annotation parser reads, and some libraries too. The pool's token is its class's mirror.
func bindConstantPool(table *bind.Table) {
	table.Natives("java/lang/Class", bind.Methods{"getConstantPool": Initializing(ofClassFile(func(c *rt.Call, _ *rt.Class) error {
		pool := c.New(c.BootClass(poolClass))
		pool.SetRef("constantPoolOop", c.Ref(0))
		return c.ReturnRef(pool.Self)
	}), poolClass)})
	bits := func(c *rt.Call, pool *rt.Pool, index int) error {
		return c.Return(rt.Value(pool.File.Pool.Bits(index)))
	}
	methods := []classfile.Tag{classfile.TagMethodref, classfile.TagInterfaceMethodref}
	members := append([]classfile.Tag{classfile.TagFieldref}, methods...)
	table.Natives(poolClass, bind.Methods{
		"getSize0": func(c *rt.Call) error { return c.ReturnInt(int32(c.Class(1).File.Pool.Len())) },
		"getTagAt0": readConstant(func(c *rt.Call, pool *rt.Pool, index int) error {
			return c.ReturnInt(int32(pool.File.Pool.Tag(index)))
		}),
		"getIntAt0":    readConstant(bits, classfile.TagInteger),
		"getLongAt0":   readConstant(bits, classfile.TagLong),
		"getFloatAt0":  readConstant(bits, classfile.TagFloat),
		"getDoubleAt0": readConstant(bits, classfile.TagDouble),
		"getUTF8At0": readConstant(func(c *rt.Call, pool *rt.Pool, index int) error {
			return c.ReturnRef(c.NewUTFString(pool.File.Pool.Utf8(index)))
		}, classfile.TagUtf8),
		"getStringAt0": readConstant(func(c *rt.Call, pool *rt.Pool, index int) error {
			return c.ReturnRef(c.Literal(pool.File.Pool.Text(index)))
		}, classfile.TagString),

		"getClassAt0":          readConstant(classAt, classfile.TagClass),
		"getClassAtIfLoaded0":  readConstant(ifLoaded(classAt), classfile.TagClass),
		"getFieldAt0":          readConstant(fieldAt, classfile.TagFieldref),
		"getFieldAtIfLoaded0":  readConstant(ifLoaded(fieldAt), classfile.TagFieldref),
		"getMethodAt0":         readConstant(methodAt, methods...),
		"getMethodAtIfLoaded0": readConstant(ifLoaded(methodAt), methods...),

		"getClassRefIndexAt0": readConstant(func(c *rt.Call, pool *rt.Pool, index int) error {
			class, _, _ := pool.File.Pool.Ref(index)
			return c.ReturnInt(int32(class))
		}, members...),
		"getNameAndTypeRefIndexAt0": readConstant(func(c *rt.Call, pool *rt.Pool, index int) error {
			return c.ReturnInt(int32(pool.File.Pool.NameAndTypeIndex(index)))
		}, append(members, classfile.TagInvokeDynamic)...),
		"getMemberRefInfoAt0": readConstant(func(c *rt.Call, pool *rt.Pool, index int) error {
			class, name, descriptor := pool.File.Pool.Ref(index)
			return returnUTFStrings(c, pool.File.Pool.Text(class), name, descriptor)
		}, members...),
		"getNameAndTypeRefInfoAt0": readConstant(func(c *rt.Call, pool *rt.Pool, index int) error {
			name, descriptor := pool.File.Pool.NameAndType(index)
			return returnUTFStrings(c, name, descriptor)
		}, classfile.TagNameAndType),
	})
}

// readConstant makes a native that accepts entries with certain tags, or with any if none is given.
func readConstant(read constantReader, tags ...classfile.Tag) rt.Native {
	return func(c *rt.Call) error {
		pool, index := c.Class(1).Pool, int(c.Int(2))
		if index <= 0 || index >= pool.File.Pool.Len() {
			return rt.Throw(rt.IllegalArgumentException, "Constant pool index out of bounds")
		}
		if tags != nil && !slices.Contains(tags, pool.File.Pool.Tag(index)) {
			return wrongConstantType()
		}
		return read(c, pool, index)
	}
}

// ifLoaded gives null for a class, or a member of one, that the pool's loader has not been asked for.
func ifLoaded(read constantReader) constantReader {
	return func(c *rt.Call, pool *rt.Pool, index int) error {
		class := index
		if pool.File.Pool.Tag(index) != classfile.TagClass {
			class, _, _ = pool.File.Pool.Ref(index)
		}
		if pool.Resolved(class) == nil && c.FindLoaded(pool.Class.Loader, pool.File.Pool.Text(class)) == nil {
			return c.ReturnRef(0)
		}
		return read(c, pool, index)
	}
}

func returnUTFStrings(c *rt.Call, texts ...string) error {
	strings := make([]heap.Ref, len(texts))
	for i, text := range texts {
		strings[i] = c.NewUTFString(text)
	}
	return c.ReturnRef(c.NewArrayOf(c.Known.String, strings))
}

func classAt(c *rt.Call, pool *rt.Pool, index int) error {
	class, err := c.Thread.ResolveClass(pool, index)
	if err != nil {
		return err
	}
	return c.ReturnClass(class)
}

func fieldAt(c *rt.Call, pool *rt.Pool, index int) error {
	classIndex, name, descriptor := pool.File.Pool.Ref(index)
	class, err := c.Thread.ResolveClass(pool, classIndex)
	if err != nil {
		return err
	}
	field := class.LookupField(name, descriptor)
	if field == nil {
		return rt.Throw("java/lang/RuntimeException", "Unable to look up field in target class")
	}
	return reflectOne(c, fieldClass, field, loadFieldType, describeField)
}

func methodAt(c *rt.Call, pool *rt.Pool, index int) error {
	classIndex, name, descriptor := pool.File.Pool.Ref(index)
	class, err := c.Thread.ResolveClass(pool, classIndex)
	if err != nil {
		return err
	}
	method, reflected := class.LookupMethod(name, descriptor), methodClass
	if method == nil {
		return rt.Throw("java/lang/RuntimeException", "Unable to look up method in target class")
	}
	if name == "<init>" {
		reflected = constructorClass
	}
	return reflectOne(c, reflected, method, loadExecutableTypes, describeExecutable)
}

// reflectOne is reflectAll for a single member.
func reflectOne[M any](c *rt.Call, className string, member M, load func(*rt.Call, M) error, fill func(*rt.Call, rt.Object, M)) error {
	class := c.BootClass(className)
	if err := c.Thread.Initialize(class); err != nil {
		return err
	}
	if err := load(c, member); err != nil {
		return err
	}
	object := c.New(class)
	fill(c, object, member)
	return c.ReturnRef(object.Self)
}
