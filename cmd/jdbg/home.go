package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"jdbg/vm/classpath"
)

// A jdbg home mirrors a real JDK with symbolic links, except that bin/java is a copy of jdbg. A link would not do
// there: tools find a JDK by resolving the path of its java, and so does jdbg.

// originLink marks a folder as a jdbg home, and points at the real JDK.
const originLink = ".jdbg-origin"

func homeCommand(args arguments, env environment) (int, error) {
	if len(args.rest) != 1 {
		return 0, usageError("name one folder")
	}
	jdk, err := classpath.FindJDK(args.value("--jdk"), env.getenv)
	if err != nil {
		return 0, err
	}
	dir := args.rest[0]
	if err := makeHome(dir, jdk.Home); err != nil {
		return 0, fmt.Errorf("cannot make a JDK home: %w", err)
	}
	fmt.Fprintf(env.stdout, "%s is now a JDK %s whose java is jdbg. Give it to your IDE, or set JAVA_HOME to it.\n", dir, jdk.Version)
	return 0, nil
}

// makeHome makes dir a mirror of jdk, or brings an earlier mirror up to date.
func makeHome(dir, jdk string) error {
	if origin, err := os.Readlink(filepath.Join(jdk, originLink)); err == nil {
		jdk = origin
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && !isHome(dir) {
		return fmt.Errorf("%s is not empty, and is not a jdbg home", dir)
	}
	if err := mirror(dir, jdk, "bin"); err != nil {
		return err
	}
	if err := os.Symlink(jdk, filepath.Join(dir, originLink)); err != nil {
		return err
	}
	if err := mirror(filepath.Join(dir, "bin"), filepath.Join(jdk, "bin"), "java"); err != nil {
		return err
	}
	return copyExecutable(filepath.Join(dir, "bin", "java"))
}

func isHome(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, originLink))
	return err == nil
}

// mirror replaces the links in dir with one for each entry of source, except one.
func mirror(dir, source, except string) error {
	wanted, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	present, err := os.ReadDir(dir)
	for _, entry := range present {
		if entry.Type() == fs.ModeSymlink {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	for _, entry := range wanted {
		if entry.Name() != except {
			err = errors.Join(err, os.Symlink(filepath.Join(source, entry.Name()), filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// copyExecutable puts this program at path by a rename, which works while an older copy is running.
func copyExecutable(path string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	image, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", image, 0o755); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// ownHomeOptions makes a jdbg that is the java of a home use that home, as a real java ignores JAVA_HOME.
func ownHomeOptions() []string {
	self, err := os.Executable()
	if dir := filepath.Dir(filepath.Dir(self)); err == nil && isHome(dir) {
		return []string{"--jdk", dir}
	}
	return nil
}
