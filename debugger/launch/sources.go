package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/vm/rt"
)

// Sources returns a finder for the program's source, which looks first in some roots and last in the working directory.
func (p *Program) Sources(roots ...string) *inspect.Sources {
	return inspect.NewSources(p.Config.JDK, slices.Concat(roots, p.SourceRoots, []string{"."})...)
}

// Shadows returns an error if the program was compiled from another file with the package and name of this one.
func (p *Program) Shadows(other *inspect.Source) error {
	name, sure := other.Name()
	if p.source == "" || !sure {
		return nil
	}
	own := filepath.Join(p.SourceRoots[0], name)
	if main, _ := inspect.OpenSource(p.source).Name(); main == name {
		own = p.source
	}
	ownInfo, ownErr := os.Stat(own)
	if otherInfo, err := os.Stat(other.Path); err != nil || ownErr != nil || os.SameFile(ownInfo, otherInfo) {
		return nil
	}
	return fmt.Errorf("the program's %s is %s", name, own)
}

// Reload compiles the program again, swaps the classes that have changed into a session, and returns their names.
func (p *Program) Reload(session *debugger.Session) (names []string, err error) {
	if err := p.Compile(); err != nil {
		return nil, err
	}
	err = session.Redefine(func(d *debugger.Target) ([]rt.Redefinition, error) {
		changed := d.ChangedClasses()
		for _, c := range changed {
			names = append(names, inspect.Printable(c.Class.String()))
		}
		return changed, nil
	})
	return names, err
}
