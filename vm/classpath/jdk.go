// Package classpath finds class files: in a JDK's run-time image, and in jars
// and directories. It serves the bootstrap loader and the tools; the other
// loaders are the class library's own.
package classpath

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// JDK is an installed JDK, whose class library jdbg runs.
type JDK struct {
	Home    string
	Feature int    // such as 17
	Version string // such as 17.0.12
}

const supportedText = "JDK 17, 21 or 25"

var supportedFeatures = []int{17, 21, 25}

// FindJDK opens the JDK at explicitHome, or else at JAVA_HOME, or else the one
// whose java is on PATH.
func FindJDK(explicitHome string, getenv func(string) string) (JDK, error) {
	if explicitHome != "" {
		return openJDK(explicitHome, "--jdk")
	}
	if home := getenv("JAVA_HOME"); home != "" {
		return openJDK(home, "JAVA_HOME")
	}
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		java, err := filepath.EvalSymlinks(filepath.Join(dir, "java"))
		if err != nil {
			continue
		}
		if info, err := os.Stat(java); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			jdk, err := openJDK(filepath.Join(java, "..", ".."), "the java on PATH")
			if errors.Is(err, errNoRelease) { // a version manager's script, for instance
				err = fmt.Errorf("the java on PATH, %s, is not inside a JDK: set JAVA_HOME or pass --jdk", java)
			}
			return jdk, err
		}
	}
	return JDK{}, errors.New("no JDK found: install " + supportedText + ", and put its java on PATH, set JAVA_HOME or pass --jdk")
}

var errNoRelease = errors.New("name the folder that holds bin, lib and release")

func openJDK(home, origin string) (JDK, error) {
	absolute, err := filepath.Abs(home)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	var release []byte
	if err == nil {
		release, err = os.ReadFile(filepath.Join(absolute, "release"))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			err = errNoRelease
		}
	} else if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("there is no such folder")
	}
	if err != nil {
		return JDK{}, fmt.Errorf("%s (from %s) is not a JDK: %w", home, origin, err)
	}
	jdk := JDK{Home: absolute}
	for line := range strings.Lines(string(release)) {
		if value, ok := strings.CutPrefix(line, "JAVA_VERSION="); ok {
			jdk.Version = strings.Trim(value, "\" \r\n")
		}
	}
	afterDigits := strings.TrimLeft(jdk.Version, "0123456789")
	if jdk.Feature, err = strconv.Atoi(strings.TrimSuffix(jdk.Version, afterDigits)); err != nil {
		return JDK{}, fmt.Errorf("%s (from %s) is not a JDK: its release file gives no JAVA_VERSION", home, origin)
	}
	if !slices.Contains(supportedFeatures, jdk.Feature) {
		return JDK{}, fmt.Errorf("%s (from %s) is Java %s; jdbg needs %s", home, origin, jdk.Version, supportedText)
	}
	if _, err := os.Stat(jdk.Modules()); err != nil {
		return JDK{}, fmt.Errorf("%s (from %s) has no class library: %w", home, origin, err)
	}
	return jdk, nil
}

// Modules returns the path of the run-time image.
func (j JDK) Modules() string { return filepath.Join(j.Home, "lib", "modules") }

// Tool returns the path of one of the JDK's programs, such as javac.
func (j JDK) Tool(name string) string { return filepath.Join(j.Home, "bin", name) }

// MaxMajor returns the newest class file version that the JDK supports.
func (j JDK) MaxMajor() uint16 { return uint16(j.Feature) + 44 }
