package e2e

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"jdbg/internal/classtest"
	"jdbg/internal/javatest"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
)

// These tests give each parser more than docs/limits.md allows.

const (
	memoryCap = 256 << 20
	oversize  = 4 << 30 // of a sparse file
)

// startCapped starts a process, and kills it if it ever holds more than memoryCap. A limit set by the kernel
// would count the address space that the machine reserves.
func startCapped(t *testing.T, cmd *exec.Cmd) (wait func()) {
	orFatal(t, cmd.Start())
	ended, peak := make(chan struct{}), make(chan int)
	go func() {
		for kilobytes := 0; ; {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			_, rest, _ := strings.Cut(string(status), "VmHWM:")
			if _, _ = fmt.Sscan(rest, &kilobytes); kilobytes<<10 > memoryCap {
				_ = cmd.Process.Kill()
			}
			select {
			case peak <- kilobytes << 10:
				return
			case <-ended:
				return
			case <-time.After(2 * time.Millisecond):
			}
		}
	}()
	t.Cleanup(func() { close(ended) })
	return func() {
		_ = cmd.Wait()
		if held := <-peak; held > memoryCap || !cmd.ProcessState.Exited() {
			t.Errorf("it held %d MB, and ended with %v", held>>20, cmd.ProcessState)
		}
	}
}

func classWithMain(name string, code []byte) string {
	main := classfile.Code{MaxStack: 1, MaxLocals: 2, Bytes: code}
	return string(classtest.NewBuilder(name, 49).Method("main", "([Ljava/lang/String;)V", main).Bytes())
}

// nestedSubroutines is code in which each subroutine calls the next.
func nestedSubroutines(depth int) (code []byte) {
	for range depth {
		code = append(code, classtest.Assemble(bytecode.Jsr, 0, 4, bytecode.Return, bytecode.Pop)...)
	}
	return append(code, byte(bytecode.Return))
}

// jarThatClaims has one class, whose entry claims a size.
func jarThatClaims(t *testing.T, size uint64) string {
	var text strings.Builder
	jar := zip.NewWriter(&text)
	_, err := jar.CreateRaw(&zip.FileHeader{Name: "Bomb.class", Method: zip.Deflate, UncompressedSize64: size})
	orFatal(t, err)
	orFatal(t, jar.Close())
	return text.String()
}

// recordingOf has a header record that claims a size.
func recordingOf(size int, payload string) string {
	record := binary.LittleEndian.AppendUint32([]byte{'H'}, uint32(size))
	record = append(binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE(record)), payload...)
	return "jdbg recording, format 1\n" + string(binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE([]byte(payload))))
}

func oversizeFolder(t *testing.T) string {
	dir, nested := t.TempDir(), strings.Repeat(`{"a":`, 20_000)
	array := classtest.NewBuilder("Dimensions", 49)
	array.Class(strings.Repeat("[", classfile.MaxDimensions+1) + "I")
	javatest.WriteFiles(t, dir, map[string]string{
		"huge": "", "Huge.class": "", "Main.java": "",
		"Main.class":        javatest.ReadFile(t, filepath.Join(javatest.Example(t, "bill"), "Main.class")),
		"Long.class":        classWithMain("Long", make([]byte, classfile.MaxCodeLength+1)),
		"Subroutines.class": classWithMain("Subroutines", nestedSubroutines(300)),
		"Dimensions.class":  string(array.Bytes()),
		"Claims.class":      "\xca\xfe\xba\xbe\x00\x00\x00\x31\xff\xff\x01\xff\xff",
		"bomb.jar":          jarThatClaims(t, oversize),
		"jdk/release":       `JAVA_VERSION="17"`,
		"jdk/lib/modules":   "\xda\xda\xfe\xca\x00\x00\x01\x00" + strings.Repeat("\xff", 20),
		"claims.jdbg":       recordingOf(oversize-1, "{}"),
		"nested.jdbg":       recordingOf(len(nested), nested),
		"again":             "source again",
		"list":              "break Main.main\ncontinue\nlist",
		"long":              "next\nprint " + strings.Repeat("1+", 1<<20) + "1",
		"deep":              "next\nprint " + strings.Repeat("(", 1000),
		"editor":            "Content-Length: 4000000000\r\n\r\n",
	})
	for _, name := range []string{"huge", "Huge.class", "Main.java"} {
		orFatal(t, os.Truncate(filepath.Join(dir, name), oversize))
	}
	return dir
}

func TestInputPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	dir := oversizeFolder(t)
	for line, want := range map[string]string{
		"run @huge":                         "should not be larger than 67108864",
		"run -XX:VMOptionsFile=huge Main":   "should not be larger than 67108864",
		"run Long":                          "Invalid method Code length 65536",
		"run Subroutines":                   "Subroutines nest deeper than 256",
		"run Dimensions":                    "more than 255 dimensions",
		"run Claims":                        "Truncated class file",
		"run --jdk jdk Main":                "the run-time image is truncated",
		"disasm Huge.class":                 "larger than 256 MiB",
		"disasm -cp bomb.jar Bomb":          "larger than 256 MiB",
		"replay huge":                       "it is not a recording",
		"replay claims.jdbg":                "cut short within its header",
		"replay nested.jdbg":                "exceeded max depth",
		"debug --init huge Main":            "larger than 4 MiB",
		"debug --init again Main":           "nested more than 16 deep",
		"debug Main < huge":                 "longer than 4 MiB",
		"debug Main < long":                 "at most 8000 characters",
		"debug Main < deep":                 "nested more than 200 deep",
		"debug --source-path . Main < list": "no source",
		"dap < editor":                      "content length over 4",
	} {
		t.Run(line, func(t *testing.T) {
			var output strings.Builder
			args, input, redirected := strings.Cut(line, " < ")
			cmd := javatest.Jdbg(t, strings.Fields(args)...).Prepare(t)
			if cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output; redirected {
				file, err := os.Open(filepath.Join(dir, input))
				orFatal(t, err)
				defer file.Close()
				cmd.Stdin = file
			}
			if startCapped(t, cmd)(); !strings.Contains(output.String(), want) {
				t.Errorf("no %q in:\n%s", want, output.String()[max(0, output.Len()-1000):])
			}
		})
	}
}

func TestAJDWPPacketPastTheLimitIsRefusedAndTheProgramRunsOn(t *testing.T) {
	t.Parallel()
	cmd := javatest.Jdbg(t, "run", "-agentlib:jdwp=transport=dt_socket,server=y", "-cp", javatest.Example(t, "bill"), "Main").Prepare(t)
	pipe, err := cmd.StdoutPipe()
	orFatal(t, err)
	cmd.Stderr = cmd.Stdout
	defer startCapped(t, cmd)()
	output := bufio.NewReader(pipe)
	readThrough(t, output, "address: ")
	conn, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(readThrough(t, output, "\n")))
	orFatal(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "JDWP-Handshake\xff\xff\xff\xff")
	orFatal(t, err)
	rest, err := io.ReadAll(output)
	orFatal(t, err)
	wantText(t, javatest.Result{Stdout: string(rest)}, "a packet claims 4294967295 bytes", "3 cups at 20 each: 60")
}
