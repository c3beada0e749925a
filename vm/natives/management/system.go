package management

import (
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
)

func bindSystem(table *bind.Table) {
	memory := func(pick func(*unix.Sysinfo_t) uint64) rt.Native {
		return figure(func(*rt.Call) int64 {
			var info unix.Sysinfo_t
			_ = unix.Sysinfo(&info) // fails only on a bad pointer
			return int64(pick(&info)) * int64(info.Unit)
		})
	}
	processors := figure(func(*rt.Call) int64 { return int64(len(processorTimes()) - 1) })
	loads := loadMeter{}
	table.Natives(extensions+"OperatingSystemImpl", bind.Methods{
		"initialize0":            bind.Nothing,
		"getTotalMemorySize0":    figure(func(*rt.Call) int64 { return sys.PhysicalMemory() }),
		"getFreeMemorySize0":     memory(func(i *unix.Sysinfo_t) uint64 { return i.Freeram }),
		"getTotalSwapSpaceSize0": figure(func(*rt.Call) int64 { return sys.TotalSwap() }),
		"getFreeSwapSpaceSize0":  memory(func(i *unix.Sysinfo_t) uint64 { return i.Freeswap }),
		"getCommittedVirtualMemorySize0": figure(func(*rt.Call) int64 {
			pages, _, _ := strings.Cut(readProc("self/statm"), " ")
			return number(pages) * int64(os.Getpagesize())
		}),
		"getOpenFileDescriptorCount0": figure(func(*rt.Call) int64 {
			open, _ := os.ReadDir("/proc/self/fd")
			return int64(len(open) - 1) // less the one that listed them
		}),
		"getMaxFileDescriptorCount0": figure(func(*rt.Call) int64 {
			var limit unix.Rlimit
			_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // fails only on a bad pointer
			return int64(limit.Cur)
		}),

		"getHostConfiguredCpuCount0": processors,
		"getHostOnlineCpuCount0":     processors,
		"getProcessCpuTime0":         figure(func(*rt.Call) int64 { return int64(sys.ProcessCPUTime()) }),
		"getHostTotalCpuTicks0":      figure(func(*rt.Call) int64 { return int64(processorTimes()[allProcessors].total) }),
		"getCpuLoad0":                loads.of(func(*rt.Call) string { return allProcessors }),
		"getSingleCpuLoad0":          loads.of(func(c *rt.Call) string { return allProcessors + strconv.Itoa(int(c.Int(1))) }),
		"getProcessCpuLoad0":         loads.of(func(*rt.Call) string { return thisProcess }),
	})
	table.Natives("jdk/internal/misc/Unsafe", bind.Methods{"getLoadAverage0": loadAverages})
}

// readProc gives "" where there is no such file, and the figures that come from it are then undefined.
func readProc(name string) string {
	text, _ := os.ReadFile("/proc/" + name)
	return string(text)
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func loadAverages(c *rt.Call) error {
	const scale = 1 << 16
	loads := figures(c, func() []int64 {
		var info unix.Sysinfo_t
		_ = unix.Sysinfo(&info) // fails only on a bad pointer
		return []int64{int64(info.Loads[0]), int64(info.Loads[1]), int64(info.Loads[2])}
	})
	for i, load := range loads[:c.Int(2)] {
		c.Heap.Elements[float64](c.Ref(1))[i] = float64(load) / scale
	}
	return c.Return(c.Arg(2))
}

type processorTime struct{ busy, total time.Duration }

const allProcessors, thisProcess = "cpu", "process"

// processorTimes reads the times of each processor, and of all together, by the kernel's names for them.
func processorTimes() map[string]processorTime {
	const tick, idle, waiting, counted = 10 * time.Millisecond, 3, 4, 8
	times := map[string]processorTime{}
	for line := range strings.Lines(readProc("stat")) {
		fields := strings.Fields(line)
		if !strings.HasPrefix(line, allProcessors) || len(fields) <= counted {
			continue
		}
		var sum processorTime
		for i, field := range fields[1 : 1+counted] {
			spent := time.Duration(number(field)) * tick
			if sum.total += spent; i != idle && i != waiting {
				sum.busy += spent
			}
		}
		times[fields[0]] = sum
	}
	return times
}

// loadMeter holds the previous readings: a load is the busy share of the time since then.
type loadMeter map[string]processorTime

func (previous loadMeter) of(subject func(*rt.Call) string) rt.Native {
	return func(c *rt.Call) error {
		return c.Return(rt.Double(c.World.Get("load", func() float64 { return previous.read(subject(c)) })))
	}
}

func (previous loadMeter) read(subject string) float64 {
	times := processorTimes()
	times[thisProcess] = processorTime{sys.ProcessCPUTime(), times[allProcessors].total}
	now, before := times[subject], previous[subject]
	if previous[subject] = now; now.total == 0 {
		return undefined
	}
	return min(1, float64(now.busy-before.busy)/float64(max(now.total-before.total, time.Millisecond)))
}
