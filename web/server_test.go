package web

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"jdbg/debugger/launch"
	"jdbg/inspect/explain"
	"jdbg/internal/javatest"
	"jdbg/vm/world"
)

// serve shows an example, stopped before its main class loads, and returns the page's address.
func serve(t *testing.T, example string) *url.URL {
	null := javatest.Value(os.OpenFile(os.DevNull, os.O_RDWR, 0))
	streams := world.Streams{In: null, Out: null, Err: null}
	config, err := launch.Configure([]string{"--jdk", javatest.JDK(t).Home, "-cp", javatest.Example(t, example), "Main"}, os.Getenv, streams)
	if err != nil {
		t.Fatal(err)
	}
	program := javatest.Value(launch.New(config))
	program.Records = true
	server := javatest.Value(Listen("0", program))
	session, err := program.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close(); session.Close() })
	server.Show(session, nil)
	return javatest.Value(url.Parse(server.URL()))
}

type client struct {
	*testing.T
	conn *websocket.Conn
}

func dial(page *url.URL, origin string) (*websocket.Conn, error) {
	conn, response, err := websocket.DefaultDialer.Dial("ws://"+page.Host+"/socket?"+page.RawQuery, http.Header{"Origin": {origin}})
	if response != nil {
		response.Body.Close()
	}
	return conn, err
}

func connect(t *testing.T, page *url.URL) client {
	conn := javatest.Value(dial(page, "http://"+page.Host))
	t.Cleanup(func() { conn.Close() })
	return client{t, conn}
}

// ask sends a request, given without its braces, and returns the error of its answer.
func (c client) ask(result any, format string, args ...any) string {
	c.Helper()
	if err := c.conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"id":1,`+format+`}`, args...)); err != nil {
		c.Fatal(err)
	}
	for {
		reply := message{Result: result}
		if err := c.conn.ReadJSON(&reply); err != nil {
			c.Fatal(err)
		} else if reply.ID != 0 || reply.Error != "" {
			return reply.Error
		}
	}
}

// move asks the program to move, and returns its state once it is no longer running.
func (c client) move(request string) (s state) {
	c.Helper()
	if problem := c.ask(nil, "%s", request); problem != "" {
		c.Fatal(problem)
	}
	for c.ask(&s, `"command":"state"`); s.Phase == "running"; {
		c.ask(&s, `"command":"state"`)
	}
	return s
}

func TestOnlyThePageItselfIsServed(t *testing.T) {
	page := serve(t, "bill")
	if page.Hostname() != "127.0.0.1" {
		t.Errorf("it listens on %s", page.Host)
	}
	for _, c := range []struct {
		query, host, origin string
		want                int
	}{
		{page.RawQuery, page.Host, "", http.StatusOK},
		{page.RawQuery, "localhost:" + page.Port(), "", http.StatusOK},
		{"", page.Host, "", http.StatusForbidden},
		{page.RawQuery + "x", page.Host, "", http.StatusForbidden},
		{page.RawQuery, "site.example:" + page.Port(), "", http.StatusForbidden},
		{page.RawQuery, page.Host, "http://site.example", http.StatusForbidden},
	} {
		request := javatest.Value(http.NewRequest(http.MethodGet, "http://"+page.Host+"/?"+c.query, nil))
		request.Host, request.Header["Origin"] = c.host, []string{c.origin}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v: status %d", c, response.StatusCode)
		}
	}
	for _, origin := range []string{"", "null", "http://site.example", "http://127.0.0.1:1"} {
		if _, err := dial(page, origin); err == nil {
			t.Errorf("a socket from origin %q was accepted", origin)
		}
	}
	if _, err := dial(&url.URL{Host: page.Host}, "http://"+page.Host); err == nil {
		t.Error("a socket without the token was accepted")
	}
}

func TestStepsToABreakpointAndShowsTheOperands(t *testing.T) {
	c := connect(t, serve(t, "bill"))
	top := c.move(`"command":"step","step":"instruction"`).Frames[0]
	if top.Name != "Main.main" || top.Offset != 0 {
		t.Fatalf("the first step ended at %+v", top)
	}
	var code method
	c.ask(&code, `"command":"method","method":%d`, top.Method)
	multiply := code.Instructions[slices.IndexFunc(code.Instructions, func(in instruction) bool { return in.Mnemonic == "imul" })]
	c.ask(nil, `"command":"break","method":%d,"offset":%d`, top.Method, multiply.Offset)
	if operands := c.move(`"command":"continue"`).Slots.Operands; len(operands) != 2 || operands[0].Text != "20" || operands[1].Text != "3" || multiply.Pops != 2 {
		t.Errorf("at %+v the operands are %+v", multiply, operands)
	}
	if operands := c.move(`"command":"step","step":"instruction"`).Slots.Operands; len(operands) != 1 || operands[0].Text != "60" {
		t.Errorf("after imul the operands are %+v", operands)
	}
}

func TestExplainsAfterTheEndAndSurvivesAnyRequest(t *testing.T) {
	c := connect(t, serve(t, "clinit"))
	random, names := rand.New(rand.NewPCG(1, 2)), slices.Sorted(maps.Keys(commands()))
	mangle := func() {
		for range 400 {
			name, number := names[random.IntN(len(names))], func() int { return random.IntN(900) - 200 }
			if name == "continue" || name == "atlas" {
				continue
			}
			problem := c.ask(nil, `"command":%q,"class":%d,"method":%d,"frame":%d,"thread":%d,"line":%d,"offset":-9,"breakpoint":%d,"name":"a","step":"?"`,
				name, number(), random.IntN(2)*number(), number(), number(), number(), number())
			if strings.Contains(problem, "internal error") {
				t.Fatal(problem)
			}
		}
	}
	mangle()
	if problem := c.ask(nil, `"command":7`); problem == "" {
		t.Error("a malformed request was accepted")
	}
	for s := (state{}); s.Phase != "ended"; {
		s = c.move(`"command":"continue"`)
	}
	mangle()
	var report explain.Report
	if c.ask(&report, `"command":"report"`); len(report.Explanations) != 1 || !strings.Contains(report.Explanations[0].Cause, "eighty") {
		t.Errorf("the report is %+v", report)
	}
}

func TestReportKeepsTheProgramsTextOutOfItsMarkup(t *testing.T) {
	const hostile = `</script><!--<img src=x>`
	var page strings.Builder
	if err := WriteReport(&page, &explain.Report{Program: hostile}); err != nil {
		t.Fatal(err)
	}
	_, data, _ := strings.Cut(page.String(), `id="report">`)
	data, _, _ = strings.Cut(data, "<")
	var report explain.Report
	if err := json.Unmarshal([]byte(data), &report); err != nil || report.Program != hostile {
		t.Errorf("the data is %s", data)
	}
	if strings.Contains(script, "</script") || strings.Contains(script, "<!--") || strings.Contains(style, "</style") {
		t.Error("the bundle would end its own element")
	}
}

func TestBundleIsNotStale(t *testing.T) {
	sums := javatest.ReadFile(t, "page/dist/SHA256SUMS")
	files := slices.Concat(javatest.Value(filepath.Glob("page/src/*")), javatest.Value(filepath.Glob("page/dist/*.*")),
		[]string{"page/build.mjs", "page/package-lock.json", "page/tsconfig.json"})
	for _, file := range files {
		line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(javatest.ReadFile(t, file))), strings.TrimPrefix(file, "page/"))
		if !strings.Contains(sums, line) || strings.Count(sums, "\n") != len(files) {
			t.Fatalf("%s is not what the bundle was made from. Run `npm ci` in web/page, then `go generate ./web`.", file)
		}
	}
}

func TestThePageGoesBackAndReturns(t *testing.T) {
	c := connect(t, serve(t, "bill"))
	first := c.move(`"command":"step","step":"into"`)
	second := c.move(`"command":"step","step":"over"`)
	if s := c.move(`"command":"step","step":"over","back":true`); s.Frames[0].Line != first.Frames[0].Line || !s.Timeline.Past {
		t.Errorf("stepping back led to %+v, %+v", s.Frames, s.Timeline)
	}
	middle := (second.Timeline.Start + second.Timeline.End) / 2
	if s := c.move(fmt.Sprintf(`"command":"goto","tick":%d`, middle)); s.Timeline.Now != middle {
		t.Errorf("dragging to %d led to %+v", middle, s.Timeline)
	}
	if s := c.move(`"command":"reverse"`); s.Timeline.Now != s.Timeline.Start {
		t.Errorf("running backwards led to %+v", s.Timeline)
	}
	if s := c.move(fmt.Sprintf(`"command":"goto","tick":%d`, second.Timeline.End)); s.Frames[0].Line != second.Frames[0].Line || s.Timeline.Past {
		t.Errorf("the end is %+v, %+v", s.Frames, s.Timeline)
	}
}
