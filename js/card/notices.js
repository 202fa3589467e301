/** @import { Item } from "./protocol" */

const REACTION_MS = 400; // a key this soon after an unasked change was meant for what was there
const READING_MS = 4000; // a notice stays this long, however fast the answers come

/** What the worker is told of, until they have had time to read it. */
export class Notices {
  /** @type {{notice: string, text: string, item: Item} | null} To settle an item anew. */
  offer = null;
  /** How many changes the controller has turned down, while their notices show. */
  refused = 0;
  /** @type {Map<string, number>} Since when each has shown. */
  #since = new Map();
  #surprisedAt = Number.NEGATIVE_INFINITY;

  get texts() {
    return [...this.#since.keys()];
  }

  /** Whether the card has only just changed unasked. */
  get surprised() {
    return Date.now() - this.#surprisedAt < REACTION_MS;
  }

  add(/** @type {string} */ text) {
    this.#since.set(text, Date.now());
  }

  /**
   * Note a change that the worker did not make, so that the keys that it overtakes are ignored.
   * @param {string} [text]
   */
  surprise(text) {
    if (text) this.add(text);
    this.#surprisedAt = Date.now();
  }

  delete(/** @type {string} */ text) {
    this.#since.delete(text);
  }

  clear() {
    this.#since.clear();
  }

  dropRead() {
    for (const [text, since] of this.#since) {
      if (Date.now() - since >= READING_MS) this.delete(text);
    }
    if (!this.#since.size) this.refused = 0;
    if (this.offer && !this.#since.has(this.offer.notice)) this.offer = null;
  }

  withdrawOffer() {
    if (this.offer) this.delete(this.offer.notice);
    this.offer = null;
  }
}
