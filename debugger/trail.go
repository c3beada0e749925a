package debugger

import (
	"context"
	"maps"
	"slices"

	"jdbg/breakpoints"
	"jdbg/vm/heap"
	"jdbg/vm/timeline"
	"jdbg/vm/world"
)

// trail follows a few objects through time, so that their ObjectIDs stay good.
//
// An object has another address in every replay, and no serial number. But at
// a given moment, a path from some variable leads to it in all of them. To get
// its path at an earlier moment, a trail replays from there while the heap
// tracks where objects came from, follows the known path, and goes back.
type trail struct {
	ids       []ObjectID
	sightings []sighting // in order
	// first has the earliest moment at which a request was about an object. Before its birth, that is how a replay finds it again.
	first map[ObjectID]world.Moment
	lost  bool // an object could not be followed
}

// sighting has the paths of those objects that exist at a moment.
type sighting struct {
	at    world.Moment
	paths paths
}

type paths map[ObjectID]timeline.Path

// onInstance is the filter of OnInstance.
type onInstance struct {
	breakpoints.Condition
	id ObjectID
}

func instanceOf(r *breakpoints.Request) ObjectID {
	for _, filter := range r.Filters {
		if filter, ok := filter.(onInstance); ok {
			return filter.id
		}
	}
	return 0
}

func (d *Target) watchedObjects() (ids []ObjectID) {
	for _, r := range d.Requests() {
		if id := instanceOf(r); id != 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// follow starts from the current moment. What it knows of other moments is kept only if it covers all the objects.
func (tr *trail) follow(d *Target, ids []ObjectID) {
	if len(ids) == 0 || slices.ContainsFunc(ids, func(id ObjectID) bool { return !slices.Contains(tr.ids, id) }) {
		tr.sightings = nil
	}
	if tr.ids = ids; tr.first == nil {
		tr.first = map[ObjectID]world.Moment{}
	}
	tr.sight(d)
}

func (tr *trail) search(at world.Moment) (int, bool) {
	return slices.BinarySearchFunc(tr.sightings, at, func(s sighting, at world.Moment) int { return s.at.Compare(at) })
}

func (tr *trail) add(at world.Moment, found paths) paths {
	if i, known := tr.search(at); !known && len(tr.ids) > 0 {
		tr.sightings = slices.Insert(tr.sightings, i, sighting{at, found})
	}
	return found
}

// sight returns the paths of this moment, finding them from the ObjectIDs if need be.
func (tr *trail) sight(d *Target) paths {
	if i, known := tr.search(d.Timeline.Now()); known {
		return tr.sightings[i].paths
	}
	objects := map[ObjectID]heap.Ref{}
	for _, id := range tr.ids {
		objects[id], _ = d.Objects.Ref(id)
	}
	return tr.add(d.Timeline.Now(), tr.describe(d, objects))
}

func (tr *trail) describe(d *Target, objects map[ObjectID]heap.Ref) paths {
	found := paths{}
	for id, object := range objects {
		if object == 0 {
			continue
		}
		if path, err := timeline.PathTo(d.Machine, object); err == nil {
			found[id] = path
		} else {
			tr.lost = true
		}
	}
	return found
}

func (tr *trail) resolve(d *Target, known paths) map[ObjectID]heap.Ref {
	objects := map[ObjectID]heap.Ref{}
	for id, path := range known {
		if object, err := path.Resolve(d.Machine); err == nil {
			objects[id] = object
		} else {
			tr.lost = true
		}
	}
	return objects
}

func (tr *trail) bind(d *Target, known paths) {
	for id, object := range tr.resolve(d, known) {
		d.Objects.rename(object, id)
	}
}

// meet binds the objects that were sighted at this moment. If some are still unbound, it returns the next chance.
func (tr *trail) meet(d *Target) world.Moment {
	if !slices.ContainsFunc(tr.ids, func(id ObjectID) bool { return d.Objects.byID[id] == nil }) {
		return world.Forever()
	}
	i, known := tr.search(d.Now())
	if known {
		tr.bind(d, tr.sightings[i].paths)
		i++
	}
	if i == len(tr.sightings) {
		return world.Forever()
	}
	return tr.sightings[i].at
}

// across turns the paths on one side of the seam that ends at a moment into those on the other.
func (tr *trail) across(d *Target, known paths, at world.Moment, forwards bool) paths {
	if len(known) == 0 {
		return known
	}
	var objects map[ObjectID]heap.Ref
	if err := d.Timeline.Across(at, forwards, func() { objects = tr.resolve(d, known) }, func() { known = tr.describe(d, objects) }); err != nil {
		tr.lost, known = true, nil
	}
	return known
}

// pathsAt returns the paths at the end of a stretch, given that it has been sighted or has only seams after it.
func (tr *trail) pathsAt(d *Target, end world.Moment) paths {
	i, _ := tr.search(end)
	if i == len(tr.sightings) {
		return nil
	}
	s := tr.sightings[i]
	for from, isSeam := d.Timeline.SeamAt(s.at); isSeam && !from.Before(end); from, isSeam = d.Timeline.SeamAt(s.at) {
		s = sighting{from, tr.add(from, tr.across(d, s.paths, s.at, false))}
	}
	return s.paths
}

// arrive goes to a moment, and binds the ObjectIDs of the objects that exist then.
func (tr *trail) arrive(ctx context.Context, d *Target, goal world.Moment) error {
	if len(tr.sightings) == 0 {
		return d.Timeline.Seek(ctx, goal)
	}
	if i, known := tr.search(goal); i == len(tr.sightings) {
		last := tr.sightings[i-1]
		if err := d.Timeline.Seek(ctx, last.at); err != nil {
			return err
		}
		tr.bind(d, last.paths)
		if err := d.Timeline.Run(ctx, goal); err != nil {
			return err
		}
		tr.sight(d)
	} else if !known {
		for stretch := range d.Timeline.Backwards(goal, tr.sightings[i].at, timeline.LongestStretch) {
			if _, err := tr.replay(ctx, d, stretch, func(*breakpoints.Request) bool { return false }, nil); err != nil {
				return err
			}
		}
	}
	known := tr.pathsAt(d, goal)
	err := d.Timeline.Seek(ctx, goal)
	if err == nil {
		tr.bind(d, known)
	}
	return err
}

// replay scans a stretch for the last match of the requests that it wants, and follows the objects back to the stretch's start.
func (tr *trail) replay(ctx context.Context, d *Target, stretch timeline.Stretch, wants func(*breakpoints.Request) bool, p probe) (last landing, err error) {
	known := tr.pathsAt(d, stretch.To)
	if err := d.Timeline.Seek(ctx, stretch.From); err != nil {
		return last, err
	}
	// Which object a match was about can be told only at the end, so each has its own.
	type matches struct {
		first world.Moment
		last  map[ObjectID]landing
	}
	subjects := map[heap.Ref]*matches{}
	isFollowed := func(r *breakpoints.Request) bool { return known.has(instanceOf(r)) }
	s := &scan{probe: p, wants: func(r *breakpoints.Request) bool { return isFollowed(r) || wants(r) && instanceOf(r) == 0 }}
	s.ignores = func(f breakpoints.Filter) bool { _, is := f.(onInstance); return is }
	s.see = func(r *breakpoints.Request, o *breakpoints.Occurrence) {
		match, id := landing{at: d.Now(), request: r}, instanceOf(r)
		if id == 0 {
			if match.at.Before(stretch.To) {
				last = match
			}
			return
		}
		subject := subjectIn(o)
		if subjects[subject] == nil {
			subjects[subject] = &matches{match.at, map[ObjectID]landing{}}
		}
		if wants(r) && match.at.Before(stretch.To) {
			subjects[subject].last[id] = match
		}
	}
	run := func() error { return d.runScan(ctx, s, stretch.To) }
	if len(known) == 0 {
		tr.add(d.Now(), nil)
		err = run()
		return last, err
	}
	comeBack := d.Timeline.Anchor()
	origin, stop := d.Heap.TrackOrigins(shapesOf(d, known))
	defer stop()
	defer d.Heap.WatchMoves(func(forward func(heap.Ref) heap.Ref, _ bool) { subjects = heap.FollowMoves(subjects, forward) })()
	if err := run(); err != nil {
		return last, err
	}
	objects := tr.resolve(d, known)
	for id, object := range objects {
		if found := subjects[object]; found != nil {
			if tr.first[id] = found.first; found.last[id].request != nil && (last.request == nil || last.at.Before(found.last[id].at)) {
				last = found.last[id]
			}
		}
		objects[id] = origin(object)
	}
	if err := comeBack(); err != nil {
		return last, err
	}
	tr.add(d.Now(), tr.describe(d, objects))
	return last, nil
}

// lastSeen deals with the objects that the program has let go of by a moment, and so cannot be followed back from there.
// It follows each forwards from its last sighting, and returns the latest stop, or else sighting, or else the start.
func (tr *trail) lastSeen(ctx context.Context, d *Target, end world.Moment) (landing, error) {
	latest, held := landing{at: d.Timeline.Start()}, tr.pathsAt(d, end)
	for _, id := range tr.ids {
		i, _ := tr.search(end)
		for i > 0 && !tr.sightings[i-1].paths.has(id) {
			i--
		}
		if i == 0 || held.has(id) || tr.sightings[i-1].at.Before(d.Timeline.Start()) {
			continue
		}
		last, err := tr.scanForwards(ctx, d, id, tr.sightings[i-1].at, end)
		if err != nil {
			return last, err
		}
		if !last.at.Before(latest.at) {
			latest = last
		}
	}
	return latest, nil
}

func (p paths) has(id ObjectID) bool { _, known := p[id]; return known }

// scanForwards returns the last stop that is about an object, and sights the object there.
func (tr *trail) scanForwards(ctx context.Context, d *Target, id ObjectID, from, to world.Moment) (landing, error) {
	last := landing{at: from}
	replay := func(s *scan, goal world.Moment) error {
		if err := tr.arrive(ctx, d, from); err != nil {
			return err
		}
		return d.runScan(ctx, s, goal)
	}
	err := replay(&scan{
		wants: func(r *breakpoints.Request) bool { return instanceOf(r) == id && stops(r) },
		see: func(r *breakpoints.Request, _ *breakpoints.Occurrence) {
			if d.Now().Before(to) {
				last = landing{at: d.Now(), request: r}
			}
		},
	}, to)
	if err != nil || last.request == nil {
		return last, err
	}
	if err = replay(nil, last.at); err == nil {
		tr.sightings = slices.DeleteFunc(tr.sightings, func(s sighting) bool { return s.at == last.at })
		tr.sight(d)
	}
	return last, err
}

// shapesOf reports which shapes the objects may have.
func shapesOf(d *Target, known paths) func(heap.Shape) bool {
	var shapes []heap.Shape
	for path := range maps.Values(known) {
		for _, c := range d.Classes {
			if c != nil && c.Name == path.Class {
				shapes = append(shapes, c.Shape)
			}
		}
	}
	return func(shape heap.Shape) bool { return slices.Contains(shapes, shape) }
}

// rename makes an ID name an object, which a replay has made anew.
func (o *Objects) rename(ref heap.Ref, id ObjectID) {
	if o.byID[id] == nil {
		o.byID[id] = &object{id: id, ref: ref, issued: 1}
		o.index(o.byID[id])
	}
}
