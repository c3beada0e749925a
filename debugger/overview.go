package debugger

import (
	"slices"

	"jdbg/vm"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

// These decide what every front end shows of a stop, so that they all agree.

// IsStopped reports whether any thread is suspended. For a front end that stops them together, that means all.
func (d *Target) IsStopped() bool {
	return slices.ContainsFunc(d.Threads, func(t *rt.Thread) bool { return t.Suspensions() > 0 })
}

// PauseIfRunning is Pause, unless the program IsStopped.
func (d *Target) PauseIfRunning() {
	if !d.IsStopped() {
		d.Pause()
	}
}

// ShownFrames returns the depths of the frames worth listing. Like a stack trace, it
// leaves out lambda proxies and method handles, unless one is at the depth that is kept.
func ShownFrames(frames []vm.Frame, kept int) (depths []int) {
	for depth, f := range frames {
		if !f.Code.Hidden || depth == kept {
			depths = append(depths, depth)
		}
	}
	return depths
}

// OwnFrame returns the depth of the innermost frame of the program's own code, or else 0.
func OwnFrame(frames []vm.Frame) int {
	return max(0, slices.IndexFunc(frames, func(f vm.Frame) bool { return IsMyCode(f.Code.Method.Class) && !f.Code.Hidden }))
}

// Branch is a class loader in the tree of them.
type Branch struct {
	Object         heap.Ref // null for the boot loader
	Depth, Classes int
}

// LoaderTree lists the loaders, each before its children.
func (d *Target) LoaderTree() (tree []Branch) {
	defined, children := map[*rt.Loader]int{}, map[*rt.Loader][]*rt.Loader{}
	for _, class := range d.Classes[1:] {
		if class.File != nil && class.State >= rt.Loaded && !class.IsTrusted() {
			defined[class.Loader]++
		}
	}
	for i := 1; i < len(d.Loaders); i++ { // asking for a parent can add it
		if l, object := d.Loaders[i], d.Heap.Get(d.Loaders[i].Object); object != 0 && !l.IsReflective() {
			parent := d.LoaderOf(d.Object(object).Ref("parent"))
			children[parent] = append(children[parent], l)
		}
	}
	var visit func(l *rt.Loader, depth int)
	visit = func(l *rt.Loader, depth int) {
		tree = append(tree, Branch{d.Heap.Get(l.Object), depth, defined[l]})
		for _, child := range children[l] {
			visit(child, depth+1)
		}
	}
	visit(d.Boot, 0)
	return tree
}
