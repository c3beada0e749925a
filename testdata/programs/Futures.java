import static java.util.concurrent.CompletableFuture.*;

import java.util.concurrent.*;

public class Futures {
    public static void main(String[] args) throws Exception {
        CompletableFuture<Integer> source = new CompletableFuture<>();
        CompletableFuture<String> chain = source.thenApplyAsync(n -> n * 2).thenCombine(supplyAsync(() -> 0.5), (a, b) -> a + b)
            .thenCompose(sum -> supplyAsync(() -> "sum " + sum));
        CompletableFuture<String> failed = source.thenApply(n -> n / 0).handle((n, e) -> String.valueOf(e));
        System.out.println(chain.isDone() + " " + source.complete(21) + " " + source.complete(0));
        allOf(chain, failed).join();
        System.out.println(chain.get() + "; " + failed.get());
        System.out.println(new CompletableFuture<>().orTimeout(3, TimeUnit.MILLISECONDS).exceptionally(Throwable::getClass).join());
        System.out.println(anyOf(new CompletableFuture<>(), supplyAsync(() -> "late", delayedExecutor(2, TimeUnit.MILLISECONDS))).join());
        CompletableFuture<Integer> head = new CompletableFuture<>(), tail = head;
        for (int i = 0; i < 5000; i++) {
            tail = tail.thenApply(n -> n + 1);
        }
        head.complete(0);
        System.out.println(tail.join());
    }
}
