package management

import (
	"cmp"
	"slices"

	"jdbg/vm/heap"
	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/lang"
	"jdbg/vm/rt"
)

// The pools and collectors bear the names that HotSpot gives those of its
// serial collector, which works the same way and which monitoring tools know.
// The heap's pools come first, numbered as in heap.Occupancy.
const (
	metaspace = len(heap.Occupancy{}) + iota
	poolCount
)

// The managers.
const (
	youngCollector = iota
	fullCollector
	metaspaceManager
	managerCount
)

var (
	poolNames    = [poolCount]string{"Eden Space", "Survivor Space", "Tenured Gen", "Metaspace"}
	managerNames = [managerCount]string{"Copy", "MarkSweepCompact", "Metaspace Manager"}
	managedPools = [managerCount][]int{{heap.Eden, heap.Survivors}, {heap.Eden, heap.Survivors, heap.Old}, {metaspace}}
)

const (
	usageClass = "java/lang/management/MemoryUsage"
	poolClass  = "sun/management/MemoryPoolImpl"
)

// memory is the state behind the memory MXBeans.
type memory struct {
	beans heap.Handle // an Object[] of the pools, then the managers
	notifier
}

func bindMemory(table *bind.Table) {
	m := &memory{}
	table.Keep(m)
	poolUsage := func(used func(c *rt.Call, pool int) int64) rt.Native {
		return lang.Initializing(func(c *rt.Call) error {
			pool := m.indexOf(c, 0)
			return c.ReturnRef(newUsage(c, figures(c, func() []int64 { return describePool(c.Machine, pool, used(c, pool)) })))
		}, usageClass)
	}
	table.Natives("sun/management/MemoryImpl", bind.Methods{
		"getMemoryPools0":    m.pools(func(*rt.Call, int) bool { return true }),
		"getMemoryManagers0": m.managers(func(*rt.Call, int) bool { return true }),
		"getMemoryUsage0":    lang.Initializing(totalUsage, usageClass),
	})
	table.Natives("sun/management/MemoryManagerImpl", bind.Methods{
		"getMemoryPools0": m.pools(func(c *rt.Call, pool int) bool { return slices.Contains(managedPools[m.managerAt(c, 0)], pool) }),
	})
	table.Natives(poolClass, bind.Methods{
		"getMemoryManagers0": m.managers(func(c *rt.Call, manager int) bool { return slices.Contains(managedPools[manager], m.indexOf(c, 0)) }),
		"getUsage0":          poolUsage(func(c *rt.Call, pool int) int64 { return usedIn(c.Machine, pool) }),
		"getPeakUsage0":      poolUsage(func(c *rt.Call, pool int) int64 { return max(*peakOf(c, pool), usedIn(c.Machine, pool)) }),
		"getCollectionUsage0": poolUsage(func(c *rt.Call, pool int) int64 {
			switch stats := &c.Heap.Stats; {
			case pool == metaspace:
				return notMeasured
			case pool == heap.Old || stats.LastFull.Start.After(stats.LastYoung.Start):
				return stats.LastFull.After[pool]
			default:
				return stats.LastYoung.After[pool]
			}
		}),
		"resetPeakUsage0": func(c *rt.Call) error { *peakOf(c, m.indexOf(c, 0)) = 0; return nil },
	})
	table.Natives("sun/management/GarbageCollectorImpl", bind.Methods{
		"getCollectionCount": figure(func(c *rt.Call) int64 { return lastCollection(c, m.managerAt(c, 0)).Number }),
		"getCollectionTime": figure(func(c *rt.Call) int64 {
			if m.managerAt(c, 0) == fullCollector {
				return c.Heap.Stats.FullTime.Milliseconds()
			}
			return c.Heap.Stats.YoungTime.Milliseconds()
		}),
	})
	table.Natives(extensions+"GcInfoBuilder", bind.Methods{
		"getNumGcExtAttributes": bind.Constant(0),
		"fillGcAttributeInfo":   bind.Nothing,
		"getLastGcInfo0": lang.Initializing(func(c *rt.Call) error {
			last := lastCollection(c, m.managerAt(c, 1))
			return describeCollection(c, c.Arg(0), figures(c, func() []int64 { return measureCollection(c.Machine, last) }))
		}, usageClass),
	})
	m.bindNotifications(table)
}

// indexOf finds an argument among the beans.
func (m *memory) indexOf(c *rt.Call, arg int) int {
	return slices.Index(c.Refs(c.Heap.Get(m.beans)), c.Ref(arg))
}

func (m *memory) managerAt(c *rt.Call, arg int) int { return m.indexOf(c, arg) - poolCount }

func (m *memory) pools(wanted func(c *rt.Call, pool int) bool) rt.Native {
	return m.someBeans("java/lang/management/MemoryPoolMXBean", 0, poolCount, wanted)
}

func (m *memory) managers(wanted func(c *rt.Call, manager int) bool) rt.Native {
	return m.someBeans("java/lang/management/MemoryManagerMXBean", poolCount, managerCount, wanted)
}

func (m *memory) someBeans(class string, first, count int, wanted func(*rt.Call, int) bool) rt.Native {
	return func(c *rt.Call) error {
		if m.beans == 0 {
			m.beans = c.Heap.NewHandle(c.NewArray(c.Known.Object, poolCount+managerCount))
		}
		beans := c.Heap.Get(m.beans)
		if slices.Contains(c.Refs(beans), 0) {
			return c.First("constructAll", constructAll(c, beans, beanConstructions(c))...)
		}
		var chosen []heap.Ref
		for i, bean := range c.Refs(beans)[first : first+count] {
			if wanted(c, i) {
				chosen = append(chosen, bean)
			}
		}
		return c.ReturnRef(c.NewArrayOf(c.BootClass(class), chosen))
	}
}

func beanConstructions(c *rt.Call) (constructions []heap.Ref) {
	for pool, name := range poolNames {
		usageLimit, collectionLimit := rt.Long(0), rt.Long(0)
		if pool == metaspace {
			collectionLimit = rt.Long(undefined)
		} else if pool != heap.Old {
			usageLimit = rt.Long(undefined)
		}
		constructions = append(constructions,
			construction(c, poolClass, "(Ljava/lang/String;ZJJ)V", rt.Ref(c.NewString(name)), rt.Bool(pool != metaspace), usageLimit, collectionLimit))
	}
	collector := "sun/management/GarbageCollectorImpl"
	if hasExtensions := c.Boot.Packages["com/sun/management/internal"] != nil; hasExtensions {
		collector = extensions + "GarbageCollectorExtImpl"
	}
	for manager, class := range [managerCount]string{collector, collector, "sun/management/MemoryManagerImpl"} {
		constructions = append(constructions, construction(c, class, "(Ljava/lang/String;)V", rt.Ref(c.NewString(managerNames[manager]))))
	}
	return constructions
}

func usedIn(m *rt.Machine, pool int) int64 {
	if pool == metaspace {
		return m.Metaspace.Used
	}
	return m.Heap.Occupancy()[pool]
}

func peakOf(c *rt.Call, pool int) *int64 {
	if pool == metaspace {
		return &c.Metaspace.Peak
	}
	return &c.Heap.Stats.Peak[pool]
}

// A usage is four numbers: initial, used, committed and greatest size.
const (
	usageLength = 4
	undefined   = -1
	notMeasured = -2
)

// describePool gives the usage of a pool that holds so much. The old space may take the whole heap.
func describePool(m *rt.Machine, pool int, used int64) []int64 {
	switch now := m.Heap.Occupancy(); {
	case used == notMeasured:
		return nil
	case pool == metaspace:
		return []int64{0, used, used, cmp.Or(m.Options.MaxMetaspace, undefined)}
	case pool == heap.Old:
		return []int64{undefined, used, max(used, m.Heap.Committed()-now[heap.Eden]-now[heap.Survivors]), m.Heap.Max()}
	}
	return []int64{undefined, used, used, undefined}
}

func newUsage(c *rt.Call, usage []int64) heap.Ref {
	if usage == nil {
		return 0
	}
	object := c.New(c.BootClass(usageClass))
	for i, field := range [usageLength]string{"init", "used", "committed", "max"} {
		object.Set(field, rt.Long(usage[i]))
	}
	if limit := usage[3]; limit != undefined && usage[2] > limit { // natives allocate from a reserve beyond it
		object.Set("max", rt.Long(usage[2]))
	}
	return object.Self
}

func totalUsage(c *rt.Call) error {
	return c.ReturnRef(newUsage(c, figures(c, func() []int64 {
		if ofHeap := c.Bool(1); ofHeap {
			return []int64{c.Options.InitialHeap, c.Heap.Used(), c.Heap.Committed(), c.Heap.Max()}
		}
		return describePool(c.Machine, metaspace, c.Metaspace.Used)
	})))
}

func lastCollection(c *rt.Call, collector int) heap.Collection {
	if collector == fullCollector {
		return c.Heap.Stats.LastFull
	}
	return c.Heap.Stats.LastYoung
}

// measureCollection gives a collection's number, start and end, then each pool's usage before it and after it.
func measureCollection(m *rt.Machine, collection heap.Collection) []int64 {
	start := collection.Start.Sub(m.Born())
	numbers := []int64{collection.Number, start.Milliseconds(), (start + collection.Took).Milliseconds()}
	for _, occupancy := range []heap.Occupancy{collection.Before, collection.After} {
		for pool, used := range append(occupancy[:], m.Metaspace.Used) {
			numbers = append(numbers, describePool(m, pool, used)...)
		}
	}
	return numbers
}

// describeCollection finishes a native by returning a GcInfo, or null if there has been no collection.
func describeCollection(c *rt.Call, builder rt.Value, numbers []int64) error {
	if numbers[0] == 0 {
		return c.ReturnRef(0)
	}
	var usages []heap.Ref
	for usage := range slices.Chunk(numbers[3:], usageLength) {
		usages = append(usages, newUsage(c, usage))
	}
	class := c.BootClass(usageClass)
	return c.Construct("com/sun/management/GcInfo", "(L"+extensions+"GcInfoBuilder;JJJ[L"+usageClass+";[L"+usageClass+";[Ljava/lang/Object;)V",
		builder, rt.Long(numbers[0]), rt.Long(numbers[1]), rt.Long(numbers[2]),
		rt.Ref(c.NewArrayOf(class, usages[:poolCount])), rt.Ref(c.NewArrayOf(class, usages[poolCount:])), rt.Ref(c.NewArray(c.Known.Object, 0)))
}
