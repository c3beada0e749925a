package process

import (
	"cmp"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

func bindChildren(t *bind.Table, descriptors *host.Descriptors) {
	t.Natives("java/lang/ProcessImpl", bind.Methods{
		"init":        bind.Nothing,
		"forkAndExec": func(c *rt.Call) error { return forkAndExec(c, descriptors) },
	})
}

// block splits a byte[] argument of NUL-terminated strings.
func block(c *rt.Call, i int) []string {
	parts := strings.Split(string(host.Bytes(c, i)), "\x00")
	return parts[:len(parts)-1]
}

// forkAndExec is given the child's three streams, with -1 for each pipe that
// is wanted. It leaves our ends of those pipes in their places, and -1 in the others.
func forkAndExec(c *rt.Call, descriptors *host.Descriptors) error {
	const program, arguments, environment, directory, streams, mergeErrors = 3, 4, 6, 8, 9, 10
	fds := c.Heap.Elements[int32](c.Ref(streams))
	started, err := c.World.Ask("spawn", func() ([]int32, error) { // the pipes, and then the process
		attributes := &syscall.ProcAttr{Dir: strings.Join(block(c, directory), ""), Env: os.Environ()}
		if c.Ref(environment) != 0 {
			attributes.Env = block(c, environment)
		}
		result := []int32{-1, -1, -1, 0}
		var err error
		for i, fd := range fds {
			theirs := descriptors.Host(c, int(fd))
			if ends := [2]int{}; fd == -1 && err == nil {
				if err = unix.Pipe2(ends[:], unix.O_CLOEXEC); err == nil {
					theirs, result[i] = ends[min(i, 1)], int32(ends[1-min(i, 1)])
					defer func() { _ = unix.Close(theirs) }()
				}
			}
			attributes.Files = append(attributes.Files, uintptr(theirs))
		}
		if c.Bool(mergeErrors) {
			attributes.Files[unix.Stderr] = attributes.Files[unix.Stdout]
		}
		if err == nil {
			result[3], err = spawn(append(block(c, program), block(c, arguments)...), attributes)
		}
		for _, ours := range result[:3] {
			if ours != -1 && err != nil {
				_ = unix.Close(int(ours))
			} else if ours != -1 {
				descriptors.Adopt(int(ours), host.Shared) // a pipeline hands it on
			}
		}
		return result, err
	})
	if err != nil {
		return spawnError(c, err)
	}
	copy(fds, started)
	return c.ReturnInt(started[3])
}

func spawnError(c *rt.Call, err error) error {
	format := "Exec failed, error: %d (%s) "
	if !c.Release.SaysExecFailed {
		format = "error=%d, %s"
	}
	return rt.Throw(host.IOException, format, int(host.Errno(err)), host.Strerror(err))
}

// spawn is execvp: it searches our own PATH, and gives a file of no known format to the shell.
func spawn(argv []string, attributes *syscall.ProcAttr) (int32, error) {
	// Descriptors that we inherited are not for the child. Kernels before 5.11 pass them on.
	_ = unix.CloseRange(uint(unix.Stderr+1), math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	start := func(path string) (int32, error) {
		pid, err := syscall.ForkExec(path, argv, attributes)
		if errors.Is(err, unix.ENOEXEC) {
			pid, err = syscall.ForkExec("/bin/sh", slices.Concat([]string{"/bin/sh", path}, argv[1:]), attributes)
		}
		return int32(pid), err
	}
	if argv[0] == "" || strings.Contains(argv[0], "/") {
		return start(argv[0])
	}
	failure := error(unix.ENOENT)
	for directory := range strings.SplitSeq(cmp.Or(os.Getenv("PATH"), ":/bin:/usr/bin"), ":") {
		path := cmp.Or(directory, ".") + "/" + argv[0]
		if path[0] == '/' && unix.Access(path, unix.F_OK) == unix.ENOENT { // cheaper than a fork
			continue
		}
		switch pid, err := start(path); host.Errno(err) {
		case unix.EACCES:
			failure = err
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP:
		default:
			return pid, err
		}
	}
	return 0, failure
}
