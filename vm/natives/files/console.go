package files

import (
	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

func (f *files) bindConsole(t *bind.Table) {
	t.Natives("java/io/Console", bind.Methods{
		"encoding": bind.Constant(0), // the default charset serves
		"echo":     f.echo,
		"istty": func(c *rt.Call) error {
			return c.ReturnBool(f.isTerminal(c, unix.Stdin) && f.isTerminal(c, unix.Stdout))
		},
		"ttyStatus": func(c *rt.Call) error {
			var status int32 // a bit for each of input, output and error, in that order
			for fd := range 3 {
				if f.isTerminal(c, fd) {
					status |= 1 << fd
				}
			}
			return c.ReturnInt(status)
		},
	})
	t.Natives("jdk/internal/io/JdkConsoleImpl", bind.Methods{"echo": f.echo})
}

func (f *files) isTerminal(c *rt.Call, fd int) bool {
	return f.Do(c, "isatty", fd, func(fd int) error {
		_, err := unix.IoctlGetTermios(fd, unix.TCGETS)
		return err
	}) == nil
}

// echo turns the terminal's echo on or off, and returns what it was.
func (f *files) echo(c *rt.Call) error {
	was, err := host.Ask(f.Descriptors, c, "echo", unix.Stdin, func(fd int) (bool, error) {
		modes, err := unix.IoctlGetTermios(fd, unix.TCGETS)
		if err != nil {
			return false, err
		}
		was := modes.Lflag&unix.ECHO != 0
		if modes.Lflag &^= unix.ECHO; c.Bool(0) {
			modes.Lflag |= unix.ECHO
		}
		return was, unix.IoctlSetTermios(fd, unix.TCSETS, modes)
	})
	if err != nil {
		return host.IOError(err)
	}
	return c.ReturnBool(was)
}
