// The controls and the editors, as one `Input`.

import { byId } from "./dom.ts";
import { Editor } from "./editor.ts";
import { COMMANDS, type Input } from "./protocol.ts";

export class Form {
  readonly source: Editor;
  readonly target: Editor;
  private readonly command = byId("command", HTMLSelectElement);
  private readonly flags = byId("flags", HTMLInputElement);
  private readonly twoModules = byId("two-modules", HTMLInputElement);
  /** Each stands for one word of `flags`, which is its value. */
  private readonly switches = [...document.querySelectorAll<HTMLInputElement>("input.switch")];

  /** `edited` is called when the user changes anything. */
  constructor(edited: () => void) {
    this.source = new Editor(byId("source", HTMLElement), "Source", edited);
    this.target = new Editor(byId("target", HTMLElement), "Target", edited);
    for (const control of [this.command, this.flags, this.twoModules, ...this.switches]) {
      control.addEventListener("input", () => {
        if (control instanceof HTMLInputElement && this.switches.includes(control)) this.toggle(control);
        this.refresh();
        edited();
      });
    }
  }

  get input(): Input {
    return {
      command: COMMANDS.find((it) => it === this.command.value) ?? "verify",
      // JSON could carry half of a surrogate pair, and Rust could not read it.
      source: this.source.text.toWellFormed(),
      target: this.twoModules.checked ? this.target.text.toWellFormed() : undefined,
      flags: this.flags.value.toWellFormed(),
    };
  }

  set input({ command, source, target, flags }: Input) {
    this.command.value = command;
    this.flags.value = flags;
    this.twoModules.checked = target !== undefined;
    this.source.text = source;
    this.target.text = target ?? "";
    this.refresh();
  }

  private toggle({ value, checked }: HTMLInputElement): void {
    const others = this.flags.value.split(" ").filter((word) => word !== value);
    this.flags.value = [...others, ...(checked ? [value] : [])].join(" ").trim();
  }

  private refresh(): void {
    byId("editors", HTMLElement).classList.toggle("two", this.twoModules.checked);
    for (const control of this.switches) control.checked = this.flags.value.split(" ").includes(control.value);
  }
}
