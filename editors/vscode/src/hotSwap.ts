import * as path from "node:path";
import * as vscode from "vscode";
import { Builder } from "./builder";
import { Configuration } from "./configuration";

/** How long class files must stay unchanged before a build is taken to be over. */
const quietMilliseconds = 500;

/** Asks each jdbg session to swap in new code when a source file is saved or a class file changes. */
export class HotSwap implements vscode.Disposable {
  private readonly watchers = new Map<string, SessionWatcher>();
  private readonly subscriptions: vscode.Disposable[];

  constructor(builder: Builder) {
    this.subscriptions = [
      vscode.debug.onDidStartDebugSession((session) => {
        if (session.type === "jdbg" && !session.configuration.noDebug) {
          this.watchers.set(session.id, new SessionWatcher(session, builder));
        }
      }),
      vscode.debug.onDidTerminateDebugSession((session) => {
        this.watchers.get(session.id)?.dispose();
        this.watchers.delete(session.id);
      }),
    ];
  }

  swapActive(): void {
    this.watchers.get(vscode.debug.activeDebugSession?.id ?? "")?.swap(true);
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions, ...this.watchers.values()).dispose();
  }
}

class SessionWatcher implements vscode.Disposable {
  private readonly config: Configuration;
  private readonly subscriptions: vscode.Disposable[] = [];
  private timer?: NodeJS.Timeout;
  /** The end of the last swap. They take turns, so that none sees half a build. */
  private idle = Promise.resolve();

  constructor(
    private readonly session: vscode.DebugSession,
    private readonly builder: Builder,
  ) {
    this.config = session.configuration;
    const cwd = this.config.cwd ?? session.workspaceFolder?.uri.fsPath ?? ".";
    const roots = [...(this.config.classPaths ?? ["."]), ...(this.config.modulePaths ?? [])];
    for (const root of roots.filter((entry) => !/(\.jar|\*)$/.test(entry))) {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(path.resolve(cwd, root), "**/*.class"));
      this.subscriptions.push(watcher, watcher.onDidChange(this.classChanged), watcher.onDidCreate(this.classChanged));
    }
    this.subscriptions.push(
      vscode.workspace.onDidSaveTextDocument((document) => {
        if (document.languageId === "java" && isAutomatic()) {
          this.swap(true);
        }
      }),
    );
  }

  private readonly classChanged = () => {
    clearTimeout(this.timer);
    if (isAutomatic()) {
      this.timer = setTimeout(() => {
        this.swap(false);
      }, quietMilliseconds);
    }
  };

  swap(build: boolean): void {
    this.idle = this.idle.then(async () => {
      try {
        if (build && this.config.__project) {
          await this.builder.build(this.config.__project, this.config.javaHome);
        }
        const { changedClasses } = (await this.session.customRequest("redefineClasses")) as { changedClasses: string[] };
        if (changedClasses.length > 0) {
          vscode.window.setStatusBarMessage(`$(zap) Swapped in ${changedClasses.join(", ")}`, 10_000);
        }
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) {
          void vscode.window.showWarningMessage(`The old code is still running: ${(error as Error).message}`);
        }
      }
    });
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }
}

function isAutomatic(): boolean {
  return vscode.workspace.getConfiguration("jdbg").get("hotSwapOnChange", true);
}
