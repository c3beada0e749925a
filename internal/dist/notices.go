package main

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// noticesOf returns the licences of all that a binary links or embeds.
func noticesOf(binary string) ([]byte, error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	type part struct {
		title  string
		locate []string // the arguments with which go prints its folder
	}
	parts := []part{{"The standard library and runtime of " + info.GoVersion, []string{"env", "GOROOT"}}}
	for _, module := range info.Deps {
		parts = append(parts, part{module.Path + " " + module.Version, []string{"list", "-m", "-f", "{{.Dir}}", module.Path}})
	}
	parts = append(parts, part{"The libraries in the page", []string{"list", "-f", "{{.Dir}}/page/dist", "./web"}})
	text := []byte("jdbg contains the following software.\n")
	for _, p := range parts {
		folder, err := run(".", nil, "go", p.locate...)
		if err != nil {
			return nil, err
		}
		licences, err := licencesIn(strings.TrimSpace(string(folder)))
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n==== %s ====\n\n%s\n", p.title, bytes.TrimSpace(licences))
	}
	return text, nil
}

func licencesIn(folder string) (text []byte, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if licenceName.MatchString(entry.Name()) {
			licence, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			text = append(append(text, licence...), '\n')
		}
	}
	if err == nil && text == nil {
		err = fmt.Errorf("%s has no licence file", folder)
	}
	return text, err
}
