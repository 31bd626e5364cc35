// What the page and the verifier say to each other. web/wasm/src/lib.rs has the same types.

export const COMMANDS = ["verify", "infer", "generalize"] as const;

/** All that the user gives, and all that a link holds. */
export interface Input {
  command: (typeof COMMANDS)[number];
  /** Rules, a module with `@src` and `@tgt`, or the first of two modules. */
  source: string;
  /** The second of two modules. */
  target?: string;
  /** As on a command line. */
  flags: string;
}

/** The most characters in one input. */
export const MAX_INPUT = 1_000_000;

/** The name that reports give to the second of two modules. */
export const TARGET_FILE = "target.ll";

export type Verdict = "correct" | "bounded" | "incorrect" | "unknown" | "unsupported";

export interface Location {
  file: string;
  /** From 1; 0 stands for the whole file. */
  line: number;
  /** In bytes of UTF-8, from 1. */
  column?: number;
  excerpt?: { marked: string };
}

export interface Problem {
  location: Location | null;
  message: string;
}

export interface Binding {
  type: string;
  name: string;
  value: string;
  line: number | null;
}

export interface Trace {
  steps: Binding[];
  end: string;
}

export interface Counterexample {
  explanation: string;
  inputs: Binding[];
  environment: Binding[];
  source: Trace;
  target: Trace;
}

/** The fields of a result in docs/report.schema.json that the page reads. */
export interface Entry {
  verdict: Verdict;
  reason: string;
  seconds?: number;
  location?: Location;
  reversed?: boolean;
  counterexample?: Counterexample | null;
  listing?: { source: { line: number } };
  suggestions?: Problem[];
  rule_text?: string;
}

export interface Plan {
  /** The title of each job. Each gives one result. */
  jobs: string[];
  errors: Problem[];
  warnings: Problem[];
  /** The command line that does the same. */
  command: string;
  /** The most time that may pass from one event to the next. */
  seconds: number;
}

export interface Result {
  entry: Entry;
  /** The report that a terminal gets. */
  text: string;
  notes: [label: string, text: string][];
}

export interface ToWorker {
  module: WebAssembly.Module;
  request: Input & { skip: number };
}

export type FromWorker =
  | ({ kind: "plan" } & Plan)
  | ({ kind: "result" } & Result)
  | { kind: "progress" }
  | { kind: "panic"; message: string };
