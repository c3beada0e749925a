// Package release is the one list of the ways in which the machine must behave differently for JDK 17, 21 and 25.
//
// Nothing else compares release numbers. Two kinds of difference need no entry here. A native that was renamed, or whose
// descriptor changed, is bound under each spelling. A field that came or went is looked for by name.
package release

// Traits describes a release of the class library. Every trait is false in JDK 17.
type Traits struct {
	// From JDK 21.

	// GroupsFindTheirThreads: a ThreadGroup keeps no list, so a thread that the machine makes is not added to one.
	GroupsFindTheirThreads bool
	// LinksWithoutPoolIndex: java.lang.invoke links a call site or dynamic constant without being told its index.
	LinksWithoutPoolIndex bool
	// DescribesMissingFields: a NoSuchFieldError names the class and the type as well as the field.
	DescribesMissingFields bool
	// WalksContinuations: a stack walk takes a continuation and its scope.
	WalksContinuations bool
	// SaysExecFailed: the error for a process that cannot start begins with those words.
	SaysExecFailed bool
	// PrintsShortestDecimals: Double.toString and Float.toString give the fewest digits that identify a value.
	PrintsShortestDecimals bool
	// ManagementVersion4: the management interface has that version, and not 3.
	ManagementVersion4 bool

	// From JDK 25.

	// UnmountsInMonitors: a virtual thread leaves its carrier while it holds, enters or waits on a monitor.
	UnmountsInMonitors bool
	// CountsWalkedFrames: a stack walk reports how many frames it gave, not where they end, and gives each as a ClassFrameInfo.
	CountsWalkedFrames bool
	// ExplainsSealing: the error for extending a sealed class says which condition failed.
	ExplainsSealing bool
	// RoundsTanhAndCbrt: Math.tanh and Math.cbrt are more exact than StrictMath's, as Math.sin always is.
	RoundsTanhAndCbrt bool
	// HasSourceLauncher: the class that runs a source file is named SourceLauncher, not Main.
	HasSourceLauncher bool
	// BlamesOverflow: a class whose initialiser overflowed the stack is refused with a cause that says so.
	BlamesOverflow bool
	// NamesConflictingDefaults: a call of conflicting default methods says so through an interface too, and does not call them abstract.
	NamesConflictingDefaults bool
	// AsksForDirectSuperinterface: the error for a special method handle says that its interface is not a direct one, not that it is indirect.
	AsksForDirectSuperinterface bool
	// RefusesReflectiveAccessModes: reflection that calls a VarHandle's method is told that it may not, and not that there is no such native.
	RefusesReflectiveAccessModes bool
	// SkipsEmptyStackMaps: the verifier overlooks bytes after a StackMapTable with no frames.
	SkipsEmptyStackMaps bool
	// WaitingIsNotContending: a debugger is told of no contended monitor for a thread in Object.wait.
	WaitingIsNotContending bool
}

// Of returns the traits of a feature release.
func Of(feature int) Traits {
	from21, from25 := feature >= 21, feature >= 25
	return Traits{
		GroupsFindTheirThreads: from21,
		LinksWithoutPoolIndex:  from21,
		DescribesMissingFields: from21,
		WalksContinuations:     from21,
		SaysExecFailed:         from21,
		ManagementVersion4:     from21,
		PrintsShortestDecimals: from21,

		UnmountsInMonitors:           from25,
		CountsWalkedFrames:           from25,
		ExplainsSealing:              from25,
		RoundsTanhAndCbrt:            from25,
		HasSourceLauncher:            from25,
		BlamesOverflow:               from25,
		NamesConflictingDefaults:     from25,
		AsksForDirectSuperinterface:  from25,
		RefusesReflectiveAccessModes: from25,
		SkipsEmptyStackMaps:          from25,
		WaitingIsNotContending:       from25,
	}
}
