// jdk: 25
import java.util.concurrent.*;

public class ScopedValues {
    static final ScopedValue<Integer> NUMBER = ScopedValue.newInstance();

    static int nest(int depth) throws InterruptedException {
        Thread.sleep(1);
        int before = NUMBER.get();
        return depth == 0 ? before : ScopedValue.where(NUMBER, before + 1).call(() -> nest(depth - 1)) + NUMBER.get();
    }

    static void overflow() {
        ScopedValue.where(NUMBER, -1).run(ScopedValues::overflow);
    }

    public static void main(String[] args) throws Exception {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<?>[] results = new Future<?>[50];
            for (int i = 0; i < results.length; i++) {
                int start = i;
                results[i] = executor.submit(() -> ScopedValue.where(NUMBER, start).call(() -> nest(3)) + " " + NUMBER.isBound());
            }
            for (Future<?> result : results) {
                System.out.println(result.get());
            }
        }
        ScopedValue.where(NUMBER, 7).run(() -> {
            try {
                overflow();
            } catch (StackOverflowError e) {
                System.out.println(NUMBER.get());
            }
        });
    }
}
