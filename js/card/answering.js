/** @import { Form } from "./form.js" */
/** @import { ItemView } from "./item.js" */
/** @import { NumberEntry } from "./number.js" */
/** @import { CardSession } from "./session.js" */
import { isField } from "./focus.js";
import { digitOf, isChord } from "./keys.js";
import { QuestionList } from "./questions.js";

/** Turns the keys and clicks that answer questions into changes of the item's form. */
export class Answering {
  questions = new QuestionList({
    choose: (index, position) => this.#choose(index, position),
    confirm: (index) => this.#fill(this.#session.form.confirm(index)),
    save: () => this.#fill(this.#session.form.confirmAll()),
    goTo: (index) => this.goTo(index),
  });
  /** @type {NumberEntry | null} Where the latest key went, if it was part of a number. */
  #number = null;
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
    const [{ number, keymap }, { form }] = [this.questions.active, this.#session];
    const digit = [event.key, digitOf(event)].find((key) => key && number.takes(key));
    if (digit) return () => this.#typeNumber(digit);
    if (event.key === "Enter" && !event.shiftKey && form.confirm(form.at)) {
      return () => this.confirm();
    }
    const position = keymap.action(event);
    return typeof position === "number" ? () => this.#choose(form.at, position) : undefined;
  }

  /** Answer the question that has the keys with what it shows. */
  confirm() {
    const [number, { form }] = [this.#number, this.#session];
    const confirmed = form.confirm(form.at);
    this.#number = null;
    if (confirmed && number?.justEnded) this.#session.remark("That number needed no Enter");
    else this.#fill(confirmed);
  }

  /** Give the keys to another question. */
  goTo(/** @type {number} */ index) {
    const classes = this.questions.active;
    if (document.activeElement === classes.filter) this.#refocus();
    classes.clear();
    this.#session.fill(this.#session.form.goTo(index), 0);
  }

  /** Take a changed form, if the worker can have meant it. Returns whether they can. */
  #fill(/** @type {Form | null} */ form) {
    const classes = this.questions.active;
    if (!form || !this.#mayAct()) return false;
    this.#number = null;
    this.#session.fill(form, this.#item.seconds);
    if (isField(document.activeElement) || classes.filter.value) this.#refocus();
    classes.clear();
    return true;
  }

  /**
   * @param {number} index  of the question
   * @param {number} position
   */
  #choose(index, position) {
    if (this.#fill(this.#session.form.choose(index, position))) {
      this.questions.classesOf(index).flash(position);
    }
  }

  /** @param {string} key */
  #typeNumber(key) {
    const { number } = this.questions.active;
    const position = number.press(key);
    if (position === -1) this.#session.remark("The scale has no such step");
    else if (position !== null) this.#choose(this.#session.form.at, position);
    this.#number = number;
  }
}
