package world

import "bytes"

// Fill is Ask for an operation that writes to the start of a buffer and
// returns how much it wrote. The buffer may be the machine's memory: it is
// filled in place unless there is a log, which must carry the bytes.
func Fill(w *World, op string, buffer []byte, perform func([]byte) (int, error)) (int, error) {
	if !w.Logged() {
		n, err := perform(buffer)
		return max(n, 0), err
	}
	data, err := w.Ask(op, func() ([]byte, error) {
		if len(w.scratch) < len(buffer) {
			w.scratch = make([]byte, len(buffer))
		}
		n, err := perform(w.scratch[:len(buffer)])
		return bytes.Clone(w.scratch[:max(n, 0)]), err
	})
	return copy(buffer, data), err
}
