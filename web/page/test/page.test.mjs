// web/browser_test.go runs this. SCREENSHOTS names a folder that gets pictures, in light and in dark.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { JDBG = "", SCENARIOS = "", PROGRAMS = "", SCRATCH = "", SCREENSHOTS } = process.env;
const patience = 60_000;
const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(), args: ["--disable-gpu"], timeout: 2 * patience });
after(() => browser.close());

/**
 * Runs steps on a page, which must raise no error and ask for nothing but itself.
 * @param {string} url
 * @param {(page: Page) => Promise<void>} steps
 */
async function visit(url, steps) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  /** @type {string[]} */
  const problems = [];
  page.setDefaultTimeout(patience);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url() === url || problems.push(`asked for ${request.url()}`));
  try {
    await page.goto(url);
    await steps(page);
  } catch (error) {
    await photograph(page, "failure");
    throw error;
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

/**
 * Runs jdbg and visits its page. Then an interrupt must end it.
 * @param {string} cwd
 * @param {string[]} args
 * @param {(page: Page, jdbg: { stdin: import("node:stream").Writable }) => Promise<void>} steps
 */
async function visitLive(cwd, args, steps) {
  const jdbg = spawn(JDBG, args, { cwd, stdio: ["pipe", "ignore", "pipe"] }), exited = once(jdbg, "exit");
  try {
    const [line] = await once(createInterface(jdbg.stderr), "line").then((lines) => lines.map(String));
    await visit(/http:\S+/.exec(line ?? "")?.[0] ?? assert.fail(line), (page) => steps(page, jdbg));
  } finally {
    jdbg.stdin.end();
    jdbg.kill("SIGINT");
    await exited;
  }
}

/** @param {Page} page @param {string} name */
async function photograph(page, name) {
  for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
    if (!SCREENSHOTS) return;
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(400);
    await page.screenshot({ path: join(SCREENSHOTS, `${name}-${colorScheme}.png`) });
  }
}

/** @param {Page} page @param {string} selector @param {string | RegExp} hasText */
const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/** @param {string} scenario @param {string[]} args */
function writeReport(scenario, ...args) {
  const file = join(SCRATCH, `${scenario}.html`);
  spawnSync(JDBG, ["explain", "--html", file, ...args], { cwd: join(SCENARIOS, scenario) });
  return pathToFileURL(file).href;
}

const spreads = ["-cp", "app.jar:store-1.4.jar:config-2.1.jar", "shop.App"];

void test("a report draws the chain from the root down, with no box on another", () =>
  visit(writeReport("03-spreads", ...spreads), async (page) => {
    await see(page, ".node.caught", "FutureTask.run");
    await see(page, ".node.failed", /store\.Store\.<clinit> failed.*store-1\.4\.jar/);
    const boxes = await page.locator(".node").evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect()).map(({ left, right, top, bottom }) => ({ left, right, top, bottom })));
    assert.equal(await page.locator(".edge").count(), boxes.length - 1);
    boxes.forEach((a, i) => {
      assert.ok(i === 0 || a.top > (boxes[0]?.bottom ?? 0), "a link is above the root");
      assert.ok(boxes.slice(i + 1).every((b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top), "two links overlap");
    });
    await photograph(page, "report");
  }));

void test("a deadlock is a cycle", () =>
  visit(writeReport("05-deadlock", "-cp", "app.jar", "App"), async (page) => {
    await see(page, ".node", "Thread left waits for Circle");
    assert.equal(await page.locator(".edge.closes").count(), 1);
    await photograph(page, "deadlock");
  }));

void test("a message stays text", () =>
  visit(writeReport("text-stays-text", "-cp", "classes", "App"), async (page) => {
    await see(page, ".node.root", "</script><img src=x");
    assert.equal(await page.locator("img").count(), 0);
  }));

void test("the failures, the timeline and the loaders outlive the program", () =>
  visitLive(join(SCENARIOS, "03-spreads"), ["explain", "--web", ...spreads], async (page) => {
    await see(page, ".phase", "ended, exit status 1");
    await page.keyboard.press("2");
    await see(page, ".node.root", "db.properties is missing");
    await photograph(page, "failures");
    await page.keyboard.press("3");
    await page.getByRole("img", { name: "3 initialisers on 2 threads" }).waitFor();
    await page.keyboard.press("ArrowDown");
    await see(page, ".why .node.root", "db.properties is missing");
    await page.getByLabel("Include the JDK").check();
    await photograph(page, "initialisation");
    await page.keyboard.press("/");
    await page.getByRole("searchbox").fill("app");
    await page.locator(".row.class", { hasText: "shop.App" }).first().click();
    await see(page, ".why h2", "shop.App is initialised, from app.jar");
    await photograph(page, "classes");
  }));

void test("the stepper stops by click, and shows the stack change with each instruction", () =>
  visitLive("test", ["run", "--web", "-cp", PROGRAMS, "Cafe"], async (page) => {
    /** @param {string} key @param {string} mnemonic */
    const pressUntil = async (key, mnemonic) => {
      await see(page, ".phase", "paused");
      await page.keyboard.press(key);
      await see(page, ".bytecode .current .mnemonic", mnemonic);
    };
    const stack = page.locator(".stack .cell code");
    await see(page, ".phase", "ended, exit status 0");
    await page.getByRole("button", { name: "Restart" }).click();
    await pressUntil("i", "new");
    await page.getByLabel("Breakpoint at line 25").click();
    await see(page, ".breakpoints li", "Cafe.java:25");
    await pressUntil("c", "getstatic");
    await see(page, ".compiler li", "Cafe.bill");
    await pressUntil("s", "lconst_0");
    await page.locator(".bytecode .row", { hasText: "imul" }).getByRole("button").click();
    await see(page, ".breakpoints li", "bill");
    await pressUntil("c", "imul");
    assert.deepEqual(await stack.allTextContents(), ["20", "3"]);
    await see(page, ".lesson", "Pops two ints and pushes their product");
    await photograph(page, "stepper");
    await pressUntil("i", "istore");
    assert.deepEqual(await stack.allTextContents(), ["60"]);
    await pressUntil("i", "aload");
    await see(page, ".locals .changed", /cost\s*int\s*60/);
    await page.keyboard.press("ArrowDown");
    await see(page, ".source .current", "Today");
    await page.getByRole("button", { name: /^Clear Cafe\.bill/ }).click();
    await page.locator(".breakpoints li", { hasText: "bill" }).waitFor({ state: "detached" });
    await page.keyboard.press("c");
    await see(page, ".phase", "ended");
  }));

void test("the REPL and the page share one program", () =>
  visitLive("test", ["debug", "--web", "-cp", PROGRAMS, "Cafe"], async (page, jdbg) => {
    await see(page, ".phase", "paused before the main class loads");
    jdbg.stdin.write("break Cafe.java:13\ncontinue\n");
    await see(page, ".source .current", "total += cost");
    await see(page, ".breakpoints li", "Cafe.java:13");
    await page.keyboard.press("n");
    await see(page, ".source .current", "}");
    await page.keyboard.press("z");
    await see(page, ".source .current", "total += cost");
    await see(page, ".history.past", "ago");
    await photograph(page, "past");
    await page.getByLabel("Timeline").press("Home");
    await see(page, ".history.past", /\d,\d+ ticks ago/);
    await page.getByLabel("Timeline").press("End");
    await see(page, ".history", "the present");
    await see(page, ".source .current", "}");
    jdbg.stdin.write("set total = 1234\n");
    await see(page, ".locals .cell", /total\s*long\s*1234/);
  }));

void test("with 20,000 classes, only what is in sight is drawn", (t) =>
  visitLive(".", ["run", "--web", "-cp", PROGRAMS, "Crowd"], async (page) => {
    /** @param {string} what @param {() => Promise<unknown>} steps */
    const timed = async (what, steps) => {
      const start = performance.now();
      await steps();
      t.diagnostic(`${what}: ${Math.round(performance.now() - start)} ms`);
    };
    await see(page, ".phase", "ended, exit status 0");
    await timed("the tree", () => page.keyboard.press("4").then(() => page.getByPlaceholder(/Search 20,\d+ classes/).waitFor()));
    assert.ok((await page.locator(".row").count()) < 100);
    await timed("a search", () => page.getByRole("searchbox").fill("member29999").then(() => see(page, ".row.class", "Member29999")));
    await timed("an explanation", () => page.locator(".row.class").click().then(() => see(page, ".why h2", "loader west")));
    await page.getByRole("searchbox").blur();
    await timed("the timeline", () => page.keyboard.press("3").then(() => page.getByRole("img", { name: /^20,00\d initialisers on 2 threads/ }).waitFor()));
    await photograph(page, "crowd");
  }));
