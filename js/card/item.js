/** @import { MediaCache } from "./media.js" */
/** @import { Host, Item } from "./protocol" */
import { h } from "./dom.js";
import { drawPart } from "./parts.js";

const REMEMBERED_HEIGHTS = 12;

/** Where the item is shown. It knows whether the worker can have seen it, and for how long. */
export class ItemView {
  #content = h("div", { class: "dswc-content" });
  element = h(
    "div",
    {
      class: "dswc-item",
      role: "group",
      "aria-label": "Item",
      "aria-live": "polite",
      tabindex: "0",
    },
    this.#content,
  );
  /** Whether the item has been drawn in a frame, though its media may still be loading. */
  begun = false;
  /** Whether the whole item has been drawn in a frame. */
  painted = false;
  /** @type {number | string | null} */
  #shown = null;
  #leaving = new AbortController();
  #since = 0;
  /** @type {number[]} */
  #heights = [];
  #host;
  #media;

  /**
   * @param {Host} host
   * @param {MediaCache} media
   * @param {AbortSignal} signal
   */
  constructor(host, media, signal) {
    this.#host = host;
    this.#media = media;
    let hiddenAt = 0;
    const leaveOutHiddenTime = () => {
      if (document.hidden) hiddenAt = performance.now();
      else if (this.#since < hiddenAt) this.#since += performance.now() - hiddenAt;
    };
    document.addEventListener("visibilitychange", leaveOutHiddenTime, { signal });
    signal.addEventListener("abort", () => this.#leaving.abort());
  }

  /** How long the item has been on screen. */
  get seconds() {
    return Math.round(performance.now() - this.#since) / 1000;
  }

  /** @param {Item} item */
  showItem(item) {
    if (!this.#replace(item.key)) return;
    const context = { host: this.#host, signal: this.#leaving.signal };
    const loading = item.parts.flatMap((part) => {
      const box = h("div", { class: "dswc-part" });
      const name = part.name !== undefined && h("div", { class: "dswc-column" }, part.name);
      this.#content.append(h("div", { class: "dswc-field" }, name, box));
      return drawPart(box, part, this.#media.get(item, part), context) ?? [];
    });
    const paint = () => requestAnimationFrame(() => context.signal.aborted || this.#onPaint());
    requestAnimationFrame(() => {
      if (!context.signal.aborted) this.begun = true;
    });
    if (loading.length) Promise.all(loading).then(paint);
    else paint();
  }

  /**
   * @param {string} title
   * @param {string} text
   */
  showMessage(title, text) {
    if (!this.#replace(title + text)) return;
    this.#content.append(
      h("div", { class: "dswc-ending" }, h("strong", {}, title), h("p", {}, text)),
    );
  }

  /** Play or pause the item's sound or film. Returns whether it has one. */
  togglePlay() {
    const player = this.#content.querySelector("audio, video");
    if (!(player instanceof HTMLMediaElement)) return false;
    if (player.paused)
      player.play().catch(() => {}); // refused only if the item has gone
    else player.pause();
    return true;
  }

  /** @param {number} pages */
  scroll(pages) {
    this.element.scrollTop += pages * this.element.clientHeight;
  }

  /** @param {number | string} next */
  #replace(next) {
    if (next === this.#shown) return false;
    this.#shown = next;
    this.begun = false;
    this.painted = false;
    if (this.#content.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    this.#leaving.abort();
    this.#leaving = new AbortController();
    this.#content.replaceChildren();
    return true;
  }

  #onPaint() {
    this.painted = true;
    this.#since = performance.now();
    this.element.scrollTop = 0;
    // As tall as the tallest recent item, so that the buttons stay under the pointer.
    this.#heights = [...this.#heights.slice(1 - REMEMBERED_HEIGHTS), this.#content.offsetHeight];
    this.element.style.setProperty("--dsw-recent-height", `${Math.max(...this.#heights)}px`);
  }
}
