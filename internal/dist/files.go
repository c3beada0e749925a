package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// files holds contents by slash-separated path.
type files map[string][]byte

// epoch is when every file of a release was last changed: the start of 2020, since a zip cannot hold 1970.
const epoch = 1577836800

// read returns some files below root, and all that is in some folders.
func read(root string, names ...string) (files, error) {
	found, tree := files{}, os.DirFS(root)
	for _, name := range names {
		err := fs.WalkDir(tree, name, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				found[name], err = fs.ReadFile(tree, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func modeOf(name string) fs.FileMode {
	if path.Base(name) == "jdbg" {
		return 0o755
	}
	return 0o644
}

// write gives the files their modes, whatever the umask.
func (f files) write(root string) error {
	for name, data := range f {
		target := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := errors.Join(os.WriteFile(target, data, modeOf(name)), os.Chmod(target, modeOf(name))); err != nil {
			return err
		}
	}
	return nil
}

// archive returns a .tar.gz with the files in one folder.
func (f files) archive(folder string) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressor)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		err := w.WriteHeader(&tar.Header{Name: folder + "/" + name, Size: int64(len(f[name])), Mode: int64(modeOf(name)), ModTime: time.Unix(epoch, 0)})
		if err == nil {
			_, err = w.Write(f[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressor.Close())
	return packed.Bytes(), err
}
