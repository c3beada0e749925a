public class InitialisationOrder {
    static int say(String what) {
        System.out.println(what);
        return what.length();
    }

    interface Quiet {
        int Q = say("Quiet");
    }

    interface WithDefault {
        int D = say("WithDefault");

        default void act() {}
    }

    interface Extending extends WithDefault {
        int E = say("Extending");
    }

    static class Base {
        static int inherited = say("Base");
        int first = say("Base field");

        Base() {
            say("Base constructor");
        }
    }

    static class Derived extends Base implements Quiet, Extending {
        static final String CONSTANT = "constant";
        static int own = say("Derived");

        {
            say("Derived block");
        }

        Derived(int ignored) {}
    }

    static class Hen {
        static int eggs = Egg.count + 1;
    }

    static class Egg {
        static int count = Hen.eggs + 10;
    }

    static class ByName {
        static int n = say("ByName");
    }

    static class ByStore {
        static int n = say("ByStore");
    }

    static class Slow {
        static Thread reader = new Thread(new Reader());
        static int value;

        static {
            reader.start();
            for (int i = 0; i < 100_000; i++) {
                value += step(i);
            }
        }

        static int step(int i) {
            return i & 3;
        }
    }

    static class Reader implements Runnable {
        @Override
        public void run() {
            say("another thread waits and sees " + Slow.step(1) * Slow.value);
        }
    }

    public static void main(String[] args) throws Exception {
        Object nothing = new Derived[1];
        say(Derived.CONSTANT + Derived.class.getSimpleName() + (nothing instanceof Derived));
        say("inherited " + Derived.inherited);
        new Derived(say("argument"));
        say("through a class " + Derived.Q);
        say(Hen.eggs + " " + Egg.count);
        Class<?> byName = Class.forName("InitialisationOrder$ByName", false, InitialisationOrder.class.getClassLoader());
        java.lang.reflect.Field field = byName.getDeclaredField("n");
        say("found");
        field.get(null);
        ByStore.n = say("value first");
        Slow.reader.join();
    }
}
