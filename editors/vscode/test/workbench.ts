// Real VS Code, as code-server, with the packaged extension installed and a browser looking at it.

import { ChildProcess, execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { Browser, Locator, Page, chromium } from "playwright-core";

/** How long anything may take on a machine that is busy with other work. */
const patience = 120_000;

const codeServer = process.env.CODE_SERVER ?? which("code-server");

function which(program: string): string {
  return execFileSync("which", [program], { encoding: "utf8" }).trim();
}

/** Starts a process in a group of its own, and waits until it prints something, whose first capture it returns. */
export async function startAndAwait(
  command: string,
  args: string[],
  printed: RegExp,
  env = process.env,
): Promise<[ChildProcess, string]> {
  const child = spawn(command, args, { env, detached: true, stdio: "pipe" });
  process.on("exit", () => {
    kill(child);
  });
  let output = "";
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        const found = printed.exec((output += text))?.[1];
        if (found) {
          resolve([child, found]);
        }
      });
    }
    child.on("error", reject).on("exit", () => {
      reject(new Error(`${command} ended early:\n${output}`));
    });
  });
}

export function kill(child: ChildProcess): void {
  if (child.pid && child.exitCode === null && child.signalCode === null) {
    process.kill(-child.pid, "SIGKILL");
  }
}

export class Workbench {
  private constructor(
    readonly page: Page,
    private readonly browser: Browser,
    private readonly server: ChildProcess,
  ) {}

  static async open(scratch: string, workspace: string, vsix: string): Promise<Workbench> {
    const PATH = [path.dirname(codeServer), process.env.PATH].join(path.delimiter); // it needs the node that is beside it
    const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch };
    const folders = ["--extensions-dir", path.join(scratch, "extensions"), "--user-data-dir", path.join(scratch, "user")];
    execFileSync(codeServer, [...folders, "--install-extension", vsix], { env });
    fs.mkdirSync(path.join(scratch, "user", "User"), { recursive: true });
    fs.copyFileSync(path.join(__dirname, "../../test/settings.json"), path.join(scratch, "user", "User", "settings.json"));
    const disabled = ["proxy", "telemetry", "update-check", "workspace-trust"].map((feature) => `--disable-${feature}`);
    const [server, url] = await startAndAwait(
      codeServer,
      [...folders, ...disabled, "--bind-addr", "127.0.0.1:0", "--auth", "none"],
      /listening on (http:\S+)\s/,
      env,
    );
    const browser = await chromium.launch({
      executablePath: which("chromium"),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
      timeout: patience,
    });
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
    page.setDefaultTimeout(patience);
    await page.goto(`${url}?folder=${encodeURIComponent(workspace)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return new Workbench(page, browser, server);
  }

  async close(): Promise<void> {
    await this.browser.close();
    kill(this.server);
  }

  /** Finds what shows some text. An editor's spaces are not plain ones. */
  find(selector: string, text = ""): Locator {
    const pattern = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(" ", "\\s*");
    return this.page.locator(selector, { hasText: new RegExp(pattern) }).first();
  }

  /** Repeats an action until its result shows, because a workbench that is still starting drops some input. */
  async insist(action: () => Promise<unknown>, result: Locator): Promise<void> {
    const deadline = Date.now() + patience;
    for (let timeout = 3000; ; timeout *= 2) {
      await action();
      try {
        await result.waitFor({ timeout });
        return;
      } catch (error) {
        if (Date.now() > deadline) {
          throw error;
        }
      }
    }
  }

  /** Types in the quick input, where ">" starts a command, and picks the row that shows a text. */
  async pick(typed: string, text: string): Promise<void> {
    const input = this.page.locator(".quick-input-box input");
    const row = this.find(".quick-input-list .monaco-list-row", text);
    await this.insist(async () => {
      await this.page.keyboard.press("Escape");
      await this.insist(() => this.page.keyboard.press("F1"), input);
      await input.fill(typed);
    }, row);
    await row.click();
  }

  async command(title: string): Promise<void> {
    await this.pick(">" + title, title);
  }

  /** Opens a file, and sets a breakpoint on the line that has a text. */
  async breakAt(file: string, text: string): Promise<void> {
    await this.pick(file, file);
    const line = this.find(".editor-instance .view-line", text);
    await line.waitFor();
    const breakpoint = this.page.locator(".editor-instance .glyph-margin-widgets [class*=codicon-debug-breakpoint]").first();
    await this.insist(async () => {
      await line.click();
      await this.page.keyboard.press("F9");
    }, breakpoint);
  }

  /** Waits for a row of the Variables view. */
  async variable(name: string, value: string): Promise<void> {
    await this.find(".debug-variables .monaco-list-row", `${name} = ${value}`).waitFor();
  }

  async awaitEnd(): Promise<void> {
    await this.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
  }
}
