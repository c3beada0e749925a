// options: -XX:+UseSerialGC
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.*;
import java.util.concurrent.*;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** Thresholds on every pool, a thread in a native, and the flags that libraries read. */
public class ManagedCorners {
    public static void main(String[] args) throws Exception {
        System.out.println(ManagementFactory.getRuntimeMXBean().getManagementSpecVersion());
        for (String flag : List.of("UseCompressedClassPointers", "UseSerialGC", "UseG1GC", "HeapDumpOnOutOfMemoryError")) {
            System.out.println(flag + " " + ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption(flag).getValue());
        }

        BlockingQueue<String> crossed = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener(
                (notice, unused) -> crossed.add(MemoryNotificationInfo.from((CompositeData) notice.getUserData()).getPoolName()), null, null);
        Map<String, MemoryPoolMXBean> pools = new HashMap<>();
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) pools.put(pool.getName(), pool);
        for (String name : List.of("Eden Space", "Survivor Space", "Tenured Gen", "Metaspace")) {
            System.out.println(name + " " + pools.get(name).isUsageThresholdSupported() + " " + pools.get(name).isCollectionUsageThresholdSupported());
        }
        pools.get("Metaspace").setUsageThreshold(1);
        System.out.println(crossed.take());

        Pipe pipe = Pipe.open();
        FutureTask<Integer> read = new FutureTask<>(() -> pipe.source().read(ByteBuffer.allocate(1)));
        Thread reader = new Thread(read);
        reader.start();
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        while (!threads.getThreadInfo(reader.getId(), 1).isInNative()) Thread.sleep(1);
        pipe.sink().write(ByteBuffer.allocate(1));
        System.out.println(read.get() + " " + threads.getThreadInfo(Thread.currentThread().getId()).isInNative());
    }
}
