/** @import { Form } from "./form.js" */
/** @import { Question } from "./protocol" */
import { ClassButtons } from "./classes.js";
import { button, h, keycap, reveal, setText } from "./dom.js";

/**
 * @typedef {object} Actions  What a key or a click in a question asks for.
 * @property {(index: number, position: number) => void} choose
 * @property {(index: number) => void} confirm
 * @property {(index: number) => void} goTo
 * @property {() => void} save
 */

/** The questions of the card, one under the other. A single one shows as its classes alone. */
export class QuestionList {
  #list = h("div", { class: "dswc-questions" });
  #place = h("span", { role: "status" });
  #saveKey = keycap("");
  #save;
  #footer;
  element;
  /** @type {{classes: ClassButtons, title: HTMLElement, box: HTMLElement}[]} */
  #rows = [];
  /** @type {Question[]} */
  #questions = [];
  #at = 0;
  #shown = "";
  #actions;

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    this.#save = button("dswc-confirm", actions.save, this.#saveKey, "Save");
    this.#footer = h("div", { class: "dswc-place" }, this.#place, this.#save);
    this.element = h("div", { class: "dswc-asking" }, this.#list, this.#footer);
    this.#addRow();
    // A longer item, a notice or the drawer leaves the questions less room.
    new ResizeObserver(() => this.#revealAsked()).observe(this.#list);
  }

  /** The classes of the question that keys answer. */
  get active() {
    return this.#rows[this.#at].classes;
  }

  /** @param {number} index */
  classesOf(index) {
    return this.#rows[index].classes;
  }

  /** @param {Question[]} questions */
  setQuestions(questions) {
    this.#questions = questions;
    // Rows are kept, so that a name that is being typed keeps its text and the focus.
    while (this.#rows.length < questions.length) this.#addRow();
    for (const { box } of this.#rows.splice(questions.length)) box.remove();
    this.#at = Math.min(this.#at, questions.length - 1);
    const several = questions.length > 1;
    this.element.classList.toggle("dswc-several", several);
    this.#footer.hidden = !several;
    for (const [index, { classes, title }] of this.#rows.entries()) {
      classes.setQuestion(questions[index], several);
      title.hidden = !several;
      title.replaceChildren(h("bdi", {}, questions[index].name));
    }
  }

  /**
   * @param {Form} form
   * @param {number | undefined} key  of the item on screen
   */
  draw({ choices, at, complete }, key) {
    for (const [index, { classes, box }] of this.#rows.entries()) {
      classes.mark(choices[index]);
      box.classList.toggle("dswc-asked", index === at);
    }
    const count = this.#rows.length;
    if (this.#shown !== `${key} ${at}`) {
      this.#shown = `${key} ${at}`;
      this.#at = at;
      for (const { classes } of this.#rows) classes.number.clear();
      this.#revealAsked();
    }
    if (count === 1) return;
    const keeps = choices[at] && this.#questions[at].kind !== "tags" && at < count - 1;
    const hint = keeps ? "Enter keeps this answer" : "↑ ↓ go to another";
    setText(this.#place, key === undefined ? "" : `Question ${at + 1} of ${count} · ${hint}`);
    setText(this.#saveKey, at === count - 1 ? "Enter" : "");
    // The last question's own button saves, if it has one.
    this.#save.hidden = !complete || this.#questions[count - 1].kind === "tags";
  }

  #revealAsked() {
    if (this.#rows.length > 1) reveal(this.#list, this.#rows[this.#at].box);
  }

  #addRow() {
    const index = this.#rows.length;
    const classes = new ClassButtons(
      (position) => this.#actions.choose(index, position),
      () => this.#actions.confirm(index),
    );
    classes.filter.addEventListener("focus", () => index === this.#at || this.#actions.goTo(index));
    const title = button("dswc-question-name", () => this.#actions.goTo(index));
    const box = h("div", { class: "dswc-question" }, title, classes.element);
    this.#rows.push({ classes, title, box });
    this.#list.append(box);
  }
}
