// One editor goes through the tests in order, because starting it is most of the time they take.
// SCREENSHOTS names a folder that gets a picture of each stop, and of a failure.

import * as assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { Workbench, kill, startAndAwait } from "./workbench";

const extension = path.join(__dirname, "../..");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "jdbg-vscode-"));
const workspace = path.join(scratch, "café");
let editor: Workbench;

before(async () => {
  fs.cpSync(path.join(extension, "test/workspace"), workspace, { recursive: true });
  editor = await Workbench.open(scratch, workspace, path.join(extension, "jdbg.vsix"));
});

after(async () => {
  await editor.close();
  fs.rmSync(scratch, { recursive: true, maxRetries: 5 });
});

async function photograph(name: string): Promise<void> {
  if (process.env.SCREENSHOTS) {
    await editor.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
  }
}

let failed = false;

/** A failure leaves the editor in an unknown state, so the later tests fail at once and do not wait for it. */
function scenario(name: string, steps: () => Promise<void>): void {
  void test(name, async () => {
    assert.ok(!failed, "an earlier test failed");
    try {
      await steps();
    } catch (error) {
      failed = true;
      await photograph("failure");
      throw error;
    }
  });
}

async function pressF5(): Promise<void> {
  const starting = editor.find(".debug-toolbar:visible, .notification-toast, .debug-viewlet .monaco-progress-container.active");
  await editor.insist(() => editor.page.keyboard.press("F5"), starting);
}

async function startConfiguration(name: string): Promise<void> {
  await editor.pick("debug " + name, name);
}

async function dismissError(text: string): Promise<void> {
  await editor.find(".monaco-dialog-box", text).waitFor();
  await photograph("error");
  await editor.find(".monaco-dialog-box .monaco-button", "Cancel").click();
}

scenario("F5 with no launch.json reaches a breakpoint, the bytecode and the operand stack", async () => {
  await editor.breakAt("Cafe.java", "int total = price * cups");
  await pressF5();
  await editor.variable("price", "20");
  await editor.find(".editor-instance .view-line", "order.cups(); cups = 3").waitFor(); // an inline value
  await photograph("breakpoint");

  await editor.find(".editor-instance .view-line", "served += cups").click({ position: { x: 100, y: 5 } });
  await editor.command("Open Disassembly View");
  const multiply = editor.find(".disassembly-view .monaco-list-row", "imul");
  await multiply.locator(".codicon").click();
  await multiply.locator(".codicon-debug-breakpoint").waitFor();
  await editor.page.locator(".debug-toolbar .codicon-debug-continue").click();
  await editor.find(".debug-call-stack .monaco-list-row", "instruction breakpoint").waitFor();
  await multiply.locator(".codicon-debug-stackframe").waitFor();
  await editor.find(".debug-variables .monaco-list-row", "Operand Stack").click();
  await editor.variable("$op0", "3");
  await editor.variable("$op1", "20");
  await editor.command("View: Toggle Panel Visibility");
  await photograph("operands");
  await editor.command("View: Toggle Panel Visibility");

  await editor.page.locator(".debug-toolbar .codicon-debug-step-back").click(); // one instruction, in this view
  await editor.variable("$op0", "20");
  await editor.page.locator(".debug-toolbar .codicon-debug-continue").click();
  await editor.variable("$op0", "3");

  await editor.page.locator(".debug-toolbar .codicon-debug-continue").click();
  await editor.find(".xterm-rows", "To pay: 60").waitFor();
  await editor.awaitEnd();
  await editor.command("View: Close All Editors");
});

scenario("a class failure shows its root cause, and is drawn in a panel", async () => {
  const drawn = (text: string) =>
    editor.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame").locator(".node", { hasText: text }).waitFor();
  await editor.pick("Port.java", "Port.java");
  await editor.find(".editor-instance .view-line", "no warm-up").click();
  await pressF5();
  await editor.find(".exception-widget", "Root cause: NumberFormatException").waitFor();
  await editor.command("jdbg: Explain Class Failures");
  await drawn("Caught and dropped by Port.main");
  await editor.page.locator(".debug-toolbar .codicon-debug-continue").click();
  await drawn("it ends thread main");
  await editor.awaitEnd();
  await photograph("class-failures");
  await editor.command("View: Close All Editors");
});

scenario("F5 builds a Maven module, and saving a file swaps it in", async () => {
  await editor.breakAt("Till.java", "Thread.sleep(price)");
  await pressF5();
  await editor.variable("price", "20");
  await editor.pick("Prices.java", "Prices.java");
  await editor.find(".editor-instance .view-line span span", "20").dblclick();
  await editor.page.keyboard.insertText("25");
  await editor.page.keyboard.press("Control+s");
  await editor.find(".statusbar-item", "Swapped in prices.Prices").waitFor();
  await editor.page.locator(".debug-toolbar .codicon-debug-continue").click();
  await editor.variable("price", "25");
  await editor.page.locator(".debug-toolbar .codicon-debug-stop").click();
  await editor.awaitEnd();
});

scenario("attaching works, and mistakes are explained", async () => {
  const agent = "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0";
  const [[hotspot, jdwpPort], [clock, port]] = await Promise.all([
    startAndAwait("java", [agent, "Clock"], /address: (\d+)\s/),
    startAndAwait(path.join(extension, "bin/jdbg"), ["run", "--dap", "0", path.join(workspace, "Clock.java")], /:(\d+)\s/),
  ]);
  const configurations = [
    { type: "jdbg", request: "attach", name: "Wrong port", port: Number(jdwpPort) },
    { type: "jdbg", request: "launch", name: "No JDK", mainClass: "Clock", javaHome: "/no/such/jdk", console: "internalConsole" },
    { type: "jdbg", request: "attach", name: "Running clock", port: Number(port) },
  ];
  fs.mkdirSync(path.join(workspace, ".vscode"));
  fs.writeFileSync(path.join(workspace, ".vscode/launch.json"), JSON.stringify({ configurations }));

  await editor.breakAt("Clock.java", "Thread.sleep(20)");
  await startConfiguration("No JDK");
  await dismissError("/no/such/jdk");
  await startConfiguration("Wrong port");
  await dismissError("If it is a JDWP port");
  await startConfiguration("Running clock");
  await editor.variable("state", '"ticking"');
  await photograph("attached");
  await editor.page.locator(".debug-toolbar .codicon-debug-disconnect").click();
  await editor.awaitEnd();
  assert.equal(clock.exitCode, null);
  kill(clock);
  kill(hotspot);
});
