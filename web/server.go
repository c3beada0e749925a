// Package web is the page: failure graphs, the initialisation timeline, the
// loader tree and a bytecode stepper, live or as a file.
//
// It is a front end, and only translates. The page, whose source is in page/,
// sends commands over a WebSocket; each is a line in the table in commands.go,
// and runs on the machine's goroutine. The one thing that is pushed is the news
// that something has changed, after which the page asks for what it shows.
//
// Whoever reaches the socket controls the program. So every request must carry
// the token from the URL and name this machine as its Host, and a socket must
// come from the page's own Origin.
package web

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/inspect"
	"jdbg/internal/listen"
)

// Server serves the page for one program. It is safe for concurrent use.
type Server struct {
	http    http.Server
	address *net.TCPAddr
	token   string
	sources *inspect.Sources

	mu      sync.Mutex
	current *run
	runs    int
	// changed is closed, and replaced, whenever the pages should look again.
	changed chan struct{}
	closed  chan struct{}
}

// Listen starts serving at [HOST:]PORT, by default on loopback. The page waits for Show.
func Listen(address string, program *launch.Program, sourcePath ...string) (*Server, error) {
	listener, err := listen.TCP(address)
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page at %s: %w", address, err)
	}
	s := &Server{
		address: listener.Addr().(*net.TCPAddr), token: rand.Text(), changed: make(chan struct{}), closed: make(chan struct{}),
		sources: program.Sources(sourcePath...),
	}
	s.http = http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: 10 * time.Second, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = s.http.Serve(listener) }() // it ends only with Close
	return s, nil
}

// URL is the page's address, with its token.
func (s *Server) URL() string {
	address := *s.address
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return fmt.Sprintf("http://%v/?token=%s", &address, s.token)
}

// Show has the page show a session, in place of any other. If restart is not nil, the page offers it.
func (s *Server) Show(session *debugger.Session, restart func()) {
	r := &run{session: session, restart: restart, sources: s.sources}
	_ = session.Inspect(func(d *debugger.Target) error { // a session that is closed has nothing to show
		r.Target = d
		d.Listen(func(set *debugger.EventSet) {
			if r.hear(set) {
				s.announce()
			}
		})
		return nil
	})
	s.mu.Lock()
	s.runs++
	r.number, s.current = s.runs, r
	s.mu.Unlock()
	s.announce()
}

func (s *Server) announce() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Server) now() (*run, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current, s.changed
}

// Close stops serving, and disconnects the pages.
func (s *Server) Close() {
	close(s.closed)
	_ = s.http.Close()
	s.sources.Close()
}

// isOwnHost reports whether a Host header is one that no other site can have: a
// name that an attacker controls could be made to resolve to this machine.
func isOwnHost(header string) bool {
	host := (&url.URL{Host: header}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host) != nil
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	origin := r.Header.Get("Origin")
	switch {
	case !isOwnHost(r.Host):
		http.Error(w, "jdbg answers only to localhost or an IP address", http.StatusForbidden)
	case origin != "http://"+r.Host && (origin != "" || r.URL.Path == "/socket"):
		http.Error(w, "jdbg answers only to its own page", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
		http.Error(w, "Open the address that jdbg printed, with its token.", http.StatusForbidden)
	case r.URL.Path == "/":
		header.Set("Content-Type", "text/html; charset=utf-8")
		_ = writePage(w, nil) // the browser has gone
	case r.URL.Path == "/socket":
		if conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil); err == nil {
			s.converse(conn)
		}
	default:
		http.NotFound(w, r)
	}
}

// message is an answer to the request with an ID, or with none the news of a change.
type message struct {
	ID     int    `json:"id,omitempty"`
	Result any    `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
}

// converse answers a page's requests in order, and between them tells it of changes.
func (s *Server) converse(conn *websocket.Conn) {
	const largestRequest = 64 << 10
	conn.SetReadLimit(largestRequest)
	requests, done := make(chan []byte), make(chan struct{})
	defer conn.Close()
	defer close(done)
	go func() {
		defer close(requests)
		for _, data, err := conn.ReadMessage(); err == nil; _, data, err = conn.ReadMessage() {
			select {
			case requests <- data:
			case <-done:
				return
			}
		}
	}()
	_, changed := s.now()
	for {
		var reply message
		select {
		case <-s.closed:
			return
		case <-changed:
			_, changed = s.now()
		case data, open := <-requests:
			if !open {
				return
			}
			current, _ := s.now()
			reply = answer(current, data)
		}
		if conn.WriteJSON(reply) != nil {
			return
		}
	}
}

var errNotStarted = errors.New("the program has not started yet")
