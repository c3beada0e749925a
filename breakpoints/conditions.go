package breakpoints

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"jdbg/inspect"
	"jdbg/internal/lazy"
	"jdbg/vm/rt"
)

// Inline tells compiled code that a request can match at one of its sites only if a condition is true.
func (t *Table) Inline(r *Request, l rt.Location, c *rt.Condition) {
	if r.inlined[l] != nil || !slices.Contains(r.sites, l) {
		return
	}
	if r.inlined == nil {
		r.inlined = map[rt.Location]*rt.Condition{}
	}
	r.inlined[l] = c
	t.machine.AddCondition(l, c)
}

var hitCount = lazy.Regexp(`^(==|=|>=|>|<=|<|%|)\s*(\d{1,9})$`)

// ParseHitCount reads which hits are to pass: 5 or ==5 for the fifth, >5, >=5, <5, <=5, or %5 for every fifth.
func ParseHitCount(text string) (*HitCount, error) {
	parts := hitCount().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || parts[1] == "%" && strings.Trim(parts[2], "0") == "" {
		return nil, fmt.Errorf("%q is not a hit count: write 5, >5, <=5 or %%5", text)
	}
	n, _ := strconv.Atoi(parts[2])
	op := parts[1]
	return &HitCount{When: func(hit int) bool {
		if op == "%" {
			return hit%n == 0
		}
		return hit == n && op != "<" && op != ">" || hit < n && strings.HasPrefix(op, "<") || hit > n && strings.HasPrefix(op, ">")
	}}, nil
}

// NamedThread passes what happens on a thread whose name fits a pattern, which may start or end with *.
type NamedThread string

func (pattern NamedThread) passes(o *Occurrence) bool {
	return o.Thread != nil && fits(inspect.ThreadName(o.Thread), string(pattern))
}
