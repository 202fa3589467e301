/** @import { Item, Part, Question } from "../../card/protocol" */
/** @import { Actions, Picker, Value } from "../kind" */
/** @import { Span } from "./text.js" */
import { ClassButtons } from "../../card/class-buttons.js";
import { button, h, keycap, setText } from "../../card/dom.js";
import { Opinions } from "./opinions.js";
import { followPointer } from "./pointer.js";
import { SpanSelection } from "./selection.js";
import { SpanSheet } from "./sheet.js";
import { hueOf, textPart, withSpan } from "./text.js";

const ARROWS = ["ArrowLeft", "ArrowRight"];
const NO_TEXT = "There is no text here to mark spans in";

/** Return the number of some spans, in words. */
export function spansInWords(/** @type {Span[]} */ { length }) {
  return length === 1 ? "1 span" : `${length || "no"} spans`;
}

/**
 * Marks spans in the item's text. One class is always in hand, and a drag marks with that.
 * @implements {Picker}
 */
export class SpanPicker {
  repeats = [...ARROWS, "ArrowUp", "ArrowDown", "<", ">", ",", "."];
  #said = h("bdi", { class: "dswc-said", role: "status" });
  #hints = h(
    "span",
    { class: "dswc-span-hints" },
    h(
      "span",
      { class: "dswc-by-key" },
      "Pick a class, then drag or double-click. Or select with ← → and Shift.",
    ),
    h("span", { class: "dswc-by-touch" }, "Tap the first and the last word, then a class."),
  );
  #remove = button("dswc-tool", () => this.#removeSelected(), keycap("Del"), "Remove");
  #confirmText = h("span");
  /** @type {Question | null} */
  #question = null;
  #named = false;
  /** @type {{sheet: SpanSheet, selection: SpanSelection} | null} */
  #text = null;
  /** @type {Span[]} */
  #spans = [];
  /** @type {Opinions | null} */
  #opinions = null;
  #inHand = 0;
  #actions;
  #classes;
  #confirm;
  element;

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    const confirm = () => this.#onEnter();
    const answer = (/** @type {Value} */ position) => this.#takeClass(Number(position));
    this.#classes = new ClassButtons(
      { ...actions, answer, confirm },
      {
        reserved: ARROWS,
        decorate: ({ style }, position) => style.setProperty("--dsw-hue", String(hueOf(position))),
      },
    );
    this.#confirm = button("dswc-confirm", confirm, keycap("Enter"), this.#confirmText);
    this.#confirm.ariaKeyShortcuts = "Enter";
    const bar = h(
      "div",
      { class: "dswc-span-bar" },
      this.#hints,
      this.#said,
      this.#remove,
      this.#confirm,
    );
    this.element = h("div", { class: "dswc-spans" }, this.#classes.element, bar);
  }

  get keymap() {
    return this.#classes.keymap;
  }

  get typing() {
    return this.#classes.typing || Boolean(this.#text?.selection.stretch);
  }

  /**
   * @param {Question} question
   * @param {boolean} named
   */
  setQuestion(question, named) {
    const held = this.#question?.classes[this.#inHand].name;
    this.#inHand = Math.max(
      0,
      question.classes.findIndex(({ name }) => name === held),
    );
    [this.#question, this.#named] = [question, named];
    this.#classes.setQuestion(question, named);
  }

  /**
   * @param {Part} part
   * @param {Item} item
   * @param {HTMLElement} content
   */
  place(part, item, content) {
    if (part === item.parts[0]) {
      this.#opinions?.element.remove();
      [this.#text, this.#opinions] = [null, null];
    }
    const own = this.#question && textPart(item, this.#question);
    if (part !== own) return undefined;
    const sheet = new SpanSheet(own.text);
    const selection = new SpanSelection(sheet);
    this.#text = { sheet, selection };
    this.#showOpinions(item, sheet);
    const changed = () => {
      if (selection.stretch) this.#actions.enter();
      this.#draw();
    };
    followPointer(sheet, selection, { changed, mark: () => this.#mark() });
    const names = [item.parts.length > 1 && part.name, this.#named && this.#question?.name];
    const title = names.filter(Boolean).join(" · ");
    const heading = title && h("div", { class: "dswc-column" }, title);
    content.append(h("div", { class: "dswc-field" }, heading, sheet.element));
    return null;
  }

  show(/** @type {Value | null} */ value) {
    this.#spans = /** @type {Span[]} */ (value ?? []);
    this.#confirm.ariaCurrent = value && !this.#spans.length ? "true" : null;
    this.#draw();
  }

  onKey(/** @type {KeyboardEvent} */ event) {
    const [{ key }, selection] = [event, this.#text?.selection];
    const own = this.#classes.onKey(event) ?? this.#opinions?.onKey(event);
    if (own) return own;
    if (key === "Enter" && !event.shiftKey) return () => this.#onEnter();
    if (key === " " && selection?.stretch) return () => this.#mark();
    if (key === "Delete" || (key === "Backspace" && selection?.span)) {
      return () => this.#removeSelected();
    }
    const move = selection?.moveOf(event);
    if (!move) return undefined;
    return () => {
      move();
      this.#draw();
    };
  }

  onFieldKey(/** @type {KeyboardEvent} */ event) {
    return this.#classes.onFieldKey(event);
  }

  find() {
    this.#classes.find();
  }

  clear() {
    this.#classes.clear();
    this.#text?.selection.clear();
    this.#draw();
  }

  /**
   * Draw the answers that the item comes with, as in review.
   * @param {Item} item
   * @param {SpanSheet} sheet
   */
  #showOpinions({ answers = [], given }, sheet) {
    const name = this.#question?.name;
    const own = answers.filter(({ question, value }) => value && (question ?? name) === name);
    if (!own.length) return;
    const start = this.#named ? [] : [{ worker: "", value: given?.[0] }];
    const opinions = [...own, ...start].flatMap(({ worker, value }) =>
      value ? { worker, spans: /** @type {Span[]} */ (value) } : [],
    );
    this.#opinions = new Opinions(opinions, sheet.source, this.keymap.filters, {
      change: (spans) => this.#change(spans),
      goTo: (stretch) => {
        this.#draw();
        sheet.reveal(stretch);
      },
    });
    sheet.underlines = this.#opinions.underlines;
    this.element.prepend(this.#opinions.element);
  }

  #takeClass(/** @type {number} */ position) {
    this.#inHand = position;
    this.#actions.enter();
    this.#actions.leave();
    this.#classes.clear();
    this.#mark();
    this.#draw();
    return false;
  }

  /** Selected words would be lost if Enter saved the item, so it marks them first. */
  #onEnter() {
    if (!this.#text) this.#actions.remark(NO_TEXT);
    else if (this.#text.selection.stretch && !this.#text.selection.span) this.#mark();
    else this.#actions.confirm();
  }

  #mark() {
    const stretch = this.#text?.selection.stretch;
    const span = stretch && this.#text?.sheet.source.spanOf(stretch, this.#inHand);
    if (span) this.#change(withSpan(this.#spans, span));
  }

  #removeSelected() {
    const span = this.#text?.selection.span;
    if (span) this.#change(this.#spans.filter((each) => each !== span));
    else this.#actions.remark("Select a span first");
  }

  #change(/** @type {Span[]} */ spans) {
    // Only Enter can say that there is none.
    if (this.#actions.change(spans.length ? spans : null)) this.clear();
  }

  #draw() {
    const [classes, { sheet, selection } = {}] = [
      this.#question?.classes ?? [],
      this.#text ?? undefined,
    ];
    if (selection) selection.spans = this.#spans;
    const [stretch = null, span] = [selection?.stretch, selection?.span];
    this.#opinions?.draw(this.#spans, classes);
    if (sheet) sheet.atIssue = this.#opinions?.stretch ?? null;
    sheet?.draw(this.#spans, classes, stretch);
    this.#classes.show(this.#inHand);
    const words = stretch && `“${sheet?.source.text.slice(stretch.start, stretch.end)}”`;
    setText(this.#said, [words, span && classes[span[2]]?.name].filter(Boolean).join(" · "));
    this.#hints.hidden = stretch !== null;
    this.#remove.hidden = !span;
    const saving = this.#spans.length ? `Confirm ${spansInWords(this.#spans)}` : "No spans";
    setText(this.#confirmText, stretch && !span ? `Mark as ${classes[this.#inHand].name}` : saving);
  }
}
