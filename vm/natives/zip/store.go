package zip

const largestStored = 1<<16 - 1

// store is level 0, and reports whether it got as far as the flush asks.
//
// Blocks that fit the caller's room go straight there. Other input gathers in
// the window until it makes a block worth its header. So the sizes of blocks
// depend on those of the buffers.
func (z *deflater) store(flush int) bool {
	w, input := &z.window, z.input
	z.storeDirectly(flush)
	w.remember(input[:len(input)-len(z.input)])
	if z.ended || flush != noFlush && flush != finish && len(z.input) == 0 && w.blockStart == w.position {
		return true
	}
	if len(z.input) > windowCapacity-w.position && w.blockStart >= windowSize {
		w.slideData()
		w.lag++
	}
	w.appendUnparsed(z.take(min(len(z.input), windowCapacity-w.position)))

	held := w.data[w.blockStart:w.position]
	size := min(len(held), windowCapacity-z.pending.storedOverhead())
	complete := len(z.input) == 0 && size == len(held)
	if size >= windowSize || complete && (flush == finish || flush != noFlush && size > 0) {
		z.ended = complete && flush == finish
		z.pending.writeStored(z.ended, held[:size])
		w.blockStart += size
		z.drain()
	}
	return false
}

func (z *deflater) storeDirectly(flush int) {
	for w := &z.window; !z.ended; z.drain() {
		held := w.data[w.blockStart:w.position]
		size := min(len(held)+len(z.input), len(z.room)-z.pending.storedOverhead(), largestStored)
		complete := size == len(held)+len(z.input)
		if size < windowSize && (!complete || flush == noFlush || size == 0 && flush != finish) {
			return
		}
		held = held[:min(len(held), size)]
		z.ended = complete && flush == finish
		z.pending.writeStored(z.ended, held, z.take(size-len(held)))
		w.blockStart += len(held)
	}
}

// remember keeps input that went straight out, since a later level may match it.
func (w *window) remember(sent []byte) {
	switch {
	case len(sent) == 0:
		return
	case len(sent) >= windowSize:
		w.position, w.lag = 0, w.lag+2 // nothing that was chained is left
		sent = sent[len(sent)-windowSize:]
	case len(sent) >= windowCapacity-w.position:
		w.slideData()
		w.lag++
	}
	w.appendUnparsed(sent)
	w.blockStart = w.position
}

func (w *window) appendUnparsed(data []byte) {
	w.position += copy(w.data[w.position:], data)
	w.unchained = min(w.unchained+len(data), windowSize)
}
