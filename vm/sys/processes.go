package sys

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// AwaitExit waits for a child to end, and returns its status as a shell would. Unless reaped, it stays a zombie.
func AwaitExit(pid int, reap bool) (int, error) {
	const exited, signalBase = 1, 128 // CLD_EXITED
	options := unix.WEXITED
	if !reap {
		options |= unix.WNOWAIT
	}
	var info unix.Siginfo
	err := error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		err = unix.Waitid(unix.P_PID, pid, &info, options, nil)
	}
	child := (*struct{ _, _, _, _, _, _, status int32 })(unsafe.Pointer(&info)) // the union, as SIGCHLD fills it
	if info.Code == exited {
		return int(child.status), err
	}
	return signalBase + int(child.status), err
}
