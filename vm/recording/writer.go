package recording

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"sync"
	"time"

	"jdbg/vm/world"
)

// Writer is a world.Recorder that writes a file. If that fails, the program is not disturbed: Close tells. It is safe for concurrent use.
type Writer struct {
	mu      sync.Mutex
	file    *os.File
	encoder world.Encoder
	sum     uint32 // of all payloads so far
	timer   *time.Timer
	closed  bool
	err     error
}

const (
	blockSize = 256 << 10
	// flushDelay is the most that a killed program loses.
	flushDelay = 100 * time.Millisecond
)

// Create starts a file that only its owner can read, since it will hold all that the program reads.
func Create(path string, header Header) (*Writer, error) {
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		w.err = file.Chmod(0o600) // it may have been there
	}
	if w.err == nil {
		_, w.err = fmt.Fprintf(file, "%s%d\n", signature, Format)
	}
	if w.write(headerRecord, text); w.err != nil {
		_ = file.Close()
		return nil, w.err
	}
	w.timer = time.AfterFunc(flushDelay, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.flush()
	})
	return w, nil
}

func (w *Writer) write(kind byte, payload []byte) {
	if w.err != nil {
		return
	}
	record := binary.LittleEndian.AppendUint32([]byte{kind}, uint32(len(payload)))
	record = binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE(record))
	w.sum = crc32.Update(w.sum, crc32.IEEETable, payload)
	_, w.err = w.file.Write(binary.LittleEndian.AppendUint32(append(record, payload...), w.sum))
}

func (w *Writer) flush() {
	if len(w.encoder.Bytes) > 0 {
		w.write(entriesRecord, w.encoder.Bytes)
		w.encoder.Bytes = w.encoder.Bytes[:0]
	}
}

// Append implements world.Recorder.
func (w *Writer) Append(entry world.Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed || w.err != nil {
		return
	}
	before := len(w.encoder.Bytes)
	if before == 0 {
		w.timer.Reset(flushDelay)
	}
	if err := w.encoder.Entry(entry); err != nil {
		w.encoder.Bytes = w.encoder.Bytes[:before]
		w.flush()
		w.err = cmp.Or(w.err, fmt.Errorf("%s: %w", entry.Op, err))
	} else if len(w.encoder.Bytes) >= blockSize {
		w.flush()
	}
}

// Close ends the recording at a moment. Later entries, and later calls, are ignored.
func (w *Writer) Close(end world.Moment) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil
	}
	w.closed = true
	w.timer.Stop()
	w.flush()
	w.encoder.Moment(end)
	w.write(endRecord, w.encoder.Bytes)
	w.encoder.Bytes = nil
	if err := cmp.Or(w.err, w.file.Close()); err != nil {
		return fmt.Errorf("the recording is cut short: %w", err)
	}
	return nil
}
