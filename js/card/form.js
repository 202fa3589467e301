/** @import { Value } from "../kinds/kind" */
/** @import { Item, Question } from "./protocol" */
import { kindOf } from "../kinds/registry.js";

/**
 * @typedef {object} Step  One key or click. It holds names, since it may outlive its setup.
 * @property {string} question
 * @property {Value | null} value  null leaves the question open
 * @property {Record<number, string>} names  of the classes in it, by position
 * @property {string} [text]  the signature of the text that it points into
 * @property {number} of  how many classes the question had
 */

const MOST_STEPS = 100; // that can be taken back one by one; each holds a whole value

/** What is chosen so far on one item. A change returns a new form, and saves nothing. */
export class Form {
  /** @type {(Value | null)[]} For each question, what is chosen. */
  choices;
  /** The question that keys answer. */
  at;
  /** Whether the last question has just been answered, and no other is open. */
  finished = false;
  #questions;
  #given;
  #marked;
  /** @type {Step[]} */
  #steps;

  /**
   * @param {Question[]} questions
   * @param {Item["given"]} given  what is saved already
   * @param {string | null} draft  of an earlier form on this item
   * @param {Item["marked"]} [marked]
   */
  constructor(questions, given, draft, marked) {
    const { steps = [], at } = JSON.parse(draft ?? "{}");
    this.#questions = questions;
    this.#given = given;
    this.#marked = marked;
    this.#steps = steps;
    let lost = -1;
    this.choices = questions.map((question, index) => {
      const step = this.#steps.findLast((each) => each.question === question.name);
      if (!step) return given?.[index] ?? null;
      const edited = marked && step.text !== marked[question.name]?.signature;
      const value = edited ? null : followed(step, question);
      if (value === null && step.value !== null && lost < 0) lost = index;
      return value;
    });
    const places = [lost, questions.findIndex(({ name }) => name === at), this.#firstOpen, 0];
    this.at = /** @type {number} */ (places.find((place) => place >= 0));
  }

  /** Whether the worker has chosen anything here. */
  get touched() {
    return this.#steps.length > 0;
  }

  /** Whether every question has an answer. */
  get complete() {
    return this.#firstOpen < 0;
  }

  /** Whether an undo should give the answers back, to be mended. */
  get laborious() {
    return this.#questions.some((question) => kindOf(question).laborious);
  }

  get draft() {
    return JSON.stringify({ steps: this.#steps, at: this.#questions[this.at].name });
  }

  /** The choices in words. */
  get summary() {
    const said = this.#questions.flatMap((question, index) => {
      const [value, title] = [this.choices[index], this.#questions.length > 1 && question.name];
      const words = value !== null && kindOf(question).describe(value, question);
      return words ? [title, words].filter(Boolean).join(" ") : [];
    });
    return said.join(" · ");
  }

  /**
   * Answer a question, and go on.
   * @param {number} index
   * @param {Value} value
   * @returns {Form}
   */
  answer(index, value) {
    const answered = this.change(index, value);
    if (index < this.#questions.length - 1) return answered.goTo(index + 1);
    answered.finished = answered.complete;
    return answered.finished ? answered : answered.goTo(answered.#firstOpen);
  }

  /**
   * Change what is chosen in a question, and stay there.
   * @param {number} index
   * @param {Value | null} value
   */
  change(index, value) {
    const question = this.#questions[index];
    const step = { ...stepOf(question, value), text: this.#marked?.[question.name]?.signature };
    const own = this.#steps.filter((each) => each.question === question.name);
    const kept = this.#steps.filter((each) => own.length < MOST_STEPS || each !== own[0]);
    return this.#with([...kept, step], index);
  }

  /** Answer a question with what it shows. Returns null where that is no answer. */
  confirm(/** @type {number} */ index) {
    const [chosen, { blank }] = [this.choices[index], kindOf(this.#questions[index])];
    if (blank !== undefined) return this.answer(index, chosen ?? blank);
    return chosen !== null && this.#questions.length > 1 ? this.answer(index, chosen) : null;
  }

  /** Answer every question with what it shows. */
  confirmAll() {
    return this.confirm(this.#questions.length - 1);
  }

  /** Give the keys to another question. */
  goTo(/** @type {number} */ index) {
    return this.#with(this.#steps, Math.max(0, Math.min(index, this.#questions.length - 1)));
  }

  /** Take back the latest key or click. */
  back() {
    const index = this.#questions.findIndex(({ name }) => name === this.#steps.at(-1)?.question);
    return this.#with(this.#steps.slice(0, -1), Math.max(index, 0));
  }

  get #firstOpen() {
    return this.choices.indexOf(null);
  }

  /**
   * @param {Step[]} steps
   * @param {number} at
   */
  #with(steps, at) {
    const draft = JSON.stringify({ steps, at: this.#questions[at].name });
    return new Form(this.#questions, this.#given, draft, this.#marked);
  }
}

/**
 * @param {Question} question
 * @param {Value | null} value
 * @returns {Step}
 */
function stepOf(question, value) {
  /** @type {Step["names"]} */
  const names = {};
  const note = (/** @type {number} */ position) => {
    names[position] = question.classes[position].name;
    return position;
  };
  if (value !== null) kindOf(question).mapClasses(value, note);
  return { question: question.name, value, names, of: question.classes.length };
}

/**
 * Return a step's value with the classes as they are now, or null if any of them is in doubt.
 * @param {Step} step
 * @param {Question} question
 */
function followed({ value, names, of }, question) {
  const now = (/** @type {number} */ position) => follow(question, position, names[position], of);
  const lost = Object.keys(names).some((position) => now(Number(position)) < 0);
  return value === null || lost ? null : kindOf(question).mapClasses(value, now);
}

/**
 * Return where a class of this name is now, through any renaming or merging, or -1.
 * @param {Question} question
 * @param {string} name
 */
function positionOf({ classes }, name) {
  const position = classes.findIndex((each) => each.name === name);
  return position >= 0 ? position : classes.findIndex((each) => each.formerly?.includes(name));
}

/**
 * Return where a picked class is now, or -1 if that is in doubt.
 * @param {Question} question
 * @param {number} position
 * @param {string} name
 * @param {number} of
 */
function follow(question, position, name, of) {
  if (question.classes[position]?.name === name) return position;
  const now = positionOf(question, name);
  // A name that has moved among as many classes may have been given to another class.
  return now === position || of !== question.classes.length ? now : -1;
}
