/** @import { Host } from "../card/protocol" */
/** @import { TableSession } from "./session.js" */
import { h } from "../card/dom.js";
import { holdFocus, isField } from "../card/focus.js";
import { ignoreDoubleClicks } from "../card/guards.js";
import { isChord } from "../card/keys.js";
import { ActionBar } from "./actions.js";
import { CardPlace } from "./card-place.js";
import { itemSheet } from "./detail.js";
import { Dialog } from "./dialog.js";
import { FilterBar } from "./filters.js";
import { Footer } from "./footer.js";
import { ItemGrid } from "./grid.js";
import { helpSheet } from "./help.js";

/** The table of items: draws a session, and sends each key to the part that it is meant for. */
export class TableView {
  element = h("div", {
    class: "dsw-browser",
    tabindex: "-1",
    role: "group",
    "aria-label": "The project's items",
  });
  #main = h("div", { class: "dswb-main" });
  #dialog = new Dialog(this.#main);
  #session;
  #host;
  #filters;
  #actions;
  #grid;
  #footer;
  #card;

  /**
   * @param {TableSession} session
   * @param {Host} host
   * @param {AbortSignal} signal  ends the view
   */
  constructor(session, host, signal) {
    this.#session = session;
    this.#host = host;
    this.#filters = new FilterBar(session);
    this.#actions = new ActionBar(session, this.#dialog);
    this.#grid = new ItemGrid(session, (key, name) =>
      this.#dialog.open(itemSheet(session, host, key, name)),
    );
    this.#footer = new Footer(session, () => this.#dialog.open(helpSheet()));
    this.#card = new CardPlace(session, host);
    const parts = [this.#filters, this.#actions, this.#grid, this.#footer];
    this.#main.append(...parts.map(({ element }) => element));
    this.element.append(this.#main, this.#card.element, this.#dialog.element);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("focus", ({ relatedTarget }) => this.#focus(relatedTarget));
    ignoreDoubleClicks(this.element, ":is(.dswb-actions, .dswb-done, .dswb-dialog) button");
    holdFocus(this.element, host, signal);
    const draw = () => {
      this.#drawCard();
      for (const part of [...parts, this.#dialog]) part.draw();
    };
    session.listeners.add(draw);
    signal.addEventListener("abort", () => {
      session.listeners.delete(draw);
      this.#card.show(null);
    });
    draw();
  }

  #drawCard() {
    const card = this.#session.state?.card ?? null;
    const moves = this.element.matches(":focus-within") && this.#main.hidden !== Boolean(card);
    this.#main.hidden = Boolean(card);
    this.#card.show(card);
    if (moves) this.#focus(null);
  }

  /** Pass the focus on to the part that is in use. `from` had it before. */
  #focus(/** @type {EventTarget | null} */ from) {
    if (from instanceof HTMLElement && this.#dialog.element.contains(from)) from.focus();
    else if (this.#dialog.isOpen) this.#dialog.focus();
    else if (this.#main.hidden) this.#card.focus();
    else this.#grid.table.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { target } = event;
    if (!(target instanceof HTMLElement) || event.isComposing || this.#card.holds(target)) return;
    if (!this.#handle(event, target)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * Act on a key, and return whether it was one of ours.
   * @param {KeyboardEvent} event
   * @param {HTMLElement} target
   */
  #handle(event, target) {
    const { key, repeat } = event;
    const { search } = this.#filters;
    if (key === "Escape") {
      if (!repeat) this.#escape(target);
    } else if (!isChord(event) && this.#dialog.onKey(event)) return true;
    else if (key === "Enter" && target instanceof HTMLTextAreaElement && !isChord(event)) {
      // The notebook cancels Enter, and runs the cell on Shift Enter.
      document.execCommand("insertLineBreak");
    } else if (key === "Enter" && target !== this.#grid.table) {
      // The notebook cancels Enter, so no button would be pressed.
      if (repeat || target instanceof HTMLSelectElement) return repeat;
      if (target instanceof HTMLButtonElement) target.click();
      else if (this.#dialog.isOpen) this.#dialog.accept();
      else this.#focus(null);
    } else if (key === "ArrowDown" && target === search) this.#focus(null);
    else if (this.#dialog.isOpen || this.#main.hidden || isField(target)) return false;
    else if (target === this.#grid.table && !isChord(event) && this.#grid.onKey(event)) return true;
    else return this.#shortcut(event);
    return true;
  }

  #escape(/** @type {HTMLElement} */ target) {
    const { search } = this.#filters;
    if (this.#dialog.isOpen) this.#dialog.escape();
    else if (target === search && search.value) this.#session.find({ search: "" });
    else if (isField(target)) this.#focus(null);
    else this.#host.leave(this.element);
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    const session = this.#session;
    const letter = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isChord(event) && (event.altKey || event.shiftKey)) return false;
    const key = isChord(event) ? `Control+${letter}` : letter;
    /** @type {Record<string, () => unknown>} */
    const shortcuts = {
      "/": () => {
        this.#filters.search.focus({ preventScroll: true });
        this.#filters.search.select();
      },
      "?": () => this.#dialog.open(helpSheet()),
      a: () => session.togglePage(),
      "Control+a": () => session.selectAll(true),
      n: () => session.selectAll(false),
      u: () => session.undo(),
      "Control+z": () => session.undo(),
      r: () => session.relist(),
      PageDown: () => session.turn(1),
      PageUp: () => session.turn(-1),
    };
    if (event.repeat && !key.startsWith("Page")) return key in shortcuts;
    shortcuts[key]?.();
    return key in shortcuts || this.#actions.onKey(key);
  }
}
