/** @import { Value } from "../kinds/kind" */
/** @import { Command, Context, Host, Item, Message, Outcome, Page, Setup, State } from "./protocol" */
import { changesBetween, withoutHidden } from "./changes.js";
import { Clock } from "./clock.js";
import { Drafts } from "./drafts.js";
import { Form } from "./form.js";
import { Link } from "./link.js";
import { MediaCache } from "./media.js";
import { ItemQueue } from "./queue.js";
import { CHANGES, changesInWords, nameOf } from "./unsaved.js";

const UNDO_DEPTH = 200; // within the 1,000 receipts that the controller keeps for a page
const LONGEST_NOTE = 10_000; // characters, as in the controller
const REACTION_MS = 400; // a key this soon after an unasked change was meant for what was there
const READING_MS = 4000; // a notice stays this long, however fast the answers come
const ITEM_CHANGED = "This item has changed. Look at it again before you answer.";

/**
 * @typedef {object} Action  An answer, a skip or a note that can be undone.
 * @property {number} seq
 * @property {Item} item  as it was before
 * @property {string} text  what was done, for the status line
 * @property {string | null} draft  the note to give back with the item
 * @property {string | null} form  the choices to give back with it
 * @property {Step} step
 */

/** @typedef {{answered: number, skipped: number}} Step  What a change adds to the counts. */

/** A card's state and what a worker can do to it, with no DOM. Views draw it. */
export class CardSession {
  /** @type {Setup | null} */
  setup = null;
  /** @type {State | null} */
  state = null;
  /** The latest action, in words. */
  last = "";
  /** @type {Map<string, number>} Things to tell the worker, and since when. */
  notices = new Map();
  /** @type {{notice: string, text: string, item: Item} | null} To settle an item anew. */
  offer = null;
  /** How many changes the controller has turned down, while their notices show. */
  refused = 0;
  /** Why the controller cannot follow the project. */
  problem = "";
  /** @type {Set<() => void>} */
  listeners = new Set();
  #queue = new ItemQueue((item) => this.media.arrived(item));
  #notes = new Drafts("note");
  #forms = new Drafts("form");
  /** @type {Action[]} */
  #actions = [];
  /** @type {Map<number, Step>} Of the commands that have had no reply. */
  #steps = new Map();
  #surprisedAt = Number.NEGATIVE_INFINITY;
  #clock = new Clock();
  /** @type {Set<unknown>} The views that are on screen. */
  #inSight = new Set();
  #saidAway = true;

  /** @param {Pick<Host, "send" | "outbox">} host */
  constructor(host) {
    this.link = new Link(host, () => this.changed());
    this.outbox = host.outbox;
    this.media = new MediaCache(this.link);
  }

  get current() {
    return this.#queue.current;
  }

  get revisiting() {
    return this.#queue.revisiting;
  }

  /** The note of the item on screen: as typed, or else as saved. */
  get note() {
    return this.current ? (this.#notes.get(this.current.key) ?? this.current.note ?? "") : "";
  }

  set note(text) {
    if (this.current) this.#notes.set(this.current.key, text);
    this.changed();
  }

  /** Whether the note on screen has been changed, and not sent. */
  get noteUnsent() {
    return this.note.trim() !== (this.current?.note ?? "").trim();
  }

  /** What is chosen on the item on screen. */
  get form() {
    return this.#formOf(this.current);
  }

  /** The questions that review can go to. */
  get tabs() {
    return this.state?.queue.tabs ?? [];
  }

  /** The number of changes that are not known to be on disk. */
  get unsaved() {
    return this.#pending().filter(({ op }) => CHANGES.has(op)).length;
  }

  /** Those changes in words, such as "2 answers and 1 skip". */
  get unsavedInWords() {
    return changesInWords(this.#pending());
  }

  /** Whether the browser holds them all, for a later card to save. */
  get kept() {
    return Boolean(this.outbox?.safe) && !this.setup?.inMemory;
  }

  /** Whether the browser holds a note or a choice that has not been sent. */
  get drafting() {
    const chosen = this.#forms.stored().some((key) => this.#formOf({ key }).touched);
    return chosen || this.#notes.stored().some((key) => this.#notes.get(key)?.trim());
  }

  /** What the unsaved changes will add to the counts. */
  get ahead() {
    const sum = { answered: 0, skipped: 0 };
    for (const { answered, skipped } of this.#steps.values()) {
      sum.answered += answered;
      sum.skipped += skipped;
    }
    return sum;
  }

  /** Whether the page has a whole item to answer. */
  get supplied() {
    return this.current !== null && this.media.arrived(this.current) !== false;
  }

  /** Whether no view of the card is on screen. */
  get away() {
    return this.#inSight.size === 0;
  }

  /** Whether answers can be saved just now, or kept until they can. */
  get working() {
    const { status, failure } = this.link;
    const keeping = status === "down" && Boolean(this.outbox);
    return (status === "up" || keeping) && !failure && !this.problem;
  }

  /** Whether the controller can be asked something. */
  get reachable() {
    return this.working && this.link.status === "up";
  }

  /** Whether the item, its keys or its worker have just changed unasked, or are about to change. */
  get shifting() {
    return this.#awaited() || Date.now() - this.#surprisedAt < REACTION_MS;
  }

  get mayUndo() {
    const earlier = Boolean(this.state?.queue.mayUndo) && !this.unsaved && this.reachable;
    return (this.#actions.length > 0 || earlier || this.form.touched) && !this.#awaited();
  }

  changed() {
    this.media.keep(this.#queue.items);
    for (const listener of this.listeners) listener();
  }

  /** Ask for the whole state. */
  open() {
    if (!this.#pending().some(({ op }) => op === "open")) this.#command({ op: "open" });
  }

  /**
   * @param {unknown} view
   * @param {boolean} inSight
   */
  setInSight(view, inSight) {
    if (inSight) this.#inSight.add(view);
    else this.#inSight.delete(view);
    this.#sayWhetherAway();
  }

  /** Ask for a new ranking, which also renews the claims. */
  refresh() {
    if (this.link.pending.size === 0) this.#command({ op: "refresh" });
  }

  /** Take what the ending offers. */
  more() {
    const question = this.state?.queue.ending?.question;
    if (typeof question === "number") this.pick(question);
    else if (this.working && !this.#pending().some(({ op }) => op === "more"))
      this.#command({ op: "more" });
  }

  /** @param {string} name */
  setName(name) {
    this.notices.clear();
    this.#command({ op: "name", name });
    this.changed();
  }

  /** Review another question. */
  pick(/** @type {number} */ question) {
    if (this.working && !this.#awaited()) this.#command({ op: "pick", question });
  }

  /**
   * Take a change to the form. The one that finishes it saves its answers, all together.
   * @param {Form} form
   * @param {number} seconds
   */
  fill(form, seconds) {
    if (!this.current || this.#awaited()) return;
    if (form.finished) {
      const text = `${this.setup?.review ? "Settled as" : "Answered"} ${form.summary}`;
      const choices = /** @type {Value[]} */ (form.choices);
      this.#save({ op: "answer", choices, seconds }, text);
    } else {
      this.#forms.set(this.current.key, form.draft);
      this.changed();
    }
  }

  skip() {
    if (!this.current || !this.revisiting) return this.#save({ op: "skip" }, "Skipped");
    this.saveNote();
    this.#forms.set(this.current.key, null);
    this.#queue.advance();
    this.changed();
  }

  /** Take the offer to change a settled item's gold to the answer that was just given. */
  settle() {
    if (!this.offer || !this.working) return;
    const { notice, item } = this.offer;
    this.notices.delete(notice);
    const text = "Settled it anew";
    this.#announce(text);
    const seq = this.#command({ op: "settle", key: item.key, note: "" });
    const step = { answered: 0, skipped: 0 };
    this.#actions.push({ seq, item, text, draft: null, form: null, step });
    this.changed();
  }

  /** Save the changed note of an earlier answer or skip. A served item's goes with its answer. */
  saveNote() {
    if (this.revisiting && this.noteUnsent) this.#save({ op: "note" }, "Changed a note");
  }

  undo() {
    if (!this.working) return;
    if (!this.mayUndo) return this.remark("There is nothing to undo just now");
    if (this.form.touched) return this.fill(this.form.back(), 0);
    const action = this.#actions.pop();
    this.#withdrawOffer();
    this.#announce(action ? `Undone: ${action.text}` : "Undone");
    if (action) this.#bringBack(action.item, action.draft, action.form);
    // What was done before this page loaded, only the controller knows.
    const seq = this.#command({ op: "undo", target: action?.seq ?? null }, ({ result }) => {
      const undone = /** @type {{item: Item, note: string} | null} */ (result);
      if (undone) this.#bringBack(undone.item, undone.item.status ? null : undone.note || null);
    });
    if (action) {
      this.#steps.set(seq, { answered: -action.step.answered, skipped: -action.step.skipped });
      this.#updateRevisited();
    }
    this.changed();
  }

  /** Show an item from the list. */
  revisit(/** @type {Item} */ item) {
    this.saveNote();
    if (this.revisiting && this.form.touched && this.current?.key !== item.key) {
      this.#notify(
        "Your change to the answer that was open is not saved. Open it again to finish.",
      );
    }
    this.#queue.bringBack(item);
    this.changed();
  }

  /**
   * @param {number} start
   * @param {(page: Page) => void} show
   */
  list(start, show) {
    this.saveNote();
    this.#command({ op: "list", start }, ({ result }) => {
      if (result) show(/** @type {Page} */ (result));
    });
  }

  /** Say in the status line why a key did nothing. */
  remark(/** @type {string} */ text) {
    this.last = text;
    this.changed();
  }

  /**
   * @param {Message} message
   * @param {DataView[]} buffers
   */
  receive(message, buffers) {
    if (message.clock) this.#clock.set(message.clock);
    if (message.state) this.#applyState(message.state);
    else if (message.problem) this.problem = message.problem;
    else if (message.notice) this.#notify(message.notice);
    else this.link.receive(message, buffers);
    if (!message.read) this.changed();
  }

  /**
   * @param {{op: "skip" | "note"} | {op: "answer", choices: Value[], seconds: number}} change
   * @param {string} text
   */
  #save(change, text) {
    const { current: item, note } = this;
    if (!item || !this.working || this.#awaited()) return;
    const length = [...note].length;
    if (length > LONGEST_NOTE) {
      const [has, most] = [length, LONGEST_NOTE].map((n) => n.toLocaleString("en"));
      this.#notify(`Not saved. The note has ${has} characters. Shorten it to ${most}.`);
      return this.changed();
    }
    const draft = change.op === "note" ? null : this.#notes.get(item.key);
    const choices = this.#forms.get(item.key);
    const form = change.op === "skip" || this.form.laborious ? choices : null;
    const sent = change.op === "note" ? [this.#notes] : [this.#notes, this.#forms];
    const drops = sent.map((drafts) => drafts.sent(item.key));
    if (this.offer?.item.key === item.key) this.#withdrawOffer();
    this.#announce(text);
    if (change.op === "note") this.#queue.current = { ...item, note };
    else this.#queue.advance();
    const command = { ...change, key: item.key, edition: item.edition, note };
    const seq = this.#command(command, ({ error, result }) => {
      const undone = !this.#actions.some((action) => action.seq === seq);
      const outcome = /** @type {Outcome | null} */ (result);
      if (error) {
        this.#actions = this.#actions.filter((action) => action.seq !== seq);
        if (this.#forms.get(item.key) === null) this.#forms.set(item.key, choices);
        if (this.current?.key === item.key) this.#updateRevisited();
      } else if (undone) this.notices.delete(outcome?.notice ?? "");
      else {
        for (const drop of drops) drop();
        if (outcome?.offer) this.offer = { notice: outcome.notice, text: outcome.offer, item };
      }
    });
    // The outbox has them now. After a reload, drafts would bring the item back beside its answer.
    if (this.outbox?.safe) for (const drop of drops) drop();
    const action = { seq, item, text, draft, form, step: stepOf(change.op, item, this.setup) };
    this.#steps.set(seq, action.step);
    this.#actions = [...this.#actions.slice(1 - UNDO_DEPTH), action];
    this.changed();
  }

  /**
   * @param {Command & Partial<Context>} command
   * @param {(reply: Message) => void} [done]
   */
  #command(command, done) {
    const first = { setup: this.setup?.id ?? null, given: this.#clock.now };
    const present = { showing: this.#queue.showing, away: this.away };
    this.#saidAway = this.away;
    return this.link.command({ ...first, ...command, ...present }, (reply) => {
      this.#steps.delete(reply.seq ?? 0);
      const outcome = /** @type {Outcome | null} */ (reply.result);
      if (outcome?.notice) this.#notify(outcome.notice);
      if (reply.error) {
        const lost = "note" in command;
        this.#notify(lost ? `Not saved. ${reply.error}` : reply.error);
        this.refused += Number(lost);
        if (lost && command.note && this.outbox && this.#notes.get(command.key) === null) {
          this.#notes.set(command.key, command.note);
        }
        this.last = "";
      }
      done?.(reply);
    });
  }

  /** @param {string} text */
  #notify(text) {
    this.notices.set(text, Date.now());
  }

  /** @param {string} action */
  #announce(action) {
    this.last = action;
    for (const [text, since] of this.notices) {
      if (Date.now() - since >= READING_MS) this.notices.delete(text);
    }
    if (!this.notices.size) this.refused = 0;
    if (this.offer && !this.notices.has(this.offer.notice)) this.offer = null;
  }

  #withdrawOffer() {
    if (this.offer) this.notices.delete(this.offer.notice);
    this.offer = null;
  }

  /** Tell of a change that the worker did not make, and ignore the keys that it overtakes. */
  #surprise(/** @type {string} */ text) {
    this.#notify(text);
    this.#surprisedAt = Date.now();
  }

  #sayWhetherAway() {
    const due = this.setup && this.link.status === "up" && this.away !== this.#saidAway;
    if (due) this.#command({ op: "refresh" });
  }

  #pending() {
    return [...this.link.pending.values()].map(({ message }) => message);
  }

  /** Whether the controller has yet to say which item, question or worker comes next. */
  #awaited() {
    return this.#pending().some(
      (sent) => sent.op === "name" || sent.op === "pick" || (sent.op === "undo" && !sent.target),
    );
  }

  /**
   * @param {Item} item
   * @param {string | null} note
   * @param {string | null} [form]
   */
  #bringBack(item, note, form = null) {
    this.#queue.bringBack(withoutHidden(item, this.setup));
    this.#notes.set(item.key, note);
    this.#forms.set(item.key, form);
  }

  /** @param {Pick<Item, "key" | "given" | "marked"> | null} item */
  #formOf(item) {
    return new Form(
      this.setup?.questions ?? [],
      item?.given,
      item && this.#forms.get(item.key),
      item?.marked,
    );
  }

  /** An item from the list is in no state that the controller sends, so ask how it is now. */
  #updateRevisited() {
    if (!this.current || !this.revisiting) return;
    const asked = this.current;
    this.#command({ op: "get", key: asked.key }, ({ result, error }) => {
      if (this.current !== asked) return;
      if (error) {
        this.#surprise(error);
        return this.#queue.advance();
      }
      this.#queue.current = /** @type {Item} */ (result);
      if (asked.edition !== this.current?.edition) this.#surprise(ITEM_CHANGED);
    });
  }

  /** @param {State} state */
  #applyState(state) {
    if (!state.setup && state.version !== (this.state?.version ?? Number.NaN) + 1) {
      this.open(); // a state was dropped on the way
      return;
    }
    const [before, { keys, answeredElsewhere }] = [this.current, state.queue];
    const arrived = state.setup && state.setup.draftsName !== this.#notes.owner;
    if (state.setup) this.#applySetup(state.setup);
    const edited = this.state && this.state.contents !== state.contents;
    this.state = state;
    this.problem = "";
    const resumed = arrived && this.#resumeChanges();
    const answered = this.#pending().flatMap((request) => ("note" in request ? request.key : []));
    this.#queue.update(keys, state.items, answered);
    if (state.setup) this.#queue.revise((item) => withoutHidden(item, this.setup));
    if (before && before.key === this.current?.key && before.edition !== this.current.edition) {
      this.#surprise(ITEM_CHANGED);
    }
    if (edited || state.setup) this.#updateRevisited();
    if (state.removed && answeredElsewhere !== null) this.#dropRemoved(answeredElsewhere);
    this.#sayWhetherAway();
    const writing =
      answeredElsewhere !== null &&
      (this.#notes.get(answeredElsewhere) || this.#formOf({ key: answeredElsewhere }).touched);
    if (!this.unsaved && !writing) this.#queue.drop(answeredElsewhere);
    if (this.current) return;
    if (arrived) this.#resumeDrafts(state.items);
    if (!this.current) this.#queue.advance();
    const { showing } = this.#queue;
    const picked = arrived && this.setup?.review;
    if (before && before.key !== showing && !picked && !this.#awaited()) {
      this.#surprisedAt = Date.now();
      if (before.key === answeredElsewhere && !state.removed) {
        this.last = "That item was dealt with somewhere else";
      }
    }
    if (showing !== null && (resumed || showing !== keys[0])) this.#command({ op: "refresh" });
  }

  #dropRemoved(/** @type {number} */ key) {
    if (this.#queue.showing !== key) return;
    const note = this.#notes.get(key);
    const typed = note ? ` Your note on it was “${note}”.` : "";
    this.#notify(`The item that you were at has been removed from the project.${typed}`);
    this.#notes.set(key, null);
    this.#forms.set(key, null);
    this.#queue.drop(key);
  }

  /** Send what earlier pages left unsaved. Returns whether there was any. */
  #resumeChanges() {
    const sent = new Set(this.#pending().map((command) => nameOf(command)));
    const left = this.outbox?.left().filter((command) => !sent.has(nameOf(command))) ?? [];
    for (const command of left) this.#command(command);
    const words = changesInWords(left);
    if (words) this.last = `Sent ${words} that had waited in this browser`;
    return left.length > 0;
  }

  /** Go back to the items that a draft was left on. */
  #resumeDrafts(/** @type {Item[]} */ offered) {
    for (const key of new Set([...this.#notes.stored(), ...this.#forms.stored()])) {
      const item = offered.find((each) => each.key === key);
      if (!this.#notes.get(key) && !this.#formOf({ key }).summary) this.#dropDraft(key);
      else if (item) this.#queue.bringBack(item);
      else if (this.setup?.worker === null) this.#dropDraft(key);
      else if (!this.setup?.selection) this.#fetchDraft(key);
    }
  }

  /** Bring back a draft's item that is not among those offered now. */
  #fetchDraft(/** @type {number} */ key) {
    this.#command({ op: "get", key, draft: true }, ({ result }) => {
      if (!result) return this.#dropDraft(key);
      this.#queue.bringBack(/** @type {Item} */ (result));
      this.#surprisedAt = Date.now();
      this.last = "You had begun this item";
      this.#command({ op: "refresh" });
    });
  }

  /** Show a draft for the last time. */
  #dropDraft(/** @type {number} */ key) {
    const [note, { summary }] = [this.#notes.get(key), this.#formOf({ key })];
    const unsaved = "on an item that is not here now may be unsaved";
    if (note) this.#notify(`A note ${unsaved}: “${note}”`);
    if (summary) this.#notify(`Choices ${unsaved}: ${summary}`);
    this.#notes.set(key, null);
    this.#forms.set(key, null);
  }

  /** @param {Setup} setup */
  #applySetup(setup) {
    const before = this.setup;
    this.setup = setup;
    this.#notes.owner = setup.draftsName;
    this.#forms.owner = setup.draftsName;
    if (this.outbox) this.outbox.owner = setup.draftsName;
    if (!before || before.id === setup.id) return;
    if (before.draftsName !== setup.draftsName) {
      // Another worker has taken over, or review has gone to another question.
      this.#queue.clear();
      this.#actions = [];
      this.#withdrawOffer();
      this.last = "";
      return;
    }
    const { notices, keysMoved, renumbered } = changesBetween(before, setup);
    for (const notice of notices) this.#notify(notice);
    if (keysMoved) this.#surprisedAt = Date.now();
    if (!renumbered) return;
    // Saved answers hold the old positions. Each is sent afresh when its item is on screen.
    const unanswered = (/** @type {Item} */ item) => ({
      ...item,
      given: item.given?.map(() => null),
    });
    this.#queue.revise(unanswered);
    for (const action of this.#actions) action.item = unanswered(action.item);
  }
}

/**
 * @param {string} op
 * @param {Item} item  as it was before
 * @param {Setup | null} setup
 * @returns {Step}
 */
function stepOf(op, { status, given }, setup) {
  if (op === "skip") return { answered: 0, skipped: 1 };
  const first = op === "answer" && (status === undefined || !given);
  const wasSkipped = first && status !== undefined && !setup?.review;
  return { answered: Number(first), skipped: -Number(wasSkipped) };
}
