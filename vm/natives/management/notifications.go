package management

import (
	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/lang"
	"jdbg/vm/rt"
)

// notifier tells Java of collections, and of a pool crossing a threshold.
// It queues notices for a daemon thread, which starts when Java first asks for either.
//
// When collections happen differs between runs, so the queue belongs to the world.
type notifier struct {
	started   bool
	pending   chan *notice
	reporting [managerCount]bool

	usage, afterCollection [poolCount]threshold
}

// notice is a change of a sensor, or else a collection.
type notice struct {
	pool    int
	sensor  string
	reached bool

	collector     int
	action, cause string
	endMillis     int64

	numbers []int64
}

// threshold is a limit on a pool. Its sensor is triggered when the limit is reached, and cleared when it no longer is.
type threshold struct {
	limit   int64
	reached bool
}

// The sensors, by their fields in a pool.
const usageSensor, collectionSensor = "usageSensor", "gcSensor"

// mostPending bounds the queue, should a listener never return.
const mostPending = 1 << 12

func (m *memory) bindNotifications(table *bind.Table) {
	m.pending = make(chan *notice, mostPending)
	table.OnClose(func() { close(m.pending) })
	setLimit := func(thresholds *[poolCount]threshold) rt.Native {
		return func(c *rt.Call) error {
			pool := m.indexOf(c, 0)
			thresholds[pool].limit = c.Long(2)
			m.check(c.Machine, pool, usageSensor)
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
	table.Natives(rt.HelperName, bind.Methods{
		"deliverNotification": lang.Initializing(func(c *rt.Call) error {
			return c.Await(func() (*notice, error) { return <-m.pending, nil }, m.deliver)
		}, usageClass),
		"describeCollection": func(c *rt.Call) error {
			return describeCollection(c, c.Arg(0), c.Heap.Elements[int64](c.Ref(1)))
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

func (m *memory) queue(machine *rt.Machine, n *notice) {
	if !machine.World.Replaying() && len(m.pending) < mostPending {
		m.pending <- n
	}
}

func (m *memory) deliver(c *rt.Call, n *notice, _ error) error {
	if n.sensor == "" {
		return c.BecomeHelper("reportCollection", rt.Ref(m.bean(c, poolCount+n.collector)), rt.Long(n.endMillis),
			0, rt.Ref(c.NewString(managerNames[n.collector])), rt.Ref(c.NewString(n.action)), rt.Ref(c.NewString(n.cause)),
			rt.Ref(c.NewPrimitives('J', n.numbers)))
	}
	class, sensor := c.BootClass("sun/management/Sensor"), c.Object(m.bean(c, n.pool)).Get(n.sensor)
	if n.reached {
		return c.Become(class.DeclaredMethod("trigger", "(IL"+usageClass+";)V"), sensor, rt.Int(1), rt.Ref(newUsage(c, n.numbers)))
	}
	return c.Become(class.DeclaredMethod("clear", "()V"), sensor)
}

func (m *memory) collected(machine *rt.Machine, collection heap.Collection) {
	collector, action := youngCollector, "end of minor GC"
	if collection.Full {
		collector, action = fullCollector, "end of major GC"
	}
	for pool := range poolCount {
		m.check(machine, pool, usageSensor)
	}
	for _, pool := range managedPools[collector] {
		m.check(machine, pool, collectionSensor)
	}
	if !m.reporting[collector] {
		return
	}
	cause, numbers := "Allocation Failure", measureCollection(machine, collection)
	if collection.Requested {
		cause = "System.gc()"
	}
	m.queue(machine, &notice{collector: collector, action: action, cause: cause, endMillis: collection.Start.Add(collection.Took).UnixMilli(), numbers: numbers})
}

func (m *memory) bean(c *rt.Call, i int) heap.Ref { return c.Refs(c.Heap.Get(m.beans))[i] }

// check queues a change of a sensor. The one for collections is triggered by each that leaves too much.
func (m *memory) check(machine *rt.Machine, pool int, sensor string) {
	t, used := &m.usage[pool], usedIn(machine, pool)
	if sensor == collectionSensor {
		t = &m.afterCollection[pool]
	}
	reached := t.limit > 0 && used >= t.limit
	if reached == t.reached && (!reached || sensor == usageSensor) {
		return
	}
	t.reached = reached
	m.queue(machine, &notice{pool: pool, sensor: sensor, reached: reached, numbers: describePool(machine, pool, used)})
}
