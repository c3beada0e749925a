import * as path from "node:path";
import * as vscode from "vscode";
import { Builder } from "./builder";
import { Project, findProject, mainClassOf } from "./project";

/** The fields of a launch configuration that the extension reads. The adapter checks them all. */
export interface Configuration extends vscode.DebugConfiguration {
  program?: string;
  mainClass?: string;
  classPaths?: string[];
  modulePaths?: string[];
  cwd?: string;
  console?: string;
  javaHome?: string;
  /** What was built to get classPaths, and is built again for a hot swap. */
  __project?: Project;
}

/** Fills in the defaults, and builds the Maven or Gradle project unless the configuration has its own paths. */
export async function resolveConfiguration(
  given: Configuration,
  folder: vscode.WorkspaceFolder | undefined,
  builder: Builder,
): Promise<Configuration> {
  if (given.request !== "launch") {
    return given;
  }
  const workspace = folder?.uri.fsPath ?? path.dirname(given.program ?? ".");
  const cwd = path.resolve(workspace, given.cwd ?? ".");
  const javaHome = vscode.workspace.getConfiguration("jdbg", folder).get("javaHome", "");
  const config: Configuration = { console: "integratedTerminal", javaHome, ...given, cwd };
  if (config.console === "integratedTerminal") {
    config.internalConsoleOptions ??= "neverOpen"; // which would cover the terminal
  }

  const source = given.program?.endsWith(".java") ? path.resolve(cwd, given.program) : undefined;
  if (given.classPaths || given.modulePaths || !(source ?? given.mainClass)) {
    return config;
  }
  const project = findProject(source ? path.dirname(source) : cwd, workspace);
  if (!project || (source && !project.hasSource)) {
    return config;
  }
  return {
    ...config,
    program: undefined,
    mainClass: source ? mainClassOf(source) : given.mainClass,
    classPaths: await builder.build(project, config.javaHome),
    __project: project,
  };
}
