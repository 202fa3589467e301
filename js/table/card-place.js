/** @import { Host } from "../card/protocol" */
/** @import { TableSession } from "./session.js" */
import { button, h, setText } from "../card/dom.js";

/** Shows the card on the selected items, with a way back to the table. */
export class CardPlace {
  #holder = h("div");
  #note = h("span", { class: "dswb-muted", role: "status" });
  /** @type {string | null} */
  #shown = null;
  /** @type {Promise<() => void> | null} */
  #mounted = null;
  #leaving = false;
  #back;
  #host;

  /**
   * @param {TableSession} session
   * @param {Host} host
   */
  constructor(session, host) {
    this.#host = host;
    const leave = () => {
      // Closing the card would drop the answers that it is still trying to save.
      const failing = this.#holder.querySelector(".dswc-saved[data-tone=bad]");
      const waits = failing?.textContent.includes("unsaved");
      setText(this.#note, waits ? "The card has answers to save first." : "");
      if (waits) return;
      // The card is about to vanish, and must not take the focus with it.
      this.#leaving = true;
      this.focus();
      session.back();
    };
    this.#back = button("dswb-button", leave, "Back to the table");
    const bar = h("div", { class: "dswb-bar" }, this.#back, this.#note);
    this.element = h("div", { class: "dswb-card-place", hidden: "" }, bar, this.#holder);
  }

  /** @param {string | null} id  of the card's widget */
  show(id) {
    if (id === this.#shown) return;
    this.#shown = id;
    this.#leaving = false;
    this.#mounted?.then((remove) => remove());
    this.#holder = this.element.appendChild(h("div"));
    this.#holder.previousElementSibling?.remove();
    this.element.hidden = !id;
    this.#mounted = id ? this.#host.mount(id, this.#holder) : null;
    if (!id) return;
    // The card's code loads after its widget is mounted.
    const arrival = new MutationObserver(() => {
      if (!this.#holder.querySelector(".dsw-card")) return;
      arrival.disconnect();
      if (this.element.contains(document.activeElement)) this.focus();
    });
    arrival.observe(this.#holder, { childList: true, subtree: true });
  }

  focus() {
    /** @type {HTMLElement | null} */
    const card = this.#leaving ? null : this.#holder.querySelector(".dsw-card");
    (card ?? this.#back).focus({ preventScroll: true });
  }

  holds(/** @type {Element} */ element) {
    return this.#holder.contains(element);
  }
}
