package sys

import (
	"time"

	"golang.org/x/sys/unix"
)

// ThreadCPUTime is the processor time that the calling host thread has used.
func ThreadCPUTime() time.Duration { return readClock(unix.CLOCK_THREAD_CPUTIME_ID) }

// ProcessCPUTime is the processor time that all the process's threads have used.
func ProcessCPUTime() time.Duration { return readClock(unix.CLOCK_PROCESS_CPUTIME_ID) }

func readClock(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // fails only for an unknown clock
	return time.Duration(now.Nano())
}
