import java.util.function.*;

public class Swap {
    static void pause() {}

    public static void main(String[] args) {
        Base base = new Base(), derived = new Derived();
        Supplier<String> early = base.lambda();
        String report = "";
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 20_000; i++) {
                report = base.describe() + ", " + derived.describe() + ", " + ((Named) derived).name();
            }
            System.out.println(report + ", " + base.lambda().get());
            pause();
        }
        System.out.println(early.get() + " " + Base.class.getDeclaredMethods().length);
    }
}

interface Named {
    default String name() { return "unnamed"; }
}

class Base implements Named {
    String describe() { return "old " + kind(); }

    String kind() { return "base"; }

    Supplier<String> lambda() { return () -> "old lambda"; }
}

class Derived extends Base {
    String kind() { return "derived"; }

    String extra() { return "derived's extra"; }
}
