package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneGoCollector suits Go's collector to a heap of class metadata, which grows
// and hardly dies: no collection during start-up, and little headroom afterwards.
func tuneGoCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const untilFirstCycle, afterwards = 700, 40 // the first cycle comes at 28 MB
	debug.SetGCPercent(untilFirstCycle)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, afterwards)
}
