package launch

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// A jdbg that is killed cannot remove its folder of classes. So each holds a lock on its own while it lives, and
// removes those that nobody holds.

const scratchPrefix = "jdbg-compiled-"

// newScratch makes a folder in parent, and holds it until the file is closed.
func newScratch(parent string) (*os.File, error) {
	removeAbandoned(parent)
	path, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return nil, err
	}
	folder, err := os.Open(path)
	if err == nil {
		_ = lock(folder) // where there are no locks, removeAbandoned gets none either
	}
	return folder, err
}

func lock(folder *os.File) error {
	return syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

func removeAbandoned(parent string) {
	const timeToLock = time.Minute
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		info, err := entry.Info()
		if err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() || time.Since(info.ModTime()) < timeToLock {
			continue
		}
		if folder, err := os.Open(filepath.Join(parent, entry.Name())); err == nil {
			if lock(folder) == nil {
				_ = os.RemoveAll(folder.Name())
			}
			_ = folder.Close()
		}
	}
}
