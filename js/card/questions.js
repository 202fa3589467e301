/** @import { Actions, Layout, Picker } from "../kinds/kind" */
/** @import { Form } from "./form.js" */
/** @import { Question } from "./protocol" */
import { kindOf } from "../kinds/registry.js";
import { button, h, keycap, reveal, setText } from "./dom.js";

/**
 * @typedef {object} ListActions  What a key or a click in a question asks for.
 * @property {(index: number) => Actions} forPicker
 * @property {(index: number) => void} goTo
 * @property {() => void} save
 */

/** The questions of the card, one under the other. A single one shows as its picker alone. */
export class QuestionList {
  #list = h("div", { class: "dswc-questions" });
  #place = h("span", { role: "status" });
  #saveKey = keycap("");
  #save;
  #footer;
  element;
  /** @type {{picker: Picker, title: HTMLElement, box: HTMLElement}[]} */
  #rows = [];
  /** @type {Question[]} */
  #questions = [];
  #at = 0;
  #shown = "";
  #actions;

  /** @param {ListActions} actions */
  constructor(actions) {
    this.#actions = actions;
    this.#save = button("dswc-confirm", actions.save, this.#saveKey, "Save");
    this.#footer = h("div", { class: "dswc-place" }, this.#place, this.#save);
    this.element = h("div", { class: "dswc-asking" }, this.#list, this.#footer);
    // A longer item, a notice or the drawer leaves the questions less room.
    new ResizeObserver(() => this.#revealAsked()).observe(this.#list);
  }

  /** @returns {Picker | undefined} That of the question that keys answer. */
  get active() {
    return this.#rows[this.#at]?.picker;
  }

  /** @returns {Layout | undefined} How the pickers want the item, if any of them cares. */
  get layout() {
    const placing = this.#rows.filter(({ picker }) => picker.place);
    if (!placing.length) return undefined;
    return {
      name: JSON.stringify(this.#questions.map(({ name }) => name)),
      place(...where) {
        // Two questions may each draw the same text.
        const places = placing.map(({ picker }) => picker.place?.(...where));
        return places.includes(null) ? null : places.find(Boolean);
      },
    };
  }

  /** @param {number} index */
  pickerOf(index) {
    return this.#rows[index].picker;
  }

  /** @param {Question[]} questions */
  setQuestions(questions) {
    // Rows are kept, so that a name that is being typed keeps its text and the focus.
    const same = questions.every(({ name }, index) => name === this.#questions[index]?.name);
    for (const { box } of this.#rows.splice(same ? questions.length : 0)) box.remove();
    this.#questions = questions;
    for (const question of questions.slice(this.#rows.length)) this.#addRow(question);
    this.#at = Math.min(this.#at, questions.length - 1);
    const several = questions.length > 1;
    this.element.classList.toggle("dswc-several", several);
    this.#footer.hidden = !several;
    for (const [index, { picker, title }] of this.#rows.entries()) {
      picker.setQuestion(questions[index], several);
      title.hidden = !several;
      title.replaceChildren(h("bdi", {}, questions[index].name));
    }
  }

  /**
   * @param {Form} form
   * @param {number | undefined} key  of the item on screen
   */
  draw({ choices, at, complete }, key) {
    for (const [index, { picker, box }] of this.#rows.entries()) {
      picker.show(choices[index]);
      box.classList.toggle("dswc-asked", index === at);
    }
    const count = this.#rows.length;
    if (this.#shown !== `${key} ${at}`) {
      const sameItem = this.#shown.startsWith(`${key} `);
      this.#shown = `${key} ${at}`;
      this.#at = at;
      for (const [index, { picker }] of this.#rows.entries()) {
        if (sameItem && index === at) continue; // a click may have selected something in it
        if (!picker.element.contains(document.activeElement)) picker.clear?.();
      }
      this.#revealAsked();
    }
    if (count === 1) return;
    const keeps = choices[at] !== null && !this.#confirmsItself(at) && at < count - 1;
    const hint = keeps ? "Enter keeps this answer" : "↑ ↓ go to another";
    setText(this.#place, key === undefined ? "" : `Question ${at + 1} of ${count} · ${hint}`);
    setText(this.#saveKey, at === count - 1 ? "Enter" : "");
    // The last question's own button saves, if it has one.
    this.#save.hidden = !complete || this.#confirmsItself(count - 1);
  }

  #confirmsItself(/** @type {number} */ index) {
    return kindOf(this.#questions[index]).blank !== undefined;
  }

  #revealAsked() {
    if (this.#rows.length > 1) reveal(this.#list, this.#rows[this.#at].box);
  }

  #addRow(/** @type {Question} */ question) {
    const index = this.#rows.length;
    const picker = kindOf(question).picker(this.#actions.forPicker(index));
    const title = button("dswc-question-name", () => this.#actions.goTo(index));
    const box = h("div", { class: "dswc-question" }, title, picker.element);
    this.#rows.push({ picker, title, box });
    this.#list.append(box);
  }
}
