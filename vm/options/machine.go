package options

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// machine reads the options that HotSpot itself would be given.
type machine struct {
	*Options
	getenv  func(string) string
	notices io.Writer

	positions        map[string]int // where each key stands in Properties
	counts           map[string]int // how many properties each numbered family has
	ignoreUnknown    bool           // -XX:+IgnoreUnrecognizedVMOptions, wherever it stands
	unlocked         bool           // diagnostic or experimental flags are allowed
	initialCodeCache int64
}

// numberedProperties maps the module options that may be repeated to their families of properties.
var numberedProperties = map[string]string{
	"--add-modules":          "jdk.module.addmods.",
	"--add-reads":            "jdk.module.addreads.",
	"--add-exports":          "jdk.module.addexports.",
	"--add-opens":            "jdk.module.addopens.",
	"--patch-module":         "jdk.module.patch.",
	"--enable-native-access": "jdk.module.enable.native.access.",
}

// singleProperties maps the options of which the last one counts to their properties.
var singleProperties = map[string]string{
	"--module-path":                   "jdk.module.path",
	"--upgrade-module-path":           "jdk.module.upgrade.path",
	"--limit-modules":                 "jdk.module.limitmods",
	"--illegal-native-access":         "jdk.module.illegal.native.access",
	"--sun-misc-unsafe-memory-access": "sun.misc.unsafe.memory.access",
}

// withoutEffect lists the options that tune or check what only HotSpot has.
var withoutEffect = []string{
	"-Xdebug", "-Xnoagent", "-Xbatch", "-Xfuture", "-Xrs", "-Xnoclassgc", "-Xcheck:jni", "-verbose:jni",
	"-verbose:module", "-Xshare:auto", "-Xshare:on", "-Xshare:off",
}

// OwnVariable names the environment variable with options of the machine that only jdbg reads, and that it does not announce.
const OwnVariable = "JDBG_OPTIONS"

func (m *machine) parse(passed []string) *Error {
	before, err := m.variable("JAVA_TOOL_OPTIONS")
	if err != nil {
		return err
	}
	after, err := m.variable("_JAVA_OPTIONS")
	if err != nil {
		return err
	}
	all, err := expandOptionFiles(slices.Concat(before, passed, []string{"-Dsun.java.launcher=SUN_STANDARD"}, after))
	if err != nil {
		return err
	}
	m.positions, m.counts = map[string]int{}, map[string]int{}
	m.ignoreUnknown = slices.Contains(all, "-XX:+IgnoreUnrecognizedVMOptions")
	m.initialCodeCache = defaultInitialCodeCache
	m.set(classPathProperty, "")
	own, ok := SplitWords(m.getenv(OwnVariable))
	if !ok {
		return machineError("Unmatched quote in " + OwnVariable)
	}
	for i, option := range slices.Concat(own, all) {
		if err := m.option(option); err != nil {
			return err
		}
		if i >= len(own) && !hasAnyPrefix(option, "-D"+classPathProperty, "-D"+commandProperty, "-Dsun.java.launcher") {
			m.VMArgs = append(m.VMArgs, option)
		}
	}
	return m.checkLimits()
}

// expandOptionFiles puts the words of each -XX:VMOptionsFile in its place.
func expandOptionFiles(options []string) (expanded []string, err *Error) {
	for _, option := range options {
		words := []string{option}
		if path, isFile := strings.CutPrefix(option, "-XX:VMOptionsFile="); isFile {
			if words, err = readArgFile(path); err == argFileTooLarge {
				return nil, err
			} else if err != nil {
				return nil, machineError("Could not open options file '" + path + "'")
			}
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func (m *machine) variable(name string) ([]string, *Error) {
	text := m.getenv(name)
	if text == "" {
		return nil, nil
	}
	fmt.Fprintf(m.notices, "Picked up %s: %s\n", name, text)
	words, ok := SplitWords(text)
	if !ok {
		return nil, machineError("Unmatched quote in " + name)
	}
	return words, nil
}

// set is SetProperty in constant time.
func (m *machine) set(key, value string) {
	if i, ok := m.positions[key]; ok {
		m.Properties[i].Value = value
		return
	}
	m.positions[key] = len(m.Properties)
	m.Properties = append(m.Properties, Property{key, value})
}

func (m *machine) warn(message string) {
	fmt.Fprintln(m.notices, "jdbg warning: "+message)
}

func (m *machine) option(option string) *Error {
	switch option {
	case "-Xint":
		m.Execution = Interpret
	case "-Xcomp":
		m.Execution = CompileAll
	case "-Xmixed":
		m.Execution = Mixed
	case "--finalization=enabled", "--finalization=disabled":
		m.NoFinalizers = option == "--finalization=disabled"
	case "--enable-preview":
		m.Preview = true
	case "-esa", "-enablesystemassertions":
		m.SystemAssertions = true
	case "-dsa", "-disablesystemassertions":
		m.SystemAssertions = false
	case "-verbose", "-verbose:class":
		m.LogClassLoad = true
	case "-verbose:gc":
		m.LogGC = true
	case "-Xverify:none":
		m.NoVerify = true
	case "-Xverify", "-Xverify:all", "-Xverify:remote":
		m.NoVerify = false
	default:
		if !slices.Contains(withoutEffect, option) {
			return m.optionWithValue(option)
		}
	}
	return nil
}

func (m *machine) optionWithValue(option string) *Error {
	switch {
	case strings.HasPrefix(option, "-D"):
		return m.property(option)
	case strings.HasPrefix(option, "-XX:"):
		return m.flag(option)
	case strings.HasPrefix(option, "--"):
		return m.longOption(option)
	case hasAnyPrefix(option, "-Xmx", "-Xms", "-Xmn", "-Xss"):
		return m.sizeOption(option, option[:4], option[4:])
	}
	name, value, _ := strings.Cut(option, ":")
	switch name {
	case "-ea", "-enableassertions":
		m.Assertions = append(m.Assertions, Assertion{value, true})
	case "-da", "-disableassertions":
		m.Assertions = append(m.Assertions, Assertion{value, false})
	case "-Xbootclasspath/a":
		m.BootAppend = append(m.BootAppend, filepath.SplitList(value)...)
	case "-Xbootclasspath", "-Xbootclasspath/p":
		return machineError(name + " is no longer a supported option.")
	case "-Xlog":
		m.log(value)
	case "-Xloggc": // It names a file for HotSpot's collector log.
	case "-javaagent":
		jar, options, hasOptions := strings.Cut(value, "=")
		m.Agents = append(m.Agents, Agent{jar, options, hasOptions})
		m.addNumbered(numberedProperties["--add-modules"], "java.instrument")
	case "-Xrunjdwp":
		return m.nativeAgent("jdwp", value)
	case "-agentlib", "-agentpath":
		library, options, _ := strings.Cut(value, "=")
		return m.nativeAgent(library, options)
	default:
		return m.unknownOption(option)
	}
	return nil
}

func (m *machine) unknown(message string) *Error {
	if m.ignoreUnknown {
		return nil
	}
	return machineError(message)
}

func (m *machine) unknownOption(option string) *Error {
	err := m.unknown("Unrecognized option: " + option)
	if err != nil {
		err.Unrecognized = option
	}
	return err
}

func (m *machine) property(option string) *Error {
	key, value, _ := strings.Cut(option[len("-D"):], "=")
	switch {
	case key == "java.ext.dirs" && value != "":
		return machineError(option + " is not supported.  Use -classpath instead.")
	case isModuleProperty(key):
		m.warn("Ignoring " + option + ": the name is reserved for internal use.")
	default:
		m.set(key, value)
	}
	return nil
}

// isModuleProperty reports whether only a module option may set the property.
func isModuleProperty(key string) bool {
	if !strings.HasPrefix(key, "jdk.module.") {
		return false
	}
	for _, family := range numberedProperties {
		if strings.HasPrefix(key, family) {
			return true
		}
	}
	for _, single := range singleProperties {
		if key == single {
			return true
		}
	}
	return false
}

func (m *machine) longOption(option string) *Error {
	name, value, joined := strings.Cut(option, "=")
	switch {
	case name == "--patch-module" && joined:
		return m.patch(value)
	case numberedProperties[name] != "" && joined:
		m.addNumbered(numberedProperties[name], value)
	case singleProperties[name] != "" && joined:
		m.set(singleProperties[name], value)
	case name == "--illegal-access" && joined:
		m.warn("Ignoring option " + option + "; support was removed in 17.0")
	default:
		return m.unknownOption(option)
	}
	return nil
}

func (m *machine) patch(spec string) *Error {
	module, path, ok := strings.Cut(spec, "=")
	if !ok {
		return machineError("Missing '=' in --patch-module specification")
	}
	if m.Patches == nil {
		m.Patches = map[string][]string{}
	}
	m.Patches[module] = filepath.SplitList(path)
	m.addNumbered(numberedProperties["--patch-module"], spec)
	return nil
}

func (m *machine) addNumbered(family, value string) {
	m.set(family+strconv.Itoa(m.counts[family]), value)
	m.counts[family]++
}

func (m *machine) nativeAgent(library, options string) *Error {
	switch {
	case library != "jdwp" && filepath.Base(library) != "libjdwp.so":
		return startError("Could not load agent library " + library + ": jdbg runs no native agents")
	case options == "":
		return startError("The JDWP agent needs options, such as transport=dt_socket,server=y,address=5005")
	case m.JDWP != "":
		return startError("Cannot load this JVM TI agent twice, check your java command line for duplicate jdwp options.")
	}
	m.JDWP = options
	return nil
}

// log reads SELECTIONS[:OUTPUT[:...]] of -Xlog. jdbg has two logs, both on standard output; any other is silent.
func (m *machine) log(spec string) {
	selections, rest, _ := strings.Cut(spec, ":")
	if output, _, _ := strings.Cut(rest, ":"); output != "" && output != "stdout" {
		return
	}
	for selection := range strings.SplitSeq(selections, ",") {
		tags, level, _ := strings.Cut(selection, "=")
		on := level != "off" && level != "warning" && level != "error"
		switch tags {
		case "disable":
			m.LogClassLoad, m.LogGC = false, false
		case "", "all":
			m.LogClassLoad, m.LogGC = on, on
		case "class+load", "class+load*", "load+class", "class*":
			m.LogClassLoad = on
		case "gc", "gc*":
			m.LogGC = on
		}
	}
}
