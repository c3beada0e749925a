package dap

// hotSwapFeature adds the one request that is not the protocol's. It has the name that Java editors already use.
func hotSwapFeature(f *features) {
	f.handlers["redefineClasses"] = onAdapter((*adapter).redefineClasses)
}

func (a *adapter) redefineClasses(r *request, _ *struct{}) (any, error) {
	if err := a.do(r, func(*debuggee) error { return nil }); err != nil {
		return nil, err
	}
	end := a.progress(r, "Swapping in new code", false)
	changed, err := a.run.program.Reload(a.run.session)
	if end(); err != nil {
		return nil, err
	}
	a.answer(r, map[string][]string{"changedClasses": append([]string{}, changed...)}, nil)
	if len(changed) == 0 {
		return nil, nil
	}
	a.run.sources.Add()
	return nil, a.do(r, func(g *debuggee) error {
		if g.stop != nil {
			g.invalidate("stacks")
		}
		return nil
	})
}
