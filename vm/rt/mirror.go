package rt

import (
	"math/bits"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
)

// Mirrored returns the class that a java.lang.Class object stands for, or nil for null.
func (m *Machine) Mirrored(mirror heap.Ref) *Class {
	if mirror == 0 {
		return nil
	}
	return m.ClassOfShape(heap.Shape(*m.Heap.U32(mirror.Addr() + m.Known.MirrorClass)))
}

// makeMirror makes the java.lang.Class object of c.
func (m *Machine) makeMirror(c *Class) {
	c.Mirror = m.Heap.NewPinned(m.Known.Class.Shape)
	*m.Heap.U32(heap.Addr(c.Shape) + ShapeMirror) = uint32(c.Mirror)
	if c.life != nil {
		m.Heap.Join(c.life.group, c.Shape, c.Mirror)
	}
	mirror := m.Object(c.Mirror)
	mirror.SetInt(injectedShape, int32(c.Shape))
	mirror.SetRef("classLoader", m.Heap.Get(c.Loader.Object))
	mirror.SetRef("module", m.Heap.Get(c.Module.Object))
	if c.IsArray() {
		mirror.SetRef("componentType", c.Component.Mirror)
	}
	if m.Known.Class.FieldNamed("modifiers") != nil { // natives before JDK 25
		mirror.SetInt("modifiers", int32(c.Modifiers()))
		mirror.Set("primitive", Bool(c.IsPrimitive()))
	}
}

// Modifiers is what Class.getModifiers returns.
func (c *Class) Modifiers() classfile.Flags {
	if c.IsArray() {
		return c.Element().Modifiers()&(classfile.Public|classfile.Private|classfile.Protected) | classfile.Abstract | classfile.Final
	}
	if !c.hasModifiers {
		c.modifiers, c.hasModifiers = c.Flags, true
		if inner, ok := c.InnerClassEntry(); ok {
			c.modifiers = inner.Flags
		}
	}
	return c.modifiers &^ classfile.Super & 0x7fff
}

// InnerClassEntry returns what c's InnerClasses attribute says of c itself.
func (c *Class) InnerClassEntry() (classfile.InnerClass, bool) {
	if c.File != nil {
		for _, inner := range c.File.InnerClasses() {
			if c.File.Pool.Text(inner.Inner) == c.File.Name {
				return inner, true
			}
		}
	}
	return classfile.InnerClass{}, false
}

// PrimitiveTypes lists the descriptor letters of the primitive types and void.
const PrimitiveTypes = "ZBCSIJFDV"

func (m *Machine) makePrimitives() {
	for _, typ := range []byte(PrimitiveTypes) {
		c := &Class{Name: classfile.JavaType(string(typ)), Type: typ, Loader: m.Boot, Module: m.Known.Object.Module}
		m.primitives[typ] = m.completeSynthetic(c, classfile.Public)
	}
}

// Primitive returns the primitive type, or void, of a descriptor letter.
func (m *Machine) Primitive(typ byte) *Class { return m.primitives[typ] }

// MaxDimensions is the JVMS's limit on an array type.
const MaxDimensions = 255

// ArrayOf returns the array type with the given component.
func (m *Machine) ArrayOf(component *Class) *Class {
	if component.array != nil {
		return component.array
	}
	c := &Class{
		Name: "[" + component.Descriptor(), Type: '[', Component: component, Loader: component.Loader, Module: component.Module,
		Super: m.Known.Object, Interfaces: []*Class{m.Known.Cloneable, m.Known.Serializable}, vtable: m.Known.Object.vtable,
		layout: heap.Layout{Kind: heap.RefArray, Shift: bits.TrailingZeros(uint(SizeOfType(component.Type)))},
	}
	if component.IsPrimitive() {
		c.layout.Kind = heap.PrimitiveArray
	}
	component.array = m.completeSynthetic(c, component.Flags&classfile.Public)
	return c
}

// completeSynthetic finishes a class that has no class file.
func (m *Machine) completeSynthetic(c *Class, access classfile.Flags) *Class {
	c.Flags, c.State = access|classfile.Final|classfile.Abstract, Initialized
	m.register(c)
	c.collectInterfaces()
	m.makeShape(c)
	m.makeMirror(c)
	return c
}

func (m *Machine) register(c *Class) {
	c.ID = int32(len(m.Classes))
	m.Classes = append(m.Classes, c)
	if c.IsArray() {
		m.enlist(c, c.Component.life)
	} else if !c.untied {
		m.enlist(c, c.Loader.life)
	}
}
