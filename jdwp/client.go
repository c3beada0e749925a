package jdwp

import (
	"encoding/binary"
	"errors"
	"fmt"

	bp "jdbg/breakpoints"
	"jdbg/debugger"
)

// client is the state of one attached debugger. It belongs to the machine's goroutine.
type client struct {
	agent  *Agent
	target *debugger.Target
	link   *link

	subscriptions map[int32]subscription
	pinned        map[debugger.ObjectID]bool
	stratum       string
	lastEventID   uint32
	holding       bool
	held          []byte // the events that HoldEvents keeps back
	stopListening func()
	detached      bool
}

func (c *client) attach(d *debugger.Target) {
	const vmDeath = 99
	c.target, c.subscriptions, c.pinned = d, map[int32]subscription{}, map[debugger.ObjectID]bool{}
	c.stopListening = d.Listen(c.announce)
	_ = c.subscribe(&bp.Request{Kind: bp.Exiting}, vmDeath, true) // only a step can be refused
}

// detach undoes all that the client has done to the program, and hangs up.
func (c *client) detach() {
	if !c.detached {
		c.detached, c.target.Stalled = true, false
		c.stopListening()
		c.target.Detach()
		c.link.finish()
	}
}

// handle carries out one packet.
func (c *client) handle(packet []byte) {
	if c.detached || packet[8]&replyFlag != 0 { // events need no reply, but may get one
		return
	}
	x := &exchange{Target: c.target, client: c, id: binary.BigEndian.Uint32(packet[4:]), in: decoder{packet[headerSize:]}, out: newEncoder()}
	name, handle := c.agent.lookUp(packet[9], packet[10])
	c.agent.log("<-", name, packet)
	var code errorCode
	if err := debugger.Guard(func() error { code = attempt(x, handle); return nil }); err != nil {
		c.agent.notice("%s: %v", name, err)
		code = errInternal
	}
	if code != 0 {
		x.replyError(code)
	} else if !x.deferred {
		x.reply()
	}
}

func attempt(x *exchange, handle func(*exchange)) (code errorCode) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case errorCode:
			code = cause
		default:
			panic(cause)
		}
	}()
	require(handle != nil, errNotImplemented)
	handle(x)
	return 0
}

func (x *exchange) reply() { x.client.send("reply", x.out.finish(x.id, replyFlag, 0)) }

func (x *exchange) replyError(code errorCode) {
	empty := newEncoder()
	x.client.send(fmt.Sprint("error ", code), empty.finish(x.id, replyFlag, uint16(code)))
}

func (c *client) send(what string, packet []byte) {
	if !c.detached {
		c.agent.log("->", what, packet)
		c.link.send(packet)
	}
}

func (c *client) sendEvent(packet []byte) {
	if c.holding {
		c.agent.log("->", "event, held", packet)
		c.held = append(c.held, packet...)
	} else {
		c.send("event", packet)
	}
	c.throttle()
}

func (c *client) holdEvents(hold bool) {
	if c.holding = hold; !hold {
		c.link.send(c.held)
		c.held = nil
		c.throttle()
	}
}

// throttle stalls the program while the client is far behind with its events. Commands are still answered.
func (c *client) throttle() {
	if !c.detached {
		c.target.Stalled = len(c.held)+c.link.backlogSize() > maxBacklog
	}
}

// serve reads a client's commands until it is gone.
func (a *Agent) serve(l *link, greet func(*client)) {
	c := &client{agent: a, link: l}
	a.session.Post(func(d *debugger.Target) {
		c.attach(d)
		greet(c)
	})
	go l.flush(func() { a.session.Post(func(*debugger.Target) { c.throttle() }) })
	// A client may pipeline, but not without limit.
	window := make(chan struct{}, 256)
	for {
		packet, err := l.receive()
		if malformed, ok := errors.AsType[malformedPacket](err); ok {
			a.notice("closed the connection: %v", malformed)
		}
		if err != nil {
			break
		}
		select {
		case window <- struct{}{}:
		case <-a.session.Ended():
			return
		}
		a.session.Post(func(*debugger.Target) {
			c.handle(packet)
			<-window
		})
	}
	a.session.Post(func(*debugger.Target) { c.detach() })
}
