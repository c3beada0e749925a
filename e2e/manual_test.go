package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

// manualPages returns the text of each page, by its path.
func manualPages(t *testing.T) map[string]string {
	top, _ := filepath.Glob(javatest.Path("*.md"))
	docs, _ := filepath.Glob(javatest.Path("docs", "*.md"))
	pages := map[string]string{}
	for _, path := range append(top, docs...) {
		pages[path] = javatest.ReadFile(t, path)
	}
	return pages
}

// example is a command from the manual, and the lines that are shown after it.
type example struct {
	command string
	shown   []string
}

// examplesIn finds the jdbg commands in a page's blocks. A block that starts at the prompt continues the last of them.
func examplesIn(page string) (examples []example) {
	command := regexp.MustCompile(`^(\$ )?(?:jdbg|go run \./cmd/jdbg)( .*)`)
	for _, block := range regexp.MustCompile("(?ms)^```\\w*\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		showing := strings.HasPrefix(block[1], "(jdbg) ") && examples != nil
		for line := range strings.Lines(block[1]) {
			if match := command.FindStringSubmatch(line); match != nil && !strings.Contains(line, "JAVA_ARGS") {
				examples, showing = append(examples, example{command: "jdbg" + match[2]}), match[1] != ""
			} else if line = strings.TrimRight(line, "\n"); showing && strings.TrimSpace(line) != "…" {
				examples[len(examples)-1].shown = append(examples[len(examples)-1].shown, line)
			}
		}
	}
	return examples
}

// readersFolder has the files that the examples name.
func readersFolder(t *testing.T) string {
	dir, bill := t.TempDir(), javatest.ReadFile(t, javatest.Path("testdata", "examples", "bill", "Main.java"))
	plain := javatest.ReadFile(t, filepath.Join(javatest.Example(t, "bill"), "Main.class"))
	module := javatest.CompileSources(t, map[string]string{"module-info.java": "module com.example {}", "Main.java": "package com.example;" + bill})
	packaged := javatest.ReadFile(t, filepath.Join(module, "com", "example", "Main.class"))
	javatest.WriteFiles(t, dir, map[string]string{
		"Main.java": bill, "testdata/examples/bill/Main.java": bill, "src/main/java/Main.java": bill,
		"Main.class": plain, "out/Main.class": plain,
		"app.jar":        jarOf(t, "Main-Class: com.example.Main\n", map[string]string{"com/example/Main.class": packaged}),
		"LockOrder.java": javatest.ReadFile(t, "testdata/races/LockOrder.java"),
	})
	orFatal(t, os.CopyFS(filepath.Join(dir, "mods", "example"), os.DirFS(module)))
	orFatal(t, os.Symlink(javatest.Binary(t), filepath.Join(dir, "jdbg")))
	return dir
}

func TestTheManualsExamplesRunAsShown(t *testing.T) {
	t.Parallel()
	unattended := strings.NewReplacer("address=5005", "address=0,suspend=n", "--dap 4711", "--dap 0")
	anySeed := regexp.MustCompile(`--seed \d+`)
	dir, count := readersFolder(t), 0
	for path, page := range manualPages(t) {
		for _, e := range examplesIn(page) {
			shell := javatest.Command{Path: "bash", Args: []string{"-c", unattended.Replace(e.command)}, Dir: dir, Env: []string{"HOME=" + dir, "PATH=" + dir + ":" + os.Getenv("PATH")}}
			for _, line := range e.shown {
				if typed, ok := strings.CutPrefix(line, "(jdbg) "); ok {
					shell.Stdin += typed + "\n"
				}
			}
			result := shell.Run(t)
			rest, ok := anySeed.ReplaceAllString(result.Stdout, ""), result.Exit == 0 || strings.HasPrefix(e.command, "jdbg seeds")
			for i := 0; i < len(e.shown) && ok; i++ {
				_, rest, ok = strings.Cut(rest, anySeed.ReplaceAllString(e.shown[i], "")+"\n")
			}
			if count++; !ok {
				t.Errorf("%s shows %s\n%s\nbut that gives %v", path, e.command, strings.Join(e.shown, "\n"), result)
			}
		}
	}
	if count < 10 {
		t.Errorf("only %d examples were found", count)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w\n #-]`)
	pages := manualPages(t)
	for path, page := range pages {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			headings := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(pages[target]), ""), " ", "-")
			if _, err := os.Stat(target); err != nil || match[2] != "" && !strings.Contains(headings, "#-"+match[2]+"\n") {
				t.Errorf("%s has a broken link: %s", path, match[0])
			}
		}
	}
}
