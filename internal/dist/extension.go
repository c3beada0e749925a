package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const extensionSource = "editors/vscode"

// extensionTool returns a program from the extension's packages, which it installs if they are not there.
func extensionTool(name string) (string, error) {
	tool, err := filepath.Abs(filepath.Join(extensionSource, "node_modules", ".bin", name))
	if _, missing := os.Stat(tool); err == nil && missing != nil {
		_, err = run(extensionSource, nil, "npm", "ci", "--ignore-scripts")
	}
	return tool, err
}

// compileExtension returns the files of the VS Code extension, all but the binary.
func compileExtension(scratch string) (files, error) {
	tsc, err := extensionTool("tsc")
	if err != nil {
		return nil, err
	}
	if _, err := run(extensionSource, nil, tsc, "--outDir", filepath.Join(scratch, "out")); err != nil {
		return nil, err
	}
	compiled, err := read(scratch, "out/src")
	if err != nil {
		return nil, err
	}
	plain, err := read(extensionSource, "package.json", "README.md", "resources")
	return compiled.with(plain), err
}

// packExtension returns a .vsix, which it makes in a new folder.
func packExtension(folder, target string, extension files) ([]byte, error) {
	vsce, err := extensionTool("vsce")
	if err == nil {
		err = extension.write(folder)
	}
	if err == nil {
		_, err = run(folder, []string{fmt.Sprint("SOURCE_DATE_EPOCH=", epoch), "TZ=UTC"}, vsce,
			"package", "--target", target, "--no-dependencies", "--allow-missing-repository", "--skip-license", "--out", "jdbg.vsix")
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(folder, "jdbg.vsix"))
}
