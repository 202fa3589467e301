/** @import { Row } from "./protocol" */
/** @import { TableSession } from "./session.js" */

// A search must not wait behind a whole page of large photos.
const AT_ONCE = 2;
const KEPT = 300;

/** Fetches the pictures of the rows on screen, a few at a time. */
export class Thumbnails {
  /** @type {Map<string, string | null | undefined>} Null cannot be read; undefined is on its way. */
  #urls = new Map();
  #loading = 0;
  #session;
  #arrived;

  /**
   * @param {TableSession} session
   * @param {() => void} arrived
   */
  constructor(session, arrived) {
    this.#session = session;
    this.#arrived = arrived;
  }

  get(/** @type {string} */ picture) {
    return this.#urls.get(picture);
  }

  fetch() {
    const { rows, link } = this.#session;
    for (const { key, picture } of rows) {
      if (!picture || this.#urls.has(picture)) continue;
      if (this.#loading >= AT_ONCE) break;
      this.#loading += 1;
      this.#urls.set(picture, undefined);
      link
        .read({ op: "thumbnail", key })
        .catch(() => ({ result: null }))
        .then(({ result }) => {
          this.#loading -= 1;
          this.#urls.set(picture, result);
          this.#arrived();
        });
    }
    this.#forgetOldest(rows);
  }

  #forgetOldest(/** @type {Row[]} */ shown) {
    for (const name of this.#urls.keys()) {
      if (this.#urls.size <= KEPT) return;
      if (!shown.some(({ picture }) => picture === name)) this.#urls.delete(name);
    }
  }
}
