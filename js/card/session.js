/** @import { Command, Host, Item, Message, Page, Setup, State } from "./protocol" */
import { Drafts } from "./drafts.js";
import { Link } from "./link.js";
import { MediaCache } from "./media.js";
import { ItemQueue } from "./queue.js";

const UNDO_DEPTH = 200; // within the 1,000 receipts that the controller keeps for a page
const CHANGES = new Set(["answer", "skip", "note", "undo"]);
const REACTION_MS = 400; // a key this soon after an unasked change was meant for what was there
const READING_MS = 4000; // a notice stays this long, however fast the answers come

/**
 * @typedef {object} Action  An answer, a skip or a note that can be undone.
 * @property {number} seq
 * @property {Item} item  as it was before
 * @property {string} text  what was done, for the status line
 * @property {string | null} draft  the note to give back with the item
 */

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
  /** How many changes the controller has turned down, while their notices show. */
  refused = 0;
  /** Why the controller cannot follow the project. */
  problem = "";
  /** @type {Set<() => void>} */
  listeners = new Set();
  #queue = new ItemQueue((item) => this.media.arrived(item));
  #drafts = new Drafts();
  /** @type {Action[]} */
  #actions = [];
  #surprisedAt = Number.NEGATIVE_INFINITY;

  /** @param {Pick<Host, "send">} host */
  constructor(host) {
    this.link = new Link(host, () => this.changed());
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
    return this.current ? (this.#drafts.get(this.current.key) ?? this.current.note ?? "") : "";
  }

  set note(text) {
    if (this.current) this.#drafts.set(this.current.key, text);
    this.changed();
  }

  /** Whether the note on screen has been changed, and not sent. */
  get noteUnsent() {
    return this.note.trim() !== (this.current?.note ?? "").trim();
  }

  /** The number of changes that are not known to be on disk. */
  get unsaved() {
    return this.#pending().filter(({ op }) => CHANGES.has(op)).length;
  }

  /** Whether answers can be saved just now. */
  get working() {
    return this.link.status === "up" && !this.link.failure && !this.problem;
  }

  /** Whether the item, its keys or its worker have just changed unasked, or are about to change. */
  get shifting() {
    return this.#awaited() || Date.now() - this.#surprisedAt < REACTION_MS;
  }

  get mayUndo() {
    const earlier = Boolean(this.state?.queue.mayUndo) && !this.unsaved;
    return (this.#actions.length > 0 || earlier) && !this.#awaited();
  }

  changed() {
    this.media.keep(this.#queue.items);
    for (const listener of this.listeners) listener();
  }

  /** Ask for the whole state. */
  open() {
    if (!this.#pending().some(({ op }) => op === "open")) this.#command({ op: "open" });
  }

  /** Ask for a new ranking, which also renews the claims. */
  refresh() {
    if (this.link.pending.size === 0) this.#command({ op: "refresh" });
  }

  /** Take what the ending offers. */
  more() {
    if (this.working && !this.#pending().some(({ op }) => op === "more"))
      this.#command({ op: "more" });
  }

  /** @param {string} name */
  setName(name) {
    this.notices.clear();
    this.#command({ op: "name", name });
    this.changed();
  }

  /**
   * @param {number} position
   * @param {number} seconds
   */
  answer(position, seconds) {
    const { review, classes } = /** @type {Setup} */ (this.setup);
    const text = `${review ? "Settled as" : "Answered"} “${classes[position].name}”`;
    this.#save({ op: "answer", position, seconds }, text);
  }

  skip() {
    if (!this.revisiting) return this.#save({ op: "skip" }, "Skipped");
    this.saveNote();
    this.#queue.advance();
    this.changed();
  }

  /** Save the changed note of an earlier answer or skip. A served item's goes with its answer. */
  saveNote() {
    if (this.revisiting && this.noteUnsent) this.#save({ op: "note" }, "Changed a note");
  }

  undo() {
    if (!this.working) return;
    if (!this.mayUndo) return this.remark("There is nothing to undo just now");
    const action = this.#actions.pop();
    this.#announce(action ? `Undone: ${action.text}` : "Undone");
    if (action) this.#bringBack(action.item, action.draft);
    // What was done before this page loaded, only the controller knows.
    this.#command({ op: "undo", target: action?.seq ?? null }, ({ result }) => {
      const undone = /** @type {{item: Item, note: string} | null} */ (result);
      if (undone) this.#bringBack(undone.item, undone.item.status ? null : undone.note || null);
    });
    if (action) this.#updateRevisited();
    this.changed();
  }

  /** Show an item from the list. */
  revisit(/** @type {Item} */ item) {
    this.saveNote();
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
    if (message.state) this.#applyState(message.state);
    else if (message.problem) this.problem = message.problem;
    else if (message.notice) this.#notify(message.notice);
    else this.link.receive(message, buffers);
    if (!message.read) this.changed();
  }

  /**
   * @param {{op: "skip" | "note"} | {op: "answer", position: number, seconds: number}} change
   * @param {string} text
   */
  #save(change, text) {
    const { current: item, note } = this;
    if (!item || !this.working || this.#awaited()) return;
    const [draft, { owner }] = [this.#drafts.get(item.key), this.#drafts];
    this.#announce(text);
    if (change.op === "note") this.#queue.current = { ...item, note };
    else this.#queue.advance();
    const seq = this.#command({ ...change, key: item.key, note }, ({ error }) => {
      const undone = !this.#actions.some((action) => action.seq === seq);
      if (error) {
        this.#actions = this.#actions.filter((action) => action.seq !== seq);
        if (this.current?.key === item.key) this.#updateRevisited();
      } else if (!undone && owner === this.#drafts.owner && this.#drafts.get(item.key) === note) {
        this.#drafts.set(item.key, null);
      }
    });
    const action = { seq, item, text, draft: change.op === "note" ? null : draft };
    this.#actions = [...this.#actions.slice(1 - UNDO_DEPTH), action];
    this.changed();
  }

  /**
   * @param {Command} command
   * @param {(reply: Message) => void} [done]
   */
  #command(command, done) {
    const context = { setup: this.setup?.id ?? null, showing: this.#queue.showing };
    return this.link.command({ ...command, ...context }, (reply) => {
      if (reply.error) {
        const lost = "note" in command;
        this.#notify(lost ? `Not saved. ${reply.error}` : reply.error);
        this.refused += Number(lost);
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
  }

  #pending() {
    return [...this.link.pending.values()].map(({ message }) => message);
  }

  /** Whether the controller has yet to say which item, or whose, comes next. */
  #awaited() {
    return this.#pending().some(
      (sent) => sent.op === "name" || (sent.op === "undo" && !sent.target),
    );
  }

  /**
   * @param {Item} item
   * @param {string | null} draft
   */
  #bringBack(item, draft) {
    this.#queue.bringBack(item);
    this.#drafts.set(item.key, draft);
  }

  /** An item from the list is in no state that the controller sends, so ask how it is now. */
  #updateRevisited() {
    if (!this.current || !this.revisiting) return;
    const asked = this.current;
    this.#command({ op: "get", key: asked.key }, ({ result }) => {
      if (result && this.current === asked) this.#queue.current = /** @type {Item} */ (result);
    });
  }

  /** @param {State} state */
  #applyState(state) {
    if (!state.setup && state.version !== (this.state?.version ?? Number.NaN) + 1) {
      this.open(); // a state was dropped on the way
      return;
    }
    const [before, { keys, answeredElsewhere }] = [this.current, state.queue];
    const arrived = state.setup && state.setup.draftsName !== this.#drafts.owner;
    if (state.setup) this.#applySetup(state.setup);
    this.state = state;
    this.problem = "";
    const answered = this.#pending().flatMap((request) => ("note" in request ? request.key : []));
    this.#queue.update(keys, state.items, answered);
    const writing = answeredElsewhere !== null && this.#drafts.get(answeredElsewhere);
    if (!this.unsaved && !writing) this.#queue.drop(answeredElsewhere);
    if (this.current) return;
    if (arrived) this.#resumeDrafts(state.items);
    if (!this.current) this.#queue.advance();
    const { showing } = this.#queue;
    if (before && before.key !== showing && !this.#awaited()) {
      this.#surprisedAt = Date.now();
      if (before.key === answeredElsewhere) this.last = "That item was dealt with somewhere else";
    }
    if (showing !== null && showing !== keys[0]) this.#command({ op: "refresh" });
  }

  /** Go back to the items that a note was left on. One that is not offered shows its note once. */
  #resumeDrafts(/** @type {Item[]} */ offered) {
    for (const key of this.#drafts.stored()) {
      const [item, note] = [offered.find((each) => each.key === key), this.#drafts.get(key)];
      if (item && note) this.#queue.bringBack(item);
      else {
        if (note) this.#notify(`A note on an item that is not here now may be unsaved: “${note}”`);
        this.#drafts.set(key, null);
      }
    }
  }

  /** @param {Setup} setup */
  #applySetup(setup) {
    const before = this.setup;
    this.setup = setup;
    this.#drafts.owner = setup.draftsName;
    if (!before || before.id === setup.id) return;
    if (before.worker !== setup.worker) {
      this.#queue.clear();
      this.#actions = [];
      this.last = "";
      return;
    }
    const [was, now] = [before.classes, setup.classes];
    if (
      JSON.stringify(was.map(({ name }) => name)) !== JSON.stringify(now.map(({ name }) => name))
    ) {
      this.#notify("The classes have changed. Check the keys before you go on.");
    }
    if (
      was.some((old) => now.some((c) => c.name === old.name && c.description !== old.description))
    ) {
      this.#notify("A class's description has changed.");
    }
    if (before.guidelines !== setup.guidelines) this.#notify("The guidelines have changed.");
    if (was.some(({ key }, position) => key !== now[position]?.key)) this.#surprisedAt = Date.now();
    this.#updateRevisited();
  }
}
