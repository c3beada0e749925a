package host

import (
	"cmp"
	"errors"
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
		case errors.Is(err, MustWait):
			return d.Wait(c, Forever, func(c *rt.Call, why Wake) error {
				if why == Signalled {
					return ReturnCount(c, StatusInterrupted)
				}
				return native(c)
			}, Interest{fd, t.Events})
		case errors.Is(err, unix.EAGAIN):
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

// Send finishes a native that sends from done on, with the count or a status.
// Like the system's calls it sends everything in blocking mode, unless it is
// signalled or fails midway. An attempt that sends nothing says that all is sent.
func (d *Descriptors) Send(c *rt.Call, fd, done int, attempt func(c *rt.Call, done int) (int, error), fail func(*rt.Call, error) error) error {
	n, err := attempt(c, done)
	for ; n > 0; n, err = attempt(c, done) {
		done += n
	}
	switch {
	case errors.Is(err, MustWait):
		return d.Wait(c, Forever, func(c *rt.Call, why Wake) error {
			if why == Signalled {
				return ReturnCount(c, int64(cmp.Or(done, StatusInterrupted)))
			}
			return d.Send(c, fd, done, attempt, fail)
		}, Interest{fd, unix.POLLOUT})
	case done > 0 || err == nil:
		return ReturnCount(c, int64(done))
	case errors.Is(err, unix.EAGAIN):
		return ReturnCount(c, StatusUnavailable)
	}
	return fail(c, err)
}

// Dispatcher returns the four natives that every NativeDispatcher has.
func (d *Descriptors) Dispatcher(throwRead, throwWrite func(error) error) bind.Methods {
	fail := func(_ *rt.Call, err error) error { return throwWrite(err) }
	writer := func(source func(c *rt.Call, done int) []byte) rt.Native {
		attempt := func(c *rt.Call, done int) (int, error) {
			if data := source(c, done); len(data) > 0 {
				return d.Write(c, FD(c, 0), data)
			}
			return 0, nil
		}
		return func(c *rt.Call) error { return d.Send(c, FD(c, 0), 0, attempt, fail) }
	}
	return bind.Methods{
		"read0": d.Native(Transfer{Events: unix.POLLIN, Throw: throwRead,
			Attempt: func(c *rt.Call, fd int) (int, error) { return d.Read(c, fd, Memory(c, 1)) }}),
		"readv0":  d.Native(Transfer{Events: unix.POLLIN, Throw: throwRead, Attempt: d.scatter}),
		"write0":  writer(func(c *rt.Call, done int) []byte { return Memory(c, 1)[done:] }),
		"writev0": writer(d.gather),
	}
}

// vectors views the buffers of the array of struct iovec that arguments 1 and 2 give.
func vectors(c *rt.Call) (buffers [][]byte, total int) {
	const size = heap.Addr(unsafe.Sizeof(unix.Iovec{}))
	for i := range heap.Addr(c.Int(2)) {
		at := heap.Addr(c.Long(1)) + i*size
		length := int(*c.Heap.U64(at + 8))
		buffers, total = append(buffers, c.Heap.Bytes(*c.Heap.Word(at), length)), total+length
	}
	return buffers, total
}

// vectorPiece is how much of a scattering or gathering transfer is copied at a time. Any datagram fits.
const vectorPiece = 256 << 10

// scatter goes on for as long as it fills its pieces, as a read of a file must.
func (d *Descriptors) scatter(c *rt.Call, fd int) (done int, err error) {
	buffers, total := vectors(c)
	for n := vectorPiece; n == vectorPiece && done < total; done += n {
		data := d.joined(min(total-done, vectorPiece))
		if n, err = d.Read(c, fd, data); err != nil && done == 0 {
			return 0, err
		}
		for data = data[:n]; len(data) > 0; {
			copied := copy(buffers[0], data)
			if data, buffers[0] = data[copied:], buffers[0][copied:]; len(buffers[0]) == 0 {
				buffers = buffers[1:]
			}
		}
	}
	return done, nil
}

// gather returns the piece that starts at done.
func (d *Descriptors) gather(c *rt.Call, done int) []byte {
	buffers, total := vectors(c)
	data, filled := d.joined(min(total-done, vectorPiece)), 0
	for _, buffer := range buffers {
		skipped := min(done, len(buffer))
		done, filled = done-skipped, filled+copy(data[filled:], buffer[skipped:])
	}
	return data
}

func (d *Descriptors) joined(size int) []byte {
	if len(d.scratch) < size {
		d.scratch = make([]byte, size)
	}
	return d.scratch[:size]
}

// Constant implements a native whose answer is always the int n.
func Constant(n int) rt.Native { return bind.Constant(rt.Int(int32(n))) }
