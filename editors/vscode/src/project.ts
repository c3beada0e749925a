// What Maven and Gradle must be told in order to build a project and give its class path.

import * as fs from "node:fs";
import * as path from "node:path";

export interface Project {
  tool: "Maven" | "Gradle";
  /** The folder of the module, and that of the whole build. */
  module: string;
  root: string;
  sourceSet: "main" | "test";
  /** Whether the search started below the module's src, and not at a loose file beside it. */
  hasSource: boolean;
}

/** A command that builds a project and leaves its dependencies in pathFile. They follow outputs on the class path. */
export interface Build {
  command: string;
  args: string[];
  pathFile: string;
  outputs: string[];
}

function* ancestors(folder: string): Generator<string> {
  for (let last = ""; folder !== last; last = folder, folder = path.dirname(folder)) {
    yield folder;
  }
}

function holds(folder: string, ...names: string[]): boolean {
  return names.some((name) => fs.existsSync(path.join(folder, name)));
}

/** Returns the project that a folder is in. Build files outside the workspace do not count: nobody has trusted them. */
export function findProject(folder: string, workspace: string): Project | undefined {
  const folders = [...ancestors(folder)].filter((f) => path.relative(workspace, f).split(path.sep)[0] !== "..");
  const module = folders.find((f) => holds(f, "pom.xml", "build.gradle", "build.gradle.kts"));
  if (!module) {
    return undefined;
  }
  const [first, second] = path.relative(module, folder).split(path.sep);
  const place = { module, sourceSet: second === "test" ? "test" : "main", hasSource: first === "src" } as const;
  const above = folders.slice(folders.indexOf(module));
  if (holds(module, "pom.xml")) {
    const aggregates = (f: string) =>
      holds(f, "pom.xml") && fs.readFileSync(path.join(f, "pom.xml"), "utf8").includes("<module>");
    return { ...place, tool: "Maven", root: above.findLast(aggregates) ?? module };
  }
  return { ...place, tool: "Gradle", root: above.find((f) => holds(f, "settings.gradle", "settings.gradle.kts")) ?? module };
}

export function planBuild({ tool, module, root, sourceSet }: Project, gradleScript: string): Build {
  const prefer = (wrapper: string, installed: string) => (holds(root, wrapper) ? path.join(root, wrapper) : installed);
  if (tool === "Gradle") {
    const pathFile = path.join(module, "build", "jdbg.classpath");
    const properties = [`-Pjdbg.project=${module}`, `-Pjdbg.sourceSet=${sourceSet}`, `-Pjdbg.output=${pathFile}`];
    const args = ["--quiet", "--init-script", gradleScript, ...properties, "jdbgClassPath"];
    return { command: prefer("gradlew", "gradle"), args, pathFile, outputs: [] };
  }
  const test = sourceSet === "test";
  const pathFile = path.join("target", "jdbg.classpath"); // relative, so that each module writes its own
  return {
    command: prefer("mvnw", "mvn"),
    args: [
      ...["--quiet", "--batch-mode", "--projects", path.relative(root, module) || ".", "--also-make"],
      ...[test ? "test-compile" : "compile", "dependency:build-classpath"],
      ...[`-Dmdep.outputFile=${pathFile}`, `-DincludeScope=${test ? "test" : "runtime"}`],
    ],
    pathFile: path.join(module, pathFile),
    outputs: (test ? ["test-classes", "classes"] : ["classes"]).map((name) => path.join(module, "target", name)),
  };
}

/** Returns the name of the class that a source file is named after. */
export function mainClassOf(file: string): string {
  const declared = /^\s*package\s+([^\s;]+)\s*;/m.exec(fs.readFileSync(file, "utf8"))?.[1];
  return (declared ? declared + "." : "") + path.basename(file, ".java");
}
