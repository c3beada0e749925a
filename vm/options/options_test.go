package options

import (
	"archive/zip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type variables map[string]string

func (v variables) get(name string) string { return v[name] }

// inFolder moves the test to a new folder that holds the given files, and an empty app.jar.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	var jar strings.Builder
	err := errors.Join(zip.NewWriter(&jar).Close(), os.Mkdir("lib", 0o755))
	err = errors.Join(err, os.WriteFile("app.jar", []byte(jar.String()), 0o644))
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(name, []byte(text), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func mustParse(t *testing.T, line string, env variables) *Options {
	t.Helper()
	o, err := Parse(strings.Fields(line), env.get, io.Discard)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return o
}

func TestSettings(t *testing.T) {
	inFolder(t, map[string]string{"Main.java": "", "args": "-Xint\nMain @one", "flags": "-XX:MaxRAM=1g\n-XX:+DisableExplicitGC"})
	for line, want := range map[string]Options{
		"":                               {},
		"Main -Xint @a":                  {Mode: MainClass, Main: "Main", Args: []string{"-Xint", "@a"}},
		"Absent.java":                    {Mode: MainClass, Main: "Absent.java"},
		"Main.java x":                    {Mode: Source, Main: "Main.java", Args: []string{"x"}},
		"--source 17 script":             {Mode: Source, Main: "script"},
		"-jar -Xcomp app.jar -jar":       {Mode: Jar, Main: "app.jar", Args: []string{"-jar"}, Execution: CompileAll},
		"--module=a/b.C -ea":             {Mode: Module, Main: "a/b.C", Args: []string{"-ea"}},
		"@args @two":                     {Mode: MainClass, Main: "Main", Args: []string{"@one", "@two"}, Execution: Interpret},
		"-XX:VMOptionsFile=flags":        {MaxRAM: 1 << 30, IgnoreExplicitGC: true},
		"@@args":                         {Mode: MainClass, Main: "@args"},
		"--disable-@files @args":         {Mode: MainClass, Main: "@args"},
		"--jdk /j --seed=7":              {JDKHome: "/j", Seed: 7},
		"-version -nonsense Main":        {Version: Version},
		"--show-version A":               {Version: ShowVersionStdout, Mode: MainClass, Main: "A"},
		"-Xmx1g -Xms0x10M -Xss2m -mx64m": {MaxHeap: 64 << 20, InitialHeap: 16 << 20, StackSize: 2 << 20},
		"-XX:ThreadStackSize=512 -XX:MaxMetaspaceSize=1g -XX:ReservedCodeCacheSize=8m": {
			StackSize: 512 << 10, MaxMetaspace: 1 << 30, CodeCache: 8 << 20},
		"-ea -da:a.b... -ea:a.b.C -esa": {
			Assertions: []Assertion{{"", true}, {"a.b...", false}, {"a.b.C", true}}, SystemAssertions: true},
		"-XX:TieredStopAtLevel=1 -XX:CollectEvery=64k": {BaselineOnly: true, CollectEvery: 65536},
		"-XX:-ShowCodeDetailsInExceptionMessages -noverify --enable-preview": {
			TerseNPE: true, NoVerify: true, Preview: true},
		"-Xlog:class+load=info,gc -XX:+PrintCompilation":            {LogClassLoad: true, LogGC: true, PrintCompilation: true},
		"-Xlog:gc*:file=gc.log -verbose:class -Xlog:disable":        {},
		"-server -XX:+UseG1GC -XX:MaxGCPauseMillis=5 -Xshare:off":   {},
		"-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints":    {},
		"-Xodd -XX:+Odd -XX:+IgnoreUnrecognizedVMOptions":           {},
		"-Xbootclasspath/a:x:y -javaagent:a.jar=k=v":                {BootAppend: []string{"x", "y"}, Agents: []Agent{{"a.jar", "k=v", true}}},
		"-Xdebug -Xnoagent -Xrunjdwp:server=y,address=localhost:50": {JDWP: "server=y,address=localhost:50"},
		"-agentlib:jdwp=transport=dt_socket":                        {JDWP: "transport=dt_socket"},
	} {
		got := mustParse(t, line, nil)
		got.Properties, got.VMArgs = nil, nil
		if !reflect.DeepEqual(*got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", line, *got, want)
		}
	}
}

func TestProperties(t *testing.T) {
	inFolder(t, map[string]string{"lib/a.jar": ""})
	for _, c := range []struct{ line, classPathVariable, key, want string }{
		{"A", "", "java.class.path", "."},
		{"A", "x:lib/*", "java.class.path", "x:lib/a.jar"},
		{"-cp y A", "x", "java.class.path", "y"},
		{"-Djava.class.path=z A", "", "java.class.path", "z"},
		{"-cp y -jar app.jar", "x", "java.class.path", "app.jar"},
		{"-m a/B", "", "java.class.path", ""},
		{"-m a/B", "", "jdk.module.main", "a"},
		{"-m a/B c d", "", "sun.java.command", "a/B c d"},
		{"-p x -p y -Djdk.module.path=z", "", "jdk.module.path", "y"},
		{"--add-opens a/b=c --add-opens=d/e=f", "", "jdk.module.addopens.1", "d/e=f"},
		{"--source 17 s", "", "jdk.module.addmods.0", "ALL-DEFAULT"},
		{"-XX:MaxDirectMemorySize=1k", "", "sun.nio.MaxDirectMemorySize", "1024"},
		{"-Da=1 -Da=b=c", "", "a", "b=c"},
		{"-Da", "", "a", ""},
	} {
		got, ok := mustParse(t, c.line, variables{"CLASSPATH": c.classPathVariable}).Property(c.key)
		if !ok || got != c.want {
			t.Errorf("%s: %s = %q, %v; want %q", c.line, c.key, got, ok, c.want)
		}
	}
}

func TestSourceFileRunsTheReleasesLauncher(t *testing.T) {
	o := mustParse(t, "--source 17 A.java x", nil)
	for feature, class := range map[int]string{21: "Main", 25: "SourceLauncher"} {
		launch := o.ForRelease(feature)
		want := "jdk.compiler/com.sun.tools.javac.launcher." + class + " A.java x"
		if got, _ := launch.Property("sun.java.command"); got != want || launch.command() != want {
			t.Errorf("release %d runs %q, want %q", feature, got, want)
		}
	}
}

func TestVariablesSurroundTheCommandLine(t *testing.T) {
	env := variables{"JAVA_TOOL_OPTIONS": `-Da='x y'`, "JDK_JAVA_OPTIONS": `-p "m n"`, "_JAVA_OPTIONS": "-Xmx8m"}
	var notices strings.Builder
	o, err := Parse([]string{"-Xmx1g", "-cp", ".", "Main"}, env.get, &notices)
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"-Da=x y", "--module-path=m n", "-Xmx1g", "-Xmx8m"}; !slices.Equal(o.VMArgs, want) || o.MaxHeap != 8<<20 {
		t.Errorf("VMArgs = %q with a heap of %d, want %q", o.VMArgs, o.MaxHeap, want)
	}
	want := "NOTE: Picked up JDK_JAVA_OPTIONS: -p \"m n\"\nPicked up JAVA_TOOL_OPTIONS: -Da='x y'\nPicked up _JAVA_OPTIONS: -Xmx8m\n"
	if notices.String() != want {
		t.Errorf("notices = %q, want %q", notices.String(), want)
	}
}

func TestArgFileSyntax(t *testing.T) {
	for text, want := range map[string][]string{
		"a\r\n\tb # c d\r\ne":       {"a", "b", "e"},
		`a"b c"'d"e' "" x\y`:        {`ab cd"e`, "", `x\y`},
		`"a\tb\\c\"d#"`:             {"a\tb\\c\"d#"},
		"\"one:\\\r\n   two\" end":  {"one:two", "end"},
		"\"open to the end\nnext #": {"open to the end", "next"},
	} {
		if got := splitArgFile(text); !slices.Equal(got, want) {
			t.Errorf("%q splits into %q, want %q", text, got, want)
		}
	}
	inFolder(t, map[string]string{"é x": "\uFEFFMain"})
	if o, err := Parse([]string{"@é x"}, variables{}.get, io.Discard); err != nil || o.Main != "Main" {
		t.Errorf("a file with a byte order mark gives %+v, %v", o, err)
	}
}

func TestRefusals(t *testing.T) {
	inFolder(t, map[string]string{"bad.jar": "text"})
	for _, c := range []struct {
		line string
		env  variables
		want string
	}{
		{"-foo", nil, "Unrecognized option: -foo\nError: Could not create the Java Virtual Machine.\n"},
		{"-XX:+Foo", nil, "Unrecognized VM option 'Foo'"},
		{"-XX:UseG1GC", nil, "Missing +/- setting for VM option 'UseG1GC'"},
		{"-XX:+MaxHeapSize", nil, "Unexpected +/- setting in VM option 'MaxHeapSize'"},
		{"-XX:MaxMetaspaceSize=x", nil, "Improperly specified VM option 'MaxMetaspaceSize=x'"},
		{"-Xmx0", nil, "Invalid maximum heap size: -Xmx0"},
		{"-Xmx99999999999t", nil, "Invalid maximum heap size"},
		{"-Xmx1m", nil, "Error occurred during initialization of VM\nToo small maximum heap"},
		{"-Xms20m -Xmx10m", nil, "Initial heap size set to a larger value"},
		{"-Xss1k", nil, "Specify at least 136k"},
		{"-Xss2g", nil, "Invalid thread stack size: -Xss2g"},
		{"-XX:ReservedCodeCacheSize=3g", nil, "Invalid ReservedCodeCacheSize=3072M. Must be at most 2048M."},
		{"-cp", nil, "Error: -cp requires class path specification"},
		{"-jar", nil, "Error: -jar requires jar file specification"},
		{"-jar no.jar", nil, "Error: Unable to access jarfile no.jar"},
		{"-jar bad.jar", nil, "Error: Invalid or corrupt jarfile bad.jar"},
		{"--add-modules=", nil, "Error: --add-modules= requires modules to be specified"},
		{"--patch-module a", nil, "Missing '=' in --patch-module specification"},
		{"@none", nil, "Error: could not open `none'"},
		{"@/dev/zero", nil, "Argument file size should not be larger"},
		{"-agentlib:hprof", nil, "jdbg runs no native agents"},
		{"--seed x", nil, "--seed requires a number"},
		{"A", variables{"JDK_JAVA_OPTIONS": "-jar"}, "Option -jar is not allowed in environment variable"},
		{"A", variables{"JDK_JAVA_OPTIONS": "B"}, "Cannot specify main class in environment variable"},
		{"A", variables{"JDK_JAVA_OPTIONS": "'"}, "Unmatched quote in environment variable JDK_JAVA_OPTIONS"},
		{"A", variables{"JAVA_TOOL_OPTIONS": "-cp x"}, "Unrecognized option: -cp"},
	} {
		_, err := Parse(strings.Fields(c.line), c.env.get, io.Discard)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %v: got %v, want %q", c.line, c.env, err, c.want)
		}
	}
}

var sampleLines = []string{
	"-Xmx64m -Xss1m -ea:a... -cp a:b -Dk=v Main x",
	"-XX:+UseG1GC -XX:MaxRAMPercentage=50 -XX:TieredStopAtLevel=1 -Xlog:gc*=info:stdout --add-opens a/b=c -m a/B",
	`-javaagent:a=b -agentlib:jdwp=x --source 17 "a\n b" 'c' # d`,
}

// checkLine holds for any text: it is parsed to sane values or refused with an *Error.
func checkLine(t *testing.T, line string) {
	words := splitArgFile(line)
	for _, env := range []variables{nil, {"JAVA_TOOL_OPTIONS": line}} {
		o, err := Parse(append([]string{"--disable-@files"}, words...), env.get, io.Discard)
		if refusal := (*Error)(nil); err != nil && !errors.As(err, &refusal) {
			t.Fatalf("%q: %T", line, err)
		}
		if err == nil && (min(o.MaxHeap, o.InitialHeap, o.StackSize, o.CodeCache) < 0 || o.Mode == 0 && o.Main != "") {
			t.Fatalf("%q: %+v", line, o)
		}
	}
}

func TestMangledLinesAreParsedOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const alphabet = " -+=:\"'\\#\n0kX\xff"
	for i := range 3000 {
		line := []byte(sampleLines[i%len(sampleLines)])
		for range 1 + random.IntN(3) {
			line[random.IntN(len(line))] = alphabet[random.IntN(len(alphabet))]
		}
		checkLine(t, string(line[:1+random.IntN(len(line))]))
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range sampleLines {
		f.Add(line)
	}
	// Options name files. These must stay inside an empty folder.
	folder := f.TempDir()
	leavesFolder := regexp.MustCompile(`(^|[^a-z])/`)
	f.Fuzz(func(t *testing.T, line string) {
		if !leavesFolder.MatchString(line + " " + strings.Join(splitArgFile(line), " ")) {
			t.Chdir(folder)
			checkLine(t, line)
		}
	})
}
