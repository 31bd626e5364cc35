// Keeps the worker within its time limit. A job that overruns or crashes costs its own result and no other.

import { type FromWorker, type Input, MAX_INPUT, type Plan, type Result, type ToWorker } from "./protocol.ts";

/** How long the worker may take to start and to read the input. */
const READING_SECONDS = 30;
/** A worker gets this long past the time limit, in which the verifier can say what it did show. */
const GRACE_SECONDS = 2;
/** A longer delay overflows `setTimeout`. */
const LONGEST_DELAY = 2 ** 31 - 1;
/** Results that come within this many milliseconds are reported together, so that thousands do not freeze the page. */
const REPORT_INTERVAL = 200;

/** How far the work on one input has come. The results are those of the plan's first jobs. */
export interface Run {
  input: Input;
  plan?: Plan;
  results: Result[];
}

export function isFinished({ plan, results }: Run): boolean {
  return results.length === plan?.jobs.length;
}

export function refusal(message: string): Plan {
  return { jobs: [], errors: [{ location: null, message }], warnings: [], command: "", seconds: 0 };
}

function undecided(title: string, reason: string): Result {
  return { entry: { verdict: "unknown", reason }, text: `unknown  ${title}\nERROR: ${reason}\n\n`, notes: [] };
}

async function download(): Promise<WebAssembly.Module> {
  const response = await fetch("llrefine.wasm");
  if (!response.ok) throw new Error(`llrefine.wasm: status ${response.status}`);
  // `compileStreaming` would need the host to know the file's media type.
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Verifier {
  private module?: Promise<WebAssembly.Module>;
  private worker?: Worker;
  private watchdog?: ReturnType<typeof setTimeout>;
  private nextReport?: ReturnType<typeof setTimeout>;
  /** The run that is not finished. */
  private current?: Run;

  /** `changed` sees each run when it starts, as it goes on, and when it ends. */
  constructor(private readonly changed: (run: Run) => void) {}

  /** Gives up the run before, if there is one. */
  start(input: Input): void {
    this.abandon();
    const run: Run = (this.current = { input, results: [] });
    if (input.source.length + (input.target?.length ?? 0) > MAX_INPUT) {
      run.plan = refusal(`the playground takes up to ${MAX_INPUT} characters; the command line takes more`);
    }
    this.changed(run);
    this.advance(run);
  }

  /** Ends the run, and says of each job that is left that it was not reached. */
  stop(): void {
    const run = this.current;
    if (!run) return;
    this.abandon();
    run.plan ??= refusal("the run was stopped");
    const left = run.plan.jobs.slice(run.results.length);
    run.results.push(...left.map((title) => undecided(title, "not reached: the run was stopped")));
    this.changed(run);
  }

  /** Ends the run without a word. */
  abandon(): void {
    if (this.current) this.endWorker();
    this.current = undefined;
  }

  private endWorker(): void {
    clearTimeout(this.watchdog);
    this.worker?.terminate();
    this.worker = undefined;
  }

  private report(run: Run): void {
    if (isFinished(run)) {
      clearTimeout(this.watchdog);
      this.current = undefined;
      this.changed(run);
      return;
    }
    this.nextReport ??= setTimeout(() => {
      this.nextReport = undefined;
      if (this.current) this.changed(this.current);
    }, REPORT_INTERVAL);
  }

  /** Has a worker do the jobs that are left. */
  private advance(run: Run): void {
    this.report(run);
    if (isFinished(run)) return;
    this.module ??= download();
    this.module.then(
      (module) => {
        if (run === this.current) this.send(run, module);
      },
      (error: unknown) => {
        this.module = undefined;
        this.fail(run, `the verifier could not be loaded: ${String(error)}`);
      },
    );
  }

  private send(run: Run, module: WebAssembly.Module): void {
    const worker = (this.worker ??= new Worker("worker.js"));
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (worker === this.worker && run === this.current) this.receive(run, data);
    };
    worker.onerror = (event) => {
      if (worker === this.worker) this.fail(run, `the worker failed: ${event.message || "it could not be loaded"}`);
    };
    worker.postMessage({ module, request: { ...run.input, skip: run.results.length } } satisfies ToWorker);
    this.allow(run, READING_SECONDS);
  }

  private receive(run: Run, event: FromWorker): void {
    if (event.kind === "panic") {
      this.fail(run, `the verifier crashed, or ran out of the browser's memory or stack: ${event.message}`);
      return;
    }
    if (event.kind === "plan") run.plan = event;
    if (event.kind === "result") run.results.push(event);
    this.allow(run, (run.plan?.seconds ?? 0) + GRACE_SECONDS);
    this.report(run);
  }

  private allow(run: Run, seconds: number): void {
    clearTimeout(this.watchdog);
    const overdue = () => this.fail(run, "Timeout: the worker was stopped at the time limit");
    this.watchdog = setTimeout(overdue, Math.min(seconds * 1000, LONGEST_DELAY));
  }

  private fail(run: Run, reason: string): void {
    if (run !== this.current) return;
    this.endWorker();
    const title = run.plan?.jobs[run.results.length];
    if (title === undefined) run.plan = refusal(reason);
    else run.results.push(undecided(title, reason));
    this.advance(run);
  }
}
