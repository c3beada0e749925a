package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"jdbg/internal/javatest"
)

var launchSources = map[string]string{
	"Show.java": `public class Show {
		public static void main(String[] args) {
			System.out.println(java.util.List.of(args) + " " + Show.class.getModule().getName());
			System.out.println(Show.class.getProtectionDomain().getCodeSource().getLocation());
			for (String key : "java.class.path sun.java.command jdk.module.path user.dir key".split(" "))
				System.out.println(System.getProperty(key));
		}
	}`,
	"Others.java": `
	class NoMain {}
	class IntMain { public static int main(String[] args) { return 0; } }
	class Orphan extends NoMain { public static void main(String[] args) {} }
	class BadStart { static int n = 1 / Integer.parseInt("0"); public static void main(String[] args) {} }
	class Depth {
		static void dive() { dive(); }
		public static void main(String[] args) { try { dive(); } catch (Error e) { System.out.print(e.getStackTrace().length); } }
	}
	class Zone { public static void main(String[] args) { System.out.print(java.util.TimeZone.getDefault().getID()); } }
	class Heir extends Show {}
	class Opens {
		public static void main(String[] args) throws Exception {
			System.out.println(String.class.getDeclaredField("value").trySetAccessible());
		}
	}
	class Property { public static void main(String[] args) { System.out.print(System.getProperty(args[0])); } }
	class Processors { public static void main(String[] args) { System.out.print(Runtime.getRuntime().availableProcessors()); } }
	class Patched { public static void main(String[] args) { System.out.print(new java.util.zip.Adler32().getValue()); } }
	class Heap { public static void main(String[] args) { System.out.print(new byte[40 << 20].length); } }
	class Deep {
		static int dive(int n) { return n == 0 ? 0 : 1 + dive(n - 1); }
		public static void main(String[] args) {
			try { System.out.print(dive(100_000)); } catch (StackOverflowError e) { System.out.print(e); }
		}
	}`,
}

var moduleSources = map[string]string{
	"module-info.java": `module shop { uses Runnable; provides Runnable with shop.Till; }`,
	"shop/Till.java": `package shop;
	public class Till implements Runnable {
		public void run() { new Throwable(Till.class.getModule().toString()).printStackTrace(); }
		public static void main(String[] args) { java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run); }
	}`,
}

var patchSources = map[string]string{
	"java/util/zip/Adler32.java": `package java.util.zip; public class Adler32 { public long getValue() { return 42; } }`,
}

func jarOf(t *testing.T, manifest string, files map[string]string) string {
	t.Helper()
	files["META-INF/MANIFEST.MF"] = "Manifest-Version: 1.0\n" + manifest
	return javatest.Jar(t, files)
}

// launchFolder returns a folder, with a space and an accent in its name, of things to launch.
func launchFolder(t *testing.T) string {
	t.Helper()
	classes := javatest.CompileSources(t, launchSources)
	class := func(name string) string { return javatest.ReadFile(t, filepath.Join(classes, name+".class")) }
	dir := filepath.Join(t.TempDir(), "mes données")
	javatest.WriteFiles(t, dir, map[string]string{
		"cut/Show.class":     class("Show")[:200],
		"cut/Orphan.class":   class("Orphan"),
		"cut/Renamed.class":  class("Show"),
		"lib/show é.jar":     jarOf(t, "", map[string]string{"Show.class": class("Show")}),
		"heir.jar":           jarOf(t, "Main-Class: Heir\nClass-Path: lib/show%20%C3%A9.jar\n", map[string]string{"Heir.class": class("Heir")}),
		"opens.jar":          jarOf(t, "Main-Class: Opens\nAdd-Opens: java.base/java.lang\n", map[string]string{"Opens.class": class("Opens")}),
		"headless.jar":       jarOf(t, "", map[string]string{}),
		"arguments":          "-Dkey='from a file' # a comment\r\nShow one",
		"source/Greet.java":  `public class Greet { public static void main(String[] args) { System.out.println("hi " + args[0]); } }`,
		"source/Broken.java": `public class Broken { int n = "text"; }`,
	})
	for to, from := range map[string]string{
		".":         classes,
		"mods/shop": javatest.CompileSources(t, moduleSources),
		"patch":     javatest.CompileWith(t, javatest.JDK(t), patchSources, "--patch-module", "java.base=."),
	} {
		if err := os.CopyFS(filepath.Join(dir, to), os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestTZMaySpellItsRules(t *testing.T) {
	t.Parallel()
	jdbg := javatest.Jdbg(t, "run", "Zone")
	jdbg.Dir, jdbg.Env = launchFolder(t), []string{"TZ=ABC-5:30"}
	wantSame(t, jdbg, jdbg.Run(t), javatest.Result{Stdout: "GMT+05:30"})
}

func TestLaunchesAsJavaDoes(t *testing.T) {
	t.Parallel()
	dir := launchFolder(t)
	for name, line := range map[string]string{
		"arguments":             "-Dkey=é Show ünï -cp @x",
		"argument file":         "@arguments two",
		"wildcard":              "-cp absent:lib/* Show",
		"manifest class path":   "-jar heir.jar x",
		"manifest opens":        "-jar opens.jar",
		"add opens":             "--add-opens java.base/java.lang=ALL-UNNAMED Opens",
		"module":                "-p mods -m shop/shop.Till",
		"patched java.base":     "--patch-module java.base=patch Patched",
		"describe module":       "-p mods --describe-module shop",
		"list modules":          "--limit-modules java.sql --list-modules",
		"validate modules":      "-p mods --validate-modules",
		"small host by default": "-XX:MaxRAM=128m Heap",
		"small host":            "-XX:MaxRAM=128m -XX:MinRAMPercentage=25 Heap",
		"trace depth":           "-XX:MaxJavaStackTraceDepth=2000 Depth",
		"dry run":               "--dry-run BadStart",
		"boot class path":       "-Xbootclasspath/a:. -cp absent Property key",
		"source file":           "source/Greet.java there",
		"source with an error":  "source/Broken.java",
		"processors":            "-XX:ActiveProcessorCount=5 Processors",
		"heap large enough":     "-Xmx128m Heap",
		"heap too small":        "-Xmx32m Heap",
		"exit on a full heap":   "-Xmx32m -XX:+ExitOnOutOfMemoryError Heap",
		"stack large enough":    "-Xss32m Deep",
		"stack too small":       "-Xss256k Deep",
		"no such class":         "Absent",
		"no main method":        "NoMain",
		"main returns int":      "IntMain",
		"no superclass":         "-cp cut Orphan",
		"wrong name":            "-cp cut Renamed",
		"truncated class":       "-cp cut Show",
		"failing initialiser":   "BadStart",
		"no such jar":           "-jar absent.jar",
		"jar without main":      "-jar headless.jar",
		"no such module":        "-m absent/Main",
		"unknown option":        "-Xfast Show",
		"heap below the least":  "-Xmx1k Show",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			java, jdbg := javatest.Java(t, strings.Fields(line)...), javatest.Jdbg(t, strings.Fields("run "+line)...)
			java.Dir, jdbg.Dir = dir, dir
			wantSame(t, jdbg, jdbg.Run(t), java.Run(t))
		})
	}
}

func TestMissingOrUnsupportedJDKIsNamed(t *testing.T) {
	t.Parallel()
	old := t.TempDir()
	javatest.WriteFiles(t, old, map[string]string{"release": `JAVA_VERSION="11.0.2"`})
	for home, message := range map[string]string{"": "no JDK found", old: "is Java 11.0.2", old + "/absent": "is not a JDK"} {
		jdbg := javatest.Jdbg(t, "run", "Main")
		jdbg.Env = []string{"PATH=" + old, "JAVA_HOME=" + home}
		wantParts(t, jdbg, javatest.Result{Stderr: message, Exit: 1})
	}
}

func TestQuestionsAreAnswered(t *testing.T) {
	t.Parallel()
	version := javatest.JDK(t).Version
	for line, want := range map[string]javatest.Result{
		"-version":                           {Stderr: ` version "` + version + `"`},
		"--version":                          {Stdout: "jdbg"},
		"-XshowSettings:properties -version": {Stderr: "java.vm.name = jdbg"},
		"-agentlib:jdwp=help":                {Stdout: "wirelog=FILE"},
		"-ea --help":                         {Stdout: "-jar FILE"},
		"":                                   {Stderr: "name a main class", Exit: 1},
	} {
		wantParts(t, javatest.Jdbg(t, strings.Fields("run "+line)...), want)
	}
}

func TestClassLoadingIsLogged(t *testing.T) {
	t.Parallel()
	classes := javatest.Example(t, "bill")
	log := javatest.Jdbg(t, "run", "-Xlog:class+load", "-cp", classes, "Main").Output(t)
	for _, entry := range []string{`java\.lang\.Object source: jrt:/java\.base`, "Main source: file:" + regexp.QuoteMeta(classes) + "/"} {
		if !regexp.MustCompile(`(?m)^\[\d+\.\d{3}s\]\[info\]\[class,load\] ` + entry + "$").MatchString(log) {
			t.Errorf("no line matches %s", entry)
		}
	}
}

func TestHomeRunsJdbgOnItself(t *testing.T) {
	t.Parallel()
	home := filepath.Join(t.TempDir(), "jdk é")
	javatest.Jdbg(t, "home", home).Output(t)
	for key, want := range map[string]string{"java.home": home, "java.vm.name": "jdbg"} {
		java := javatest.Command{
			Path: filepath.Join(home, "bin", "java"),
			Args: []string{"-cp", javatest.CompileSources(t, launchSources), "Property", key},
			Env:  []string{"JAVA_HOME=/absent"},
		}
		if got := java.Output(t); got != want {
			t.Errorf("%s = %q, want %q", key, got, want)
		}
	}
}
