/** @import { Layout } from "../kinds/kind" */
/** @import { MediaCache } from "./media.js" */
/** @import { Ending, Host, Item } from "./protocol" */
import { button, h, keycap } from "./dom.js";
import { drawField } from "./parts.js";

const REMEMBERED_HEIGHTS = 12;

/** Where the item is shown. It knows whether the worker can have seen it, and for how long. */
export class ItemView {
  #content = h("div", { class: "dswc-content" });
  #scroller = h(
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
  element = h("div", { class: "dswc-item-frame" }, this.#scroller);
  /** Whether the item has a picture that is shown below its own size. */
  zoomable = false;
  /** Whether the item has been drawn in a frame, though its media may still be loading. */
  begun = false;
  /** Whether the whole item has been drawn in a frame. */
  painted = false;
  /** @type {string | null} */
  #shown = null;
  #leaving = new AbortController();
  #since = 0;
  /** @type {number[]} */
  #heights = [];
  #host;
  #onZoomable;
  #media;

  /**
   * @param {Host} host
   * @param {MediaCache} media
   * @param {() => void} onZoomable  called when `zoomable` changes
   * @param {AbortSignal} signal
   */
  constructor(host, media, onZoomable, signal) {
    this.#onZoomable = onZoomable;
    this.#content.addEventListener("click", ({ target, offsetX, offsetY }) => {
      if (!(target instanceof HTMLImageElement && target.matches(".dswc-zoomable"))) return;
      this.toggleZoom(target, offsetX / target.width, offsetY / target.height);
    });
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

  /**
   * @param {Item} item
   * @param {Layout} [layout]
   */
  showItem(item, layout) {
    if (!this.#replace(`${item.key} ${item.edition} ${layout?.name}`)) return;
    const context = { host: this.#host, signal: this.#leaving.signal };
    const loading = item.parts.flatMap((part) => {
      const parent = layout?.place(part, item, this.#content);
      if (parent === null) return [];
      // A column's name tells it from the others, and a lone one needs none.
      const shown = item.parts.length > 1 && !parent ? part : { ...part, name: undefined };
      return drawField(parent ?? this.#content, shown, this.#media.get(item, part), context) ?? [];
    });
    const paint = () => requestAnimationFrame(() => context.signal.aborted || this.#onPaint());
    requestAnimationFrame(() => {
      if (!context.signal.aborted) this.begun = true;
    });
    if (loading.length) Promise.all(loading).then(paint);
    else paint();
  }

  /**
   * @param {Ending} ending
   * @param {() => void} accept  takes what it offers
   */
  showEnding(ending, accept) {
    if (!this.#replace(JSON.stringify(ending))) return;
    const { title, lines, offer, onward = [] } = ending;
    // The host that named these places listens for the event.
    const show = (/** @type {string} */ detail) =>
      this.element.dispatchEvent(new CustomEvent("dsw-show", { detail, bubbles: true }));
    const box = h(
      "div",
      { class: "dswc-ending" },
      h("strong", {}, title),
      ...lines.map((line) => h("p", {}, line)),
      h(
        "div",
        { class: "dswc-ways" },
        offer && button("dswc-offer", accept, keycap("Enter"), offer),
        ...onward.map(([place, text]) => button("dswc-offer", () => show(place), text)),
      ),
    );
    this.#content.append(box);
    this.#scroller.scrollTop = 0;
    this.zoomable = false;
  }

  get zoomed() {
    return this.#content.matches(".dswc-zoomed");
  }

  /**
   * Show large pictures at their own size, around a point of one, or fit them in again.
   * @param {Element | null} [image]
   * @param {number} [x]  as a share of its width
   * @param {number} [y]
   */
  toggleZoom(image = this.#content.querySelector(".dswc-zoomable"), x = 0.5, y = 0.5) {
    if (!image) return;
    this.#content.classList.toggle("dswc-zoomed");
    const [inner, outer] = [image.getBoundingClientRect(), this.#scroller.getBoundingClientRect()];
    this.#scroller.scrollBy(
      inner.left + x * inner.width - (outer.left + outer.width / 2),
      inner.top + y * inner.height - (outer.top + outer.height / 2),
    );
  }

  /** Move sideways through a zoomed or a wide item. Returns whether the item is one. */
  pan(/** @type {number} */ pages) {
    const { scrollWidth, clientWidth } = this.#scroller;
    this.#scroller.scrollLeft += pages * clientWidth;
    return this.zoomed || scrollWidth > clientWidth + 1;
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
    this.#scroller.scrollTop += pages * this.#scroller.clientHeight;
  }

  /** @param {string} next */
  #replace(next) {
    if (next === this.#shown) return false;
    this.#shown = next;
    this.begun = false;
    this.painted = false;
    if (this.#content.contains(document.activeElement))
      this.#scroller.focus({ preventScroll: true });
    this.#leaving.abort();
    this.#leaving = new AbortController();
    this.#content.replaceChildren();
    this.#content.classList.remove("dswc-zoomed");
    return true;
  }

  #onPaint() {
    this.painted = true;
    this.#since = performance.now();
    this.#scroller.scrollTo(0, 0);
    if (this.zoomable !== Boolean(this.#content.querySelector(".dswc-zoomable"))) {
      this.zoomable = !this.zoomable;
      this.#onZoomable();
    }
    // As tall as the tallest recent item, so that the buttons stay under the pointer.
    this.#heights = [...this.#heights.slice(1 - REMEMBERED_HEIGHTS), this.#content.offsetHeight];
    this.element.style.setProperty("--dsw-recent-height", `${Math.max(...this.#heights)}px`);
  }
}
