package recording

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strconv"

	"jdbg/vm/world"
)

// Recording is a file in memory.
type Recording struct {
	Header
	Log *world.Log
	// End is how far it can be replayed.
	End world.Moment
	// CutShort says that the file stops before the run did.
	CutShort bool
}

var errForeign = errors.New("it is not a recording of jdbg's")

// Open reads a file.
func Open(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, len(signature))
	if _, err := io.ReadFull(file, start); err != nil || string(start) != signature {
		return nil, errForeign
	}
	data := bytes.NewBuffer(start)
	if _, err := data.ReadFrom(file); err != nil {
		return nil, err
	}
	return Parse(data.Bytes())
}

// Parse reads the bytes of a file, and keeps them.
func Parse(data []byte) (*Recording, error) {
	rest, ok := bytes.CutPrefix(data, []byte(signature))
	version, rest, found := bytes.Cut(rest, []byte("\n"))
	switch format, err := strconv.Atoi(string(version)); {
	case !ok || !found || err != nil:
		return nil, errForeign
	case format != Format:
		return nil, fmt.Errorf("it has format %d, and this jdbg reads format %d", format, Format)
	}
	r := reader{Recording: &Recording{Log: &world.Log{}, CutShort: true}}
	for len(rest) >= prefixSize {
		size := int64(binary.LittleEndian.Uint32(rest[1:]))
		var err error
		switch {
		case crc32.ChecksumIEEE(rest[:prefixSize-checksumSize]) != binary.LittleEndian.Uint32(rest[prefixSize-checksumSize:]):
			err = errChecksum
		case prefixSize+size+checksumSize > int64(len(rest)):
			rest = nil
			continue
		default:
			err = r.read(rest[0], rest[prefixSize:prefixSize+size], binary.LittleEndian.Uint32(rest[prefixSize+size:]))
		}
		if err != nil {
			return nil, fmt.Errorf("it is corrupt in the record at byte %d: %w", len(data)-len(rest), err)
		}
		rest = rest[prefixSize+size+checksumSize:]
	}
	if r.Options == nil {
		return nil, errors.New("it is cut short within its header")
	}
	return r.Recording, nil
}

var errChecksum = errors.New("its checksum is wrong")

type reader struct {
	*Recording
	decoder world.Decoder
	sum     uint32
}

func (r *reader) read(kind byte, payload []byte, sum uint32) error {
	if r.sum = crc32.Update(r.sum, crc32.IEEETable, payload); r.sum != sum {
		return errChecksum
	}
	switch r.decoder.Rest = payload; {
	case !r.CutShort || (kind == headerRecord) != (r.Options == nil):
		return errors.New("it is out of order")
	case kind == headerRecord:
		return json.Unmarshal(payload, &r.Header)
	case kind == endRecord:
		r.End, r.CutShort = r.decoder.Moment(), false
	case kind == entriesRecord:
		for len(r.decoder.Rest) > 0 {
			entry := r.decoder.Entry()
			r.Log.Append(entry)
			r.End = world.StartOf(entry.Tick)
		}
	default:
		return fmt.Errorf("its kind, %q, is unknown", kind)
	}
	return r.decoder.Err()
}
