/** @import { Question } from "./protocol" */

/** @typedef {"skip" | "undo" | "note" | "zoom" | "list" | "guidelines" | "help" | "find" | "pick"} Tool */

/** @type {Record<Tool, string[]>} */
const TOOL_KEYS = {
  skip: ["s", "ArrowRight"],
  undo: ["u", "Control+z", "Backspace"],
  note: ["n", ";"],
  zoom: ["z", "+"],
  list: ["h", "ArrowLeft"],
  guidelines: ["g", "!"],
  help: ["?"],
  find: ["/"],
  pick: ["q", "]"],
};

/** @type {Record<string, string>} */
const LABELS = { ArrowRight: "→", ArrowLeft: "←", "Control+z": "Ctrl Z" };

/** Which key does what. A class's key wins over a tool's. */
export class Keymap {
  /** @type {Map<string, number | Tool>} */
  #actions = new Map();

  /**
   * @param {Pick<Question, "ordered" | "classes">} question
   * @param {string[]} [reserved]  keys that its picker takes, and so no tool has
   */
  constructor({ ordered, classes }, reserved = []) {
    /** Whether typing filters the classes, as it must when some have no key. */
    this.filters = classes.some(({ key }) => key === null);
    const firsts = new Set(classes.map(({ name }) => name.trim().charAt(0).toLowerCase()));
    const typed = (/** @type {string} */ key) => this.filters && key !== "/" && firsts.has(key);
    /** Whether some class's name starts with a class's key, so that typing it needs "/" first. */
    this.needsSlash = classes.some(({ key }) => key !== null && typed(key));
    for (const [tool, keys] of Object.entries(TOOL_KEYS)) {
      // One Backspace too many in the filter must not withdraw an answer.
      const free = keys.filter(
        (key) => !this.filters || !(/^([a-z]|Backspace)$/.test(key) || typed(key)),
      );
      for (const key of free) this.#actions.set(key, /** @type {Tool} */ (tool));
    }
    for (const key of this.filters ? reserved : [...reserved, "/"]) this.#actions.delete(key);
    // Where letters find classes and a picker has the arrows, these two would have no key left.
    if (!this.keys("skip").length) this.#actions.set(")", "skip");
    if (!this.keys("list").length) this.#actions.set("(", "list");
    // Digits go by position as well, unless they belong to other classes or are their names.
    const number = ordered ? /^[-+−]?\d/ : /^[-+−]?\d(?![.,]?\d)/;
    const numbered = classes.some(({ name }) => number.test(name.trim()));
    const positional =
      !numbered && classes.every(({ key }, i) => !/\d/.test(key ?? "") || key === `${i + 1}`);
    for (const [position, { key }] of classes.slice(0, positional ? 9 : 0).entries()) {
      const digit = String(position + 1);
      if (key !== null && !typed(digit)) this.#actions.set(digit, position);
    }
    for (const [position, { name }] of classes.entries()) {
      if (!this.filters && /^\d$/.test(name)) this.#actions.set(name, position);
    }
    for (const [position, { key }] of classes.entries()) {
      if (key !== null) this.#actions.set(key, position);
    }
  }

  /** Return the position of a class, or a tool. */
  action(/** @type {KeyboardEvent} */ event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isChord(event)) {
      return event.altKey || event.shiftKey ? undefined : this.#actions.get(`Control+${key}`);
    }
    const digit = this.filters ? undefined : digitOf(event);
    return this.#actions.get(key) ?? this.#actions.get(digit ?? "");
  }

  /** Return the keys of an action, the handiest first. */
  keys(/** @type {number | Tool} */ action) {
    return [...this.#actions].filter((entry) => entry[1] === action).map(([key]) => key);
  }
}

/** On some layouts, French among them, the top row gives digits only with Shift. */
export function digitOf(/** @type {KeyboardEvent} */ event) {
  return event.shiftKey ? undefined : /^Digit(\d)$/.exec(event.code)?.[1];
}

/** Whether a modifier makes this a shortcut. AltGr only reaches more characters. */
export function isChord(/** @type {KeyboardEvent} */ event) {
  return (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
}

/** Return a key's name as it is printed on the keyboard. */
export function keyLabel(/** @type {string} */ key) {
  return LABELS[key] ?? (/^[a-z]$/.test(key) ? key.toUpperCase() : key);
}
