import * as vscode from "vscode";

/** The body of the adapter's classFailures response and event. The page is complete, and has its own security policy. */
interface Failures {
  html: string;
  report: { explanations: unknown[] };
}

/** Shows the adapter's drawing of class failures: those of the program being debugged, or else of the last one that had some. */
export class ClassFailures implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private last?: Failures;
  private readonly listeners = [
    vscode.commands.registerCommand("jdbg.explain", () => this.explain()),
    vscode.debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
      if (session.type === "jdbg" && event === "classFailures") {
        void this.offer(body as Failures);
      }
    }),
  ];

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
    this.panel?.dispose();
  }

  private async explain(): Promise<void> {
    const session = vscode.debug.activeDebugSession;
    const failures = session?.type === "jdbg" ? ((await session.customRequest("classFailures")) as Failures) : this.last;
    if (failures) {
      this.show(failures);
    } else {
      void vscode.window.showInformationMessage("No program that jdbg has run in this window had a class failure.");
    }
  }

  /** The notification says nothing of the program's own, since it would turn text that looks like a link into one. */
  private async offer(failures: Failures): Promise<void> {
    this.last = failures;
    const count = failures.report.explanations.length;
    if (this.panel || (await vscode.window.showWarningMessage(`The program had ${count} class failure${count === 1 ? "" : "s"}.`, "Explain"))) {
      this.show(failures);
    }
  }

  private show({ html }: Failures): void {
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel("jdbg.classFailures", "Class Failures", vscode.ViewColumn.Active, {
        enableScripts: true,
        localResourceRoots: [],
      });
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.panel.webview.html = html;
    this.panel.reveal();
  }
}
