package timeline_test

import (
	"encoding"
	"flag"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/world"
)

var update = flag.Bool("update", false, "add to "+answersFile)

// answersFile has a line for each operation of the world, with the layout of its answer in a recording.
const answersFile = "testdata/answers.txt"

var answersLock sync.Mutex

// layout spells what decides how a type is encoded.
func layout(t reflect.Type) string {
	zero := reflect.Zero(t)
	switch kind := t.Kind(); {
	case zero.CanInt():
		return "int"
	case zero.CanUint():
		return "uint"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "bytes"
	case kind == reflect.Slice:
		return "[]" + layout(t.Elem())
	case kind == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), layout(t.Elem()))
	case kind == reflect.Pointer:
		return "*" + layout(t.Elem())
	case kind != reflect.Struct:
		return kind.String()
	case t.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()):
		return t.String()
	}
	var fields []string
	for field := range t.Fields() {
		fields = append(fields, layout(field.Type))
	}
	return "{" + strings.Join(fields, " ") + "}"
}

// checkAnswers fails if an operation's answer is laid out in a new way. A file does not say how,
// so a change to one of these types, even in a library, would leave old recordings unreadable.
func checkAnswers(t *testing.T, log *world.Log) {
	if runtime.GOARCH != "amd64" { // the system's structures differ
		return
	}
	answersLock.Lock()
	defer answersLock.Unlock()
	pinned := strings.Split(strings.TrimSpace(javatest.ReadFile(t, answersFile)), "\n")
	seen := map[reflect.Type]string{}
	for i := range log.Len() {
		entry := log.At(i)
		if entry.Value == nil || entry.Act() != nil {
			continue
		}
		typ := reflect.TypeOf(entry.Value)
		if seen[typ] == "" {
			seen[typ] = layout(typ)
		}
		if line := entry.Op + ": " + seen[typ]; !slices.Contains(pinned, line) {
			if !*update && slices.ContainsFunc(pinned, func(old string) bool { return strings.HasPrefix(old, entry.Op+": ") }) {
				t.Errorf("%s is not in %s, so older recordings would be misread", line, answersFile)
			}
			pinned = append(pinned, line)
		}
	}
	if slices.Sort(pinned); *update {
		javatest.WriteFiles(t, ".", map[string]string{answersFile: strings.TrimSpace(strings.Join(pinned, "\n")) + "\n"})
	}
}
