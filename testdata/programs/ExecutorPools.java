import java.util.*;
import java.util.concurrent.*;

public class ExecutorPools {
    static class Sum extends RecursiveTask<Long> {
        final int from, to;

        Sum(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        protected Long compute() {
            if (to - from == 1) {
                return (long) from * from;
            }
            ForkJoinTask<Long> left = new Sum(from, (from + to) / 2).fork();
            return new Sum((from + to) / 2, to).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = -3; i < 5; i++) {
            int divisor = i;
            tasks.add(() -> 60 / divisor);
        }
        for (Future<Integer> future : pool.invokeAll(tasks)) {
            try {
                System.out.println(future.get());
            } catch (ExecutionException e) {
                e.getCause().printStackTrace(System.out);
            }
        }
        Future<?> stuck = pool.submit(() -> new LinkedBlockingQueue<>().take());
        try {
            stuck.get(5, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            System.out.println("cancelled " + stuck.cancel(true));
        }
        pool.shutdown();
        System.out.println(pool.awaitTermination(1, TimeUnit.MINUTES));
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        CountDownLatch ticks = new CountDownLatch(3);
        timer.scheduleAtFixedRate(ticks::countDown, 1, 2, TimeUnit.MILLISECONDS);
        ticks.await();
        System.out.println(timer.schedule(() -> Thread.currentThread().getName(), 1, TimeUnit.MILLISECONDS).get());
        timer.shutdownNow();
        System.out.println(new ForkJoinPool(3).invoke(new Sum(0, 2000)));
    }
}
