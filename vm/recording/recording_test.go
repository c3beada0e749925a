package recording

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"syscall"
	"testing"

	"jdbg/vm/options"
	"jdbg/vm/world"
)

type status struct {
	Size  int64
	flags [2]uint16
	names []string
	next  *status
}

// testdata/format1.jdbg holds these. It must never be written again.
var (
	sampleHeader = Header{Library{"17.0.0", 1 << 27, 7}, 1, Builtins{[]byte{0xca, 0xfe}, []byte{0xba, 0xbe}, []string{"java/lang/Math.abs(D)D"}}, &options.Options{Mode: options.MainClass, Main: "Main", Args: []string{"é"}, Seed: 3}}
	sampleStatus = status{-5, [2]uint16{1, 65535}, []string{"", "\xff"}, &status{}}
	sampleAct    = &world.Act{Kind: world.Clear, At: world.Moment{Tick: 900, Turn: 4, Depth: 12, PC: 3, Phase: world.Before}, Numbers: []uint32{8, 2}}
	sampleEnd    = world.Moment{Tick: 1000, Turn: 5}
)

func writeSample(t *testing.T) []byte {
	path := filepath.Join(t.TempDir(), "sample")
	w, err := Create(path, sampleHeader)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range []world.Entry{
		{Tick: 1, Op: "now", Value: int64(1_700_000_000e9)},
		{Tick: 1, Op: "read", Value: []byte("input"), Err: io.EOF},
		{Tick: 70, Op: "stat", Value: sampleStatus, Err: syscall.ENOENT},
		{Tick: 80, Op: "read", Value: []byte(nil), Err: &fs.PathError{Op: "read", Path: "x", Err: syscall.EIO}},
		{Tick: 900, Value: sampleAct},
		{Tick: 950, Value: &world.Act{At: world.Moment{Tick: 950}, Events: []world.Event{{Token: 6, Value: true}}}},
	} {
		w.Append(entry)
		w.mu.Lock()
		w.flush()
		w.mu.Unlock()
	}
	if err := w.Close(sampleEnd); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func checkSample(t *testing.T, r *Recording, err error) {
	if err != nil {
		t.Fatal(err)
	}
	at, event := r.Log.At, r.Log.At(5).Act().Events[0]
	for i, pair := range [][2]any{
		{r.Header, sampleHeader}, {r.End, sampleEnd}, {r.CutShort, false}, {r.Log.Len(), 6},
		{world.As[int64](at(0).Value), int64(1_700_000_000e9)}, {world.As[[]byte](at(1).Value), []byte("input")}, {at(1).Err, io.EOF},
		{world.As[status](at(2).Value), sampleStatus}, {at(2).Err, syscall.ENOENT}, {at(2).Tick, int64(70)},
		{world.As[[]byte](at(3).Value), []byte(nil)}, {at(3).Op, "read"}, {errors.Is(at(3).Err, syscall.EIO), true}, {at(3).Err.Error(), "read x: input/output error"},
		{at(4).Act(), sampleAct}, {event.Token, world.Token(6)}, {world.As[bool](event.Value), true},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%d: got %#v, want %#v", i, pair[0], pair[1])
		}
	}
}

func TestFormat1StillOpens(t *testing.T) {
	r, err := Open("testdata/format1.jdbg")
	checkSample(t, r, err)
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	r, err := Parse(writeSample(t))
	checkSample(t, r, err)
}

func TestAFileCutAnywhereKeepsItsWholeRecords(t *testing.T) {
	data := writeSample(t)
	var lengths []int
	for size := range data {
		if r, err := Parse(data[:size]); err == nil && r.CutShort {
			lengths = append(lengths, r.Log.Len())
		} else if err == nil || lengths != nil {
			t.Fatalf("cut to %d bytes, it gives %v", size, err)
		}
	}
	if got := fmt.Sprint(slices.Compact(lengths)); got != "[0 1 2 3 4 5 6]" {
		t.Errorf("the numbers of entries are %s", got)
	}
}

func TestAnyChangedByteIsRefused(t *testing.T) {
	data := writeSample(t)
	for i := range data {
		changed := slices.Clone(data)
		changed[i] ^= 1 << (i % 8)
		if _, err := Parse(changed); err == nil {
			t.Errorf("a change to byte %d went unnoticed", i)
		}
	}
}

func TestMalformedEntriesAreRefused(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		d := world.Decoder{Rest: make([]byte, random.IntN(40))}
		for i := range d.Rest {
			d.Rest[i] = byte(random.IntN(256) >> random.IntN(9))
		}
		for len(d.Rest) > 0 {
			d.Entry()
		}
		if d.Err() != nil {
			refused++
		}
	}
	if refused < 4000 {
		t.Errorf("only %d of 5000 were refused", refused)
	}
}

func TestAFullDiskIsReported(t *testing.T) {
	if _, err := Create("/dev/full", sampleHeader); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("the error is %v", err)
	}
}
