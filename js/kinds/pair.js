// Two candidates side by side. A value is the position of left, right or tie, as shown: where the
// sides are shuffled, Python has swapped the cells, and swaps the answer back.

/** @import { Item, Part, Question } from "../card/protocol" */
/** @import { Actions, Kind } from "./kind" */
import { ClassButtons } from "../card/class-buttons.js";
import { h, keycap } from "../card/dom.js";
import { Keymap, keyLabel } from "../card/keys.js";
import { classes } from "./classes.js";

const ARROWS = ["ArrowLeft", "ArrowRight"];
const SIDES = ["Left", "Right"];
const LONG = 240; // characters, past which a narrow card shows one side at a time

class PairPicker extends ClassButtons {
  /** @type {string[]} */
  #columns = [];
  #pair = h("div");

  /** @param {Actions} actions */
  constructor(actions) {
    super(actions);
    this.element.classList.add("dswc-pair-choices");
  }

  /**
   * @param {Question} question
   * @param {boolean} named
   */
  setQuestion(question, named) {
    super.setQuestion(question, named);
    this.#columns = [question.settings.left, question.settings.right].map(String);
    this.keymap = new Keymap(question, ARROWS);
    for (const [side, arrow] of ARROWS.entries()) {
      const button = this.#buttons[side];
      button.append(keycap(keyLabel(arrow)));
      button.ariaKeyShortcuts = [button.ariaKeyShortcuts, arrow].filter(Boolean).join(" ");
    }
  }

  onKey(/** @type {KeyboardEvent} */ event) {
    const side = ARROWS.indexOf(event.key);
    if (side >= 0) return () => this.#buttons[side].click();
    if (event.key === " " && this.#players.length > 1) return () => this.#playNext();
    return super.onKey(event);
  }

  /**
   * @param {Part} part
   * @param {Item} item
   * @param {HTMLElement} content
   */
  place(part, item, content) {
    const side = this.#columns.indexOf(part.name ?? "");
    if (side < 0) return undefined;
    if (!content.contains(this.#pair)) {
      const made = content.appendChild(this.#newPair(item));
      queueMicrotask(() => liftSharedTurns(made)); // once the card has drawn both sides
    }
    return /** @type {HTMLElement} */ (this.#pair.children[side]);
  }

  get #buttons() {
    return [...this.element.querySelectorAll("button")];
  }

  /** @returns {HTMLMediaElement[]} */
  get #players() {
    return [
      .../** @type {NodeListOf<HTMLMediaElement>} */ (this.#pair.querySelectorAll("audio, video")),
    ];
  }

  #newPair(/** @type {Item} */ { parts }) {
    const sides = SIDES.map((name) =>
      h(
        "div",
        { class: "dswc-side", role: "group", "aria-label": name },
        h("div", { class: "dswc-side-name", "aria-hidden": "true" }, name),
      ),
    );
    const long = parts.some(
      (part) =>
        this.#columns.includes(part.name ?? "") &&
        ("text" in part ? part.text : "html" in part ? part.html : "").length > LONG,
    );
    this.#pair = h("div", { class: long ? "dswc-pair dswc-long-pair" : "dswc-pair" }, ...sides);
    const playAlone = (/** @type {Event} */ { target }) => {
      for (const player of this.#players) if (player !== target) player.pause();
    };
    this.#pair.addEventListener("play", playAlone, { capture: true });
    return this.#pair;
  }

  /** Play the left side, then the right, then neither. */
  #playNext() {
    const players = this.#players;
    const playing = players.findIndex(({ paused }) => !paused);
    const next = playing < 0 && players[0].ended && !players[1].currentTime ? 1 : playing + 1;
    players[playing]?.pause();
    players[next]?.play().catch(() => {}); // refused only if the item has gone
  }
}

/** Show the turns that two chats begin with once, above both. */
function liftSharedTurns(/** @type {HTMLElement} */ pair) {
  const [left, right] = [...pair.children].map((side) => [
    ...side.querySelectorAll(".dswc-prose > .dswc-chat > .dswc-turn"),
  ]);
  const shared = h("div", { class: "dswc-chat" });
  for (const [at, turn] of left.slice(0, -1).entries()) {
    if (at >= right.length - 1 || !turn.isEqualNode(right[at])) break;
    shared.append(turn);
    right[at].remove();
  }
  if (shared.children.length) pair.before(h("div", { class: "dswc-prose dswc-shared" }, shared));
}

/** @type {Kind<number>} */
export const pair = {
  ...classes,
  picker: (actions) => new PairPicker(actions),
  help: [
    [["←", "→"], "The left, or the right, is better"],
    [["Space"], "Of two sounds or films, play one and then the other"],
  ],
};
