import java.lang.annotation.*;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

public class Annotations {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Config {
        String name() default "défaut";

        long[] limits() default {1, 1L << 40};

        Class<?> type() default void.class;

        ElementType kind() default ElementType.FIELD;

        double ratio() default 0.5;

        char mark() default 'x';

        Tag tag() default @Tag("inner");
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Repeatable(Tags.class)
    @interface Tag {
        String value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tags {
        Tag[] value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Checked {}

    @interface Invisible {}

    @Config(name = "base", type = int[].class, ratio = -2)
    @Invisible
    static class Base {
        @Tag("field") List<@Checked String> items;

        @Tag("a")
        @Tag("b")
        @Checked String act(int plain, @Tag("parameter") int tagged) {
            return "";
        }
    }

    static class Derived extends @Checked Base {}

    record Point(@Tag("component") int x) {}

    public static void main(String[] args) throws Exception {
        Config c = Derived.class.getAnnotation(Config.class);
        System.out.println(List.of(c.name(), Arrays.toString(c.limits()), c.type(), c.kind(), c.ratio(), c.mark(), c.tag()));
        System.out.println(Base.class.getAnnotations().length + " " + Derived.class.getDeclaredAnnotations().length + " " + c.tag().hashCode());
        Method act = Base.class.getDeclaredMethod("act", int.class, int.class);
        System.out.println(Arrays.toString(act.getAnnotationsByType(Tag.class)) + Arrays.deepToString(act.getParameterAnnotations()));
        System.out.println(act.getAnnotatedReturnType() + " " + Base.class.getDeclaredField("items").getAnnotatedType());
        System.out.println(Derived.class.getAnnotatedSuperclass() + " " + Config.class.getMethod("name").getDefaultValue());
        System.out.println(Point.class.getRecordComponents()[0].getAnnotation(Tag.class));
        System.out.println(Arrays.toString(Runnable.class.getAnnotations()));
    }
}
