package java.lang;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.security.ProtectionDomain;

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
            // Reflection waits for this to announce that method handles are ready.
            ensureInitialized(bootClass("java/lang/invoke/MethodHandleNatives"));
            if (java_lang_System$initPhase2(false, false) != 0) {
                halt(1);
            }
            java_lang_System$initPhase3();
            Thread dispatcher = new Thread(system, "Signal Dispatcher");
            dispatcher.setDaemon(true);
            dispatcher.setPriority(Thread.MAX_PRIORITY - 1);
            if (!groupsFindTheirThreads()) {
                system.add(dispatcher);
            }
            startSignalDispatcher(dispatcher);
            return group;
        } catch (Throwable failure) {
            bootFailed(failure);
            return null;
        }
    }

    private static void launch() throws Throwable {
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

    // The operating system.

    static void runSignalDispatcher() {
        milestone(THREAD_STARTED);
        while (true) {
            int signal = awaitSignal();
            try {
                jdk_internal_misc_Signal$dispatch(signal);
            } catch (Throwable failure) {
                // There was no room for the handler's thread; there may be for the next signal's.
            }
        }
    }

    static boolean allowsIPv6() {
        return !Boolean.getBoolean("java.net.preferIPv4Stack");
    }

    private static native void startSignalDispatcher(Thread thread);
    private static native int awaitSignal();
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

    static void raise(Class<?> type, int constructor, Object[] args, Throwable cause) throws Throwable {
        Throwable raised = (Throwable) construct(type, constructor, args);
        throw cause == null ? raised : raised.initCause(cause);
    }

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
    private static native void java_lang_ref_Finalizer$register(Object instance);
}
