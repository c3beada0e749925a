//go:build heavy

package e2e

import (
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/classpath"
)

// Each of these has all of its threads, or all of its objects, alive at once.
const (
	platformThreads = `import java.util.concurrent.CountDownLatch;
	import java.util.concurrent.atomic.AtomicLong;
	class Main {
		public static void main(String[] args) throws Exception {
			Thread[] threads = new Thread[10_000];
			CountDownLatch arrived = new CountDownLatch(threads.length);
			AtomicLong sum = new AtomicLong();
			for (int i = 0; i < threads.length; i++) {
				int[] mine = {i};
				threads[i] = new Thread(() -> {
					arrived.countDown();
					try { arrived.await(); } catch (InterruptedException e) { return; }
					sum.addAndGet(mine[0]);
				});
				threads[i].start();
				if (i == threads.length - 2) System.gc();
			}
			for (Thread thread : threads) thread.join();
			System.out.print(sum);
		}
	}`
	virtualThreads = `import java.util.concurrent.CountDownLatch;
	import java.util.concurrent.atomic.AtomicLong;
	class Main {
		public static void main(String[] args) throws Exception {
			Thread[] threads = new Thread[1_000_000];
			CountDownLatch arrived = new CountDownLatch(threads.length), go = new CountDownLatch(1);
			AtomicLong sum = new AtomicLong();
			for (int i = 0; i < threads.length; i++) {
				int[] mine = {i};
				threads[i] = Thread.startVirtualThread(() -> {
					arrived.countDown();
					try { go.await(); } catch (InterruptedException e) { return; }
					sum.addAndGet(mine[0]);
				});
			}
			arrived.await();
			System.gc();
			go.countDown();
			for (Thread thread : threads) thread.join();
			System.out.print(sum);
		}
	}`
	largeHeap = `class Main {
		record Link(long[] payload, Link next) {}
		public static void main(String[] args) {
			Link chain = null;
			for (int i = 0; i < 4 << 20; i++) {
				chain = new Link(new long[128], new Link(new long[8], chain).next());
				chain.payload()[127] = i;
			}
			System.gc();
			long sum = 0;
			for (Link link = chain; link != null; link = link.next()) sum += link.payload()[127];
			Runtime runtime = Runtime.getRuntime();
			System.out.print(sum + " in " + (runtime.totalMemory() - runtime.freeMemory() >> 30) + " GB");
		}
	}`
)

func wantOutput(t *testing.T, jdk classpath.JDK, source, heap, want string) {
	t.Helper()
	classes := javatest.CompileWith(t, jdk, map[string]string{"Main.java": source})
	if got := javatest.Jdbg(t, "run", "--jdk", jdk.Home, heap, "-cp", classes, "Main").Output(t); got != want {
		t.Errorf("printed %q, want %q", got, want)
	}
}

func TestHeavyTenThousandPlatformThreads(t *testing.T) {
	wantOutput(t, javatest.JDK(t), platformThreads, "-Xmx64m", "49995000")
}

func TestHeavyAMillionVirtualThreads(t *testing.T) {
	wantOutput(t, javatest.JDKs(t)[2], virtualThreads, "-Xmx2g", "499999500000")
}

func TestHeavyFourGigabytesLive(t *testing.T) {
	wantOutput(t, javatest.JDK(t), largeHeap, "-Xmx5g", "8796090925056 in 4 GB")
}

// idleServer waits in every way at once, and prints the processor time that two seconds of that cost, in whole tenths.
const idleServer = `import java.net.*;
import java.nio.channels.Selector;
import java.util.concurrent.*;
class Main {
	public static void main(String[] args) throws Exception {
		ExecutorService pool = Executors.newCachedThreadPool();
		pool.submit(() -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept());
		pool.submit(() -> Selector.open().select());
		pool.submit(() -> new SynchronousQueue<>().poll(1, TimeUnit.HOURS));
		Thread.sleep(1000);
		var before = ProcessHandle.current().info().totalCpuDuration().get();
		Thread.sleep(2000);
		System.out.print(ProcessHandle.current().info().totalCpuDuration().get().minus(before).toMillis() / 100);
		System.exit(0);
	}
}`

func TestHeavyAnIdleServerUsesNoProcessor(t *testing.T) {
	wantOutput(t, javatest.JDK(t), idleServer, "-Xmx64m", "0")
}
