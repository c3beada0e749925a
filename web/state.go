package web

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/inspect/disasm"
	"jdbg/vm"
	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/jit"
	"jdbg/vm/rt"
)

// The types here are what the page draws. page/src/protocol.ts mirrors them.

type state struct {
	Program    string `json:"program"`
	JDK        string `json:"jdk"`
	Run        int    `json:"run"`
	CanRestart bool   `json:"canRestart"`
	Phase      string `json:"phase"` // running, paused or ended
	Reason     string `json:"reason"`
	// Stops and History change when the program stops, and when the classes' history grows.
	Stops   int `json:"stops"`
	History int `json:"history"`

	Timeline    *timeline     `json:"timeline"` // null without a recording
	Threads     []thread      `json:"threads"`
	Thread      int64         `json:"thread"`
	Frames      []frame       `json:"frames"`
	Depth       int           `json:"depth"`
	Slots       *slots        `json:"slots"`
	Breakpoints []breakpoint  `json:"breakpoints"`
	Memory      memory        `json:"memory"`
	Compiler    []compilation `json:"compiler"`
}

type thread struct {
	ID    int64  `json:"id"`
	Name  string `json:"name"`
	State string `json:"state"`
}

type site struct {
	Class  int32 `json:"class"`
	Method int32 `json:"method"`
	Offset int   `json:"offset"`
	Line   int   `json:"line"`
}

func siteOf(at rt.Location) site {
	return site{at.Code.Method.Class.ID, at.Code.Method.ID, at.BCI(), at.Line()}
}

type frame struct {
	site
	Name     string `json:"name"`
	Position string `json:"position"`
	Tier     string `json:"tier"`
	Library  bool   `json:"library"`
	// Compiled says that it ran as machine code until it was looked at.
	Compiled bool `json:"compiled"`
}

// slots is the inside of the frame that was asked for.
type slots struct {
	Frame    int     `json:"frame"`
	Locals   []value `json:"locals"`   // those that hold a value
	Operands []value `json:"operands"` // bottom first
	Note     string  `json:"note"`
}

// slotsVersion changes whenever a frame's slots may have. The page polls, and their texts run the program's toString.
type slotsVersion struct {
	stops, evaluations int
	thread             int64
	height             int
	at                 rt.Location
}

type value struct {
	Slot  int    `json:"slot"`
	Width int    `json:"width"`
	Name  string `json:"name"`
	Type  string `json:"type"`
	Text  string `json:"text"`
}

type breakpoint struct {
	ID    int    `json:"id"`
	Place string `json:"place"`
	Sites []site `json:"sites"`
	Hits  int    `json:"hits"`
}

type memory struct {
	Spaces []space `json:"spaces"`
	Used   int64   `json:"used"`
	Max    int64   `json:"max"`
	Young  int     `json:"young"`
	Full   int     `json:"full"`
}

type space struct {
	Name string `json:"name"`
	Used int64  `json:"used"`
}

type compilation struct {
	Millis    int64  `json:"millis"`
	Class     int32  `json:"class"`
	Method    int32  `json:"method"`
	Name      string `json:"name"`
	Tier      string `json:"tier"`
	Loop      int    `json:"loop"`
	Inlined   int    `json:"inlined"`
	Discarded string `json:"discarded"`
}

func (r *run) state(q *request) (any, error) {
	j := &r.Journal
	s := &state{
		Program: r.Options.Main, JDK: r.JDK.Version, Run: r.number, CanRestart: r.restart != nil, Phase: "running", Stops: r.stops,
		History: len(r.Classes) + len(j.Failures) + len(j.EarlyReads), Threads: []thread{}, Frames: []frame{}, Breakpoints: []breakpoint{},
		Memory: memory{Used: r.Heap.Used(), Max: r.Heap.Max(), Young: int(r.Heap.Stats.Young), Full: int(r.Heap.Stats.Full)},
	}
	for _, sp := range r.Heap.Spaces() {
		s.Memory.Spaces = append(s.Memory.Spaces, space(sp))
	}
	s.Compiler = r.compilations(func(method *rt.Method) bool { return q.IntoLibrary || debugger.IsMyCode(method.Class) })
	for _, b := range r.RequestsOf(breakpoints.Breakpoint) {
		if b.Place != nil && b.Suspend != breakpoints.SuspendNone {
			if !slices.Contains(r.numbered, b) {
				r.numbered = append(r.numbered, b)
			}
			described := breakpoint{ID: slices.Index(r.numbered, b), Place: b.Place.String(), Hits: b.Hits, Sites: []site{}}
			for _, at := range b.Sites() {
				described.Sites = append(described.Sites, siteOf(at))
			}
			s.Breakpoints = append(s.Breakpoints, described)
		}
	}
	if r.exit != nil {
		if s.Phase, s.Reason = "ended", fmt.Sprint("exit status ", r.exit.Status); r.exit.Err != nil {
			s.Reason = r.exit.Err.Error()
		}
		return s, nil
	}
	for t := range r.ListedThreads {
		s.Threads = append(s.Threads, thread{t.ID, inspect.ThreadName(t), inspect.Activity(t)})
	}
	t := r.thread(q.Thread)
	s.Timeline = r.timeline()
	if s.Thread = t.ID; r.isPaused() {
		s.Phase, s.Reason = "paused", r.reason()
		r.describeStack(s, t, q.Frame)
	}
	return s, nil
}

func (r *run) reason() string {
	const width = 100
	if r.stop == nil {
		return "before the main class loads"
	}
	switch e := r.stop.Events[len(r.stop.Events)-1]; {
	case r.stop.Trouble != nil:
		return "because " + r.stop.Trouble.Error()
	case e.Kind == breakpoints.Breakpoint:
		return "at a breakpoint"
	case e.Kind == breakpoints.Exception:
		exception, _ := r.Objects.Ref(e.Object)
		return "at a throw of " + inspect.View{Machine: r.Machine}.Text(inspect.Reference(exception), width)
	case e.Kind >= breakpoints.FieldRead && e.Kind <= breakpoints.LocalWrite:
		return "at a watchpoint"
	case e.Kind == breakpoints.Paused && e.Message != "":
		return "at a deadlock"
	}
	return ""
}

func (r *run) describeStack(s *state, t *rt.Thread, selected int) {
	const most = 200
	frames, _ := r.Frames(t) // a thread that runs has none to show
	shown := debugger.ShownFrames(frames, 0)
	s.Depth = len(shown)
	for i, depth := range shown[:min(most, len(shown))] {
		f := frames[depth]
		method := f.Code.Method
		s.Frames = append(s.Frames, frame{siteOf(f.Location), inspect.ShortMethodName(method), inspect.SourcePosition(f.Location), tierOf(method), !debugger.IsMyCode(method.Class), f.Compiled})
		if i == selected {
			if now := (slotsVersion{r.stops, r.Evaluations, t.ID, s.Depth - i, f.Location}); now != r.slotsVersion {
				r.slots, r.slotsVersion = r.slotsOf(f), now
			}
			s.Slots, r.slots.Frame = r.slots, i
		}
	}
}

func tierOf(method *rt.Method) string {
	switch {
	case method.Code == nil:
		return "not yet run"
	case method.Code.Body == nil:
		return "native"
	}
	return jit.TierOf(method.Code).String()
}

func (r *run) slotsOf(f vm.Frame) *slots {
	const width = 80
	view := inspect.ViewOn(context.Background(), f.Thread)
	describe := func(v inspect.Variable) value {
		return value{v.Slot, classfile.Slots(v.Descriptor), v.Name, v.TypeName(), view.Text(v.Value, width)}
	}
	named, note := inspect.Locals(f)
	s := &slots{Locals: []value{}, Operands: []value{}, Note: note}
	for _, v := range inspect.Slots(f) {
		if i := slices.IndexFunc(named, func(n inspect.Variable) bool { return n.Slot == v.Slot }); i >= 0 {
			v = named[i]
		}
		if strings.HasPrefix(v.Name, inspect.SlotPrefix) {
			v.Name = ""
		}
		s.Locals = append(s.Locals, describe(v))
	}
	for _, v := range slices.Backward(inspect.Operands(f)) {
		s.Operands = append(s.Operands, describe(v))
	}
	return s
}

// compilations returns the compiler's latest events for some methods, newest first.
func (r *run) compilations(wanted func(*rt.Method) bool) []compilation {
	const most = 50
	events := []compilation{}
	if r.JIT == nil {
		return events
	}
	for _, e := range slices.Backward(r.JIT.History()) {
		if len(events) == most {
			break
		} else if wanted(e.Method) {
			events = append(events, compilation{e.At.Milliseconds(), e.Method.Class.ID, e.Method.ID, inspect.ShortMethodName(e.Method), e.Tier.String(), e.LoopBCI, len(e.Inlined), e.Discarded})
		}
	}
	return events
}

type class struct {
	ID      int32    `json:"id"`
	Name    string   `json:"name"`
	File    string   `json:"file"`
	Source  []string `json:"source"` // null if it was not found
	Methods []member `json:"methods"`
}

type member struct {
	ID   int32  `json:"id"`
	Name string `json:"name"`
	Tier string `json:"tier"`
}

func (r *run) class(q *request) (any, error) {
	c, err := r.classByID(q.Class)
	if err != nil {
		return nil, err
	}
	described := class{ID: c.ID, Name: disasm.Escape(c.String()), File: disasm.Escape(c.File.SourceFile()), Methods: []member{}}
	if source := r.sources.Find(inspect.SourceOf(c)); source != nil {
		described.Source = source.Lines
	}
	for _, method := range c.Methods {
		var params []string
		for param := range classfile.Params(method.Descriptor) {
			params = append(params, inspect.ShortName(classfile.JavaType(param)))
		}
		described.Methods = append(described.Methods, member{method.ID, disasm.Escape(method.Name + "(" + strings.Join(params, ", ") + ")"), tierOf(method)})
	}
	return described, nil
}

type method struct {
	ID           int32         `json:"id"`
	Declaration  string        `json:"declaration"`
	MaxStack     int           `json:"maxStack"`
	MaxLocals    int           `json:"maxLocals"`
	Instructions []instruction `json:"instructions"`
	Handlers     []handler     `json:"handlers"`
}

type instruction struct {
	Offset   int    `json:"offset"`
	Line     int    `json:"line"`
	Bytes    string `json:"bytes"`
	Mnemonic string `json:"mnemonic"`
	Operands string `json:"operands"`
	Pops     int    `json:"pops"` // in slots
	Pushes   int    `json:"pushes"`
	Target   int    `json:"target"` // of a branch, or -1
	Local    int    `json:"local"`  // the slot that it reads or writes, or -1
}

type handler struct {
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Target int    `json:"target"`
	Type   string `json:"type"`
}

func (r *run) method(q *request) (any, error) {
	m, err := byID(r.Methods, q.Method, "method")
	if err != nil {
		return nil, err
	}
	listing := disasm.Describe(m.Class.File, m.Member)
	described := method{m.ID, listing.Declaration, listing.MaxStack, listing.MaxLocals, []instruction{}, []handler{}}
	var body *bytecode.Body
	if listing.HasCode {
		body, _ = bytecode.Decode(m.Class.File, m.Member) // malformed code is listed without its effects
	}
	for _, in := range listing.Instructions {
		row := instruction{in.Offset, in.Line, fmt.Sprintf("% x", in.Bytes[:min(len(in.Bytes), 5)]), in.Mnemonic, in.Operands, 0, 0, -1, -1}
		if body != nil && len(body.At(in.Offset)) > 0 {
			row.Pops, row.Pushes = body.StackEffect(body.At(in.Offset)[0])
			if read, _ := bytecode.Read(body.Code.Bytes, in.Offset); read.Op.IsBranch() {
				row.Target = int(read.A)
			} else if read.Op.UsesLocal() {
				row.Local = int(read.A)
			}
		}
		described.Instructions = append(described.Instructions, row)
	}
	for _, h := range listing.Handlers {
		described.Handlers = append(described.Handlers, handler(h))
	}
	return described, nil
}
