/** @import { Item } from "./protocol" */

/** The item on screen and those to come. It runs ahead of the controller, so keys never wait. */
export class ItemQueue {
  /** @type {Item | null} */
  current = null;
  /** @type {Item[]} Put aside by going back, and shown again before the upcoming ones. */
  #setAside = [];
  /** @type {Item[]} */
  #upcoming = [];
  /** @type {Map<number, Item>} The items of the latest state, which the next one leaves out. */
  #known = new Map();
  #mediaArrived;

  /** @param {(item: Item) => boolean | null} mediaArrived  null for an item without media */
  constructor(mediaArrived) {
    this.#mediaArrived = mediaArrived;
  }

  /** Whether the item on screen was picked from the list rather than served. */
  get revisiting() {
    return this.current?.status !== undefined;
  }

  /** The key of the served item that the worker is at, which the controller keeps first. */
  get showing() {
    return (this.revisiting ? this.#setAside[0] : this.current)?.key ?? null;
  }

  /** Every item, in the order in which they will show. */
  get items() {
    return [this.current, ...this.#setAside, ...this.#upcoming];
  }

  advance() {
    // A new ranking may have put first an item whose picture is still on its way.
    const late = this.#upcoming.length > 0 && this.#mediaArrived(this.#upcoming[0]) === false;
    const next = late ? this.#upcoming.findIndex((item) => this.#mediaArrived(item)) : 0;
    this.current = this.#setAside.shift() ?? this.#upcoming.splice(Math.max(next, 0), 1)[0] ?? null;
  }

  /** Show `item` now, and the served item that was on screen after it. */
  bringBack(/** @type {Item} */ item) {
    if (this.current && !this.revisiting) this.#setAside.unshift(this.current);
    this.#setAside = this.#setAside.filter(({ key }) => key !== item.key);
    this.#upcoming = this.#upcoming.filter(({ key }) => key !== item.key);
    this.current = item;
  }

  /** Forget where the worker was, as when another takes over. */
  clear() {
    this.current = null;
    this.#setAside = [];
  }

  /**
   * Take a new ranking. The item on screen stays.
   * @param {number[]} keys
   * @param {Item[]} items  those that are new or have changed
   * @param {number[]} answered  keys that the controller may still offer, since it has not yet
   *   seen their answers
   */
  update(keys, items, answered) {
    for (const item of items) this.#known.set(item.key, item);
    const ranked = keys.flatMap((key) => this.#known.get(key) ?? []);
    this.#known = new Map(ranked.map((item) => [item.key, item]));
    const taken = new Set([...answered, this.current?.key, ...this.#setAside.map((i) => i.key)]);
    this.#upcoming = ranked.filter(({ key }) => !taken.has(key));
    this.#setAside = this.#setAside.map((item) => this.#known.get(item.key) ?? item);
    if (this.current && !this.revisiting) {
      this.current = this.#known.get(this.current.key) ?? this.current;
    }
  }

  /** Replace the items that the worker is at, which a new ranking may leave out. */
  revise(/** @type {(item: Item) => Item} */ revised) {
    this.current &&= revised(this.current);
    this.#setAside = this.#setAside.map(revised);
  }

  /** Drop a served item that needs no answer any more. */
  drop(/** @type {number | null} */ key) {
    this.#setAside = this.#setAside.filter((item) => item.key !== key);
    if (this.current?.key === key && !this.revisiting) this.current = null;
  }
}
