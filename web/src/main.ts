// Joins the form, the verifier, the results and the address bar.

import { byId, element } from "./dom.ts";
import { EXAMPLES, FIRST } from "./examples.ts";
import { Form } from "./form.ts";
import { fromFragment, isInput, toFragment } from "./link.ts";
import { toMarkdown } from "./markdown.ts";
import { marksOf } from "./marks.ts";
import { type Input, TARGET_FILE } from "./protocol.ts";
import { type Actions, cards, summary } from "./results.ts";
import { isFinished, refusal, type Run, Verifier } from "./verifier.ts";

/** How long typing must pause before a run starts, in milliseconds. */
const PAUSE = 250;

const status = byId("status", HTMLElement);
const results = byId("results", HTMLElement);
const notice = byId("notice", HTMLElement);
const stop = byId("stop", HTMLButtonElement);
const copyMarkdown = byId("copy-markdown", HTMLButtonElement);
const menu = byId("examples", HTMLSelectElement);

const form = new Form(edited);
const verifier = new Verifier(show);
const actions: Actions = {
  goTo: (location) => (location.file === TARGET_FILE ? form.target : form.source).goTo(location),
  openRule: (source) => {
    form.input = { command: "verify", source, flags: form.input.flags };
    edited();
  },
};

/** The run whose cards are on the page. */
let shown: Run | undefined;
let pause: ReturnType<typeof setTimeout> | undefined;

function showStatus(run: Run): void {
  const { kind, text } = summary(run);
  status.className = kind;
  status.textContent = text;
  results.ariaBusy = String(!isFinished(run));
  stop.hidden = isFinished(run);
  copyMarkdown.disabled = !isFinished(run);
}

function show(run: Run): void {
  showStatus(run);
  const all = cards(run, actions);
  // The last run's cards stay, dimmed, until there is something to put in their place.
  if (all.length === 0) return;
  if (run !== shown) results.replaceChildren();
  shown = run;
  results.append(...all.slice(results.childElementCount).map((card) => card()));
  const [source, target] = marksOf(run);
  form.source.mark(source);
  form.target.mark(target);
}

function check(): void {
  clearTimeout(pause);
  // The tab's history keeps the input through a reload.
  history.replaceState(form.input, "");
  verifier.start(form.input);
}

/** The address must not go on showing a link to another input. */
function edited(): void {
  verifier.abandon();
  showStatus({ input: form.input, results: [] });
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  menu.value = "";
  notice.textContent = "";
  clearTimeout(pause);
  pause = setTimeout(check, PAUSE);
}

/** Opens the link in the address, or else what was last checked at this place in the tab's history. */
async function load(): Promise<void> {
  const fragment = location.hash;
  try {
    const draft = isInput(history.state) ? history.state : FIRST;
    const input = fragment ? await fromFragment(fragment.slice(1)) : draft;
    if (fragment !== location.hash) return;
    form.input = input;
    menu.value = "";
    notice.textContent = "";
    check();
  } catch (error) {
    // No verdict on another input may pass for the link's.
    clearTimeout(pause);
    verifier.abandon();
    show({ input: form.input, plan: refusal((error as Error).message), results: [] });
  }
}

async function link(input: Input): Promise<string> {
  return new URL(`#${await toFragment(input)}`, location.href).href;
}

/** A page that is not served securely has no clipboard, so there the text is shown for copying by hand. */
async function copy(what: string, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notice.textContent = `Copied the ${what}.`;
  } catch {
    const field = element("textarea", "", text);
    field.ariaLabel = what;
    notice.replaceChildren(`The browser did not allow copying. Here is the ${what}:`, field);
    field.select();
  }
}

async function copyLink(): Promise<void> {
  const url = await link(form.input);
  history.replaceState(null, "", url);
  await copy("link", url);
}

async function copyReview(): Promise<void> {
  const run = shown;
  if (run) await copy("Markdown", toMarkdown(run, await link(run.input)));
}

for (const [label, examples] of Object.entries(EXAMPLES)) {
  const group = element("optgroup", "", ...Object.keys(examples).map((name) => new Option(name)));
  group.label = label;
  menu.append(group);
}
menu.addEventListener("change", () => {
  const name = menu.value;
  const example = Object.values(EXAMPLES).find((group) => name in group)?.[name];
  if (!example) return;
  form.input = example;
  edited();
  menu.value = name;
  check();
});
stop.addEventListener("click", () => verifier.stop());
byId("copy-link", HTMLButtonElement).addEventListener("click", () => void copyLink());
copyMarkdown.addEventListener("click", () => void copyReview());
addEventListener("popstate", () => void load());
void load();
