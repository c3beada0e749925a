package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

func replay(t *testing.T, file, commands string, options ...string) javatest.Result {
	command := javatest.Jdbg(t, append(append([]string{"replay"}, options...), file)...)
	command.Stdin, command.Dir = commands, t.TempDir()
	return command.Run(t)
}

func wantText(t *testing.T, result javatest.Result, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(result.Stdout+result.Stderr, part) {
			t.Errorf("%q is missing from: %v", part, result)
		}
	}
}

func TestSeedsExposeRacesThatReplay(t *testing.T) {
	sources, _ := filepath.Glob("testdata/races/*.java")
	classes := javatest.Compile(t, sources...)
	for _, race := range []struct{ main, failure, commands, shown string }{
		{"LostUpdate", "threw java.lang.AssertionError", "continue\nlast-write count\n", "Last write"},
		{"LockOrder", "deadlocked", "continue\nlocks\n", "Deadlock: "},
		{"InitialisationCycle", "deadlocked", "continue\nbt all\n", "Shape.<clinit>"},
	} {
		t.Run(race.main, func(t *testing.T) {
			t.Parallel()
			javatest.Jdbg(t, "run", "-cp", classes, race.main).Output(t)
			file := filepath.Join(t.TempDir(), "failure")
			found := javatest.Jdbg(t, "seeds", "--record", file, "-cp", classes, race.main).Run(t)
			wantText(t, found, race.failure)
			wantText(t, replay(t, file, race.commands), race.shown)
			seed := regexp.MustCompile(`--seed \d+`).FindString(found.Stdout)
			again := javatest.Jdbg(t, "seeds", "--tries", "1", "--record", file, strings.Replace(seed, " ", "=", 1), "-Xint", "-cp", classes, race.main).Run(t)
			if again != found {
				t.Errorf("%s gave %v\nand then %v", seed, found, again)
			}
		})
	}
}

func TestARecordingNeedsOnlyTheSameJDK(t *testing.T) {
	t.Parallel()
	dir, jdk := t.TempDir(), javatest.JDK(t)
	if err := os.CopyFS(filepath.Join(dir, "gone"), os.DirFS(javatest.Example(t, "bill"))); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "la même.jdbg")
	javatest.WriteFiles(t, dir, map[string]string{"la même.jdbg": "", "other/release": `JAVA_VERSION="` + jdk.Version + `"`, "other/lib/modules": "another build"})
	printed := javatest.Jdbg(t, "run", "--record", file, "-cp", filepath.Join(dir, "gone"), "Main").Output(t)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
	javatest.WriteFiles(t, dir, map[string]string{"moved/release": javatest.ReadFile(t, filepath.Join(jdk.Home, "release"))})
	if err := errors.Join(os.RemoveAll(filepath.Join(dir, "gone")), os.Symlink(filepath.Join(jdk.Home, "lib"), filepath.Join(dir, "moved", "lib"))); err != nil {
		t.Fatal(err)
	}
	result := replay(t, file, "continue\nbreak Main.main@7\nrev continue\noperands\ncontinue\n", "--jdk", filepath.Join(dir, "moved"))
	if wantText(t, result, "int 20", "end of the recording"); strings.Count(result.Stdout, printed) != 1 {
		t.Errorf("the output is not shown once: %v", result)
	}
	wantText(t, replay(t, file, "", "--jdk", filepath.Join(dir, "other")), "another build of JDK")

	whole := javatest.ReadFile(t, file)
	javatest.WriteFiles(t, dir, map[string]string{"short": whole[:len(whole)-3], "corrupt": strings.Replace(whole, "Main", "Mein", 1)})
	wantText(t, replay(t, filepath.Join(dir, "short"), "continue\n"), "was cut short", "end of the recording")
	wantText(t, replay(t, filepath.Join(dir, "corrupt"), ""), "checksum is wrong")
	wantText(t, replay(t, filepath.Join(dir, "moved", "release"), ""), "not a recording")
}
