package jdwp

import (
	"cmp"
	"slices"

	bp "jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/vm/rt"
)

// Kinds of event that are written in some special way.
const (
	methodExitWithValue = 42
	vmStart             = 90
)

// kindOf translates the protocol's number for a kind of event.
func kindOf(number byte) bp.Kind {
	kind, known := map[byte]bp.Kind{
		1: bp.Step, 2: bp.Breakpoint, 4: bp.Exception, 6: bp.ThreadStart, 7: bp.ThreadEnd, 8: bp.ClassPrepare, 9: bp.ClassUnload,
		20: bp.FieldRead, 21: bp.FieldWrite, 40: bp.MethodEntry, 41: bp.MethodExit, methodExitWithValue: bp.MethodExit,
		43: bp.MonitorContended, 44: bp.MonitorEntered, 45: bp.MonitorWait, 46: bp.MonitorWaited, 99: bp.Exiting,
	}[number]
	require(known, errInvalidEventType)
	return kind
}

// subscription is a request as the client knows it.
type subscription struct {
	*bp.Request
	number byte
	wireID int32 // 0 for one that the client did not make
}

func (c *client) subscribe(r *bp.Request, number byte, automatic bool) error {
	if err := c.target.Add(r); err != nil {
		return err
	}
	s := subscription{r, number, r.ID}
	if automatic {
		s.wireID = 0
	}
	c.subscriptions[r.ID] = s
	return nil
}

func setRequest(x *exchange) {
	number := x.in.byte()
	r := &bp.Request{Kind: kindOf(number), Suspend: bp.Policy(x.in.byte())}
	require(r.Suspend <= bp.SuspendAll, errIllegalArgument)
	for range x.in.count() {
		if filter := x.readModifier(r); filter != nil {
			r.Filters = append(r.Filters, filter)
		}
	}
	switch r.Kind {
	case bp.Breakpoint:
		require(r.Location.Code != nil, errIllegalArgument)
	case bp.FieldRead, bp.FieldWrite:
		require(r.Field != nil, errIllegalArgument)
	case bp.Step:
		require(r.Step.JavaID != 0, errIllegalArgument)
	}
	check(x.client.subscribe(r, number, false))
	x.out.int(int(r.ID))
}

// readModifier returns a modifier's filter, or nil for one that says what the request is about.
func (x *exchange) readModifier(r *bp.Request) bp.Filter {
	only := func(kinds ...bp.Kind) { require(slices.Contains(kinds, r.Kind), errIllegalArgument) }
	except := func(kinds ...bp.Kind) { require(!slices.Contains(kinds, r.Kind), errIllegalArgument) }
	switch x.in.byte() {
	case 1: // Count
		count := x.in.int()
		require(count > 0, errInvalidCount)
		return &bp.Count{N: count}
	case 2: // Conditional, which the protocol reserves
		x.in.int()
		return nil
	case 3: // ThreadOnly
		except(bp.ClassUnload)
		return bp.OnThread(x.JavaID(x.readThreadObject()))
	case 4: // ClassOnly
		except(bp.ClassUnload, bp.ThreadStart, bp.ThreadEnd)
		return bp.InClass{Class: x.readClass()}
	case 5: // ClassMatch
		except(bp.ThreadStart, bp.ThreadEnd)
		return bp.ClassMatch(x.in.string())
	case 6: // ClassExclude
		except(bp.ThreadStart, bp.ThreadEnd)
		return bp.ClassExclude(x.in.string())
	case 7: // LocationOnly
		only(bp.Breakpoint, bp.FieldRead, bp.FieldWrite, bp.Step, bp.Exception)
		method, bci := x.readLocation()
		if r.Kind != bp.Breakpoint || r.Location.Code != nil {
			return bp.At{Method: method, BCI: bci}
		}
		locations := x.Locations(method, bci)
		require(len(locations) > 0, errInvalidLocation)
		r.Location = locations[0]
		return nil
	case 8: // ExceptionOnly
		only(bp.Exception)
		var class *rt.Class
		if next := x.in; next.long() == 0 {
			x.in = next
		} else {
			class = x.readClass()
		}
		return bp.Thrown{Class: class, Caught: x.in.bool(), Uncaught: x.in.bool()}
	case 9: // FieldOnly
		only(bp.FieldRead, bp.FieldWrite)
		x.readClass()
		r.Field = x.readField()
		return nil
	case 10: // Step
		only(bp.Step)
		thread, size, depth := x.readLiveThread(), x.in.int(), x.in.int()
		require(size >= 0 && size <= 1 && depth >= 0 && depth <= int(bp.Out), errIllegalArgument)
		r.Step = bp.Stride{Thread: x.Carrier(thread), JavaID: x.JavaID(thread), Instruction: size == 0, Depth: bp.Depth(depth), Stratum: x.client.stratum}
		return nil
	case 11: // InstanceOnly
		except(bp.ClassPrepare, bp.ClassUnload, bp.ThreadStart, bp.ThreadEnd)
		id := x.readObjectID()
		must(x.Objects.Ref(id))
		return x.OnInstance(id)
	case 12: // SourceNameMatch
		only(bp.ClassPrepare)
		return bp.SourceMatch(x.in.string())
	case 13: // PlatformThreadsOnly
		only(bp.ThreadStart, bp.ThreadEnd)
		return bp.Condition(func(o *bp.Occurrence) (bool, error) { return o.Thread.Virtual() == 0, nil })
	}
	fail(errIllegalArgument)
	return nil
}

func clearRequest(x *exchange) {
	kind, id := kindOf(x.in.byte()), int32(x.in.int())
	if s, known := x.client.subscriptions[id]; known && s.Kind == kind && s.wireID != 0 {
		x.Remove(s.Request)
		delete(x.client.subscriptions, id)
	}
}

func clearAllBreakpoints(x *exchange) {
	for _, r := range x.RequestsOf(bp.Breakpoint) {
		x.Remove(r)
		delete(x.client.subscriptions, r.ID)
	}
}

// composite sends a Composite command whose events write puts down.
func (c *client) composite(policy bp.Policy, count int, write func(*exchange)) {
	const compositeCommand = 64<<8 | 100
	x := &exchange{Target: c.target, client: c, out: newEncoder()}
	x.out.byte(byte(policy))
	x.out.int(count)
	write(x)
	c.lastEventID++
	c.sendEvent(x.out.finish(c.lastEventID, 0, compositeCommand))
}

func (c *client) announceStart(policy bp.Policy) {
	c.composite(policy, 1, func(x *exchange) {
		x.out.byte(vmStart)
		x.out.int(0)
		x.writeThread(x.Main)
	})
}

// announce sends the events that the client asked for. As on HotSpot, of those of one kind the latest request's is first.
func (c *client) announce(set *debugger.EventSet) {
	events := slices.DeleteFunc(slices.Clone(set.Events), func(e debugger.Event) bool {
		return e.Request == nil || e.Kind == bp.Rebound || c.subscriptions[e.Request.ID].Request != e.Request
	})
	if len(events) == 0 {
		return
	}
	rank := func(e debugger.Event) int {
		return slices.IndexFunc(set.Events, func(first debugger.Event) bool { return first.Kind == e.Kind })
	}
	slices.SortFunc(events, func(a, b debugger.Event) int { return cmp.Or(rank(a)-rank(b), int(b.Request.ID-a.Request.ID)) })
	c.composite(set.Suspended, len(events), func(x *exchange) {
		for _, e := range events {
			x.writeEvent(c.subscriptions[e.Request.ID], set.Thread, e)
			if !e.Request.Active() {
				delete(c.subscriptions, e.Request.ID)
			}
		}
	})
}

func (x *exchange) writeEvent(s subscription, t *rt.Thread, e debugger.Event) {
	x.out.byte(s.number)
	x.out.int(int(s.wireID))
	switch e.Kind {
	case bp.Exiting:
		return
	case bp.ClassUnload:
		x.out.name(signature(e.Class))
		return
	}
	switch x.writeThread(t); e.Kind {
	case bp.Step, bp.Breakpoint, bp.MethodEntry, bp.MethodExit:
		if x.writeLocation(e.Location); s.number == methodExitWithValue {
			x.writeKept(e.Value)
		}
	case bp.Exception:
		x.writeLocation(e.Location)
		x.writeKeptObject(e.Object)
		x.writeLocation(e.Catch)
	case bp.ClassPrepare:
		x.writeTaggedClass(e.Class)
		x.out.name(signature(e.Class))
		x.out.int(status(e.Class))
	case bp.FieldRead, bp.FieldWrite:
		x.writeLocation(e.Location)
		x.writeTaggedClass(e.Field.Class)
		x.writeField(e.Field)
		if x.writeKeptObject(e.Object); e.Kind == bp.FieldWrite {
			x.writeKept(e.Value)
		}
	case bp.MonitorContended, bp.MonitorEntered, bp.MonitorWait, bp.MonitorWaited:
		x.writeKeptObject(e.Object)
		switch x.writeLocation(e.Location); e.Kind {
		case bp.MonitorWait:
			x.out.long(uint64(e.Timeout))
		case bp.MonitorWaited:
			x.out.bool(e.TimedOut)
		}
	}
}
