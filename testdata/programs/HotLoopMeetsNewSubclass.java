public class HotLoopMeetsNewSubclass {
    static class Counter {
        int step(int i) {
            return 1;
        }
    }

    static class Doubler extends Counter {
        @Override
        int step(int i) {
            return 2;
        }
    }

    static class Late {
        static final int BONUS = Integer.parseInt("1000");
    }

    static Counter current = new Counter();

    static void maybeReplace(int i) throws Exception {
        if (i == 190_000) {
            current = (Counter) Class.forName("HotLoopMeetsNewSubclass$Doubler").getDeclaredConstructor().newInstance();
        }
    }

    static int step(int i) throws Exception {
        maybeReplace(i);
        return current.step(i);
    }

    public static void main(String[] args) throws Exception {
        long total = 0;
        float drift = 0;
        for (int i = 0; i < 200_000; i++) {
            total += 3L * i + step(i) + (i > 195_000 ? Late.BONUS : 0);
            drift += 0.25f;
        }
        System.out.println(total + " " + drift);
    }
}
