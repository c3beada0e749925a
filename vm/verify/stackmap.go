package verify

import (
	"fmt"
	"slices"
	"strings"

	"jdbg/vm/classfile"
)

// stackMap is a frame that the StackMapTable declares. Frames share their locals where they can.
type stackMap struct {
	frame
	offset int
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
	badNew  bool // reported after the list of types, unless that turns out to be garbled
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
		offset += r.readFrame() + 1
		v.maps = append(v.maps, stackMap{frame: r.current, offset: offset})
		if !v.startsAt(offset) {
			v.fail(fault{message: "StackMapTable error: bad offset", reason: "Invalid stackmap specification.", current: &v.maps[len(v.maps)-1]})
		}
	}
	if len(r.data) > 0 && (len(v.maps) > 0 || !v.class.SkipsEmptyStackMaps) {
		r.malformed("wrong attribute size")
	}
}

// readForm reads the start of a frame: its type and its offset delta.
func (r *mapReader) readForm() (form, delta int) {
	if form = r.u1(); form < reservedFrame {
		return form, form % oneItemFrame
	}
	if delta = r.u2(); form < oneItemExtendedFrame {
		r.malformed("reserved frame type")
	}
	return form, delta
}

func (r *mapReader) readSort() vtype {
	t := vtype(r.u1())
	if t > uninitialized {
		r.malformed("bad verification type")
	}
	return t
}

// readFrame updates the current frame, and returns its offset delta.
func (r *mapReader) readFrame() int {
	f := &r.current
	f.stack = nil
	form, delta := r.readForm()
	switch {
	case form < oneItemFrame || form == sameExtendedFrame:
	case form < reservedFrame || form == oneItemExtendedFrame:
		f.stack = r.readTypes(nil, 1, r.code.MaxStack)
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
	if r.badNew {
		r.failFormat("StackMapTable format error: bad offset for Uninitialized")
	}
	return slots
}

func (r *mapReader) readType() vtype {
	t := r.readSort()
	switch t {
	case reference:
		if t = r.poolType(r.u2()); t == top {
			r.malformed("bad class index")
		}
	case uninitialized:
		if t = t.with(r.u2()); !r.isNew(t.payload()) {
			r.badNew = true
		}
	}
	return t
}

// writeStackMaps spells a table as HotSpot's details do.
func writeStackMaps(text *strings.Builder, table []byte) (err error) {
	defer classfile.Catch(&err)
	r, offset := mapReader{verifier: new(verifier), data: table}, -1
	for i := range r.u2() {
		if i == 0 {
			text.WriteString("  Stackmap Table:\n")
		}
		form, delta := r.readForm()
		offset += delta + 1
		fmt.Fprintf(text, "    %s\n", r.spellFrame(form, offset))
	}
	return nil
}

func (r *mapReader) spellFrame(form, offset int) string {
	switch {
	case form < oneItemFrame:
		return fmt.Sprintf("same_frame(@%d)", offset)
	case form < reservedFrame:
		return fmt.Sprintf("same_locals_1_stack_item_frame(@%d,%s)", offset, r.spellTypes(1))
	case form == oneItemExtendedFrame:
		return fmt.Sprintf("same_locals_1_stack_item_extended(@%d,%s)", offset, r.spellTypes(1))
	case form < sameExtendedFrame:
		return fmt.Sprintf("chop_frame(@%d,%d)", offset, sameExtendedFrame-form)
	case form == sameExtendedFrame:
		return fmt.Sprintf("same_frame_extended(@%d)", offset)
	case form < fullFrame:
		return fmt.Sprintf("append_frame(@%d,%s)", offset, r.spellTypes(form-sameExtendedFrame))
	default:
		return fmt.Sprintf("full_frame(@%d,{%s},{%s})", offset, r.spellTypes(r.u2()), r.spellTypes(r.u2()))
	}
}

func (r *mapReader) spellTypes(count int) string {
	names := make([]string, count)
	for i := range names {
		t := r.readSort()
		names[i] = [...]string{"Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis", "Object", "Uninitialized"}[t]
		if t >= reference {
			names[i] += fmt.Sprintf("[#%d]", r.u2())
		}
	}
	return strings.Join(names, ",")
}
