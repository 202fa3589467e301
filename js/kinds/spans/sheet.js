/** @import { Class } from "../../card/protocol" */
/** @import { Underline } from "./opinions.js" */
/** @import { Span, Stretch } from "./text.js" */
import { h } from "../../card/dom.js";
import { firstWhere, hueOf, SpanText } from "./text.js";

const LONG_TEXT = 400; // characters, past which text is set smaller

/** A text on screen with its spans and a selection. It knows where each character lies. */
export class SpanSheet {
  element = h("div", { class: "dswc-text dswc-sheet", dir: "auto", "aria-live": "off" });
  /** @type {{node: Text, start: number}[]} */
  #runs = [];
  #drawn = "";
  /** @type {Underline[]} Other people's spans. */
  underlines = [];
  /** @type {Stretch | null} The part of those that is being decided. */
  atIssue = null;

  /** @param {string} text */
  constructor(text) {
    this.source = new SpanText(text);
    this.element.classList.toggle("dswc-long", text.length > LONG_TEXT);
  }

  /**
   * @param {Span[]} spans
   * @param {Class[]} classes
   * @param {Stretch | null} selection
   */
  draw(spans, classes, selection) {
    const names = spans.map((span) => classes[span[2]]?.name);
    const drawn = JSON.stringify([spans, names, selection, this.atIssue]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#runs = [];
    const content = document.createDocumentFragment();
    let at = 0;
    for (const span of spans) {
      const { start, end } = this.source.stretchOf(span);
      // The class's name is drawn by the style sheet, so that it is no part of the text.
      const mark = h("mark", { class: "dswc-span", "data-class": classes[span[2]]?.name ?? "" });
      mark.style.setProperty("--dsw-hue", String(hueOf(span[2])));
      this.#write(content, at, start, selection);
      this.#write(content.appendChild(mark), start, end, selection);
      at = end;
    }
    this.#write(content, at, this.source.text.length, selection);
    this.element.replaceChildren(content);
  }

  /** Return the box of a stretch's first character. */
  boxOf(/** @type {Stretch} */ { start, end }) {
    const run = this.#runs[firstWhere(this.#runs, (each) => each.start > start) - 1];
    const range = new Range();
    range.setStart(run.node, start - run.start);
    range.setEnd(run.node, Math.min(end - run.start, run.node.length));
    // After a line break, an empty box on the line before may come first.
    return [...range.getClientRects()].find(({ width }) => width) ?? range.getBoundingClientRect();
  }

  /**
   * Return the letter that is nearest to a point, on the line that is nearest to it.
   * @param {number} x
   * @param {number} y
   * @returns {Stretch | undefined}
   */
  letterAt(x, y) {
    const { letters } = this.source;
    const middleOf = (/** @type {Stretch} */ letter) => {
      const { top, bottom } = this.boxOf(letter);
      return (top + bottom) / 2;
    };
    const below = firstWhere(letters, (letter) => middleOf(letter) >= y);
    const [line] = [letters[below - 1], letters[below]]
      .filter(Boolean)
      .map(middleOf)
      .sort((a, b) => Math.abs(a - y) - Math.abs(b - y));
    const first = firstWhere(letters, (letter) => middleOf(letter) > line - this.lineHeight / 2);
    const last = firstWhere(letters, (letter) => middleOf(letter) > line + this.lineHeight / 2);
    // Within a line, text may run both ways.
    const distances = letters.slice(first, last).map((letter) => {
      const { left, right } = this.boxOf(letter);
      return Math.max(left - x, x - right);
    });
    return letters[first + distances.indexOf(Math.min(...distances))];
  }

  get lineHeight() {
    return Number.parseFloat(getComputedStyle(this.element).lineHeight);
  }

  /** The box of what scrolls the text. */
  get window() {
    return this.#scroller.getBoundingClientRect();
  }

  /** Scroll the item alone until a stretch shows. */
  reveal(/** @type {Stretch} */ stretch) {
    const [inner, outer, room] = [this.boxOf(stretch), this.window, this.lineHeight];
    const [above, below] = [inner.top - room - outer.top, inner.bottom + room - outer.bottom];
    this.#scroller.scrollTop += Math.min(above, Math.max(0, below));
  }

  /** Whether the paragraph at a place runs from right to left, as its first letter decides. */
  runsLeftward(/** @type {number} */ at) {
    const { text } = this.source;
    const probe = h(
      "span",
      { dir: "auto" },
      text.slice(text.lastIndexOf("\n", at) + 1).split("\n", 1)[0],
    );
    return probe.matches(":dir(rtl)");
  }

  get #scroller() {
    return this.element.closest(".dswc-item") ?? this.element;
  }

  /**
   * @param {Node} parent
   * @param {number} start
   * @param {number} end
   * @param {Stretch | null} selection
   */
  #write(parent, start, end, selection) {
    const lines = this.underlines.filter((line) => line.start < end && line.end > start);
    const ends = [selection ?? [], lines].flat().flatMap((each) => [each.start, each.end]);
    const cuts = [...new Set([start, end, ...ends.filter((at) => start < at && at < end)])];
    for (const [place, to] of cuts
      .sort((a, b) => a - b)
      .slice(1)
      .entries()) {
      const from = cuts[place];
      const covers = (/** @type {Stretch | null} */ each) =>
        each !== null && each.start <= from && from < each.end;
      const node = new Text(this.source.text.slice(from, to));
      this.#runs.push({ node, start: from });
      const piece = covers(selection) ? h("span", { class: "dswc-selected" }, node) : node;
      const under = lines.filter(covers);
      parent.appendChild(under.length ? underlined(piece, under, covers(this.atIssue)) : piece);
    }
  }
}

/**
 * @param {Node} piece
 * @param {Underline[]} lines
 * @param {boolean} atIssue
 */
function underlined(piece, lines, atIssue) {
  const element = h("span", { class: `dswc-underlined${atIssue ? " dswc-at-issue" : ""}` }, piece);
  const colours = lines.map(({ hue }) => `linear-gradient(oklch(0.66 0.16 ${hue}) 0 0)`);
  element.style.backgroundImage = colours.join();
  element.style.backgroundPosition = lines
    .map(({ lane }) => `left 0 bottom ${12 - 4 * lane}px`)
    .join();
  return element;
}
