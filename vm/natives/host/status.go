package host

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

// The values of sun.nio.ch.IOStatus, which natives return in place of a count.
const (
	StatusEOF             = -1
	StatusUnavailable     = -2
	StatusInterrupted     = -3
	StatusUnsupported     = -4
	StatusUnsupportedCase = -6
)

// ReturnCount sets a result that is an int or a long, whichever the method returns.
func ReturnCount(c *rt.Call, n int64) error {
	if descriptor := c.Code.Method.Descriptor; descriptor[len(descriptor)-1] == 'J' {
		return c.ReturnLong(n)
	}
	return c.ReturnInt(int32(n))
}

// Transfer describes a native of sun.nio.ch that moves bytes, and returns a count or a status.
type Transfer struct {
	// Events is POLLIN or POLLOUT.
	Events int16
	// Attempt tries the transfer on the FileDescriptor that is the first argument.
	Attempt func(c *rt.Call, fd int) (int, error)
	// Throw words a failure.
	Throw func(error) error
	// NoEnd says that reading nothing is not the end of the input.
	NoEnd bool
}

// Native makes the native for a transfer.
func (d *Descriptors) Native(t Transfer) rt.Native {
	var native rt.Native
	native = func(c *rt.Call) error {
		fd := FD(c, 0)
		n, err := t.Attempt(c, fd)
		switch {
		case err == MustWait:
			return d.RetryUnlessSignalled(c, fd, t.Events, native)
		case err == unix.EAGAIN:
			n = StatusUnavailable
		case err != nil:
			return t.Throw(err)
		case n == 0 && t.Events == unix.POLLIN && !t.NoEnd:
			n = StatusEOF
		}
		return ReturnCount(c, int64(n))
	}
	return native
}

// RetryUnlessSignalled is Retry for a native that returns StatusInterrupted when its thread is signalled.
func (d *Descriptors) RetryUnlessSignalled(c *rt.Call, fd int, events int16, native rt.Native) error {
	return d.Wait(c, Forever, func(c *rt.Call, why Wake) error {
		if why == Signalled {
			return ReturnCount(c, StatusInterrupted)
		}
		return native(c)
	}, Interest{fd, events})
}

// Dispatcher returns the four natives that every NativeDispatcher has.
func (d *Descriptors) Dispatcher(throwRead, throwWrite func(error) error) bind.Methods {
	return bind.Methods{
		"read0": d.Native(Transfer{Events: unix.POLLIN, Throw: throwRead,
			Attempt: func(c *rt.Call, fd int) (int, error) { return d.Read(c, fd, Memory(c, 1)) }}),
		"write0": d.Native(Transfer{Events: unix.POLLOUT, Throw: throwWrite,
			Attempt: func(c *rt.Call, fd int) (int, error) { return d.Write(c, fd, Memory(c, 1)) }}),
		"readv0":  d.Native(Transfer{Events: unix.POLLIN, Throw: throwRead, Attempt: d.scatter}),
		"writev0": d.Native(Transfer{Events: unix.POLLOUT, Throw: throwWrite, Attempt: d.gather}),
	}
}

// vectorLimit bounds the copy that one scattering or gathering transfer makes. Both may be short.
const vectorLimit = 16 << 20

// vectors views the buffers of the array of struct iovec that arguments 1 and 2 give.
func vectors(c *rt.Call) (buffers [][]byte, total int) {
	const size = heap.Addr(unsafe.Sizeof(unix.Iovec{}))
	for i := range heap.Addr(c.Int(2)) {
		at := heap.Addr(c.Long(1)) + i*size
		length := min(int(*c.Heap.U64(at + 8)), vectorLimit-total)
		buffers, total = append(buffers, c.Heap.Bytes(*c.Heap.Word(at), length)), total+length
	}
	return buffers, total
}

func (d *Descriptors) scatter(c *rt.Call, fd int) (int, error) {
	buffers, total := vectors(c)
	data := d.joined(total)
	n, err := d.Read(c, fd, data)
	data = data[:n]
	for _, buffer := range buffers {
		data = data[copy(buffer, data):]
	}
	return n, err
}

func (d *Descriptors) gather(c *rt.Call, fd int) (int, error) {
	buffers, total := vectors(c)
	data := d.joined(total)[:0]
	for _, buffer := range buffers {
		data = append(data, buffer...)
	}
	return d.Write(c, fd, data)
}

func (d *Descriptors) joined(size int) []byte {
	if len(d.scratch) < size {
		d.scratch = make([]byte, size)
	}
	return d.scratch[:size]
}

// Constant implements a native whose answer is always the int n.
func Constant(n int) rt.Native { return bind.Constant(rt.Int(int32(n))) }
