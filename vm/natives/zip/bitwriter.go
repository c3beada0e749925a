package zip

import "encoding/binary"

// bitWriter holds output until the caller has room for it. It packs the lowest bit first.
type bitWriter struct {
	bytes []byte
	sent  int // how many of bytes have been read
	bits  uint64
	count uint // of bits: under 32, and under 8 after a read
}

func (w *bitWriter) reset() { *w = bitWriter{bytes: w.bytes[:0]} }

// write adds the lowest n bits of value, at most 32.
func (w *bitWriter) write(value int, n uint) {
	w.bits |= uint64(value) & (1<<(n%64) - 1) << (w.count % 64)
	if w.count += n; w.count >= 32 {
		w.bytes = binary.LittleEndian.AppendUint32(w.bytes, uint32(w.bits))
		w.bits, w.count = w.bits>>32, w.count-32
	}
}

func (w *bitWriter) settleWholeBytes() {
	for ; w.count >= 8; w.count -= 8 {
		w.bytes, w.bits = append(w.bytes, byte(w.bits)), w.bits>>8
	}
}

// align pads the last byte with zeros.
func (w *bitWriter) align() {
	w.write(0, -w.count%8)
	w.settleWholeBytes()
}

func (w *bitWriter) writeBytes(data []byte) {
	w.align()
	w.bytes = append(w.bytes, data...)
}

func (w *bitWriter) startBlock(kind int, last bool) {
	if kind <<= 1; last {
		kind |= 1
	}
	w.write(kind, 3)
}

// writeStored writes one stored block of all the parts.
func (w *bitWriter) writeStored(last bool, parts ...[]byte) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	w.startBlock(storedBlock, last)
	w.align()
	w.write(size, 16)
	w.write(^size, 16)
	for _, part := range parts {
		w.writeBytes(part)
	}
}

// storedOverhead is how many bytes would come before the data of a stored block that started now.
func (w *bitWriter) storedOverhead() int { return int(w.count+3+7)/8 + 4 }

// read moves whole bytes out.
func (w *bitWriter) read(to []byte) int {
	w.settleWholeBytes()
	n := copy(to, w.bytes[w.sent:])
	if w.sent += n; w.empty() {
		w.bytes, w.sent = w.bytes[:0], 0
	}
	return n
}

func (w *bitWriter) empty() bool { return w.sent == len(w.bytes) }
