package launch

import (
	"fmt"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/vm"
	"jdbg/vm/classpath"
	"jdbg/vm/recording"
	"jdbg/vm/world"
)

// Replay prepares to debug a saved recording. What it wrote to its standard streams is shown as it is first replayed.
func Replay(path string, jdk classpath.JDK, streams world.Streams) (*Program, error) {
	saved, config, err := vm.OpenRecording(path, jdk)
	if err != nil {
		return nil, err
	}
	if config.World.Streams, config.World.Echo = streams, true; saved.CutShort {
		fmt.Fprintf(streams.Err, "jdbg: %s was cut short, and goes as far as %v\n", path, saved.End)
	}
	return &Program{Config: config, saved: saved}, nil
}

// recorders gives each entry to all of them.
type recorders []world.Recorder

func (all recorders) Append(e world.Entry) {
	for _, r := range all {
		r.Append(e)
	}
}

// Start makes a machine and debugs it: see debugger.Start.
func (p *Program) Start() (session *debugger.Session, err error) {
	config, o := p.Config, p.Config.Options
	var log *world.Log
	var file *recording.Writer
	if p.saved == nil && (p.Records && !o.NoRecord || o.Record != "") {
		log = &world.Log{}
		config.World.Record = log
	}
	if o.Record != "" {
		if file, err = vm.CreateRecording(o.Record, config); err != nil {
			return nil, err
		}
		config.World.Record = recorders{log, file}
	}
	machine, err := vm.New(config)
	if err == nil {
		session, err = debugger.Start(machine)
	}
	switch {
	case err != nil && file != nil:
		_ = file.Close(world.Moment{})
	case err != nil:
	case p.saved != nil:
		err = session.Replay(p.saved.End)
	case log != nil:
		err = session.Record(log, o.History)
	}
	if err == nil && file != nil {
		err = session.Do(func(d *debugger.Target) error { p.saveUntilChanged(d, file); return nil })
	}
	return session, err
}

// saveUntilChanged closes the file when the run ends, or the debugger changes it: only a checkpoint knows what that did.
func (p *Program) saveUntilChanged(d *debugger.Target, file *recording.Writer) {
	finish := func(end world.Moment) {
		if err := file.Close(end); err != nil {
			fmt.Fprintln(p.Config.World.Streams.Err, "jdbg:", err)
		}
	}
	d.Timeline.Disturbed = func(at world.Moment) {
		d.Timeline.Disturbed = nil
		finish(at)
		fmt.Fprintf(p.Config.World.Streams.Err, "jdbg: %s ends at %v, where the debugger ran code in the program or changed it\n", p.Config.Options.Record, at)
	}
	d.Listen(func(set *debugger.EventSet) {
		if set.Events[0].Kind == breakpoints.Exited {
			finish(world.StartOf(d.Timeline.End().Tick))
		}
	})
}
