// The playground, used as people use it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { clipboard, freshPage, HOME, open, ROOT, verdict } from "./browser.ts";

const define = (name: string, instruction: string) => `define i8 @${name}(i8 %x) {\n  %r = ${instruction}\n  ret i8 %r\n}\n`;
const RIGHT = define("src", "mul i8 %x, 2") + define("tgt", "shl i8 %x, 1");
const WRONG = define("src", "add i8 %x, 1") + define("tgt", "add nuw i8 %x, 1");
const SECOND = RIGHT.replace("@src", "@src2").replace("@tgt", "@tgt2");
/** It is wrong, and to show that is to factor the product of two large primes. */
const FACTORING = `define i1 @src(i128 noundef %a, i128 noundef %b) {
  %x = zext i128 %a to i256
  %y = zext i128 %b to i256
  %p = mul i256 %x, %y
  %r = icmp eq i256 %p, ${(2n ** 127n - 1n) * (2n ** 107n - 1n)}
  ret i1 %r
}
define i1 @tgt(i128 noundef %a, i128 noundef %b) {
  ret i1 false
}
`;

const results = (page: Page) => page.locator("#results").innerText();

async function type(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Source" }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(text.replace(/^ +/gm, ""));
}

void test("a wrong pair is typed, refuted, and shared by a link", async (t) => {
  const page = await freshPage(t);
  await page.goto(HOME);
  await type(page, WRONG);
  const showsTheCounterexample = async (page: Page) => {
    assert.equal(await verdict(page), "incorrect");
    assert.match(await results(page), /Target is more poisonous than source[^]*i8 %x = #xff \(255, -1\)/);
    assert.equal(await page.locator(".blamed").textContent(), "%r = add nuw i8 %x, 1poison");
    assert.deepEqual(await page.locator(".value").allTextContents(), ["%x = 255 (-1)", "0", "poison"]);
    assert.equal(await page.locator(".blamed .keyword").textContent(), "add");
  };
  await showsTheCounterexample(page);
  await page.getByLabel("No undef inputs").check();
  await page.getByRole("button", { name: "Copy link" }).click();

  const other = await freshPage(t);
  await other.goto(await clipboard(page));
  await showsTheCounterexample(other);
  assert.equal(await other.getByLabel("Flags").inputValue(), "--disable-undef-input");

  await type(other, RIGHT);
  assert.equal(await verdict(other), "correct");
  assert.equal(await other.locator(".blamed, .value").count(), 0);
  assert.equal(other.url(), HOME);
  await other.reload();
  assert.equal(await verdict(other), "correct");
});

void test("a link of version 1 opens, and a bad link says what is wrong", async (t) => {
  const page = await freshPage(t);
  const stored = readFileSync(`${ROOT}web/tests/link-v1.txt`, "utf8").trim();
  await page.goto(HOME + stored);
  assert.equal(await verdict(page), "1 incorrect, 1 correct");
  const packed = (json: unknown) => `#v1.${deflateSync(JSON.stringify(json)).toString("base64url")}`;
  const links = [
    [stored.slice(0, -9), /cut short/],
    [stored.replace("v1", "v2"), /later release/],
    [packed({ command: "verify", source: 7, flags: "" }), /damaged/],
    ["#heading", /not made by the playground/],
    [packed({ command: "verify", source: " ".repeat(8e6), flags: "" }), /too large/],
    [packed({ command: "verify", source: "\n".repeat(1e6 + 1), flags: "" }), /takes up to/],
  ] as const;
  for (const [link, message] of links) {
    await page.goto(HOME + link);
    await page.locator("article.error", { hasText: message }).waitFor();
    assert.equal(await verdict(page), "1 error");
  }
});

void test("a pair that times out costs no other result, and the page goes on", async (t) => {
  const page = await freshPage(t);
  assert.equal(await open(page, { source: FACTORING + SECOND, flags: "--timeout 1" }), "1 unknown, 1 correct");
  assert.match(await results(page), /Timeout[^]*no Z3[^]*llrefine verify input\.ll --timeout 1/);

  await page.getByLabel("Flags").fill("--timeout 1h");
  await page.getByText("checking 1 of 2").waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  assert.equal(await verdict(page), "2 unknown");

  await page.getByLabel("Flags").fill("--timeout 2h");
  await page.getByText("checking 1 of 2").waitFor();
  await type(page, RIGHT);
  assert.equal(await verdict(page), "correct");
});

const MISHAPS = [
  ["hangs", "for (;;);", /stopped at the time limit/],
  ["crashes", "throw new RangeError('out of stack')", /crashed.*out of stack/],
] as const;
for (const [what, code, reason] of MISHAPS) {
  void test(`a worker that ${what} is replaced`, async (t) => {
    const page = await freshPage(t);
    // The mishap comes when the first job reads the clock.
    const patch = `addEventListener("message", ({ data }) => { if (!data.request.skip) performance.now = () => { ${code} } });`;
    const body = patch + readFileSync(`${ROOT}web/dist/worker.js`, "utf8");
    await page.route(`${HOME}worker.js`, (route) => route.fulfill({ body, contentType: "text/javascript" }));
    assert.equal(await open(page, { source: WRONG + SECOND, flags: "--timeout 3" }), "1 unknown, 1 correct");
    assert.match(await results(page), reason);
  });
}

void test("a failed download is reported, and tried again", async (t) => {
  const page = await freshPage(t);
  await page.route(`${HOME}llrefine.wasm`, (route) => route.fulfill({ status: 503 }), { times: 1 });
  assert.equal(await open(page, { source: WRONG }), "1 error");
  assert.match(await results(page), /could not be loaded/);
  assert.equal(await open(page, { source: RIGHT }), "correct");
});

void test("a rule's counterexample stands beside its lines", async (t) => {
  const page = await freshPage(t);
  assert.equal(await open(page, { source: "%r = add i8 %x, 1\n=>\n%r = add nuw i8 %x, 1" }), "incorrect");
  assert.deepEqual(await page.locator(".value").allTextContents(), ["0", "%x = 255 (-1)", "poison"]);
});

void test("errors are marked in place", async (t) => {
  const page = await freshPage(t);
  const source = define("src", "add i8 %x, 1") + define("tgt", "add i8 %x, %nowhere").replaceAll("%r", '%"é→"');
  assert.equal(await open(page, { source: source + SECOND }), "1 error, 1 correct");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "%nowhere");
  assert.equal(await open(page, { source: "Pre: isPowerOf3(C)\n%r = add %x, C\n=>\n%r = %x" }), "1 error");
  assert.match((await page.locator(".cm-lintRange-error").allTextContents()).join(""), /isPowerOf3/);
  for (const source of ["", define("src", "add i8 %x, 1")]) assert.equal(await open(page, { source }), "1 error");
});

void test("text as people save it gets the same verdict", async (t) => {
  const page = await freshPage(t);
  for (const source of [RIGHT, "%r = add %x, 0\n=>\n%r = %x\n"]) {
    assert.equal(await open(page, { source: `\ufeff${source.replaceAll("\n", "\r\n")}` }), "correct");
  }
});

void test("two modules each get their own marks", async (t) => {
  const page = await freshPage(t);
  const [plain, flagged] = [define("f", "add i8 %x, 1"), `\n${define("f", "add nuw i8 %x, 1")}`];
  assert.equal(await open(page, { source: plain, target: flagged }), "incorrect");
  assert.deepEqual(await page.locator("#target .blamed .value").allTextContents(), ["poison"]);
  assert.equal(await open(page, { source: flagged, target: plain, flags: "-bidirectional" }), "1 incorrect, 1 correct");
  assert.deepEqual(await page.locator("#source .blamed .value").allTextContents(), ["poison"]);
  assert.equal(await open(page, { source: plain + define("g", "add i8 %x, 2"), target: plain }), "1 unknown, 1 correct");
});

void test("--module compares two modules as wholes", async (t) => {
  const page = await freshPage(t);
  const reader = "define i8 @f() {\n  %r = load i8, ptr @g\n  ret i8 %r\n}\n";
  const [source, flags] = [`@g = internal global i8 7\n${reader}`, "--module"];
  assert.equal(await open(page, { source, target: "define i8 @f() {\n  ret i8 7\n}\n", flags }), "correct");
  assert.equal(await open(page, { source, target: "define i8 @f() {\n  ret i8 8\n}\n", flags }), "incorrect");
  assert.equal(await open(page, { source, flags }), "1 error");
});

void test("flags work as on the command line, short of those that name files and programs", async (t) => {
  const page = await freshPage(t);
  const source = define("src", "mul i8 %x, 2") + define("tgt", "add i8 %x, %x");
  assert.equal(await open(page, { source }), "incorrect");
  assert.equal(await open(page, { source, flags: "--allow undef" }), "correct");
  assert.equal(await open(page, { source, flags: "-disable-undef-input --widths 4-6" }), "correct");
  assert.match(await results(page), /proved at 4-6 bits/);
  const refusals = [
    ["--solver cvc5", /does not take --solver/],
    ["--dump-smt x", /does not take --dump-smt/],
    ["--timeou 1", /similar argument exists: '--timeout'/],
    ["--func 'a", /unclosed quote/],
    ["--help", /--src-unroll/],
  ] as const;
  for (const [flags, message] of refusals) {
    assert.equal(await open(page, { source, flags }), "1 error");
    assert.match(await results(page), message);
  }
});

void test("text from a link stays text, in the page and in Markdown", async (t) => {
  const page = await freshPage(t);
  const markup = "<img src=x onerror=alert(1)>````";
  assert.equal(await open(page, { source: WRONG.replaceAll("%x", `%"${markup}"`) }), "incorrect");
  assert.ok((await results(page)).includes(markup));
  assert.equal(await page.locator("img[src=x]").count(), 0);
  await page.getByRole("button", { name: "Copy as Markdown" }).click();
  const [prose = "", source = "", between, report = "", end] = (await clipboard(page)).split(/^`````\w*$/m);
  assert.match(prose, /^\*\*llrefine: incorrect\*\* \(\[open in the playground\]\(<http:[^\s<>]+#v1\.[-\w]+>\)\)\n\n$/);
  assert.ok(source.includes("add nuw") && report.includes("Transformation doesn't verify!"));
  assert.deepEqual([between, end], ["\n\n", "\n"]);
});

void test("every example gets a verdict, and a rule that was found can be edited", async (t) => {
  const page = await freshPage(t);
  await page.goto(HOME);
  const choose = async (label: string) => {
    await page.getByLabel("Examples").selectOption({ label });
    assert.match(await verdict(page), /^(correct|incorrect|bounded)$/, label);
    return results(page);
  };
  const shown = new Map<string, string>();
  for (const label of await page.locator("#examples optgroup option").allTextContents()) shown.set(label, await choose(label));
  assert.match(shown.get("A rule for every constant and width") ?? "", /could also carry `nuw`/);
  assert.match(shown.get("A vectorised loop") ?? "", /^correct/);
  assert.match(shown.get("Infer a precondition") ?? "", /Pre: isPowerOf2/);
  assert.match(await choose("Generalize an example"), /lshr %a, C/);
  await page.getByRole("button", { name: "Edit this rule" }).click();
  assert.equal(await verdict(page), "correct");
  assert.match(await results(page), /input\.opt[^]*proved at/);
});

void test("the keyboard reaches every control, and leaves the editor", async (t) => {
  const page = await freshPage(t);
  await open(page, { source: WRONG });
  const visited: string[] = [];
  for (let step = 0; step < 13; step++) {
    await page.keyboard.press("Tab");
    visited.push(await page.locator(":focus").evaluate((it) => it.id || (it.ariaLabel ?? it.getAttribute("value") ?? it.textContent)));
  }
  const switches = ["--disable-undef-input", "--disable-poison-input", "--bidirectional", "--suggest"];
  const controls = ["copy-link", "copy-markdown", "examples", "command", "flags", ...switches, "two-modules"];
  assert.deepEqual(visited, [...controls, "Source", "input.ll:6", "Full report"]);
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.type("%r = add i8 1, %x");
  assert.equal(await verdict(page), "correct");
});

void test("it fits a phone, and follows dark mode", async (t) => {
  const page = await freshPage(t, { viewport: { width: 360, height: 640 }, colorScheme: "dark" });
  await page.goto(HOME);
  await verdict(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const status = await page.locator("#status").boundingBox();
  assert.ok(status && status.y + status.height <= 640, "the verdict is in view");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(20, 23, 28)");
  await page.emulateMedia({ colorScheme: "light" });
  assert.equal(await background(), "rgb(255, 255, 255)");
});

void test("the page is under 3 MB compressed", (t) => {
  const sizes = readdirSync(`${ROOT}web/dist`).map((file) => gzipSync(readFileSync(`${ROOT}web/dist/${file}`)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes with gzip`);
  assert.ok(total < 3e6);
});

void test("no path of the verifier reads the standard library's clock, which panics in a browser", () => {
  const reads = readFileSync(`${ROOT}web/dist/llrefine.wasm`).includes("time not implemented on this platform");
  assert.ok(!reads, "use llrefine_clock in the place of std::time::Instant");
});
