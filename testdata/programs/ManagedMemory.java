// options: -XX:+UseSerialGC -Xmx64m -XX:ActiveProcessorCount=3 -Dflavour=mint
import com.sun.management.*;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class ManagedMemory {
    static byte[] kept;

    static class Late {}

    static void readEveryAttribute() throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) {
                        throw e;
                    }
                }
            }
        }
        System.out.println(server.getAttribute(new ObjectName("java.lang:type=OperatingSystem"), "AvailableProcessors"));
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(List.of(runtime.getInputArguments().contains("-Dflavour=mint"), runtime.getUptime() > 0,
                Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 60_000));
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(List.of(system.getTotalMemorySize() > 1 << 26, system.getProcessCpuTime() > 0, system.getOpenFileDescriptorCount() >= 3,
                system.getSystemLoadAverage() >= 0));
        var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.out.println(diagnostics.getVMOption("MaxHeapSize") + " " + diagnostics.getVMOption("UseCompressedOops").getValue());
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        new Late();
        System.out.println(classes.getTotalLoadedClassCount() > loaded);

        GarbageCollectorMXBean full = null;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            System.out.println(collector.getName() + " " + List.of(collector.getMemoryPoolNames()));
            full = collector;
        }
        BlockingQueue<Notification> collections = new LinkedBlockingQueue<>(), warnings = new LinkedBlockingQueue<>();
        ((NotificationEmitter) full).addNotificationListener((notification, unused) -> collections.add(notification), null, null);
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        ((NotificationEmitter) memory).addNotificationListener((notification, unused) -> warnings.add(notification), null, null);
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Tenured Gen")).findAny().get();
        old.setCollectionUsageThreshold(15 << 20);
        kept = new byte[16 << 20];
        long count = full.getCollectionCount();
        memory.gc();
        System.out.println(List.of(full.getCollectionCount() > count, memory.getHeapMemoryUsage().getUsed() > kept.length,
                old.getCollectionUsage().getUsed() > kept.length, old.getPeakUsage().getUsed() > kept.length, old.getType()));

        GarbageCollectionNotificationInfo info;
        do {
            info = GarbageCollectionNotificationInfo.from((CompositeData) collections.take().getUserData());
        } while (!info.getGcCause().equals("System.gc()"));
        System.out.println(info.getGcName() + " " + info.getGcAction() + " " + (info.getGcInfo().getMemoryUsageAfterGc().get(old.getName()).getUsed() > kept.length));
        Notification warning = warnings.take();
        System.out.println(warning.getType() + " " + MemoryNotificationInfo.from((CompositeData) warning.getUserData()).getPoolName());
        readEveryAttribute();
    }
}
