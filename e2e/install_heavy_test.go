//go:build heavy

package e2e

import (
	"archive/zip"
	"debug/elf"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"jdbg/internal/javatest"
)

var whole = flag.Bool("whole", false, "run every program on arm64, and build the release twice")

func newFolder(t *testing.T, name string) string {
	dir := filepath.Join(t.TempDir(), name)
	orFatal(t, os.Mkdir(dir, 0o755))
	return dir
}

// cloneRepository returns a clone of what is committed.
func cloneRepository(t *testing.T) string {
	clone := newFolder(t, "dépôt cloné")
	javatest.Command{Path: "git", Args: []string{"clone", "--quiet", "file://" + javatest.Path(), clone}}.Output(t)
	return clone
}

func wantStatic(t *testing.T, binary string) {
	file, err := elf.Open(binary)
	orFatal(t, err)
	defer file.Close()
	if file.Section(".interp") != nil {
		t.Errorf("%s is linked dynamically", binary)
	}
}

// debugExample runs the README's session in a folder that holds only the source file. The command may start with an emulator.
func debugExample(t *testing.T, command ...string) {
	dir := newFolder(t, "mon café")
	javatest.WriteFiles(t, dir, map[string]string{"Main.java": javatest.ReadFile(t, javatest.Path("testdata", "examples", "bill", "Main.java"))})
	wantText(t, javatest.Command{
		Path: command[0], Args: append(command[1:], "debug", "Main.java"), Dir: dir,
		Stdin: "break Main.main@7\ncontinue\nstepi\noperands\nrev stepi\noperands\ncontinue\n",
	}.Run(t), "int total = price * cups;", "top  int 60", "top  int 3\n       int 20", "3 cups at 20 each: 60")
}

func TestHeavyInstallFromACloneNeedsGoAlone(t *testing.T) {
	bin := newFolder(t, "mes programmes é")
	goBin := filepath.Join(strings.TrimSpace(javatest.Command{Path: "go", Args: []string{"env", "GOROOT"}}.Output(t)), "bin")
	javatest.Command{
		Path: filepath.Join(goBin, "go"), Args: []string{"install", "./cmd/jdbg"}, Dir: cloneRepository(t),
		Env: []string{"PATH=" + goBin, "GOBIN=" + bin, "CGO_ENABLED="}, Timeout: 10 * time.Minute,
	}.Output(t)
	wantStatic(t, filepath.Join(bin, "jdbg"))
	debugExample(t, filepath.Join(bin, "jdbg"))
}

func buildRelease(t *testing.T, repository string) string {
	dist := newFolder(t, "version publiée")
	javatest.Command{Path: "go", Args: []string{"run", "./internal/dist", dist}, Dir: repository, Timeout: 15 * time.Minute}.Output(t)
	javatest.Command{Path: "sha256sum", Args: []string{"--check", "SHA256SUMS"}, Dir: dist}.Output(t)
	return dist
}

// unpack returns the folder in a processor's archive, once it has checked what that holds.
func unpack(t *testing.T, dist, goarch string) string {
	archives, _ := filepath.Glob(filepath.Join(dist, "jdbg-*-linux-"+goarch+".tar.gz"))
	javatest.Command{Path: "tar", Args: append([]string{"xzf"}, archives...), Dir: dist}.Output(t)
	dir := strings.TrimSuffix(archives[0], ".tar.gz")
	wantStatic(t, filepath.Join(dir, "jdbg"))
	notices := javatest.Result{Stdout: javatest.ReadFile(t, filepath.Join(dir, "NOTICES.txt"))}
	wantText(t, notices, "The Go Authors", "==== github.com/gorilla/websocket v", "preact")
	vsix, err := zip.OpenReader(filepath.Join(dir, "jdbg.vsix"))
	orFatal(t, err)
	defer vsix.Close()
	_, err = fs.Stat(vsix, "extension/out/src/extension.js")
	orFatal(t, err)
	if inside, err := fs.ReadFile(vsix, "extension/bin/jdbg"); string(inside) != javatest.ReadFile(t, filepath.Join(dir, "jdbg")) {
		t.Errorf("the extension has another binary: %v", err)
	}
	return dir
}

func TestHeavyRelease(t *testing.T) {
	dist := buildRelease(t, javatest.Path())
	dirs := map[string]string{"amd64": unpack(t, dist, "amd64"), "arm64": unpack(t, dist, "arm64")}
	t.Run("debug", func(t *testing.T) { debugExample(t, filepath.Join(dirs[runtime.GOARCH], "jdbg")) })
	t.Run("completions", func(t *testing.T) { checkCompletions(t, filepath.Join(dirs[runtime.GOARCH], "completions")) })
	t.Run("arm64", func(t *testing.T) { runEmulated(t, filepath.Join(dirs["arm64"], "jdbg")) })
	if *whole {
		sums := func() string {
			return javatest.ReadFile(t, filepath.Join(buildRelease(t, cloneRepository(t)), "SHA256SUMS"))
		}
		if first, second := sums(), sums(); first != second {
			t.Errorf("one commit gave\n%sand then\n%s", first, second)
		}
	}
}

// processorPrograms are those that depend most on the processor: arithmetic, system calls and their structures.
var processorPrograms = strings.Fields(`Conversions FloatingPoint IntArithmetic LongArithmetic MathFunctions BigNumbers Buffers
	FileChannels FileSystemCalls SocketChannels Signals StackOverflowRecovery VariableHandles ZipStreams`)

// beyondEmulator are those that need what qemu-user lacks: the socket option for a multicast interface, and one
// start time for the whole process in /proc.
var beyondEmulator = []string{"Sockets", "PlainSockets", "Processes"}

func runEmulated(t *testing.T, binary string) {
	debugExample(t, "qemu-aarch64", binary)
	for _, p := range javatest.Programs(t, javatest.JDK(t)) {
		if *whole && !slices.Contains(beyondEmulator, p.Name) || slices.Contains(processorPrograms, p.Name) {
			t.Run(p.Name, func(t *testing.T) {
				t.Parallel()
				jdbg := javatest.Command{Path: "qemu-aarch64", Args: append([]string{binary, "run"}, p.Args()...), Stdin: p.Stdin, Timeout: 10 * time.Minute}
				wantSame(t, jdbg, jdbg.Run(t), p.Expected(t))
			})
		}
	}
}

// completers print, for the line in $LINE, what each shell would offer.
var completers = map[string]string{
	"bash": `source jdbg.bash; read -a COMP_WORDS <<<"$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_jdbg jdbg "${COMP_WORDS[-1]}"; echo "${COMPREPLY[@]}"`,
	"fish": `source jdbg.fish; echo (complete -C $LINE | cut -f1)`,
	"zsh": `zmodload zsh/zpty; zpty shell zsh -f -i
		zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -D -u; bindkey -e'
		zpty -w shell "$LINE"$'\t\C-aecho GOT '
		zpty -r shell seen $'*\nGOT jdbg*\n'; echo ${${=seen}[-1]}`,
}

func checkCompletions(t *testing.T, dir string) {
	for shell, script := range completers {
		for line, want := range map[string]string{
			"jdbg expl": "explain", "jdbg explain --ht": "--html", "jdbg debug -ea --no-r": "--no-record", "jdbg help see": "seeds",
			"jdbg completion z": "zsh", "jdbg run -XX": "-XX:+PrintCompilation",
		} {
			got := javatest.Command{Path: shell, Args: []string{"-c", script}, Dir: dir, Env: []string{"LINE=" + line, "HOME=" + t.TempDir(), "TERM=dumb"}}.Output(t)
			if strings.TrimSpace(got) != want {
				t.Errorf("%s completes %q with %q, want %s", shell, line, got, want)
			}
		}
	}
}
