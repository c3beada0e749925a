package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/classpath"
)

// The transformers swap string constants for others of the same length.
var agentSources = map[string]string{
	"Agent.java": `import java.lang.instrument.*;
	import java.nio.charset.StandardCharsets;
	import java.security.ProtectionDomain;
	public class Agent {
		public static Instrumentation tools;
		public static void premain(String options, Instrumentation given) {
			System.out.println("premain " + options + " " + given.isRetransformClassesSupported() + " " + given.isRedefineClassesSupported());
			tools = given;
			given.addTransformer(new Swap("Target", "plain", "first"));
			given.addTransformer(new Swap("java/util/concurrent/Phaser", "[phase = ", "[stage = "));
			given.addTransformer(new Swap("java/nio/channels/FileLock", "Negative size", "Sizeable less"));
		}
		public static void agentmain(String options, Instrumentation given) { premain("[" + options + "]", given); }
		static byte[] swap(byte[] file, String from, String to) {
			return new String(file, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
		}
		record Swap(String target, String from, String to) implements ClassFileTransformer {
			public byte[] transform(Module module, ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
				if (!target.equals(name)) return "Late".equals(name) ? new byte[0] : null; // either means no change
				System.out.println(String.join(" ", to, name, module.getName(), loader == null ? null : loader.getName(), "" + old, "" + (domain != null)));
				return swap(file, from, to);
			}
		}
	}`,
	"App.java": `import java.lang.instrument.*;
	import java.util.*;
	import java.util.jar.JarFile;
	class Target { static String word() { return "plain"; } }
	public class App {
		interface Step { void run() throws Exception; }
		static void attempt(Step step) {
			try { step.run(); } catch (Throwable e) { System.out.println(e.getClass()); }
			String word = null;
			for (int i = 0; i < 20_000; i++) word = Target.word();
			System.out.println(word);
		}
		public static void main(String[] args) throws Exception {
			Instrumentation tools = Agent.tools;
			attempt(() -> System.out.println(new java.util.concurrent.Phaser().toString().replaceAll("@\\w+", "")));
			attempt(() -> Class.forName("sun.nio.ch.FileLockImpl"));
			var again = new Agent.Swap("Target", "first", "again");
			attempt(() -> { tools.addTransformer(again, true); tools.retransformClasses(Target.class); });
			attempt(() -> { tools.removeTransformer(again); tools.retransformClasses(Target.class); });
			byte[] file = App.class.getResourceAsStream("Target.class").readAllBytes();
			attempt(() -> tools.redefineClasses(new ClassDefinition(Target.class, Agent.swap(file, "plain", "fresh"))));
			if (Runtime.version().feature() > 17) // whose HotSpot goes back to the class file from before the redefinition
				attempt(() -> tools.retransformClasses(Target.class));
			attempt(() -> tools.redefineClasses(new ClassDefinition(Target.class, Arrays.copyOf(file, 40))));
			attempt(() -> tools.redefineClasses(new ClassDefinition(App.class, file)));
			attempt(() -> tools.retransformClasses(int[].class));
			attempt(() -> { throw new ArrayStoreException(); }); // which a debugger loads early
			attempt(() -> {
				tools.addTransformer(new Agent.Swap("java/util/Optional", "Optional.empty", "Optional.blank"), true);
				tools.retransformClasses(Optional.class);
				System.out.println(Optional.empty());
			});
			attempt(() -> { // a method that the machine has built in, with a shift of 24 made 8
				int before = 0;
				for (int i = 0; i < 20_000; i++) before = Integer.reverseBytes(0x01020304);
				tools.addTransformer(new Agent.Swap("java/lang/Integer", "\u001a\u0010\u0018\u0078\u001a", "\u001a\u0010\u0008\u0078\u001a"), true);
				tools.retransformClasses(Integer.class);
				System.out.println(before + " " + Integer.reverseBytes(0x01020304));
			});
			System.out.println(List.of(Arrays.asList(tools.getAllLoadedClasses()).containsAll(List.of(Target.class, String[].class)),
				Arrays.asList(tools.getInitiatedClasses(App.class.getClassLoader())).contains(System.class),
				Arrays.asList(tools.getInitiatedClasses(null)).containsAll(List.of(int[].class, String[].class)),
				tools.getObjectSize(new long[4]), tools.isModifiableClass(String.class), tools.isModifiableClass(int.class)));
			attempt(() -> System.out.println(Class.forName("Early").getClassLoader()));
			tools.appendToBootstrapClassLoaderSearch(new JarFile("boot.jar"));
			tools.appendToSystemClassLoaderSearch(new JarFile("system.jar"));
			System.out.println(Class.forName("Booted").getClassLoader() + " " + Class.forName("Late").getClassLoader().getName());
		}
	}`,
	"Others.java": `class Early {} class Booted {} class Late {}
	class Throws { public static void premain(String options) { throw new IllegalStateException("no licence"); } }`,
}

func agentFolder(t *testing.T) string {
	t.Helper()
	classes := javatest.CompileSources(t, agentSources)
	jar := func(manifest string, names ...string) string {
		files := map[string]string{}
		for _, name := range names {
			files[name+".class"] = javatest.ReadFile(t, filepath.Join(classes, name+".class"))
		}
		return jarOf(t, manifest, files)
	}
	const able = "Can-Redefine-Classes: true\nCan-Retransform-Classes: true\nBoot-Class-Path: lib/ear%20ly.jar\n"
	agent, app := []string{"Agent", "Agent$Swap"}, []string{"App", "App$Step", "Target"}
	dir := t.TempDir()
	javatest.WriteFiles(t, dir, map[string]string{
		"agent.jar":      jar("Premain-Class: Agent\n"+able, agent...),
		"meek.jar":       jar("Premain-Class: Agent\n", agent...),
		"throws.jar":     jar("Premain-Class: Throws\n", "Throws"),
		"app.jar":        jar("Main-Class: App\n", app...),
		"both.jar":       jar("Main-Class: App\nLauncher-Agent-Class: Agent\n"+able, slices.Concat(agent, app)...),
		"lib/ear ly.jar": jar("", "Early"), "boot.jar": jar("", "Booted"), "system.jar": jar("", "Late"),
	})
	return dir
}

func compareAgents(t *testing.T, jdk classpath.JDK) {
	dir := agentFolder(t)
	for _, line := range []string{
		"-javaagent:agent.jar=a=1,b -jar app.jar",
		"-javaagent:meek.jar -javaagent:meek.jar= -jar app.jar",
		"-jar both.jar",
	} {
		args := strings.Fields("-Xshare:off " + line) // else HotSpot warns when the boot path grows
		jdbg := javatest.Jdbg(t, append([]string{"run", "--jdk", jdk.Home}, args...)...)
		jdbg.Dir = dir
		wantSame(t, jdbg, jdbg.Run(t), javatest.Command{Path: jdk.Tool("java"), Args: args, Dir: dir}.Run(t))
	}
}

func TestAgentsTransformAndRedefine(t *testing.T) {
	t.Parallel()
	compareAgents(t, javatest.JDK(t))
}

// Mocking libraries put a temporary jar on the boot path.
func TestARecordingHoldsTheJarsOfTheBootPath(t *testing.T) {
	t.Parallel()
	dir, file := agentFolder(t), filepath.Join(t.TempDir(), "run")
	jdbg := javatest.Jdbg(t, "run", "--record", file, "-javaagent:agent.jar", "-jar", "app.jar")
	jdbg.Dir = dir
	printed := jdbg.Output(t)
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	wantText(t, replay(t, file, "continue\n"), printed, "end of the recording")
}

func TestAnAgentThatCannotStartStopsTheMachine(t *testing.T) {
	t.Parallel()
	dir := agentFolder(t)
	for jar, why := range map[string]string{
		"absent.jar": "Error opening zip file or JAR manifest missing : absent.jar",
		"app.jar":    "Failed to find Premain-Class manifest attribute in app.jar",
		"throws.jar": "Caused by: java.lang.IllegalStateException: no licence",
	} {
		jdbg := javatest.Jdbg(t, "run", "-javaagent:"+jar, "-jar", "app.jar")
		jdbg.Dir = dir
		wantParts(t, jdbg, javatest.Result{Stdout: "Error occurred during initialization of VM", Stderr: why, Exit: 1})
	}
}
