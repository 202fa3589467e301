// The text that spans point into. A span counts code points, as Python does, and a stretch counts
// UTF-16 units, as the browser does.

/** @import { Item, Question } from "../../card/protocol" */

/** @typedef {[start: number, end: number, position: number]} Span */
/** @typedef {{start: number, end: number}} Stretch */

const LETTER = /^[\p{L}\p{N}_]/u;
// These scripts put no space between words, so there each character stands alone.
const UNSPACED =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
const GOLDEN_ANGLE = 137.5;

/** Return the hue of a class. Neighbours lie far apart, however many classes there are. */
export function hueOf(/** @type {number} */ position) {
  return (85 + position * GOLDEN_ANGLE) % 360;
}

/**
 * Return the part of an item that a question's spans point into, if it is shown.
 * @param {Item} item
 * @param {Question} question
 */
export function textPart({ parts, marked }, { name }) {
  const cell = marked?.[name];
  const part = cell && parts.findLast((each) => (each.name ?? null) === cell.column);
  return part?.kind === "text" ? part : undefined;
}

export class SpanText {
  /** @type {number[]} Where each code point starts, and then the end. */
  #units = [0];
  /** @type {{letters: Stretch[], words: Stretch[]} | null} */
  #pieces = null;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
    let at = 0;
    for (const point of text) {
      at += point.length;
      this.#units.push(at);
    }
  }

  /** What people take for one character each, such as a flag. Spaces are left out. */
  get letters() {
    return this.#split().letters;
  }

  get words() {
    return this.#split().words;
  }

  /** @returns {Stretch} */
  stretchOf(/** @type {Span} */ [start, end]) {
    const { length } = this.text;
    return { start: this.#units[start] ?? length, end: this.#units[end] ?? length };
  }

  /**
   * @param {Stretch} stretch
   * @param {number} position  of the class
   * @returns {Span}
   */
  spanOf({ start, end }, position) {
    const point = (/** @type {number} */ unit) => firstWhere(this.#units, (at) => at >= unit);
    return [point(start), point(end), position];
  }

  #split() {
    if (this.#pieces) return this.#pieces;
    /** @type {[Stretch[], Stretch[]]} */
    const [letters, words] = [[], []];
    let inWord = false;
    for (const { segment, index: start } of new Intl.Segmenter().segment(this.text)) {
      const [end, joins] = [
        start + segment.length,
        LETTER.test(segment) && !UNSPACED.test(segment),
      ];
      if (segment.trim()) {
        letters.push({ start, end });
        if (joins && inWord) words[words.length - 1].end = end;
        else words.push({ start, end });
      }
      inWord = joins;
    }
    this.#pieces = { letters, words };
    return this.#pieces;
  }
}

/**
 * Return the first piece that ends after a place.
 * @param {Stretch[]} pieces
 * @param {number} at
 * @returns {Stretch | undefined}
 */
export function pieceAfter(pieces, at) {
  return pieces[firstWhere(pieces, ({ end }) => end > at)];
}

/**
 * Return the last piece that starts before a place.
 * @param {Stretch[]} pieces
 * @param {number} at
 * @returns {Stretch | undefined}
 */
export function pieceBefore(pieces, at) {
  return pieces[firstWhere(pieces, ({ start }) => start >= at) - 1];
}

/**
 * @param {Stretch} one
 * @param {Stretch} other
 * @returns {Stretch}
 */
export function joined(one, other) {
  return { start: Math.min(one.start, other.start), end: Math.max(one.end, other.end) };
}

/**
 * Return spans with a new one, in place of those that it overlaps.
 * @param {Span[]} spans
 * @param {Span} added
 */
export function withSpan(spans, added) {
  const apart = spans.filter(([start, end]) => end <= added[0] || start >= added[1]);
  return [...apart, added].sort((a, b) => a[0] - b[0]);
}

/**
 * Return the first place in a list from which a test holds, or the list's length.
 * @template T
 * @param {T[]} list
 * @param {(each: T) => boolean} holds
 */
export function firstWhere(list, holds) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(list[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
