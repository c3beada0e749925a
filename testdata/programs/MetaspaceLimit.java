// options: -XX:MaxMetaspaceSize=6m
import java.util.*;

public class MetaspaceLimit {
    static class Filler {}

    static class Isolated extends ClassLoader {
        Isolated(byte[] file) {
            defineClass(null, file, 0, file.length);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] file = MetaspaceLimit.class.getResourceAsStream("MetaspaceLimit$Filler.class").readAllBytes();
        List<Isolated> kept = new ArrayList<>();
        try {
            while (true) {
                kept.add(new Isolated(file));
            }
        } catch (OutOfMemoryError e) {
            int fitted = kept.size();
            kept.clear();
            for (int i = 0; i < 2 * fitted; i++) {
                new Isolated(file);
            }
            System.out.println(e.getMessage());
        }
    }
}
