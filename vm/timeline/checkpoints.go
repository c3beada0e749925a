package timeline

import (
	"math"
	"slices"
	"time"

	"jdbg/vm/world"
)

type checkpoint struct {
	at       world.Moment
	position world.Position
	arena    image
	state    snapshot
	// seam is set if a replay cannot lead here.
	seam *seam
}

// seam is what a debugger did to the program. A replay that comes to from jumps to the checkpoint after it.
type seam struct {
	from world.Moment
	// before, if set, is the state at from, with every object where the later checkpoint has it.
	before      *checkpoint
	collections int64 // the heap's count at from
	altered     bool  // it may have changed what refers to what
}

// DefaultBudget is the memory that history may take, beyond twice the heap in use.
const DefaultBudget = 1 << 30

const (
	mostCheckpoints = 96
	// While recording, checkpoints are at least this far apart, and take no more than this share of the time.
	shortestInterval = 250 * time.Millisecond
	fewestTicks      = 100_000
	costShare        = 12
)

// save makes a checkpoint. If it may tidy, every heap.Ref is stale afterwards.
func (t *Timeline) save(tidy bool) *checkpoint {
	if t.vm.StacksInUse(); tidy {
		t.vm.Heap.Tidy()
	}
	start := time.Now() // the collection would have come anyway
	c := &checkpoint{at: t.vm.Now(), position: t.vm.World.Position(), arena: t.pages.save(), state: t.graph.save(t.engine.State())}
	t.synced = time.Now()
	t.costs = [2]time.Duration{t.costs[1], t.synced.Sub(start)}
	return c
}

// cost is what the next checkpoint is likely to take. One that follows a full collection says little.
func (t *Timeline) cost() time.Duration { return min(t.costs[0], t.costs[1]) }

// interval is how long a machine runs between checkpoints.
func (t *Timeline) interval() time.Duration { return max(shortestInterval, costShare*t.cost()) }

// isWorthSaving reports whether a replay that seeks a goal should leave a checkpoint here. They
// lie ever closer to the goal, since a user who has come there is likely to go further back.
func (t *Timeline) isWorthSaving(now, goal world.Moment) bool {
	const leastWork = 8 * time.Millisecond
	switch worked, last := time.Since(t.synced), t.latest(now).at; {
	case last == now || worked < leastWork:
		return false
	case !now.Before(goal):
		return worked > t.cost()/2
	case goal.Tick-now.Tick <= (now.Tick-last.Tick)/4:
		return worked > 2*t.cost()
	default:
		return worked > 4*t.interval()
	}
}

// add lists a checkpoint, in place of any other of its moment.
func (t *Timeline) add(c *checkpoint) *checkpoint {
	i, found := t.search(c.at)
	if found {
		old := t.checkpoints[i]
		c.seam, old.seam = old.seam, nil
		t.remove(i)
	}
	if c.seam != nil && c.seam.collections != t.collections() { // objects have moved since
		t.release(c.seam.before)
		c.seam.before = nil
	}
	t.checkpoints = slices.Insert(t.checkpoints, i, c)
	t.thin(c)
	return c
}

func (t *Timeline) search(at world.Moment) (int, bool) {
	return slices.BinarySearchFunc(t.checkpoints, at, func(c *checkpoint, at world.Moment) int { return c.at.Compare(at) })
}

// latest returns the last checkpoint that is not after a moment, or else the first.
func (t *Timeline) latest(at world.Moment) *checkpoint {
	i, found := t.search(at)
	if !found {
		i = max(0, i-1)
	}
	return t.checkpoints[i]
}

func (t *Timeline) remove(i int) {
	t.release(t.checkpoints[i])
	t.checkpoints = slices.Delete(t.checkpoints, i, i+1)
}

func (t *Timeline) release(c *checkpoint) {
	if c != nil {
		t.pages.release(c.arena)
		if t.graph.release(c.state); c.seam != nil {
			t.release(c.seam.before)
		}
	}
}

// Size estimates the memory that history takes.
func (t *Timeline) Size() int64 { return t.pages.size + t.graph.size + t.log.Size() }

// thin drops checkpoints until history fits its budget, leaving them densest near the one in
// focus. Only when none is left to spare, or the log is what is large, does the oldest history go.
func (t *Timeline) thin(focus *checkpoint) {
	budget := t.Budget + 2*t.vm.Heap.Used()
	for t.Size() > budget || len(t.checkpoints) > mostCheckpoints {
		spare, leastLoss := 0, math.Inf(1)
		for i := 1; i < len(t.checkpoints)-1; i++ {
			c := t.checkpoints[i]
			loss := float64(t.checkpoints[i+1].at.Tick-t.checkpoints[i-1].at.Tick) / (1 + math.Abs(float64(c.at.Tick-focus.at.Tick)))
			if c.seam == nil && c != focus && loss < leastLoss {
				spare, leastLoss = i, loss
			}
		}
		mayForget := !t.InPast() && len(t.checkpoints) > 1 && t.Size() > budget
		switch {
		case spare != 0 && (!mayForget || t.log.Size() < budget/2):
			t.remove(spare)
		case mayForget:
			t.remove(0)
			t.log.Forget(t.checkpoints[0].position.Entries)
			t.Forgotten = true
		default:
			return
		}
	}
}

// restore puts the machine in a checkpoint's state: live if that is the present, and otherwise replaying.
func (t *Timeline) restore(c *checkpoint) error {
	h, live := t.vm.Heap, c == t.present
	t.guide.Leaving()
	inUse := t.pages.layout()
	err := h.ParkMappings()
	if err == nil {
		err = t.engine.Restore(func() { t.pages.load(c.arena, inUse, func() { t.graph.load(c.state) }) })
	}
	if err != nil {
		return err
	}
	if h.References.Keep, t.scratch, t.synced = !live, nil, time.Now(); live {
		t.vm.World.GoLive(c.position)
		t.present, err = nil, h.UnparkMappings()
	} else {
		t.vm.World.Rewind(t.log, c.position)
	}
	t.Restores++
	t.guide.Arrived()
	return err
}
