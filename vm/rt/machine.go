// Package rt is the state of a Java machine and the rules that change it:
// classes and their linking, threads and their frames, monitors, exceptions
// and the scheduler. The interpreter, the compilers and the natives stand on it.
//
// No Go frame holds Java state while Java runs. An operation that needs Java
// to do something first, such as load a class or run an initialiser, returns
// an error that says so; Thread.Fail turns it into a frame of the helper class
// (see helper.go), and the operation starts afresh when that frame returns. So
// an error from this package is rarely a failure: pass it up unchanged, and
// have no side effect before a call that can return one.
//
// Everything here belongs to the goroutine that runs the machine, except Post.
package rt

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"

	"jdbg/vm/classpath"
	"jdbg/vm/heap"
	"jdbg/vm/options"
	"jdbg/vm/release"
	"jdbg/vm/sys"
	"jdbg/vm/world"
)

// Config is what a machine is made from.
type Config struct {
	JDK     classpath.JDK
	Options *options.Options
	World   world.Config
	Classes OwnClasses
}

// Runners are what a machine needs of the packages that run its methods.
type Runners struct {
	// Bind returns the Go implementation of a native or intrinsic method, or nil.
	Bind func(*Method) Native
	// MethodEntry is the machine code that calls a method which has none of its own.
	MethodEntry uintptr
}

// Machine is one Java virtual machine.
type Machine struct {
	Heap    *heap.Heap
	World   *world.World
	Options *options.Options
	JDK     classpath.JDK
	Release release.Traits
	// Processors is how many the program is told that it has.
	Processors int
	// Booted is set once the class library is ready.
	Booted  bool
	Known   Known
	Hooks   Hooks
	Pilot   Pilot // or nil
	Journal Journal
	// Compiler is nil when the machine only interprets.
	Compiler Compiler
	// HashState is the address of the generator that IdentityHash draws from.
	HashState heap.Addr
	// Log receives the machine's own reports, such as -Xlog's.
	Log io.Writer

	// Image is the JDK's lib/modules, mapped at ImageAt for ImageSize bytes.
	Image     *classpath.Image
	ImageAt   heap.Addr
	ImageSize int64

	// These are indexed by ID, and only grow. Index 0 is Boot, or nil.
	Loaders []*Loader
	Modules []*Module
	Classes []*Class
	Methods []*Method
	Codes   []*Code
	Pools   []*Pool
	Boot    *Loader

	scheduler
	unmounted
	chilling
	accounts
	transformation
	unloading
	versions
	config       Config
	runners      Runners
	slabs        slabs
	preloader    *preloader
	bootPath     *classpath.Path
	patches      map[string]*classpath.Path // by module
	primitives   [256]*Class                // by descriptor letter
	strings      stringTable
	monitors     map[heap.Ref]*monitor
	provisional  []provisionalLink
	hiddenCount  int64
	numbering    numbering
	tracer       Tracer
	badCast      badCast
	traceBuffer  []int64
	frameBuffer  []Frame
	refBuffer    []heap.Ref
	helper       helper
	recentFields [128]recentField
}

// Known holds the classes and fields that the machine itself uses.
type Known struct {
	Object, Class, String, Thread, Throwable, Cloneable, Serializable, Reference *Class

	Backtrace, TraceDepth    heap.Addr
	Cause                    heap.Addr // of a Throwable
	StringValue, StringCoder heap.Addr
	MirrorClass              heap.Addr // injected into Class: its shape
	// The path from a method handle to the record of the method that it runs.
	HandleForm, FormEntry, MemberTarget heap.Addr
}

const (
	// DefaultStackSize is that of a thread when -Xss is not given.
	DefaultStackSize = 1 << 20
)

// About how many of each a boot needs. Tables start that large, since growing them shows in start-up time.
const (
	bootClasses  = 512
	bootMethods  = 10_000
	bootCodes    = 2000
	bootStrings  = 1500
	bootPackages = 800
)

// New makes a machine with no class and no thread. Another core starts on the JDK's classes, so do other work before LoadCore.
func New(config Config) (*Machine, error) {
	m := &Machine{
		Options: config.Options, JDK: config.JDK, Release: release.Of(config.JDK.Feature), Log: config.World.Streams.Out, config: config,
		Modules: []*Module{nil}, Classes: make([]*Class, 1, bootClasses), Pools: make([]*Pool, 1, bootClasses),
		Methods: make([]*Method, 1, bootMethods), Codes: make([]*Code, 1, bootCodes),
		slabs:    newSlabs(),
		bootPath: classpath.NewPath(nil),
		patches:  map[string]*classpath.Path{},
		monitors: map[heap.Ref]*monitor{},
		strings:  stringTable{byCoder: [...]map[string]*interned{make(map[string]*interned, bootStrings), {}}},
	}
	for module, entries := range config.Options.Patches {
		m.patches[module] = classpath.NewPath(entries)
	}
	m.World = world.New(config.World, m.Ticks)
	m.init(config.Options.Seed, config.Options.TimeSlice)
	for _, entry := range config.Options.BootAppend {
		m.AppendToBootPath(entry)
	}
	m.Processors = cmp.Or(m.Options.Processors, m.World.Get("processors", sys.UsableProcessors))
	maxHeap := m.Options.MaxHeap
	if maxHeap == 0 {
		maxHeap = defaultMaxHeap(m.Options, cmp.Or(m.Options.MaxRAM, m.World.Get("memory", sys.UsableMemory)))
	}
	if maxHeap > heap.MaxSize {
		return nil, fmt.Errorf("a heap of %d MB is more than the %d MB that jdbg can address", maxHeap>>20, heap.MaxSize>>20)
	}
	var err error
	m.Heap, err = heap.New(heap.Config{
		MaxSize: maxHeap, InitialSize: m.Options.InitialHeap, CollectEvery: int64(m.Options.CollectEvery),
		Gather: m.FreezeChilled, Roots: m.visitRoots, Caches: m.visitConstants, Running: m.visitRunningClasses, Collected: m.collected,
	})
	if err != nil {
		return nil, err
	}
	m.Heap.References.Keep = m.World.Replaying()
	m.Heap.WatchMoves(m.numbering.move)
	m.HashState = m.Heap.NewStatic()
	*m.Heap.U32(m.HashState) = 0x2545f491
	m.Heap.WatchMoves(m.moveMonitors)
	m.Heap.WatchMoves(m.moveUnmounted)
	m.Heap.WatchMoves(m.strings.move)
	m.startJournal()
	if err = m.mapImage(); err != nil {
		m.Close()
		return nil, m.unusableLibrary(err)
	}
	return m, nil
}

// LoadCore loads the classes that the machine itself uses.
func (m *Machine) LoadCore(runners Runners) error {
	m.runners = runners
	m.Heap.TouchAhead()
	if err := m.loadCoreClasses(); err != nil {
		return m.unusableLibrary(err)
	}
	return nil
}

func (m *Machine) unusableLibrary(err error) error {
	return fmt.Errorf("cannot use the class library of %s: %w", m.JDK.Home, err)
}

// defaultMaxHeap is HotSpot's rule, which gives a small host a larger share.
func defaultMaxHeap(o *options.Options, memory int64) int64 {
	const smallHeap, least = 126 << 20, 8 << 20
	share := func(percent, fallback float64) int64 { return int64(float64(memory) * cmp.Or(percent, fallback) / 100) }
	size := share(o.MinRAMPercent, 50)
	if size >= smallHeap {
		size = max(share(o.MaxRAMPercent, 25), smallHeap)
	}
	return max(o.InitialHeap, least, min(size, heap.MaxSize)) &^ (1<<20 - 1)
}

// Close frees the machine's memory. Names and class files that came from the
// JDK's image point into it, and must not be used afterwards.
func (m *Machine) Close() {
	if m.preloader != nil {
		m.preloader.close()
	}
	_ = m.bootPath.Close()
	for _, patch := range m.patches {
		_ = patch.Close()
	}
	m.Heap.Close()
}

func (m *Machine) mapImage() error {
	file, err := os.Open(m.JDK.Modules())
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	m.ImageSize = info.Size()
	m.ImageAt = m.Heap.Direct.Allocate(max(m.ImageSize, heap.PageSize))
	data := m.Heap.Bytes(m.ImageAt, int(m.ImageSize))
	if len(data) > 0 {
		if err = sys.MapReadOnly(data, file); err != nil {
			return err
		}
	}
	if m.Image, err = classpath.ParseImage(data); err == nil {
		m.preloader = newPreloader(m.Image, m.JDK.Feature)
		m.preloader.begin("java/lang/Object")
	}
	return err
}

// Keep returns bytes that last, equal to a view of the arena. The image never changes, so its classes need no copy.
func (m *Machine) Keep(view []byte) []byte {
	if at := m.Heap.AddrOf(view); at >= m.ImageAt && at+heap.Addr(len(view)) <= m.ImageAt+heap.Addr(m.ImageSize) {
		return view
	}
	return bytes.Clone(view)
}

func (m *Machine) loadCoreClasses() error {
	m.Boot = m.newLoader(0)
	m.Boot.Classes, m.Boot.Packages = make(map[string]*Class, bootClasses), make(map[string]*Package, bootPackages)
	k := &m.Known
	for _, core := range []struct {
		class **Class
		name  string
	}{
		{&k.Object, "java/lang/Object"}, {&k.Class, "java/lang/Class"}, {&k.String, "java/lang/String"},
		{&k.Cloneable, "java/lang/Cloneable"}, {&k.Serializable, "java/io/Serializable"},
		{&k.Thread, "java/lang/Thread"}, {&k.Throwable, "java/lang/Throwable"}, {&k.Reference, "java/lang/ref/Reference"},
	} {
		class, err := m.loadBoot(core.name, Cause{})
		if err != nil {
			return err
		}
		*core.class = class
	}
	k.StringValue, k.StringCoder = k.String.Offset("value"), k.String.Offset("coder")
	k.Backtrace, k.TraceDepth, k.Cause = k.Throwable.Offset("backtrace"), k.Throwable.Offset("depth"), k.Throwable.Offset("cause")
	references := &m.Heap.References
	references.Referent = k.Reference.Offset("referent")
	references.Next = k.Reference.Offset("next")
	references.Discovered = k.Reference.Offset("discovered")
	m.numbering.offset = k.Reference.Offset(injectedNumber)
	k.MirrorClass = k.Class.Offset(injectedShape)
	for _, early := range m.Classes[1:] {
		m.makeMirror(early)
	}
	m.makePrimitives()
	return m.loadHelper()
}

func (m *Machine) visitRoots(visit func(*heap.Ref)) {
	visit(&m.toUnblock)
	m.visitDoomed(visit)
	for _, t := range m.Threads {
		t.visitRoots(visit)
	}
}

func (m *Machine) visitConstants(visit func(*heap.Ref)) {
	if m.Compiler != nil {
		m.Compiler.VisitConstants(visit)
	}
}

func (m *Machine) collected(c heap.Collection) {
	if m.Options.LogGC {
		kind := "Young"
		if c.Full {
			kind = "Full"
		}
		m.logf("gc", "GC(%d) Pause %s %dM->%dM(%dM) %.3fms", m.Heap.Stats.Young+m.Heap.Stats.Full-1,
			kind, c.Before.Total()>>20, c.After.Total()>>20, m.Heap.Committed()>>20, c.Took.Seconds()*1000)
	}
	if c.Full {
		m.unloadClasses()
	}
	for _, watch := range m.collectionWatchers {
		watch(c)
	}
	if m.Heap.References.Enqueued > 0 {
		m.noteClearing()
		m.WakeAll(&m.ReferenceWaiters)
	}
}

// logf writes a line in the format of HotSpot's -Xlog.
func (m *Machine) logf(tags, format string, args ...any) {
	_, _ = fmt.Fprintf(m.Log, "[%.3fs][info][%s] %s\n", m.Uptime().Seconds(), tags, fmt.Sprintf(format, args...))
}
