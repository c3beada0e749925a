package rt

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
	"jdbg/vm/slab"
	"jdbg/vm/sys"
)

// A third of start-up is parsing classes and decoding methods, the same ones in
// every run. That depends only on the JDK's image, so another core does it
// ahead of the machine, from a list. Neither side waits: the machine does for
// itself what is not ready, and Java cannot tell who did.
//
// A list has a section for each thing that programs commonly start: the JDK,
// jars, lambdas. A section begins when its first class is wanted. Each line has
// a class and some of its methods, in the order of first use; "indexOf:2" is
// the third method of that name, and "!" marks one as ExpectedHot. A stale list only costs time.
//
// The alternative, an image of the booted machine cached on disk, would have to
// be proved valid for each run's options, environment and JDK.

var (
	//go:embed preload/17.txt
	preload17 string
	//go:embed preload/21.txt
	preload21 string
	//go:embed preload/25.txt
	preload25 string
)

// preloader belongs to the machine's goroutine. Workers share only its atomics and its listed classes,
// since a lock that is held across a page fault would put the machine to sleep.
type preloader struct {
	image    *classpath.Image
	sections map[string]string // that have not begun, by first class
	classes  map[string]*listedClass
	workers  sync.WaitGroup
	closing  atomic.Bool
	// taken marks a method that the machine has asked for. A worker that did not skip those would never get ahead.
	taken Code
}

// listedClass is a class that either side may be first to parse.
type listedClass struct {
	name   string
	parsed atomic.Pointer[imageClass]
}

// imageClass is a class of the image.
type imageClass struct {
	file   *classfile.Class
	module string
	codes  []atomic.Pointer[Code] // by method: nil, then perhaps its code, then preloader.taken
}

// listLine is a line of a list.
type listLine struct {
	class   *listedClass
	methods string
}

func newPreloader(image *classpath.Image, feature int) *preloader {
	p := &preloader{image: image, sections: map[string]string{}, classes: make(map[string]*listedClass, bootClasses)}
	list := map[int]string{17: preload17, 21: preload21, 25: preload25}[feature]
	for section := range strings.SplitSeq(list, "\n\n") {
		if end := strings.IndexAny(section, " \n"); end > 0 {
			p.sections[section[:end]] = section
		}
	}
	return p
}

// close ends the work, which must not outlive the image.
func (p *preloader) close() {
	p.closing.Store(true)
	p.workers.Wait()
}

func (p *preloader) listed(name string) *listedClass {
	c := p.classes[name]
	if c == nil {
		c = &listedClass{name: name}
		p.classes[name] = c
	}
	return c
}

// begin sets a worker on the section that starts with a class, if there is one.
func (p *preloader) begin(first string) {
	section, ok := p.sections[first]
	if !ok {
		return
	}
	delete(p.sections, first)
	lines := make([]listLine, 0, strings.Count(section, "\n")+1)
	for line := range strings.Lines(section) {
		name, methods, _ := strings.Cut(strings.TrimSpace(line), " ")
		lines = append(lines, listLine{p.listed(name), methods})
	}
	p.workers.Go(func() { p.work(lines) })
}

// want returns a class of the image, or nil if it has none.
func (p *preloader) want(name string) (*imageClass, error) {
	p.begin(name)
	listed := p.classes[name]
	if listed == nil {
		return loading{image: p.image}.parse(name)
	}
	c, err := loading{image: p.image}.parseOnce(listed)
	if c != nil {
		c.file.Prefetch()
		sys.Prefetch(c.codes)
	}
	return c, err
}

// loading is what one goroutine parses and decodes with. A worker's has slabs.
type loading struct {
	image   *classpath.Image
	parser  classfile.Slabs
	slots   *slab.Of[atomic.Pointer[Code]]
	decoder decoder
}

func (l loading) parseOnce(listed *listedClass) (c *imageClass, err error) {
	if listed.parsed.Load() == nil {
		c, err = l.parse(listed.name)
		listed.parsed.CompareAndSwap(nil, c)
	}
	return listed.parsed.Load(), err
}

func (l loading) parse(name string) (*imageClass, error) {
	data, module, ok := l.image.Class(name)
	if !ok {
		return nil, nil
	}
	file, err := l.parser.Parse(data)
	if err != nil {
		return nil, asException(err)
	}
	return &imageClass{file, module, l.slots.Make(len(file.Methods))}, nil
}

func (p *preloader) work(lines []listLine) {
	l := loading{
		image:   p.image,
		parser:  classfile.Slabs{Offsets: &slab.Of[uint32]{}, Members: &slab.Of[classfile.Member]{}},
		slots:   &slab.Of[atomic.Pointer[Code]]{},
		decoder: decoder{&slab.Of[bytecode.Instr]{}, &slab.Of[Instr]{}, &slab.Of[Code]{}},
	}
	for _, line := range lines {
		if p.closing.Load() {
			return
		}
		if c, _ := l.parseOnce(line.class); c != nil { // the machine will meet any error again
			for method := range strings.FieldsSeq(line.methods) {
				l.decode(c, method)
			}
		}
	}
}

func (l loading) decode(c *imageClass, listed string) {
	listed, hot := strings.CutSuffix(listed, "!")
	name, number, numbered := strings.Cut(listed, ":")
	skip := 0
	if numbered {
		skip, _ = strconv.Atoi(number)
	}
	for i := range c.file.Methods {
		member := &c.file.Methods[i]
		if member.Name != name {
			continue
		}
		if skip--; skip >= 0 {
			continue
		}
		if c.codes[i].Load() != nil {
			return
		}
		if code, err := l.decoder.decode(c.file, member, true); err == nil {
			code.ExpectedHot = hot
			c.codes[i].CompareAndSwap(nil, code)
		}
		return
	}
}

// take returns what decoder.decode makes of a method, if that is ready.
func (p *preloader) take(method *Method) *Code {
	c := method.Class.fromImage
	if c == nil || c.file != method.Class.File { // it may have been redefined
		return nil
	}
	if code := c.codes[method.Index].Swap(&p.taken); code != &p.taken && code != nil {
		sys.Prefetch(unsafe.Slice(code, 1))
		sys.Prefetch(code.Instrs)
		return code
	}
	return nil
}
