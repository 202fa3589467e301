/** @import { Question } from "../card/protocol" */
/** @import { Value } from "../kinds/kind" */
import { h, setText } from "../card/dom.js";
import { isField } from "../card/focus.js";
import { kindOf } from "../kinds/registry.js";

/** @type {Record<string, number>} */
const MOVES = { ArrowDown: 1, ArrowUp: -1 };

/** The card's pickers in a dialog. Choosing saves nothing, and a question may be left out. */
export class Choices {
  element = h("div", {
    class: "dswb-pickers",
    tabindex: "0",
    role: "group",
    "aria-label": "Answer",
  });
  /** @type {(Value | null)[]} */
  values;
  #remark = h("p", { class: "dswb-muted", role: "status" });
  #rows;
  #at = 0;

  /** @param {Question[]} questions */
  constructor(questions) {
    const several = questions.length > 1;
    this.values = questions.map(() => null);
    this.#rows = questions.map((question, index) => {
      const kind = kindOf(question);
      const picker = kind.picker({
        // Among several questions, a second click leaves one as it is again.
        answer: (value) =>
          this.#set(index, several && value === this.values[index] ? null : value, index + 1),
        change: (value) => this.#set(index, value, index),
        confirm: () => this.#set(index, this.values[index] ?? kind.blank ?? null, index + 1),
        remark: (text) => setText(this.#remark, text),
        enter: () => this.#goTo(index),
        leave: () => this.#focus(),
      });
      picker.setQuestion(question, several);
      picker.show(null);
      const title = h("bdi", { class: "dswb-field" }, several ? question.name : question.title);
      return { picker, box: h("div", { class: "dswb-question" }, title, picker.element) };
    });
    this.element.append(...this.#rows.map(({ box }) => box), this.#remark);
    this.#goTo(0);
  }

  /** Act on a key, and return whether it was used up. Enter is otherwise the dialog's. */
  onKey(/** @type {KeyboardEvent} */ event) {
    const { key, target } = event;
    const { picker } = this.#rows[this.#at];
    if (isField(target)) {
      const typed = picker.typing && picker.element.contains(/** @type {Node} */ (target));
      return Boolean(typed && picker.onFieldKey?.(event));
    }
    const action = key in MOVES ? () => this.#goTo(this.#at + MOVES[key]) : picker.onKey(event);
    if (action && !event.repeat) action();
    // The character follows the focus into the field.
    else if (key.trim().length === 1 && picker.keymap.filters) picker.find?.();
    return Boolean(action);
  }

  /**
   * @param {number} index
   * @param {Value | null} value
   * @param {number} next  the question that takes the keys
   */
  #set(index, value, next) {
    const { picker } = this.#rows[index];
    this.values[index] = value;
    // On a class's button, Enter would choose that class and not go ahead.
    this.#focus();
    picker.clear?.();
    picker.show(value);
    setText(this.#remark, "");
    this.#goTo(next);
    return true;
  }

  #goTo(/** @type {number} */ index) {
    this.#at = Math.max(0, Math.min(index, this.#rows.length - 1));
    for (const [at, { box }] of this.#rows.entries()) {
      box.classList.toggle("dswb-asked", at === this.#at && this.#rows.length > 1);
    }
  }

  #focus() {
    this.element.focus({ preventScroll: true });
  }
}
