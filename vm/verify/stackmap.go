package verify

import (
	"fmt"
	"slices"
	"strings"
)

// stackMap is a frame that the StackMapTable declares. Frames share their locals where they can.
type stackMap struct {
	frame
	offset  int
	encoded []byte
}

// The first frame type of each form (JVMS 4.7.4).
const (
	oneItemFrame         = 64
	reservedFrame        = 128
	oneItemExtendedFrame = 247
	sameExtendedFrame    = 251 // below it are chops, above it appends
	fullFrame            = 255
)

const badSize = "StackMapTable format error: bad type array size"

type mapReader struct {
	*verifier
	data    []byte
	current frame
}

func (r *mapReader) malformed(what string) {
	r.unreadable = true

	r.failPlain(formatError, "StackMapTable format error: %s", what)
}

func (r *mapReader) u1() int {
	if len(r.data) == 0 {
		r.malformed("access beyond the end of attribute")
	}
	b := r.data[0]
	r.data = r.data[1:]
	return int(b)
}

func (r *mapReader) u2() int { return r.u1()<<8 | r.u1() }

func (v *verifier) readStackMaps() {
	r := mapReader{verifier: v, data: v.code.Attributes.Get("StackMapTable")}
	if len(r.data) == 0 {
		return
	}
	r.current = frame{locals: v.keep(v.frame.locals), thisUnfinished: v.frame.thisUnfinished}
	offset := -1
	for range r.u2() {
		start := r.data
		offset += r.readFrame() + 1
		v.maps = append(v.maps, stackMap{frame: r.current, offset: offset, encoded: start[:len(start)-len(r.data)]})
		if !v.startsAt(offset) {
			v.fail(fault{message: "StackMapTable error: bad offset", reason: "Invalid stackmap specification.", current: &v.maps[len(v.maps)-1]})
		}
	}
	if len(r.data) > 0 {
		r.malformed("wrong attribute size")
	}
}

// readFrame updates the current frame, and returns its offset delta.
func (r *mapReader) readFrame() int {
	f, form := &r.current, r.u1()
	f.stack = nil
	delta := form % oneItemFrame
	if form >= reservedFrame {
		delta = r.u2()
	}
	switch {
	case form < oneItemFrame || form == sameExtendedFrame:
	case form < reservedFrame || form == oneItemExtendedFrame:
		f.stack = r.readTypes(nil, 1, r.code.MaxStack)
	case form < oneItemExtendedFrame:
		r.malformed("reserved frame type")
	case form < sameExtendedFrame:
		r.chop(sameExtendedFrame - form)
	case form < fullFrame:
		f.locals = r.readTypes(r.keep(f.locals), form-sameExtendedFrame, r.code.MaxLocals)
	default:
		f.locals = r.readTypes(nil, r.u2(), r.code.MaxLocals)
		f.stack = r.readTypes(nil, r.u2(), r.code.MaxStack)
	}
	if form > oneItemExtendedFrame && form != sameExtendedFrame {
		f.thisUnfinished = slices.Contains(f.locals, uninitializedThis)
	}
	return delta
}

func (r *mapReader) chop(values int) {
	f := &r.current
	for range values {
		end := len(f.locals) - 1
		if end < 0 {
			r.failFormat(badSize)
		}
		if f.locals[end].isSecond() {
			end--
		}
		f.locals = f.locals[:end]
	}
}

func (r *mapReader) readTypes(slots []vtype, count, limit int) []vtype {
	slots = slices.Grow(slots, min(count, len(r.data)))
	for range count {
		slots = appendType(slots, r.readType())
	}
	if len(slots) > limit {
		r.failFormat(badSize)
	}
	return slots
}

func (r *mapReader) readType() vtype {
	t := vtype(r.u1())
	switch {
	case t == reference:
		if t = r.poolType(r.u2()); t == top {
			r.malformed("bad class index")
		}
	case t == uninitialized:
		if t = t.with(r.u2()); !r.isNew(t.payload()) {
			r.failFormat("StackMapTable format error: bad offset for Uninitialized")
		}
	case t > uninitialized:
		r.malformed("bad verification type")
	}
	return t
}

// spell writes a frame's entry in the table as HotSpot's details do. The entry is known to be well formed.
func (m *stackMap) spell() string {
	r := mapReader{data: m.encoded}
	form := r.u1()
	if form >= reservedFrame {
		r.u2()
	}
	switch {
	case form < oneItemFrame:
		return fmt.Sprintf("same_frame(@%d)", m.offset)
	case form < reservedFrame:
		return fmt.Sprintf("same_locals_1_stack_item_frame(@%d,%s)", m.offset, r.spellTypes(1))
	case form == oneItemExtendedFrame:
		return fmt.Sprintf("same_locals_1_stack_item_extended(@%d,%s)", m.offset, r.spellTypes(1))
	case form < sameExtendedFrame:
		return fmt.Sprintf("chop_frame(@%d,%d)", m.offset, sameExtendedFrame-form)
	case form == sameExtendedFrame:
		return fmt.Sprintf("same_frame_extended(@%d)", m.offset)
	case form < fullFrame:
		return fmt.Sprintf("append_frame(@%d,%s)", m.offset, r.spellTypes(form-sameExtendedFrame))
	default:
		return fmt.Sprintf("full_frame(@%d,{%s},{%s})", m.offset, r.spellTypes(r.u2()), r.spellTypes(r.u2()))
	}
}

func (r *mapReader) spellTypes(count int) string {
	names := make([]string, count)
	for i := range names {
		t := vtype(r.u1())
		names[i] = [...]string{"Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis", "Object", "Uninitialized"}[t]
		if t >= reference {
			names[i] += fmt.Sprintf("[#%d]", r.u2())
		}
	}
	return strings.Join(names, ",")
}
