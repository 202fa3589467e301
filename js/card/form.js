/** @import { Item, Question } from "./protocol" */

/**
 * @typedef {object} Step  One key or click. It holds names, since it may outlive its setup.
 * @property {string} question
 * @property {[position: number, name: string][] | null} picks  null leaves the question open
 * @property {number} of  how many classes the question had
 */

/** What is chosen so far on one item. A change returns a new form, and saves nothing. */
export class Form {
  /** @type {(number[] | null)[]} For each question, the positions of its chosen classes. */
  choices;
  /** The question that keys answer. */
  at;
  /** Whether the last question has just been answered, and no other is open. */
  finished = false;
  #questions;
  #given;
  /** @type {Step[]} */
  #steps;

  /**
   * @param {Question[]} questions
   * @param {Item["given"]} given  what is saved already
   * @param {string | null} draft  of an earlier form on this item
   */
  constructor(questions, given, draft) {
    const { steps = [], at } = JSON.parse(draft ?? "{}");
    this.#questions = questions;
    this.#given = given;
    this.#steps = steps;
    let lost = -1;
    this.choices = questions.map((question, index) => {
      const step = this.#steps.findLast((each) => each.question === question.name);
      const found = step
        ? step.picks?.map((pick) => follow(question, pick, step.of))
        : given?.[index]?.map((name) => positionOf(question, name));
      if (found?.includes(-1) && lost < 0) lost = index;
      return !found || found.includes(-1) ? null : sorted(found);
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

  get draft() {
    return JSON.stringify({ steps: this.#steps, at: this.#questions[this.at].name });
  }

  /** The choices in words. */
  get summary() {
    const said = this.#questions.flatMap(({ name, classes }, index) => {
      const names = this.choices[index]?.map((position) => `“${classes[position].name}”`);
      const title = this.#questions.length > 1 ? `${name} ` : "";
      return names ? `${title}${names.join(", ") || "(no tags)"}` : [];
    });
    return said.join(" · ");
  }

  /**
   * Answer a question with a class, or turn a tag on or off.
   * @param {number} index
   * @param {number} position
   */
  choose(index, position) {
    if (this.#questions[index].kind !== "tags") return this.#answer(index, [position]);
    const tags = new Set(this.choices[index]);
    if (!tags.delete(position)) tags.add(position);
    // Only Enter can say that no tag fits.
    return this.#with([...this.#steps, this.#step(index, tags.size ? [...tags] : null)], index);
  }

  /** Answer a question with what it shows. Returns null where that is no answer. */
  confirm(/** @type {number} */ index) {
    const chosen = this.choices[index];
    if (this.#questions[index].kind === "tags") return this.#answer(index, chosen ?? []);
    return chosen && this.#questions.length > 1 ? this.#answer(index, chosen) : null;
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
   * @param {number} index
   * @param {number[]} positions
   */
  #answer(index, positions) {
    const answered = this.#with([...this.#steps, this.#step(index, positions)], index);
    if (index < this.#questions.length - 1) return answered.goTo(index + 1);
    answered.finished = answered.complete;
    return answered.finished ? answered : answered.goTo(answered.#firstOpen);
  }

  /**
   * @param {number} index
   * @param {number[] | null} positions
   * @returns {Step}
   */
  #step(index, positions) {
    const { name, classes } = this.#questions[index];
    /** @type {Step["picks"]} */
    const picks = positions?.map((position) => [position, classes[position].name]) ?? null;
    return { question: name, picks, of: classes.length };
  }

  /**
   * @param {Step[]} steps
   * @param {number} at
   */
  #with(steps, at) {
    const draft = JSON.stringify({ steps, at: this.#questions[at].name });
    return new Form(this.#questions, this.#given, draft);
  }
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
 * @param {[number, string]} pick
 * @param {number} of
 */
function follow(question, [position, name], of) {
  if (question.classes[position]?.name === name) return position;
  const now = positionOf(question, name);
  // A name that has moved among as many classes may have been given to another class.
  return now === position || of !== question.classes.length ? now : -1;
}

function sorted(/** @type {number[]} */ positions) {
  return [...new Set(positions)].sort((a, b) => a - b);
}
