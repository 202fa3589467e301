/** @import { Tab } from "./protocol" */
import { button, h, keycap, setText } from "./dom.js";

/** Review's row of questions, each with the number of items that wait in it. */
export class QuestionPicker {
  element = h("div", { class: "dswc-picker", role: "group", "aria-label": "Question", hidden: "" });
  #key = keycap("");
  /** @type {{element: HTMLElement, name: HTMLElement, count: HTMLElement}[]} */
  #tabs = [];
  #pick;

  /** @param {(index: number) => void} pick */
  constructor(pick) {
    this.#pick = pick;
    this.#key.title = "Goes to the next question";
    this.element.append(this.#key);
  }

  /**
   * @param {Tab[]} tabs
   * @param {string} key  that goes to the next question
   */
  draw(tabs, key) {
    this.element.hidden = tabs.length < 2;
    setText(this.#key, key);
    for (const [index, { name, waiting, open }] of tabs.entries()) {
      const tab = this.#tabs[index] ?? this.#add();
      setText(tab.name, name);
      setText(tab.count, waiting.toLocaleString("en"));
      tab.element.ariaLabel = `${name}: ${waiting} to review`;
      tab.element.ariaPressed = String(open);
    }
  }

  #add() {
    const [index, name, count] = [this.#tabs.length, h("bdi"), h("span", { class: "dswc-tag" })];
    const element = button("dswc-tab", () => this.#pick(index), name, count);
    this.#key.before(element);
    this.#tabs.push({ element, name, count });
    return this.#tabs[index];
  }
}
