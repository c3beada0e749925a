package breakpoints

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"jdbg/internal/lazy"
	"jdbg/vm/classfile"
	"jdbg/vm/rt"
)

// sourceMap is a class's SourceDebugExtension (JSR 45). Each stratum maps the
// class file's lines back to those of some files in another language.
type sourceMap struct {
	preferred string
	files     []string
	strata    map[string][]lineRun
}

// lineRun says that count lines of a file, from input on, each became step lines, from output on.
type lineRun struct{ file, input, count, output, step int }

var lineInfo = lazy.Regexp(`^(\d+)(?:#(\d+))?(?:,(\d+))?:(\d+)(?:,(\d+))?$`)

func sourceMapOf(c *classfile.Class) sourceMap {
	return parseSourceMap(c.Attributes.Get("SourceDebugExtension"))
}

func parseSourceMap(text []byte) sourceMap {
	lines := strings.Split(string(text), "\n")
	if len(lines) < 3 || strings.TrimSpace(lines[0]) != "SMAP" {
		return sourceMap{}
	}
	m := sourceMap{files: []string{strings.TrimSpace(lines[1])}, preferred: strings.TrimSpace(lines[2]), strata: map[string][]lineRun{}}
	section, stratum, file, pathFollows := "", "", 0, false
	for _, line := range lines[3:] {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "*S"):
			stratum, file = strings.TrimSpace(line[2:]), 0
		case strings.HasPrefix(line, "*"):
			section = line
		case pathFollows:
			pathFollows = false
		case section == "*F":
			line, pathFollows = strings.CutPrefix(line, "+")
			_, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			m.files = append(m.files, name)
		case section == "*L" && lineInfo().MatchString(line):
			parts := lineInfo().FindStringSubmatch(line)
			file = number(parts[2], file)
			m.strata[stratum] = append(m.strata[stratum], lineRun{file, number(parts[1], 0), number(parts[3], 1), number(parts[4], 0), number(parts[5], 1)})
		}
	}
	return m
}

func number(digits string, otherwise int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return otherwise
}

// LineKeys returns a number for each instruction of some code: equal for those
// on one source line, and negative for one on none. Lines are those of a
// stratum, or of the class's own choice if it does not have that one.
func LineKeys(code *rt.Code, stratum string) []int {
	m := sourceMapOf(code.Pool.File)
	if _, known := m.strata[stratum]; !known && stratum != "Java" {
		stratum = m.preferred
	}
	entries := code.Body.Code.Lines()
	if runs := m.strata[stratum]; runs != nil {
		for i := range entries {
			entries[i].Line = mapLine(runs, entries[i].Line)
		}
		entries = slices.DeleteFunc(entries, func(entry classfile.Line) bool { return entry.Line < 0 })
	}
	slices.SortStableFunc(entries, func(a, b classfile.Line) int { return cmp.Compare(a.BCI, b.BCI) })
	keys := make([]int, len(code.Instrs))
	for pc, in := range code.Body.Instrs {
		after, _ := slices.BinarySearchFunc(entries, int(in.BCI)+1, func(entry classfile.Line, bci int) int { return entry.BCI - bci })
		if keys[pc] = -1; after > 0 {
			keys[pc] = entries[after-1].Line
		}
	}
	return keys
}

func mapLine(runs []lineRun, line int) int {
	for _, run := range runs {
		if run.step > 0 && line >= run.output && line < run.output+run.count*run.step {
			return run.file<<32 | (run.input + (line-run.output)/run.step)
		}
	}
	return -1
}
