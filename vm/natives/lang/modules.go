package lang

import (
	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func bindModules(table *bind.Table) {
	export := func(widen func(c *rt.Call, pkg *rt.Package)) rt.Native {
		return func(c *rt.Call) error {
			module := c.ModuleOf(c.Ref(0))
			if pkg := module.Loader.Packages[internalName(c, 1)]; pkg != nil && pkg.Module == module {
				widen(c, pkg)
			}
			return nil
		}
	}
	table.Natives("java/lang/Module", bind.Methods{
		"defineModule0":           defineModule,
		"addReads0":               addReads,
		"addExportsToAll0":        export(func(_ *rt.Call, pkg *rt.Package) { pkg.ExportedToAll = true }),
		"addExportsToAllUnnamed0": export(func(_ *rt.Call, pkg *rt.Package) { pkg.ExportedUnnamed = true }),
		"addExports0":             export(func(c *rt.Call, pkg *rt.Package) { addModule(&pkg.ExportedTo, c.ModuleOf(c.Ref(2))) }),
	})
}

func addModule(set *map[*rt.Module]bool, module *rt.Module) {
	if *set == nil {
		*set = map[*rt.Module]bool{}
	}
	(*set)[module] = true
}

func defineModule(c *rt.Call) error {
	names := c.Refs(c.Ref(4))
	packages := make([]string, len(names))
	for i, name := range names {
		packages[i] = c.InternalName(name)
	}
	module, err := c.DefineModule(c.Ref(0), packages)
	if err == nil {
		module.Open, module.Version, module.Location = c.Bool(1), c.Text(2), c.Text(3)
	}
	return err
}

func addReads(c *rt.Call) error {
	if from := c.ModuleOf(c.Ref(0)); c.Ref(1) == 0 {
		from.ReadsAllUnnamed = true
	} else {
		addModule(&from.Reads, c.ModuleOf(c.Ref(1)))
	}
	return nil
}
