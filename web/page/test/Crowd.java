import java.nio.charset.StandardCharsets;

/** Defines and initialises 20,000 classes, on two threads with a loader each. */
public class Crowd extends ClassLoader {
    static class Member00000 { static final Object BADGE = new Object(); }

    Crowd(String name) { super(name, Crowd.class.getClassLoader()); }

    void gather(int from) {
        try (var in = Crowd.class.getResourceAsStream("Crowd$Member00000.class")) {
            String template = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            for (int i = from; i < from + 10_000; i++) {
                byte[] bytes = template.replace("00000", Integer.toString(i)).getBytes(StandardCharsets.ISO_8859_1);
                Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        new Thread(() -> new Crowd("east").gather(10_000), "east").start();
        new Crowd("west").gather(20_000);
    }
}
