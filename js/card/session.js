/** @import { Command, Host, Item, Message, Page, Setup, State } from "./protocol" */
import { Link } from "./link.js";
import { MediaCache } from "./media.js";
import { ItemQueue } from "./queue.js";

const UNDO_DEPTH = 200; // within the 1,000 receipts that the controller keeps for a page
const CHANGES = new Set(["answer", "skip", "undo"]);

/**
 * @typedef {object} Action  An answer or a skip that can be undone.
 * @property {number} seq
 * @property {Item} item
 * @property {string} text  what was done, for the status line
 * @property {string} note
 */

/** A card's state and what a worker can do to it, with no DOM. Views draw it. */
export class CardSession {
  /** @type {Setup | null} */
  setup = null;
  /** @type {State | null} */
  state = null;
  /** The note that goes with the next answer. */
  note = "";
  /** The latest action, in words. */
  last = "";
  /** Something to tell the worker once. */
  notice = "";
  /** How many changes the controller has turned down since the worker's last one. */
  refused = 0;
  /** Why the controller cannot follow the project. */
  problem = "";
  /** @type {Set<() => void>} */
  listeners = new Set();
  #queue = new ItemQueue((item) => this.media.arrived(item));
  /** @type {Action[]} */
  #actions = [];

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

  /** The number of answers, skips and undos that are not known to be on disk. */
  get unsaved() {
    return this.#pending().filter(({ op }) => CHANGES.has(op)).length;
  }

  /** Whether answers can be saved just now. */
  get working() {
    return this.link.status === "up" && !this.link.failure && !this.problem;
  }

  get mayUndo() {
    return this.#actions.length > 0 || (Boolean(this.state?.queue.mayUndo) && !this.unsaved);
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

  /** @param {string} name */
  setName(name) {
    this.notice = "";
    this.#command({ op: "name", name });
  }

  /**
   * @param {number} position
   * @param {number} seconds
   */
  answer(position, seconds) {
    const { review, classes } = /** @type {Setup} */ (this.setup);
    const text = `${review ? "Settled as" : "Answered"} “${classes[position].name}”`;
    this.#act({ op: "answer", position, seconds }, text);
  }

  tooEarly() {
    this.last = "A key came before its item was on screen, and was ignored";
    this.changed();
  }

  skip() {
    if (!this.revisiting) return this.#act({ op: "skip" }, "Skipped");
    this.#advance();
    this.changed();
  }

  undo() {
    if (!this.working || !this.mayUndo) return;
    const action = this.#actions.pop();
    this.#announce(action ? `Undone: ${action.text}` : "Undone");
    if (action) this.#bringBack(action.item, action.note);
    // What was done before this page loaded, only the controller knows.
    this.#command({ op: "undo", target: action?.seq ?? null }, ({ result }) => {
      if (!action && result) this.#bringBack(/** @type {Item} */ (result), "");
    });
    this.changed();
  }

  /** Show an item from the list. */
  revisit(/** @type {Item} */ item) {
    this.#bringBack(item, item.note ?? "");
    this.changed();
  }

  /**
   * @param {number} start
   * @param {(page: Page) => void} show
   */
  list(start, show) {
    this.#command({ op: "list", start }, ({ result }) => {
      if (result) show(/** @type {Page} */ (result));
    });
  }

  /**
   * @param {Message} message
   * @param {DataView[]} buffers
   */
  receive(message, buffers) {
    if (message.state) this.#applyState(message.state);
    else if (message.problem) this.problem = message.problem;
    else if (message.notice) this.notice = message.notice;
    else this.link.receive(message, buffers);
    if (!message.read) this.changed();
  }

  /**
   * @param {{op: "skip"} | {op: "answer", position: number, seconds: number}} change
   * @param {string} text
   */
  #act(change, text) {
    const { current: item, note } = this;
    if (!item || !this.working) return;
    this.#announce(text);
    this.#advance();
    const seq = this.#command({ ...change, key: item.key, note }, ({ error }) => {
      if (error) this.#actions = this.#actions.filter((action) => action.seq !== seq);
    });
    this.#actions = [...this.#actions.slice(1 - UNDO_DEPTH), { seq, item, text, note }];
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
        const lost = "key" in command;
        this.notice = lost ? `Not saved. ${reply.error}` : reply.error;
        this.refused += Number(lost);
        this.last = "";
      }
      done?.(reply);
    });
  }

  /** @param {string} action */
  #announce(action) {
    this.last = action;
    this.notice = "";
    this.refused = 0;
  }

  #pending() {
    return [...this.link.pending.values()].map(({ message }) => message);
  }

  #advance() {
    this.#queue.advance();
    this.note = "";
  }

  /**
   * @param {Item} item
   * @param {string} note
   */
  #bringBack(item, note) {
    this.#queue.bringBack(item);
    this.note = note;
  }

  /** @param {State} state */
  #applyState(state) {
    if (!state.setup && state.version !== (this.state?.version ?? Number.NaN) + 1) {
      this.open(); // a state was dropped on the way
      return;
    }
    if (state.setup) this.#applySetup(state.setup);
    this.state = state;
    this.problem = "";
    const answered = this.#pending().flatMap((request) => ("key" in request ? request.key : []));
    this.#queue.update(state.queue.keys, state.items, answered);
    if (!this.unsaved) this.#queue.drop(state.queue.answeredElsewhere);
    if (this.current) return;
    this.#advance();
    const { showing } = this.#queue;
    if (showing !== null && showing !== state.queue.keys[0]) this.#command({ op: "refresh" });
  }

  /** @param {Setup} setup */
  #applySetup(setup) {
    const before = this.setup;
    this.setup = setup;
    if (!before) return;
    if (before.worker !== setup.worker) {
      this.#queue.clear();
      this.#actions = [];
      this.last = "";
    } else if (String(names(before)) !== String(names(setup))) {
      this.notice = "The classes have changed. Check the keys before you go on.";
    } else if (before.guidelines !== setup.guidelines) {
      this.notice = "The guidelines have changed.";
    }
  }
}

const names = (/** @type {Setup} */ setup) => setup.classes.map(({ name }) => name);
