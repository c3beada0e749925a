import java.lang.instrument.*;
import java.security.ProtectionDomain;

/** Stands in for an IDE's agent: it looks at every class, and hands back the program's. */
public class Transformer implements ClassFileTransformer {
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Transformer(), true);
        Transformer.instrumentation = instrumentation;
    }

    public static void retransform() throws Exception {
        instrumentation.retransformClasses(Class.forName("Till"));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (!"Till".equals(name)) return null;
        System.out.println("transformed");
        return bytes.clone();
    }
}
