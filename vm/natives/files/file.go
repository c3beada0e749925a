package files

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// onPath is a native of java.io.UnixFileSystem whose first argument is a File.
type onPath func(c *rt.Call, path string) error

func pathOf(c *rt.Call, i int) string { return c.GoString(c.Fields(i).Ref("path")) }

// succeeds makes a native that only says whether an operation worked.
func succeeds(op string, perform func(c *rt.Call, path string) error) onPath {
	return func(c *rt.Call, path string) error {
		return c.ReturnBool(c.World.Do(op, func() error { return host.Plain(perform(c, path)) }) == nil)
	}
}

// attribute makes a native that returns something of a file's status, or 0.
func attribute(pick func(*unix.Stat_t) rt.Value) onPath {
	return func(c *rt.Call, path string) error {
		stat, err := statAt(c, unix.AT_FDCWD, path, 0)
		if err != nil {
			return nil
		}
		return c.Return(pick(&stat))
	}
}

func statAt(c *rt.Call, directory int, path string, flags int) (unix.Stat_t, error) {
	return c.World.Ask("stat", func() (stat unix.Stat_t, err error) {
		err = unix.Fstatat(directory, path, &stat, flags)
		return stat, err
	})
}

func statFS(c *rt.Call, path string) (unix.Statfs_t, error) {
	return c.World.Ask("statfs", func() (stat unix.Statfs_t, err error) {
		err = unix.Statfs(path, &stat)
		return stat, err
	})
}

func bindFile(t *bind.Table) {
	methods := bind.Methods{
		"initIDs":               bind.Nothing,
		"canonicalize":          canonicalize,
		"createFileExclusively": createExclusively,
		"getNameMax": func(c *rt.Call) error {
			if stat, err := statFS(c, c.Text(1)); err == nil {
				return c.ReturnLong(stat.Namelen)
			}
			return c.ReturnLong(unix.NAME_MAX)
		},
	}
	for name, native := range map[string]onPath{
		"getBooleanAttributes": attribute(booleanAttributes),
		"getLastModifiedTime":  attribute(func(s *unix.Stat_t) rt.Value { return rt.Long(s.Mtim.Sec*1000 + s.Mtim.Nsec/1e6) }),
		"getLength":            attribute(func(s *unix.Stat_t) rt.Value { return rt.Long(s.Size) }),
		"getSpace":             space,
		"list":                 list,
		// FileSystem's ACCESS_ constants are those of access(2).
		"checkAccess":     succeeds("access", func(c *rt.Call, path string) error { return unix.Access(path, uint32(c.Int(2))) }),
		"createDirectory": succeeds("mkdir", func(_ *rt.Call, path string) error { return unix.Mkdir(path, 0o777) }),
		"delete":          succeeds("remove", func(_ *rt.Call, path string) error { return os.Remove(path) }),
		"rename":          succeeds("rename", func(c *rt.Call, path string) error { return unix.Rename(path, pathOf(c, 2)) }),
		"setReadOnly":     succeeds("chmod", func(_ *rt.Call, path string) error { return changeMode(path, 0o222, false) }),
		"setPermission": succeeds("chmod", func(c *rt.Call, path string) error {
			whom := uint32(0o111)
			if c.Bool(4) {
				whom = 0o100
			}
			return changeMode(path, uint32(c.Int(2))*whom, c.Bool(3))
		}),
		"setLastModifiedTime": succeeds("utimes", func(c *rt.Call, path string) error {
			millis := c.Long(2)
			return unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: millis / 1000, Nsec: millis % 1000 * 1e6}}, 0)
		}),
	} {
		methods[name] = func(c *rt.Call) error { return native(c, pathOf(c, 1)) }
	}
	t.Natives("java/io/UnixFileSystem", withSuffixes(methods))
}

func booleanAttributes(stat *unix.Stat_t) rt.Value {
	const exists, regular, directory = 1, 2, 4
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return rt.Int(exists | regular)
	case unix.S_IFDIR:
		return rt.Int(exists | directory)
	}
	return rt.Int(exists)
}

func changeMode(path string, bits uint32, set bool) error {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return err
	}
	if set {
		return unix.Chmod(path, stat.Mode|bits)
	}
	return unix.Chmod(path, stat.Mode&^bits)
}

func space(c *rt.Call, path string) error {
	stat, err := statFS(c, path)
	if err != nil {
		return c.ReturnLong(0)
	}
	class := c.BootClass("java/io/FileSystem")
	blocks := stat.Blocks
	switch c.Int(2) {
	case c.Static(class, "SPACE_FREE").Int():
		blocks = stat.Bfree
	case c.Static(class, "SPACE_USABLE").Int():
		blocks = stat.Bavail
	}
	return c.ReturnLong(int64(blocks) * stat.Frsize)
}

// readNames returns the rest of a directory's entries, in the file system's order.
func readNames(fd int) (names []string, err error) {
	var buffer [8192]byte
	for {
		n, err := unix.ReadDirent(fd, buffer[:])
		if n <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

func list(c *rt.Call, path string) error {
	names, err := c.World.Ask("list", func() ([]string, error) {
		fd, err := opening{directory: unix.AT_FDCWD, path: path, flags: unix.O_DIRECTORY}.perform()
		if err != nil {
			return nil, err
		}
		defer func() { _ = unix.Close(fd) }()
		return readNames(fd)
	})
	if err != nil {
		return c.ReturnRef(0)
	}
	return c.ReturnRef(c.NewStrings(names))
}

func createExclusively(c *rt.Call) error {
	err := c.World.Do("create", func() error {
		fd, err := opening{directory: unix.AT_FDCWD, path: c.Text(1), flags: unix.O_RDWR | unix.O_CREAT | unix.O_EXCL, mode: 0o666}.perform()
		if err != nil {
			return err
		}
		return unix.Close(fd)
	})
	if err != nil && !errors.Is(err, unix.EEXIST) {
		return host.IOError(err)
	}
	return c.ReturnBool(err == nil)
}

// realPath is realpath(3).
func realPath(path string) (string, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil { // the kernel has the right error for a loop
		return "", err
	}
	if !filepath.IsAbs(path) {
		directory, err := unix.Getwd()
		if err != nil {
			return "", err
		}
		path = directory + "/" + path
	}
	path, err := filepath.EvalSymlinks(path)
	return path, host.Plain(err)
}

// canonicalize resolves the longest start of a path that exists, and tidies the rest.
func canonicalize(c *rt.Call) error {
	path := c.Text(1)
	canonical, err := c.World.Ask("canonicalize", func() (string, error) {
		if len(path) > unix.PathMax {
			return "", unix.ENAMETOOLONG
		}
		for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
			resolved, err := realPath(path[:end])
			if err == nil {
				return filepath.Join(resolved, path[end:]), nil
			}
			if end < len(path) && !errors.Is(err, unix.ENOENT) && !errors.Is(err, unix.ENOTDIR) && !errors.Is(err, unix.EACCES) {
				return "", err
			}
		}
		return filepath.Clean(path), nil
	})
	if err != nil {
		return host.IOError(err)
	}
	return c.ReturnString(canonical)
}
