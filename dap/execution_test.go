package dap

import (
	"strings"
	"testing"

	protocol "github.com/google/go-dap"
)

func TestStepsByLineAndShowsWhatWasReturned(t *testing.T) {
	e := stoppedAt(t, "Till", "due")
	e.move("stepIn")
	e.expectStop("step", "Till", "multiply")
	e.move("next")
	e.expectStop("step", "Till", "return")
	e.call("restartFrame", args{"frameId": e.frames[0].Id}, nil)
	e.expectStop("restart", "Till", "multiply")
	e.refused("restartFrame", args{"frameId": e.frames[1].Id}, "no caller")
	e.move("stepOut")
	e.expectStop("step", "Till", "due")
	e.equal(e.local("total() returned").Value, "60")
	e.move("next")
	e.expectStop("step", "Till", "print")
	e.move("stepIn") // and not into the JDK
	e.awaitStop("step")
	e.equal(e.frames[0].Name, "Till.main")
	e.equal(e.output("stdout"), "due 62\n")
}

func TestStepsIntoTheChosenCall(t *testing.T) {
	e := stoppedAt(t, "Till", "due")
	var body protocol.StepInTargetsResponseBody
	e.call("stepInTargets", args{"frameId": e.frames[0].Id}, &body)
	if len(body.Targets) != 2 {
		t.Fatalf("the targets are %v", body.Targets)
	}
	e.contains(body.Targets[1].Label, "tip")
	e.call("stepIn", args{"threadId": e.thread, "targetId": body.Targets[1].Id}, nil)
	e.expectStop("step", "Till", "tip")
}

func TestInstructionsCanBeListedStoppedAtAndStepped(t *testing.T) {
	e := stoppedAt(t, "Till", "multiply")
	start := e.frames[0].InstructionPointerReference
	var body protocol.DisassembleResponseBody
	e.call("disassemble", args{"memoryReference": start, "instructionOffset": -2, "instructionCount": 9}, &body)
	var texts []string
	for _, in := range body.Instructions {
		texts = append(texts, in.Instruction)
	}
	e.equal(strings.Join(texts, "|"), "||0: iload_0 price|1: iload_1 cups|2: imul|3: istore_2 total|4: iload_2 total|5: ireturn|")
	e.equal([]string{body.Instructions[0].Address, body.Instructions[2].Address}, "[-1 "+start+"]")
	e.equal(body.Instructions[6].Line == e.line("Till", "return"), "true")
	e.refused("disassemble", args{"memoryReference": "0x10", "instructionCount": 1}, `"0x10"`)
	e.refused("disassemble", args{"memoryReference": start, "instructionCount": 1 << 30}, "instructionCount")

	set := e.setBreakpoints("setInstructionBreakpoints", args{}, args{"instructionReference": start, "offset": 2}, args{"instructionReference": start, "offset": 99})
	e.equal([]bool{set[0].Verified, set[1].Verified}, "[true false]")
	e.move("continue")
	e.expectStop("instruction breakpoint", "Till", "multiply")
	e.equal(e.frames[0].InstructionPointerReference, body.Instructions[4].Address)
	e.equal(e.variables(e.scope("Operand Stack")), "$op0=3; $op1=20")
	e.call("setVariable", args{"variablesReference": e.scope("Operand Stack"), "name": "$op0", "value": "5"}, nil)
	e.call("next", args{"threadId": e.thread, "granularity": "instruction"}, nil)
	e.awaitStop("step")
	e.equal(e.variables(e.scope("Operand Stack")), "$op0=100")

	e.call("restart", args{"arguments": shopConfig(t, "Till", nil)}, nil)
	e.awaitStop("instruction breakpoint")
	e.equal(e.frames[0].InstructionPointerReference, body.Instructions[4].Address)
}

func TestPauseStopsEveryThread(t *testing.T) {
	e := launchShop(t, "Server", nil)
	e.call("configurationDone", nil, nil)
	e.event("output", nil)
	var body protocol.ThreadsResponseBody
	e.call("threads", nil, &body)
	e.equal(body.Threads[0].Name, "main")
	e.thread = body.Threads[0].Id
	e.refused("stackTrace", args{"threadId": e.thread}, "running")
	e.refused("next", args{"threadId": e.thread}, "running")
	e.move("pause")
	e.awaitStop("pause")
	e.equal(e.frames[len(e.frames)-1].Name, "Server.main")
	for _, thread := range body.Threads {
		e.call("stackTrace", args{"threadId": thread.Id}, nil)
	}
}

func TestStacksAndArraysArePaged(t *testing.T) {
	e := stoppedAt(t, "Crowd", "filled", "200")
	var stack protocol.StackTraceResponseBody
	e.call("stackTrace", args{"threadId": e.thread, "startFrame": 199, "levels": 20}, &stack)
	e.equal([]any{stack.TotalFrames, len(stack.StackFrames), stack.StackFrames[1].Name}, "[201 2 Crowd.main]")
	var started protocol.ThreadEventBody
	e.event("thread", &started)
	e.equal(started.Reason, "started")

	big := e.local("big")
	e.equal(big.IndexedVariables, "1000000")
	e.equal(e.variables(big.VariablesReference, args{"filter": "indexed", "start": 999_998, "count": 100}), "[999998]=999998; [999999]=999999")
	e.equal(e.variables(big.VariablesReference, args{"filter": "named"}), "")
	// An editor that asks for everything gets ranges to open.
	last := e.child(big.VariablesReference, "[990000..999999]")
	e.equal(e.child(last.VariablesReference, "[999999]").Value, "999999")
}
