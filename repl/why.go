package repl

import (
	"errors"
	"slices"
	"strings"

	"jdbg/breakpoints"
	"jdbg/debugger"
	"jdbg/inspect"
	"jdbg/inspect/explain"
	"jdbg/vm/heap"
	"jdbg/vm/rt"
)

func whyVerbs() []verb {
	return []verb{{"why", "[CLASS|all]", "Explain why a class failed, or was loaded", `  why           the class failure being thrown, or else each that has done harm, and any deadlock
  why Config    its failures, who loaded and initialised it, and its other copies
  why all       also the failures that the program dealt with
It works after the program has ended too.`, (*REPL).why, completeClass}}
}

func (r *REPL) why(arg string) error {
	if strings.ContainsAny(arg, " \t") {
		return errUsage
	}
	return r.session.Inspect(func(d *debugger.Target) error {
		explainer, text := d.Explainer(), ""
		switch thrown := thrownBy(d, r.thread); {
		case arg == "" && thrown != nil:
			text = explain.Text(thrown)
		case arg == "" || arg == "all":
			text = explainer.Report(arg == "all").Text("`why all` explains those too.")
		default:
			explanations, err := explainer.Why(arg)
			if err != nil {
				return errors.New(inspect.Printable(err.Error()))
			}
			text = explain.Text(explanations...)
		}
		r.printf("%s", strings.TrimSuffix(text, "\n"))
		return nil
	})
}

// thrownBy explains the class failure that a live thread is throwing, or returns nil.
func thrownBy(d *debugger.Target, t *rt.Thread) *explain.Explanation {
	if !slices.Contains(d.Threads, t) {
		return nil
	}
	return d.Explainer().Throwable(t.Exception)
}

// showRootCause adds a line to the stop at an exception, if that is about a class.
func (s stopped) showRootCause(exception heap.Ref) {
	if x := s.Explainer().Throwable(exception); x != nil {
		s.printf("  root cause: %s %s", inspect.Printable(x.Cause), s.dim("(`why` explains)"))
	}
}

func (s stopped) catchInitializers(arg, clauses string) error {
	return s.add(stopPoint{subject: "exceptions that fail an initialiser", command: "catch " + arg}, clauses, func(s stopped) (*breakpoints.Request, error) {
		return s.CatchInitializers(""), nil
	})
}
