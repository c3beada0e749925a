//go:build heavy

package soak

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"jdbg/internal/applications"
	"jdbg/internal/javatest"
)

var (
	length = flag.Duration("soak", 40*time.Second, "how long each debugger meddles")
	seed   = flag.Uint64("seed", 1, "what the customers and the debuggers choose by")
)

// patience is how long anything may take before that is a hang.
const patience = time.Minute

func TestHeavySoakOverJDWP(t *testing.T) {
	t.Parallel()
	port := freePort(t)
	s := startStore(t, "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address="+port)
	meddler := javatest.Compile(t, source("debugger", "Meddler.java"))
	s.soak(func() {
		args := []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", meddler, "Meddler", port, fmt.Sprint(*seed), fmt.Sprint(int(length.Seconds()))}
		client := javatest.Java(t, append(args, s.versions...)...)
		client.Timeout = *length + patience
		done := client.Output(t)
		t.Log("the debugger's counts:\n" + done)
		for _, what := range []string{"attachments", "BreakpointEvents", "WatchpointEvents", "StepEvents", "ClassUnloadEvents", "calls", "swaps"} {
			if !strings.Contains(done, what+":") {
				t.Errorf("there were no %s", what)
			}
		}
	})
}

func source(elements ...string) string {
	return filepath.Join(javatest.Path("testdata", "applications", "soak"), filepath.Join(elements...))
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	javatest.Must(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// store is the program that is debugged.
type store struct {
	*testing.T
	classes  string
	versions []string // files that can each be Pricing.class
	pid      int
	url      string
	goHeap   atomic.Int64 // the megabytes that Go's latest collection left
	history  float64      // the megabytes that a recording may take, and so come and go
}

const tax = `public class Tax implements java.util.function.LongUnaryOperator {
	public long applyAsLong(long price) { return price + price / 5; }
}`

func startStore(t *testing.T, options ...string) *store {
	s := &store{T: t, classes: t.TempDir()}
	for _, change := range [][]string{
		{},
		{"unit + i", "i + unit"},
		{"100 + slot;", "base() + slot;", "static String", "static int base() { return 100; } static String"},
		{"LongStream.range(0, quantity).map(i -> unit + i).sum()", "unit * quantity + quantity * (quantity - 1L) / 2"},
	} {
		text := strings.NewReplacer(change...).Replace(javatest.ReadFile(t, source("Pricing.java")))
		s.versions = append(s.versions, filepath.Join(javatest.CompileSources(t, map[string]string{"Pricing.java": text}), "Pricing.class"))
	}
	args, err := applications.Soak().Prepare(javatest.JDK(t), javatest.Path(), s.classes)
	javatest.Must(t, err)
	plugins := javatest.CompileSources(t, map[string]string{"Tax.java": tax})
	command := javatest.Jdbg(t, slices.Concat([]string{"run", "-Xmx64m"}, options, args, []string{t.TempDir(), plugins})...)
	command.Timeout, command.Env = *length+5*patience, []string{"GODEBUG=gctrace=1"}
	process := command.Prepare(t)
	output, err := process.StdoutPipe()
	javatest.Must(t, err)
	process.Stderr = process.Stdout
	javatest.Must(t, process.Start())
	s.pid = process.Process.Pid

	port, over := make(chan string, 1), make(chan struct{})
	go func() {
		defer close(over)
		s.read(output, port)
	}()
	t.Cleanup(func() {
		<-over
		_ = process.Wait() // it was killed as the test ended
	})
	select {
	case serving := <-port:
		s.url = "http://127.0.0.1:" + serving
	case <-over:
		t.Fatal("the store did not start")
	}
	return s
}

var goCollection = regexp.MustCompile(`^gc \d+ .*->(\d+) MB, `)

// read goes through what the store prints. Anything but its port and the figures of Go's collector is a fault.
func (s *store) read(output io.Reader, port chan<- string) {
	for lines := bufio.NewScanner(output); lines.Scan(); {
		line := lines.Text()
		if serving, ok := strings.CutPrefix(line, "Serving at "); ok {
			port <- serving
		} else if figures := goCollection.FindStringSubmatch(line); figures != nil {
			left, _ := strconv.ParseInt(figures[1], 10, 64)
			s.goHeap.Store(left)
		} else if !strings.HasPrefix(line, "Listening for DAP") {
			s.Error("the store says:", line)
		}
	}
}

func (s *store) get(query string) (string, error) {
	client := http.Client{Timeout: patience}
	response, err := client.Get(s.url + "/?" + query)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// soak keeps the store busy while a debugger meddles.
func (s *store) soak(meddle func()) {
	const customers = 3
	ctx, stop := context.WithCancel(s.Context())
	var load sync.WaitGroup
	var answers atomic.Int64
	var samples []memory
	for customer := range customers {
		load.Go(func() { answers.Add(s.shop(ctx, customer)) })
	}
	load.Go(func() { samples = s.measure(ctx) })
	defer func() {
		stop()
		load.Wait()
		s.Logf("%d answers were checked", answers.Load())
		s.checkFlat(samples)
	}()
	meddle()
}

// shop places orders at a gentle pace, and returns how many.
func (s *store) shop(ctx context.Context, customer int) (orders int64) {
	const pace = 15 * time.Millisecond
	random := rand.New(rand.NewPCG(*seed, uint64(customer)))
	var prices [20]int
	for ; ctx.Err() == nil; orders++ {
		slot, quantity := random.IntN(len(prices)), random.IntN(200)
		asked, want := "none", "refused"
		if quantity > 5 {
			price := (100+slot)*quantity + quantity*(quantity-1)/2
			prices[slot] = price + price/5
			total := 0
			for _, price := range prices {
				total += price
			}
			asked, want = strconv.Itoa(quantity), fmt.Sprintf("customer %d owes %d", customer, total)
		}
		if got, err := s.get(fmt.Sprintf("customer=%d&slot=%d&quantity=%s", customer, slot, asked)); got != want {
			s.Errorf("order %d of customer %d gave %q and %v, want %q", orders, customer, got, err, want)
			break
		}
		time.Sleep(pace)
	}
	return orders
}

// memory is the megabytes of each of memoryKinds.
type memory [3]float64

// memoryKinds gives each what it may grow by while the compilers warm up, and then in a minute.
var memoryKinds = [len(memory{})]struct {
	name           string
	warming, drift float64
	holdsHistory   bool
}{{"Java's heap", 2, 0.02, false}, {"Go's heap", 12, 0.15, true}, {"resident memory", 40, 0.4, true}}

var resident = regexp.MustCompile(`RssAnon:\s*(\d+) kB`)

func (s *store) measure(ctx context.Context) (samples []memory) {
	const count, megabyte = 40, 1 << 20
	for {
		select {
		case <-ctx.Done():
			return samples
		case <-time.After(*length / count):
		}
		used, err := s.get("")
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
		kilobytes := resident.FindSubmatch(status)
		if err != nil || kilobytes == nil {
			s.Error("cannot measure the store:", err)
			return samples
		}
		heap, _ := strconv.ParseFloat(used, 64)
		process, _ := strconv.ParseFloat(string(kilobytes[1]), 64)
		samples = append(samples, memory{heap / megabyte, float64(s.goHeap.Load()), process * 1024 / megabyte})
	}
}

// checkFlat compares the last eighth of the run with the fourth, each by its median.
func (s *store) checkFlat(samples []memory) {
	const parts = 8
	if len(samples) < parts {
		s.Errorf("memory was measured only %d times", len(samples))
		return
	}
	for i, kind := range memoryKinds {
		var medians [parts]float64
		for part := range medians {
			var sizes []float64
			for _, sample := range samples[part*len(samples)/parts : (part+1)*len(samples)/parts] {
				sizes = append(sizes, sample[i])
			}
			slices.Sort(sizes)
			medians[part] = sizes[len(sizes)/2]
		}
		s.Logf("%s, in MB: %.1f", kind.name, medians)
		allowed := kind.warming + kind.drift*length.Minutes()/2
		if kind.holdsHistory {
			allowed += s.history
		}
		if grown := medians[parts-1] - medians[parts/2-1]; grown > allowed {
			s.Errorf("%s grew by %.1f MB in the second half, which is more than %.1f", kind.name, grown, allowed)
		}
	}
}
