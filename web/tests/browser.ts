// Serves web/dist on this machine, and opens it in Chromium.

import * as esbuild from "esbuild";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, type TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { toFragment } from "../src/link.ts";
import type { Input } from "../src/protocol.ts";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

const server = await esbuild.context({ logLevel: "error" });
const { port } = await server.serve({ servedir: `${ROOT}web`, host: "127.0.0.1", port: 0 });
/** It is below the server's root, as a project's page on GitHub is. */
export const HOME = `http://127.0.0.1:${port}/dist/`;

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });

after(async () => {
  await browser.close();
  await server.dispose();
});

/** A page with nothing in common with any other. The test fails if it throws, or asks for anything but its own files. */
export async function freshPage(test: TestContext, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  context.setDefaultTimeout(120_000);
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("request", (request) => {
    if (!request.url().startsWith(HOME) || request.method() !== "GET") faults.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

/** Waits for the run to end, and gives its summary. */
export async function verdict(page: Page): Promise<string> {
  return page.locator("#status:not(.busy)").innerText();
}

/** Follows a link to `input`, and waits for its summary. */
export async function open(page: Page, input: Partial<Input>): Promise<string> {
  const url = `${HOME}#${await toFragment({ command: "verify", source: "", flags: "", ...input })}`;
  // Going to another fragment does not load the page again, so the last input's verdict is still on it.
  await page.evaluate(() => document.getElementById("status")?.setAttribute("class", "busy"));
  await page.goto(url);
  return verdict(page);
}

export async function clipboard(page: Page): Promise<string> {
  await page.locator("#notice", { hasText: "Copied" }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}
