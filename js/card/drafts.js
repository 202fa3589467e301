import { inBrowser } from "./storage.js";

/**
 * What was typed or chosen and is not yet saved, by item. It is also put in the browser's storage,
 * so that it outlives the page, the kernel and the link.
 */
export class Drafts {
  /** Whose drafts these are. */
  owner = "";
  /** @type {Map<string, string | null>} */
  #texts = new Map();
  #kind;

  /** @param {"note" | "form"} kind */
  constructor(kind) {
    this.#kind = kind;
  }

  /** Return an item's draft, or null if it has none. An empty draft removes a saved note. */
  get(/** @type {number} */ key) {
    return this.#read(this.#nameOf(key));
  }

  /**
   * @param {number} key
   * @param {string | null} text
   */
  set(key, text) {
    this.#write(this.#nameOf(key), text);
  }

  /** Return the function that drops an item's draft once it is saved, unless it has changed. */
  sent(/** @type {number} */ key) {
    const [name, text] = [this.#nameOf(key), this.get(key)];
    return () => {
      if (text !== null && this.#read(name) === text) this.#write(name, null);
    };
  }

  /** Return the items that have a draft in the browser's storage. */
  stored() {
    const start = this.#nameOf("");
    const names = inBrowser((storage) => Object.keys(storage)) ?? [];
    return names.filter((name) => name.startsWith(start)).map((name) => +name.slice(start.length));
  }

  #read(/** @type {string} */ name) {
    const text = this.#texts.get(name);
    return text === undefined ? inBrowser((storage) => storage.getItem(name)) : text;
  }

  /**
   * @param {string} name
   * @param {string | null} text
   */
  #write(name, text) {
    this.#texts.set(name, text);
    inBrowser((storage) =>
      text === null ? storage.removeItem(name) : storage.setItem(name, text),
    );
  }

  #nameOf(/** @type {number | ""} */ key) {
    return `ds-widget ${this.#kind} ${this.owner} ${key}`;
  }
}
