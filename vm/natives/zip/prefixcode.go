package zip

import "math/bits"

// prefixCode encodes a canonical prefix code.
type prefixCode struct {
	size    int // no symbol from here on has a code
	lengths [maxSymbols]uint8
	codes   [maxSymbols]uint16 // reversed, since they are written lowest bit first
}

func (c *prefixCode) write(out *bitWriter, symbol int) {
	out.write(int(c.codes[symbol]), uint(c.lengths[symbol]))
}

// cost returns how many bits the counted symbols take in a code.
func cost(counts []uint16, lengths []uint8) (total int) {
	for symbol, count := range counts {
		total += int(count) * int(lengths[symbol])
	}
	return total
}

// adopt makes the code in which each symbol has the given length, 0 if it is unused.
func (c *prefixCode) adopt(lengths []uint8) {
	c.size = copy(c.lengths[:], lengths)
	var counts, next [maxCodeLength + 1]uint16
	for _, length := range lengths {
		counts[length]++
	}
	for length := 1; length < maxCodeLength; length++ {
		next[length+1] = (next[length] + counts[length]) << 1
	}
	for symbol, length := range lengths {
		c.codes[symbol] = bits.Reverse16(next[length]) >> (16 - length)
		next[length]++
	}
}

// fit makes a Huffman code for the counted symbols, with no code longer than limit.
func (c *prefixCode) fit(counts []uint16, limit uint8) {
	var storage [maxSymbols]subtree
	leaves, size := forest(storage[:0]), 0
	for symbol, count := range counts {
		if count > 0 {
			leaves, size = append(leaves, subtree{weight: count, root: uint16(symbol)}), symbol+1
		}
	}
	for len(leaves) < 2 { // a complete code needs two symbols, used or not
		spare := 0
		if size <= 2 {
			spare, size = size, size+1
		}
		leaves = append(leaves, subtree{weight: 1, root: uint16(spare)})
	}
	var t codeTree
	t.grow(leaves)
	clear(c.lengths[:])
	t.measure(c.lengths[:], limit)
	c.adopt(c.lengths[:size])
}

// codeTree is a Huffman tree. Its leaves are numbered by symbol, and its other nodes from maxSymbols.
type codeTree struct {
	parent [2 * maxSymbols]uint16
	joined [2 * maxSymbols]uint16 // every node but the root, lightest first
	count  int                    // of joined
}

func (t *codeTree) grow(f forest) {
	for i := len(f)/2 - 1; i >= 0; i-- {
		f.sink(i)
	}
	for node := uint16(maxSymbols); len(f) > 1; node++ {
		first := f[0]
		f[0], f = f[len(f)-1], f[:len(f)-1]
		f.sink(0)
		second := f[0]
		t.parent[first.root], t.parent[second.root] = node, node
		t.joined[t.count], t.joined[t.count+1], t.count = first.root, second.root, t.count+2
		f[0] = subtree{first.weight + second.weight, max(first.height, second.height) + 1, node}
		f.sink(0)
	}
}

// measure gives each symbol its depth as a length. If the tree is too deep, it
// pushes other leaves down to make room, and deals the lengths out again by weight.
func (t *codeTree) measure(lengths []uint8, limit uint8) {
	var depths [2 * maxSymbols]uint8
	var leavesAt [maxCodeLength + 1]int
	tooDeep := 0
	for i := t.count - 1; i >= 0; i-- {
		node := t.joined[i]
		depth := depths[t.parent[node]] + 1
		if depth > limit {
			depth = limit
			tooDeep++
		}
		if depths[node] = depth; node < maxSymbols {
			lengths[node] = depth
			leavesAt[depth]++
		}
	}
	if tooDeep == 0 {
		return
	}
	for ; tooDeep > 0; tooDeep -= 2 {
		depth := limit - 1
		for leavesAt[depth] == 0 {
			depth--
		}
		leavesAt[depth]--
		leavesAt[depth+1] += 2
		leavesAt[limit]--
	}
	depth := limit
	for _, node := range t.joined[:t.count] {
		if node < maxSymbols {
			for leavesAt[depth] == 0 {
				depth--
			}
			lengths[node] = depth
			leavesAt[depth]--
		}
	}
}

type subtree struct{ weight, height, root uint16 }

func (s subtree) rank() uint32 { return uint32(s.weight)<<16 | uint32(s.height) }

// forest is a heap with the lightest subtree, and of those the lowest, on top.
// How it moves equals decides the code, so container/heap will not do.
type forest []subtree

func (f forest) sink(i int) {
	sinking := f[i]
	for child := 2*i + 1; child < len(f); i, child = child, 2*child+1 {
		if child+1 < len(f) && f[child+1].rank() <= f[child].rank() {
			child++
		}
		if sinking.rank() <= f[child].rank() {
			break
		}
		f[i] = f[child]
	}
	f[i] = sinking
}
