package files

import (
	"errors"
	"slices"

	"golang.org/x/sys/unix"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
)

// A mapped file lies over pages of direct memory. A replay has no file: its
// pages are plain memory, filled with what the file held when it was mapped.

func bindMappedMemory(t *bind.Table) {
	advise := func(advice int) rt.Native {
		return func(c *rt.Call) error {
			return host.IOError(c.World.Do("madvise", func() error { return unix.Madvise(pages(c, 0), advice) }))
		}
	}
	t.Natives("java/nio/MappedMemoryUtils", bind.Methods{
		"registerNatives": bind.Nothing,
		"load0":           advise(unix.MADV_WILLNEED),
		"unload0":         advise(unix.MADV_DONTNEED),
		"force0": func(c *rt.Call) error {
			return host.IOError(c.World.Do("msync", func() error { return unix.Msync(pages(c, 1), unix.MS_SYNC) }))
		},
		"isLoaded0": func(c *rt.Call) error {
			loaded, err := c.World.Ask("mincore", func() (bool, error) { return sys.Resident(pages(c, 0)) })
			if err != nil {
				return host.IOError(err)
			}
			return c.ReturnBool(loaded)
		},
	})
}

// pages views memory given as two longs from argument i on.
func pages(c *rt.Call, i int) []byte { return c.Heap.Bytes(heap.Addr(c.Long(i)), int(c.Long(i+1))) }

// mapFile takes a mode, an offset, a length and whether to map synchronously, from argument 1 on.
func (f *files) mapFile(c *rt.Call, fd int) error {
	const readOnly, private = 0, 2
	protection, flags := unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED
	switch c.Int(1) {
	case private:
		flags = unix.MAP_PRIVATE
	case readOnly:
		protection = unix.PROT_READ
	}
	synchronous := c.Bool(4)
	if synchronous {
		flags |= unix.MAP_SYNC | unix.MAP_SHARED_VALIDATE
	}
	at := c.Heap.Direct.Allocate(max(c.Long(3), heap.PageSize))
	if at == 0 {
		return rt.Throw("java/lang/OutOfMemoryError", "Map failed")
	}
	memory := c.Heap.Bytes(at, int(c.Long(3)))
	contents, err := host.Ask(f.Descriptors, c, "mmap", fd, func(fd int) ([]byte, error) {
		if err := sys.MapOver(memory, fd, c.Long(2), protection, flags); err != nil || !c.World.Logged() {
			return nil, err
		}
		size, err := sizeOf(fd) // pages past the end would fault
		return slices.Clone(memory[:min(int64(len(memory)), max(0, size-c.Long(2)))]), err
	})
	if err == nil {
		if c.World.Replaying() {
			copy(memory, contents)
		} else {
			c.Heap.NoteMapping(at, len(memory))
		}
		return c.ReturnLong(int64(at))
	}
	release(c, at)
	switch {
	case errors.Is(err, unix.ENOMEM):
		return rt.Throw("java/lang/OutOfMemoryError", "Map failed")
	case errors.Is(err, unix.ENOTSUP) && synchronous:
		return rt.Throw(host.IOException, "map with mode MAP_SYNC unsupported")
	}
	return host.IOError(err)
}

func unmap(c *rt.Call) error {
	release(c, heap.Addr(c.Long(0)))
	return c.ReturnInt(0)
}

func release(c *rt.Call, at heap.Addr) {
	if size := c.Heap.Direct.SizeOf(at); size > 0 && sys.UnmapOver(c.Heap.Bytes(at, int(size))) == nil {
		if c.Heap.Direct.Free(at); !c.World.Replaying() {
			c.Heap.NoteMapping(at, 0)
		}
	}
}
