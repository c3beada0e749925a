package repl

import (
	"jdbg/breakpoints"
	"jdbg/debugger"
)

// catchUp comes before each command when another front end shares the session,
// and may have moved the program. It pauses one that runs, and shows the latest stop.
func (r *REPL) catchUp() error {
	_ = r.session.Do(func(d *debugger.Target) error { // if the program has ended, halts says so
		d.PauseIfRunning()
		return nil
	})
	var latest *debugger.EventSet
	select {
	case latest = <-r.halts:
	default:
		return nil
	}
	r.started = true
	if e := latest.Events[0]; e.Kind == breakpoints.Exited {
		return r.showExit(e)
	}
	return r.do(func(s stopped) error { return s.showStop(latest) })
}
