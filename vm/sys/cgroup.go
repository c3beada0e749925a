package sys

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const cgroupRoot = "/sys/fs/cgroup"

// UsableMemory is the host's memory in bytes, or the container's limit if that is less.
func UsableMemory() int64 {
	usable := PhysicalMemory()
	for _, file := range []string{"/memory.max", "/memory/memory.limit_in_bytes"} { // cgroups version 2, and 1
		text, _ := os.ReadFile(cgroupRoot + file)
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			usable = min(usable, limit)
		}
	}
	return usable
}

// UsableProcessors counts the processors that the process may run on, or those that the container has time for if that is less.
func UsableProcessors() int {
	for _, files := range [][]string{{"/cpu.max"}, {"/cpu/cpu.cfs_quota_us", "/cpu/cpu.cfs_period_us"}} { // cgroups version 2, and 1
		var text []byte
		for _, file := range files {
			part, _ := os.ReadFile(cgroupRoot + file)
			text = append(text, part...)
		}
		var quota, period int
		if _, err := fmt.Sscan(string(text), &quota, &period); err == nil && quota > 0 && period > 0 {
			return min(runtime.NumCPU(), (quota+period-1)/period)
		}
	}
	return runtime.NumCPU()
}

// InContainer reports whether the process's cgroups are read-only to it, or limit its memory.
func InContainer() bool {
	var mount unix.Statfs_t
	return unix.Statfs(cgroupRoot, &mount) == nil && mount.Flags&unix.ST_RDONLY != 0 || UsableMemory() < PhysicalMemory()
}

// TotalSwap is the host's swap space in bytes.
func TotalSwap() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on a bad pointer
	return int64(info.Totalswap) * int64(info.Unit)
}
