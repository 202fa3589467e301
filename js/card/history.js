/** @import { Item, Setup } from "./protocol" */

const UNDO_DEPTH = 200; // within the 1,000 receipts that the controller keeps for a page

/** @typedef {{answered: number, skipped: number}} Counts */

/**
 * @typedef {object} Action  An answer, a skip or a note that can be undone.
 * @property {number} seq
 * @property {Item} item  as it was before
 * @property {string} text  what was done, for the status line
 * @property {string | null} draft  the note to give back with the item
 * @property {string | null} form  the choices to give back with it
 * @property {Counts} adds
 */

/** What this page has done: what it can undo, and what the controller's counts still lack. */
export class ActionHistory {
  /** @type {Action[]} The latest comes last. */
  actions = [];
  /** @type {Map<number, Counts>} Of the commands that have had no reply. */
  #uncounted = new Map();

  /** What the unsaved changes will add to the counts. */
  get ahead() {
    const sum = { answered: 0, skipped: 0 };
    for (const { answered, skipped } of this.#uncounted.values()) {
      sum.answered += answered;
      sum.skipped += skipped;
    }
    return sum;
  }

  add(/** @type {Action} */ action) {
    this.#uncounted.set(action.seq, action.adds);
    this.actions = [...this.actions.slice(1 - UNDO_DEPTH), action];
  }

  /**
   * @param {number} seq  of the undo
   * @param {Action} undone
   */
  countUndo(seq, { adds }) {
    this.#uncounted.set(seq, { answered: -adds.answered, skipped: -adds.skipped });
  }

  replied(/** @type {number} */ seq) {
    this.#uncounted.delete(seq);
  }

  has(/** @type {number} */ seq) {
    return this.actions.some((action) => action.seq === seq);
  }

  forget(/** @type {number} */ seq) {
    this.actions = this.actions.filter((action) => action.seq !== seq);
  }
}

/**
 * Return what a change adds to the counts.
 * @param {string} op
 * @param {Item} item  as it was before
 * @param {Setup | null} setup
 * @returns {Counts}
 */
export function countsOf(op, { status, given }, setup) {
  if (op === "skip") return { answered: 0, skipped: 1 };
  const first = op === "answer" && (status === undefined || !given);
  const wasSkipped = first && status !== undefined && !setup?.review;
  return { answered: Number(first), skipped: -Number(wasSkipped) };
}
