package repl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm"
	"jdbg/vm/heap"
	"jdbg/vm/jit"
	"jdbg/vm/rt"
)

func threadVerbs() []verb {
	return []verb{
		{"bt where backtrace stack", "[COUNT|all]", "Show the stack", "  bt 500\n  bt all    every thread's", look(stopped.backtrace), nil},
		{"up", "[N]", "Select the caller's frame", "", look(func(s stopped, arg string) error { return s.climb(arg, 1) }), nil},
		{"down", "[N]", "Select the callee's frame", "", look(func(s stopped, arg string) error { return s.climb(arg, -1) }), nil},
		{"frame f", "[N]", "Select a frame by its number in bt, or show the selected one", "", look(stopped.chooseFrame), nil},
		{"threads", "", "List the threads", "", look(stopped.listThreads), nil},
		{"thread", "[NUMBER|NAME]", "Select a thread", "  thread 7\n  thread worker-1", look(stopped.chooseThread), completeThread},
		{"locks", "", "Show who holds and who awaits each lock, and any deadlock", "", look(stopped.locks), nil},
	}
}

func (s stopped) frame() (vm.Frame, error) {
	frames, err := s.InnerFrames(s.thread, s.depth+1)
	switch {
	case err != nil:
		return vm.Frame{}, err
	case !s.started:
		return vm.Frame{}, errors.New("the program has not started. `next` runs to main, and `continue` to a breakpoint")
	case s.depth >= len(frames):
		return vm.Frame{}, errors.New("this thread is running no Java code")
	}
	return frames[s.depth], nil
}

func (run *run) selectFrame(depth int) { run.depth, run.listed = depth, 0 }

func (s stopped) showFrame() error {
	f, err := s.frame()
	if err == nil {
		s.printf("%s", s.bold(fmt.Sprintf("Frame %d, %s", s.depth, inspect.Where(f.Location))))
		s.showPosition(false)
	}
	return err
}

func count(arg string, otherwise int) (int, error) {
	if arg == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(arg, 10, 31)
	if err != nil {
		return 0, errUsage
	}
	return int(n), nil
}

// climb moves over the frames that bt leaves out.
func (s stopped) climb(arg string, direction int) error {
	n, err := count(arg, 1)
	if _, noFrame := s.frame(); err != nil || noFrame != nil {
		return errors.Join(err, noFrame)
	}
	frames, _ := s.Frames(s.thread)
	from := s.depth
	for i := from + direction; n > 0 && i >= 0 && i < len(frames); i += direction {
		if !frames[i].Code.Hidden {
			s.selectFrame(i)
			n--
		}
	}
	if s.depth == from && n > 0 {
		return fmt.Errorf("this is the %s frame", map[int]string{1: "outermost", -1: "innermost"}[direction])
	}
	s.again = map[int]string{1: "up", -1: "down"}[direction]
	return s.showFrame()
}

func (s stopped) chooseFrame(arg string) error {
	n, err := count(arg, s.depth)
	if frames, _ := s.Frames(s.thread); err != nil {
		return err
	} else if n >= len(frames) && len(frames) > 0 {
		return fmt.Errorf("the outermost frame is %d", len(frames)-1)
	}
	s.selectFrame(n)
	return s.showFrame()
}

func (s stopped) backtrace(arg string) error {
	const usual = 100
	if arg == "all" {
		for _, t := range s.LiveThreads() {
			s.printf("%s", s.bold(fmt.Sprintf("Thread %d, %s, %s", t.ID, inspect.ThreadName(t), inspect.Activity(t))))
			s.showStack(t, usual)
		}
		return nil
	}
	limit, err := count(arg, usual)
	if _, noFrame := s.frame(); err != nil || noFrame != nil {
		return errors.Join(err, noFrame)
	}
	s.showStack(s.thread, limit)
	return nil
}

// showStack leaves out the frames of lambda proxies and method handles, as a stack trace does.
func (s stopped) showStack(t *rt.Thread, limit int) {
	frames, _ := s.Frames(t)
	var lines []string
	for i, f := range frames[:min(limit, len(frames))] {
		selected := t == s.thread && i == s.depth
		if f.Code.Hidden && !selected {
			continue
		}
		line := marked(selected, fmt.Sprintf("%3d  %s", i, inspect.Where(f.Location)))
		if f.Compiled {
			line += "  [compiled]"
		} else if jit.TierOf(f.Code) == jit.Optimized {
			line += "  [interpreted now, optimised before]"
		}
		if f.Code != f.Code.Method.Code {
			line += "  [old code]"
		}
		if selected {
			line = s.accent(line)
		} else if !debugger.IsMyCode(f.Code.Method.Class) {
			line = s.dim(line)
		}
		lines = append(lines, line)
	}
	if s.printLines(lines); len(frames) > limit {
		s.printf("       %s %d more: bt %d", inspect.Ellipsis, len(frames)-limit, len(frames))
	}
}

// position says where a thread is, in the program's own code if it is in any.
func (s stopped) position(t *rt.Thread) (where string) {
	for a := range t.MountedActivations {
		if class := a.Code.Method.Class; !a.Code.Hidden && debugger.IsMyCode(class) {
			return inspect.Where(a.Location)
		} else if where == "" && !a.Code.Hidden {
			where = inspect.Where(a.Location)
		}
	}
	return where
}

func (s stopped) listThreads(string) error {
	var rows [][]string
	for _, t := range s.LiveThreads() {
		rows = append(rows, []string{marked(t == s.thread, fmt.Sprintf("%3d", t.ID)), inspect.ThreadName(t), inspect.Activity(t), s.position(t)})
	}
	s.table(rows)
	return nil
}

func (s stopped) chooseThread(arg string) error {
	if threads := s.LiveThreads(); arg != "" {
		i := slices.IndexFunc(threads, func(t *rt.Thread) bool {
			return strconv.FormatInt(t.ID, 10) == arg || inspect.ThreadName(t) == strings.Trim(arg, `"`)
		})
		if i < 0 {
			return fmt.Errorf("there is no thread %s. `threads` lists them", arg)
		}
		s.thread = threads[i]
		s.selectOwnFrame()
	}
	s.printf("Thread %d, %s, %s", s.thread.ID, inspect.ThreadName(s.thread), inspect.Activity(s.thread))
	if _, err := s.frame(); err == nil {
		return s.showFrame()
	}
	return nil
}

func (s stopped) locks(string) error {
	anything := false
	for _, t := range s.LiveThreads() {
		var lines []string
		var held []heap.Ref
		for _, monitor := range t.Monitors() {
			if monitor.Object != 0 && !slices.Contains(held, monitor.Object) {
				held, lines = append(held, monitor.Object), append(lines, "holds "+s.label(monitor.Object))
			}
		}
		if lock, owner := t.Obstacle(); owner != nil {
			lines = append(lines, "wants "+s.label(lock)+", which "+inspect.ThreadName(owner)+" holds")
		} else if t.State == rt.WaitingOnMonitor && !t.Daemon {
			lines = append(lines, "waits to be notified on "+s.label(t.AwaitedMonitor))
		}
		if lines != nil {
			anything = true
			s.printf("%s, at %s\n  %s", s.bold(inspect.ThreadName(t)), s.position(t), strings.Join(lines, "\n  "))
		}
	}
	if !anything {
		s.printf("No thread holds a monitor, or wants a lock.")
	}
	for _, cycle := range s.Deadlocks() {
		var names []string
		for _, t := range append(cycle, cycle[0]) {
			names = append(names, inspect.ThreadName(t))
		}
		s.notef("Deadlock: %s", strings.Join(names, " → "))
	}
	return nil
}
