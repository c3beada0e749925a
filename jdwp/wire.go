package jdwp

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"

	"jdbg/debugger"
	"jdbg/vm/classfile"
)

// A packet starts with its length, its ID and its flags, then a command or an error code.
const (
	headerSize = 11
	replyFlag  = 0x80
	// maxPacket is the longest that a client may send: enough for a hot swap of a whole module.
	maxPacket = 64 << 20
	idSize    = 8
)

// errorCode is a failure that the protocol has a number for.
type errorCode uint16

const (
	errInvalidThread         errorCode = 10
	errInvalidThreadGroup    errorCode = 11
	errNotSuspended          errorCode = 13
	errInvalidObject         errorCode = 20
	errInvalidClass          errorCode = 21
	errClassNotPrepared      errorCode = 22
	errInvalidMethod         errorCode = 23
	errInvalidLocation       errorCode = 24
	errInvalidField          errorCode = 25
	errInvalidFrame          errorCode = 30
	errNoMoreFrames          errorCode = 31
	errOpaqueFrame           errorCode = 32
	errTypeMismatch          errorCode = 34
	errInvalidSlot           errorCode = 35
	errInvalidModule         errorCode = 42
	errInvalidClassFormat    errorCode = 60
	errAddMethod             errorCode = 63
	errFailsVerification     errorCode = 62
	errSchemaChange          errorCode = 64
	errHierarchyChange       errorCode = 66
	errUnsupportedVersion    errorCode = 68
	errNamesDontMatch        errorCode = 69
	errClassModifiersChange  errorCode = 70
	errMethodModifiersChange errorCode = 71
	errNotImplemented        errorCode = 99
	errAbsentInformation     errorCode = 101
	errInvalidEventType      errorCode = 102
	errIllegalArgument       errorCode = 103
	errOutOfMemory           errorCode = 110
	errInternal              errorCode = 113
	errInvalidTag            errorCode = 500
	errAlreadyInvoking       errorCode = 502
	errInvalidIndex          errorCode = 503
	errInvalidLength         errorCode = 504
	errInvalidString         errorCode = 506
	errInvalidClassLoader    errorCode = 507
	errInvalidArray          errorCode = 508
	errNativeMethod          errorCode = 511
	errInvalidCount          errorCode = 512
)

// fail ends the command with an error reply. Commands read and check all that
// they were given before they change anything, so one that fails has no effect.
func fail(code errorCode) { panic(code) }

func require(holds bool, otherwise errorCode) {
	if !holds {
		fail(otherwise)
	}
}

// check fails with the code for an error of the debugger's.
func check(err error) {
	if err == nil {
		return
	}
	for known, code := range map[error]errorCode{
		debugger.ErrCollected: errInvalidObject, debugger.ErrNotSuspended: errNotSuspended, debugger.ErrThreadEnded: errInvalidThread,
		debugger.ErrTypeMismatch: errTypeMismatch, debugger.ErrArgumentCount: errIllegalArgument, debugger.ErrNoCaller: errNoMoreFrames,
		debugger.ErrOpaqueFrame: errOpaqueFrame, debugger.ErrNoSuchSlot: errInvalidSlot, debugger.ErrHeapFull: errOutOfMemory,
	} {
		require(!errors.Is(err, known), code)
	}
	fail(errInternal)
}

// must is check for a result.
func must[T any](result T, err error) T {
	check(err)
	return result
}

// decoder reads the data of a packet, and fails if it runs out.
type decoder struct{ data []byte }

func (d *decoder) take(n int) []byte {
	require(n >= 0 && n <= len(d.data), errIllegalArgument)
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) byte() byte   { return d.take(1)[0] }
func (d *decoder) bool() bool   { return d.byte() != 0 }
func (d *decoder) int() int     { return int(int32(binary.BigEndian.Uint32(d.take(4)))) }
func (d *decoder) long() uint64 { return binary.BigEndian.Uint64(d.take(8)) }

// count reads the length of a list, which the rest of the packet must have room for.
func (d *decoder) count() int {
	n := d.int()
	require(n >= 0 && n <= len(d.data), errIllegalArgument)
	return n
}

// string reads UTF-8, standard or modified, and returns it modified, as class files have it.
func (d *decoder) string() string {
	text := string(d.take(d.int()))
	var modified strings.Builder
	from := 0
	for at, r := range text {
		if r == 0 || r > 0xffff {
			modified.WriteString(text[from:at] + classfile.EncodeUTF(utf16.AppendRune(nil, r)))
			from = at + len(string(r))
		}
	}
	return modified.String() + text[from:]
}

// encoder builds a packet.
type encoder struct{ data []byte }

func newEncoder() encoder { return encoder{make([]byte, headerSize, 128)} }

func (e *encoder) byte(v byte)   { e.data = append(e.data, v) }
func (e *encoder) int(v int)     { e.data = binary.BigEndian.AppendUint32(e.data, uint32(v)) }
func (e *encoder) long(v uint64) { e.data = binary.BigEndian.AppendUint64(e.data, v) }

func (e *encoder) bool(v bool) {
	if e.byte(0); v {
		e.data[len(e.data)-1] = 1
	}
}

func (e *encoder) bytes(v []byte) {
	e.int(len(v))
	e.data = append(e.data, v...)
}

func (e *encoder) string(text string) { e.bytes([]byte(text)) }

// name writes a string of a class file, which is in modified UTF-8.
func (e *encoder) name(modified string) {
	if strings.ContainsFunc(modified, func(r rune) bool { return r >= 0x80 }) {
		modified = string(utf16.Decode(classfile.DecodeUTF(modified)))
	}
	e.string(modified)
}

// list writes a count and then each item.
func list[T any](e *encoder, items []T, write func(T)) {
	e.int(len(items))
	for _, item := range items {
		write(item)
	}
}

// finish fills in the header, whose last two bytes are a command or an error code.
func (e *encoder) finish(id uint32, flags byte, last uint16) []byte {
	binary.BigEndian.PutUint32(e.data, uint32(len(e.data)))
	binary.BigEndian.PutUint32(e.data[4:], id)
	e.data[8] = flags
	binary.BigEndian.PutUint16(e.data[9:], last)
	return e.data
}
