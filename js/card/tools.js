/** @import { Command, Keymap } from "./keys.js" */
/** @import { Session } from "./session.js" */
import { button, h, keycap, say } from "./dom.js";
import { listTitle } from "./drawer.js";
import { cap } from "./keys.js";

/** @type {Command[]} */
const ORDER = ["skip", "undo", "note", "list", "guidelines", "help"];

/** The row of commands under the classes. */
export class Tools {
  element = h("div", { class: "dswc-tools", role: "group", "aria-label": "Commands" });
  #tools;

  /** @param {(command: Command) => void} run */
  constructor(run) {
    this.#tools = ORDER.map((command) => {
      const [key, name] = [keycap(""), h("span")];
      const element = button(`dswc-tool dswc-${command}`, () => run(command), key, name);
      this.element.append(element);
      return { command, element, key, name };
    });
  }

  /**
   * @param {Session} session
   * @param {Keymap} keymap
   * @param {string | null} open  the command whose drawer is open
   */
  draw({ setup, current, revisiting, working, mayUndo }, keymap, open) {
    if (!setup) return;
    /** @type {Record<string, [string, boolean]>} */
    const states = {
      skip: [revisiting ? "Leave as it is" : "Skip", working && current !== null],
      undo: ["Undo", working && mayUndo],
      note: [setup.review ? "" : "Note", working && current !== null],
      list: [listTitle(setup), working],
      guidelines: ["Guidelines", true],
      help: ["Keys", true],
    };
    for (const { command, element, key, name } of this.#tools) {
      const [title, enabled] = states[command];
      const keys = keymap.keys(command);
      say(name, title);
      say(key, cap(keys[0] ?? ""));
      element.hidden = !title;
      // A disabled button would drop the focus, and the next key would go to the notebook.
      element.ariaDisabled = String(!enabled);
      element.ariaKeyShortcuts = keys.join(" ");
      if (ORDER.indexOf(command) > 2) element.ariaExpanded = String(command === open);
    }
  }
}
