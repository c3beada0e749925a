import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Collectors;
import javax.tools.*;

/** Prints what javac and the JVM make of each expression on standard input. Arguments: Fixture.java, and a scratch folder. */
public class Oracle {
    public static void main(String[] args) throws Exception {
        List<String> expressions = new ArrayList<>(new String(System.in.readAllBytes()).lines().toList());
        String locals = Files.readAllLines(Path.of(args[0])).stream().filter(line -> line.endsWith("// locals"))
                .map(line -> line.replace("// locals", "")).collect(Collectors.joining());
        Path cases = Path.of(args[1], "Cases.java");
        while (!compile(expressions, locals, cases)) {
            // Some faults are found only once the others are gone.
        }
        URL[] path = {cases.getParent().toUri().toURL(), Class.forName("Fixture").getProtectionDomain().getCodeSource().getLocation()};
        Class<?> compiled = new URLClassLoader(path, null).loadClass("Cases");
        for (int n = 0; n < expressions.size(); n++) {
            try {
                Object result = expressions.get(n) == null ? "rejected" : compiled.getMethod("e" + n).invoke(compiled.getConstructor().newInstance());
                System.out.println(URLEncoder.encode(result.toString(), "UTF-8"));
            } catch (InvocationTargetException e) {
                System.out.println(e.getCause().getClass().getName());
            }
        }
    }

    /** Compiles one method to a line, and removes the expressions that javac rejects. */
    static boolean compile(List<String> expressions, String locals, Path cases) throws Exception {
        StringBuilder source = new StringBuilder("import java.util.*; import java.util.function.*; import java.util.stream.*;"
                + " public class Cases extends Fixture {\n");
        for (int n = 0; n < expressions.size(); n++) {
            source.append(expressions.get(n) == null ? "\n" : "public String e" + n + "() {" + locals + "return " + expressions.get(n) + "; }\n");
        }
        Files.writeString(cases, source + "}");
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        List<String> options = List.of("-Xmaxerrs", "100000", "-nowarn", "-proc:none", "-XDstringConcat=inline");
        boolean compiled = javac.getTask(null, null, said, options, null, javac.getStandardFileManager(null, null, null).getJavaFileObjects(cases)).call();
        for (Diagnostic<?> d : said.getDiagnostics()) {
            if (d.getKind() == Diagnostic.Kind.ERROR) {
                expressions.set((int) d.getLineNumber() - 2, null);
            }
        }
        return compiled;
    }
}
