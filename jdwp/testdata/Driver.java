import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/** What the scenarios need of JDI, and how they spell what it tells them. Nothing that it prints varies between runs. */
class Driver {
    interface Action { Object run() throws Exception; }

    static final int PATIENCE = 20_000;
    static final String[] LIBRARY = {"java.*", "jdk.*", "sun.*"};

    final VirtualMachine vm;
    final EventRequestManager requests;
    final List<String> source;
    EventSet stop;
    ThreadReference thread;
    ClassType subject;

    /** The manager is a class with a static virtualMachineManager method: each JDI has its own. */
    Driver(String manager, String port, Path file) throws Exception {
        var connectors = ((VirtualMachineManager) Class.forName(manager).getMethod("virtualMachineManager").invoke(null)).attachingConnectors();
        AttachingConnector connector = connectors.stream().filter(c -> c.name().endsWith("SocketAttach")).findFirst().get();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(port);
        vm = connector.attach(arguments);
        requests = vm.eventRequestManager();
        source = Files.readAllLines(file);
        stop = await();
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter("Subject");
        prepare.enable();
        subject = (ClassType) ((ClassPrepareEvent) next()).referenceType();
        requests.deleteEventRequest(prepare);
    }

    static void say(Object... words) {
        System.out.println(Arrays.stream(words).map(Driver::show).collect(Collectors.joining(" ")));
    }

    /** Says what an action gives, or what it throws. */
    static void attempt(String what, Action action) {
        try {
            say(what, action.run());
        } catch (InvocationException thrown) {
            say(what, "threw", thrown.exception());
        } catch (Exception | LinkageError refused) {
            say(what, "refused with", refused.getClass().getSimpleName(), refused instanceof UnsupportedOperationException ? refused.getMessage() : "");
        }
    }

    static String show(Object it) {
        if (it instanceof StringReference string) return '"' + string.value() + '"';
        if (it instanceof ArrayReference array) return array.type().name() + show(array.getValues());
        if (it instanceof ThreadReference thread) return "thread " + thread.name();
        if (it instanceof ThreadGroupReference group) return "group " + group.name();
        if (it instanceof ClassObjectReference mirror) return "class " + show(mirror.reflectedType());
        if (it instanceof ObjectReference object) return "a " + show(object.referenceType());
        if (it instanceof Type type) return type.name().replaceAll("\\$\\$Lambda.*", "\\$\\$Lambda");
        if (it instanceof Method method) return show(method.declaringType()) + "." + (method.isObsolete() ? "<obsolete>" : method.name());
        if (it instanceof Location at) return show(at.method()) + (at.method().isObsolete() ? "" : ":" + at.lineNumber() + "@" + at.codeIndex());
        if (it instanceof StackFrame frame) return show(frame.location());
        if (it instanceof MonitorInfo info) return show(info.monitor()) + " at depth " + info.stackDepth();
        if (it instanceof Event event) return showEvent(event);
        if (it instanceof Collection<?> all) return all.stream().map(Driver::show).toList().toString();
        return String.valueOf(it);
    }

    /** HotSpot is one instruction late at a contended monitor, and when a step reaches a method through an excluded one. */
    static Object showPlace(LocatableEvent event) {
        boolean enters = event.request() instanceof StepRequest step && step.size() == StepRequest.STEP_LINE && event.location().codeIndex() <= 1;
        return enters || event instanceof MonitorContendedEnterEvent || event instanceof MonitorContendedEnteredEvent ? event.location().method() : event.location();
    }

    static String showEvent(Event event) {
        List<Object> words = new ArrayList<>(List.of(event.getClass().getSimpleName().replace("EventImpl", "")));
        if (event instanceof LocatableEvent e) Collections.addAll(words, e.thread(), showPlace(e));
        if (event instanceof ThreadStartEvent e) words.add(e.thread());
        if (event instanceof ThreadDeathEvent e) words.add(e.thread());
        if (event instanceof ClassPrepareEvent e) words.add(e.referenceType());
        if (event instanceof ExceptionEvent e) Collections.addAll(words, e.exception(), "caught at", e.catchLocation());
        if (event instanceof WatchpointEvent e) Collections.addAll(words, e.field().name(), "of", e.object(), "is", e.valueCurrent());
        if (event instanceof ModificationWatchpointEvent e) Collections.addAll(words, "becomes", e.valueToBe());
        if (event instanceof MethodExitEvent e) Collections.addAll(words, "returns", e.returnValue());
        if (event instanceof MonitorContendedEnterEvent e) words.add(e.monitor());
        if (event instanceof MonitorContendedEnteredEvent e) words.add(e.monitor());
        if (event instanceof MonitorWaitEvent e) Collections.addAll(words, e.monitor(), e.timeout());
        if (event instanceof MonitorWaitedEvent e) Collections.addAll(words, e.monitor(), e.timedout());
        return words.stream().map(Driver::show).collect(Collectors.joining(" "));
    }

    EventSet await() throws Exception {
        return Objects.requireNonNull(vm.eventQueue().remove(PATIENCE), "no event came");
    }

    /** Resumes the program, and returns the first event of its next stop. */
    Event next() throws Exception {
        stop.resume();
        stop = await();
        Event first = stop.iterator().next();
        if (first instanceof LocatableEvent located) thread = located.thread();
        return first;
    }

    Location line(ReferenceType type, String name) throws Exception {
        int index = IntStream.range(0, source.size()).filter(i -> source.get(i).endsWith("// @" + name)).findFirst().getAsInt();
        return type.locationsOfLine(index + 1).get(0);
    }

    BreakpointRequest breakAt(String name) throws Exception {
        return enable(requests.createBreakpointRequest(line(subject, name)));
    }

    <R extends EventRequest> R enable(R request) {
        request.enable();
        return request;
    }

    /** Runs to a named line, saying what stops the program on the way. */
    void runTo(String name) throws Exception {
        BreakpointRequest goal = breakAt(name);
        do {
            next();
            say(stop);
        } while (stop.stream().noneMatch(event -> goal.equals(event.request())));
        requests.deleteEventRequest(goal);
    }

    void delete(EventRequest... ended) {
        for (EventRequest request : ended) requests.deleteEventRequest(request);
    }

    StepRequest stepRequest(int size, int depth) {
        StepRequest request = requests.createStepRequest(thread, size, depth);
        for (String pattern : LIBRARY) request.addClassExclusionFilter(pattern);
        return request;
    }

    void step(int size, int depth) throws Exception {
        StepRequest request = stepRequest(size, depth);
        request.addCountFilter(1);
        request.enable();
        next();
        say(stop);
        delete(request);
    }

    ClassType type(String name) {
        return (ClassType) vm.classesByName(name).get(0);
    }

    static Method method(ReferenceType type, String name) {
        return type.methodsByName(name).stream().filter(m -> m.declaringType().equals(type)).findFirst().get();
    }

    @SuppressWarnings("unchecked")
    <V extends Value> V local(String name) throws Exception {
        return (V) thread.frame(0).getValue(thread.frame(0).visibleVariableByName(name));
    }

    void set(int depth, String name, Value value) throws Exception {
        thread.frame(depth).setValue(thread.frame(depth).visibleVariableByName(name), value);
    }

    static void locals(StackFrame frame) throws Exception {
        for (LocalVariable variable : frame.visibleVariables().stream().sorted(Comparator.comparing(LocalVariable::name)).toList()) {
            say(" ", variable.name(), variable.signature(), variable.genericSignature(), variable.isArgument(), frame.getValue(variable));
        }
    }

    /** The program's own frames: the library's differ with the machine. */
    static List<StackFrame> stack(ThreadReference thread) throws Exception {
        return thread.frames().stream().filter(f -> !f.location().declaringType().name().matches("(java|jdk|sun)\\..*")).toList();
    }

    static List<String> sorted(Collection<?> all) {
        return all.stream().map(Driver::show).sorted().toList();
    }
}
