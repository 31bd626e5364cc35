"use strict";
const { report, titles, tally, conclusions } = JSON.parse(document.getElementById("data").textContent);
const results = report.results;
const MARKS = { correct: "✓", incorrect: "✗", bounded: "≤", unknown: "?", unsupported: "–" };
const byId = (id) => document.getElementById(id);

/** Strings among the children become text nodes, never markup. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child != null) node.append(child);
  return node;
}

const badge = (verdict, text) => element("span", { className: `badge ${verdict}` }, text);
const where = (location) => (location ? location.file + (location.line ? `:${location.line}` : "") : "llrefine");

function showSummary() {
  const problem = (label) => (p) => element("p", {}, `${label} ${where(p.location)}: ${p.message}`);
  const skipped = report.skipped ?? [];
  byId("summary").append(element("div", {},
    element("h1", {}, `llrefine: ${tally}`),
    element("p", {}, Object.entries(MARKS).map(([verdict, mark]) => badge(verdict, `${mark} ${verdict}`))),
    conclusions.map((line) => element("p", {}, line)),
    (report.errors ?? []).map(problem("Error:")),
    skipped.length ? element("details", {}, element("summary", {}, `${skipped.length} skipped`), skipped.map(problem(""))) : null));
}

/** A row for each function and a column for each pass, both in order of appearance. */
function showGrid() {
  const severalFiles = results.some((result) => result.file !== results[0].file);
  const passOf = (result) => result.pass ?? "verify";
  const passes = [...new Set(results.map(passOf))];
  const rows = new Map();
  results.forEach((result, index) => {
    const prefix = (severalFiles ? `${result.file} ` : "") + (result.rule ? "" : "@");
    const name = result.function ? prefix + result.function : result.file;
    if (!rows.has(name)) rows.set(name, []);
    rows.get(name).push(index);
  });
  const link = (index) => {
    const verdict = results[index].verdict;
    return element("a", { href: `#${index}`, id: `cell${index}`, className: verdict, title: `${verdict}: ${titles[index]}` }, MARKS[verdict]);
  };
  const lines = [...rows].map(([name, indices]) => {
    const cells = passes.map((pass) => element("td", {}, indices.filter((i) => passOf(results[i]) === pass).map(link)));
    const row = element("tr", {}, element("th", { title: name }, name), cells);
    return { name, row, proved: indices.every((i) => results[i].verdict === "correct") };
  });
  const heads = passes.map((pass) => element("th", { title: pass }, element("span", {}, pass)));
  byId("grid").append(element("table", {},
    element("thead", {}, element("tr", {}, element("th", {}), heads)),
    element("tbody", {}, lines.map((line) => line.row))));
  byId("controls").addEventListener("input", () => {
    for (const { name, row, proved } of lines) {
      row.hidden = !name.includes(byId("search").value) || (proved && byId("unproved").checked);
    }
  });
}

/** Pairs of line indices along a longest common subsequence, with null opposite an unmatched line. */
function align(left, right) {
  const key = (line) => line.replace(/\s*; preds = .*/, "").replace(/([!#])\d+/g, "$1").trim();
  const [a, b] = [left.map(key), right.map(key)];
  const width = b.length + 1;
  const longest = (a.length + 1) * width <= 5e7 ? new Uint16Array((a.length + 1) * width) : null;
  for (let i = a.length - 1; longest && i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const at = i * width + j;
      longest[at] = a[i] === b[j] ? longest[at + width + 1] + 1 : Math.max(longest[at + width], longest[at + 1]);
    }
  }
  const rows = [];
  let [removed, added] = [[], []];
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

function diff(result) {
  const example = result.counterexample;
  const excerpt = result.location.excerpt;
  const side = (name, changeClass) => {
    const { line: first, text } = result.listing[name];
    const lines = text.split("\n");
    const cell = (index, changed) => {
      if (index === null) return element("td", {});
      const values = (example?.[name].steps ?? []).filter((step) => step.line === first + index).map((step) => step.value);
      const shown = values.length > 6 ? [...values.slice(0, 3), "…", ...values.slice(-2)] : values;
      const blamed = excerpt && result.location.line === first + index && lines[index].includes(excerpt.before + excerpt.marked);
      return element("td", { className: `${changed ? changeClass : ""} ${blamed ? "blamed" : ""}` },
        lines[index], shown.length ? element("span", { className: "value" }, shown.join(" → ")) : null);
    };
    return { lines, cell };
  };
  const [source, target] = [side("source", "removed"), side("target", "added")];
  const rows = align(source.lines, target.lines).map(([i, j, changed]) => element("tr", {}, source.cell(i, changed), target.cell(j, changed)));
  const row = (tag, texts) => element("tr", {}, texts.map((text) => element(tag, {}, text)));
  return element("table", { className: "diff" },
    element("thead", {}, row("th", ["Source", "Target"])),
    element("tbody", {}, rows),
    example ? element("tfoot", {}, row("td", [example.source.end, example.target.end])) : null);
}

/** Opens the result that the address names, or else the first miscompile. */
function showDetail(event) {
  const index = location.hash ? Number(location.hash.slice(1)) : results.findIndex((result) => result.verdict === "incorrect");
  const result = results[index];
  document.querySelector("#grid .open")?.classList.remove("open");
  if (!result) return byId("detail").replaceChildren(element("p", {}, "Choose a square to see its change."));
  byId(`cell${index}`).classList.add("open");
  const [example, change] = [result.counterexample, result.behaviour_change];
  const field = (label, text, tag = "span") => (text ? element("p", {}, element("b", {}, `${label}: `), element(tag, {}, text)) : null);
  const bindings = (list) => list?.map((b) => `${b.type} ${b.name} = ${b.value}`).join(";  ");
  byId("detail").replaceChildren(element("div", {},
    element("h2", {}, badge(result.verdict, result.verdict), titles[index]),
    field("Reason", result.reason), field("Why", example?.explanation),
    field("Example", bindings(example?.inputs), "code"), field("Environment", bindings(example?.environment), "code"),
    field("Method", result.method), field("Where", where(result.location), "code"),
    field("Vacuous", result.vacuous && "the source has undefined behaviour on every input"),
    field("Assuming", result.assumptions.join("; ")), field("Baseline", result.baseline),
    field("Behaviour changes", change?.input.explanation), field("On input", bindings(change?.input.inputs), "code"),
    field("Permitted by", change?.cause), field("In", change?.instruction, "code"),
    field("Hint", result.hint), field("Again", result.replay, "code"),
    result.listing ? diff(result) : null));
  if (event) byId("detail").scrollIntoView({ block: "nearest" });
}

showSummary();
showGrid();
showDetail();
addEventListener("hashchange", showDetail);
