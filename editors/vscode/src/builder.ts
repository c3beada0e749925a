import { spawn } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { Build, Project, planBuild } from "./project";

/** Runs Maven or Gradle, with a progress notice that can cancel it, and keeps what it prints. */
export class Builder implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("jdbg");

  constructor(private readonly gradleScript: string) {}

  /** Builds a project and returns its class path. */
  async build(project: Project, javaHome: string | undefined): Promise<string[]> {
    const build = planBuild(project, this.gradleScript);
    const title = `Building ${path.basename(project.module)} with ${project.tool}`;
    await vscode.window.withProgress({ title, location: vscode.ProgressLocation.Notification, cancellable: true }, (_, token) =>
      this.run(build, project, javaHome, token),
    );
    return [...build.outputs, ...fs.readFileSync(build.pathFile, "utf8").split(path.delimiter).filter(Boolean)];
  }

  private run(build: Build, project: Project, javaHome: string | undefined, token: vscode.CancellationToken): Promise<void> {
    this.output.replace(`${build.command} ${build.args.join(" ")}\n`);
    const env = javaHome ? { ...process.env, JAVA_HOME: javaHome } : process.env;
    const child = spawn(build.command, build.args, { cwd: project.root, env, stdio: ["ignore", "pipe", "pipe"] });
    token.onCancellationRequested(() => child.kill());
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        this.output.append(text);
      });
    }
    return new Promise((resolve, reject) => {
      child.on("error", (error) => {
        reject(new Error(`Cannot run ${project.tool} (${error.message}). Install it, or set "classPaths" in launch.json.`));
      });
      child.on("close", (status) => {
        if (status === 0) {
          resolve();
        } else if (token.isCancellationRequested) {
          reject(new vscode.CancellationError());
        } else {
          this.output.show(true);
          reject(new Error(`The ${project.tool} build failed. The jdbg output channel says why.`));
        }
      });
    });
  }

  dispose(): void {
    this.output.dispose();
  }
}
