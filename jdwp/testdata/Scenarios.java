import static com.sun.jdi.request.StepRequest.*;

import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;

/** Debugs Subject through JDI and prints a transcript. Arguments: JDI's bootstrap class, the port, Subject.java, and a folder of swaps. */
public class Scenarios extends Driver {
    static final int HOTSPOT_GENERIC_BIT = 0x800; // an internal flag that HotSpot 17 lets out
    static final int SUPER_BIT = 0x20; // which HotSpot 25 gives to interfaces too

    final Path swaps;

    Scenarios(String[] args) throws Exception {
        super(args[0], args[1], Path.of(args[2]));
        swaps = Path.of(args[3]);
    }

    public static void main(String[] args) throws Exception {
        Scenarios scenarios = new Scenarios(args);
        for (String name : "values types steps exceptions watches natives shortcuts calls rewinds hot monitors threads objects swaps virtual end".split(" ")) {
            say("==", name);
            Scenarios.class.getDeclaredMethod(name).invoke(scenarios);
        }
        System.exit(0);
    }

    void values() throws Exception {
        runTo("values");
        say(thread.frames(), thread.frame(0).thisObject(), thread.suspendCount(), thread.status(), thread.isAtBreakpoint());
        locals(thread.frame(0));
        Value[] values = {vm.mirrorOf(false), vm.mirrorOf((byte) -128), vm.mirrorOf('\uffff'), vm.mirrorOf((short) -1), vm.mirrorOf(-5),
            vm.mirrorOf(Long.MIN_VALUE), vm.mirrorOf(-2.5f), vm.mirrorOf(1e300), vm.mirrorOf("new")};
        for (int i = 0; i < values.length; i++) set(0, "z b c s i j f d text".split(" ")[i], values[i]);
        ArrayReference numbers = local("numbers"), grid = local("grid");
        numbers.setValue(1, vm.mirrorOf(20));
        ((ArrayReference) grid.getValue(0)).setValue(0, ((ArrayType) numbers.type()).newInstance(0).referenceType().classObject());
        ObjectReference box = local("box");
        box.setValue(box.referenceType().fieldByName("width"), vm.mirrorOf(30));
        type("Subject$Box").setValue(box.referenceType().fieldByName("made"), vm.mirrorOf(77L));
        attempt("a string as a box", () -> { set(0, "box", vm.mirrorOf("no")); return "stored"; });
        attempt("past the end", () -> numbers.getValue(3));
        say(vm.mirrorOf("nul \0 and \u00e9\u20ac").value().chars().boxed().toList());
        locals(thread.frame(0));
    }

    void types() throws Exception {
        for (String name : List.of("Subject$Box", "Subject$Crate", "Subject$Shape", "Subject$Colour", "Subject$Point")) {
            ReferenceType type = vm.classesByName(name).get(0);
            say(type, type.signature(), type.genericSignature(), type.modifiers() & ~SUPER_BIT, type.sourceName(), type.majorVersion(),
                type.isPrepared(), type.isInitialized(), type.failedToInitialize(), type.classLoader(), type.constantPoolCount() > 0);
            if (type instanceof ClassType c) say("  extends", c.superclass(), "implements", c.interfaces());
            for (Field field : type.fields()) {
                say(" ", field.name(), field.signature(), field.genericSignature(), field.modifiers() & ~HOTSPOT_GENERIC_BIT, field.isSynthetic(), field.isStatic() ? type.getValue(field) : "");
            }
            for (Method method : type.methods()) {
                say(" ", method, method.signature(), method.modifiers(), method.isSynthetic());
                if (!method.isAbstract()) say("   ", method.allLineLocations(), method.bytecodes().length, method.arguments().size());
            }
            attempt("  source map", type::sourceDebugExtension);
        }
        say(sorted(subject.nestedTypes()), vm.classesByName("int[]"), vm.classesByName("Missing"), vm.topLevelThreadGroups());
        say(subject.classLoader().definedClasses().contains(subject), subject.classLoader().visibleClasses().contains(type("java.lang.Object")));
        attempt("modules", () -> List.of(type("java.lang.String").module().name(), vm.allModules().contains(subject.module()), subject.module().classLoader()));
        say(vm.canPopFrames(), vm.canRedefineClasses(), vm.canForceEarlyReturn(), vm.canGetInstanceInfo(), vm.canGetMonitorFrameInfo(), vm.canGetBytecodes(),
            vm.canRequestMonitorEvents(), vm.canWatchFieldAccess(), vm.canUseInstanceFilters(), vm.canGetConstantPool(), vm.canGetMethodReturnValues());
    }

    void steps() throws Exception {
        runTo("steps");
        for (int depth : new int[] {STEP_OVER, STEP_INTO, STEP_INTO, STEP_OUT, STEP_OVER}) step(STEP_MIN, depth);
        StepRequest repeating = enable(stepRequest(STEP_LINE, STEP_INTO));
        runTo("crate");
        delete(repeating);
        BreakpointRequest inCallee = enable(requests.createBreakpointRequest(line(type("Subject$Box"), "area")));
        StepRequest over = enable(stepRequest(STEP_LINE, STEP_OVER));
        say(next(), next());
        delete(over, inCallee);
        MethodEntryRequest entry = requests.createMethodEntryRequest();
        MethodExitRequest exit = requests.createMethodExitRequest();
        entry.addClassFilter("Subject");
        entry.enable();
        BreakpointRequest together = breakAt("twice");
        step(STEP_LINE, STEP_INTO);
        BreakpointRequest onReturn = enable(requests.createBreakpointRequest(method(subject, "twice").locationOfCodeIndex(3)));
        say(next());
        exit.addThreadFilter(thread);
        exit.enable();
        say(next());
        delete(entry, exit, together, onReturn);
        step(STEP_LINE, STEP_OUT);
        step(STEP_LINE, STEP_OVER);
    }

    void exceptions() throws Exception {
        runTo("exceptions");
        ExceptionRequest all = requests.createExceptionRequest(null, true, true);
        all.addClassFilter("Subject*");
        all.enable();
        ExceptionRequest uncaught = enable(requests.createExceptionRequest(type("java.lang.RuntimeException"), false, true));
        runTo("thrown");
        delete(all, uncaught);
    }

    void watches() throws Exception {
        runTo("watches");
        ClassType box = type("Subject$Box");
        List<EventRequest> watches = new ArrayList<>();
        for (String name : List.of("weight", "inner", "made")) {
            watches.add(enable(requests.createAccessWatchpointRequest(box.fieldByName(name))));
            watches.add(enable(requests.createModificationWatchpointRequest(box.fieldByName(name))));
        }
        AccessWatchpointRequest ofOne = requests.createAccessWatchpointRequest(box.fieldByName("width"));
        ofOne.addInstanceFilter(local("other"));
        ofOne.addCountFilter(2);
        MethodEntryRequest entry = requests.createMethodEntryRequest();
        entry.addClassFilter("*ubject");
        MethodExitRequest exit = requests.createMethodExitRequest();
        exit.addClassFilter(box);
        Collections.addAll(watches, enable(ofOne), enable(entry), enable(exit));
        runTo("watched");
        requests.deleteEventRequests(watches);
    }

    void natives() throws Exception {
        runTo("natives");
        List<EventRequest> made = new ArrayList<>();
        for (String name : List.of("java.lang.reflect.Array", "java.lang.Float", "java.lang.Runtime")) {
            MethodEntryRequest entry = requests.createMethodEntryRequest();
            MethodExitRequest exit = requests.createMethodExitRequest();
            entry.addClassFilter(name);
            exit.addClassFilter(name);
            entry.addThreadFilter(thread);
            exit.addThreadFilter(thread);
            Collections.addAll(made, enable(entry), enable(exit));
        }
        say(next(), thread.frames(0, 2));
        say(next(), thread.frames(0, 2));
        runTo("native");
        requests.deleteEventRequests(made);
    }

    /** jdbg has its own version of Arrays.fill, which must not hide the library's. */
    void shortcuts() throws Exception {
        runTo("shortcuts");
        StepRequest into = enable(requests.createStepRequest(thread, STEP_LINE, STEP_INTO));
        say(next());
        delete(into);
        Method fill = thread.frame(0).location().method();
        BreakpointRequest inside = enable(requests.createBreakpointRequest(fill.location()));
        say(next(), thread.frame(0).getArgumentValues().get(1));
        delete(inside);
        MethodExitRequest exit = requests.createMethodExitRequest();
        exit.addClassFilter("java.util.Arrays");
        exit.addThreadFilter(thread);
        exit.enable();
        runTo("filled");
        delete(exit);
    }

    void calls() throws Exception {
        runTo("calls");
        ObjectReference box = local("box");
        ClassType boxType = type("Subject$Box");
        InterfaceType shape = boxType.interfaces().get(0);
        StackFrame before = thread.frame(0);
        int alone = ObjectReference.INVOKE_SINGLE_THREADED;
        attempt("virtual", () -> box.invokeMethod(thread, method(boxType, "area"), List.of(), 0));
        attempt("old frame", before::thisObject);
        attempt("not virtual", () -> box.invokeMethod(thread, method(boxType, "area"), List.of(), alone | ObjectReference.INVOKE_NONVIRTUAL));
        attempt("default", () -> box.invokeMethod(thread, method(shape, "describe"), List.of(), alone));
        attempt("interface", () -> shape.invokeMethod(thread, method(shape, "unit"), List.of(), alone));
        attempt("native", () -> box.invokeMethod(thread, method(type("java.lang.Object"), "getClass"), List.of(), alone));
        attempt("throwing", () -> subject.invokeMethod(thread, method(subject, "fail"), List.of(vm.mirrorOf("called")), alone));
        ArrayReference rest = ((ArrayType) vm.classesByName("int[]").get(0)).newInstance(2);
        List<Value> mixed = List.of(vm.mirrorOf((byte) -1), vm.mirrorOf(1L << 33), vm.mirrorOf(2.5), vm.mirrorOf("four"), rest);
        attempt("mixed", () -> subject.invokeMethod(thread, method(subject, "mix"), mixed, alone));
        attempt("new", () -> boxType.newInstance(thread, method(boxType, "<init>"), List.of(vm.mirrorOf(8)), alone).getValue(boxType.fieldByName("width")));

        BreakpointRequest inside = breakAt("twice");
        Thread caller = new Thread(() -> attempt("interrupted", () -> subject.invokeMethod(thread, method(subject, "twice"), List.of(vm.mirrorOf(4)), 0)));
        caller.start();
        EventSet during = await();
        say(during, thread.frames(), thread.suspendCount());
        delete(inside);
        during.resume();
        caller.join();
        say(thread.frames(), thread.suspendCount());
    }

    void rewinds() throws Exception {
        runTo("bottom");
        say(thread.frames(), thread.ownedMonitorsAndFrames());
        set(2, "n", vm.mirrorOf(4));
        thread.popFrames(thread.frame(2));
        say(thread.frames(), thread.ownedMonitorsAndFrames());
        runTo("bottom");
        say(thread.frameCount());
        MethodExitRequest exit = requests.createMethodExitRequest();
        exit.addClassFilter(subject);
        exit.addCountFilter(1);
        exit.enable();
        thread.forceEarlyReturn(vm.mirrorOf(-1000));
        say(thread.frame(0));
        say(next());
        delete(exit);
    }

    void hot() throws Exception {
        runTo("rarely");
        locals(thread.frame(1));
        set(1, "total", vm.mirrorOf(0L));
        set(1, "half", vm.mirrorOf(-1e6));
        ObjectReference box = (ObjectReference) thread.frame(1).getValue(thread.frame(1).visibleVariableByName("box"));
        box.setValue(box.referenceType().fieldByName("width"), vm.mirrorOf(2));
        BreakpointRequest inlined = requests.createBreakpointRequest(line(box.referenceType(), "area"));
        inlined.addCountFilter(1000);
        inlined.enable();
        say(next(), thread.frames(), thread.frame(0).thisObject());
        delete(inlined);
        step(STEP_LINE, STEP_OUT);
        locals(thread.frame(0));
    }

    void monitors() throws Exception {
        runTo("monitors");
        ObjectReference lock = local("lock");
        MonitorWaitRequest wait = requests.createMonitorWaitRequest();
        MonitorWaitedRequest waited = requests.createMonitorWaitedRequest();
        MonitorContendedEnterRequest enter = requests.createMonitorContendedEnterRequest();
        MonitorContendedEnteredRequest entered = requests.createMonitorContendedEnteredRequest();
        wait.addThreadFilter(thread);
        waited.addThreadFilter(thread);
        enter.addClassFilter("Subject");
        entered.addClassFilter("Subject");
        ThreadReference rival = local("rival");
        boolean eclipse = vm.getClass().getName().startsWith("org.eclipse"); // which cannot read the events of a wait
        for (EventRequest request : eclipse ? List.of(enter) : List.of(wait, waited, enter)) {
            request.enable();
            say(next());
            delete(request);
        }
        subject.setValue(subject.fieldByName("go"), vm.mirrorOf(true));
        runTo("blocked");
        say(lock.owningThread(), lock.entryCount(), lock.waitingThreads(), thread.ownedMonitors(), rival.status(), rival.currentContendedMonitor());
        entered.enable();
        say(next(), thread.ownedMonitors());
        delete(entered);
        runTo("unlocked");
    }

    void threads() throws Exception {
        runTo("unstarted");
        ThreadReference sleeper = local("sleeper"), victim = local("victim");
        ThreadGroupReference group = local("group");
        ObjectReference exception = local("stop");
        say(sleeper.status(), sleeper.threadGroup(), group.parent(), group.threads(), group.parent().threadGroups());
        ThreadStartRequest start = requests.createThreadStartRequest();
        start.addThreadFilter(victim);
        start.enable();
        runTo("threads");
        say(sleeper.status(), sorted(group.threads()), stack(sleeper), vm.allThreads().contains(sleeper));
        sleeper.suspend();
        say(sleeper.suspendCount(), sleeper.isSuspended());
        sleeper.resume();
        sleeper.interrupt();
        ThreadDeathRequest death = requests.createThreadDeathRequest();
        death.addThreadFilter(sleeper);
        death.enable();
        runTo("interrupted");
        victim.stop(exception);
        runTo("ended");
        say(victim.status(), victim.name(), victim.threadGroup(), vm.allThreads().contains(victim));
        delete(start, death);
    }

    void objects() throws Exception {
        runTo("objects");
        ObjectReference point = local("point");
        ArrayReference holder = local("holder");
        ObjectReference doomed = (ObjectReference) holder.getValue(1), pinned = (ObjectReference) holder.getValue(2);
        say(point.referenceType().instances(0).contains(doomed), point.referenceType().instances(2).size(), vm.instanceCounts(List.of(subject))[0]);
        say(sorted(point.referringObjects(0)));
        pinned.disableCollection();
        runTo("collected");
        say(doomed.isCollected(), pinned.isCollected(), pinned.getValue(pinned.referenceType().fieldByName("x")));
        attempt("collected", () -> doomed.getValue(point.referenceType().fieldByName("x")));
        pinned.enableCollection();
    }

    Object swap(String folder, String name) throws Exception {
        vm.redefineClasses(Map.of(type("Swapped"), Files.readAllBytes(swaps.resolve(folder).resolve(name + ".class"))));
        return "swapped";
    }

    void swaps() throws Exception {
        runTo("pause");
        for (String refused : List.of("field", "super", "modifier", "truncated", "unverifiable")) attempt(refused, () -> swap(refused, "Swapped"));
        attempt("renamed", () -> swap("bodies", "Other"));
        attempt("bodies", () -> swap("bodies", "Swapped"));
        say(thread.frames());
        BreakpointRequest fresh = enable(requests.createBreakpointRequest(method(type("Swapped"), "inner").location()));
        say(next());
        delete(fresh);
    }

    void virtual() throws Exception {
        if (vm.version().startsWith("17")) return;
        BreakpointRequest parked = breakAt("parked"), started = breakAt("virtual");
        say(next(), thread.threadGroup(), stack(thread), vm.allThreads().contains(thread));
        ThreadReference virtual = thread;
        attempt("call", () -> subject.invokeMethod(thread, method(subject, "twice"), List.of(vm.mirrorOf(4)), ObjectReference.INVOKE_SINGLE_THREADED));
        set(0, "local", vm.mirrorOf(99));
        StepRequest over = enable(stepRequest(STEP_LINE, STEP_OVER));
        say(next(), virtual.status(), virtual.isSuspended(), stack(virtual));
        locals(stack(virtual).get(0));
        say(next());
        say(next(), thread.equals(virtual));
        delete(parked, started, over);
    }

    void end() throws Exception {
        enable(requests.createVMDeathRequest());
        next();
        say(stop, stop.suspendPolicy());
        try {
            stop.resume();
        } catch (VMDisconnectedException overtaken) {
            // On either machine, the end of the connection can reach the caller before the reply does.
        }
    }
}
