package repl

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm"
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
		for t := range s.ListedThreads {
			s.printf("%s", s.bold(threadTitle(t)))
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

func (s stopped) showStack(t *rt.Thread, limit int) {
	frames, _ := s.Frames(t)
	var lines []string
	current := -1
	if t.ID == s.thread.ID {
		current = s.depth
	}
	for _, i := range debugger.ShownFrames(frames[:min(limit, len(frames))], current) {
		f, selected := frames[i], i == current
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

func (s stopped) listThreads(string) error {
	var rows [][]string
	for t := range s.ListedThreads {
		rows = append(rows, []string{marked(t.ID == s.thread.ID, fmt.Sprintf("%3s", threadNumber(t))), inspect.ThreadName(t), inspect.Activity(t), inspect.Where(debugger.Position(t))})
	}
	if s.table(rows); len(s.Unmounted()) > debugger.MaxUnmounted {
		s.printf("      %s %d more virtual threads", inspect.Ellipsis, len(s.Unmounted())-debugger.MaxUnmounted)
	}
	return nil
}

// threadNumber spells a virtual thread with no carrier as Java does.
func threadNumber(t *rt.Thread) string {
	if t.IsCopy {
		return fmt.Sprint("#", t.JavaID())
	}
	return fmt.Sprint(t.ID)
}

func threadTitle(t *rt.Thread) string {
	return fmt.Sprintf("Thread %s, %s, %s", threadNumber(t), inspect.ThreadName(t), inspect.Activity(t))
}

func (s stopped) chooseThread(arg string) error {
	if arg != "" {
		var chosen *rt.Thread
		for t := range s.AllThreads {
			if chosen == nil && (threadNumber(t) == arg || inspect.ThreadName(t) == strings.Trim(arg, `"`)) {
				chosen = s.Thread(t.ID)
			}
		}
		if chosen == nil {
			return fmt.Errorf("there is no thread %s. `threads` lists them", arg)
		}
		s.thread = chosen
		s.selectOwnFrame()
	}
	s.printf("%s", threadTitle(s.thread))
	if _, err := s.frame(); err == nil {
		return s.showFrame()
	}
	return nil
}

func (s stopped) locks(string) error {
	lockers, deadlocks := s.Locks()
	for _, l := range lockers {
		s.printf("%s, at %s", s.bold(l.Name), inspect.Where(l.At))
		for _, monitor := range l.Held {
			s.printf("  holds %s", s.label(monitor))
		}
		if l.Owner != nil {
			s.printf("  wants %s, which %s holds", s.label(l.Wants), l.Owner.Name)
		} else if l.Wants != 0 {
			s.printf("  waits to be notified on %s", s.label(l.Wants))
		}
	}
	if len(lockers) == 0 {
		s.printf("No thread holds a monitor, or wants a lock.")
	}
	for _, cycle := range deadlocks {
		var names []string
		for _, l := range append(cycle, cycle[0]) {
			names = append(names, l.Name)
		}
		s.notef("Deadlock: %s", strings.Join(names, " → "))
	}
	return nil
}
