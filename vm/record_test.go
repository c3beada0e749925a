package vm

import "testing"

// A release replays only the recordings that carry its fingerprint, so that must not change by accident.
func TestRecordingsOfFormat1StillReplay(t *testing.T) {
	const released = "1.60692926"
	if got := Fingerprint(); got != released {
		t.Errorf("the fingerprint is %s, so recordings made with %s no longer replay; keep what they need to count ticks as they did", got, released)
	}
}
