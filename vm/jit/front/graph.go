package front

import (
	"slices"

	"jdbg/vm/bytecode"
	"jdbg/vm/jit/mach"
	"jdbg/vm/rt"
)

// graph is the control flow of a method's bytecode, with the handlers that the profile has seen reached.
//
// Entered at a loop, a method is in the middle of the loops around that one.
// Each time such a loop goes round, flow moves to a fresh copy of the code, so
// that the last copy has the loops nested as they were written.
//
// A jump into the middle of a loop, as a resumed coroutine makes, is treated
// alike if that gives the loop two entries: it goes to a copy of its own, which
// rejoins copy 0 once it is in the middle of no loop.
type graph struct {
	body    *bytecode.Body
	profile *mach.Profile
	nodes   []*node // in reverse postorder
	index   map[nodeKey]*node
	// loopEnds has the last backward jump to each instruction, but only if some loop has two entries.
	loopEnds map[int32]int32
}

type nodeKey struct{ pc, copy int32 }

type node struct {
	nodeKey
	end     int32 // the last instruction
	order   int
	preds   []*node
	latches []*node // those that return to it, if it heads a loop
	open    bool
}

func (b *builder) graphOf(code *rt.Code) *graph {
	if b.graphs[code] == nil {
		b.graphs[code] = newGraph(code.Body, b.host.Profile(code), 0)
	}
	return b.graphs[code]
}

func newGraph(body *bytecode.Body, profile *mach.Profile, entry int32) *graph {
	g := &graph{body: body, profile: profile}
	if g.build(entry); slices.ContainsFunc(g.nodes, g.hasTwoEntries) {
		g.loopEnds = map[int32]int32{}
		for _, n := range g.nodes {
			for _, pred := range n.preds {
				if pred.end >= n.pc {
					g.loopEnds[n.pc] = max(g.loopEnds[n.pc], pred.end)
				}
			}
		}
		g.build(entry)
	}
	return g
}

func (g *graph) build(entry int32) {
	g.nodes, g.index = nil, map[nodeKey]*node{}
	g.visit(nodeKey{entry, entry})
	slices.Reverse(g.nodes)
	for i, n := range g.nodes {
		n.order = i
	}
}

// next returns where a jump from a node leads.
func (g *graph) next(from *node, target int32) nodeKey {
	inside := g.loopEnds == nil
	for head, end := range g.loopEnds {
		if head >= target || target > end {
			continue
		}
		if inside = true; from.copy == 0 && (from.pc < head || from.pc > end) {
			return nodeKey{target, target}
		}
	}
	if !inside {
		return nodeKey{target, 0}
	}
	return nodeKey{target, min(from.copy, target)}
}

func (g *graph) visit(key nodeKey) *node {
	n := &node{nodeKey: key, end: key.pc, open: true}
	g.index[key] = n
	for op := g.body.Instrs[n.end].Op; op.FallsThrough() && !op.IsBranch() && !g.body.IsTarget(int(n.end)+1); op = g.body.Instrs[n.end].Op {
		n.end++
	}
	for target := range g.body.Successors(int(n.end)) {
		g.connect(n, int32(target))
	}
	for pc := n.pc; pc <= n.end && len(g.body.Handlers) > 0; pc++ {
		for _, handler := range g.profile.Handlers(pc) {
			g.connect(n, handler)
		}
	}
	n.open, g.nodes = false, append(g.nodes, n)
	return n
}

func (g *graph) connect(n *node, target int32) {
	next := g.index[g.next(n, target)]
	if next == nil {
		next = g.visit(g.next(n, target))
	}
	if next.preds = append(next.preds, n); next.open {
		next.latches = append(next.latches, n)
	}
}

// loopAt returns the nodes that lead back to a header without passing through it.
func (g *graph) loopAt(header *node) []*node {
	if len(header.latches) == 0 {
		return nil
	}
	nodes, seen := []*node{header}, make([]bool, len(g.nodes))
	seen[header.order] = true
	for i, preds := 0, header.latches; ; preds = nodes[i].preds {
		for _, pred := range preds {
			if !seen[pred.order] {
				seen[pred.order], nodes = true, append(nodes, pred)
			}
		}
		if i++; i == len(nodes) {
			return nodes
		}
	}
}

func (g *graph) hasTwoEntries(header *node) bool {
	return slices.ContainsFunc(g.loopAt(header), func(n *node) bool { return n.order < header.order })
}

// assignedIn returns which locals the loop at a header writes.
func (g *graph) assignedIn(header *node) []bool {
	assigned := make([]bool, g.body.Code.MaxLocals)
	for _, n := range g.loopAt(header) {
		for _, in := range g.body.Instrs[n.pc : n.end+1] {
			if in.Op.IsStore() || in.Op == bytecode.Iinc {
				assigned[in.A] = true
			}
		}
	}
	return assigned
}
