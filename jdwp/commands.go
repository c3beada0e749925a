package jdwp

import "jdbg/debugger"

// command is one that a client can send. Its handler reads the command's data and writes the reply's, in wire order.
type command struct {
	name   string
	handle func(*exchange)
}

// commandSet lists commands by number.
type commandSet struct {
	name     string
	commands []command
}

// generic chooses between a command and its twin that adds generic signatures.
func generic(handle func(*exchange, bool), withSignatures bool) func(*exchange) {
	return func(x *exchange) { handle(x, withSignatures) }
}

// commandSets lists the protocol's command sets by number.
func commandSets() []commandSet {
	return []commandSet{
		1: {"VirtualMachine", []command{
			1:  {"Version", version},
			2:  {"ClassesBySignature", classesBySignature},
			3:  {"AllClasses", generic(allClasses, false)},
			4:  {"AllThreads", allThreads},
			5:  {"TopLevelThreadGroups", topLevelThreadGroups},
			6:  {"Dispose", dispose},
			7:  {"IDSizes", idSizes},
			8:  {"Suspend", (*exchange).SuspendAll},
			9:  {"Resume", (*exchange).ResumeAll},
			10: {"Exit", exit},
			11: {"CreateString", createString},
			12: {"Capabilities", func(x *exchange) { capabilities(x, 7) }},
			13: {"ClassPaths", classPaths},
			14: {"DisposeObjects", disposeObjects},
			15: {"HoldEvents", func(x *exchange) { x.client.holdEvents(true) }},
			16: {"ReleaseEvents", func(x *exchange) { x.client.holdEvents(false) }},
			17: {"CapabilitiesNew", func(x *exchange) { capabilities(x, 32) }},
			18: {"RedefineClasses", redefineClasses},
			19: {"SetDefaultStratum", func(x *exchange) { x.client.stratum = x.in.string() }},
			20: {"AllClassesWithGeneric", generic(allClasses, true)},
			21: {"InstanceCounts", instanceCounts},
			22: {"AllModules", allModules},
		}},
		2: {"ReferenceType", []command{
			1:  {"Signature", generic(classSignature, false)},
			2:  {"ClassLoader", func(x *exchange) { x.writeObject(x.Heap.Get(x.readClass().Loader.Object)) }},
			3:  {"Modifiers", classModifiers},
			4:  {"Fields", generic(fields, false)},
			5:  {"Methods", generic(methods, false)},
			6:  {"GetValues", getStatics},
			7:  {"SourceFile", sourceFile},
			8:  {"NestedTypes", nestedTypes},
			9:  {"Status", func(x *exchange) { x.out.int(status(x.readClass())) }},
			10: {"Interfaces", interfaces},
			11: {"ClassObject", func(x *exchange) { x.writeClass(x.readClass()) }},
			12: {"SourceDebugExtension", sourceDebugExtension},
			13: {"SignatureWithGeneric", generic(classSignature, true)},
			14: {"FieldsWithGeneric", generic(fields, true)},
			15: {"MethodsWithGeneric", generic(methods, true)},
			16: {"Instances", instances},
			17: {"ClassFileVersion", classFileVersion},
			18: {"ConstantPool", constantPool},
			19: {"Module", func(x *exchange) { x.writeObject(x.Heap.Get(x.readClass().Module.Object)) }},
		}},
		3: {"ClassType", []command{
			1: {"Superclass", superclass},
			2: {"SetValues", setStatics},
			3: {"InvokeMethod", invokeStatic},
			4: {"NewInstance", newInstance},
		}},
		4: {"ArrayType", []command{1: {"NewInstance", newArray}}},
		5: {"InterfaceType", []command{1: {"InvokeMethod", invokeStatic}}},
		6: {"Method", []command{
			1: {"LineTable", lineTable},
			2: {"VariableTable", generic(variableTable, false)},
			3: {"Bytecodes", bytecodes},
			4: {"IsObsolete", isObsolete},
			5: {"VariableTableWithGeneric", generic(variableTable, true)},
		}},
		9: {"ObjectReference", []command{
			1:  {"ReferenceType", func(x *exchange) { x.writeTaggedClass(x.ClassOf(x.readObject())) }},
			2:  {"GetValues", getFields},
			3:  {"SetValues", setFields},
			5:  {"MonitorInfo", monitorInfo},
			6:  {"InvokeMethod", invokeVirtual},
			7:  {"DisableCollection", disableCollection},
			8:  {"EnableCollection", enableCollection},
			9:  {"IsCollected", isCollected},
			10: {"ReferringObjects", referringObjects},
		}},
		10: {"StringReference", []command{1: {"Value", stringValue}}},
		11: {"ThreadReference", []command{
			1:  {"Name", threadName},
			2:  {"Suspend", suspendThread},
			3:  {"Resume", resumeThread},
			4:  {"Status", threadStatus},
			5:  {"ThreadGroup", func(x *exchange) { x.writeObject(x.GroupOf(x.readThreadObject())) }},
			6:  {"Frames", onStack(frames)},
			7:  {"FrameCount", onStack(func(x *exchange, s debugger.Stack) { x.out.int(len(s.Frames())) })},
			8:  {"OwnedMonitors", onStack(ownedMonitors)},
			9:  {"CurrentContendedMonitor", onStack(contendedMonitor)},
			10: {"Stop", stopThread},
			11: {"Interrupt", interruptThread},
			12: {"SuspendCount", func(x *exchange) { x.out.int(x.SuspendCount(x.readThreadObject())) }},
			13: {"OwnedMonitorsStackDepthInfo", onStack(ownedMonitorsWithDepth)},
			14: {"ForceEarlyReturn", func(x *exchange) { check(x.ReturnOnResume(x.readCarrier(errOpaqueFrame), x.readValue())) }},
			15: {"IsVirtual", func(x *exchange) { x.out.bool(x.IsVirtual(x.readThreadObject())) }},
		}},
		12: {"ThreadGroupReference", []command{
			1: {"Name", func(x *exchange) { x.out.string(x.GoString(x.readGroup().Ref("name"))) }},
			2: {"Parent", func(x *exchange) { x.writeObject(x.readGroup().Ref("parent")) }},
			3: {"Children", groupChildren},
		}},
		13: {"ArrayReference", []command{
			1: {"Length", func(x *exchange) { x.out.int(x.Heap.Length(x.readArray())) }},
			2: {"GetValues", getElements},
			3: {"SetValues", setElements},
		}},
		14: {"ClassLoaderReference", []command{1: {"VisibleClasses", visibleClasses}}},
		15: {"EventRequest", []command{
			1: {"Set", setRequest},
			2: {"Clear", clearRequest},
			3: {"ClearAllBreakpoints", clearAllBreakpoints},
		}},
		16: {"StackFrame", []command{
			1: {"GetValues", onStack(getSlots)},
			2: {"SetValues", onStack(setSlots)},
			3: {"ThisObject", onStack(thisObject)},
			4: {"PopFrames", onStack(popFrames)},
		}},
		17: {"ClassObjectReference", []command{1: {"ReflectedType", func(x *exchange) { x.writeTaggedClass(x.readClass()) }}}},
		18: {"ModuleReference", []command{
			1: {"Name", func(x *exchange) { x.out.string(x.GoString(x.readModule().Ref("name"))) }},
			2: {"ClassLoader", func(x *exchange) { x.writeObject(x.readModule().Ref("loader")) }},
		}},
	}
}
