// The script of the HTML report. `scripts/page` compiles it to page.js, which the program embeds.

type Verdict = "correct" | "incorrect" | "bounded" | "unknown" | "unsupported";
type SideName = "source" | "target";
type Child = Node | string | null;

// The parts of docs/report.schema.json that the page reads.
interface Place { file: string; line: number; excerpt?: { before: string; marked: string } }
interface Problem { location: Place | null; message: string }
interface Binding { type: string; name: string; value: string; line: number | null }
interface Trace { steps: Binding[]; end: string }
interface Example { explanation: string; inputs: Binding[]; environment: Binding[]; source: Trace; target: Trace }
type Listings = Record<SideName, { line: number; text: string }>;
interface Result {
  function: string; demangled?: string; file: string; pass?: string; compiler?: string; rule?: boolean;
  verdict: Verdict; reason: string; method: string; assumptions: string[]; vacuous?: boolean; baseline?: string;
  location: Place; source?: Place; ir_location?: Place; hint?: string; replay?: string; listing?: Listings;
  counterexample: Example | null; behaviour_change?: { input: Example; cause: string; instruction: string } | null;
}
interface Data {
  report: { results: Result[]; errors?: Problem[]; skipped?: Problem[] };
  titles: string[]; tally: string; conclusions: string[]; tables: string;
}

/** A function's results, by their indices, and the rank of the worst. */
interface Row { name: string; indices: number[]; worst: number }

const byId = (id: string) => document.getElementById(id) as HTMLElement;
const input = (id: string) => byId(id) as HTMLInputElement;
const { report, titles, tally, conclusions, tables } = JSON.parse(byId("data").textContent ?? "") as Data;
const results = report.results;
const MARKS: Record<Verdict, string> = { correct: "✓", incorrect: "✗", bounded: "≤", unknown: "?", unsupported: "–" };
const RANKS: Record<Verdict, number> = { incorrect: 0, bounded: 1, unknown: 1, unsupported: 1, correct: 2 };
/** A project has thousands of functions, and a browser lays out only so many cells at a time. */
const ROWS_ON_A_PAGE = 100;

/** Strings among the children become text nodes, never markup. */
function element(tag: string, properties: object, ...children: (Child | Child[])[]): HTMLElement {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child != null) node.append(child);
  return node;
}

const badge = (verdict: string, text: string) => element("span", { className: `badge ${verdict}` }, text);
const where = (place: Place | null) => (place ? place.file + (place.line ? `:${place.line}` : "") : "llrefine");
const passOf = (result: Result) => result.pass ?? "verify";

function showSummary() {
  const problem = (label: string) => (p: Problem) => element("p", {}, `${label} ${where(p.location)}: ${p.message}`);
  const skipped = report.skipped ?? [];
  byId("summary").append(element("div", {},
    element("h1", {}, `llrefine: ${tally}`),
    element("p", {}, Object.entries(MARKS).map(([verdict, mark]) => badge(verdict, `${mark} ${verdict}`))),
    conclusions.map((line) => element("p", {}, line)),
    tables ? element("details", {}, element("summary", {}, "By pass and by reason"), element("pre", {}, tables)) : null,
    (report.errors ?? []).map(problem("Error:")),
    skipped.length ? element("details", {}, element("summary", {}, `${skipped.length} skipped`), skipped.map(problem(""))) : null));
}

/** A row for each function. Those with a miscompile come first, and then those with an undecided change. */
function allRows(): Row[] {
  const severalFiles = results.some((result) => result.file !== results[0].file);
  const rows = new Map<string, Row>();
  results.forEach((result, index) => {
    const key = `${result.file}\n${result.function}`;
    const own = result.demangled ?? (result.rule ? "" : "@") + result.function;
    const name = result.function ? (severalFiles ? `${result.file} ` : "") + own : result.file;
    const row = rows.get(key) ?? { name, indices: [], worst: RANKS.correct };
    rows.set(key, row);
    row.indices.push(index);
    row.worst = Math.min(row.worst, RANKS[result.verdict]);
  });
  return [...rows.values()].sort((a, b) => a.worst - b.worst);
}

const rows = allRows();
const passes = [...new Set(results.map(passOf))];
let page = 0;

/** One page of the rows that the filters keep, with a column for each pass that changed any of them. */
function showGrid() {
  const wanted = input("search").value;
  const kept = rows.filter((row) => row.name.includes(wanted) && !(input("unproved").checked && row.worst === RANKS.correct));
  const first = page * ROWS_ON_A_PAGE;
  const shown = kept.slice(first, first + ROWS_ON_A_PAGE);
  const used = new Set(shown.flatMap((row) => row.indices.map((index) => passOf(results[index]))));
  const columns = passes.filter((pass) => used.has(pass));
  const link = (index: number) => {
    const verdict = results[index].verdict;
    return element("a", { href: `#${index}`, id: `cell${index}`, className: verdict, title: `${verdict}: ${titles[index]}` }, MARKS[verdict]);
  };
  const line = ({ name, indices }: Row) => element("tr", {}, element("th", { title: name }, name),
    columns.map((pass) => element("td", {}, indices.filter((index) => passOf(results[index]) === pass).map(link))));
  const heads = columns.map((pass) => element("th", { title: pass }, element("span", {}, pass)));
  byId("grid").replaceChildren(element("table", {},
    element("thead", {}, element("tr", {}, element("th", {}), heads)),
    element("tbody", {}, shown.map(line))));
  byId("pages").hidden = kept.length <= ROWS_ON_A_PAGE;
  byId("range").textContent = `${first + 1} to ${first + shown.length} of ${kept.length} functions`;
  input("previous").disabled = page === 0;
  input("next").disabled = first + shown.length >= kept.length;
  markOpen();
}

function turnTo(number: number) {
  page = number;
  showGrid();
}

/** The result that the address names, or else the first miscompile. */
function openIndex(): number {
  return location.hash ? Number(location.hash.slice(1)) : results.findIndex((result) => result.verdict === "incorrect");
}

function markOpen() {
  document.querySelector("#grid .open")?.classList.remove("open");
  document.getElementById(`cell${openIndex()}`)?.classList.add("open");
}

/** Pairs of line indices along a longest common subsequence, with null opposite an unmatched line. */
function align(left: string[], right: string[]) {
  const key = (line: string) => line.replace(/\s*; preds = .*/, "").replace(/([!#])\d+/g, "$1").trim();
  const [a, b] = [left.map(key), right.map(key)];
  const width = b.length + 1;
  const longest = (a.length + 1) * width <= 5e7 ? new Uint16Array((a.length + 1) * width) : null;
  for (let i = a.length - 1; longest && i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const at = i * width + j;
      longest[at] = a[i] === b[j] ? longest[at + width + 1] + 1 : Math.max(longest[at + width], longest[at + 1]);
    }
  }
  const rows: [number | null, number | null, boolean][] = [];
  let [removed, added]: number[][] = [[], []];
  const flush = () => {
    for (let k = 0; k < Math.max(removed.length, added.length); k++) rows.push([removed[k] ?? null, added[k] ?? null, true]);
    [removed, added] = [[], []];
  };
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (i < a.length && a[i] === b[j]) {
      flush();
      rows.push([i++, j++, false]);
    } else if (j === b.length || (i < a.length && (longest ? longest[(i + 1) * width + j] >= longest[i * width + j + 1] : i <= j))) {
      removed.push(i++);
    } else {
      added.push(j++);
    }
  }
  flush();
  return rows;
}

function diff(result: Result, listings: Listings) {
  const example = result.counterexample;
  const { excerpt, line: blamedLine } = result.ir_location ?? result.location;
  const side = (name: SideName, changeClass: string) => {
    const { line: first, text } = listings[name];
    const lines = text.split("\n");
    const cell = (index: number | null, changed: boolean) => {
      if (index === null) return element("td", {});
      const values = (example?.[name].steps ?? []).filter((step) => step.line === first + index).map((step) => step.value);
      const shown = values.length > 6 ? [...values.slice(0, 3), "…", ...values.slice(-2)] : values;
      const blamed = excerpt && blamedLine === first + index && lines[index].includes(excerpt.before + excerpt.marked);
      return element("td", { className: `${changed ? changeClass : ""} ${blamed ? "blamed" : ""}` },
        lines[index], shown.length ? element("span", { className: "value" }, shown.join(" → ")) : null);
    };
    return { lines, cell };
  };
  const [source, target] = [side("source", "removed"), side("target", "added")];
  const rows = align(source.lines, target.lines).map(([i, j, changed]) => element("tr", {}, source.cell(i, changed), target.cell(j, changed)));
  const row = (tag: string, texts: string[]) => element("tr", {}, texts.map((text) => element(tag, {}, text)));
  return element("table", { className: "diff" },
    element("thead", {}, row("th", ["Source", "Target"])),
    element("tbody", {}, rows),
    example ? element("tfoot", {}, row("td", [example.source.end, example.target.end])) : null);
}

function showDetail(event?: Event) {
  const index = openIndex();
  const result = results[index];
  markOpen();
  if (!result) return byId("detail").replaceChildren(element("p", {}, "Choose a square to see its change."));
  const [example, change] = [result.counterexample, result.behaviour_change];
  const field = (label: string, text: string | false | undefined, tag = "span") => (text ? element("p", {}, element("b", {}, `${label}: `), element(tag, {}, text)) : null);
  const bindings = (list?: Binding[]) => list?.map((b) => `${b.type} ${b.name} = ${b.value}`).join(";  ");
  byId("detail").replaceChildren(element("div", {},
    element("h2", {}, badge(result.verdict, result.verdict), titles[index]),
    field("Reason", result.reason), field("Why", example?.explanation),
    field("Example", bindings(example?.inputs), "code"), field("Environment", bindings(example?.environment), "code"),
    field("Method", result.method), field("Compiler", result.compiler),
    field("Source", result.source && where(result.source), "code"),
    field("Where", where(result.ir_location ?? result.location), "code"),
    field("Vacuous", result.vacuous && "the source has undefined behaviour on every input"),
    field("Assuming", result.assumptions.join("; ")), field("Baseline", result.baseline),
    field("Behaviour changes", change?.input.explanation), field("On input", bindings(change?.input.inputs), "code"),
    field("Permitted by", change?.cause), field("In", change?.instruction, "code"),
    field("Hint", result.hint), field("Again", result.replay, "code"),
    result.listing ? diff(result, result.listing) : element("p", {}, "The report does not hold the text of this function.")));
  if (event) byId("detail").scrollIntoView({ block: "nearest" });
}

showSummary();
showGrid();
showDetail();
addEventListener("hashchange", showDetail);
byId("controls").addEventListener("input", () => turnTo(0));
byId("previous").addEventListener("click", () => turnTo(page - 1));
byId("next").addEventListener("click", () => turnTo(page + 1));
