import { Widget } from "@lumino/widgets";
import { h } from "../card/dom.js";

/** Says what a tab is waiting for, or what went wrong. Above a screen it is a strip. */
export class Notice extends Widget {
  constructor() {
    super();
    this.addClass("dsw-lab-notice");
    this.node.setAttribute("role", "status");
  }

  wait(/** @type {string} */ text) {
    this.#say(h("span", { class: "dsw-lab-spinner" }), h("p", {}, text));
  }

  /**
   * @param {string} text
   * @param {string} action the button's name
   * @param {() => void} act
   */
  offer(text, action, act) {
    const button = h("button", { type: "button", class: "jp-mod-styled jp-mod-accept" }, action);
    button.addEventListener("click", act);
    this.#say(h("p", {}, text), button);
  }

  #say(/** @type {HTMLElement[]} */ ...parts) {
    this.node.replaceChildren(...parts);
    this.show();
  }
}
