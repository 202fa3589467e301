/** @import { Command, Context, Request } from "./protocol" */
import { inBrowser } from "./storage.js";
import { CHANGES, nameOf } from "./unsaved.js";

/** @typedef {Command & Context & {view: string, seq: number}} Sent */
/** @typedef {{place: number, owner: string, sent: Sent}} Entry */

const PREFIX = "ds-widget outbox ";

/** The browser's unsaved changes. Each has an entry of its own, so that two tabs never clash. */
export class StoredOutbox {
  /** Names the worker and the project of what is put in from now on. */
  owner = "";
  /** @type {Set<string>} Those that the browser would not store. */
  #refused = new Set();
  /** @type {Map<string, string>} Where each command that another page left is stored. */
  #found = new Map();
  #place = 0;
  #link;

  /** @param {string} [link]  tells a link's changes apart until the server names their owner */
  constructor(link = "") {
    this.#link = link;
  }

  get safe() {
    return this.#refused.size === 0 && inBrowser((storage) => storage.length) !== null;
  }

  put(/** @type {Request} */ request) {
    const sent = /** @type {Sent} */ (request);
    if (!CHANGES.has(sent.op) || sent.origin) return;
    this.#place = Math.max(this.#place + 0.001, sent.given?.[1] ?? 0);
    const name = this.#storedAs(sent);
    const text = JSON.stringify({ place: this.#place, owner: this.owner, sent });
    if (inBrowser((storage) => storage.setItem(name, text)) === null) this.#refused.add(name);
  }

  drop(/** @type {Request} */ request) {
    const sent = /** @type {Sent} */ (request);
    if (!CHANGES.has(sent.op)) return;
    this.#refused.delete(this.#storedAs(sent));
    inBrowser((storage) => storage.removeItem(this.#storedAs(sent)));
  }

  /**
   * Return what pages have left of this owner's, oldest first. If one of them is still open and
   * sends its own, each change is saved once all the same.
   * @returns {(Command & Context)[]}
   */
  left() {
    const names = inBrowser((storage) => Object.keys(storage)) ?? [];
    const entries = names.flatMap((name) => {
      if (!name.startsWith(PREFIX)) return [];
      /** @type {Entry | null} */
      const entry = inBrowser((storage) => JSON.parse(storage.getItem(name) ?? ""));
      const byThisLink = this.#link && name.startsWith(`${PREFIX}${this.#link} `);
      if (!entry || !(byThisLink || entry.owner === this.owner)) return [];
      this.#found.set(nameOf(entry.sent), name);
      return entry;
    });
    return entries
      .sort((a, b) => a.place - b.place)
      .map(({ sent }) => ({ ...sent, origin: [sent.view, sent.seq] }));
  }

  #storedAs(/** @type {Sent} */ sent) {
    return this.#found.get(nameOf(sent)) ?? `${PREFIX}${this.#link} ${nameOf(sent)}`;
  }
}
