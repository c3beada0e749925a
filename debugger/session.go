// Package debugger is the one debugging session that every front end drives.
//
// There are two types, and the split is the concurrency rule. A Session is safe
// from any goroutine. It runs the machine on a goroutine of its own, and Do
// lends that goroutine to a function, with every thread between instructions.
// That function gets the Target, which holds all the debugging logic. A Target,
// and all that it leads to, may be touched only there or in a callback that the
// session makes: a listener, a condition, the end of an invocation.
//
// Objects move. A heap.Ref is good until the function that got it returns; an
// ObjectID is good for as long as its object lives.
//
// The machine never waits for a front end. To stop the program is to suspend
// its threads, and suspensions are counted: an EventSet that suspended some is
// undone by one Target.Continue.
package debugger

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"jdbg/breakpoints"
	"jdbg/vm"
)

// ErrEnded says that the machine has halted.
var ErrEnded = errors.New("the program has ended")

// Session runs a machine under a debugger. Any goroutine may call its methods,
// except the machine's own, for which Do, Wait and Close would wait for ever.
type Session struct {
	target *Target
	ended  chan struct{}
	status int
	err    error
	// remains guards the target once the machine has halted.
	remains sync.Mutex
	closed  bool
}

// Start runs a new machine until its class library is ready, and returns with
// every thread suspended once, before the main class loads. The session owns the machine.
func Start(machine *vm.VM) (*Session, error) {
	booted := make(chan struct{})
	s := run(newTarget(machine, func() { close(booted) }))
	select {
	case <-booted:
		return s, nil
	case <-s.ended:
		machine.Close()
		if s.err != nil {
			return nil, s.err
		}
		return nil, fmt.Errorf("the class library did not start (exit status %d)", s.status)
	}
}

func run(d *Target) *Session {
	s := &Session{target: d, ended: make(chan struct{})}
	go func() {
		for s.status, s.err = d.Run(); d.recoverFrom(s.err); {
			s.status, s.err = d.Run()
		}
		d.deliver(&EventSet{Events: []Event{{Kind: breakpoints.Exited, Status: s.status, Err: s.err}}})
		close(s.ended)
	}()
	return s
}

// Do calls f on the machine's goroutine and returns its error, or ErrEnded. No
// Java runs meanwhile. A panic in f is returned as a *vm.Fault, and the session goes on.
func (s *Session) Do(f func(*Target) error) error {
	result := make(chan error, 1)
	s.Post(func(d *Target) { result <- Guard(func() error { return f(d) }) })
	return s.await(result)
}

func (s *Session) await(result <-chan error) error {
	select {
	case err := <-result:
		return err
	case <-s.ended:
		if len(result) > 0 {
			return <-result
		}
		return ErrEnded
	}
}

// Post is Do without the wait. Functions run in the order posted, or not at all once the machine has halted.
func (s *Session) Post(f func(*Target)) {
	s.target.Post(func() {
		defer s.target.takeBackCopies()
		select {
		case <-s.ended: // and the machine runs again, for the session that Reopen made
		default:
			f(s.target)
		}
	})
}

// Guard calls f, and returns its panic, which is a bug in jdbg, as a *vm.Fault.
func Guard(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &vm.Fault{Cause: cause, GoStack: string(debug.Stack())}
		}
	}()
	return f()
}

// Subscribe returns a queue of every EventSet from now on. It is closed after the one that says Exited.
func (s *Session) Subscribe() *Queue[*EventSet] {
	queue := NewQueue[*EventSet]()
	err := s.Do(func(d *Target) error {
		var stop func()
		stop = d.Listen(func(set *EventSet) {
			if !queue.Put(set) || set.Events[0].Kind == breakpoints.Exited {
				queue.Close()
				stop()
			}
		})
		return nil
	})
	if err != nil {
		queue.Close()
	}
	return queue
}

// Ended is closed once the machine has halted.
func (s *Session) Ended() <-chan struct{} { return s.ended }

// Wait returns what vm.VM.Run did, once the machine has halted.
func (s *Session) Wait() (status int, err error) {
	<-s.ended
	return s.status, s.err
}

// Kill halts the machine without running shutdown hooks.
func (s *Session) Kill(status int) { s.Post(func(d *Target) { d.Halt(status) }) }

// Close kills the machine if it still runs, and frees it. Nothing that came
// from it may be used afterwards, not even the name of a class.
func (s *Session) Close() {
	const killed = 137
	s.Kill(killed)
	<-s.ended
	s.remains.Lock()
	defer s.remains.Unlock()
	if s.closed {
		return
	}
	if s.closed = true; s.target.explainer != nil {
		s.target.explainer.Close()
	}
	if s.target.Timeline != nil {
		s.target.Timeline.Close()
	}
	s.target.Close()
}
