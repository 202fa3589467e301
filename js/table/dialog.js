import { button, h, setText } from "../card/dom.js";

/**
 * @typedef {object} Sheet  What a dialog shows.
 * @property {string | (() => string)} title
 * @property {(Node | false)[]} content
 * @property {string} [verb]  on the button that goes ahead; without one there is nothing to decide
 * @property {() => string | undefined} [accept]  goes ahead, or returns what is missing
 * @property {boolean} [final]  whether going ahead cannot be undone
 * @property {() => void} [closed]
 */

/** A dialog over the table, and not over the whole notebook. */
export class Dialog {
  element = h("div", { class: "dswb-shade", hidden: "" });
  #title = h("strong", { dir: "auto" });
  #missing = h("p", { class: "dswb-missing", role: "alert" });
  /** @type {Sheet | null} */
  #sheet = null;
  /** @type {HTMLElement | null} */
  #opener = null;
  #behind;

  /** @param {HTMLElement} behind */
  constructor(behind) {
    this.#behind = behind;
  }

  get isOpen() {
    return this.#sheet !== null;
  }

  /** @param {Sheet} sheet */
  open(sheet) {
    const { verb, final, content } = sheet;
    this.#sheet = sheet;
    this.#opener = /** @type {HTMLElement | null} */ (document.activeElement);
    const cancel = button("dswb-button", () => this.close(), verb ? "Cancel" : "Close");
    const tone = final ? "dswb-final" : "dswb-primary";
    const go = verb && button(`dswb-button ${tone}`, () => this.accept(), verb);
    const body = h("div", { class: "dswb-sheet", ...(!verb && { tabindex: "0" }) }, ...content);
    const box = h(
      "div",
      {
        class: verb ? "dswb-dialog" : "dswb-dialog dswb-wide",
        role: final ? "alertdialog" : "dialog",
      },
      this.#title,
      body,
      h("div", { class: "dswb-bar" }, this.#missing, cancel, go),
    );
    this.#missing.replaceChildren();
    this.element.replaceChildren(box);
    this.element.hidden = false;
    this.draw();
    this.focus();
    this.#behind.inert = true;
  }

  draw() {
    const title = this.#sheet?.title ?? "";
    setText(this.#title, typeof title === "string" ? title : title());
    this.element.firstElementChild?.setAttribute("aria-label", this.#title.textContent);
  }

  /** Focus the first control. Where there is only a question, that is Cancel. */
  focus() {
    /** @type {HTMLElement | null} */
    const first = this.element.querySelector("input, select, button, [tabindex]");
    first?.focus({ preventScroll: true });
  }

  accept() {
    const missing = this.#sheet?.accept?.();
    if (missing) setText(this.#missing, missing);
    else this.close();
  }

  close() {
    const sheet = this.#sheet;
    this.#sheet = null;
    this.#behind.inert = false;
    const back = this.#behind.contains(this.#opener) && this.#opener?.checkVisibility();
    const next = back ? this.#opener : this.#behind.querySelector("table");
    next?.focus({ preventScroll: true });
    this.element.hidden = true;
    this.element.replaceChildren();
    sheet?.closed?.();
  }
}
