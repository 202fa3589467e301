/** @import { Tool, Keymap } from "./keys.js" */
/** @import { CardSession } from "./session.js" */
import { button, h, keycap, setText } from "./dom.js";
import { listTitle } from "./drawer.js";
import { keyLabel } from "./keys.js";

/** @type {Tool[]} */
const ORDER = ["skip", "undo", "note", "zoom", "list", "guidelines", "help"];

/** The row of tools under the classes. */
export class Toolbar {
  element = h("div", { class: "dswc-tools", role: "group", "aria-label": "Commands" });
  #tools;

  /** @param {(tool: Tool) => void} run */
  constructor(run) {
    this.#tools = ORDER.map((tool) => {
      const [key, name] = [keycap(""), h("span")];
      const element = button(`dswc-tool dswc-${tool}`, () => run(tool), key, name);
      this.element.append(element);
      return { tool, element, key, name };
    });
  }

  /**
   * @param {CardSession} session
   * @param {Keymap} keymap
   * @param {string | null} open  the tool whose drawer is open
   * @param {boolean} zoomable
   */
  draw({ setup, current, revisiting, working, reachable, mayUndo }, keymap, open, zoomable) {
    if (!setup) return;
    /** @type {Record<string, [string, boolean]>} */
    const states = {
      skip: [revisiting ? "Leave as it is" : "Skip", working && current !== null],
      undo: ["Undo", working && mayUndo],
      note: [setup.review || setup.audit ? "" : "Note", working && current !== null],
      zoom: [zoomable ? "Zoom" : "", true],
      list: [listTitle(setup), reachable],
      guidelines: ["Guidelines", true],
      help: ["Keys", true],
    };
    for (const { tool, element, key, name } of this.#tools) {
      const [title, enabled] = states[tool];
      const keys = keymap.keys(tool);
      setText(name, title);
      setText(key, keyLabel(keys[0] ?? ""));
      element.hidden = !title;
      // A disabled button would drop the focus, and the next key would go to the notebook.
      element.ariaDisabled = String(!enabled);
      element.ariaKeyShortcuts = keys.join(" ");
      if (ORDER.indexOf(tool) > 3) element.ariaExpanded = String(tool === open);
    }
  }
}
