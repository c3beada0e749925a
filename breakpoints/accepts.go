package breakpoints

// Accepts reports whether an occurrence satisfies the request, leaving out its counts and the
// filters that ignores, which may be nil, says yes to. Unlike Table.Match, it changes nothing.
func (r *Request) Accepts(o *Occurrence, ignores func(Filter) bool) bool {
	if !r.isAbout(o) {
		return false
	}
	for _, filter := range r.Filters {
		switch filter.(type) {
		case *Count, *HitCount:
		default:
			if (ignores == nil || !ignores(filter)) && !filter.passes(o) {
				return false
			}
		}
	}
	return true
}

func (r *Request) isAbout(o *Occurrence) bool {
	return r.Kind == o.Kind && r.Field == o.Field && r.Index == o.Index
}
