import java.lang.reflect.*;
import java.util.concurrent.*;

/** A program's own signal handlers, and the shutdown that SIGTERM starts. */
public class Signals {
    static void kill(String name) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + ProcessHandle.current().pid()).start().waitFor();
    }

    public static void main(String[] args) throws Exception {
        Class<?> signal = Class.forName("sun.misc.Signal"), handler = Class.forName("sun.misc.SignalHandler");
        BlockingQueue<String> seen = new LinkedBlockingQueue<>();
        Object recorder = Proxy.newProxyInstance(null, new Class<?>[] {handler}, (self, method, given) ->
                seen.add(given[0] + " on " + Thread.currentThread().getName()));
        Method handle = signal.getMethod("handle", signal, handler);
        for (String name : new String[] {"USR1", "KILL", "QUIT", "NONE"}) {
            try {
                handle.invoke(null, signal.getConstructor(String.class).newInstance(name), recorder);
            } catch (InvocationTargetException e) {
                System.out.println(e.getCause());
            }
        }
        kill("USR1");
        System.out.println(seen.take());
        signal.getMethod("raise", signal).invoke(null, signal.getConstructor(String.class).newInstance("USR1"));
        System.out.println(seen.take());

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        kill("TERM");
        Thread.sleep(Long.MAX_VALUE);
    }
}
