package breakpoints

import (
	"math/rand/v2"
	"testing"
)

func TestParsePlace(t *testing.T) {
	for text, want := range map[string]Place{
		"Main.java:5":                {File: "Main.java", Line: 5},
		"my café/a/Main.kt:12":       {File: "my café/a/Main.kt", Line: 12},
		"a.Main:7":                   {Class: "a.Main", Line: 7},
		"Main.main":                  {Class: "Main", Method: "main"},
		"a.Main.<init>@7":            {Class: "a.Main", Method: "<init>", Offset: 7},
		"Main.add(int, a.String)@12": {Class: "Main", Method: "add", Parameters: "(int, a.String)", Offset: 12},
	} {
		if got, err := ParsePlace(text); err != nil || *got != want || got.String() != text {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "main", "Main.java", "Main.java:0", "Main.java:-1", "Main.main@", "Main.add(int", "Main.java:99999999999999999999"} {
		if got, err := ParsePlace(text); err == nil {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestAParsedPlaceSpellsItself(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"Main", ".", ".java", ":", "@", "7", "0", "(", ")", "int", ",", "/", " ", "$"}
	for range 20_000 {
		text := ""
		for range 1 + random.IntN(6) {
			text += parts[random.IntN(len(parts))]
		}
		if place, err := ParsePlace(text); err == nil {
			if again, err := ParsePlace(place.String()); err != nil || again.String() != place.String() {
				t.Fatalf("%q is spelt %q, which gives %v, %v", text, place, again, err)
			}
		}
	}
}
