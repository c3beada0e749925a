package classfile

import "encoding/binary"

// reader walks big-endian data. Reading past the end yields zeros and sets
// short, so callers test once, after a run of reads.
type reader struct {
	data  []byte
	pos   int
	short bool
}

func (r *reader) left() int { return len(r.data) - r.pos }

func (r *reader) exhaust() { r.pos, r.short = len(r.data), true }

func (r *reader) u1() int {
	if r.left() < 1 {
		r.exhaust()
		return 0
	}
	r.pos++
	return int(r.data[r.pos-1])
}

func (r *reader) u2() int {
	if r.left() < 2 {
		r.exhaust()
		return 0
	}
	r.pos += 2
	return be16(r.data[r.pos-2:])
}

func (r *reader) u4() int {
	if r.left() < 4 {
		r.exhaust()
		return 0
	}
	r.pos += 4
	return int(binary.BigEndian.Uint32(r.data[r.pos-4:]))
}

func (r *reader) bytes(n int) []byte {
	if r.left() < n {
		r.exhaust()
		return nil
	}
	r.pos += n
	return r.data[r.pos-n : r.pos : r.pos]
}

// count reads the length of a table whose entries take at least size bytes. A
// table that cannot fit counts as empty, so a small file never allocates much.
func (r *reader) count(size int) int {
	n := r.u2()
	if n*size > r.left() {
		r.exhaust()
		return 0
	}
	return n
}

// indexes reads a counted table of 16-bit values.
func (r *reader) indexes() []int {
	table := make([]int, r.count(2))
	for i := range table {
		table[i] = r.u2()
	}
	return table
}

func be16(b []byte) int { return int(binary.BigEndian.Uint16(b)) }
