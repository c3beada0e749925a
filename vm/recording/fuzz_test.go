package recording

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"net/netip"
	"os"
	"testing"

	"jdbg/vm/world"
)

// FuzzParse tries bytes as a file. It also puts them in records with the right checksums, which chance would never do.
func FuzzParse(f *testing.F) {
	sample, err := os.ReadFile("testdata/format1.jdbg")
	if err != nil {
		f.Fatal(err)
	}
	var log world.Encoder
	for _, entry := range []world.Entry{{Tick: 70, Op: "stat", Value: sampleStatus, Err: os.ErrClosed}, {Tick: 900, Value: sampleAct}} {
		if err := log.Entry(entry); err != nil {
			f.Fatal(err)
		}
	}
	f.Add([]byte(`{"Library":{"Size":1},"Options":{"Mode":1,"Args":["a"]}}`), log.Bytes)
	f.Add([]byte(`{"Options":{}}`), sample)
	f.Fuzz(func(t *testing.T, header, data []byte) {
		readWhole(t, data)
		file, sum := fmt.Appendf(nil, "%s%d\n", signature, Format), uint32(0)
		for i, payload := range [][]byte{header, data} {
			prefix := binary.LittleEndian.AppendUint32([]byte{[]byte{headerRecord, entriesRecord}[i]}, uint32(len(payload)))
			file = binary.LittleEndian.AppendUint32(append(file, prefix...), crc32.ChecksumIEEE(prefix))
			sum = crc32.Update(sum, crc32.IEEETable, payload)
			file = binary.LittleEndian.AppendUint32(append(file, payload...), sum)
		}
		readWhole(t, file)
	})
}

// readWhole parses a file, and decodes each value in its log as a replay might.
func readWhole(t *testing.T, file []byte) {
	r, err := Parse(file)
	if err != nil {
		return
	}
	if r.Options == nil {
		t.Fatal("it has no options")
	}
	for i := range r.Log.Len() {
		entry := r.Log.At(i)
		_ = entry.String()
		decodeAs[status](entry.Value)
		decodeAs[[]netip.Addr](entry.Value)
		decodeAs[[]byte](entry.Value)
	}
}

// decodeAs may meet a divergence, and no other panic.
func decodeAs[T any](value any) {
	defer func() {
		fault := recover()
		if _, diverged := fault.(*world.Divergence); fault != nil && !diverged {
			panic(fault)
		}
	}()
	world.As[T](value)
}
