/** @import { Command, Context, Request } from "../card/protocol" */
import { CHANGES } from "../card/session.js";
import { inBrowser } from "../card/storage.js";

/** @typedef {Command & Context & {view: string, seq: number}} Sent */

/** One link's unsaved changes. Each has an entry of its own, so that two tabs never clash. */
export class StoredOutbox {
  /** @type {Set<string>} Those that the browser would not store. */
  #refused = new Set();
  #prefix;

  /** @param {string} owner */
  constructor(owner) {
    this.#prefix = `ds-widget outbox ${owner} `;
  }

  get safe() {
    return this.#refused.size === 0 && inBrowser((storage) => storage.length) !== null;
  }

  put(/** @type {Request} */ request) {
    const sent = /** @type {Sent} */ (request);
    if (!CHANGES.has(sent.op) || sent.origin) return;
    const place = 1 + Math.max(0, ...this.#entries().map((entry) => entry.place));
    const [name, text] = [this.#nameOf(sent), JSON.stringify({ place, sent })];
    if (inBrowser((storage) => storage.setItem(name, text)) === null) this.#refused.add(name);
  }

  drop(/** @type {Request} */ request) {
    const name = this.#nameOf(/** @type {Sent} */ (request));
    this.#refused.delete(name);
    inBrowser((storage) => storage.removeItem(name));
  }

  /**
   * Return what other pages have left, oldest first. If one of them is still open and sends its
   * own, the server saves each change once all the same.
   * @returns {(Command & Context)[]}
   */
  left() {
    return this.#entries()
      .sort((a, b) => a.place - b.place)
      .map(({ sent }) => ({ ...sent, showing: null, origin: [sent.view, sent.seq] }));
  }

  /** @returns {{place: number, sent: Sent}[]} */
  #entries() {
    const names = inBrowser((storage) => Object.keys(storage)) ?? [];
    return names
      .filter((name) => name.startsWith(this.#prefix))
      .flatMap((name) => inBrowser((storage) => JSON.parse(storage.getItem(name) ?? "")) ?? []);
  }

  #nameOf(/** @type {Sent} */ { view, seq, origin }) {
    return this.#prefix + (origin ?? [view, seq]).join(" ");
  }
}
