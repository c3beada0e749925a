package lang

import (
	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// Attributes that the library decodes itself.
const (
	annotations     = "RuntimeVisibleAnnotations"
	typeAnnotations = "RuntimeVisibleTypeAnnotations"
)

const (
	fieldClass       = "java/lang/reflect/Field"
	methodClass      = "java/lang/reflect/Method"
	constructorClass = "java/lang/reflect/Constructor"
)

func bindReflection(table *bind.Table) {
	table.Natives("java/lang/Class", bind.Methods{
		"getDeclaredFields0":       declaredFields,
		"getDeclaredMethods0":      declaredExecutables(methodClass, func(m *rt.Method) bool { return m.Name[0] != '<' }),
		"getDeclaredConstructors0": declaredExecutables(constructorClass, func(m *rt.Method) bool { return m.Name == "<init>" }),
		"getRecordComponents0":     ofClassFile(recordComponents),
	})
	table.Natives(fieldClass, bind.Methods{"getTypeAnnotationBytes0": func(c *rt.Call) error {
		return c.ReturnRef(c.NewBytes(reflectedField(c, c.Ref(0)).Attributes.Get(typeAnnotations)))
	}})
	table.Natives("java/lang/reflect/Executable", bind.Methods{
		"getParameters0": parameters,
		"getTypeAnnotationBytes0": func(c *rt.Call) error {
			return c.ReturnRef(c.NewBytes(reflectedMethod(c, c.Ref(0)).Attributes.Get(typeAnnotations)))
		},
	})
}

func reflectedField(c *rt.Call, field heap.Ref) *rt.Field {
	return c.Mirrored(c.Object(field).Ref("clazz")).Fields[c.Object(field).Int("slot")]
}

// reflectedMethod returns the method of a Method or Constructor, whose slot is the method's ID.
func reflectedMethod(c *rt.Call, executable heap.Ref) *rt.Method {
	return c.Methods[c.Object(executable).Int("slot")]
}

// reflectAll finishes a native by returning an array of reflection objects, one for each member of the class in argument 0.
func reflectAll[M any](c *rt.Call, className string, members []M, load func(*rt.Call, M) error, fill func(*rt.Call, rt.Object, M)) error {
	class := c.BootClass(className)
	if err := c.Thread.Link(c.Class(0)); err != nil {
		return err
	}
	if err := c.Thread.Initialize(class); err != nil {
		return err
	}
	for _, member := range members {
		if err := load(c, member); err != nil {
			return err
		}
	}
	array := c.NewArray(class, len(members))
	for i, member := range members {
		object := c.New(class)
		fill(c, object, member)
		c.Heap.SetElement(array, i, object.Self)
	}
	return c.ReturnRef(array)
}

// loadTypes loads the classes in a field or method descriptor, as class sees them.
func loadTypes(c *rt.Call, class *rt.Class, descriptor string) error {
	why := rt.Cause{Reason: rt.ByReflection, For: class}
	if descriptor[0] == '(' {
		for param := range classfile.Params(descriptor) {
			if _, err := c.Thread.LoadType(class.Loader, param, why); err != nil {
				return err
			}
		}
		descriptor = classfile.Result(descriptor)
	}
	_, err := c.Thread.LoadType(class.Loader, descriptor, why)
	return err
}

func describeMember(c *rt.Call, object rt.Object, class *rt.Class, member *classfile.Member) {
	object.SetRef("clazz", class.Mirror)
	object.SetRef("signature", optionalString(c, member.Attributes.Signature()))
	object.SetRef("annotations", c.NewBytes(member.Attributes.Get(annotations)))
	if member.Name != "<init>" {
		object.SetRef("name", c.Literal(member.Name))
	}
	if member.Descriptor[0] != '(' {
		object.SetRef("type", c.FindLoadedType(class.Loader, member.Descriptor).Mirror)
	}
}

func declaredFields(c *rt.Call) error {
	class := c.Class(0)
	var fields []*rt.Field
	for _, f := range class.Fields {
		if !f.Injected && (!c.Bool(1) || f.Flags.Has(classfile.Public)) {
			fields = append(fields, f)
		}
	}
	return reflectAll(c, fieldClass, fields, loadFieldType, describeField)
}

func loadFieldType(c *rt.Call, f *rt.Field) error { return loadTypes(c, f.Class, f.Descriptor) }

func describeField(c *rt.Call, object rt.Object, f *rt.Field) {
	describeMember(c, object, f.Class, f.Member)
	object.SetInt("slot", int32(f.Index))
	object.SetInt("modifiers", int32(f.Flags))
	object.Set("trustedFinal", rt.Bool(f.IsTrustedFinal()))
}

func declaredExecutables(className string, wanted func(*rt.Method) bool) rt.Native {
	return func(c *rt.Call) error {
		var methods []*rt.Method
		for _, m := range c.Class(0).Methods {
			if wanted(m) && (!c.Bool(1) || m.Flags.Has(classfile.Public)) {
				methods = append(methods, m)
			}
		}
		return reflectAll(c, className, methods, loadExecutableTypes, describeExecutable)
	}
}

func loadExecutableTypes(c *rt.Call, m *rt.Method) error {
	if err := loadTypes(c, m.Class, m.Descriptor); err != nil {
		return err
	}
	_, err := thrownTypes(c, m)
	return err
}

func thrownTypes(c *rt.Call, m *rt.Method) ([]*rt.Class, error) {
	var types []*rt.Class
	for _, index := range m.Attributes.Exceptions() {
		class, err := c.Thread.LoadClass(m.Class.Loader, m.Class.File.Pool.Text(index), rt.Cause{Reason: rt.ByReflection, For: m.Class})
		if err != nil {
			return nil, err
		}
		types = append(types, class)
	}
	return types, nil
}

// describeExecutable fills in a Method or Constructor, whose types are all loaded.
func describeExecutable(c *rt.Call, object rt.Object, m *rt.Method) {
	describeMember(c, object, m.Class, m.Member)
	params, _ := c.Thread.ParameterTypes(m.Class, m.Descriptor, rt.Cause{})
	thrown, _ := thrownTypes(c, m)
	object.SetInt("slot", m.ID)
	object.SetInt("modifiers", int32(m.Flags))
	object.SetRef("parameterTypes", params)
	object.SetRef("exceptionTypes", Mirrors(c, thrown))
	object.SetRef("parameterAnnotations", c.NewBytes(m.Attributes.Get("RuntimeVisibleParameterAnnotations")))
	if m.Name != "<init>" {
		object.SetRef("returnType", c.FindLoadedType(m.Class.Loader, classfile.Result(m.Descriptor)).Mirror)
		object.SetRef("annotationDefault", c.NewBytes(m.Attributes.Get("AnnotationDefault")))
	}
}

func recordComponents(c *rt.Call, class *rt.Class) error {
	components, isRecord := class.File.RecordComponents()
	if !isRecord {
		return c.ReturnRef(0)
	}
	load := func(c *rt.Call, component classfile.Member) error { return loadTypes(c, class, component.Descriptor) }
	return reflectAll(c, "java/lang/reflect/RecordComponent", components, load, func(c *rt.Call, object rt.Object, component classfile.Member) {
		describeMember(c, object, class, &component)
		object.SetRef("typeAnnotations", c.NewBytes(component.Attributes.Get(typeAnnotations)))
		if accessor := class.DeclaredMethod(component.Name, "()"+component.Descriptor); accessor != nil {
			method := c.New(c.BootClass(methodClass))
			describeExecutable(c, method, accessor)
			object.SetRef("accessor", method.Self)
		}
	})
}

func parameters(c *rt.Call) error {
	method := reflectedMethod(c, c.Ref(0))
	declared, present := method.Attributes.Parameters()
	if !present {
		return c.ReturnRef(0)
	}
	class := c.BootClass("java/lang/reflect/Parameter")
	if err := c.Thread.Initialize(class); err != nil {
		return err
	}
	array := c.NewArray(class, len(declared))
	for i, p := range declared {
		pool := &method.Class.File.Pool
		parameter := c.New(class)
		if p.NameIndex != 0 {
			if pool.Tag(p.NameIndex) != classfile.TagUtf8 {
				return wrongConstantType()
			}
			parameter.SetRef("name", c.NewUTFString(pool.Utf8(p.NameIndex)))
		}
		parameter.SetInt("modifiers", int32(p.Flags))
		parameter.SetRef("executable", c.Ref(0))
		parameter.SetInt("index", int32(i))
		c.Heap.SetElement(array, i, parameter.Self)
	}
	return c.ReturnRef(array)
}

func wrongConstantType() error {
	return rt.Throw(rt.IllegalArgumentException, "Wrong type at constant pool index")
}
