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
type graph struct {
	body    *bytecode.Body
	profile *mach.Profile
	nodes   []*node // in reverse postorder
	index   map[nodeKey]*node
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
	g := &graph{body: body, profile: profile, index: map[nodeKey]*node{}}
	g.visit(nodeKey{entry, entry})
	slices.Reverse(g.nodes)
	for i, n := range g.nodes {
		n.order = i
	}
	return g
}

func (n *node) next(target int32) nodeKey { return nodeKey{target, min(n.copy, target)} }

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
	next := g.index[n.next(target)]
	if next == nil {
		next = g.visit(n.next(target))
	}
	if next.preds = append(next.preds, n); next.open {
		next.latches = append(next.latches, n)
	}
}

// assignedIn returns which locals the loop at a header writes.
func (g *graph) assignedIn(header *node) []bool {
	assigned := make([]bool, g.body.Code.MaxLocals)
	seen := make([]bool, len(g.nodes))
	var visit func(n *node)
	visit = func(n *node) {
		if seen[n.order] {
			return
		}
		seen[n.order] = true
		for _, in := range g.body.Instrs[n.pc : n.end+1] {
			if in.Op.IsStore() || in.Op == bytecode.Iinc {
				assigned[in.A] = true
			}
		}
		preds := n.preds
		if n == header {
			preds = n.latches
		}
		for _, pred := range preds {
			visit(pred)
		}
	}
	visit(header)
	return assigned
}
