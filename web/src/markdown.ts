// A finished run as the text of a review comment. All that the user wrote stands in code blocks.

import type { Problem } from "./protocol.ts";
import { summary } from "./results.ts";
import type { Run } from "./verifier.ts";

/** The fence is longer than any in `text`. */
function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function lines(kind: string, problems: Problem[] = []): string[] {
  const place = ({ location }: Problem) => (location?.line ? `${location.file}:${location.line}: ` : "");
  return problems.map((problem) => `${kind}: ${place(problem)}${problem.message}\n`);
}

export function toMarkdown(run: Run, link: string): string {
  const { input, plan, results } = run;
  const command = plan?.command ? [`$ ${plan.command}\n`] : [];
  const problems = [...lines("error", plan?.errors), ...lines("warning", plan?.warnings)];
  const isOnInput = results.every(({ entry }) => entry.rule_text === undefined);
  const subject = isOnInput ? "" : `, for the rule that \`${input.command}\` found`;
  const parts = [
    `**llrefine: ${summary(run).text}${subject}** ([open in the playground](<${link}>))`,
    fenced("llvm", input.source),
    ...(input.target === undefined ? [] : [fenced("llvm", input.target)]),
    fenced("text", [...command, ...problems, ...results.map(({ text }) => text)].join("")),
  ];
  return `${parts.join("\n\n")}\n`;
}
