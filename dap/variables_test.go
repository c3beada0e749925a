package dap

import (
	"errors"
	"strings"
	"testing"

	protocol "github.com/google/go-dap"

	"jdbg/internal/daptest"
	"jdbg/internal/javatest"
)

func TestVariablesOpenAndNameThemselves(t *testing.T) {
	e := stoppedAt(t, "Till", "print")
	e.equal(e.variables(e.scope("Statics")), "sales=0")
	e.equal(e.variables(e.local("till").VariablesReference), `owner="Zoë"; balance=0`)
	due, stock := e.local("due"), e.local("stock")
	e.equal([]any{due.Value, due.Type, due.VariablesReference}, "[62 int 0]")
	e.equal(e.variables(stock.VariablesReference, args{"filter": "indexed"}), `["cake"]=1; ["tea"]=4`)
	e.equal(e.child(e.child(stock.VariablesReference, "fields").VariablesReference, "size").Value, "2")
	e.equal(e.variables(e.local("coins").VariablesReference, args{"format": args{"hex": true}}), "[0]=0x1; [1]=0x2; [2]=0x5")
	for _, v := range []protocol.Variable{
		e.child(e.child(e.local("menu").VariablesReference, "[1]").VariablesReference, "price"),
		e.child(stock.VariablesReference, `["tea"]`), e.child(e.local("coins").VariablesReference, "[2]"), e.child(e.scope("Statics"), "sales"),
	} {
		e.equal(e.evaluate("watch", v.EvaluateName).Result, v.Value)
	}
}

func TestVariablesAndExpressionsCanBeSet(t *testing.T) {
	e := stoppedAt(t, "Till", "print")
	set := func(reference int, name, value string) string {
		var body protocol.SetVariableResponseBody
		e.call("setVariable", args{"variablesReference": reference, "name": name, "value": value}, &body)
		return body.Value
	}
	e.equal(set(e.scope("Locals"), "due", "due + 8"), "70")
	e.equal(set(e.local("coins").VariablesReference, "[2]", "'a'"), "97")
	e.equal(set(e.local("till").VariablesReference, "owner", `"Max" + due`), `"Max70"`)
	e.equal(set(e.local("stock").VariablesReference, `["tea"]`, "9"), "9")
	e.equal(set(e.scope("Statics"), "sales", "3"), "3")
	e.refused("setVariable", args{"variablesReference": e.scope("Locals"), "name": "due", "value": `"much"`}, "String")
	e.refused("setVariable", args{"variablesReference": e.scope("Locals"), "name": "owed", "value": "1"}, `"owed"`)
	var body protocol.SetExpressionResponseBody
	e.call("setExpression", args{"frameId": e.frames[0].Id, "expression": "till.balance", "value": "coins[2] + sales"}, &body)
	e.equal(body.Value, "100")
	e.equal(e.evaluate("watch", `stock.get("tea") + till.owner`).Result, `"9Max70"`)
	e.move("continue")
	e.expectExit(0)
	e.contains(e.output("stdout"), "due 70\n")
}

func TestOnlyTheConsoleChangesTheProgram(t *testing.T) {
	e := stoppedAt(t, "Till", "print")
	for _, context := range []string{"hover", "watch", "clipboard"} {
		e.equal(e.evaluate(context, `stock.remove("tea")`).Result, "4")
	}
	e.equal(e.evaluate("repl", `stock.remove("tea")`).Result, "4")
	e.equal(e.evaluate("watch", "stock").Result, `{"cake"=1}`)
	prices := e.evaluate("watch", "menu.stream().map(item -> item.price() + due).toList()")
	e.evaluate("repl", "System.gc()")
	e.equal(e.variables(prices.VariablesReference, args{"filter": "indexed"}), "[0]=82; [1]=97")
	e.equal(len(e.evaluate("clipboard", `"x".repeat(50000)`).Result), "50002")
	e.refused("evaluate", e.asking("repl", "coins[3]"), "ArrayIndexOutOfBoundsException")
	e.refused("evaluate", e.asking("watch", "deu + 1"), "deu")
	var body protocol.EvaluateResponseBody
	e.call("evaluate", args{"expression": "due"}, &body) // in the top frame
	e.equal(body.Result, "62")

	var completions protocol.CompletionsResponseBody
	e.call("completions", args{"frameId": e.frames[0].Id, "text": `"é" + till.bal + 1`, "column": 15}, &completions)
	if targets := completions.Targets; len(targets) != 1 || targets[0].Label != "balance" {
		t.Errorf("the completions are %v", targets)
	}
}

func TestEndlessEvaluationShowsProgressAndIsCancelled(t *testing.T) {
	e := stoppedAt(t, "Server", "serve")
	for cancelled := false; !cancelled; {
		seq, err := e.Send("evaluate", e.asking("repl", "forever()"))
		javatest.Must(t, err)
		var progress protocol.ProgressStartEventBody
		for progress.RequestId != seq { // the launch may have had some too
			e.event("progressStart", &progress)
		}
		e.call("cancel", args{"progressId": progress.ProgressId}, nil)
		refusal, ok := errors.AsType[*daptest.Refusal](e.Response(seq, nil))
		// On a busy machine the time limit can come first.
		if cancelled = ok && refusal.Short == "cancelled"; !cancelled && (!ok || !strings.Contains(refusal.Full, "did not finish")) {
			t.Fatalf("the evaluation ended with %v", refusal)
		}
		e.event("progressEnd", nil)
	}
	e.refused("evaluate", e.asking("hover", "forever()"), "evaluation")
	e.equal(e.evaluate("repl", "reply()").Result, `"old"`)
	_, err := e.Send("evaluate", e.asking("repl", "forever()"))
	javatest.Must(t, err)
	e.call("disconnect", nil, nil)
}
