package instrument

import (
	"testing"

	"jdbg/vm/classfile"
)

func TestPrefixesComeOffNativesOutermostFirst(t *testing.T) {
	agents := &Agents{started: []*agent{{prefixes: [2][]string{{"a_", "b_"}, {"late_"}}}, {prefixes: [2][]string{{"c_"}}}}}
	for name, want := range map[string]string{"late_c_b_a_sleep": "sleep", "c_a_sleep": "sleep", "a_b_sleep": "b_sleep", "sleep": "sleep"} {
		if got := agents.Unwrap(&classfile.Member{Flags: classfile.Native, Name: name}).Name; got != want {
			t.Errorf("the native %s is bound as %s, want %s", name, got, want)
		}
		if got := agents.Unwrap(&classfile.Member{Name: name}).Name; got != name {
			t.Errorf("%s has bytecode, but is bound as %s", name, got)
		}
	}
}
