package java.lang;

import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.security.ProtectionDomain;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * The sequences in which the machine must call Java midway. Run {@code go generate ./vm/rt} after a change.
 *
 * <p>It runs before the library is ready and in the middle of linking, so it has no static state, no nested
 * classes, no lambdas and no overloads. A native named like {@code java_lang_Thread$exit} is an alias of that
 * library method: see helper.go.
 */
final class VMHelper {
    private VMHelper() {}

    // Traits of the class library's release.

    private static native boolean groupsFindTheirThreads();
    private static native boolean linksWithoutPoolIndex();

    // The life of the machine and its threads.

    private static final int BOOTED = 0, THREAD_STARTED = 1, THREAD_ENDING = 2;

    static void runMain(Thread main) {
        ThreadGroup group = boot(main);
        int status = 0;
        try {
            milestone(BOOTED);
            launch();
        } catch (Throwable uncaught) {
            status = 1;
            report(main, uncaught);
        }
        Thread destroyer = (Thread) allocate(Thread.class);
        startDestroyer(destroyer, group, status);
        leave(main);
    }

    private static ThreadGroup boot(Thread main) {
        try {
            ensureInitialized(String.class);
            ensureInitialized(System.class);
            ensureInitialized(Class.class);
            ThreadGroup system = (ThreadGroup) allocate(ThreadGroup.class);
            java_lang_ThreadGroup$new(system);
            ThreadGroup group = new ThreadGroup(system, "main");
            java_lang_Thread$new(main, group, "main");
            threadConstructed();
            ensureInitialized(Module.class);
            setUnsafeConstants();
            ensureInitialized(java.lang.reflect.Method.class);
            ensureInitialized(bootClass("java/lang/ref/Finalizer"));
            java_lang_System$initPhase1();
            ensureInitialized(OutOfMemoryError.class);
            ensureInitialized(StackOverflowError.class);
            ensureInitialized(ExceptionInInitializerError.class);
            // Reflection waits for this to announce that method handles are ready.
            ensureInitialized(bootClass("java/lang/invoke/MethodHandleNatives"));
            if (java_lang_System$initPhase2(false, false) != 0) {
                halt(1);
            }
            java_lang_System$initPhase3();
            startSignalDispatcher();
            return group;
        } catch (Throwable failure) {
            bootFailed(failure);
            return null;
        }
    }

    private static void launch() throws Throwable {
        String[] agents = agentOptions();
        for (int i = 0; i < agents.length; i += 2) {
            try {
                startAgent(agents[i], agents[i + 1], PREMAIN);
            } catch (Throwable failure) {
                report(Thread.currentThread(), failure);
                agentFailed("The agent in " + agents[i] + " did not start");
            }
        }
        for (int i = 0; i < questionCount(); i++) {
            answerQuestion(i);
        }
        if (launchMode() != 0) {
            Class<?> main = sun.launcher.LauncherHelper.checkAndLoadMain(true, launchMode(), launchTarget());
            if (!isDryRun()) {
                callMain(main, mainReceiver(main));
            }
        }
    }

    static void runDestroyer(Thread self, ThreadGroup group, int status) {
        try {
            java_lang_Thread$new(self, group, "DestroyJavaVM");
            threadConstructed();
            if (!groupsFindTheirThreads()) {
                group.add(self);
            }
            milestone(THREAD_STARTED);
        } catch (OutOfMemoryError exhausted) {
            // The program's exit matters more than this thread's name.
        }
        awaitLastThread();
        try {
            Shutdown.shutdown();
        } finally {
            halt(status);
        }
    }

    static void runThread(Thread thread) {
        try {
            milestone(THREAD_STARTED);
            thread.run();
        } catch (Throwable uncaught) {
            report(thread, uncaught);
        }
        leave(thread);
    }

    private static void report(Thread thread, Throwable uncaught) {
        try {
            java_lang_Thread$dispatchUncaughtException(thread, uncaught);
        } catch (Throwable again) {
            handlerFailed(again);
        }
    }

    private static void leave(Thread thread) {
        try {
            java_lang_Thread$exit(thread);
        } catch (Throwable ignored) {
            // The thread ends all the same.
        }
        milestone(THREAD_ENDING);
        synchronized (thread) {
            markEnded(thread);
            thread.notifyAll();
        }
    }

    private static native void milestone(int reached);
    private static native void threadConstructed();
    private static native void setUnsafeConstants();
    private static native Class<?> bootClass(String name);
    private static native void bootFailed(Throwable failure);
    private static native int questionCount();
    private static native void answerQuestion(int index);
    private static native int launchMode();
    private static native String launchTarget();
    private static native boolean isDryRun();
    private static native Object mainReceiver(Class<?> main) throws Throwable;
    private static native void callMain(Class<?> main, Object receiver) throws Throwable;
    private static native void startDestroyer(Thread thread, ThreadGroup group, int status);
    private static native void awaitLastThread();
    private static native void handlerFailed(Throwable thrown);
    private static native void markEnded(Thread thread);
    private static native void halt(int status);

    private static native void java_lang_ThreadGroup$new(ThreadGroup self);
    private static native void java_lang_Thread$new(Thread self, ThreadGroup group, String name);
    private static native void java_lang_Thread$dispatchUncaughtException(Thread self, Throwable uncaught);
    private static native void java_lang_Thread$exit(Thread self);
    private static native void java_lang_System$initPhase1();
    private static native int java_lang_System$initPhase2(boolean printToStderr, boolean printStackTrace);
    private static native void java_lang_System$initPhase3();

    // Threads of the machine's own.

    /** Starts a daemon thread that calls a static method for ever, whatever it throws. */
    static void startService(String name, int step) {
        ThreadGroup system = Thread.currentThread().getThreadGroup();
        while (system.getParent() != null) {
            system = system.getParent();
        }
        Thread thread = new Thread(system, null, name, 0, false);
        thread.setDaemon(true);
        thread.setPriority(Thread.MAX_PRIORITY - 1);
        thread.setContextClassLoader(null);
        if (!groupsFindTheirThreads()) {
            system.add(thread);
        }
        startServiceThread(thread, step);
    }

    static void runService(int step) {
        milestone(THREAD_STARTED);
        while (true) {
            try {
                call(step, null, null);
            } catch (Throwable thrown) {
                report(Thread.currentThread(), thrown);
            }
        }
    }

    static void reportCollection(Object collector, long time, String name, String action, String cause, long[] figures) {
        Object info = describeCollection(com_sun_management_internal_GarbageCollectorExtImpl$getGcInfoBuilder(collector), figures);
        com_sun_management_internal_GarbageCollectorExtImpl$createGCNotification(collector, time, name, action, cause, info);
    }

    private static native void startServiceThread(Thread thread, int step);
    private static native void deliverNotification();
    private static native Object describeCollection(Object builder, long[] figures);

    private static native Object com_sun_management_internal_GarbageCollectorExtImpl$getGcInfoBuilder(Object self);
    private static native void com_sun_management_internal_GarbageCollectorExtImpl$createGCNotification(Object self, long time, String name, String action, String cause, Object info);

    // The operating system.

    static void dispatchSignal(int signal) {
        try {
            jdk_internal_misc_Signal$dispatch(signal);
        } catch (Throwable failure) {
            // There was no room for the handler's thread; there may be for the next signal's.
        }
    }

    static void attachAgent(String jarAndOptions) {
        final int badJar = 100, failedToStart = 102;
        String[] agent = jarAndOptions.split("=", 2);
        int status = 0;
        try {
            jdk.internal.module.Modules.loadModule("java.instrument");
            startAgent(agent[0], agent.length == 2 ? agent[1] : null, ATTACHED);
        } catch (IOException unusable) {
            status = badJar;
        } catch (Throwable failure) {
            report(Thread.currentThread(), failure);
            status = failedToStart;
        }
        agentLoaded(status);
    }

    static boolean allowsIPv6() {
        return !Boolean.getBoolean("java.net.preferIPv4Stack");
    }

    private static native void startSignalDispatcher();
    private static native void awaitAgent();
    private static native void agentLoaded(int status);
    private static native void awaitSignal();
    private static native void jdk_internal_misc_Signal$dispatch(int signal);

    // Loading and defining.

    static void load(ClassLoader loader, String name, boolean lock) throws ClassNotFoundException {
        Class<?> loaded;
        if (lock) {
            synchronized (loader) {
                loaded = loader.loadClass(name);
            }
        } else {
            loaded = loader.loadClass(name);
        }
        if (!initiated(loader, name, loaded)) {
            throw new ClassNotFoundException(name.replace('.', '/'));
        }
    }

    static void loadReferenced(ClassLoader loader, String name, boolean lock, String wanted, int pool, int index) {
        try {
            try {
                load(loader, name, lock);
            } catch (ClassNotFoundException missing) {
                throw (Error) new NoClassDefFoundError(wanted).initCause(missing);
            }
        } catch (LinkageError failure) {
            linkFailed(pool, index, failure);
            throw failure;
        }
    }

    static void resolveQuietly(int pool, int index) {
        try {
            resolveClass(pool, index);
        } catch (VirtualMachineError fatal) {
            throw fatal;
        } catch (Throwable failure) {
            linkFailed(pool, index, failure instanceof LinkageError ? failure : new LinkageError(failure.toString(), failure));
        }
    }

    static Class<?> define(int parsed, ClassLoader loader, ProtectionDomain domain, Object classData, int then) {
        final int link = 1, initialize = 2;
        Class<?> defined;
        try {
            defined = complete(parsed, domain, classData);
        } finally {
            endDefinition();
        }
        if (loader != null && !defined.isHidden()) {
            loader.addClass(defined);
        }
        if (then == link) {
            ensureLinked(defined);
        } else if (then == initialize) {
            ensureInitialized(defined);
        }
        return defined;
    }

    private static native boolean initiated(ClassLoader loader, String name, Class<?> loaded);
    private static native void resolveClass(int pool, int index);
    private static native Class<?> complete(int parsed, ProtectionDomain domain, Object classData);
    private static native void endDefinition();
    private static native void ensureLinked(Class<?> c);

    // Agents.

    private static final String PREMAIN = "Premain-Class", ATTACHED = "Agent-Class";

    static void startAgent(String jar, String options, String entry) throws Throwable {
        Manifest manifest;
        try (JarFile file = new JarFile(jar, false)) {
            manifest = file.getManifest();
        } catch (IOException unreadable) {
            manifest = null;
        }
        if (manifest == null) {
            refuseAgent(entry, "Error opening zip file or JAR manifest missing : " + jar);
        }
        Attributes attributes = manifest.getMainAttributes();
        String agent = attributes.getValue(entry), bootPath = attributes.getValue("Boot-Class-Path");
        if (agent == null) {
            refuseAgent(entry, "Failed to find " + entry + " manifest attribute in " + jar);
        }
        if (bootPath != null) {
            for (String encoded : bootPath.trim().split(" ")) {
                File file = new File(java.net.URLDecoder.decode(encoded.replace("+", "%2B"), "UTF-8"));
                if (!encoded.isEmpty()) {
                    appendToBootPath((file.isAbsolute() ? file : new File(new File(jar).getCanonicalFile().getParent(), file.getPath())).getPath());
                }
            }
        }
        Object instrumentation = newInstrumentation(jar, can(attributes, "Redefine-Classes"), can(attributes, "Retransform-Classes"),
                can(attributes, "Set-Native-Method-Prefix"));
        agentReady(instrumentation);
        if (entry.equals(PREMAIN) || entry.equals(ATTACHED)) {
            appendToSearch(jar, false);
        }
        if (entry.equals(PREMAIN)) {
            sun_instrument_InstrumentationImpl$loadClassAndCallPremain(instrumentation, agent.trim(), options);
        } else {
            sun_instrument_InstrumentationImpl$loadClassAndCallAgentmain(instrumentation, agent.trim(), options);
        }
    }

    static Object describeLaunch(java.util.Properties properties, String[] options) {
        properties.put("sun.java.command", System.getProperty("sun.java.command", ""));
        properties.put("sun.jvm.flags", "");
        properties.put("sun.jvm.args", String.join(" ", options));
        return properties;
    }

    private static void refuseAgent(String entry, String why) throws IOException {
        if (entry.equals(ATTACHED)) {
            throw new IOException(why);
        }
        agentFailed(why);
    }

    private static boolean can(Attributes attributes, String ability) {
        String value = attributes.getValue("Can-" + ability);
        return value != null && Boolean.parseBoolean(value.trim());
    }

    static void appendToSearch(String jar, boolean boot) {
        if (boot) {
            appendToBootPath(jar);
        } else {
            appendToClassPath(ClassLoader.getSystemClassLoader(), jar);
        }
    }

    /** Returns the class file that a retransformation would start from, then the one to use. */
    static byte[][] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file, boolean retransforming) {
        Module module = moduleOfName(loader, name);
        byte[][] stages = {file, file};
        for (int stage = retransforming ? 1 : 0; stage < stages.length; stage++) {
            for (Object agent : transformingAgents(stage == 1)) {
                byte[] changed = sun_instrument_InstrumentationImpl$transform(agent, module, loader, name, redefined, domain, stages[1].clone(), stage == 1);
                if (changed != null && changed.length > 0) {
                    stages[stage] = stages[1] = changed;
                }
            }
        }
        if (stages[1] != file && module != null && module.isNamed()) {
            jdk.internal.module.Modules.transformedByAgent(module);
        }
        return stages;
    }

    static void transformBootClass(String name, byte[] file) {
        bootClassTransformed(name, transform(null, name, null, null, file, false));
    }

    static Class<?> transformAndDefine(ClassLoader loader, String name, byte[] file, ProtectionDomain domain, String source, Object classData, int then) {
        byte[][] stages = transform(loader, name == null ? null : name.replace('.', '/'), null, domain, file, false);
        return defineTransformed(loader, name, stages, domain, source, classData, then);
    }

    static void redefine(Class<?>[] classes, byte[][] files, boolean retransforming) {
        byte[][][] stages = new byte[classes.length][][];
        for (int i = 0; i < classes.length; i++) {
            Class<?> c = classes[i];
            stages[i] = transform(c.getClassLoader0(), c.getName().replace('.', '/'), c, protectionDomain(c), files[i], retransforming);
        }
        applyRedefinitions(classes, stages);
    }

    /** Each -javaagent's jar, then its options. */
    private static native String[] agentOptions();
    private static native void agentFailed(String why);
    private static native Object newInstrumentation(String jar, boolean redefine, boolean retransform, boolean prefix);
    private static native void agentReady(Object instrumentation);
    private static native void appendToBootPath(String entry);
    private static native void appendToClassPath(ClassLoader loader, String jar);
    private static native Object[] transformingAgents(boolean retransforming);
    private static native Module moduleOfName(ClassLoader loader, String name);
    private static native ProtectionDomain protectionDomain(Class<?> c);
    private static native void bootClassTransformed(String name, byte[][] stages);
    private static native Class<?> defineTransformed(ClassLoader loader, String name, byte[][] stages, ProtectionDomain domain, String source, Object classData, int then);
    private static native void applyRedefinitions(Class<?>[] classes, byte[][][] stages);

    private static native void sun_instrument_InstrumentationImpl$loadClassAndCallPremain(Object self, String agent, String options) throws Throwable;
    private static native void sun_instrument_InstrumentationImpl$loadClassAndCallAgentmain(Object self, String agent, String options) throws Throwable;
    private static native byte[] sun_instrument_InstrumentationImpl$transform(Object self, Module module, ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] file, boolean retransforming);

    // Initialisation, as in JVMS 5.5.

    static void initialize(Class<?> c) throws Throwable {
        if (!beginInitialization(c)) {
            return;
        }
        try {
            initializeSupertypes(c);
        } catch (Throwable failure) {
            endInitialization(c, failure);
            throw failure;
        }
        try {
            runInitializer(c);
        } catch (Throwable failure) {
            endInitialization(c, failure);
            throw failure instanceof Error ? failure : new ExceptionInInitializerError(failure);
        }
        endInitialization(c, null);
    }

    static void refuseFailedClass(Class<?> c, Throwable failure, String thread) {
        String message = detailMessage(failure);
        Error cause = new ExceptionInInitializerError("Exception " + failure.getClass().getName()
                + (message == null ? "" : ": " + message) + " [in thread \"" + thread + "\"]");
        cause.setStackTrace(failure.getStackTrace());
        throw (Error) new NoClassDefFoundError("Could not initialize class " + c.getName()).initCause(cause);
    }

    private static native void ensureInitialized(Class<?> c);
    private static native boolean beginInitialization(Class<?> c);
    private static native void initializeSupertypes(Class<?> c);
    private static native void runInitializer(Class<?> c) throws Throwable;
    private static native void endInitialization(Class<?> c, Throwable failure);
    private static native String detailMessage(Throwable failure);

    // Constants and call sites that java.lang.invoke links.

    private static final int METHOD_HANDLE = 15, METHOD_TYPE = 16, DYNAMIC = 17, INVOKE_DYNAMIC = 18, INVOKE_VIRTUAL = 5;

    static void link(int pool, int site, int index, int tag, Class<?> caller, int kind, Object holder, String name,
            Class<?> result, Class<?>[] parameters, Object[] args) {
        try {
            Object type = parameters == null ? result : java_lang_invoke_MethodHandleNatives$findMethodHandleType(result, parameters);
            Object[] value = {type};
            Object invoker = null;
            if (tag == METHOD_HANDLE) {
                value[0] = java_lang_invoke_MethodHandleNatives$linkMethodHandleConstant(caller, kind, holder, name, type);
            } else if (tag == DYNAMIC) {
                value[0] = !linksWithoutPoolIndex()
                        ? java_lang_invoke_MethodHandleNatives$linkDynamicConstant$17(caller, index, holder, name, type, args)
                        : java_lang_invoke_MethodHandleNatives$linkDynamicConstant(caller, holder, name, type, args);
            } else if (tag == INVOKE_DYNAMIC) {
                invoker = !linksWithoutPoolIndex()
                        ? java_lang_invoke_MethodHandleNatives$linkCallSite$17(caller, index, holder, name, type, args, value)
                        : java_lang_invoke_MethodHandleNatives$linkCallSite(caller, holder, name, type, args, value);
            } else if (tag != METHOD_TYPE) {
                invoker = java_lang_invoke_MethodHandleNatives$linkMethod(caller, INVOKE_VIRTUAL, holder, name, type, value);
            }
            linked(pool, site, invoker, value[0]);
        } catch (LinkageError failure) {
            linkFailed(pool, site, failure);
            throw failure;
        }
    }

    private static native void linked(int pool, int site, Object invoker, Object value);
    private static native void linkFailed(int pool, int site, Throwable failure);

    private static native MethodType java_lang_invoke_MethodHandleNatives$findMethodHandleType(Class<?> result, Class<?>[] parameters);
    private static native Object java_lang_invoke_MethodHandleNatives$linkMethodHandleConstant(Class<?> caller, int kind, Object holder, String name, Object type);
    private static native Object java_lang_invoke_MethodHandleNatives$linkMethod(Class<?> caller, int kind, Object holder, String name, Object type, Object[] appendix);
    private static native Object java_lang_invoke_MethodHandleNatives$linkDynamicConstant(Object caller, Object bootstrap, Object name, Object type, Object args);
    private static native Object java_lang_invoke_MethodHandleNatives$linkDynamicConstant$17(Object caller, int index, Object bootstrap, Object name, Object type, Object args);
    private static native Object java_lang_invoke_MethodHandleNatives$linkCallSite(Object caller, Object bootstrap, Object name, Object type, Object args, Object[] appendix);
    private static native Object java_lang_invoke_MethodHandleNatives$linkCallSite$17(Object caller, int index, Object bootstrap, Object name, Object type, Object args, Object[] appendix);

    // Calls and construction on behalf of natives. A method is named by its ID, and arguments are boxed.

    static Object construct(Class<?> type, int constructor, Object[] args) throws Throwable {
        Object instance = allocate(type);
        call(constructor, instance, args);
        return instance;
    }

    /** Fills the empty elements of an array, each from the arguments of {@link #construct} or not at all. */
    static Object[] constructAll(Object[] array, Object[][] calls) throws Throwable {
        for (int i = 0; i < calls.length; i++) {
            if (calls[i] != null) {
                Object instance = construct((Class<?>) calls[i][0], (Integer) calls[i][1], (Object[]) calls[i][2]);
                array[i] = array[i] == null ? instance : array[i];
            }
        }
        return array;
    }

    static void raise(Class<?> type, int constructor, Object[] args, Throwable cause) throws Throwable {
        Throwable raised = (Throwable) construct(type, constructor, args);
        throw cause == null ? raised : raised.initCause(cause);
    }

    // What a failed check throws. Unlike raise, these are plain enough to compile.

    static void raiseNullPointer() {
        throw new NullPointerException();
    }

    static void raiseOutOfBounds(int index, int length) {
        throw new ArrayIndexOutOfBoundsException(describeIndex(index, length));
    }

    static void raiseDivisionByZero() {
        throw new ArithmeticException(new String("/ by zero"));
    }

    static void raiseBadCast(Object object, Class<?> to) {
        throw new ClassCastException(describeCast(object, to));
    }

    private static native String describeIndex(int index, int length);
    private static native String describeCast(Object object, Class<?> to);

    static Object invokeReflectively(int method, Object receiver, Object[] args) throws InvocationTargetException {
        try {
            return call(method, receiver, args);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    static Object constructReflectively(Class<?> type, int constructor, Object[] args) throws InvocationTargetException {
        Object instance = allocate(type);
        invokeReflectively(constructor, instance, args);
        return instance;
    }

    static Object withTraceFormatted(Object holder, StackTraceElement[] trace) {
        java_lang_StackTraceElement$of(trace);
        return holder;
    }

    static Object newFinalizable(Class<?> type) {
        return finalizable(allocatePlain(type));
    }

    static Object finalizable(Object instance) {
        java_lang_ref_Finalizer$register(instance);
        return instance;
    }

    private static native Object allocate(Class<?> type);
    private static native Object allocatePlain(Class<?> type);
    private static native Object call(int method, Object receiver, Object[] args) throws Throwable;
    private static native StackTraceElement[] java_lang_StackTraceElement$of(StackTraceElement[] trace);
    private static native void java_lang_ref_Finalizer$register(Object instance);

    // Shortcuts: see shortcuts.go. Inputs shorter than BULK stay in Java, where the compiler inlines them.

    private static final int BULK = 64;
    /** Below this, the vector code that the compiler makes of the library's loop is faster. */
    private static final int LONG_LOOP = 8192;

    static Object fast$newMatrix(int rows, int columns, Class<?> type) {
        if ((rows | columns) >>> 8 != 0) {
            return newLargeMatrix(rows, columns, type);
        }
        Class<?> row = type.componentType();
        Object[] matrix = (Object[]) newArray(row, rows);
        for (int i = 0; i < rows; i++) {
            matrix[i] = newArray(row.componentType(), columns);
        }
        return matrix;
    }

    static boolean fast$java_lang_StringLatin1$equals(byte[] a, byte[] b) {
        if (a.length != b.length || a.length == 0) {
            return a.length == b.length;
        }
        return a.length <= 8 ? (word(a, 0) ^ word(b, 0)) << -8 * a.length == 0 : fast$mismatch(a, b, a.length) < 0;
    }

    static int fast$java_lang_StringLatin1$compareTo(byte[] a, byte[] b) {
        int i = fast$mismatch(a, b, a.length < b.length ? a.length : b.length);
        return i < 0 ? a.length - b.length : (a[i] & 0xff) - (b[i] & 0xff);
    }

    private static int fast$mismatch(byte[] a, byte[] b, int length) {
        if (length >= 4 * BULK && a[0] == b[0]) {
            return (int) mismatch(a, BYTES, b, BYTES, length);
        }
        for (int at = 0; at < length; at += 8) {
            long different = word(a, at) ^ word(b, at);
            if (different != 0) {
                int i = at + (Long.numberOfTrailingZeros(different) >> 3);
                return i < length ? i : -1;
            }
        }
        return -1;
    }

    static int fast$jdk_internal_util_ArraysSupport$vectorizedMismatch(Object a, long aAt, Object b, long bAt, int length, int shift) {
        if ((long) length << shift < 4 * BULK) {
            return jdk.internal.util.ArraysSupport.vectorizedMismatch(a, aAt, b, bAt, length, shift);
        }
        return (int) (mismatch(a, aAt, b, bAt, (long) length << shift) >> shift);
    }

    static int fast$java_lang_StringLatin1$hashCode(byte[] value) {
        return value.length < 2 * BULK ? StringLatin1.hashCode(value) : hash(value);
    }

    static int fast$java_lang_StringLatin1$indexOfChar(byte[] value, int c, int from, int end) {
        if (c >>> 8 != 0) {
            return -1;
        }
        final long ones = 0x0101010101010101L;
        int near = end - from < 4 * BULK ? end : from + BULK;
        long skipped = (1L << 8 * from) - 1;
        for (int at = from & -8; at < near; at += 8, skipped = 0) {
            long differences = word(value, at) ^ c * ones | skipped, zeroes = differences - ones & ~differences & ones << 7;
            if (zeroes != 0) {
                int i = at + (Long.numberOfTrailingZeros(zeroes) >> 3);
                return i < end ? i : -1;
            }
        }
        return near == end ? -1 : indexOfByte(value, near, end, c);
    }

    static int fast$java_lang_StringLatin1$indexOf(byte[] value, int end, byte[] wanted, int length, int from) {
        if (end - from >= 2 * BULK) {
            return indexOfBytes(value, from, end, wanted, length);
        }
        while ((from = fast$java_lang_StringLatin1$indexOfChar(value, wanted[0] & 0xff, from, end - length + 1)) >= 0) {
            int i = 1;
            while (i < length && value[from + i] == wanted[i]) {
                i++;
            }
            if (i == length) {
                break;
            }
            from++;
        }
        return from;
    }

    static int fast$java_lang_StringLatin1$indexOf$whole(byte[] value, byte[] wanted) {
        return wanted.length == 0 ? 0 : fast$java_lang_StringLatin1$indexOf(value, value.length, wanted, wanted.length, 0);
    }

    static boolean fast$java_lang_StringCoding$hasNegatives(byte[] bytes, int from, int length) {
        return length < BULK || !fast$fits(bytes.length, from, length)
                ? java_lang_StringCoding$hasNegatives(bytes, from, length) : leadingAscii(bytes, from, length) < length;
    }

    static int fast$java_lang_StringCoding$countPositives(byte[] bytes, int from, int length) {
        return length < BULK || !fast$fits(bytes.length, from, length)
                ? java_lang_StringCoding$countPositives(bytes, from, length) : leadingAscii(bytes, from, length);
    }

    static void fast$java_lang_StringLatin1$inflate(byte[] source, int from, char[] target, int to, int length) {
        if (length < LONG_LOOP || target == null || !fast$fits(source.length, from, length) || !fast$fits(target.length, to, length)) {
            StringLatin1.inflate(source, from, target, to, length);
        } else {
            inflate(source, from, target, to, length);
        }
    }

    static int fast$java_lang_StringUTF16$compress(char[] source, int from, byte[] target, int to, int length) {
        boolean done = length >= LONG_LOOP && source != null && fast$fits(source.length, from, length) && fast$fits(target.length, to, length)
                && compress(source, from, target, to, length);
        return done ? length : StringUTF16.compress(source, from, target, to, length);
    }

    static void fast$java_util_Arrays$fill$boolean(boolean[] array, boolean value) {
        if (array == null || array.length < LONG_LOOP) {
            java.util.Arrays.fill(array, value);
        } else {
            fill(array, value ? 1 : 0);
        }
    }

    static void fast$java_util_Arrays$fill$byte(byte[] array, byte value) {
        if (array == null || array.length < LONG_LOOP) {
            java.util.Arrays.fill(array, value);
        } else {
            fill(array, value);
        }
    }

    static void fast$java_util_Arrays$fill$char(char[] array, char value) {
        if (array == null || array.length < LONG_LOOP) {
            java.util.Arrays.fill(array, value);
        } else {
            fill(array, value);
        }
    }

    static void fast$java_util_Arrays$fill$int(int[] array, int value) {
        if (array == null || array.length < LONG_LOOP) {
            java.util.Arrays.fill(array, value);
        } else {
            fill(array, value);
        }
    }

    static void fast$java_util_Arrays$fill$long(long[] array, long value) {
        if (array == null || array.length < LONG_LOOP) {
            java.util.Arrays.fill(array, value);
        } else {
            fill(array, value);
        }
    }

    static void fast$java_util_Arrays$fill$double(double[] array, double value) {
        if (array == null || array.length < LONG_LOOP) {
            java.util.Arrays.fill(array, value);
        } else {
            fill(array, Double.doubleToRawLongBits(value));
        }
    }

    static int[] fast$java_math_BigInteger$implMultiplyToLen(int[] x, int xLength, int[] y, int yLength, int[] product) {
        if (xLength * (long) yLength < 2 * BULK) {
            return java_math_BigInteger$implMultiplyToLen(x, xLength, y, yLength, product);
        }
        return multiply(x, xLength, y, yLength, product == null || product.length < xLength + yLength ? new int[xLength + yLength] : product);
    }

    static int[] fast$java_math_BigInteger$implMontgomeryMultiply(int[] x, int[] y, int[] modulus, int length, long inverse, int[] product) {
        return montgomery(x, y, modulus, length, inverse, product);
    }

    static int[] fast$java_math_BigInteger$implMontgomerySquare(int[] x, int[] modulus, int length, long inverse, int[] product) {
        return montgomery(x, x, modulus, length, inverse, product);
    }

    static int fast$java_util_zip_CRC32C$updateBytes(int crc, byte[] bytes, int from, int end) {
        return end - from < BULK ? java_util_zip_CRC32C$updateBytes(crc, bytes, from, end) : castagnoli(crc, bytes, BYTES + from, end - from);
    }

    static int fast$java_util_zip_CRC32C$updateDirectByteBuffer(int crc, long address, int from, int end) {
        return castagnoli(crc, null, address + from, end - from);
    }

    static void fast$com_sun_crypto_provider_GHASH$processBlocks(byte[] data, int from, int blocks, long[] state, long[] key) {
        galoisHash(data, from, blocks, state, key);
    }

    // Go does as much of these as it can, which is nothing for an algorithm that it does not know.

    static int fast$sun_security_provider_DigestBase$implCompressMultiBlock0(Object self, byte[] in, int from, int last) {
        return sun_security_provider_DigestBase$implCompressMultiBlock0(self, in, digestBlocks(self, in, from, last), last);
    }

    static void fast$sun_security_provider_SHA$implCompress0(Object self, byte[] in, int from) {
        if (digestBlocks(self, in, from, from) == from) {
            sun_security_provider_SHA$implCompress0(self, in, from);
        }
    }

    static void fast$sun_security_provider_SHA2$implCompress0(Object self, byte[] in, int from) {
        if (digestBlocks(self, in, from, from) == from) {
            sun_security_provider_SHA2$implCompress0(self, in, from);
        }
    }

    static int fast$com_sun_crypto_provider_CounterMode$implCrypt(Object self, byte[] in, int from, int length, byte[] out, int to) {
        int done = length < BULK ? 0 : cipherBlocks(self, in, from, length, out, to, true);
        return done + com_sun_crypto_provider_CounterMode$implCrypt(self, in, from + done, length - done, out, to + done);
    }

    static int fast$com_sun_crypto_provider_CipherBlockChaining$implEncrypt(Object self, byte[] in, int from, int length, byte[] out, int to) {
        int done = length < BULK ? 0 : cipherBlocks(self, in, from, length, out, to, true);
        return done + com_sun_crypto_provider_CipherBlockChaining$implEncrypt(self, in, from + done, length - done, out, to + done);
    }

    static int fast$com_sun_crypto_provider_CipherBlockChaining$implDecrypt(Object self, byte[] in, int from, int length, byte[] out, int to) {
        int done = length < BULK ? 0 : cipherBlocks(self, in, from, length, out, to, false);
        return done + com_sun_crypto_provider_CipherBlockChaining$implDecrypt(self, in, from + done, length - done, out, to + done);
    }

    static int fast$com_sun_crypto_provider_ElectronicCodeBook$implECBEncrypt(Object self, byte[] in, int from, int length, byte[] out, int to) {
        int done = length < BULK ? 0 : cipherBlocks(self, in, from, length, out, to, true);
        return done + com_sun_crypto_provider_ElectronicCodeBook$implECBEncrypt(self, in, from + done, length - done, out, to + done);
    }

    static int fast$com_sun_crypto_provider_ElectronicCodeBook$implECBDecrypt(Object self, byte[] in, int from, int length, byte[] out, int to) {
        int done = length < BULK ? 0 : cipherBlocks(self, in, from, length, out, to, false);
        return done + com_sun_crypto_provider_ElectronicCodeBook$implECBDecrypt(self, in, from + done, length - done, out, to + done);
    }

    private static boolean fast$fits(int size, int from, int length) {
        return from >= 0 && from <= size - length;
    }

    /** Where the elements of an array start. */
    private static final long BYTES = 16;

    private static native Object newArray(Class<?> component, int length);
    private static native Object newLargeMatrix(int rows, int columns, Class<?> type);
    private static native long mismatch(Object a, long aAt, Object b, long bAt, long bytes);
    /** The eight bytes at an offset that is a multiple of eight. An array is padded to one, with zeroes. */
    private static native long word(byte[] bytes, int at);
    private static native int hash(byte[] value);
    private static native int indexOfByte(byte[] value, int from, int end, int wanted);
    private static native int indexOfBytes(byte[] value, int from, int end, byte[] wanted, int length);
    private static native int leadingAscii(byte[] bytes, int from, int length);
    private static native void inflate(byte[] source, int from, char[] target, int to, int length);
    private static native boolean compress(char[] source, int from, byte[] target, int to, int length);
    private static native void fill(Object array, long bits);
    private static native int[] multiply(int[] x, int xLength, int[] y, int yLength, int[] product);
    private static native int[] montgomery(int[] x, int[] y, int[] modulus, int length, long inverse, int[] product);
    private static native int castagnoli(int crc, byte[] base, long at, int length);
    private static native void galoisHash(byte[] data, int from, int blocks, long[] state, long[] key);
    private static native int digestBlocks(Object digest, byte[] in, int from, int last);
    private static native int cipherBlocks(Object mode, byte[] in, int from, int length, byte[] out, int to, boolean encrypting);

    private static native int java_util_zip_CRC32C$updateBytes(int crc, byte[] bytes, int from, int end);
    private static native int sun_security_provider_DigestBase$implCompressMultiBlock0(Object self, byte[] in, int from, int last);
    private static native void sun_security_provider_SHA$implCompress0(Object self, byte[] in, int from);
    private static native void sun_security_provider_SHA2$implCompress0(Object self, byte[] in, int from);
    private static native int com_sun_crypto_provider_CounterMode$implCrypt(Object self, byte[] in, int from, int length, byte[] out, int to);
    private static native int com_sun_crypto_provider_CipherBlockChaining$implEncrypt(Object self, byte[] in, int from, int length, byte[] out, int to);
    private static native int com_sun_crypto_provider_CipherBlockChaining$implDecrypt(Object self, byte[] in, int from, int length, byte[] out, int to);
    private static native int com_sun_crypto_provider_ElectronicCodeBook$implECBEncrypt(Object self, byte[] in, int from, int length, byte[] out, int to);
    private static native int com_sun_crypto_provider_ElectronicCodeBook$implECBDecrypt(Object self, byte[] in, int from, int length, byte[] out, int to);
    private static native boolean java_lang_StringCoding$hasNegatives(byte[] bytes, int from, int length);
    private static native int java_lang_StringCoding$countPositives(byte[] bytes, int from, int length);
    private static native int[] java_math_BigInteger$implMultiplyToLen(int[] x, int xLength, int[] y, int yLength, int[] product);
}
