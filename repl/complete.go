package repl

import (
	"path"
	"slices"
	"strings"

	"jdbg/inspect"
	"jdbg/inspect/expr"
	"jdbg/vm/classfile"
)

// completer returns what can replace the end of an argument, from start on. It may offer too much.
type completer func(s stopped, arg string) (start int, words []string)

// completeLine is a liner.WordCompleter.
func (r *REPL) completeLine(line string, cursor int) (head string, words []string, tail string) {
	head, tail = string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
	name, arg, hasArg := strings.Cut(strings.TrimLeft(head, " "), " ")
	start := 0
	if v, err := findVerb(name); !hasArg {
		arg = name
		_, words = completeVerb(stopped{}, arg)
	} else if err == nil && v.complete != nil {
		arg = strings.TrimLeft(arg, " ")
		_ = r.do(func(s stopped) error { // a program that has ended has nothing to offer
			start, words = v.complete(s, arg)
			return nil
		})
	}
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, arg[start:]) })
	slices.Sort(words)
	return head[:len(head)-len(arg)+start], slices.Compact(words), tail
}

func completeVerb(stopped, string) (start int, words []string) {
	for _, g := range groups() {
		for _, v := range g.verbs {
			words = append(words, v.name()+" ")
		}
	}
	return 0, words
}

func completeExpression(s stopped, arg string) (int, []string) {
	scope, err := s.scope()
	if err != nil {
		return 0, nil
	}
	return expr.Complete(s.ctx, arg, scope)
}

func completeClass(s stopped, arg string) (start int, words []string) {
	start = strings.LastIndexByte(arg, ' ') + 1
	for _, class := range s.LoadedClasses() {
		if class.File == nil || class.Hidden || arg[start:] == "" && class.Loader.IsJDK() {
			continue
		}
		if words = append(words, inspect.ShortName(class.String())); strings.Contains(arg[start:], ".") {
			words = append(words, inspect.Printable(class.String()))
		}
	}
	return start, append(words, inspect.ShortName(s.Program.MainClass()))
}

func completePlace(s stopped, arg string) (start int, words []string) {
	if strings.Contains(arg, " if ") {
		return completeExpression(s, arg)
	}
	start, words = completeClass(s, arg)
	dot := strings.LastIndexByte(arg, '.')
	if dot < start {
		return start, words
	}
	if class, err := s.findClass(arg[start:dot]); err == nil && class.File != nil {
		words = append(words, inspect.Printable(path.Base(inspect.SourceFile(class)))+":")
		for _, method := range class.Methods {
			if !method.Flags.Has(classfile.Synthetic) && method.Name[0] != '<' {
				words = append(words, arg[start:dot+1]+inspect.Printable(method.Name))
			}
		}
	}
	return start, words
}

func completeCall(s stopped, _ string) (start int, words []string) {
	if frames, _ := s.Frames(s.thread); len(frames) > 0 {
		for _, call := range inspect.CallsAhead(frames[0].Location) {
			words = append(words, call.Name)
		}
	}
	return 0, words
}

func completeThread(s stopped, _ string) (start int, words []string) {
	for t := range s.ListedThreads {
		words = append(words, inspect.ThreadName(t))
	}
	return 0, words
}
