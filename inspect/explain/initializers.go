package explain

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/vm/bytecode"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// What is particular to initialisers: running out of room, reading a field too early, and native libraries.

// explainDeath adds what is known of one class's failure beyond its throwable.
func (b builder) explainDeath(f *rt.Failure, c *rt.Class) {
	const most = 0.5
	death := c.History.Death
	switch thrown := f.Thrown[0].Class.Name; {
	case thrown == "java/lang/StackOverflowError" && death.StackUsed > most:
		b.Kind = Exhausted
		b.Cause = fmt.Sprintf("the stack was %.0f%% full before %v began to initialise; it is a bystander", min(100, 100*death.StackUsed), c)
		b.recursion(death.Stack)
		b.fix("Bound the recursion, or give the thread more stack with -Xss. Nothing is wrong with %v.", c)
	case thrown == "java/lang/StackOverflowError":
		b.recursion(f.Thrown[0].Trace)
	case thrown == "java/lang/OutOfMemoryError" && death.HeapUsed > most:
		b.Kind = Exhausted
		b.Cause = fmt.Sprintf("the heap was %.0f%% full before %v began to initialise; it is a bystander", min(100, 100*death.HeapUsed), c)
		b.fix("Find what fills the heap, or raise -Xmx from %d MB. Nothing need be wrong with %v.", b.machine.Heap.Max()>>20, c)
	}
	for _, read := range death.EarlyReads {
		if assigned := assignment(read.Field); assigned.Code != nil && !isOnlyTested(read) {
			b.facts("Read before its initialiser could assign it", fmt.Sprintf("%v read %v as %s; it is assigned at %v",
				placeOf(read.Read.Stack[0]), read.Field, zeroOf(read.Field), placeOf(assigned)))
			b.fixOrder(read)
		}
	}
}

// recursion lists the methods that fill a stack.
func (b builder) recursion(stack []rt.Location) {
	counts := map[rt.Location]int{}
	for _, at := range stack {
		counts[at]++
	}
	var lines []string
	for _, at := range stack {
		if counts[at] > max(2, len(stack)/50) {
			lines = append(lines, fmt.Sprintf("%v, in %d of the innermost %d frames", placeOf(at), counts[at], len(stack)))
			counts[at] = 0
		}
	}
	b.facts("The recursion that used the stack", lines...)
}

// fieldAt returns the name of the field that an instruction with the given operation names, and that of its class.
func fieldAt(at rt.Location, op bytecode.Op) (class, name string) {
	if at.Code.Body == nil || int(at.PC) >= len(at.Code.Body.Instrs) || at.Code.Body.Instrs[at.PC].Op != op {
		return "", ""
	}
	pool := &at.Code.Pool.File.Pool
	index, name, _ := pool.Ref(int(at.Code.Body.Instrs[at.PC].A))
	return pool.Text(index), name
}

// assignment finds where a field's own initialiser assigns it.
func assignment(f *rt.Field) rt.Location {
	if method := f.Class.Initializer(); method != nil && method.Code != nil {
		for pc := range method.Code.Instrs {
			at := rt.Location{Code: method.Code, PC: int32(pc)}
			if class, name := fieldAt(at, bytecode.Putstatic); class == f.Class.Name && name == f.Name {
				return at
			}
		}
	}
	return rt.Location{}
}

// isOnlyTested reports whether the reader compares the field, and so is ready for it to be unset.
func isOnlyTested(read *rt.EarlyRead) bool {
	at := read.Read.Stack[0]
	if at.Code.Body == nil {
		return true
	}
	following := at.Code.Body.Instrs[at.PC+1:]
	if len(following) > 1 && (following[0].Op == bytecode.Dup || following[0].Op == bytecode.Aload) {
		following = following[1:]
	}
	switch following[0].Op {
	case bytecode.Ifnull, bytecode.Ifnonnull, bytecode.IfAcmpeq, bytecode.IfAcmpne, bytecode.Ifeq, bytecode.Ifne:
		return true
	}
	return false
}

func zeroOf(f *rt.Field) string {
	switch {
	case rt.IsReference(f.Type):
		return "null"
	case f.Type == 'Z':
		return "false"
	}
	return "0"
}

func (b builder) fixOrder(read *rt.EarlyRead) {
	if len(read.Initializing) == 1 {
		b.fix("Declare %v before the static fields and blocks whose code reads it.", read.Field)
		return
	}
	b.fix("Break the cycle between the initialisers of %v and %v: move %v to a class that depends on neither.",
		read.Field.Class, read.Initializing[len(read.Initializing)-1], read.Field)
}

// earlyReads finds the fields that were read too early. Libraries that work do
// that now and then, so one in a jar is reported only if another class keeps the value, or the program has failed.
func (e *Explainer) earlyReads(unexplained bool) (findings []finding) {
	seen := map[*rt.Field]bool{}
	for _, read := range e.machine.Journal.EarlyReads {
		at := read.Read.Stack[0]
		if isOnlyTested(read) || seen[read.Field] {
			continue
		}
		seen[read.Field] = true
		harm := harmless
		if copied, _ := fieldAt(rt.Location{Code: at.Code, PC: at.PC + 1}, bytecode.Putstatic); copied != "" || unexplained || e.files.of(classAt(at)).isFolder() {
			harm = suspect
		}
		names := []string{classAt(at).Name}
		for _, c := range read.Initializing {
			names = append(names, c.Name)
		}
		findings = append(findings, finding{harm, names, func() *Explanation { return e.explainEarlyRead(read) }})
	}
	return findings
}

func (e *Explainer) explainEarlyRead(read *rt.EarlyRead) *Explanation {
	b := e.begin(EarlyRead)
	field, at := read.Field, read.Read.Stack[0]
	b.Symptom = fmt.Sprintf("%v was read as %s, at %v", field, zeroOf(field), placeOf(at))
	b.Cause = fmt.Sprintf("%v was read before its initialiser had assigned it", field)
	node := noParent
	for _, c := range read.Initializing {
		link := b.about(c, Step, c.String()+" begins to initialise").because(trigger(c))
		link.Thread, link.Millis = read.Read.ThreadName, millis(c.History.Initialized.Time)
		node = b.link(node, link)
	}
	link := b.at(at, Failed, fmt.Sprintf("%v is still %s", field, zeroOf(field))).because(at.Code.Method.String() + " reads it").during(read.Read)
	link.ClosesCycle = len(read.Initializing) > 1
	node = b.link(node, link)
	b.note(node, "A thread does not wait for a class that it is initialising itself: it sees the fields as they are.")
	b.link(0, b.at(read.Assigned, Step, field.String()+" is assigned").because("only afterwards"))
	class, name := fieldAt(rt.Location{Code: at.Code, PC: at.PC + 1}, bytecode.Putstatic)
	if name != "" {
		node = b.link(node, b.at(at, Failed, fmt.Sprintf("%s.%s keeps the %s", classfile.JavaName(class), name, zeroOf(field))).because("it is a copy"))
	}
	for _, uncaught := range e.machine.Journal.Uncaught {
		if thrown := uncaught.Thrown[len(uncaught.Thrown)-1]; thrown.Class.Name == "java/lang/NullPointerException" && rt.IsReference(field.Type) {
			b.link(node, b.at(ownFrame(thrown.Trace), Symptom, headline(thrown)).because("this may follow from it").during(uncaught.Moment))
			break
		}
	}
	b.fixOrder(read)
	return b.Explanation
}

// deadlockRisks finds the classes that a supertype's initialiser initialises, and that other code can name.
func (e *Explainer) deadlockRisks() (findings []finding) {
	for _, sub := range e.machine.Journal.Reentries {
		super := sub.History.Within
		for super != nil && !sub.IsSubtypeOf(super) {
			super = super.History.Within
		}
		inner, nested := sub.InnerClassEntry()
		if super == nil || sub.Hidden || nested && (inner.Name == "" || inner.Flags.Has(classfile.Private)) {
			continue
		}
		findings = append(findings, finding{harmless, []string{sub.Name, super.Name}, func() *Explanation {
			b := e.begin(DeadlockRisk)
			b.Symptom = fmt.Sprintf("%v and %v would deadlock if two threads came to them first at the same time", super, sub)
			node := b.root(DeadlockRisk, super, "the initialiser of %v needs its subtype %v", super, sub)
			link := b.about(sub, Waiting, fmt.Sprintf("%v needs %v in turn", sub, super)).because(trigger(sub))
			link.ClosesCycle = true
			b.link(node, link)
			b.fixSubtypeCycle(super, sub)
			return b.Explanation
		}})
	}
	return findings
}

func (b builder) fixSubtypeCycle(super, sub *rt.Class) {
	b.fix("Move the static fields of %v that need %v to another class, or initialise %[1]v before any other thread starts.", super, sub)
}

const noJNI = "jdbg does not load JNI libraries yet. Use the library's pure Java mode if it has one, or run this program on another JVM."

func (b builder) unloadableLibrary(evidence *rt.NoLibrary) int {
	if method := evidence.Method; method != nil {
		b.fix(noJNI)
		return b.root(MissingLibrary, method.Class, "the native method %v has no code", method)
	}
	b.facts("Files tried", evidence.Path+" exists")
	b.fix(noJNI)
	return b.root(MissingLibrary, nil, "the native library %s exists, but jdbg does not load JNI libraries", evidence.Path)
}

// absentLibrary explains a library that System.loadLibrary did not find.
func (b builder) absentLibrary(name string) int {
	var tried []string
	if paths := b.machine.Boot.Classes["jdk/internal/loader/NativeLibraries$LibraryPaths"]; paths != nil && paths.State == rt.Initialized {
		for _, field := range []string{"SYS_PATHS", "USER_PATHS"} {
			for _, dir := range b.machine.Refs(b.machine.Static(paths, field).Ref()) {
				file := filepath.Join(b.machine.GoString(dir), "lib"+name+".so")
				if _, err := os.Stat(file); err != nil {
					file += " does not exist"
				}
				tried = appendNew(tried, file)
			}
		}
	}
	b.facts("Files tried", tried...)
	var packed []string
	for _, jar := range b.files.everywhere() {
		if slices.ContainsFunc(jar.list(), func(file string) bool { return strings.HasSuffix("/"+file, "/lib"+name+".so") }) {
			packed = append(packed, b.files.label(jar))
		}
	}
	b.facts("It is packed, where System.loadLibrary does not look, in", packed...)
	b.fix("Add the folder of lib%s.so to -Djava.library.path. But note: %s", name, noJNI)
	return b.root(MissingLibrary, nil, "the native library lib%s.so is in none of the folders searched", name)
}

// raisedByLibrary explains an error from the class library by the arguments of the method that threw it.
func (b builder) raisedByLibrary(f *rt.Failure, raised *rt.Raised) (node int, ok bool) {
	thrown := f.Thrown[0].Class
	switch {
	case thrown.Name == "java/lang/UnsatisfiedLinkError" && raised.Method.Name == "loadLibrary" && len(raised.Texts) == 1:
		return b.absentLibrary(raised.Texts[0]), true
	case isServiceError(thrown) && len(raised.Classes) > 0:
		node = b.plainThrowable(f)
		b.checkRegistrations(raised)
		return node, true
	case len(raised.Classes) < 2 || raised.Classes[0].Module == raised.Classes[1].Module || raised.Classes[1].Module.Name == "":
	case thrown.Name == "java/lang/reflect/InaccessibleObjectException":
		return b.closedPackage(raised.Classes[0], raised.Classes[1], "open"), true
	case thrown.Name == "java/lang/IllegalAccessException" && !raised.Classes[1].ExportsTo(raised.Classes[0].Module):
		return b.closedPackage(raised.Classes[0], raised.Classes[1], "export"), true
	}
	return 0, false
}
