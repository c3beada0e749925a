package management

import (
	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/lang"
	"jdbg/vm/rt"
)

// notifier tells Java of collections, and of the old space crossing a threshold.
// It queues natives for a daemon thread, which starts when Java first asks for either.
//
// A run that is recorded gets no notifications: when collections happen is not part of a recording.
type notifier struct {
	started   bool
	idle      []*rt.Thread
	pending   []rt.Native
	reporting [managerCount]bool

	usage, afterCollection threshold
}

// threshold is a limit on the old space. Its sensor is triggered when the limit is reached, and cleared when it no longer is.
type threshold struct {
	sensor  string // the pool's field
	limit   int64
	reached bool
}

// mostPending bounds the queue, should a listener never return.
const mostPending = 1 << 12

func (m *memory) bindNotifications(table *bind.Table) {
	m.usage.sensor, m.afterCollection.sensor = "usageSensor", "gcSensor"
	setLimit := func(t *threshold) rt.Native {
		return func(c *rt.Call) error {
			t.limit = c.Long(2)
			m.check(c.Machine, &m.usage)
			return m.start(c)
		}
	}
	table.Natives(poolClass, bind.Methods{
		"setUsageThreshold0":      setLimit(&m.usage),
		"setCollectionThreshold0": setLimit(&m.afterCollection),
		// The sensors are found in the pool's fields.
		"setPoolUsageSensor": bind.Nothing, "setPoolCollectionSensor": bind.Nothing,
	})
	table.Natives(extensions+"GarbageCollectorExtImpl", bind.Methods{"setNotificationEnabled": func(c *rt.Call) error {
		m.reporting[m.managerAt(c, 1)] = c.Bool(2)
		return m.start(c)
	}})
	table.Natives(lang.HelperClass, bind.Methods{
		"deliverNotification": lang.Initializing(func(c *rt.Call) error {
			if len(m.pending) == 0 {
				return c.Thread.WaitIn(&m.idle, rt.AwaitingWorld)
			}
			deliver := m.pending[0]
			m.pending = m.pending[1:]
			return deliver(c)
		}, usageClass),
		"describeCollection": func(c *rt.Call) error {
			return describeCollection(c, c.Arg(0), heap.Elements[int64](c.Heap, c.Ref(1)))
		},
	})
}

func (m *memory) start(c *rt.Call) error {
	if m.started {
		return nil
	}
	m.started = true
	machine := c.Machine
	machine.OnCollection(func(collection heap.Collection) { m.collected(machine, collection) })
	return c.StartService("Notification Thread", "deliverNotification")
}

func (m *memory) queue(machine *rt.Machine, deliver rt.Native) {
	if !machine.World.Logged() && len(m.pending) < mostPending {
		m.pending = append(m.pending, deliver)
		machine.WakeAll(&m.idle)
	}
}

func (m *memory) collected(machine *rt.Machine, collection heap.Collection) {
	collector, action := youngCollector, "end of minor GC"
	if m.check(machine, &m.usage); collection.Full {
		collector, action = fullCollector, "end of major GC"
		m.check(machine, &m.afterCollection)
	}
	if !m.reporting[collector] {
		return
	}
	cause, numbers := "Allocation Failure", measureCollection(machine, collection)
	if collection.Requested {
		cause = "System.gc()"
	}
	m.queue(machine, func(c *rt.Call) error {
		return c.BecomeHelper("reportCollection", rt.Ref(m.bean(c, poolCount+collector)), rt.Long(collection.Start.Add(collection.Took).UnixMilli()),
			0, rt.Ref(c.NewString(managerNames[collector])), rt.Ref(c.NewString(action)), rt.Ref(c.NewString(cause)),
			rt.Ref(rt.NewPrimitives(c.Machine, 'J', numbers)))
	})
}

func (m *memory) bean(c *rt.Call, i int) heap.Ref { return c.Refs(c.Heap.Get(m.beans))[i] }

// check queues a change of a sensor. The one for collections is triggered by each that leaves too much.
func (m *memory) check(machine *rt.Machine, t *threshold) {
	used := usedIn(machine, heap.Old)
	reached := t.limit > 0 && used >= t.limit
	if reached == t.reached && (!reached || t == &m.usage) {
		return
	}
	t.reached = reached
	usage := describePool(machine, heap.Old, used)
	m.queue(machine, func(c *rt.Call) error {
		class, sensor := c.BootClass("sun/management/Sensor"), c.Object(m.bean(c, heap.Old)).Get(t.sensor)
		if reached {
			return c.Become(class.DeclaredMethod("trigger", "(IL"+usageClass+";)V"), sensor, rt.Int(1), rt.Ref(newUsage(c, usage)))
		}
		return c.Become(class.DeclaredMethod("clear", "()V"), sensor)
	})
}
