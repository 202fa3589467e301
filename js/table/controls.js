// Controls that keep their element, and so the focus, however often they are drawn.

import { h } from "../card/dom.js";

/** A menu whose options are replaced only when they change. */
export class Menu {
  #options = "";

  /**
   * @param {string} label
   * @param {(value: string) => void} choose
   */
  constructor(label, choose) {
    this.element = h("select", { "aria-label": label });
    this.element.addEventListener("change", () => choose(this.element.value));
  }

  /**
   * @param {string[][]} options  each a value, a title and perhaps a group
   * @param {string} value
   */
  draw(options, value) {
    const content = JSON.stringify(options);
    if (content !== this.#options) {
      this.#options = content;
      this.element.replaceChildren();
      for (const [id, title, label] of options) {
        if (label && this.element.lastElementChild?.getAttribute("label") !== label) {
          this.element.append(h("optgroup", { label }));
        }
        const parent = label ? this.element.lastElementChild : this.element;
        parent?.append(h("option", { value: id }, title));
      }
    }
    if (this.element.value !== value) this.element.value = value;
    this.element.classList.toggle("dswb-set", value !== "");
  }
}

/**
 * Show or hide a control. A hidden one would drop the focus, so the table takes it first.
 * @param {HTMLElement} element
 * @param {boolean} shown
 */
export function show(element, shown) {
  if (!shown && element.contains(document.activeElement)) {
    element.closest("div.dsw-browser")?.dispatchEvent(new Event("focus"));
  }
  element.hidden = !shown;
}

/**
 * Mark a button as out of use. A disabled one would drop the focus.
 * @param {HTMLElement} element
 * @param {boolean} enabled
 */
export function enable(element, enabled) {
  element.ariaDisabled = String(!enabled);
}

export function number(/** @type {number} */ n) {
  return n.toLocaleString("en");
}

export function items(/** @type {number} */ n) {
  return `${number(n)} ${n === 1 ? "item" : "items"}`;
}
