package heap

// Freeze stops collections, so that every Ref stays valid, until Thaw. Once
// limit more bytes are in use, MakeRoom panics with ErrFrozen.
func (h *Heap) Freeze(limit int64) { h.frozenLimit = h.Used() + limit }

// Thaw undoes Freeze.
func (h *Heap) Thaw() { h.frozenLimit = 0 }

// ErrFrozen is the panic of a frozen heap that has reached its limit.
const ErrFrozen = Exhausted("a frozen heap")

func (h *Heap) makeRoomFrozen(size Addr) bool {
	if h.Used()+int64(size) > h.frozenLimit {
		panic(ErrFrozen)
	}
	return true
}

// Watermark is how far allocation has come. It means nothing after a collection.
type Watermark struct{ eden, old Addr }

// Watermark returns the current one.
func (h *Heap) Watermark() Watermark { return Watermark{*h.Word(EdenTop), h.old.top} }

// Between reports whether an address is in an object that was allocated between two watermarks.
func Between(a Addr, from, to Watermark) bool {
	return from.eden <= a && a < to.eden || from.old <= a && a < to.old
}
