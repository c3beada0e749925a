import com.sun.jdi.*;
import com.sun.jdi.connect.spi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

/**
 * Debugs Store at random through JDI. Its arguments are a port, a seed, a number of seconds, and versions of
 * Pricing.class. It prints how often it did each thing, and fails on any answer that it does not expect.
 */
public class Meddler {
    static final Map<String, Integer> counts = new TreeMap<>();
    static final List<byte[]> versions = new ArrayList<>();
    static Random random;
    static volatile long actions;

    final Wire wire;
    final VirtualMachine vm;
    final EventRequestManager requests;
    /** Places that threads have been seen at, and so are likely to reach again. */
    final List<Location> busy = new ArrayList<>();
    final Map<EventRequest, Integer> hitsLeft = new LinkedHashMap<>();

    public static void main(String[] args) throws Exception {
        random = new Random(Long.parseLong(args[1]));
        long end = System.nanoTime() + Long.parseLong(args[2]) * 1_000_000_000;
        for (String file : List.of(args).subList(3, args.length)) {
            versions.add(Files.readAllBytes(Path.of(file)));
        }
        watchForHang(Thread.currentThread());
        while (System.nanoTime() < end) {
            new Meddler(new Wire(Integer.parseInt(args[0]))).meddle(end);
        }
        counts.forEach((what, count) -> System.out.println(what + ": " + count));
    }

    static void watchForHang(Thread main) {
        Thread watcher = new Thread(() -> {
            for (long seen = -1; seen != actions; LockSupport.parkNanos(45_000_000_000L)) {
                seen = actions;
            }
            Error hang = new AssertionError("no answer came");
            hang.setStackTrace(main.getStackTrace());
            hang.printStackTrace();
            System.exit(1);
        });
        watcher.setDaemon(true);
        watcher.start();
    }

    static void count(String what) { counts.merge(what, 1, Integer::sum); }

    static <T> T any(List<T> items) { return items.get(random.nextInt(items.size())); }

    Meddler(Wire wire) throws IOException {
        this.wire = wire;
        vm = Bootstrap.virtualMachineManager().createVirtualMachine(wire);
        requests = vm.eventRequestManager();
        count("attachments");
    }

    ClassType type(String name) { return (ClassType) vm.classesByName(name).get(0); }

    void meddle(long end) throws Exception {
        requests.createClassUnloadRequest().enable();
        busy.addAll(type("Store").methodsByName("order").get(0).allLineLocations());
        for (int left = 20 + random.nextInt(80); left > 0 && System.nanoTime() < end; left--, actions++) {
            try {
                act();
            } catch (ObjectCollectedException unloaded) {
                count("unloaded classes met");
            }
            for (long pause = System.nanoTime() + 50_000_000; System.nanoTime() < pause; ) {
                if (!serve(vm.eventQueue().remove(10))) {
                    return;
                }
            }
        }
        vm.dispose();
    }

    void act() throws Exception {
        Location at = any(busy);
        switch (random.nextInt(12)) {
            case 0, 1, 2 -> enable(requests.createBreakpointRequest(at));
            case 3, 4 -> {
                List<Field> fields = at.declaringType().fields();
                if (!fields.isEmpty()) {
                    Field field = any(fields);
                    enable(random.nextBoolean() ? requests.createAccessWatchpointRequest(field) : requests.createModificationWatchpointRequest(field));
                }
            }
            case 5 -> {
                MethodEntryRequest entry = requests.createMethodEntryRequest();
                entry.addClassFilter(at.declaringType().name());
                enable(entry);
            }
            case 6 -> {
                MethodExitRequest exit = requests.createMethodExitRequest();
                exit.addClassFilter(at.declaringType().name());
                enable(exit);
            }
            case 7 -> enable(requests.createExceptionRequest(null, true, true));
            case 8 -> swap();
            case 9 -> {
                vm.suspend();
                for (ThreadReference thread : vm.allThreads()) {
                    look(thread);
                }
                vm.resume();
            }
            default -> {
                if (!hitsLeft.isEmpty()) {
                    delete(any(List.copyOf(hitsLeft.keySet())));
                }
            }
        }
    }

    void enable(EventRequest request) {
        request.setSuspendPolicy(random.nextInt(3));
        request.enable();
        hitsLeft.put(request, 1 + random.nextInt(4));
    }

    void delete(EventRequest request) {
        hitsLeft.remove(request);
        requests.deleteEventRequest(request);
    }

    /** JDI forgets the breakpoints of a class that it swaps, and its methods. */
    void swap() {
        ClassType pricing = type("Pricing");
        busy.removeIf(at -> at.declaringType().equals(pricing));
        vm.redefineClasses(Map.of(pricing, any(versions)));
        count("swaps");
    }

    /** Deals with what has happened, and reports whether the connection is still there. */
    boolean serve(EventSet set) throws Exception {
        if (set == null) {
            return true;
        }
        ThreadReference stopped = null;
        for (Event event : set) {
            if (event instanceof VMDeathEvent || event instanceof VMDisconnectEvent) {
                throw new AssertionError("the program has gone");
            }
            count(event.getClass().getSimpleName().replace("Impl", "s"));
            if (event instanceof LocatableEvent located && set.suspendPolicy() != EventRequest.SUSPEND_NONE) {
                stopped = located.thread();
            }
            if (hitsLeft.containsKey(event.request()) && hitsLeft.merge(event.request(), -1, Integer::sum) == 0) {
                delete(event.request());
            }
        }
        if (stopped != null) {
            look(stopped);
            switch (random.nextInt(20)) {
                case 0, 1, 2, 3, 4, 5, 6, 7 -> step(stopped);
                case 8, 9, 10, 11, 12, 13 -> {
                    if (set.suspendPolicy() == EventRequest.SUSPEND_ALL && stopped.suspendCount() == 1) { // else another event may hold it
                        call(stopped);
                    }
                }
                case 14 -> swap();
                default -> {}
            }
            if (random.nextInt(150) == 0) {
                count("connections dropped");
                wire.close();
                return false;
            }
        }
        set.resume();
        return true;
    }

    void look(ThreadReference thread) throws Exception {
        List<StackFrame> frames;
        try {
            frames = thread.frames();
        } catch (IncompatibleThreadStateException e) {
            if (thread.status() == ThreadReference.THREAD_STATUS_ZOMBIE) {
                return;
            }
            throw e;
        }
        if (frames.isEmpty()) {
            return;
        }
        StackFrame frame = random.nextBoolean() ? frames.get(0) : any(frames);
        Method method = frame.location().method();
        if (method.isNative() || method.isObsolete()) {
            return;
        }
        if (frame.location().lineNumber() > 0 && frame.location().codeIndex() > 0) {
            busy.add(frame.location());
        }
        ObjectReference self = frame.thisObject();
        if (self != null) {
            self.getValues(self.referenceType().allFields());
        }
        try {
            frame.getValues(frame.visibleVariables());
        } catch (AbsentInformationException compiledWithoutNames) {
            return;
        }
        count("frames read");
    }

    void step(ThreadReference thread) {
        for (StepRequest earlier : List.copyOf(requests.stepRequests())) {
            delete(earlier);
        }
        StepRequest step = requests.createStepRequest(thread, any(List.of(StepRequest.STEP_LINE, StepRequest.STEP_MIN)), 1 + random.nextInt(3));
        if (random.nextBoolean()) {
            step.addClassExclusionFilter("java.*");
        }
        enable(step);
    }

    void call(ThreadReference thread) throws Exception {
        for (StepRequest step : List.copyOf(requests.stepRequests())) { // it would stop in the call, with nobody to resume it
            delete(step);
        }
        ClassType probe = type("Store$Probe");
        int n = random.nextInt(1000);
        Value sum = probe.invokeMethod(thread, probe.methodsByName("triangle").get(0), List.of(vm.mirrorOf(n)), ClassType.INVOKE_SINGLE_THREADED);
        if (((IntegerValue) sum).value() != n * (n + 1) / 2) {
            throw new AssertionError("triangle(" + n + ") gave " + sum);
        }
        count("calls");
    }

    /** A connection that can be cut with no farewell. */
    static class Wire extends Connection {
        final Socket socket;
        final DataInputStream in;

        Wire(int port) throws Exception {
            socket = dial(port);
            socket.setTcpNoDelay(true);
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            byte[] greeting = "JDWP-Handshake".getBytes();
            socket.getOutputStream().write(greeting);
            in.readFully(greeting);
        }

        /** The agent listens again once it has seen the last debugger go. */
        static Socket dial(int port) throws Exception {
            for (int tries = 1; ; tries++) {
                try {
                    return new Socket(InetAddress.getLoopbackAddress(), port);
                } catch (ConnectException e) {
                    if (tries == 1000) {
                        throw e;
                    }
                    Thread.sleep(30);
                }
            }
        }

        @Override
        public byte[] readPacket() throws IOException {
            int length = in.readInt();
            byte[] packet = ByteBuffer.allocate(length).putInt(length).array();
            in.readFully(packet, 4, length - 4);
            return packet;
        }

        @Override
        public void writePacket(byte[] packet) throws IOException { socket.getOutputStream().write(packet); }

        @Override
        public void close() throws IOException { socket.close(); }

        @Override
        public boolean isOpen() { return !socket.isClosed(); }
    }
}
