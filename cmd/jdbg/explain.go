package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/inspect/explain"
	"jdbg/vm/rt"
	"jdbg/web"
)

var explainOptions = []option{
	{"--json", "", "print JSON, and send the program's standard output to standard error"},
	{"--html", " FILE", "also write the report as one page"},
	{"--all", "", "also explain the failures that did no harm"},
}

// explainCommand runs a program and then explains its class failures. It exits as the program did.
func explainCommand(args arguments, env environment) (int, error) {
	config, err := env.configureAlone(args)
	if err != nil {
		return 0, err
	}
	r := reporter{json: args.has("--json"), all: args.has("--all"), html: args.value("--html"), env: env, shown: map[*explain.Explanation]bool{}}
	if config.World.OwnsProcess = true; r.json {
		config.World.Streams.Out = env.stderr
	}
	program, err := launch.New(config)
	if err != nil {
		return 0, err
	}
	defer program.Close()
	var server *web.Server
	if config.Options.Web != "" {
		if server, err = servePage(program, env); err != nil {
			return 0, err
		}
		defer server.Close()
	}
	signals := interruptions()
	session, err := program.Start()
	if err != nil {
		return 0, err
	}
	if server != nil {
		server.Show(session, nil)
	}
	session.Post(r.begin)
	var status int
	select {
	case <-session.Ended():
		status, err = session.Wait()
	case first := <-signals:
		server = nil
		status, err = endBySignal(session, first, signals)
	}
	if err == nil {
		err = session.Inspect(r.end)
	}
	if err != nil {
		return 0, err
	}
	if server != nil && len(signals) == 0 {
		env.warn(pageStays)
		<-signals
	}
	return status, nil
}

// endBySignal ends the program. The signal was the program's too, so it gets a
// moment for its shutdown hooks, unless a second signal follows.
func endBySignal(session *debugger.Session, first os.Signal, signals <-chan os.Signal) (status int, err error) {
	const grace = 3 * time.Second
	select {
	case <-session.Ended():
	case <-signals:
	case <-time.After(grace):
	}
	session.Kill(debugger.EndedBy(first))
	return session.Wait()
}

// reporter writes what explain finds. Its methods belong to the machine.
type reporter struct {
	json, all bool
	html      string // a file to write
	env       environment
	shown     map[*explain.Explanation]bool
}

// begin lets the program run. A deadlock is told as it forms, and ends the program if nothing else can run.
func (r reporter) begin(d *debugger.Target) {
	d.KeepsClasses = true
	d.Explainer().WatchDeadlocks(func(_ *rt.Thread, deadlock *explain.Explanation) {
		if r.json {
			r.env.warn("a deadlock has formed")
			return
		}
		r.shown[deadlock] = true
		fmt.Fprint(r.env.stdout, "\n", explain.Text(deadlock))
	}, func() {
		fmt.Fprintln(r.env.stderr, "\njdbg: no thread can run, so the program is ended")
		d.Halt(1)
	})
	d.ResumeAll()
}

func (r reporter) end(d *debugger.Target) error {
	report := d.Explainer().Report(r.all)
	if err := r.print(*report); err != nil || r.html == "" {
		return err
	}
	var page bytes.Buffer
	if err := web.WriteReport(&page, report); err != nil {
		return err
	}
	if err := os.WriteFile(r.html, page.Bytes(), 0o666); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}

func (r reporter) print(report explain.Report) error {
	if r.json {
		encoder := json.NewEncoder(r.env.stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(report)
	}
	var rest []*explain.Explanation
	for _, x := range report.Explanations {
		if !r.shown[x] {
			rest = append(rest, x)
		}
	}
	if len(r.shown) > 0 && len(rest) == 0 {
		return nil
	}
	report.Explanations = rest
	_, err := fmt.Fprint(r.env.stdout, "\n", report.Text("--all explains those too."))
	return err
}
