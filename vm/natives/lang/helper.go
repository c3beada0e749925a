package lang

import (
	"jdbg/vm/classfile"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// bindHelper binds the steps of the helper's loading, linking and initialising sequences.
func bindHelper(table *bind.Table) {
	table.Natives(rt.HelperName, bind.Methods{
		"initiated": initiated,
		"resolveClass": func(c *rt.Call) (err error) {
			if pool := c.Pools[c.Int(0)]; pool != nil { // else a redefinition has dropped it
				_, err = c.Thread.ResolveClass(pool, int(c.Int(1)))
			}
			return err
		},
		"defineTransformed": defineTransformed,
		"protectionDomain":  protectionDomain,
		"complete":          completeDefinition,
		"endDefinition":     func(c *rt.Call) error { c.Thread.EndDefinition(); return nil },

		"ensureLinked":         func(c *rt.Call) error { return c.Thread.Link(c.Class(0)) },
		"ensureInitialized":    func(c *rt.Call) error { return c.Thread.Initialize(c.Class(0)) },
		"initializeSupertypes": func(c *rt.Call) error { return c.Thread.InitializeSupertypes(c.Class(0)) },
		"beginInitialization": func(c *rt.Call) error {
			begun, err := c.Thread.BeginInitialization(c.Class(0))
			if err != nil {
				return err
			}
			return c.ReturnBool(begun)
		},
		"runInitializer": func(c *rt.Call) error {
			if initializer := c.Class(0).Initializer(); initializer != nil {
				return c.Become(initializer)
			}
			return nil
		},
		"endInitialization": func(c *rt.Call) error { c.Thread.EndInitialization(c.Class(0), c.Ref(1)); return nil },
		"detailMessage":     func(c *rt.Call) error { return c.ReturnRef(c.Fields(0).Ref("detailMessage")) },

		"linked": linked,
		"linkFailed": func(c *rt.Call) error {
			if pool := c.Pools[c.Int(0)]; pool != nil {
				c.SettleFailure(pool, int(c.Int(1)), c.Ref(2))
			}
			return nil
		},

		"describeIndex": func(c *rt.Call) error { return c.ReturnRef(c.DescribeIndex(c.Int(0), c.Int(1))) },
		"describeCast":  func(c *rt.Call) error { return c.ReturnRef(c.Thread.DescribeBadCast(c.ClassOf(c.Ref(0)), c.Class(1))) },

		"allocate":      func(c *rt.Call) error { return allocateInstance(c, c.Class(0)) },
		"allocatePlain": func(c *rt.Call) error { return c.ReturnRefOr(c.Thread.Allocate(c.Class(0).Shape)) },
		"call": func(c *rt.Call) error {
			method := c.Methods[c.Int(0)]
			args, err := unboxArguments(c, method, c.Ref(1), c.Ref(2))
			if err == nil && !method.IsStatic() { // here, so that reflection wraps a failure
				method, err = c.Select(c.ClassOf(c.Ref(1)), method)
			}
			if err != nil {
				return err
			}
			return c.Become(method, args...)
		},
	})
}

func initiated(c *rt.Call) error {
	name, loaded := internalName(c, 1), c.Class(2)
	if loaded == nil || loaded.IsPrimitive() || loaded.Name != name {
		return c.ReturnBool(false)
	}
	if err := c.Thread.Initiated(c.LoaderOf(c.Ref(0)), name, loaded); err != nil {
		return err
	}
	return c.ReturnBool(true)
}

func linked(c *rt.Call) error {
	pool := c.Pools[c.Int(0)]
	var method *rt.Method
	if c.Ref(2) != 0 {
		c.LoadInvokeOffsets()
		method = c.MemberMethod(c.Ref(2))
	}
	if entry := c.LinkedEntry(pool, method, c.Ref(3)); pool.Settle(int(c.Int(1)), entry) != entry {
		c.Heap.Set(entry.Object, 0)
	}
	return nil
}

// allocateInstance finishes a native by returning an unconstructed instance.
func allocateInstance(c *rt.Call, class *rt.Class) error {
	if class.IsPrimitive() {
		return rt.Throw("java/lang/InstantiationException", "")
	}
	if class.Flags.Has(classfile.Abstract | classfile.Interface) {
		return rt.Throw("java/lang/InstantiationException", "%v", class)
	}
	if class == c.Known.Class {
		return rt.Throw("java/lang/IllegalAccessException", "%v", class)
	}
	if err := c.Thread.Initialize(class); err != nil {
		return err
	}
	if class.Finalizable {
		return c.BecomeHelper("newFinalizable", rt.Ref(class.Mirror))
	}
	return c.ReturnRefOr(c.Thread.Allocate(class.Shape))
}
