package world

import (
	"encoding"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"syscall"
	"unsafe"
)

// A value is encoded without its type, which the operation that asks for it
// knows. Numbers are varints, strings and slices have their length first, and
// a struct is its fields in order. docs/recordings.md has the whole format.

// Encoded is a value that has come from a file, and waits for its type to be known.
type Encoded []byte

// As returns the value of an entry or an event.
func As[T any](value any) T {
	if encoded, ok := value.(Encoded); ok && len(encoded) > 0 {
		result, d := new(T), Decoder{Rest: encoded}
		if d.value(reflect.ValueOf(result).Elem()); d.Err() != nil || len(d.Rest) > 0 {
			panic(&Divergence{Did: fmt.Sprintf("asked for a %T", *result), Logged: "something else"})
		}
		return *result
	}
	result, _ := value.(T)
	return result
}

// Encoder turns entries into bytes. Each leans on those before it, so one Decoder must read them all.
type Encoder struct {
	Bytes []byte
	ops   map[string]uint64
	tick  int64
}

func (e *Encoder) number(n uint64) { e.Bytes = binary.AppendUvarint(e.Bytes, n) }
func (e *Encoder) signed(n int64)  { e.Bytes = binary.AppendVarint(e.Bytes, n) }

func (e *Encoder) text(s string) {
	e.number(uint64(len(s)))
	e.Bytes = append(e.Bytes, s...)
}

// Entry appends an entry, unless its value is of a kind that no file can hold.
func (e *Encoder) Entry(entry Entry) error {
	e.signed(entry.Tick - e.tick)
	index, known := e.ops[entry.Op]
	if !known {
		if index = uint64(len(e.ops)); e.ops == nil {
			e.ops = map[string]uint64{}
		}
		e.ops[entry.Op] = index
	}
	if e.number(index); !known {
		e.text(entry.Op)
	}
	e.tick = entry.Tick
	act := entry.Act()
	if act == nil {
		return e.outcome(entry.Value, entry.Err)
	}
	e.number(uint64(act.Kind))
	e.Moment(act.At)
	e.number(uint64(len(act.Events)))
	for _, event := range act.Events {
		e.signed(int64(event.Token))
		if err := e.outcome(event.Value, event.Err); err != nil {
			return err
		}
	}
	return e.value(reflect.ValueOf(act.Numbers))
}

// Moment appends a moment.
func (e *Encoder) Moment(m Moment) {
	m.Tick -= e.tick
	_ = e.value(addressable(m)) // it is all numbers
}

// The kinds of error.
const (
	noError = iota
	errnoError
	endOfFile
	otherError
)

func (e *Encoder) outcome(value any, failure error) (err error) {
	var inner Encoder
	if value != nil {
		err = inner.value(addressable(value))
	}
	e.number(uint64(len(inner.Bytes)))
	e.Bytes = append(e.Bytes, inner.Bytes...)
	errno, isErrno := errors.AsType[syscall.Errno](failure)
	switch isBare := errors.Unwrap(failure) == nil; {
	case failure == nil:
		e.number(noError)
	case isErrno && isBare:
		e.number(errnoError)
		e.number(uint64(errno))
	case errors.Is(failure, io.EOF) && isBare:
		e.number(endOfFile)
	default:
		e.number(otherError)
		e.number(uint64(errno))
		e.text(failure.Error())
	}
	return err
}

// addressable returns a copy of a value, whose fields can be reached.
func addressable(value any) reflect.Value {
	v := reflect.New(reflect.TypeOf(value)).Elem()
	v.Set(reflect.ValueOf(value))
	return v
}

// field returns a field of an addressable struct, exported or not.
func field(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), unsafe.Pointer(v.Field(i).UnsafeAddr())).Elem()
}

// selfEncoding is a struct that knows better than its fields do, such as a netip.Addr.
type selfEncoding interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func (e *Encoder) value(v reflect.Value) (err error) {
	switch kind := v.Kind(); {
	case v.CanInt():
		e.signed(v.Int())
	case v.CanUint():
		e.number(v.Uint())
	case v.CanFloat():
		e.number(math.Float64bits(v.Float()))
	case kind == reflect.Bool && v.Bool():
		e.number(1)
	case kind == reflect.Bool, (kind == reflect.Slice || kind == reflect.Pointer) && v.IsNil():
		e.number(0)
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Pointer:
		e.number(1)
		return e.value(v.Elem())
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		e.number(uint64(v.Len()) + 1)
		e.Bytes = append(e.Bytes, v.Bytes()...)
	case kind == reflect.Slice || kind == reflect.Array:
		if kind == reflect.Slice {
			e.number(uint64(v.Len()) + 1)
		}
		for i := 0; i < v.Len() && err == nil; i++ {
			err = e.value(v.Index(i))
		}
	case kind == reflect.Struct:
		if own, ok := v.Addr().Interface().(selfEncoding); ok {
			data, err := own.MarshalBinary()
			e.text(string(data))
			return err
		}
		for i := 0; i < v.NumField() && err == nil; i++ {
			err = e.value(field(v, i))
		}
	default:
		return fmt.Errorf("a recording cannot hold a %v", v.Type())
	}
	return err
}

// Decoder reads what an Encoder wrote. After a fault it reads zeroes: see Err.
type Decoder struct {
	Rest   []byte
	ops    []string
	tick   int64
	failed bool
}

// Err reports whether what has been read was malformed.
func (d *Decoder) Err() error {
	if d.failed {
		return errors.New("an entry is malformed")
	}
	return nil
}

func (d *Decoder) check(ok bool) bool {
	if !ok {
		d.failed, d.Rest = true, nil
	}
	return ok
}

func (d *Decoder) number() uint64 {
	n, size := binary.Uvarint(d.Rest)
	if d.check(size > 0) {
		d.Rest = d.Rest[size:]
	}
	return n
}

func (d *Decoder) signed() int64 {
	n := d.number()
	return int64(n>>1) ^ -int64(n&1)
}

// limited returns a count of things that each take a byte or more.
func (d *Decoder) limited(count uint64) int {
	if !d.check(count <= uint64(len(d.Rest))) {
		return 0
	}
	return int(count)
}

func (d *Decoder) take(size uint64) (taken []byte) {
	n := d.limited(size)
	taken, d.Rest = d.Rest[:n:n], d.Rest[n:]
	return taken
}

// Entry reads an entry, which keeps part of Rest.
func (d *Decoder) Entry() Entry {
	d.tick += d.signed()
	index := d.number()
	if index == uint64(len(d.ops)) {
		d.ops = append(d.ops, string(d.take(d.number())))
	}
	if !d.check(index < uint64(len(d.ops))) {
		return Entry{}
	}
	entry := Entry{Tick: d.tick, Op: d.ops[index]}
	if entry.Op != "" {
		entry.Value, entry.Err = d.outcome()
		return entry
	}
	act := &Act{Kind: ActKind(d.number()), At: d.Moment()}
	for range d.limited(d.number()) {
		event := Event{Token: Token(d.signed())}
		event.Value, event.Err = d.outcome()
		act.Events = append(act.Events, event)
	}
	d.value(reflect.ValueOf(&act.Numbers).Elem())
	d.check(act.Kind <= Unload)
	entry.Value = act
	return entry
}

// Moment reads a moment.
func (d *Decoder) Moment() (m Moment) {
	d.value(reflect.ValueOf(&m).Elem())
	m.Tick += d.tick
	return m
}

// savedError is an error of which a file kept the text, and the system's number if it had one.
type savedError struct {
	errno syscall.Errno
	text  string
}

func (e *savedError) Error() string { return e.text }

func (e *savedError) Unwrap() error {
	if e.errno == 0 {
		return nil
	}
	return e.errno
}

func (d *Decoder) outcome() (value any, err error) {
	value = Encoded(d.take(d.number()))
	switch kind := d.number(); kind {
	case errnoError:
		err = syscall.Errno(d.number())
	case endOfFile:
		err = io.EOF
	case otherError:
		err = &savedError{syscall.Errno(d.number()), string(d.take(d.number()))}
	default:
		d.check(kind == noError)
	}
	return value, err
}

func (d *Decoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(d.signed())
	case v.CanUint():
		v.SetUint(d.number())
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(d.number()))
	case kind == reflect.Bool:
		v.SetBool(d.number() != 0)
	case kind == reflect.String:
		v.SetString(string(d.take(d.number())))
	case kind == reflect.Struct:
		if own, ok := v.Addr().Interface().(selfEncoding); ok {
			d.check(own.UnmarshalBinary(d.take(d.number())) == nil)
			return
		}
		for i := range v.NumField() {
			d.value(field(v, i))
		}
	case kind == reflect.Array:
		d.elements(v)
	case d.check(kind == reflect.Slice || kind == reflect.Pointer):
		switch n := d.number(); {
		case n == 0:
		case kind == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			d.value(v.Elem())
		case v.Type().Elem().Kind() == reflect.Uint8:
			v.SetBytes(d.take(n - 1))
		default:
			length := d.limited(n - 1)
			v.Set(reflect.MakeSlice(v.Type(), length, length))
			d.elements(v)
		}
	}
}

func (d *Decoder) elements(v reflect.Value) {
	for i := range v.Len() {
		d.value(v.Index(i))
	}
}
