/** @import { Link } from "./link.js" */
/** @import { Item, Part } from "./protocol" */

// Small pictures are fetched far ahead, and films only one ahead.
const BYTES_AHEAD = 4e6;
const MOST_AHEAD = 48;
const RENDERED_AHEAD = 8;
// The queue is ranked again after each answer. Asking for all of it at once would make the next
// picture, and the answer itself, wait behind many that are no longer wanted.
const AT_ONCE = 3;

/**
 * @typedef {{url: string, image?: HTMLImageElement} | {widget: string} | {part: Part} | {problem: string}} Loaded
 * @typedef {{promise: Promise<Loaded>, value?: Loaded, dropped?: boolean}} Download
 */

/** The media of the items near the screen. Everything else is let go. */
export class MediaCache {
  /** @type {Map<string, Download>} */
  #downloads = new Map();
  #typicalBytes = BYTES_AHEAD;
  #loading = 0;
  /** @type {(Item | null)[]} */
  #wanted = [];
  #link;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
  }

  /**
   * Return what a part still needs from the kernel, or null if it is complete.
   * @param {Item} item
   * @param {Part} part
   */
  get(item, part) {
    if ("text" in part || "html" in part) return null;
    const name = nameOf(item, part);
    const known = this.#downloads.get(name);
    if (known) return known;
    this.#loading += 1;
    /** @type {Download} */
    const download = {
      promise: this.#load(item, part, () => Boolean(download.dropped))
        .then((loaded) => (part.kind === "image" && "url" in loaded ? opened(loaded.url) : loaded))
        .catch((error) => ({ problem: String(error.message) }))
        .then((value) => {
          download.value = value;
          this.#loading -= 1;
          if (download.dropped) release(value);
          this.keep(this.#wanted);
          return value;
        }),
    };
    this.#downloads.set(name, download);
    return download;
  }

  /**
   * Return the URL of a small copy of an item's first picture, if it has one that can be read.
   * @param {Item} item
   * @returns {Promise<string | null>}
   */
  async thumbnail({ key, parts }) {
    const part = parts.find(({ kind }) => kind === "image");
    if (part?.kind !== "image" || part.url)
      return part && "url" in part ? (part.url ?? null) : null;
    const column = part.name ?? null;
    const reply = this.#link.read({ op: "media", key, column, start: 0, thumbnail: true });
    return reply.then(({ result }) => result.url ?? null).catch(() => null);
  }

  /** Return whether an item's media has all arrived, or null if it has none. */
  arrived(/** @type {Item} */ item) {
    const wanted = item.parts.filter((part) => !("text" in part || "html" in part));
    return wanted.length ? wanted.every((p) => this.#downloads.get(nameOf(item, p))?.value) : null;
  }

  /** @param {(Item | null)[]} items  in the order in which they will show */
  keep(items) {
    this.#wanted = items;
    const rendered = items[0]?.parts[0]?.kind === "rendered";
    const ahead = rendered ? RENDERED_AHEAD : BYTES_AHEAD / this.#typicalBytes;
    const near = items.slice(0, 1 + Math.min(MOST_AHEAD, Math.max(1, ahead)));
    const kept = new Set();
    for (const [place, item] of near.entries()) {
      if (!item) continue;
      for (const part of item.parts) {
        kept.add(nameOf(item, part));
        if (place < 2 || this.#loading < AT_ONCE) this.get(item, part);
      }
    }
    for (const [name, download] of this.#downloads) {
      if (kept.has(name)) continue;
      this.#downloads.delete(name);
      download.dropped = true;
      if (download.value) release(download.value);
    }
  }

  /**
   * @param {Item} item
   * @param {Part} part
   * @param {() => boolean} dropped
   * @returns {Promise<Loaded>}
   */
  async #load({ key }, part, dropped) {
    if (part.kind === "rendered") {
      const keep = [...this.#downloads.keys()].map((name) => Number.parseInt(name, 10));
      return (await this.#link.read({ op: "render", key, keep })).result;
    }
    if ("url" in part && part.url) return { url: part.url };
    // A film comes in pieces, so that answers are saved in between.
    const pieces = [];
    for (let start = 0; ; ) {
      const column = part.name ?? null;
      const { result, buffers } = await this.#link.read({ op: "media", key, column, start });
      if (result.url) return { url: result.url };
      pieces.push(/** @type {DataView<ArrayBuffer>} */ (buffers[0]));
      start += buffers[0].byteLength;
      this.#typicalBytes = Math.max(result.size, this.#typicalBytes / 8);
      if (start >= result.size || !buffers[0].byteLength || dropped()) {
        return { url: URL.createObjectURL(new Blob(pieces, { type: result.mime })) };
      }
    }
  }
}

/**
 * @param {Item} item
 * @param {Part} part
 */
function nameOf(item, part) {
  return `${item.key} ${item.edition} ${part.name}`;
}

/**
 * Load a picture off screen. While this element lives, another with its URL is complete at once.
 * @param {string} url
 * @returns {Promise<Loaded>}
 */
function opened(url) {
  return new Promise((resolve) => {
    const image = new Image();
    image.referrerPolicy = "no-referrer";
    image.onload = () => resolve({ url, image });
    image.onerror = () => resolve({ url });
    image.src = url;
  });
}

/** @param {Loaded} loaded */
function release(loaded) {
  if ("url" in loaded) URL.revokeObjectURL(loaded.url);
}
