import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.*;

/** Debugs Debuggee through JDI. It prints the port that it listens on and, if it times the job itself, the seconds. */
public class Client {
    static VirtualMachine vm;
    static EventRequestManager requests;
    static EventSet stop;
    static ReferenceType debuggee;

    public static void main(String[] args) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().get(0);
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("localAddress").setValue("127.0.0.1");
        System.out.println(connector.startListening(arguments).replaceAll(".*:", ""));
        if (args[0].equals("launch")) {
            for (int i = Integer.parseInt(args[1]); i > 0; i--) {
                start(connector.accept(arguments));
                runTo("main");
                System.out.println(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
                finish();
            }
            return;
        }
        start(connector.accept(arguments));
        switch (args[0]) {
            case "line steps" -> time(Client::lineSteps, "loop");
            case "conditions" -> time(Client::conditions, "loop");
            case "round trips" -> time(Client::roundTrips, "loop");
            case "instances" -> time(Client::instances, "filled");
            default -> watch(args[0], runTo("timed"));
        }
        finish();
    }

    static void start(VirtualMachine connected) throws Exception {
        vm = connected;
        requests = vm.eventRequestManager();
        stop = vm.eventQueue().remove();
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter("Debuggee");
        prepare.enable();
        debuggee = ((ClassPrepareEvent) next()).referenceType();
    }

    static void finish() throws Exception {
        while (!(next() instanceof VMDeathEvent)) {}
    }

    static Event next() throws Exception {
        stop.resume();
        stop = vm.eventQueue().remove();
        return stop.iterator().next();
    }

    static Location line(String method, int index) throws Exception {
        return debuggee.methodsByName(method).get(0).allLineLocations().get(index);
    }

    static ThreadReference runTo(String method) throws Exception {
        BreakpointRequest request = requests.createBreakpointRequest(line(method, 0));
        request.enable();
        ThreadReference thread = ((BreakpointEvent) next()).thread();
        requests.deleteEventRequest(request);
        return thread;
    }

    static StepRequest stepOver(ThreadReference thread) {
        StepRequest step = requests.createStepRequest(thread, StepRequest.STEP_LINE, StepRequest.STEP_OVER);
        step.addCountFilter(1);
        step.enable();
        return step;
    }

    static void watch(String how, ThreadReference thread) throws Exception {
        ReferenceType cold = vm.classesByName("Debuggee$Cold").get(0);
        switch (how) {
            case "attached" -> {}
            case "exception" -> requests.createExceptionRequest(vm.classesByName("Debuggee$Unthrown").get(0), true, true).enable();
            case "method entry" -> {
                MethodEntryRequest entry = requests.createMethodEntryRequest();
                entry.addClassFilter(cold.name());
                entry.enable();
            }
            case "watchpoint" -> requests.createModificationWatchpointRequest(cold.fieldByName("field")).enable();
            case "idle breakpoint" -> requests.createBreakpointRequest(line("score", 5)).enable();
            case "step over" -> {
                StepRequest step = stepOver(thread);
                next();
                requests.deleteEventRequest(step);
            }
            default -> throw new IllegalArgumentException(how);
        }
    }

    interface Job { void run(ThreadReference thread) throws Exception; }

    static void time(Job job, String method) throws Exception {
        ThreadReference thread = runTo(method);
        long start = System.nanoTime();
        job.run(thread);
        System.out.println((System.nanoTime() - start) / 1e9);
    }

    /** Steps as an IDE does, reading the frames and the locals each time. */
    static void lineSteps(ThreadReference thread) throws Exception {
        for (int i = 0; i < 3000; i++) {
            StepRequest step = stepOver(thread);
            next();
            requests.deleteEventRequest(step);
            StackFrame frame = thread.frames().get(0);
            frame.getValues(frame.visibleVariables());
        }
    }

    static void conditions(ThreadReference thread) throws Exception {
        BreakpointRequest request = requests.createBreakpointRequest(line("loop", 2));
        request.enable();
        for (int i = 0; i < 9999; ) {
            next();
            StackFrame frame = thread.frame(0);
            i = ((IntegerValue) frame.getValue(frame.visibleVariableByName("i"))).value();
        }
    }

    static void roundTrips(ThreadReference thread) {
        for (int i = 0; i < 30_000; i++) {
            thread.suspendCount();
        }
    }

    static void instances(ThreadReference thread) {
        ReferenceType rare = vm.classesByName("Debuggee$Rare").get(0);
        for (int i = 0; i < 10; i++) {
            if (rare.instances(0).size() != 1000) throw new IllegalStateException("wrong count");
        }
    }
}
