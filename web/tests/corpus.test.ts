// The corpus in the browser. A file's first line gives the verdicts that the Rust tests allow it natively.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { toFragment } from "../src/link.ts";
import { freshPage, HOME, ROOT, verdict } from "./browser.ts";

/** Short, since the few hard pairs use all of it. */
const TIMEOUT = "--timeout 2";

/** The browser has fewer methods and less time, so it may only say less. */
function contradicts(browser: string, native: string[]): boolean {
  return !native.includes(browser) && (browser === "correct" || browser === "incorrect");
}

/** Opens a link, and gives the results. It runs in the page, which is much quicker than driving the page from outside. */
async function follow(fragment: string): Promise<{ verdict: string; reason: string }[]> {
  const status = document.getElementById("status") as HTMLElement;
  status.className = "busy";
  location.hash = fragment;
  while (status.className === "busy") await new Promise((resolve) => setTimeout(resolve, 5));
  const cards = [...document.querySelectorAll("article:not(.warning)")];
  return cards.map((card) => ({ verdict: card.className, reason: card.querySelector("p")?.textContent ?? "" }));
}

void test("no verdict on the corpus contradicts the native one, and at least 95% are the same", async (t) => {
  const page = await freshPage(t);
  await page.goto(HOME);
  await verdict(page);
  // Painting would take longer than verifying.
  await page.addStyleTag({ content: "body { display: none }" });
  const files = readdirSync(`${ROOT}corpus`, { recursive: true, encoding: "utf8" }).filter((it) => /\.(ll|opt)$/.test(it));
  let [all, same] = [0, 0];
  for (const file of files.sort()) {
    const source = readFileSync(`${ROOT}corpus/${file}`, "utf8");
    const header = (key: string) => new RegExp(`^; ${key}: (.*)`, "m").exec(source)?.[1]?.trim() ?? "";
    const fragment = await toFragment({ command: "verify", source, flags: `${header("args")} ${TIMEOUT}` });
    const cards = await page.evaluate(follow, fragment);
    assert.ok(cards.length > 0, file);
    const native = header("expect").split(" ");
    for (const { verdict, reason } of cards) {
      const told = `${file}: ${verdict}: ${reason}`;
      assert.ok(verdict !== "error" && !reason.includes("crashed") && !contradicts(verdict, native), told);
      all += 1;
      if (native.includes(verdict)) same += 1;
      else t.diagnostic(told);
    }
  }
  t.diagnostic(`${same} of ${all} results in ${files.length} files are the same`);
  assert.ok(files.length > 100 && same >= 0.95 * all);
});
