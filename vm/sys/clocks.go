package sys

import (
	"time"

	"golang.org/x/sys/unix"
)

// ThreadCPUTime is the processor time that the calling host thread has used.
func ThreadCPUTime() time.Duration { return readClock(unix.CLOCK_THREAD_CPUTIME_ID) }

// ProcessCPUTime is the processor time that all the process's threads have used.
func ProcessCPUTime() time.Duration { return readClock(unix.CLOCK_PROCESS_CPUTIME_ID) }

// Sleep stops the calling host thread for about so long, or until a signal.
func Sleep(d time.Duration) { _ = unix.Nanosleep(new(unix.NsecToTimespec(int64(d))), nil) }

func readClock(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}
