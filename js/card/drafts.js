/**
 * Notes that were typed and are not yet saved, by item. They are also put in the tab's storage, so
 * that they outlive a reload, a restart and a new run of the cell.
 */
export class Drafts {
  /** Whose drafts these are. */
  owner = "";
  /** @type {Map<string, string | null>} */
  #notes = new Map();

  /** Return an item's draft, or null if it has none. An empty draft removes a saved note. */
  get(/** @type {number} */ key) {
    const name = this.#nameOf(key);
    const note = this.#notes.get(name);
    return note === undefined ? withStorage((storage) => storage.getItem(name)) : note;
  }

  /**
   * @param {number} key
   * @param {string | null} note
   */
  set(key, note) {
    const name = this.#nameOf(key);
    this.#notes.set(name, note);
    withStorage((storage) =>
      note === null ? storage.removeItem(name) : storage.setItem(name, note),
    );
  }

  /** Return the items that have a draft in the tab's storage. */
  stored() {
    const start = this.#nameOf("");
    const names = withStorage((storage) => Object.keys(storage)) ?? [];
    return names.filter((name) => name.startsWith(start)).map((name) => +name.slice(start.length));
  }

  #nameOf(/** @type {number | ""} */ key) {
    return `ds-widget note ${this.owner} ${key}`;
  }
}

/**
 * A sandboxed frame has no storage, and a storage may be full.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
