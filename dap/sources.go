package dap

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	protocol "github.com/google/go-dap"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/rt"
)

func sourcesFeature(f *features) {
	f.SupportsLoadedSourcesRequest, f.SupportsModulesRequest = true, true
	f.handlers["source"] = onAdapter((*adapter).sourceText)
	f.handlers["loadedSources"] = onAdapter((*adapter).loadedSources)
	f.handlers["modules"] = onMachine((*debuggee).modules)
	f.onStart = append(f.onStart, (*debuggee).announceClasses)
}

// sourceReferences numbers the sources that the editor cannot open for itself, being in archives. It is safe for concurrent use.
type sourceReferences struct {
	mu      sync.Mutex
	numbers map[string]int // by path
	sources []*inspect.Source
}

func (s *sourceReferences) number(source *inspect.Source) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.numbers == nil {
		s.numbers = map[string]int{}
	}
	if s.numbers[source.Path] == 0 {
		s.sources = append(s.sources, source)
		s.numbers[source.Path] = len(s.sources)
	}
	return s.numbers[source.Path]
}

// find trusts a path more than a number, which an editor may have kept from an earlier session.
func (s *sourceReferences) find(path string, number int) *inspect.Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	if path != "" {
		number = s.numbers[path]
	}
	if number < 1 || number > len(s.sources) {
		return nil
	}
	return s.sources[number-1]
}

// describeSource returns nil for a source that cannot be found.
func (a *adapter) describeSource(source *inspect.Source) *protocol.Source {
	if source == nil {
		return nil
	}
	described := &protocol.Source{Name: filepath.Base(source.Path), Path: a.client.spellPath(source.Path)}
	if source.InArchive {
		archive, _, _ := strings.Cut(source.Path, "!/")
		described.SourceReference, described.Origin = a.references.number(source), filepath.Base(archive)
	}
	return described
}

func (g *debuggee) source(class *rt.Class) *protocol.Source {
	return g.adapter.describeSource(g.run.sources.Find(inspect.SourceOf(class)))
}

func (a *adapter) sourceText(_ *request, args *protocol.SourceArguments) (any, error) {
	asked := cmp.Or(args.Source, &protocol.Source{})
	number := cmp.Or(asked.SourceReference, args.SourceReference)
	source := a.references.find(a.client.readPath(asked.Path), number)
	if source == nil {
		return nil, fmt.Errorf(`no source is known as %s. Add its folder or jar to "sourcePaths"`, cmp.Or(asked.Path, fmt.Sprint("sourceReference ", number)))
	}
	return protocol.SourceResponseBody{Content: strings.Join(source.Lines, "\n") + "\n", MimeType: "text/x-java-source"}, nil
}

// loadedSources searches while the program runs on, since there may be thousands.
func (a *adapter) loadedSources(r *request, _ *struct{}) (any, error) {
	var names []inspect.SourceName
	if err := a.do(r, func(g *debuggee) error {
		for _, class := range g.LoadedClasses() {
			names = append(names, inspect.SourceOf(class))
		}
		return nil
	}); err != nil {
		return nil, err
	}
	sources, listed := []protocol.Source{}, map[*inspect.Source]bool{nil: true}
	for _, name := range names {
		if source := a.run.sources.Find(name); !listed[source] {
			listed[source], sources = true, append(sources, *a.describeSource(source))
		}
	}
	return protocol.LoadedSourcesResponseBody{Sources: sources}, nil
}

// moduleID names where a class came from: a named module, or else a jar or a folder. It is nil for a generated class.
func moduleID(class *rt.Class) any {
	if class.Module != nil && class.Module.Name != "" {
		return class.Module.Name
	} else if origin := inspect.OriginOf(class); origin != "" {
		return origin
	}
	return nil
}

// newModules describes the modules of some classes, other than those that are known, and makes them known.
func newModules(known map[any]bool, classes ...*rt.Class) []protocol.Module {
	modules := []protocol.Module{}
	for _, class := range classes {
		if id := moduleID(class); id != nil && class.File != nil && !known[id] {
			known[id] = true
			modules = append(modules, protocol.Module{
				Id: id, Name: filepath.Base(id.(string)), Path: inspect.OriginOf(class), Version: class.Module.Version, IsUserCode: debugger.IsMyCode(class),
			})
		}
	}
	return modules
}

func (g *debuggee) modules(args *protocol.ModulesArguments) (any, error) {
	modules := newModules(map[any]bool{}, g.LoadedClasses()...)
	from, to := page(args.StartModule, args.ModuleCount, len(modules))
	return protocol.ModulesResponseBody{Modules: modules[from:to], TotalModules: len(modules)}, nil
}

// announceClasses reports each new module, and each new source of a class in a folder. Finding those of jars would slow loading.
func (g *debuggee) announceClasses() {
	modules, sources := map[any]bool{}, map[*inspect.Source]bool{nil: true}
	g.watch(breakpoints.ClassPrepare, func(_ *rt.Thread, e debugger.Event) {
		for _, module := range newModules(modules, e.Class) {
			g.emit("module", protocol.ModuleEventBody{Reason: "new", Module: module})
		}
		if name := inspect.SourceOf(e.Class); name.Origin != "" && filepath.Ext(name.Origin) != ".jar" {
			if source := g.run.sources.Find(name); !sources[source] {
				sources[source] = true
				g.emit("loadedSource", protocol.LoadedSourceEventBody{Reason: "new", Source: *g.adapter.describeSource(source)})
			}
		}
	})
}
