package heap

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A node has a number and two references. A reference object is a node whose fields mean what References says.
const (
	numberOffset = 8
	leftOffset   = 12
	rightOffset  = 16
	nextOffset   = 20
	nodeSize     = 24
)

type testHeap struct {
	*Heap
	roots              []Ref
	node, array, bytes Shape
}

func newTestHeap(t *testing.T, config Config) *testHeap {
	h := &testHeap{}
	config.Collected, config.Caches = func(Collection) {}, func(func(*Ref)) {}
	config.Roots = func(visit func(*Ref)) {
		for i := range h.roots {
			visit(&h.roots[i])
		}
	}
	var err error
	if h.Heap, err = New(config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	h.References.Referent, h.References.Discovered, h.References.Next = leftOffset, rightOffset, nextOffset
	h.node = h.NewShape(Layout{Kind: Instance, Size: nodeSize, Refs: []uint32{leftOffset, rightOffset}}, 0)
	h.array = h.NewShape(Layout{Kind: RefArray, Shift: 2}, 0)
	h.bytes = h.NewShape(Layout{Kind: PrimitiveArray}, 0)
	return h
}

// model is an object as the test expects it to be.
type model struct {
	number uint32
	edges  []*model
}

func (h *testHeap) slots(r Ref) (slots []Addr) {
	h.Slots(r, func(slot Addr) { slots = append(slots, slot) })
	return slots
}

func (h *testHeap) check(t *testing.T, r Ref, want *model, seen map[*model]Ref) {
	if known, ok := seen[want]; ok || want == nil {
		if r != known {
			t.Fatalf("a reference is %#x, but its object is at %#x", r, known)
		}
		return
	}
	seen[want] = r
	if got := *h.Mark(r) >> MarkHashShift; got != want.number || len(h.slots(r)) != len(want.edges) {
		t.Fatalf("object %d has become %d, with %d of its %d references", want.number, got, len(h.slots(r)), len(want.edges))
	}
	for i, slot := range h.slots(r) {
		h.check(t, *h.RefAt(slot), want.edges[i], seen)
	}
}

func TestCollectionsPreserveARandomGraph(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	h := newTestHeap(t, Config{MaxSize: 64 * mb, CollectEvery: 8 << 10})
	h.roots = make([]Ref, 32)
	models := make([]*model, len(h.roots))
	static, staticModel := h.NewHandle(0), (*model)(nil)
	for step := range uint32(60_000) {
		i, j := random.IntN(len(h.roots)), random.IntN(len(h.roots))
		switch action := random.IntN(10); {
		case action < 4:
			edges := []int{2, 2, 2, random.IntN(8), random.IntN(900)}[random.IntN(5)]
			if !h.MakeRoom(h.ArraySize(h.array, edges+2)) {
				t.Fatal("out of memory")
			}
			if h.roots[i] = h.New(h.node); edges != 2 {
				h.roots[i] = h.NewArray(h.array, edges)
			}
			*h.Mark(h.roots[i]) |= step << MarkHashShift
			models[i] = &model{step, make([]*model, edges)}
		case action == 4:
			h.Set(static, h.roots[i])
			staticModel = models[i]
		case models[i] == nil || len(models[i].edges) == 0:
		case action < 9:
			edge := random.IntN(len(models[i].edges))
			h.StoreRef(h.slots(h.roots[i])[edge], h.roots[j])
			models[i].edges[edge] = models[j]
		default:
			edge := random.IntN(len(models[i].edges))
			h.roots[j], models[j] = *h.RefAt(h.slots(h.roots[i])[edge]), models[i].edges[edge]
		}
		if step%200 == 0 {
			seen := map[*model]Ref{}
			h.check(t, h.Get(static), staticModel, seen)
			for i, root := range h.roots {
				h.check(t, root, models[i], seen)
			}
		}
	}
	if h.Stats.Young < 100 || h.Stats.Full < 2 {
		t.Errorf("only %d young and %d full collections ran", h.Stats.Young, h.Stats.Full)
	}
}

func TestReferencesClearInOrderOfStrength(t *testing.T) {
	h := newTestHeap(t, Config{MaxSize: 16 * mb})
	referent := h.New(h.node)
	for _, kind := range []Kind{Soft, Weak, Final, Phantom} {
		reference := h.New(h.NewShape(Layout{Kind: kind, Size: nodeSize, Refs: []uint32{rightOffset, nextOffset}}, 0))
		h.StoreRef(reference.Addr()+leftOffset, referent)
		h.roots = append(h.roots, reference)
	}
	expect := func(when string, want ...bool) {
		t.Helper()
		var got []bool
		for _, reference := range h.roots {
			got = append(got, h.Referent(reference) != 0)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s, the soft, weak, final and phantom references are set: %v, want %v", when, got, want)
		}
	}
	h.Collect()
	expect("with memory to spare", true, true, true, true)
	h.MakeRoom(16*mb - 8)
	expect("when memory runs out", false, false, true, true)
	*h.RefAt(h.roots[2].Addr() + leftOffset) = 0
	h.Collect()
	expect("after finalisation", false, false, false, false)
}

func TestTheLimitHolds(t *testing.T) {
	const limit = 8 * mb
	h := newTestHeap(t, Config{MaxSize: limit})
	for h.MakeRoom(h.ArraySize(h.bytes, 10_000)) {
		if h.roots = append(h.roots, h.NewArray(h.bytes, 10_000)); h.Used() > limit {
			t.Fatalf("%d bytes are in use", h.Used())
		}
	}
	if h.Used() < limit*9/10 {
		t.Errorf("memory ran out with only %d bytes in use", h.Used())
	}
	if h.roots = nil; !h.MakeRoom(limit / 2) {
		t.Error("there is no room after everything died")
	}
}

func TestAllocatorBlocksNeverOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	direct := &newTestHeap(t, Config{MaxSize: mb}).Direct
	var blocks []extent
	for range 3000 {
		if i := random.IntN(len(blocks) + 20); i < len(blocks) && i%2 == 0 {
			direct.Free(blocks[i].start)
			blocks = slices.Delete(blocks, i, i+1)
			continue
		}
		size := Addr(1 + random.IntN(1<<random.IntN(20)))
		block := extent{direct.Allocate(int64(size)), size}
		if slices.ContainsFunc(blocks, func(b extent) bool { return b.start < block.start+size && block.start < b.start+b.size }) {
			t.Fatalf("%v overlaps another block", block)
		}
		blocks = append(blocks, block)
	}
	for _, block := range blocks {
		direct.Free(block.start)
	}
	if direct.Used() != 0 || direct.Free(blocks[0].start) {
		t.Errorf("%d bytes are in use after all were freed, or a block was freed twice", direct.Used())
	}
}
