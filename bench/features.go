package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// feature is a row of the table. Its steps are a verb and an argument, which each interface does in its own way.
type feature struct {
	title  string
	before string // a step that is not timed
	step   string
	want   string // in the answer
	repeat int
	except string // an interface that has the verb, and cannot do this with it
}

// features come in the order in which features/Shop.java gets to them.
var features = []feature{
	{title: "start, build the data, and stop", step: "start Shop.serve", want: "serve", repeat: 3},
	{title: "set and clear a breakpoint", step: "break Shop.charge", repeat: 21},
	{title: "hot swap the long method", step: "swap", want: "Rules", repeat: 5},
	{title: "step, and show the frame", step: "step", want: "serve", repeat: 51},
	{title: "step back", step: "back", want: "serve", repeat: 11},
	{title: "locals and operands", step: "locals", want: "array", repeat: 21},
	{title: "the whole stack", step: "stack", want: "main", repeat: 5},
	{title: "the threads", step: "threads", want: "clerk 99", repeat: 11},
	{title: "the last 50 of an array", step: "elements array", want: "99999", repeat: 11},
	{title: "the last 50 of a `HashMap`", step: "elements map", want: "99999", repeat: 11, except: "JDWP"},
	{title: "evaluate `last.id * 2`", step: "evaluate last.id * 2", want: "99998", repeat: 21},
	{title: "call a method that visits each order", step: "call Shop.highest", want: "99999", repeat: 3},
	{title: "the same as a stream, with a lambda", step: "evaluate orders.stream().mapToInt(o -> o.id).max()", want: "99999", repeat: 3},
	{title: "instances of a class", step: "instances Shop.Order", want: "100000", repeat: 3},
	{title: "what retains an object", step: "retainers orders.get(orders.size() - 2)", want: "Object[", repeat: 3},
	{title: "why a class was loaded", step: "why Rules$Rule1", want: "Shop.main", repeat: 5},
	{title: "explain the class failures", step: "explain", want: "no rule 0", repeat: 3},
	{title: "the loaders and their classes", step: "classes", want: "AppClassLoader", repeat: 3},
	{title: "a condition that is false 2,000 times", before: "until Shop.few", step: "until Shop.fewVisit if left == 0", want: "fewVisit", except: "page"},
	{title: "false 10 million times", before: "until Shop.many", step: "until Shop.manyVisit if left == 0", want: "manyVisit", except: "JDWP page"},
	{title: "with a call, false 100,000 times", before: "until Shop.some", step: "until Shop.someVisit if Math.abs(left) == 0", want: "someVisit", except: "JDWP page"},
	{title: "log 2,000 messages", before: "trace Shop.tracedVisit", step: "until Shop.refuse", want: "refuse"},
	{title: "run past 2,000 caught exceptions", before: "until Shop.refuse", step: "until Shop.charge", want: "charge"},
	{title: "watch one order's field while each is written", step: "watch last.total", want: "charge"},
	{title: "disassemble the long method", before: "until Rules.apply", step: "disassemble Rules.apply", want: "apply", repeat: 5},
	{title: "last write, 2 million sales ago", step: "last-write Shop.state", want: "closing"},
}

// face is one of jdbg's interfaces. Its verbs return what the user would read. One called prepare comes before each start, untimed.
type face struct {
	verbs map[string]func(arg string) string
	quit  func()
}

var faces = []struct {
	name string
	open func(*workload) face
}{{"command line", commandLineFace}, {"REPL", replFace}, {"JDWP", jdwpFace}, {"DAP", dapFace}, {"page", pageFace}}

// workload is features/Shop.java at one size.
type workload struct {
	*workspace
	binary, classes string
	options         []string // for jdbg
	scale           int
}

// command returns the arguments that start the workload under a command of jdbg's.
func (w *workload) command(name string, options ...string) []string {
	return slices.Concat([]string{w.binary, name}, options, w.options, []string{"--jdk", w.jdk.Home, "-cp", w.classes, "Shop", fmt.Sprint(w.scale)})
}

// compile writes the classes whose number and length go with the scale. Every tenth fails to initialise.
func (w *workload) compile() error {
	var rules strings.Builder
	fmt.Fprintf(&rules, "class Rules {\nstatic int apply(int x) {\nx += \"version 1\".length();\n%sreturn x;\n}\n", strings.Repeat("x = x * 31 + 7;\n", 200*w.scale))
	for i := range 200 * w.scale {
		fmt.Fprintf(&rules, "static class Rule%d { static int x = %[1]d %% 10 > 0 ? apply(1) : Integer.parseInt(\"no rule %[1]d\"); }\n", i)
	}
	source := filepath.Join(w.classes, "Rules.java")
	sources, err := filepath.Glob(filepath.Join(w.root, "bench", "features", "*.java"))
	if err = errors.Join(err, os.Mkdir(w.classes, 0o700), os.WriteFile(source, []byte(rules.String()+"}\n"), 0o600)); err != nil {
		return err
	}
	return w.compileOnce(w.classes, append(sources, source))()
}

// change makes Rules.class differ from what it was, and returns its path.
func (w *workload) change() string {
	file := filepath.Join(w.classes, "Rules.class")
	data := must(os.ReadFile(file))
	data[bytes.Index(data, []byte("version "))+len("version ")] ^= 3
	check(os.WriteFile(file, data, 0o600))
	return file
}

// reportFeatures times each feature through each interface that has it, on a usual input and one ten times larger.
func reportFeatures(w *workspace, binary string, options []string, _ int) error {
	rows := make([][]string, len(features))
	for i := range rows {
		rows[i] = make([]string, len(faces))
	}
	var failures []error
	for _, scale := range []int{1, 10} {
		load := &workload{w, binary, filepath.Join(w.scratch, fmt.Sprint("features", scale)), options, scale}
		if err := load.compile(); err != nil {
			return err
		}
		for column, f := range faces {
			if err := timeFeatures(f.name, f.open(load), func(row int, took time.Duration) {
				rows[row][column] = strings.TrimPrefix(rows[row][column]+" / "+milliseconds(took), " / ")
			}); err != nil {
				failures = append(failures, fmt.Errorf("%s, scale %d: %w", f.name, scale, err))
			}
		}
	}
	fmt.Print("| ms: usual / ten times larger |")
	for _, f := range faces {
		fmt.Printf(" %s |", f.name)
	}
	fmt.Printf("\n|---|%s\n", strings.Repeat("---:|", len(faces)))
	for i, row := range rows {
		fmt.Printf("| %s | %s |\n", features[i].title, strings.Join(row, " | "))
	}
	fmt.Println()
	return errors.Join(failures...)
}

// timeFeatures reports the median time of each feature that a face has, up to the first that fails.
func timeFeatures(name string, f face, report func(row int, took time.Duration)) (err error) {
	var last string
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: %v", last, cause)
		}
		f.quit()
	}()
	has := func(step string) bool { return step == "" || f.verbs[strings.Fields(step)[0]] != nil }
	do := func(step string) string {
		verb, arg, _ := strings.Cut(step, " ")
		last = step
		return f.verbs[verb](arg)
	}
	for row, feature := range features {
		if !has(feature.step) || !has(feature.before) && name != "command line" || strings.Contains(feature.except, name) {
			continue
		}
		if feature.before != "" && has(feature.before) && feature.before != last {
			do(feature.before)
		}
		times := make([]time.Duration, max(feature.repeat, 1))
		for i := range times {
			if row == 0 {
				f.quit()
				if has("prepare") {
					do("prepare")
				}
			}
			start := time.Now()
			answer := do(feature.step)
			if times[i] = time.Since(start); !strings.Contains(answer, feature.want) {
				return fmt.Errorf("%s lacks %q: %.500s", feature.step, feature.want, answer)
			}
		}
		slices.Sort(times)
		report(row, times[len(times)/2])
	}
	return nil
}

// milliseconds keeps two digits or so.
func milliseconds(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case ms < 1:
		return fmt.Sprintf("%.2f", ms)
	case ms < 10:
		return fmt.Sprintf("%.1f", ms)
	default:
		return fmt.Sprintf("%.0f", ms)
	}
}

// A verb gives up by a panic, which timeFeatures reports.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
