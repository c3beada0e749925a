package launch

import (
	"errors"
	"os"
	"testing"
	"time"
)

func TestOnlyAbandonedFoldersAreRemoved(t *testing.T) {
	parent, earlier := t.TempDir(), time.Now().Add(-time.Hour)
	held, err1 := newScratch(parent)
	abandoned, err2 := newScratch(parent)
	notYetHeld, err3 := os.MkdirTemp(parent, scratchPrefix)
	foreign, err4 := os.MkdirTemp(parent, "other")
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	err := errors.Join(os.Chtimes(held.Name(), earlier, earlier), os.Chtimes(abandoned.Name(), earlier, earlier), os.Chtimes(foreign, earlier, earlier))
	if err = errors.Join(err, abandoned.Close()); err != nil {
		t.Fatal(err)
	}
	removeAbandoned(parent)
	for path, stays := range map[string]bool{held.Name(): true, abandoned.Name(): false, notYetHeld: true, foreign: true} {
		if _, err := os.Stat(path); (err == nil) != stays {
			t.Errorf("%s: %v", path, err)
		}
	}
}
