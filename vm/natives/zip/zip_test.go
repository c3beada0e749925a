package zip

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"io"
	"math/rand/v2"
	"testing"
)

// sample makes data with runs, repeats from far back, skewed bytes and noise.
func sample(r *rand.Rand, size int) []byte {
	data := make([]byte, 0, size)
	for len(data) < size {
		switch n := 1 + r.IntN(400); r.IntN(4) {
		case 0:
			data = append(data, bytes.Repeat([]byte{byte(n)}, n)...)
		case 1:
			from := r.IntN(len(data) + 1)
			data = append(data, data[from:min(len(data), from+n)]...)
		default:
			for range n {
				data = append(data, byte(r.ExpFloat64()*12))
			}
		}
	}
	return data[:size]
}

// inflateInPieces offers input and room in random amounts, and returns the output and the input left over.
func inflateInPieces(r *rand.Rand, z *inflater, input []byte) (output, rest []byte) {
	z.reset()
	scale := 1 << r.IntN(18)
	room := make([]byte, scale)
	for !z.status.Finished && !z.status.NeedsDictionary && z.status.Fault == "" {
		n := z.run(input[:min(len(input), 1+r.IntN(scale))], room[:1+r.IntN(scale)])
		if output, input = append(output, room[:n]...), input[z.status.Read:]; n == 0 && len(input) == 0 {
			break
		}
	}
	return output, input
}

func TestInflatingInPiecesGivesTheDataAndLeavesWhatFollows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 120 {
		data := sample(r, r.IntN(1<<r.IntN(19)))
		var packed bytes.Buffer
		w, _ := zlib.NewWriterLevel(&packed, i%12+flate.HuffmanOnly)
		_, _ = w.Write(data)
		_ = w.Close()
		z := &inflater{}
		output, rest := inflateInPieces(r, z, append(packed.Bytes(), "what follows"...))
		if !z.status.Finished || !bytes.Equal(output, data) || string(rest) != "what follows" {
			t.Fatalf("case %d: status %+v, %d of %d bytes, %d left over", i, z.status, len(output), len(data), len(rest))
		}
	}
}

func TestMangledInputGetsTheVerdictOfGosDecoder(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestCompression)
	_, _ = w.Write(sample(r, 2000))
	_ = w.Close()
	for range 3000 {
		input := bytes.Clone(packed.Bytes())
		input[r.IntN(1+r.IntN(len(input)))] ^= 1 << r.IntN(8)
		inflateAsGoDoes(t, r, input)
	}
}

func inflateAsGoDoes(t *testing.T, r *rand.Rand, input []byte) {
	want, err := io.ReadAll(flate.NewReader(bytes.NewReader(input)))
	z := &inflater{raw: true}
	if got, _ := inflateInPieces(r, z, input); z.status.Finished != (err == nil) || err == nil && !bytes.Equal(got, want) {
		t.Fatalf("%x: status %+v, but Go says %v", input, z.status, err)
	}
}

func FuzzInflate(f *testing.F) {
	for level := range flate.BestCompression {
		var packed bytes.Buffer
		w, _ := zlib.NewWriterLevel(&packed, level)
		_, _ = w.Write(sample(rand.New(rand.NewPCG(5, 5)), 4<<level))
		_ = w.Close()
		f.Add(packed.Bytes(), uint64(level))
	}
	f.Fuzz(func(t *testing.T, input []byte, pieces uint64) {
		const zlibHeader = 2
		r := rand.New(rand.NewPCG(pieces, 0))
		inflateInPieces(r, &inflater{}, input)
		inflateAsGoDoes(t, r, input[min(zlibHeader, len(input)):])
	})
}

func TestDeflatingSurvivesFlushesAndChangesOfLevel(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	z := new(deflater)
	z.configure(flate.DefaultCompression, 0, false)
	for i := range 100 {
		data, dictionary := sample(r, r.IntN(1<<(4+r.IntN(15)))), sample(r, i%2*r.IntN(40_000))
		z.reset()
		z.setDictionary(dictionary)
		var packed []byte
		room, scale := make([]byte, 7+r.IntN(1<<r.IntN(18))), 2<<r.IntN(17)
		for rest := data; !z.status.Finished; rest = rest[z.status.Read:] {
			piece := rest[:min(len(rest), r.IntN(scale))]
			var written int
			switch choice := r.IntN(20); {
			case len(rest) == 0:
				written = z.run(nil, room, finish)
			case choice == 0:
				written = z.setParameters(piece, room, r.IntN(10), r.IntN(3))
			case choice == 1:
				written = z.run(piece, room, syncFlush+r.IntN(2))
			default:
				written = z.run(piece, room, noFlush)
			}
			packed = append(packed, room[:written]...)
		}
		reader, err := zlib.NewReaderDict(bytes.NewReader(packed), dictionary)
		if err != nil {
			t.Fatal(i, err)
		}
		if got, err := io.ReadAll(reader); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("case %d: %d of %d bytes, %v", i, len(got), len(data), err)
		}
	}
}

func BenchmarkDeflate(b *testing.B) {
	data := sample(rand.New(rand.NewPCG(4, 4)), 1<<20)
	room := make([]byte, len(data))
	b.SetBytes(int64(len(data)))
	z := new(deflater)
	for z.configure(defaultLevel, 0, false); b.Loop(); {
		z.reset()
		z.run(data, room, finish)
	}
}

func BenchmarkInflate(b *testing.B) {
	data := sample(rand.New(rand.NewPCG(4, 4)), 1<<20)
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	b.SetBytes(int64(len(data)))
	for z := new(inflater); b.Loop(); {
		z.reset()
		z.run(packed.Bytes(), data)
	}
}
