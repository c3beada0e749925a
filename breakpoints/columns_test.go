package breakpoints

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"jdbg/inspect"
)

func TestColumnsPickLambdasAndCalls(t *testing.T) {
	for marked, want := range map[string]string{ // ^ is the column
		`  ^run(a -> f(a));`:                          "",
		`  x.^map(a -> a + 1).map(b -> b);`:           " call map",
		`  x.map(a -> a ^+ 1).map(b -> b);`:           " lambda 1",
		`  x.map(a -> g(a, 1)).map(b -> ^f(b));`:      " lambda 2",
		`  x.map(a -> a.map(b -> ^b));`:               " lambda 1",
		`  x.map(a -> ^a.map(b -> b));`:               " lambda 2",
		`  f("😀 -> (", /* -> */ a -> { g(); ^h; });`:  " lambda 1",
		`  case 1 -> f(a -> ^a);`:                     " lambda 1",
		`  int n = new ^ArrayList<String>().size();`:  " call ArrayList",
		`  } else ^if (f()) {`:                        "",
		`  x.map(a -> a).forEach(b -> {^ // later on`: "",
	} {
		before, after, _ := strings.Cut(marked, "^")
		place, _, err := PlaceInSource(&inspect.Source{Lines: []string{before + after}}, 1, len(utf16.Encode([]rune(before)))+1)
		if err != nil || place.part() != want {
			t.Errorf("%s gives %q, %v, want %q", marked, place.part(), err, want)
		}
	}
}

func TestEachOfferedColumnIsKept(t *testing.T) {
	pieces := strings.Fields(`-> a f( ) { } , ; " ' \ /* */ // é 😀 case < >` + " \xff")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		line := ""
		for range random.IntN(14) {
			line += pieces[random.IntN(len(pieces))] + " "[:random.IntN(2)]
		}
		for _, column := range Columns(line) {
			if _, start, err := PlaceInSource(&inspect.Source{Lines: []string{line}}, 1, column); err != nil || start > column {
				t.Fatalf("column %d of %q moves to %d, %v", column, line, start, err)
			}
		}
	}
}
