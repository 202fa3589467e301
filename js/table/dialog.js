import { button, h, setText } from "../card/dom.js";

/** @typedef {string | undefined} Missing */

/**
 * @typedef {object} Sheet  What a dialog shows.
 * @property {string | (() => string)} title
 * @property {(Node | false)[]} content
 * @property {string} [verb]  on the button that goes ahead; without one there is nothing to decide
 * @property {() => Missing | Promise<Missing>} [accept]  goes ahead, or returns what is missing
 * @property {(event: KeyboardEvent) => boolean} [onKey]  returns whether the key was its own
 * @property {() => boolean} [unsaved]  whether closing would lose typed text
 * @property {[text: string, open: () => Sheet]} [next]  a button to another sheet
 * @property {boolean} [wide]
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
  #accepting = false;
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
    const { verb, final, content, next, wide = !verb } = sheet;
    if (this.isOpen) this.close();
    this.#accepting = false;
    this.#sheet = sheet;
    this.#opener = /** @type {HTMLElement | null} */ (document.activeElement);
    const cancel = button("dswb-button", () => this.close(), verb ? "Cancel" : "Close");
    const tone = final ? "dswb-final" : "dswb-primary";
    const go = verb && button(`dswb-button ${tone}`, () => this.accept(), verb);
    const on = next && button("dswb-button", () => this.open(next[1]()), next[0]);
    const body = h("div", { class: "dswb-sheet", ...(!verb && { tabindex: "0" }) }, ...content);
    const box = h(
      "div",
      {
        class: wide ? "dswb-dialog dswb-wide" : "dswb-dialog",
        role: final ? "alertdialog" : "dialog",
      },
      this.#title,
      body,
      h("div", { class: "dswb-bar" }, this.#missing, on, cancel, go),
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

  async accept() {
    const sheet = this.#sheet;
    if (this.#accepting) return;
    let missing = sheet?.accept?.();
    if (missing instanceof Promise) {
      this.#accepting = true;
      setText(this.#missing, "Saving…");
      missing = await missing;
      if (sheet !== this.#sheet) return;
      this.#accepting = false;
    }
    if (missing) setText(this.#missing, missing);
    else this.close();
  }

  /** Give a key to the sheet, and return whether it took it. */
  onKey(/** @type {KeyboardEvent} */ event) {
    return this.#sheet?.onKey?.(event) ?? false;
  }

  /** Close on Escape, unless typed text would be lost. */
  escape() {
    if (this.#sheet?.unsaved?.()) setText(this.#missing, "Save your changes, or choose Cancel.");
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
