// Decides what of a run is shown in the editors: its errors, and the values and the blame of its counterexamples.

import type { Marks } from "./editor.ts";
import { type Binding, type Location, type Problem, TARGET_FILE } from "./protocol.ts";
import type { Run } from "./verifier.ts";

/** `#x80 (128, -128)` is `128 (-128)`: beside an instruction, a number reads best as IR writes it. */
function inDecimal(value: string): string {
  const plain = (_: string, first: string, second?: string) => (second === undefined ? first : `${first} (${second})`);
  return value.replace(/#x[\da-f]+ \((\d+)(?:, (-\d+))?\)/g, plain).replace(/#x[\da-f]+ \(([^()]*)\)/g, "$1");
}

/** The marks of the first editor, and those of the second. */
export function marksOf({ input, plan, results }: Run): [Marks, Marks] {
  const none = (): Marks => ({ problems: [], blamed: [], values: new Map() });
  const [first, second] = [none(), none()];
  const at = (location: Location) => (location.file === TARGET_FILE ? second : first);
  const complain = (severity: "error" | "warning" | "info", problems: Problem[] = []) => {
    for (const { location, message } of problems) {
      if (location) at(location).problems.push({ location, severity, message });
    }
  };
  const show = (marks: Marks, bindings: Binding[]) => {
    const own = new Map<number, string[]>();
    for (const { line, value } of bindings) {
      if (line === null) continue;
      if (!own.has(line)) own.set(line, []);
      own.get(line)?.push(inDecimal(value));
    }
    // A line that two counterexamples pass through shows the values of the first.
    for (const [line, values] of own) {
      if (!marks.values.has(line)) marks.values.set(line, values);
    }
  };

  complain("error", plan?.errors);
  complain("warning", plan?.warnings);
  for (const { entry } of results) {
    const { location, counterexample } = entry;
    complain("info", entry.suggestions);
    if (location && entry.verdict === "unsupported") complain("warning", [{ location, message: entry.reason }]);
    if (!location || !counterexample) continue;
    at(location).blamed.push(location.line);
    const other = input.target === undefined ? first : second;
    const [source, target] = entry.reversed ? [other, first] : [first, other];
    show(source, counterexample.source.steps);
    show(target, counterexample.target.steps);
    const inputs = counterexample.inputs.map(({ name, value }) => `${name} = ${inDecimal(value)}`);
    // A rule with no name starts with an instruction, which keeps its own value.
    const start = inputs.length > 0 ? entry.listing?.source.line : undefined;
    if (start) source.values.set(start, [...(source.values.get(start) ?? []), inputs.join(", ")]);
  }
  return [first, second];
}
