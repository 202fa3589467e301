/** @import { Class } from "./protocol" */

const HABIT_MS = 600; // an Enter this soon after a whole number belongs to that number

/** Reads a step whose number takes several keys, such as 10 or -2. */
export class NumberEntry {
  /** The start of a number, which waits for its other keys or for Enter. */
  typed = "";
  /** @type {string[]} */
  #keys = [];
  #endedAt = Number.NEGATIVE_INFINITY;
  #changed;

  /** @param {() => void} changed  called when `typed` changes */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {Class[]} classes */
  setClasses(classes) {
    const keys = classes.map(({ key }) => key ?? "");
    this.#keys = keys.some((key) => [...key].length > 1) ? keys : [];
    this.clear();
  }

  /** The step that Enter would choose, or -1. */
  get position() {
    return this.typed ? this.#keys.indexOf(this.typed) : -1;
  }

  /** Whether a number has only just ended by itself, so that Enter has nothing left to do. */
  get justEnded() {
    return Date.now() - this.#endedAt < HABIT_MS;
  }

  /** How to type these steps, or nothing if each has one key. */
  get hint() {
    if (this.typed)
      return this.position < 0 ? `${this.typed}…` : `Press Enter for ${this.typed}, or type on`;
    const waiting = this.#keys.filter((key) => key && this.#continues(key));
    if (!waiting.length) return this.#keys.length ? "Type the number" : "";
    const which = waiting.length > 3 ? "one that starts another" : waiting.join(", ");
    return `Type the number. After ${which}, press Enter`;
  }

  /** Whether `key` is part of a number here. */
  takes(/** @type {string} */ key) {
    if (this.typed && (key === "Enter" || key === "Backspace")) return true;
    if (/^\d$/.test(key)) return this.#keys.length > 0;
    return /^[.,-]$/.test(key) && this.#keys.some((each) => each.includes(key.replace(",", ".")));
  }

  /**
   * Take a key. Returns the position of a step, -1 for a number that is no step, or null while
   * the number goes on.
   * @param {string} key
   */
  press(key) {
    const more = key === "Enter" ? "" : key.replace(",", ".");
    const typed = key === "Backspace" ? this.typed.slice(0, -1) : this.typed + more;
    const goesOn = key !== "Enter" && this.#continues(typed);
    this.#set(goesOn ? typed : "");
    if (goesOn) return null;
    if (key !== "Enter") this.#endedAt = Date.now();
    return this.#keys.indexOf(typed);
  }

  clear() {
    this.#set("");
  }

  /** @param {string} typed */
  #set(typed) {
    if (typed === this.typed) return;
    this.typed = typed;
    this.#changed();
  }

  /** @param {string} start */
  #continues(start) {
    return this.#keys.some((key) => key !== start && key.startsWith(start));
  }
}
