// options: -Djdk.attach.allowAttachSelf -XX:+EnableDynamicAgentLoading
import com.sun.tools.attach.*;
import java.lang.instrument.Instrumentation;
import java.nio.file.*;
import java.util.jar.*;

/** Loads an agent into its own JVM, as mocking libraries do. */
public class SelfAttach {
    public static void agentmain(String options, Instrumentation instrumentation) {
        System.out.println(options + " on " + Thread.currentThread().getName() + " " + instrumentation.isRetransformClassesSupported());
    }

    public static void main(String[] args) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", "SelfAttach");
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
        Path jar = Files.createTempFile("agent", ".jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        VirtualMachine self = VirtualMachine.attach(String.valueOf(ProcessHandle.current().pid()));
        self.loadAgent(jar.toString(), "a=b");
        self.loadAgent(jar.toString());
        self.detach();
        Files.delete(jar);
    }
}
