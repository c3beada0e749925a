package sys

import (
	"os"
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

// InContainer reports whether the process's cgroups are read-only to it, or limit its memory.
func InContainer() bool {
	var mount unix.Statfs_t
	return unix.Statfs(cgroupRoot, &mount) == nil && mount.Flags&unix.ST_RDONLY != 0 || UsableMemory() < PhysicalMemory()
}
