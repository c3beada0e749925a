package jdwp

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"syscall"
	"time"
)

const (
	greeting = "JDWP-Handshake"
	// maxBacklog is how many bytes may wait for a client before the program, and the client's commands, have to.
	maxBacklog = 4 << 20
	// patience is how long a peer may take over the handshake, or over the last packets.
	patience = 10 * time.Second
)

// link is a connection that has shaken hands. One goroutine receives. Sending
// never waits: what the socket will not take at once is left for flush.
type link struct {
	conn   *net.TCPConn
	raw    syscall.RawConn
	reader *bufio.Reader
	closed chan struct{}

	mu        sync.Mutex
	changed   *sync.Cond
	backlog   []byte
	writing   int // bytes that flush has taken from the backlog
	finishing bool
}

// shakeHands makes a link, or closes the connection.
func shakeHands(conn *net.TCPConn) (*link, error) {
	l := &link{conn: conn, reader: bufio.NewReaderSize(conn, 64<<10), closed: make(chan struct{})}
	l.changed = sync.NewCond(&l.mu)
	received := make([]byte, len(greeting))
	err := conn.SetDeadline(time.Now().Add(patience))
	if err == nil {
		_, err = io.ReadFull(l.reader, received)
	}
	if err == nil && string(received) != greeting {
		err = fmt.Errorf("expected %q, but received %q", greeting, received)
	}
	if err == nil {
		_, err = io.WriteString(conn, greeting)
	}
	if err == nil {
		l.raw, err = conn.SyscallConn()
	}
	if err = errors.Join(err, conn.SetDeadline(time.Time{})); err != nil {
		conn.Close()
		return nil, fmt.Errorf("handshake failed: %w", err)
	}
	return l, nil
}

type malformedPacket uint32

func (length malformedPacket) Error() string {
	return fmt.Sprintf("a packet claims %d bytes, but must have between %d and %d", length, headerSize, maxPacket)
}

// receive reads a whole packet. Its memory grows only as bytes arrive.
func (l *link) receive() ([]byte, error) {
	l.mu.Lock()
	for len(l.backlog) > 16*maxBacklog && !l.finishing { // a client that asks and never listens
		l.changed.Wait()
	}
	l.mu.Unlock()
	start, err := l.reader.Peek(4)
	if err != nil {
		return nil, err
	}
	length := binary.BigEndian.Uint32(start)
	if length < headerSize || length > maxPacket {
		return nil, malformedPacket(length)
	}
	var packet bytes.Buffer
	_, err = io.CopyN(&packet, l.reader, int64(length))
	return packet.Bytes(), err
}

func (l *link) send(data []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.finishing {
		return
	}
	if len(l.backlog)+l.writing == 0 { // a hop to another goroutine would double the time of a round trip
		_ = l.raw.Write(func(fd uintptr) bool { // flush meets any error again
			if n, err := syscall.Write(int(fd), data); err == nil {
				data = data[n:]
			}
			return true
		})
	}
	if len(data) > 0 {
		l.backlog = append(l.backlog, data...)
		l.changed.Broadcast()
	}
}

func (l *link) backlogSize() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.backlog) + l.writing
}

// flush writes the backlog as it arises, calling progressed after each batch. It closes the connection after finish.
func (l *link) flush(progressed func()) {
	defer close(l.closed)
	defer l.conn.Close()
	for {
		l.mu.Lock()
		for l.writing = 0; len(l.backlog) == 0 && !l.finishing; {
			progressed()
			l.changed.Wait()
		}
		batch := l.backlog
		l.backlog, l.writing = nil, len(batch)
		l.changed.Broadcast()
		l.mu.Unlock()
		if len(batch) == 0 {
			l.linger()
			return
		}
		if _, err := l.conn.Write(batch); err != nil {
			l.finish()
			return
		}
	}
}

// linger lets the peer read the last packets: to close a socket with unread input would reset the connection.
func (l *link) linger() {
	const pause, grace = 10 * time.Millisecond, 200 * time.Millisecond
	time.Sleep(pause) // Eclipse drops a reply that it has not handed on when the connection ends
	if l.conn.CloseWrite() == nil && l.conn.SetReadDeadline(time.Now().Add(grace)) == nil {
		_, _ = io.Copy(io.Discard, l.conn)
	}
}

// finish has the connection closed once the backlog is written.
func (l *link) finish() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.finishing = true
	_ = l.conn.SetWriteDeadline(time.Now().Add(patience)) // fails only if it is closed already
	l.changed.Broadcast()
}
