// One CodeMirror editor, and the marks that a run leaves in it.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, WidgetType } from "@codemirror/view";
import { element } from "./dom.ts";
import type { Location } from "./protocol.ts";
import { highlighting } from "./syntax.ts";

export interface Marks {
  problems: { location: Location; severity: Diagnostic["severity"]; message: string }[];
  /** The lines that a counterexample blames. */
  blamed: number[];
  /** What stands at the end of each line. */
  values: Map<number, string[]>;
}

/** Of the values that an instruction takes in a loop, this many are shown: the last ones. */
const MOST_VALUES = 4;

class Values extends WidgetType {
  constructor(readonly values: string[]) {
    super();
  }

  override toDOM(): HTMLElement {
    const shown = [...(this.values.length > MOST_VALUES ? ["…"] : []), ...this.values.slice(-MOST_VALUES)];
    return element("span", "values", ...shown.map((value) => element("span", "value", value)));
  }
}

const decorate = StateEffect.define<DecorationSet>();

/** They are about one text, so they go when it changes. */
const decorations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((it) => it.is(decorate))?.value ?? (change.docChanged ? Decoration.none : old),
  provide: (field) => EditorView.decorations.from(field),
});

function range(text: Text, { line: number, column, excerpt }: Location): { from: number; to: number } {
  const line = text.line(Math.min(Math.max(number, 1), text.lines));
  if (column === undefined) return line;
  const before = new TextDecoder().decode(new TextEncoder().encode(line.text).subarray(0, column - 1));
  const from = Math.min(line.from + before.length, line.to);
  return { from, to: Math.min(from + (excerpt?.marked.length ?? 0), line.to) };
}

export class Editor {
  private readonly view: EditorView;
  private isBeingSet = false;

  /** `edited` is called when the user changes the text. */
  constructor(parent: HTMLElement, label: string, edited: () => void) {
    const extensions = [
      lineNumbers(),
      history(),
      bracketMatching(),
      highlightSelectionMatches(),
      highlighting,
      decorations,
      EditorView.lineWrapping,
      // Tab is left to the browser, so that the keyboard can leave the editor.
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged && !this.isBeingSet) edited();
      }),
    ];
    this.view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** The user can undo it. */
  set text(text: string) {
    this.isBeingSet = true;
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true });
    this.isBeingSet = false;
  }

  goTo(location: Location): void {
    const { from, to } = range(this.view.state.doc, location);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }

  mark({ problems, blamed, values }: Marks): void {
    const text = this.view.state.doc;
    const exists = (line: number) => line >= 1 && line <= text.lines;
    const lines = blamed.filter(exists).map((line) => Decoration.line({ class: "blamed" }).range(text.line(line).from));
    const widgets = [...values]
      .filter(([line]) => exists(line))
      .map(([line, all]) => Decoration.widget({ widget: new Values(all), side: 1 }).range(text.line(line).to));
    const diagnostics = problems
      .filter(({ location }) => location.line > 0)
      .map(({ location, severity, message }) => {
        const { from, to } = range(text, location);
        return { from, to, severity, message };
      });
    const effects = decorate.of(Decoration.set([...lines, ...widgets], true));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics), { effects });
  }
}
