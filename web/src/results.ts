// Shows a run beside the editors.

import { button, element } from "./dom.ts";
import type { Binding, Counterexample, Location, Plan, Problem, Result, Verdict } from "./protocol.ts";
import { isFinished, type Run } from "./verifier.ts";

/** What the buttons of a result do. */
export interface Actions {
  goTo(location: Location): void;
  openRule(text: string): void;
}

/** From the worst to the best. */
const VERDICTS: Verdict[] = ["incorrect", "unsupported", "unknown", "bounded", "correct"];

/** As in `1 incorrect, 2 correct`. */
export function summary(run: Run): { kind: Verdict | "error" | "busy"; text: string } {
  const { plan, results } = run;
  if (!plan || !isFinished(run)) {
    const progress = plan && plan.jobs.length > 1 ? ` ${results.length + 1} of ${plan.jobs.length}` : "";
    return { kind: "busy", text: `checking${progress}…` };
  }
  const count = (verdict: Verdict) => results.filter(({ entry }) => entry.verdict === verdict).length;
  const [found, errors] = [VERDICTS.filter(count), plan.errors.length];
  const parts = found.map((verdict) => (results.length + errors === 1 ? verdict : `${count(verdict)} ${verdict}`));
  if (errors > 0) parts.unshift(errors === 1 ? "1 error" : `${errors} errors`);
  return { kind: errors > 0 ? "error" : (found[0] ?? "error"), text: parts.join(", ") };
}

function place(location: Location | null | undefined, actions: Actions): HTMLElement[] {
  if (!location?.line) return [];
  const link = button(`${location.file}:${location.line}`, () => actions.goTo(location));
  link.className = "place";
  return [link];
}

function problem(kind: "error" | "warning", { location, message }: Problem, actions: Actions): HTMLElement {
  const heading = element("h2", "", element("span", "badge", kind), ...place(location, actions));
  return element("article", kind, heading, element("p", "message", message));
}

function definitions(rows: [string, Node | string][]): HTMLElement {
  return element("dl", "", ...rows.flatMap(([term, meaning]) => [element("dt", "", term), element("dd", "", meaning)]));
}

function counterexample({ explanation, inputs, environment, source, target }: Counterexample): HTMLElement[] {
  const lines = (bindings: Binding[]) => bindings.map(({ type, name, value }) => `${type} ${name} = ${value}`.trim());
  const given = lines([...inputs, ...environment]).join("\n") || "no input is needed";
  const rows: [string, string][] = [["example", given], ["source", source.end], ["target", target.end]];
  return [element("p", "", explanation), definitions(rows.map(([term, text]) => [term, element("code", "", text)]))];
}

function result(title: string, { entry, text, notes }: Result, plan: Plan, actions: Actions): HTMLElement {
  const heading = element("h2", "", element("span", "badge", entry.verdict), element("code", "", title));
  heading.append(...place(entry.location, actions));
  const rule = entry.rule_text;
  const proved = rule === undefined ? "The target refines the source." : "This rule is proved:";
  const reason = entry.verdict === "correct" ? proved : entry.reason;
  const card = element("article", entry.verdict, heading, element("p", "reason", reason));
  if (entry.counterexample) card.append(...counterexample(entry.counterexample));
  if (rule !== undefined) card.append(element("pre", "rule", rule), button("Edit this rule", () => actions.openRule(rule)));
  if (notes.length > 0) card.append(definitions(notes));
  if (entry.verdict === "unknown") {
    const advice = "The playground has no Z3, and the command line does. Save the input, and run:";
    card.append(element("p", "", advice), element("pre", "command", plan.command));
  }
  card.append(element("details", "", element("summary", "", "Full report"), element("pre", "", text.trimEnd())));
  return card;
}

/** One card for each error, warning and result. */
export function cards({ plan, results }: Run, actions: Actions): (() => HTMLElement)[] {
  if (!plan) return [];
  return [
    ...plan.errors.map((it) => () => problem("error", it, actions)),
    ...plan.warnings.map((it) => () => problem("warning", it, actions)),
    ...results.map((it, index) => () => result(plan.jobs[index] ?? "", it, plan, actions)),
  ];
}
