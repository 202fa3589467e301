/** @import { SpanSheet } from "./sheet.js" */
/** @import { Span, Stretch } from "./text.js" */
import { joined, pieceAfter, pieceBefore } from "./text.js";

/** What is selected in a text: some words, or a span. Pointers and keys change it. */
export class SpanSelection {
  /** @type {Span[]} */
  spans = [];
  /** @type {Stretch | null} Where it began. */
  #anchor = null;
  /** @type {Stretch | null} Where it has got to. That is kept when nothing is selected. */
  #head = null;
  #sheet;

  /** @param {SpanSheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
  }

  get stretch() {
    return this.#anchor && this.#head && joined(this.#anchor, this.#head);
  }

  /** The span that is selected, all of it and no more. */
  get span() {
    const { stretch } = this;
    const span = stretch && this.#spanAt(stretch);
    const own = span && this.#sheet.source.stretchOf(span);
    return own && own.start === stretch.start && own.end === stretch.end ? span : undefined;
  }

  /** Select nothing. The next arrow goes on from the end of what was selected. */
  clear() {
    this.#head = this.stretch ?? this.#head;
    this.#anchor = null;
  }

  /**
   * @param {Stretch} from
   * @param {Stretch} [to]
   */
  set(from, to = from) {
    [this.#anchor, this.#head] = [from, to];
  }

  /** Select a piece or, if it lies in a span, that span. */
  pick(/** @type {Stretch} */ piece) {
    const span = this.#spanAt(piece);
    this.set(span ? this.#sheet.source.stretchOf(span) : piece);
  }

  extendTo(/** @type {Stretch} */ piece) {
    this.set(this.#anchor ?? piece, piece);
  }

  /** Return what a key does to the selection, if anything. */
  moveOf(/** @type {KeyboardEvent} */ { key, shiftKey }) {
    const { words } = this.#sheet.source;
    const go = (/** @type {() => Stretch | undefined} */ find) => () => {
      if (shiftKey) this.#holdStart();
      const piece = find();
      if (piece && shiftKey) this.extendTo(piece);
      else if (piece) this.pick(piece);
      if (this.#head) this.#sheet.reveal(piece ?? this.#head);
    };
    if (key === "ArrowRight" || key === "ArrowLeft") return go(() => this.#beside(key, shiftKey));
    if (key === "Home" || key === "End") return go(() => words.at(key === "Home" ? 0 : -1));
    if (!this.stretch) return undefined;
    if (key === "ArrowDown" || key === "ArrowUp")
      return go(() => this.#onNextLine(key === "ArrowDown"));
    const nudge = ["<", ">", ",", "."].indexOf(key);
    return nudge < 0 ? undefined : () => this.#nudge(nudge < 2 ? "start" : "end", nudge % 2 === 1);
  }

  /** A selected span grows and shrinks at its end, a word at a time. */
  #holdStart() {
    const [{ span, stretch }, { words }] = [this, this.#sheet.source];
    if (!span || !stretch || this.#anchor !== this.#head) return;
    const [first, last] = [pieceAfter(words, stretch.start), pieceBefore(words, stretch.end)];
    if (first && last) this.set({ ...first, start: stretch.start }, last);
  }

  /**
   * @param {string} key
   * @param {boolean} extending
   */
  #beside(key, extending) {
    const [sheet, { words }] = [this.#sheet, this.#sheet.source];
    const from = extending ? this.#head : (this.stretch ?? this.#head);
    const [view, box] = [sheet.window, from && sheet.boxOf(from)];
    if (!from || !box || (!this.stretch && (box.bottom < view.top || box.top > view.bottom))) {
      return words.find((word) => sheet.boxOf(word).top >= view.top);
    }
    const forward = (key === "ArrowRight") !== sheet.runsLeftward(from.start);
    return forward ? pieceAfter(words, from.end) : pieceBefore(words, from.start);
  }

  #onNextLine(/** @type {boolean} */ down) {
    const [sheet, { words }, head] = [this.#sheet, this.#sheet.source, this.#head];
    if (!head) return undefined;
    const edge = down ? pieceBefore(words, head.end) : pieceAfter(words, head.start);
    const { left, right, top } = sheet.boxOf(edge ?? head);
    const apart = (/** @type {Stretch} */ word) =>
      Math.abs(sheet.boxOf(word).top - top) > sheet.lineHeight / 2;
    const word = down
      ? words.find((each) => each.start >= head.end && apart(each))
      : words.findLast((each) => each.end <= head.start && apart(each));
    const box = word && sheet.boxOf(word);
    const letter = box && sheet.letterAt((left + right) / 2, (box.top + box.bottom) / 2);
    return letter ? pieceAfter(words, letter.start) : undefined;
  }

  /**
   * Move one end by a letter.
   * @param {"start" | "end"} side
   * @param {boolean} later
   */
  #nudge(side, later) {
    const [{ stretch }, { letters }] = [this, this.#sheet.source];
    if (!stretch) return;
    const ends = {
      start: pieceAfter(letters, stretch.start),
      end: pieceBefore(letters, stretch.end),
    };
    const moved = ends[side];
    ends[side] =
      moved && (later ? pieceAfter(letters, moved.end) : pieceBefore(letters, moved.start));
    if (ends.start && ends.end && ends.start.start <= ends.end.start)
      this.set(ends.start, ends.end);
  }

  #spanAt(/** @type {Stretch} */ piece) {
    const [start, end] = this.#sheet.source.spanOf(piece, 0);
    return this.spans.find((span) => span[0] < end && start < span[1]);
  }
}
