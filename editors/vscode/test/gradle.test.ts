import * as assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { findProject, planBuild } from "../src/project";

const extension = path.join(__dirname, "../..");

void test("Gradle builds a subproject and gives its class path", () => {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "jdbg gradle ")));
  fs.cpSync(path.join(extension, "test/workspace/shop"), root, { recursive: true, filter: (file) => !file.endsWith("pom.xml") });
  fs.writeFileSync(path.join(root, "settings.gradle"), "include 'till', 'prices'");
  fs.writeFileSync(path.join(root, "prices/build.gradle"), "plugins { id 'java' }");
  fs.writeFileSync(path.join(root, "till/build.gradle"), "plugins { id 'java' }\ndependencies { implementation project(':prices') }");

  const source = path.join(root, "till/src/main/java/till");
  assert.equal(findProject(source, path.join(root, "till/src")), undefined, "a build outside the workspace was found");
  const project = findProject(source, root);
  assert.equal(project?.tool, "Gradle");
  const build = planBuild(project, path.join(extension, "resources/classpath.gradle"));
  const alone = ["--offline", "--no-daemon", "--gradle-user-home", path.join(root, "home")];
  execFileSync(process.env.GRADLE ?? build.command, [...alone, ...build.args], { cwd: project.root });

  const classPath = fs.readFileSync(build.pathFile, "utf8").split(path.delimiter);
  const built = classPath.filter((entry) => fs.existsSync(entry)).map((entry) => path.relative(root, entry));
  assert.deepEqual(built, ["till/build/classes/java/main", "prices/build/libs/prices.jar"]);
  fs.rmSync(root, { recursive: true, maxRetries: 5 });
});
