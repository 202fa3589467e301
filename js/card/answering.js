/** @import { Actions, Picker } from "../kinds/kind" */
/** @import { Form } from "./form.js" */
/** @import { ItemView } from "./item.js" */
/** @import { CardSession } from "./session.js" */
import { isField } from "./focus.js";
import { isChord } from "./keys.js";
import { QuestionList } from "./questions.js";

/** Turns the keys and clicks that answer questions into changes of the item's form. */
export class Answering {
  questions = new QuestionList({
    forPicker: (index) => this.#actionsFor(index),
    save: () => this.#fill(this.#session.form.confirmAll()),
    goTo: (index) => this.goTo(index),
  });
  /** @type {Picker | null} The one that gave the latest answer. */
  #latest = null;
  #session;
  #item;
  #mayAct;
  #refocus;

  /**
   * @param {CardSession} session
   * @param {ItemView} item
   * @param {() => boolean} mayAct  whether the worker can mean an answer that comes now
   * @param {() => void} refocus  gives the focus to the card
   */
  constructor(session, item, mayAct, refocus) {
    this.#session = session;
    this.#item = item;
    this.#mayAct = mayAct;
    this.#refocus = refocus;
  }

  /** Return what a key does to the form, if anything. */
  actionOf(/** @type {KeyboardEvent} */ event) {
    if (isChord(event) || !this.#session.setup) return undefined;
    const [own, { form }] = [this.questions.active?.onKey(event), this.#session];
    const confirms = event.key === "Enter" && !event.shiftKey && form.confirm(form.at);
    return own ?? (confirms ? () => this.#confirm(form.at) : undefined);
  }

  /** Give the keys to another question. */
  goTo(/** @type {number} */ index) {
    const picker = this.questions.active;
    if (isField(document.activeElement) && picker?.element.contains(document.activeElement)) {
      this.#refocus();
    }
    picker?.clear?.();
    this.#session.fill(this.#session.form.goTo(index), 0);
  }

  /**
   * @param {number} index  of the question
   * @returns {Actions}
   */
  #actionsFor(index) {
    return {
      answer: (value) => {
        const picker = this.questions.pickerOf(index);
        const taken = this.#fill(this.#session.form.answer(index, value));
        this.#latest = picker;
        return taken;
      },
      change: (value) => this.#fill(this.#session.form.change(index, value)),
      confirm: () => this.#confirm(index),
      remark: (text) => this.#session.remark(text),
      enter: () => index === this.#session.form.at || this.goTo(index),
      leave: this.#refocus,
    };
  }

  /** Answer a question with what it shows. */
  #confirm(/** @type {number} */ index) {
    const [habit, confirmed] = [this.#latest?.justEnded, this.#session.form.confirm(index)];
    this.#latest = null;
    if (confirmed && habit) this.#session.remark("That number needed no Enter");
    else this.#fill(confirmed);
  }

  /** Take a changed form, if the worker can have meant it. Returns whether they can. */
  #fill(/** @type {Form | null} */ form) {
    const picker = this.questions.active;
    if (!form || !this.#mayAct()) return false;
    this.#latest = null;
    this.#session.fill(form, this.#item.seconds);
    if (isField(document.activeElement) || picker?.typing) this.#refocus();
    picker?.clear?.();
    return true;
  }
}
