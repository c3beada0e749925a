package lang

import (
	"iter"
	"strings"

	"jdbg/vm/classfile"
	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// A StackWalker asks for frames in batches, from Java code that runs above the
// native callStackWalk. The walk's whole state is that native's arguments: its
// address is the walk's anchor, and its count of frames to skip is the cursor.

// The bits of a walk's mode.
const (
	walkClassesOnly = 0x2
	walkToCaller    = 0x4
	walkHidden      = 0x20
	walkLocals      = 0x100
)

// Arguments of callStackWalk. The last three are always the buffer's size, its first free index and the buffer.
const (
	walkMode = 1 + iota
	walkCursor
	walkScope
	walkContinuation
)

func bindStackWalker(table *bind.Table) {
	table.Natives("java/lang/StackStreamFactory", bind.Methods{"checkStackWalkModes": func(c *rt.Call) error {
		factory := c.Code.Method.Class
		return c.ReturnBool(c.Static(factory, "SHOW_HIDDEN_FRAMES") == walkHidden && c.Static(factory, "FILL_LIVE_STACK_FRAMES") == walkLocals)
	}})
	table.Natives("java/lang/StackStreamFactory$AbstractStackWalker", bind.Methods{
		"callStackWalk": callStackWalk,
		"fetchStackFrames": func(c *rt.Call) error {
			filled, err := fillBatch(c, c.Thread.CallAt(heap.Addr(c.Long(2))))
			if err != nil {
				return err
			}
			if c.Release.CountsWalkedFrames {
				return c.ReturnInt(filled)
			}
			return c.ReturnInt(c.Int(c.ArgCount()-2) + filled)
		},
		"setContinuation": func(c *rt.Call) error {
			walk := c.Thread.CallAt(heap.Addr(c.Long(1)))
			walk.SetArg(walkContinuation, c.Arg(3))
			walk.SetArg(walkCursor, 0)
			return nil
		},
	})
	walked := func(c *rt.Call, info int) rt.Location {
		return c.Unpack(c.Fields(info).Get(rt.InjectedLocation).Long())
	}
	table.Natives("java/lang/StackTraceElement", bind.Methods{"initStackTraceElement": func(c *rt.Call) error {
		DescribeFrame(c, c.Fields(0), walked(c, 1))
		return nil
	}})
	table.Natives("java/lang/StackFrameInfo", bind.Methods{"expandStackFrameInfo": func(c *rt.Call) error {
		info, method := c.Fields(0), walked(c, 0).Code.Method
		if info.SetRef("name", c.Literal(method.Name)); info.Ref("type") == 0 {
			info.SetRef("type", c.NewUTFString(method.Descriptor))
		}
		return nil
	}})
}

func callStackWalk(c *rt.Call) error {
	if c.Int(walkMode)&walkLocals != 0 {
		return rt.Throw("java/lang/UnsupportedOperationException", "jdbg shows locals and operands to debuggers, not to a StackWalker")
	}
	skip, size, start := c.Arg(walkCursor), c.Arg(c.ArgCount()-3), c.Int(c.ArgCount()-2)
	filled, err := fillBatch(c, c)
	if err != nil {
		return err
	}
	if c.Release.CountsWalkedFrames {
		size = rt.Int(filled)
	}
	consume := c.Code.Method.Class.DeclaredMethod("doStackWalk", "(JIIII)Ljava/lang/Object;")
	return c.Become(consume, c.Arg(0), rt.Long(int64(c.FP())), 0, skip, size, rt.Int(start), rt.Int(start+filled))
}

// walkedActivations yields all that a walk covers: a frozen continuation, or the thread below the walker's own frames.
func walkedActivations(walk *rt.Call) iter.Seq[rt.Activation] {
	var scope heap.Ref
	if walk.Release.WalksContinuations {
		if scope = walk.Ref(walkScope); walk.Ref(walkContinuation) != 0 {
			return walk.FrozenActivations(walk.Ref(walkContinuation))
		}
	}
	return func(yield func(rt.Activation) bool) {
		inWalker := true
		for a := range walk.Thread.Activations {
			if a.FP > walk.FP() {
				continue
			}
			if class := a.Code.Method.Class.Name; inWalker && (class == "java/lang/StackWalker" || strings.HasPrefix(class, "java/lang/StackStreamFactory$")) {
				continue
			}
			inWalker = false
			if entered := walk.Thread.Entered(a); entered != 0 && walk.Object(entered).Ref("scope") == scope || !yield(a) {
				return
			}
		}
	}
}

// fillBatch puts a walk's next frames in the buffer that c was given, and counts them.
func fillBatch(c, walk *rt.Call) (filled int32, err error) {
	size, start, buffer := c.Int(c.ArgCount()-3), c.Int(c.ArgCount()-2), c.Ref(c.ArgCount()-1)
	if c.Release.CountsWalkedFrames {
		size -= start
	}
	mode, skip, seen := walk.Int(walkMode), walk.Int(walkCursor), int32(0)
	for a := range walkedActivations(walk) {
		if filled == size {
			break
		}
		method := a.Code.Method
		if seen++; seen <= skip || c.IsHelper(method.Class) || a.Code.Hidden && mode&(walkHidden|walkToCaller) != walkHidden {
			continue
		}
		if mode&walkToCaller != 0 && skip == 0 && filled == 0 && method.HasJDKAnnotation(callerSensitive) {
			return 0, rt.Throw("java/lang/UnsupportedOperationException",
				"StackWalker::getCallerClass called from @CallerSensitive '%s' method", rt.Signature(method.String(), method.Descriptor))
		}
		if index := int(start + filled); mode&walkClassesOnly != 0 && !c.Release.CountsWalkedFrames {
			c.Heap.SetElement(buffer, index, method.Class.Mirror)
		} else {
			describeWalked(c, c.Object(c.Refs(buffer)[index]), a.Location)
		}
		filled++
	}
	walk.SetArg(walkCursor, rt.Int(seen))
	return filled, nil
}

// describeWalked fills in a StackFrameInfo, or the ClassFrameInfo that is its superclass from JDK 25.
func describeWalked(c *rt.Call, info rt.Object, at rt.Location) {
	method := at.Code.Method
	hasMethod := info.Has("bci")
	if hasMethod {
		info.Set(rt.InjectedLocation, rt.Long(at.Packed()))
		info.SetInt("bci", int32(max(at.BCI(), 0)))
	}
	if !c.Release.CountsWalkedFrames {
		nameMethod(c.Object(info.Ref("memberName")), method.Class, method, false)
		return
	}
	flags := info.Int("flags") | int32(method.Flags&classfile.Native)
	if at.Code.Hidden {
		flags |= memberHidden
	}
	if method.HasJDKAnnotation(callerSensitive) {
		flags |= memberCallerSensitive
	}
	info.SetInt("flags", flags)
	holder := method.Class.Mirror
	if hasMethod {
		resolved := c.New(c.BootClass("java/lang/invoke/ResolvedMethodName"))
		resolved.SetRef("vmholder", holder)
		holder = resolved.Self
	}
	info.SetRef("classOrMemberName", holder)
}
