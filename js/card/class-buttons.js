/** @import { Actions, Picker, Value } from "../kinds/kind" */
/** @import { Class, Question } from "./protocol" */
import { button, h, keycap, reveal, setText } from "./dom.js";
import { digitOf, Keymap, keyLabel } from "./keys.js";
import { NumberEntry } from "./number.js";

/**
 * @typedef {object} Options
 * @property {boolean} [inRow]  whether the buttons lie side by side
 * @property {(positions: number[]) => number[]} [collect]  makes a value of the classes that are
 *   on, in the order of their picking. With it, a button turns on and off, and another confirms.
 * @property {string[]} [reserved]  keys that the kind takes from the card's tools
 * @property {(button: HTMLElement, position: number) => void} [decorate]
 */

/**
 * A button for each class, their keys, and the box that filters them. Kinds make pickers of it.
 * @implements {Picker}
 */
export class ClassButtons {
  #list = h("div", { class: "dswc-classes", role: "group" });
  #filter = h("input", {
    class: "dswc-filter",
    type: "text",
    autocomplete: "off",
    spellcheck: "false",
  });
  #found = h("span", { class: "dswc-found", role: "status" });
  #search = h("div", { class: "dswc-search" }, this.#filter, this.#found);
  #hint = h("p", { class: "dswc-number", role: "status" });
  #confirmText = h("span");
  #confirm;
  element;
  keymap = new Keymap({ ordered: false, classes: [] });
  #number = new NumberEntry(() => this.#showNumber());
  #noun = "";
  /** @type {number[]} */
  #chosen = [];
  /** @type {Class[]} */
  #classes = [];
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** @type {number[]} */
  #matches = [];
  #active = 0;
  /** @type {string | null} */
  #marked = null;
  #actions;
  #options;

  /**
   * @param {Actions} actions
   * @param {Options} [options]
   */
  constructor(actions, options = {}) {
    this.#actions = actions;
    this.#options = options;
    this.#confirm = button("dswc-confirm", actions.confirm, keycap("Enter"), this.#confirmText);
    this.#confirm.hidden = !options.collect;
    this.#confirm.ariaKeyShortcuts = "Enter";
    this.element = h("div", { class: "dswc-choices" }, this.#search, this.#list);
    this.element.append(this.#hint, this.#confirm);
    this.#filter.addEventListener("input", () => this.#narrow());
    this.#filter.addEventListener("focus", actions.enter);
  }

  /**
   * @param {Question} question
   * @param {boolean} named  whether it is one of several
   */
  setQuestion(question, named) {
    const [{ noun, classes }, { inRow = false, collect }] = [question, this.#options];
    this.keymap = new Keymap(question, this.#options.reserved);
    const { filters, needsSlash } = this.keymap;
    this.#filter.ariaLabel = `Find a ${noun}`;
    this.#filter.placeholder = needsSlash
      ? `Press / to type a ${noun}'s name, then Enter`
      : `Type a ${noun}'s name, then press Enter`;
    this.#noun = noun;
    this.#marked = null;
    this.#classes = classes;
    this.#buttons = classes.map(({ name, description, key }, position) => {
      const element = button(
        "dswc-class",
        () => this.#choose(position),
        collect && h("span", { class: "dswc-tick" }),
        key !== null && !(inRow && key === name) && keycap(keyLabel(key)),
        h(
          "span",
          { class: "dswc-class-text" },
          h("bdi", { class: "dswc-class-name" }, name),
          !filters && description && h("small", { dir: "auto" }, description),
        ),
      );
      if (description) element.title = description;
      if (key !== null) element.setAttribute("aria-keyshortcuts", key);
      // With many classes, Tab goes to the filter instead of through them all.
      if (filters && position > 0) element.tabIndex = -1;
      this.#options.decorate?.(element, position);
      return element;
    });
    this.#search.hidden = !filters;
    this.#list.ariaLabel = named ? question.name : question.title;
    this.#list.classList.toggle("dswc-scale", inRow && !filters);
    this.#list.classList.toggle("dswc-many", filters);
    this.#list.classList.toggle("dswc-crowded", classes.length > 24);
    this.#list.classList.toggle("dswc-described", !filters && classes.some((c) => c.description));
    const longest = Math.max(...classes.map(({ name }) => name.length));
    this.#list.style.setProperty("--dsw-name-length", String(Math.min(longest, 30)));
    this.#list.replaceChildren(...this.#buttons);
    this.#narrow();
    this.#number.setClasses(classes);
    this.#showNumber();
  }

  /** Mark the classes that the item has now. */
  show(/** @type {Value | null} */ value) {
    const chosen =
      value === null
        ? null
        : (Array.isArray(value) ? value : [value]).map(Number).filter((at) => this.#classes[at]);
    if (this.#marked === String(chosen)) return;
    this.#marked = String(chosen);
    this.#chosen = chosen ?? [];
    for (const [position, element] of this.#buttons.entries()) {
      const on = Boolean(chosen?.includes(position));
      if (this.#options.collect) element.ariaPressed = String(on);
      else element.ariaCurrent = on ? "true" : null;
    }
    // Among many classes, those that are on may be scrolled out of view.
    const names = chosen?.map((position) => this.#classes[position].name).join(", ");
    setText(this.#confirmText, names ? `Confirm: ${names}` : "None of these");
    this.#confirm.ariaCurrent = chosen?.length === 0 ? "true" : null;
  }

  onKey(/** @type {KeyboardEvent} */ event) {
    const digit = [event.key, digitOf(event)].find((key) => key && this.#number.takes(key));
    if (digit) return () => this.#typeNumber(digit);
    const position = this.keymap.action(event);
    return typeof position === "number" ? () => this.#choose(position) : undefined;
  }

  find() {
    this.#filter.focus();
  }

  get justEnded() {
    return this.#number.justEnded;
  }

  /** Whether the start of a name or of a number has been typed. */
  get typing() {
    return Boolean(this.#filter.value || this.#number.typed);
  }

  clear() {
    this.#number.clear();
    if (!this.#filter.value) return;
    this.#filter.value = "";
    this.#narrow();
  }

  onFieldKey(/** @type {KeyboardEvent} */ { key, repeat }) {
    const [count, typed] = [this.#matches.length, this.#filter.value];
    if (key === "Enter" && !typed && !repeat) this.#actions.confirm();
    else if (key === "Backspace" && typed.length <= 1) {
      this.#actions.leave();
      this.clear();
    } else if (key === "Enter" && count) this.#choose(this.#matches[this.#active]);
    else if (key === "ArrowDown" && count) this.#activate((this.#active + 1) % count);
    else if (key === "ArrowUp" && count) this.#activate((this.#active + count - 1) % count);
    else return key === "Enter";
    return true;
  }

  #choose(/** @type {number} */ position) {
    const { collect } = this.#options;
    if (collect) {
      const on = new Set(this.#chosen);
      if (!on.delete(position)) on.add(position);
      // Only Enter can say that none fits.
      this.#actions.change(on.size ? collect([...on]) : null);
    } else if (this.#actions.answer(position)) this.#flash(this.#buttons[position]);
  }

  /** Light a button for a moment, to show which class a key chose. */
  #flash(/** @type {HTMLElement} */ element) {
    element.classList.add("dswc-chosen");
    setTimeout(() => element.classList.remove("dswc-chosen"), 180);
  }

  #typeNumber(/** @type {string} */ key) {
    const position = this.#number.press(key);
    if (position === -1) this.#actions.remark(`There is no such ${this.#noun}`);
    else if (position !== null) this.#choose(position);
  }

  #showNumber() {
    const { hint, position } = this.#number;
    setText(this.#hint, hint);
    this.#hint.hidden = !hint;
    if (hint) this.#highlight(position);
  }

  /** @param {number | undefined} position */
  #highlight(position) {
    for (const [i, element] of this.#buttons.entries()) {
      element.classList.toggle("dswc-active", i === position);
    }
  }

  #narrow() {
    const query = plain(this.#filter.value);
    const ranks = this.#classes.map(({ name, description }) => rank(query, name, description));
    this.#matches = query
      ? [...ranks.keys()].filter((i) => ranks[i] >= 0).sort((a, b) => ranks[a] - ranks[b])
      : [];
    // The list keeps its height, so that nothing below it jumps while the worker types.
    this.#list.style.minHeight = query ? `${this.#list.offsetHeight}px` : "";
    this.#list.classList.toggle("dswc-narrowed", Boolean(query));
    const shown = query ? this.#matches.map((i) => this.#buttons[i]) : this.#buttons;
    this.#list.replaceChildren(...shown);
    this.#found.textContent = query ? `No ${this.#noun} matches` : "";
    this.#activate(0);
  }

  /** @param {number} index */
  #activate(index) {
    this.#active = index;
    const position = this.#matches[index];
    this.#highlight(position);
    if (position === undefined) return;
    const { name, description } = this.#classes[position];
    this.#found.textContent = description ? `${name}: ${description}` : name;
    reveal(this.#list, this.#buttons[position]);
  }
}

/** Drop case and accents. */
function plain(/** @type {string} */ text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

/**
 * How well a class fits what was typed: 0 is best, and -1 is not at all.
 * @param {string} query
 * @param {string} name
 * @param {string} description
 */
function rank(query, name, description) {
  const text = plain(name);
  const words = query.split(/\s+/);
  return [
    text === query,
    text.startsWith(query),
    text.split(/[^\p{L}\p{N}]+/u).some((word) => word.startsWith(query)),
    words.every((word) => text.includes(word)),
    words.every((word) => `${text} ${plain(description)}`.includes(word)),
  ].indexOf(true);
}
