import java.lang.reflect.*;
import java.util.*;

public class ClassMetadata {
    protected abstract static class Generic<T extends Comparable<? super T>> extends AbstractList<T[]> implements RandomAccess {
        private transient volatile Map<String, ? extends List<T>> index;

        protected Generic(int... sizes) throws java.io.IOException {}

        public abstract <E extends Exception> T pick(List<? super T> from, long[][] weights) throws E;

        static synchronized native void outside();
    }

    static void printSorted(Member[] members) {
        Arrays.stream(members).map(m -> m instanceof Field f ? f.toGenericString() : ((Executable) m).toGenericString())
            .sorted().forEach(System.out::println);
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        Object anonymous = new ArrayList<String>() {};
        for (Class<?> c : List.of(Generic.class, Local.class, anonymous.getClass(), Map.Entry.class, int.class, void.class,
                Generic[][].class, Thread.State.class, Deprecated.class, java.sql.Date.class)) {
            System.out.println(Arrays.asList(c.toGenericString(), c.getSimpleName(), c.getCanonicalName(), c.descriptorString(),
                c.getModifiers(), c.getGenericSuperclass(), Arrays.asList(c.getGenericInterfaces()), c.getDeclaringClass(),
                c.getEnclosingClass(), c.getEnclosingMethod(), c.getNestHost(), c.getPackageName(), c.getModule().getName(),
                c.getClassLoader() == null ? "boot" : c.getClassLoader().getName(), c.isMemberClass(), c.isLocalClass(),
                c.isAnonymousClass(), c.isInterface(), Object.class.isAssignableFrom(c)));
        }
        printSorted(Generic.class.getDeclaredFields());
        printSorted(Generic.class.getDeclaredConstructors());
        printSorted(Generic.class.getDeclaredMethods());
        System.out.println(Arrays.toString(Generic.class.getDeclaredConstructors()[0].getParameters()));
        System.out.println(Arrays.toString(ClassMetadata.class.getDeclaredClasses()) + ClassMetadata.class.getNestMembers().length);
        System.out.println(Generic.class.getMethods().length + " " + String.class.getPackage());
        Method outside = Generic.class.getDeclaredMethod("outside");
        try {
            outside.invoke(null);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause().getClass());
        }
    }
}
