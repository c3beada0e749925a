package dap

import (
	"errors"
	"net"
	"sync"
	"time"

	"jdbg/debugger"
	"jdbg/debugger/launch"
)

// Running is a program that editors can attach to, one after another.
type Running struct {
	program *launch.Program
	session *debugger.Session

	mu      sync.Mutex
	claimed bool
	release func() // while the program waits for its first editor
}

// Run runs a program to its end, and meanwhile serves the editors that connect
// to a listener, which it closes. With wait, the program starts once one is ready.
func Run(program *launch.Program, listener net.Listener, wait bool) (status int, err error) {
	program.Records = true
	session, err := program.Start()
	if err != nil {
		listener.Close()
		return 0, err
	}
	running := &Running{program: program, session: session}
	if wait {
		running.release = session.EndOnSignal()
	} else {
		session.Post((*debugger.Target).ResumeAll)
	}
	var serving sync.WaitGroup
	serving.Go(func() {
		for conn, err := listener.Accept(); !errors.Is(err, net.ErrClosed); conn, err = listener.Accept() {
			if err != nil { // the program has used up the descriptors, for now
				time.Sleep(time.Second)
				continue
			}
			serving.Go(func() { running.serve(conn) })
		}
	})
	status, err = session.Wait()
	listener.Close()
	serving.Wait()
	return status, err
}

func (r *Running) serve(conn net.Conn) {
	const farewell = time.Second // for the editor to disconnect, once it has heard that the program is over
	served := make(chan struct{})
	go func() {
		select {
		case <-r.session.Ended():
			_ = conn.SetDeadline(time.Now().Add(farewell))
		case <-served:
		}
	}()
	_ = Serve(conn, conn, Host{Running: r}) // a peer's mistakes are no business of the program's
	close(served)
	conn.Close()
}

// claim makes the caller the program's one editor, and reports whether the program has been waiting for it.
func (r *Running) claim() (held bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.claimed {
		return false, errors.New("another editor is attached to this program")
	}
	if held = r.release != nil; held {
		r.release()
	}
	r.release, r.claimed = nil, true
	return held, nil
}

func (r *Running) free() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.claimed = false
}
