package explain

import (
	"jdbg/vm/rt"
)

// Atlas is every loader and class of a machine, for drawing. Sources and threads are listed once, and referred to by index.
type Atlas struct {
	Loaders []AtlasLoader `json:"loaders"`
	Sources []string      `json:"sources"`
	Threads []string      `json:"threads"`
	Classes []AtlasClass  `json:"classes"`
	Now     float64       `json:"now"`
}

// AtlasLoader is a class loader. The boot loader's ID is 0, and its Parent -1.
type AtlasLoader struct {
	ID     int32    `json:"id"`
	Parent int32    `json:"parent"`
	Name   string   `json:"name"`
	JDK    bool     `json:"jdk"`
	Notes  []string `json:"notes"`
}

// AtlasClass is a class that a loader defined, or tried to.
type AtlasClass struct {
	ID     int32  `json:"id"`
	Name   string `json:"name"`
	Loader int32  `json:"loader"`
	Source int    `json:"source"`
	State  string `json:"state"`
	// Initialization is set if any code had to run for that.
	Initialization *Span `json:"initialization,omitempty"`
}

// Span is a stretch of one thread's time, in milliseconds, within Depth others.
type Span struct {
	Thread int     `json:"thread"`
	Start  float64 `json:"start"`
	End    float64 `json:"end"`
	Depth  int     `json:"depth"`
}

// indexer numbers keys in the order that they come, and lists their names.
type indexer[K comparable] struct {
	indexes map[K]int
	names   *[]string
}

func (x indexer[K]) of(key K, name func() string) int {
	if _, known := x.indexes[key]; !known {
		x.indexes[key], *x.names = len(*x.names), append(*x.names, name())
	}
	return x.indexes[key]
}

// Atlas describes the machine's classes as they are now.
func (e *Explainer) Atlas() *Atlas {
	e.files.refresh()
	m := e.machine
	atlas := &Atlas{Now: millis(m.Uptime())}
	for _, l := range m.Loaders {
		if l.IsReflective() || l.IsUnloaded() {
			continue
		}
		loader := AtlasLoader{ID: l.ID, Parent: -1, Name: e.loaderName(l), JDK: l.IsJDK(), Notes: e.describeLoader(l)}
		if parent := e.files.parentOf(l); parent != nil {
			loader.Parent = parent.ID
		}
		atlas.Loaders = append(atlas.Loaders, loader)
	}
	sources, threads := indexer[string]{map[string]int{}, &atlas.Sources}, indexer[*rt.Thread]{map[*rt.Thread]int{}, &atlas.Threads}
	for _, c := range m.Classes[1:] {
		if c.File == nil || m.IsHelper(c) || c.Loader.IsReflective() {
			continue
		}
		h := &c.History
		source := e.files.labelOf(c)
		class := AtlasClass{ID: c.ID, Name: c.String(), Loader: c.Loader.ID, Source: sources.of(source, func() string { return source }), State: stateNames[c.State]}
		if h.Ended > 0 || c.State == rt.Initializing {
			span := &Span{Thread: threads.of(h.Initialized.Thread, h.Initialized.Thread.Name), Start: millis(h.Initialized.Time), End: millis(h.Ended)}
			if c.State == rt.Initializing {
				span.End = atlas.Now
			}
			for outer := h.Within; outer != nil; outer = outer.History.Within {
				span.Depth++
			}
			class.Initialization = span
		}
		atlas.Classes = append(atlas.Classes, class)
	}
	return atlas
}
