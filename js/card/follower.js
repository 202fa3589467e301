/** @import { ActionHistory } from "./history.js" */
/** @import { ItemDrafts } from "./item-drafts.js" */
/** @import { Command, Context, Item, Message, Setup, State } from "./protocol" */
/** @import { ItemQueue } from "./queue.js" */
/** @import { CardSession } from "./session.js" */
import { changesBetween, withoutHidden } from "./changes.js";
import { changesInWords, nameOf } from "./unsaved.js";

const ITEM_CHANGED = "This item has changed. Look at it again before you answer.";

/** Brings a session level with the controller's states, and takes up what earlier pages left. */
export class Follower {
  #session;
  #queue;
  #drafts;
  #history;
  #command;

  /**
   * @param {CardSession} session
   * @param {ItemQueue} queue
   * @param {ItemDrafts} drafts
   * @param {ActionHistory} history
   * @param {(command: Command & Partial<Context>, done?: (reply: Message) => void) => void} command
   */
  constructor(session, queue, drafts, history, command) {
    this.#session = session;
    this.#queue = queue;
    this.#drafts = drafts;
    this.#history = history;
    this.#command = command;
  }

  /** An item from the list is in no state that the controller sends, so ask how it is now. */
  updateRevisited() {
    if (!this.#queue.current || !this.#queue.revisiting) return;
    const asked = this.#queue.current;
    this.#command({ op: "get", key: asked.key }, ({ result, error }) => {
      if (this.#queue.current !== asked) return;
      if (error) {
        this.#session.notices.surprise(error);
        return this.#queue.advance();
      }
      this.#queue.current = /** @type {Item} */ (result);
      if (asked.edition !== this.#queue.current?.edition)
        this.#session.notices.surprise(ITEM_CHANGED);
    });
  }

  /** @param {State} state */
  applyState(state) {
    if (!state.setup && state.version !== (this.#session.state?.version ?? Number.NaN) + 1) {
      this.#session.open(); // a state was dropped on the way
      return;
    }
    const [before, { keys, answeredElsewhere }] = [this.#queue.current, state.queue];
    const arrived = state.setup && state.setup.draftsName !== this.#drafts.notes.owner;
    if (state.setup) this.#applySetup(state.setup);
    const edited = this.#session.state && this.#session.state.contents !== state.contents;
    this.#session.state = state;
    this.#session.problem = "";
    const resumed = arrived && this.#resumeChanges();
    const answered = this.#session.pending.flatMap((request) =>
      "note" in request ? request.key : [],
    );
    this.#queue.update(keys, state.items, answered);
    if (state.setup) this.#queue.revise((item) => withoutHidden(item, this.#session.setup));
    if (
      before &&
      before.key === this.#queue.current?.key &&
      before.edition !== this.#queue.current.edition
    ) {
      this.#session.notices.surprise(ITEM_CHANGED);
    }
    if (edited || state.setup) this.updateRevisited();
    if (state.removed && answeredElsewhere !== null) this.#dropRemoved(answeredElsewhere);
    const writing = answeredElsewhere !== null && this.#drafts.begun(answeredElsewhere);
    if (!this.#session.unsaved && !writing) this.#queue.drop(answeredElsewhere);
    if (this.#queue.current) return;
    if (arrived) this.#resumeDrafts(state.items);
    if (!this.#queue.current) this.#queue.advance();
    const { showing } = this.#queue;
    const picked = arrived && this.#session.setup?.review;
    if (before && before.key !== showing && !picked && !this.#session.awaited) {
      this.#session.notices.surprise();
      if (before.key === answeredElsewhere && !state.removed) {
        this.#session.last = "That item was dealt with somewhere else";
      }
    }
    if (showing !== null && (resumed || showing !== keys[0])) this.#command({ op: "refresh" });
  }

  #dropRemoved(/** @type {number} */ key) {
    if (this.#queue.showing !== key) return;
    const note = this.#drafts.notes.get(key);
    const typed = note ? ` Your note on it was “${note}”.` : "";
    this.#session.notices.add(
      `The item that you were at has been removed from the project.${typed}`,
    );
    this.#drafts.set(key, null, null);
    this.#queue.drop(key);
  }

  /** Send what earlier pages left unsaved. Returns whether there was any. */
  #resumeChanges() {
    const sent = new Set(this.#session.pending.map((command) => nameOf(command)));
    const left = this.#session.outbox?.left().filter((command) => !sent.has(nameOf(command))) ?? [];
    for (const command of left) this.#command(command);
    const words = changesInWords(left);
    if (words) this.#session.last = `Sent ${words} that had waited in this browser`;
    return left.length > 0;
  }

  /** Go back to the items that a draft was left on. */
  #resumeDrafts(/** @type {Item[]} */ offered) {
    for (const key of this.#drafts.stored) {
      const item = offered.find((each) => each.key === key);
      if (!this.#drafts.notes.get(key) && !this.#drafts.formOf({ key }).summary)
        this.#dropDraft(key);
      else if (item) this.#queue.bringBack(item);
      else if (this.#session.setup?.worker === null) this.#dropDraft(key);
      else if (!this.#session.setup?.selection) this.#fetchDraft(key);
    }
  }

  /** Bring back a draft's item that is not among those offered now. */
  #fetchDraft(/** @type {number} */ key) {
    this.#command({ op: "get", key, draft: true }, ({ result }) => {
      if (!result) return this.#dropDraft(key);
      this.#queue.bringBack(/** @type {Item} */ (result));
      this.#session.notices.surprise();
      this.#session.last = "You had begun this item";
      this.#command({ op: "refresh" });
    });
  }

  /** Show a draft for the last time. */
  #dropDraft(/** @type {number} */ key) {
    const [note, { summary }] = [this.#drafts.notes.get(key), this.#drafts.formOf({ key })];
    const unsaved = "on an item that is not here now may be unsaved";
    if (note) this.#session.notices.add(`A note ${unsaved}: “${note}”`);
    if (summary) this.#session.notices.add(`Choices ${unsaved}: ${summary}`);
    this.#drafts.set(key, null, null);
  }

  /** @param {Setup} setup */
  #applySetup(setup) {
    const before = this.#session.setup;
    this.#session.setup = setup;
    this.#drafts.follow(setup);
    if (this.#session.outbox) this.#session.outbox.owner = setup.draftsName;
    if (!before || before.id === setup.id) return;
    if (before.draftsName !== setup.draftsName) {
      // Another worker has taken over, or review has gone to another question.
      this.#queue.clear();
      this.#history.actions = [];
      this.#session.notices.withdrawOffer();
      this.#session.last = "";
      return;
    }
    const { notices, keysMoved, renumbered } = changesBetween(before, setup);
    for (const notice of notices) this.#session.notices.add(notice);
    if (keysMoved) this.#session.notices.surprise();
    if (!renumbered) return;
    // Saved answers hold the old positions. Each is sent afresh when its item is on screen.
    const unanswered = (/** @type {Item} */ item) => ({
      ...item,
      given: item.given?.map(() => null),
    });
    this.#queue.revise(unanswered);
    for (const action of this.#history.actions) action.item = unanswered(action.item);
  }
}
