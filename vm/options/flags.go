package options

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// hotSpotFlags lists the -XX flags that HotSpot knows, so that tuning is accepted and a misspelling is not.
//
//go:embed hotspot_flags.txt
var hotSpotFlags string

// HotSpot's bounds.
const (
	minHeap                 = 2 << 20
	minInitialHeap          = 1 << 20
	minStack                = 136 << 10
	maxStack                = 1 << 30
	maxCodeCache            = 2 << 30
	defaultInitialCodeCache = 2496 << 10
)

// flagKinds reports whether the flag exists as a switch, or with a value.
func flagKinds(name string) (isSwitch, hasValue bool) {
	_, list, _ := strings.Cut(hotSpotFlags, "\n")
	for entry := range strings.FieldsSeq(list) {
		isSwitch = isSwitch || entry[0] == '+' && entry[1:] == name
		hasValue = hasValue || entry[0] != '+' && entry[:len(entry)-1] == name
	}
	switch name {
	case "UnlockDiagnosticVMOptions", "UnlockExperimentalVMOptions": // HotSpot does not list them until they are set.
		isSwitch = true
	case "PerfMap": // Ours.
		isSwitch = true
	case "CollectEvery", "PrintIR", "TimeSlice": // Ours.
		hasValue = true
	}
	return isSwitch, hasValue
}

// flag reads -XX:+Name, -XX:-Name or -XX:Name=value.
func (m *machine) flag(option string) *Error {
	setting := option[len("-XX:"):]
	signed := hasAnyPrefix(setting, "+", "-")
	if signed {
		setting = setting[1:]
	}
	name, value, joined := strings.Cut(setting, "=")
	isSwitch, hasValue := flagKinds(name)
	switch {
	case isSwitch && signed && !joined:
		m.switchFlag(name, option[len("-XX:")] == '+')
	case hasValue && !signed && joined:
		return m.valueFlag(option, name, value)
	case isSwitch && !signed:
		return machineError("Missing +/- setting for VM option '" + setting + "'")
	case hasValue && signed:
		return machineError("Unexpected +/- setting in VM option '" + setting + "'")
	case isSwitch || hasValue:
		return improper(option)
	case !m.unlocked: // The diagnostic and experimental flags are not listed.
		return m.unknown("Unrecognized VM option '" + setting + "'")
	}
	return nil
}

func improper(option string) *Error {
	return machineError("Improperly specified VM option '" + strings.TrimLeft(option[len("-XX:"):], "+-") + "'")
}

func (m *machine) switchFlag(name string, on bool) {
	switch name {
	case "UnlockDiagnosticVMOptions", "UnlockExperimentalVMOptions":
		m.unlocked = m.unlocked || on
	case "PerfMap":
		m.PerfMap = on
	case "PrintCompilation":
		m.PrintCompilation = on
	case "PrintGC", "PrintGCDetails":
		m.LogGC = on
	case "ShowCodeDetailsInExceptionMessages":
		m.TerseNPE = !on
	case "ExitOnOutOfMemoryError":
		m.ExitOnOutOfMemory = on
	case "DisableExplicitGC":
		m.IgnoreExplicitGC = on
	case "DisableAttachMechanism":
		m.RefuseAttach = on
	case "EnableDynamicAgentLoading":
		m.RefuseLateAgents = !on
	case "UseCompiler":
		if !on {
			m.Execution = Interpret
		}
	}
}

func (m *machine) valueFlag(option, name, value string) *Error {
	size, ok := parseSize(value)
	switch name {
	case "MaxHeapSize":
		return m.sizeOption(option, "-Xmx", value)
	case "InitialHeapSize":
		return m.sizeOption(option, "-Xms", value)
	case "ThreadStackSize":
		return m.sizeOption(option, "-Xss", value+"k")
	case "ReservedCodeCacheSize":
		if !ok || size == 0 {
			return machineError("Invalid maximum code cache size: " + option + ".")
		}
		m.CodeCache = size
	case "InitialCodeCacheSize":
		m.initialCodeCache = size
	case "MaxRAM":
		m.MaxRAM = size
	case "MaxMetaspaceSize":
		m.MaxMetaspace = size
	case "MaxDirectMemorySize":
		m.set("sun.nio.MaxDirectMemorySize", strconv.FormatInt(size, 10))
	case "AutoBoxCacheMax":
		m.set("java.lang.Integer.IntegerCache.high", strconv.FormatInt(size, 10))
	case "TimeSlice":
		m.TimeSlice = size
	case "PrintIR":
		m.PrintIR, ok = value, true
	case "CollectEvery":
		m.CollectEvery = int(size)
	case "ActiveProcessorCount":
		count, err := strconv.ParseInt(value, 10, 32)
		m.Processors, ok = int(max(count, 0)), err == nil
	case "MaxRAMPercentage":
		m.MaxRAMPercent, ok = parsePercent(value)
	case "MinRAMPercentage":
		m.MinRAMPercent, ok = parsePercent(value)
	case "MaxJavaStackTraceDepth":
		m.TraceDepth = int(cmp.Or(min(size, math.MaxInt32), math.MaxInt32))
	case "TieredStopAtLevel":
		ok = ok && size <= 4
		m.BaselineOnly = size >= 1 && size <= 3
		if size == 0 {
			m.Execution = Interpret
		}
	default:
		return nil
	}
	if !ok {
		return improper(option)
	}
	return nil
}

func parsePercent(value string) (float64, bool) {
	percent, err := strconv.ParseFloat(value, 64)
	return percent, err == nil && percent >= 0 && percent <= 100
}

// sizeOption reads one of -Xmx, -Xms, -Xmn and -Xss, which the user spelt as option.
func (m *machine) sizeOption(option, name, value string) *Error {
	size, ok := parseSize(value)
	var what string
	switch name {
	case "-Xmx":
		what, m.MaxHeap, ok = "maximum heap size", size, ok && size > 0
	case "-Xms":
		what, m.InitialHeap = "initial heap size", size
	case "-Xmn":
		what, ok = "initial young generation size", ok && size > 0
	case "-Xss":
		what, m.StackSize = "thread stack size", size
		if size > maxStack {
			return machineError("Invalid " + what + ": " + option +
				"\nThe specified size exceeds the maximum representable size.")
		}
	}
	if !ok {
		return machineError("Invalid " + what + ": " + option)
	}
	return nil
}

// parseSize reads a decimal or hexadecimal count of bytes, with an optional k, m, g or t.
func parseSize(text string) (size int64, ok bool) {
	text = strings.ToLower(text)
	shift, base := 0, 10
	if text != "" {
		if unit := strings.IndexByte("kmgt", text[len(text)-1]); unit >= 0 {
			shift, text = 10*(unit+1), text[:len(text)-1]
		}
	}
	if digits, hex := strings.CutPrefix(text, "0x"); hex {
		text, base = digits, 16
	}
	count, err := strconv.ParseUint(text, base, 63)
	if err != nil || count > math.MaxInt64>>shift {
		return 0, false
	}
	return int64(count << shift), true
}

// checkLimits judges the sizes once the last of each is known.
func (m *machine) checkLimits() *Error {
	switch {
	case m.MaxHeap != 0 && m.InitialHeap > m.MaxHeap:
		return startError("Initial heap size set to a larger value than the maximum heap size")
	case m.MaxHeap != 0 && m.MaxHeap < minHeap:
		return startError("Too small maximum heap")
	case m.InitialHeap != 0 && m.InitialHeap < minInitialHeap:
		return startError("Too small initial heap")
	case m.StackSize != 0 && m.StackSize < minStack:
		return machineError(fmt.Sprintf("\nThe Java thread stack size specified is too small. Specify at least %dk",
			minStack>>10))
	case m.CodeCache > maxCodeCache:
		return machineError(fmt.Sprintf("Invalid ReservedCodeCacheSize=%dM. Must be at most %dM.",
			m.CodeCache>>20, maxCodeCache>>20))
	case m.CodeCache != 0 && m.CodeCache < m.initialCodeCache:
		return machineError(fmt.Sprintf("Invalid ReservedCodeCacheSize: %dK. Must be at least InitialCodeCacheSize=%dK.",
			m.CodeCache>>10, m.initialCodeCache>>10))
	}
	return nil
}
