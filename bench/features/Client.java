import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Does each verb on standard input through JDI, as an IDE would, and answers in a line. Its first line is the port that it listens on. */
public class Client {
    static VirtualMachine vm;
    static EventRequestManager requests;
    static ThreadReference thread;

    public static void main(String[] args) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().get(0);
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("localAddress").setValue("127.0.0.1");
        System.out.println(connector.startListening(arguments).replaceAll(".*:", ""));
        vm = connector.accept(arguments);
        requests = vm.eventRequestManager();
        vm.eventQueue().remove();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null; ) {
            String[] words = line.split(" ");
            System.out.println(answer(words[0], words[Math.min(1, words.length - 1)], words[words.length - 1]));
        }
    }

    static Object answer(String verb, String subject, String last) throws Exception {
        switch (verb) {
            case "start":
                ClassPrepareRequest prepare = requests.createClassPrepareRequest();
                prepare.addClassFilter("Shop");
                runUntil(prepare);
                requests.createExceptionRequest(null, false, true).enable();
                return answer("until", subject, last);
            case "until":
                BreakpointRequest request = breakpoint(subject);
                request.enable();
                do {
                    resume(request);
                } while (!last.equals(subject) && ((IntegerValue) local("left")).value() != 0);
                requests.deleteEventRequest(request);
                return thread.frame(0).location().method();
            case "break":
                BreakpointRequest idle = breakpoint(subject);
                idle.enable();
                requests.deleteEventRequest(idle);
                return idle;
            case "step":
                runUntil(requests.createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER));
                return thread.frames(0, 20).get(0).location().method() + " " + answer("locals", "", "");
            case "stack":
                return thread.frames().stream().map(frame -> frame.location().method().name() + frame.location().lineNumber()).toList();
            case "threads":
                return vm.allThreads().stream().map(t -> t.name() + t.status()).toList();
            case "locals":
                return thread.frame(0).getValues(thread.frame(0).visibleVariables());
            case "elements":
                ArrayReference array = (ArrayReference) local(subject);
                return array.getValues(array.length() - 50, 50).stream().map(e -> field((ObjectReference) e, "customer")).toList();
            case "call":
                return ((ClassType) type("Shop")).invokeMethod(thread, method(subject), List.of(), ClassType.INVOKE_SINGLE_THREADED);
            case "watch":
                WatchpointRequest watch = requests.createModificationWatchpointRequest(type("Shop$Order").fieldByName("total"));
                watch.addInstanceFilter(lastOrder());
                runUntil(watch);
                return thread.frame(0).location().method();
            case "instances":
                return vm.instanceCounts(List.of(type("Shop$Order")))[0] + " " + type("Shop$Order").instances(50);
            case "retainers":
                return lastOrder().referringObjects(0);
            case "classes":
                return vm.allClasses().stream().map(c -> c.name() + " " + c.classLoader()).toList();
            case "disassemble":
                return method(subject) + " " + method(subject).bytecodes().length + " " + method(subject).allLineLocations().size();
            case "swap":
                vm.redefineClasses(Map.of(type("Rules"), Files.readAllBytes(Path.of(subject))));
                return "Rules";
            default:
                throw new IllegalArgumentException(verb);
        }
    }

    static ReferenceType type(String name) { return vm.classesByName(name).get(0); }

    static Method method(String name) { return type(name.split("\\.")[0]).methodsByName(name.split("\\.")[1]).get(0); }

    static BreakpointRequest breakpoint(String method) { return requests.createBreakpointRequest(method(method).location()); }

    static Value field(ObjectReference object, String name) { return object.getValue(object.referenceType().fieldByName(name)); }

    static ObjectReference lastOrder() { return (ObjectReference) type("Shop").getValue(type("Shop").fieldByName("last")); }

    static Value local(String name) throws Exception { return thread.frame(0).getValue(thread.frame(0).visibleVariableByName(name)); }

    static void runUntil(EventRequest request) throws Exception {
        request.enable();
        resume(request);
        requests.deleteEventRequest(request);
    }

    static void resume(EventRequest awaited) throws Exception {
        Event event;
        do {
            vm.resume();
            event = vm.eventQueue().remove().iterator().next();
        } while (event.request() != awaited);
        if (event instanceof LocatableEvent located) {
            thread = located.thread();
        }
    }
}
