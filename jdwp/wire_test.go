package jdwp

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"jdbg/debugger/launch"
	"jdbg/internal/javatest"
	"jdbg/vm"
	"jdbg/vm/world"
)

// served is Till, running in this process under an agent that listens.
type served struct {
	testing.TB
	output   *os.File
	seen     string
	finished chan int
}

func serve(t testing.TB, options string) *served {
	reader, writer, err := os.Pipe()
	ensure(t, err)
	args := []string{"--jdk", javatest.JDK(t).Home, "-Xmx32m", "-cp", javatest.Compile(t, "testdata/Till.java"), "Till"}
	config, err := launch.Configure(args, javatest.Getenv, world.Streams{In: os.Stdin, Out: writer, Err: writer})
	ensure(t, err)
	parsed, err := Parse("transport=dt_socket,server=y" + options)
	ensure(t, err)
	machine, err := vm.New(config)
	ensure(t, err)
	s := &served{TB: t, output: reader, finished: make(chan int, 1)}
	go func() {
		status, err := Run(machine, parsed)
		if err != nil {
			_, _ = io.WriteString(writer, err.Error()+"\n")
		}
		writer.Close()
		s.finished <- status
	}()
	return s
}

func ensure(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// await reads the program's output up to a pattern, and returns its last group.
func (s *served) await(pattern string) string {
	s.Helper()
	for wanted, buffer := regexp.MustCompile(pattern), make([]byte, 4096); ; {
		if at := wanted.FindStringSubmatchIndex(s.seen); at != nil {
			group := s.seen[at[len(at)-2]:at[len(at)-1]]
			s.seen = s.seen[at[1]:]
			return group
		}
		n, err := s.output.Read(buffer)
		if s.seen += string(buffer[:n]); err != nil {
			s.Fatalf("wanted %q, but the output ended with:\n%s", pattern, s.seen)
		}
	}
}

func (s *served) port() string { return s.await(`address: (\d+)\n`) }

// peer is a client that speaks in bytes.
type peer struct {
	testing.TB
	net.Conn
}

func (s *served) dial(port, hello string) peer {
	conn, err := net.Dial("tcp", "127.0.0.1:"+port)
	ensure(s, err)
	s.Cleanup(func() { conn.Close() })
	_, err = io.WriteString(conn, hello)
	ensure(s, err)
	return peer{s, conn}
}

func (s *served) attach(port string) peer { return s.greet(s.dial(port, "").Conn) }

func (s *served) greet(conn net.Conn) peer {
	_, err := io.WriteString(conn, greeting)
	ensure(s, err)
	_, err = io.ReadFull(conn, make([]byte, len(greeting)))
	ensure(s, err)
	return peer{s, conn}
}

func (p peer) receive() []byte {
	header := make([]byte, headerSize)
	_, err := io.ReadFull(p, header)
	ensure(p, err)
	packet := append(header, make([]byte, binary.BigEndian.Uint32(header)-headerSize)...)
	_, err = io.ReadFull(p, packet[headerSize:])
	ensure(p, err)
	return packet
}

// pack encodes bytes, int32s, IDs and strings.
func pack(fields ...any) []byte {
	var e encoder
	for _, field := range fields {
		switch field := field.(type) {
		case byte:
			e.byte(field)
		case int:
			e.int(field)
		case uint64:
			e.long(field)
		case string:
			e.string(field)
		}
	}
	return e.data
}

// ask sends a command, and returns its reply without any events that come first.
func (p peer) ask(set, command byte, data []byte) (errorCode, *decoder) {
	e := encoder{append(make([]byte, headerSize), data...)}
	_, err := p.Write(e.finish(1, 0, uint16(set)<<8|uint16(command)))
	ensure(p, err)
	for {
		if packet := p.receive(); packet[8] == replyFlag {
			return errorCode(binary.BigEndian.Uint16(packet[9:])), &decoder{packet[headerSize:]}
		}
	}
}

func (p peer) get(set, command byte, fields ...any) *decoder {
	p.Helper()
	code, reply := p.ask(set, command, pack(fields...))
	if code != 0 {
		p.Fatalf("command %d.%d failed with %d", set, command, code)
	}
	return reply
}

// event returns the data of the next event, after its kind and request.
func (p peer) event() *decoder { return &decoder{p.receive()[headerSize+10:]} }

func (p peer) method(class uint64, name string) uint64 {
	methods := p.get(2, 5, class)
	for range methods.int() {
		if id, found, _, _ := methods.long(), methods.string(), methods.string(), methods.int(); found == name {
			return id
		}
	}
	p.Fatalf("there is no method %s", name)
	return 0
}

// stop holds the IDs of a stop at the start of Till.main.
type stop struct{ thread, frame, class, main, total, args, text uint64 }

func (p peer) runToMain() (s stop) {
	s.thread = p.event().long()
	p.get(15, 1, byte(8), byte(2), 1, byte(5), "Till")
	p.get(1, 9)
	s.class = binary.BigEndian.Uint64(p.event().data[9:])
	s.main, s.total = p.method(s.class, "main"), p.method(s.class, "total")
	p.get(15, 1, byte(2), byte(2), 1, byte(7), byte(1), s.class, s.main, uint64(0))
	p.get(1, 9)
	p.event()
	s.frame = binary.BigEndian.Uint64(p.get(11, 6, s.thread, 0, 1).data[4:])
	s.args = binary.BigEndian.Uint64(p.get(16, 1, s.thread, s.frame, 1, 0, byte('[')).data[5:])
	s.text = p.get(1, 11, "text").long()
	return s
}

func TestBadCommandsGetTheirErrorsAndHarmNothing(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "wire.log")
	program := serve(t, ",wirelog="+log)
	p := program.attach(program.port())
	s := p.runToMain()
	const forged = uint64(1 << 40)
	for name, test := range map[string]struct {
		set, command byte
		data         []byte
		want         errorCode
	}{
		"vendor command":        {128, 1, nil, errNotImplemented},
		"gap in a set":          {9, 4, nil, errNotImplemented},
		"missing data":          {2, 1, []byte{0, 0}, errIllegalArgument},
		"huge count":            {1, 21, pack(1 << 30), errIllegalArgument},
		"negative length":       {1, 11, pack(-1), errIllegalArgument},
		"forged object":         {9, 1, pack(forged), errInvalidObject},
		"string as class":       {2, 1, pack(s.text), errInvalidClass},
		"string as thread":      {11, 1, pack(s.text), errInvalidThread},
		"string as array":       {13, 1, pack(s.text), errInvalidArray},
		"class as string":       {10, 1, pack(s.class), errInvalidString},
		"forged method":         {6, 1, pack(s.class, forged), errInvalidMethod},
		"forged field":          {9, 2, pack(s.text, 1, forged), errInvalidField},
		"stale frame":           {16, 3, pack(s.thread, s.frame-1<<24), errInvalidFrame},
		"slot out of range":     {16, 1, pack(s.thread, s.frame, 1, 99, byte('I')), errInvalidSlot},
		"reference as int":      {16, 1, pack(s.thread, s.frame, 1, 0, byte('I')), errTypeMismatch},
		"int into a reference":  {16, 2, pack(s.thread, s.frame, 1, 0, byte('I'), 5), errTypeMismatch},
		"string into an array":  {16, 2, pack(s.thread, s.frame, 1, 0, byte('s'), s.text), errTypeMismatch},
		"unknown tag":           {16, 2, pack(s.thread, s.frame, 1, 0, byte('?'), 5), errInvalidTag},
		"index out of range":    {13, 2, pack(s.args, 1, 1), errInvalidIndex},
		"too few arguments":     {3, 3, pack(s.class, s.thread, s.total, 0, 1), errIllegalArgument},
		"wrong argument":        {3, 3, pack(s.class, s.thread, s.total, 2, byte('I'), 1, byte('s'), s.text, 1), errTypeMismatch},
		"wrong result":          {11, 14, pack(s.thread, byte('I'), 1), errTypeMismatch},
		"pop the last frame":    {16, 4, pack(s.thread, s.frame), errNoMoreFrames},
		"inside an instruction": {15, 1, pack(byte(2), byte(2), 1, byte(7), byte(1), s.class, s.main, uint64(3)), errInvalidLocation},
		"breakpoint nowhere":    {15, 1, pack(byte(2), byte(2), 0), errIllegalArgument},
		"unknown event":         {15, 1, pack(byte(77), byte(2), 0), errInvalidEventType},
		"count of zero":         {15, 1, pack(byte(6), byte(2), 1, byte(1), 0), errInvalidCount},
		"not a class file":      {1, 18, pack(1, s.class, "junk"), errInvalidClassFormat},
	} {
		if got, _ := p.ask(test.set, test.command, test.data); got != test.want {
			t.Errorf("%s: error %d, want %d", name, got, test.want)
		}
	}
	p.Close() // with the program suspended, and a breakpoint set
	program.await("total 60\n")
	if status := <-program.finished; status != 0 {
		t.Errorf("the program exited with status %d", status)
	}
	if text := javatest.ReadFile(t, log); !strings.Contains(text, "<- #1 StackFrame.PopFrames ") || !strings.Contains(text, "-> #1 error 31") {
		t.Errorf("the wire log is:\n%s", text)
	}
}

func TestBadFramingClosesTheConnection(t *testing.T) {
	t.Parallel()
	for _, bad := range []string{"\x00\x00\x00\x03", "\x7f\xff\xff\xff", "\x00\x00\x01\x00\x00\x00"} {
		program := serve(t, "")
		port := program.port()
		if _, err := io.ReadAll(program.dial(port, "GET / HTTP/1.1")); err != nil {
			t.Errorf("a wrong handshake ended with %v", err)
		}
		program.await("could not attach")
		p := program.attach(port)
		_, err := io.WriteString(p, bad)
		ensure(t, errors.Join(err, p.Conn.(*net.TCPConn).CloseWrite()))
		_, _ = io.ReadAll(p) // until it is closed, cleanly or not
		program.await("total 60\n")
	}
}

// mangle sends a command whose data a script makes out of real IDs, small numbers and raw bytes.
func (s stop) mangle(p peer, set, command byte, script []byte) {
	// These would let the program run on, or wait for it to.
	if key := [2]byte{set, command}; strings.Contains("\x01\x06 \x01\x09 \x01\x0a \x01\x0e \x01\x08 \x0b\x02 \x0b\x03 \x03\x03 \x03\x04 \x05\x01 \x09\x06", string(key[:])) {
		return
	}
	ids := []uint64{s.thread, s.frame, s.class, s.main, s.total, s.args, s.text, 0}
	var data []byte
	for _, b := range script {
		switch b >> 6 {
		case 0, 1:
			data = append(data, pack(ids[b%8])...)
		case 2:
			data = append(data, pack(int(b%8)-1)...)
		default:
			data = append(data, "\x00\x01\x02\x03\x04\x07\x08\x0a\x0b\x14\x28IJL[s"[b%16])
		}
	}
	if code, _ := p.ask(set, command, data); code == errInternal {
		p.Errorf("command %d.%d with %x met a bug", set, command, data)
	}
}

func TestMangledCommandsMeetNoBug(t *testing.T) {
	t.Parallel()
	program := serve(t, ",operands=y")
	p := program.attach(program.port())
	s := p.runToMain()
	random := rand.NewChaCha8([32]byte{})
	for set, commands := range commandSets() {
		for command := range commands.commands {
			for size := range 120 {
				script := make([]byte, size%7)
				_, _ = random.Read(script)
				s.mangle(p, byte(set), byte(command), script)
			}
		}
	}
	p.get(1, 10, 7)
	if status := <-program.finished; status != 7 {
		t.Errorf("asked to exit with 7, it gave %d", status)
	}
}

func FuzzCommand(f *testing.F) {
	program := serve(f, ",operands=y")
	p := program.attach(program.port())
	s := p.runToMain()
	f.Add(byte(16), byte(1), []byte{0, 1, 0x82, 0x81, 0xce})
	f.Add(byte(15), byte(1), []byte{0xc2, 0xc2, 0x82, 0xc5, 0xc1, 2, 3, 7})
	f.Add(byte(1), byte(1), []byte("\x00\x00\x00\x0b1234\x00\x01\x01\x00\x00\x00\x0c1234\x00\x01\x01x\x7f\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, set, command byte, script []byte) {
		checkFraming(t, script)
		s.mangle(peer{t, p.Conn}, set, command, script)
	})
}

// checkFraming reads a stream's packets, each of which must be the next bytes and as long as it says.
func checkFraming(t *testing.T, stream []byte) {
	l := &link{reader: bufio.NewReader(bytes.NewReader(stream))}
	for packet, err := l.receive(); err == nil; packet, err = l.receive() {
		if len(packet) < headerSize || len(packet) != int(binary.BigEndian.Uint32(packet)) || !bytes.HasPrefix(stream, packet) {
			t.Fatalf("%x gives the packet %x", stream, packet)
		}
		stream = stream[len(packet):]
	}
}

func TestOptions(t *testing.T) {
	for text, want := range map[string]string{
		"server=y":                     "127.0.0.1:0",
		"server=y,address=5005":        "127.0.0.1:5005",
		"server=y,address=*:5005":      ":5005",
		"address=5005,timeout=10":      "localhost:5005",
		"address=[::1]:5005,suspend=n": "[::1]:5005",
	} {
		if o, err := Parse("transport=dt_socket," + text); err != nil || o.address != want {
			t.Errorf("%s gives %q, %v", text, o.address, err)
		}
	}
	for text, want := range map[string]string{
		"server=n":                  "an address is needed",
		"server=yes":                "server must be y or n",
		"adress=1":                  `no option "adress"`,
		"address=host":              "port number",
		"address=70000":             "port number",
		"address=1,timeout=soon":    "milliseconds",
		"address=1,allow=localhost": "neither an address nor a network",
		"address=1,onuncaught=y":    "need launch",
		"transport=dt_shmem":        "must be dt_socket",
	} {
		if _, err := Parse("transport=dt_socket," + text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestWaitingForADebuggerCanTimeOut(t *testing.T) {
	t.Parallel()
	program := serve(t, ",timeout=1,quiet=y")
	if said := program.await(`^(.*)\n`); !strings.Contains(said, "timeout") || <-program.finished != 2 {
		t.Errorf("it said %q", said)
	}
}
