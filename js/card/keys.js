/** @import { Class } from "./protocol" */

/** @typedef {"skip" | "undo" | "note" | "list" | "guidelines" | "help" | "find"} Command */

/** @type {Record<Command, string[]>} */
const COMMANDS = {
  skip: ["s", "ArrowRight"],
  undo: ["u", "Control+z", "Backspace"],
  note: ["n", ";"],
  list: ["h", "ArrowLeft"],
  guidelines: ["g", "!"],
  help: ["?"],
  find: ["/"],
};

/** @type {Record<string, string>} */
const CAPS = { ArrowRight: "→", ArrowLeft: "←", "Control+z": "Ctrl Z" };

/** Which key does what. A class's key wins over a command's. */
export class Keymap {
  /** @type {Map<string, number | Command>} */
  #actions = new Map();

  /** @param {Class[]} classes */
  constructor(classes) {
    /** Whether typing filters the classes, as it must when some have no key. */
    this.filters = classes.some(({ key }) => key === null);
    for (const [command, keys] of Object.entries(COMMANDS)) {
      // One Backspace too many in the filter must not withdraw an answer.
      const free = keys.filter((key) => !this.filters || !/^([a-z]|Backspace)$/.test(key));
      for (const key of free) this.#actions.set(key, /** @type {Command} */ (command));
    }
    if (!this.filters) this.#actions.delete("/");
    // Digits go by position as well, unless the user has dealt them out in another way.
    const positional = classes.every(({ key }, i) => !/\d/.test(key ?? "") || key === `${i + 1}`);
    for (const position of classes.slice(0, positional ? 9 : 0).keys()) {
      this.#actions.set(String(position + 1), position);
    }
    for (const [position, { key }] of classes.entries()) {
      if (key !== null) this.#actions.set(key, position);
    }
  }

  /** Return the position of a class, or a command. */
  action(/** @type {KeyboardEvent} */ event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isChord(event)) {
      return event.altKey || event.shiftKey ? undefined : this.#actions.get(`Control+${key}`);
    }
    // On some layouts, French among them, the top row gives digits only with Shift.
    const digit = this.filters || event.shiftKey ? null : /^Digit(\d)$/.exec(event.code);
    return this.#actions.get(key) ?? this.#actions.get(digit?.[1] ?? "");
  }

  /** Return the keys of an action, the handiest first. */
  keys(/** @type {number | Command} */ action) {
    return [...this.#actions].filter((entry) => entry[1] === action).map(([key]) => key);
  }
}

/** Whether a modifier makes this a shortcut. AltGr only reaches more characters. */
export function isChord(/** @type {KeyboardEvent} */ event) {
  return (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
}

/** Return a key's name as it is printed on the keyboard. */
export function cap(/** @type {string} */ key) {
  return CAPS[key] ?? (/^[a-z]$/.test(key) ? key.toUpperCase() : key);
}
