package web

import (
	"context"

	"jdbg/debugger"
	"jdbg/vm/world"
)

// timeline is how far the recording goes, in ticks.
type timeline struct {
	Start int64 `json:"start"`
	Now   int64 `json:"now"`
	End   int64 `json:"end"`
	Past  bool  `json:"past"`
	// Jumps changes whenever the IDs of classes and methods may have.
	Jumps int `json:"jumps"`
}

func (r *run) timeline() *timeline {
	t := r.Timeline
	if t == nil {
		return nil
	}
	return &timeline{t.Start().Tick, t.Now().Tick, t.End().Tick, t.InPast(), t.Restores}
}

func (r *run) reverseContinue(*request) (any, error) {
	return nil, r.ReverseContinue(context.Background())
}

// goTo takes a tick. The last one is the present, whichever of its instructions that is.
func (r *run) goTo(q *request) (any, error) {
	if r.Timeline == nil {
		return nil, debugger.ErrNoRecording
	}
	goal := world.StartOf(q.Tick)
	if q.Tick >= r.Timeline.End().Tick {
		goal = world.Forever()
	}
	return nil, r.Goto(context.Background(), goal)
}
