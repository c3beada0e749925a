import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;

/** Checks "i == never" at a line of Debuggee on HotSpot, as an IDE does: stop, read, resume. Arguments: class path, line. */
public class JdiClient {
    public static void main(String[] args) throws Exception {
        LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
        var arguments = connector.defaultArguments();
        arguments.get("options").setValue("-cp \"" + args[0] + "\"");
        arguments.get("main").setValue("Debuggee");
        VirtualMachine vm = connector.launch(arguments);
        ClassPrepareRequest prepare = vm.eventRequestManager().createClassPrepareRequest();
        prepare.addClassFilter("Debuggee");
        prepare.enable();
        while (true) {
            EventSet events = vm.eventQueue().remove();
            for (Event event : events) {
                if (event instanceof ClassPrepareEvent prepared) {
                    Location line = prepared.referenceType().locationsOfLine(Integer.parseInt(args[1])).get(0);
                    BreakpointRequest breakpoint = vm.eventRequestManager().createBreakpointRequest(line);
                    breakpoint.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
                    breakpoint.enable();
                } else if (event instanceof BreakpointEvent hit) {
                    StackFrame frame = hit.thread().frame(0);
                    if (frame.getValues(java.util.List.of(frame.visibleVariableByName("i"), frame.visibleVariableByName("never")))
                            .values().stream().distinct().count() == 1) {
                        throw new AssertionError("the condition is true");
                    }
                } else if (event instanceof VMDisconnectEvent) {
                    vm.process().getInputStream().transferTo(System.out);
                    return;
                }
            }
            events.resume();
        }
    }
}
