package launch

import (
	"os"
	"path/filepath"
	"strings"

	"jdbg/vm/classpath"
	"jdbg/vm/options"
)

// IsMissing reports whether the main class or jar is certainly not there, so
// that there is nothing to debug. Running the program gives java's message.
func (p *Program) IsMissing() bool {
	o := p.Config.Options
	if p.saved != nil {
		return false
	}
	if o.Mode == options.Jar {
		_, err := os.Stat(o.Main)
		return err != nil
	}
	if o.Mode != options.MainClass {
		return false
	}
	name := strings.ReplaceAll(o.Main, ".", "/")
	given, _ := o.Property(classPathProperty)
	entries := append(filepath.SplitList(given), ".")
	for _, entry := range entries {
		// A jar's manifest can add to the class path.
		if info, err := os.Stat(entry); err == nil && !info.IsDir() {
			return false
		}
	}
	files := classpath.NewPath(append(entries, o.BootAppend...))
	defer files.Close()
	_, _, err := files.Find(name + ".class")
	_, modular := o.Property("jdk.module.path")
	return err != nil && !modular && !p.isInJDK(name)
}

func (p *Program) isInJDK(name string) bool {
	image, err := classpath.OpenImage(p.Config.JDK.Modules())
	if err != nil {
		return false
	}
	defer image.Close()
	_, _, ok := image.Class(name)
	return ok
}
