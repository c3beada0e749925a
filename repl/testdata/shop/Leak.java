import java.net.URL;
import java.net.URLClassLoader;
import java.util.*;

public class Leak {
    public static class Plugin {}

    static final List<Object> LISTENERS = new ArrayList<>();

    static void deploy() throws Exception {
        URL[] path = {Leak.class.getProtectionDomain().getCodeSource().getLocation()};
        LISTENERS.add(new URLClassLoader("webapp", path, null).loadClass("Leak$Plugin").getConstructor().newInstance());
    }

    public static void main(String[] args) throws Exception {
        deploy();
        long[] scratch = new long[4];
        System.out.println(scratch.length);
    }
}
