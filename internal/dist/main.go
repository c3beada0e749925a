// Command dist builds a release: an archive for each processor, and their checksums.
//
//	go run ./internal/dist [FOLDER]
//
// It runs in the repository's root, and writes to dist unless a folder is named. The same commit and the same Go
// give the same bytes, since no time, owner or path of the build gets into an archive.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// platform is a processor, by Go's name and by VS Code's.
type platform struct{ goarch, vscode string }

var platforms = []platform{{"amd64", "linux-x64"}, {"arm64", "linux-arm64"}}

func main() {
	folder := "dist"
	if len(os.Args) > 2 || len(os.Args) == 2 && strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "Usage: go run ./internal/dist [FOLDER]")
		os.Exit(2)
	} else if len(os.Args) == 2 {
		folder = os.Args[1]
	}
	if err := release(folder); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func release(folder string) error {
	scratch, err := os.MkdirTemp("", "jdbg-dist-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	common, version, err := commonFiles(scratch)
	if err != nil {
		return err
	}
	extension, err := compileExtension(scratch)
	if err != nil {
		return err
	}
	var sums []byte
	output := files{}
	for _, p := range platforms {
		own, err := p.files(scratch, extension)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("jdbg-%s-linux-%s", version, p.goarch)
		archive, err := common.with(own).archive(name)
		if err != nil {
			return err
		}
		output[name+".tar.gz"] = archive
		sums = fmt.Appendf(sums, "%x  %s.tar.gz\n", sha256.Sum256(archive), name)
	}
	if err := output.with(files{"SHA256SUMS": sums}).write(folder); err != nil {
		return err
	}
	fmt.Printf("%s now holds:\n%s", folder, sums)
	return nil
}

// run returns a program's standard output.
func run(dir string, env []string, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("%s failed:\n%s%s", cmd, output, failed.Stderr)
	}
	return output, err
}

// buildBinary makes a static jdbg, for the host if goarch is empty. It returns its path.
func buildBinary(scratch, goarch string) (string, error) {
	path := filepath.Join(scratch, "jdbg-"+goarch)
	env := []string{"CGO_ENABLED=0", "GOOS=linux", "GOARCH=" + goarch, "GOAMD64=v1", "GOARM64=v8.0"}
	_, err := run(".", env, "go", "build", "-trimpath", "-pgo=cmd/jdbg/release.pgo", "-buildvcs=auto", "-ldflags=-s -w", "-o", path, "./cmd/jdbg")
	return path, err
}

// commonFiles returns what every archive holds. The example is where the README says that it is.
func commonFiles(scratch string) (common files, version string, err error) {
	if common, err = read(".", "README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs", "testdata/examples", "vm/natives/unsupported.txt"); err != nil {
		return nil, "", fmt.Errorf("run this in the repository's root: %w", err)
	}
	jdbg, err := buildBinary(scratch, "")
	if err != nil {
		return nil, "", err
	}
	for shell, name := range map[string]string{"bash": "jdbg.bash", "zsh": "_jdbg", "fish": "jdbg.fish"} {
		if common["completions/"+name], err = run(".", nil, jdbg, "completion", shell); err != nil {
			return nil, "", err
		}
	}
	about, err := run(".", nil, jdbg, "version")
	if err == nil {
		_, err = fmt.Sscanf(string(about), "jdbg %s", &version)
	}
	return common, version, err
}

// files returns what is particular to the platform's archive.
func (p platform) files(scratch string, extension files) (files, error) {
	path, err := buildBinary(scratch, p.goarch)
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	notices, err := noticesOf(path)
	if err != nil {
		return nil, err
	}
	vsix, err := packExtension(filepath.Join(scratch, p.vscode), p.vscode, extension.with(files{"bin/jdbg": binary, "bin/NOTICES.txt": notices}))
	return files{"jdbg": binary, "NOTICES.txt": notices, "jdbg.vsix": vsix}, err
}
