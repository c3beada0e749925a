// Package launch turns JAVA_ARGS into a program that can be debugged, and started as often as wanted.
package launch

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/inspect"
	"jdbg/vm"
	"jdbg/vm/classfile"
	"jdbg/vm/classpath"
	"jdbg/vm/options"
	"jdbg/vm/recording"
	"jdbg/vm/world"
)

// Configure reads JAVA_ARGS and finds the JDK. It returns flag.ErrHelp if they ask for help.
func Configure(args []string, getenv func(string) string, streams world.Streams) (vm.Config, error) {
	parsed, err := options.Parse(args, getenv, streams.Err)
	if err != nil {
		return vm.Config{}, err
	}
	if parsed.Help {
		return vm.Config{}, flag.ErrHelp
	}
	if parsed.Mode == 0 && !parsed.OnlyAsks() {
		return vm.Config{}, errors.New("name a main class, a jar, a module or a source file. `jdbg help run` shows how")
	}
	jdk, err := classpath.FindJDK(parsed.JDKHome, getenv)
	return vm.Config{JDK: jdk, Options: parsed, World: world.Config{Streams: streams}}, err
}

// Program is something to debug.
type Program struct {
	// Config is what each Start makes a machine from.
	Config vm.Config
	// SourceRoots lists the folders that are known to hold the program's source.
	SourceRoots []string
	// Records gives each session a past, unless the options say --no-record.
	Records bool

	saved   *recording.Recording // if it is a replay
	source  string               // the source file, if the program is one
	classes string               // the temporary folder that it is compiled into
	scratch *os.File             // holds that folder
	javac   []string             // the arguments that compile it
}

// CompileError holds what javac said of a source file.
type CompileError struct{ Output string }

func (e *CompileError) Error() string { return "compilation failed\n" + e.Output }

const classPathProperty = "java.class.path"

// New prepares a program. A source file is compiled with javac -g, so that its
// variables have names and its classes come from files that can be reloaded.
func New(config vm.Config) (*Program, error) {
	p := &Program{Config: config}
	if config.Options.Mode != options.Source {
		return p, nil
	}
	_, err := os.Stat(config.Options.Main)
	if err != nil {
		return nil, err
	}
	if p.source, err = filepath.Abs(config.Options.Main); err != nil {
		return nil, err
	}
	name, _ := inspect.OpenSource(p.source).Name()
	root := strings.TrimSuffix(filepath.Dir(p.source), "/"+filepath.Dir(name))
	p.SourceRoots = slices.Compact([]string{root, filepath.Dir(p.source)})
	if p.scratch, err = newScratch(os.TempDir()); err != nil {
		return nil, fmt.Errorf("cannot make a folder for the classes of %s (TMPDIR says where): %w", config.Options.Main, err)
	}
	p.classes = p.scratch.Name()
	run := *config.Options
	run.Mode, run.Properties, p.Config.Options = options.MainClass, slices.Clone(run.Properties), &run
	run.CompiledInto = p.classes
	classPath := p.classes
	p.javac = []string{"-g", "-encoding", "UTF-8", "-proc:none", "-d", p.classes, "-sourcepath", root}
	if given, _ := run.Property(classPathProperty); given != "" {
		classPath += string(os.PathListSeparator) + given
		p.javac = append(p.javac, "-cp", given)
	}
	if run.Preview {
		p.javac = append(p.javac, "--enable-preview", "--release", fmt.Sprint(config.JDK.Feature))
	}
	run.SetProperty(classPathProperty, classPath)
	if err = p.Compile(); err == nil {
		run.Main, err = p.findMain()
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Compile compiles the program afresh, if it is a source file. The error may be a *CompileError.
func (p *Program) Compile() error {
	if p.source == "" {
		return nil
	}
	quickStart := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"}
	output, err := exec.Command(p.Config.JDK.Tool("javac"), slices.Concat(quickStart, p.javac, []string{p.source})...).CombinedOutput()
	if _, refused := errors.AsType[*exec.ExitError](err); refused {
		return &CompileError{strings.TrimSpace(string(output))}
	} else if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot compile %s, since %s has no javac. Name a full JDK with --jdk or JAVA_HOME", p.source, p.Config.JDK.Home)
	} else if err != nil {
		return fmt.Errorf("cannot compile %s: %w", p.source, err)
	}
	return nil
}

// findMain returns the source file's class that has a main method, preferring the one named after the file.
func (p *Program) findMain() (string, error) {
	var main string
	file := filepath.Base(p.source)
	err := filepath.WalkDir(p.classes, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		c, err := classfile.Parse(data)
		if err != nil {
			return err
		}
		hasMain := c.SourceFile() == file && slices.ContainsFunc(c.Methods, func(m classfile.Member) bool { return m.Name == "main" })
		if hasMain && (main == "" || filepath.Base(c.Name)+".java" == file) {
			main = classfile.JavaName(c.Name)
		}
		return nil
	})
	if err == nil && main == "" {
		err = fmt.Errorf("no class in %s has a main method", file)
	}
	return main, err
}

// MainClass returns the main class if the command line names it, and else "".
func (p *Program) MainClass() string {
	if o := p.Config.Options; o.Mode == options.MainClass {
		return o.Main
	} else if _, class, named := strings.Cut(o.Main, "/"); named && o.Mode == options.Module {
		return class
	}
	return ""
}

// Close removes what Compile made.
func (p *Program) Close() {
	if p.classes != "" {
		_ = os.RemoveAll(p.classes)
		_ = p.scratch.Close()
	}
}
