package files

import (
	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// listing stands for a C library's DIR or FILE: a sequence of names or lines.
type listing struct {
	items []string
	next  int
}

func (l *listing) take() (string, error) {
	if l.next == len(l.items) {
		return "", errEnd
	}
	l.next++
	return l.items[l.next-1], nil
}

// errEnd is the end of a listing.
const errEnd = unix.ENODATA

// directoryMethods includes the natives for directories, which Java knows by their descriptors.
func (f *files) directoryMethods() bind.Methods {
	return bind.Methods{
		"opendir": func(c *rt.Call) error {
			fd, err := f.Open(c, "opendir", host.Immediate, opening{directory: unix.AT_FDCWD, path: host.CString(c, 0), flags: unix.O_DIRECTORY}.perform)
			if err != nil {
				return unixError(err)
			}
			return c.ReturnLong(int64(fd))
		},
		"fdopendir": func(c *rt.Call) error {
			stat, err := f.Stat(c, int(c.Int(0)))
			if err == nil && stat.Mode&unix.S_IFMT != unix.S_IFDIR {
				err = unix.ENOTDIR
			}
			if err != nil {
				return unixError(err)
			}
			return c.ReturnLong(int64(c.Int(0)))
		},
		"closedir": func(c *rt.Call) error {
			_ = c.World.Do("closedir", func() error { delete(f.directories, int(c.Long(0))); return nil })
			return unixError(f.Close(c, int(c.Long(0))))
		},
		"readdir": func(c *rt.Call) error {
			name, err := c.World.Ask("readdir", func() (string, error) {
				fd := int(c.Long(0))
				if f.directories[fd] == nil {
					names, err := readNames(fd)
					if err != nil {
						return "", err
					}
					f.directories[fd] = &listing{items: names}
				}
				return f.directories[fd].take()
			})
			switch host.Errno(err) {
			case 0:
				return host.ReturnBytes(c, name)
			case errEnd:
				return c.ReturnRef(0)
			}
			return unixError(err)
		},
		"getlinelen": func(c *rt.Call) error {
			line, err := f.nextMount(c)
			if err != nil {
				return c.ReturnInt(-1)
			}
			return c.ReturnInt(int32(len(line)))
		},
		"rewind": func(c *rt.Call) error {
			return c.World.Do("rewind", func() error { f.mountTables.Get(c.Long(0)).next = 0; return nil })
		},
	}
}
