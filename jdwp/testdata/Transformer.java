import java.lang.instrument.*;
import java.security.ProtectionDomain;

/** Stands in for an IDE's agent: it looks at every class, and hands back the program's. */
public class Transformer implements ClassFileTransformer {
    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Transformer(), true);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!"Till".equals(name)) return null;
        System.out.println("transformed");
        return bytes.clone();
    }
}
