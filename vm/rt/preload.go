package rt

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
)

// A third of start-up is parsing classes and decoding methods, the same ones in
// every run. That depends only on the JDK's image, so another core does it
// ahead of the machine, from a list. Neither side waits: the machine does for
// itself what is not ready, and Java cannot tell who did.
//
// A list has a section for each thing that programs commonly start: the JDK,
// jars, lambdas. A section begins when its first class is wanted. Each line has
// a class and some of its methods, in the order of first use; "indexOf:2" is
// the third method of that name. A stale list only costs time.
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

type preloader struct {
	image    *classpath.Image
	sections map[string]string // that have not begun, by first class; the machine's goroutine owns this
	workers  sync.WaitGroup
	closing  atomic.Bool
	// taken marks a method that the machine has asked for. A worker that did not skip those would never get ahead.
	taken Code

	mu      sync.Mutex
	classes map[string]*imageClass
}

// imageClass is a class of the image.
type imageClass struct {
	file   *classfile.Class
	module string
	codes  []atomic.Pointer[Code] // by method: nil, then perhaps its code, then preloader.taken
}

func newPreloader(image *classpath.Image, feature int) *preloader {
	p := &preloader{image: image, sections: map[string]string{}, classes: make(map[string]*imageClass, bootClasses)}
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

// want is find for the machine.
func (p *preloader) want(name string) (*imageClass, error) {
	if section, ok := p.sections[name]; ok {
		delete(p.sections, name)
		p.workers.Go(func() { p.work(section) })
	}
	return p.find(name)
}

// find returns a class of the image, or nil if it has none.
func (p *preloader) find(name string) (*imageClass, error) {
	p.mu.Lock()
	c := p.classes[name]
	p.mu.Unlock()
	if c != nil {
		return c, nil
	}
	data, module, ok := p.image.Class(name)
	if !ok {
		return nil, nil
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return nil, asException(err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if c = p.classes[name]; c == nil {
		c = &imageClass{file: file, module: module, codes: make([]atomic.Pointer[Code], len(file.Methods))}
		p.classes[name] = c
	}
	return c, nil
}

func (p *preloader) work(section string) {
	for line := range strings.Lines(section) {
		if p.closing.Load() {
			return
		}
		name, methods, _ := strings.Cut(strings.TrimSpace(line), " ")
		if c, _ := p.find(name); c != nil { // the machine will meet any error again
			for method := range strings.FieldsSeq(methods) {
				c.decode(method)
			}
		}
	}
}

func (c *imageClass) decode(listed string) {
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
		if c.codes[i].Load() == nil {
			code, _ := decodeCode(c.file, member, true) // the machine will meet any error again
			c.codes[i].CompareAndSwap(nil, code)
		}
		return
	}
}

// take returns what decodeCode makes of a method, if that is ready.
func (p *preloader) take(method *Method) *Code {
	c := method.Class.fromImage
	if c == nil || c.file != method.Class.File { // it may have been redefined
		return nil
	}
	if code := c.codes[method.Index].Swap(&p.taken); code != &p.taken {
		return code
	}
	return nil
}
