/** @import { Host, Item, Message, Page, Request, Setup, State } from "./protocol" */
import { Assets } from "./assets.js";
import { Link } from "./link.js";

const UNDO_DEPTH = 200; // the kernel keeps as many receipts
const CHANGES = new Set(["answer", "skip", "undo"]);

/**
 * @typedef {object} Action
 * @property {number} seq
 * @property {Item} item
 * @property {string} text  what was done, for the status line
 * @property {string} note
 */

/** What a card knows. It runs ahead of the kernel, so that the next item shows at once. */
export class Session {
  /** @type {Setup | null} */
  setup = null;
  /** @type {State | null} */
  state = null;
  /** @type {Item | null} */
  current = null;
  /** The note that goes with the next answer. */
  note = "";
  /** The latest action, in words. */
  last = "";
  /** Something to tell the worker once. */
  notice = "";
  /** How many changes the kernel has turned down since the worker's last one. */
  refused = 0;
  /** Why the kernel cannot follow the project. */
  problem = "";
  /** @type {Set<() => void>} */
  listeners = new Set();
  /** @type {Item[]} Put aside by going back, and shown again before the queue. */
  #held = [];
  /** @type {Item[]} */
  #upcoming = [];
  /** @type {Map<number, Item>} */
  #known = new Map();
  /** @type {Action[]} */
  #actions = [];

  /** @param {Host} host */
  constructor(host) {
    this.link = new Link(host, () => this.changed());
    this.assets = new Assets(this.link);
  }

  /** The number of answers, skips and undos that are not known to be on disk. */
  get unsaved() {
    return this.#waiting().filter(({ op }) => CHANGES.has(op)).length;
  }

  get working() {
    return this.link.status === "up" && !this.link.failure && !this.problem;
  }

  get mayUndo() {
    return this.#actions.length > 0 || (Boolean(this.state?.mayUndo) && !this.unsaved);
  }

  /** Whether the item on screen was picked from the list rather than served. */
  get revisiting() {
    return this.current?.standing !== undefined;
  }

  changed() {
    this.assets.keep([this.current, ...this.#held, ...this.#upcoming]);
    for (const listener of this.listeners) listener();
  }

  /** Ask for the whole state. */
  open() {
    if (!this.#waiting().some(({ op }) => op === "open")) this.#request({ op: "open" });
  }

  /** Say that somebody is still here, which renews the claims. */
  look() {
    if (this.link.pending.size === 0) this.#request({ op: "look" });
  }

  /** @param {string} name */
  introduce(name) {
    this.notice = "";
    this.#request({ op: "name", name });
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
    // What was done before this page loaded, only the kernel knows.
    this.#request({ op: "undo", target: action?.seq ?? null }, ({ result }) => {
      if (!action && result) this.#bringBack(/** @type {Item} */ (result), "");
    });
    this.changed();
  }

  /** @param {Item} item */
  revisit(item) {
    this.#bringBack(item, item.note ?? "");
    this.changed();
  }

  /**
   * @param {number} start
   * @param {(page: Page) => void} show
   */
  list(start, show) {
    this.#request({ op: "list", start }, ({ result }) => {
      if (result) show(/** @type {Page} */ (result));
    });
  }

  /**
   * @param {Message} message
   * @param {DataView[]} buffers
   */
  receive(message, buffers) {
    if (message.state) this.#follow(message.state);
    else if (message.problem) this.problem = message.problem;
    else if (message.notice) this.notice = message.notice;
    else this.link.receive(message, buffers);
    if (!message.ask) this.changed();
  }

  /**
   * @param {Request} request
   * @param {string} text
   */
  #act(request, text) {
    const { current: item, note } = this;
    if (!item || !this.working) return;
    this.#announce(text);
    this.#advance();
    const seq = this.#request({ ...request, key: item.key, note }, ({ error }) => {
      if (error) this.#actions = this.#actions.filter((action) => action.seq !== seq);
    });
    this.#actions = [...this.#actions.slice(1 - UNDO_DEPTH), { seq, item, text, note }];
    this.changed();
  }

  /**
   * @param {Request} request
   * @param {(reply: Message) => void} [done]
   */
  #request(request, done) {
    const showing = (this.revisiting ? this.#held[0] : this.current)?.key ?? null;
    const context = { edition: this.setup?.edition ?? null, showing };
    return this.link.request({ ...request, ...context }, (reply) => {
      if (reply.error) {
        const lost = "key" in request;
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

  #waiting() {
    return [...this.link.pending.values()].map(({ message }) => message);
  }

  #advance() {
    // A new ranking may have put first an item whose picture is still on its way.
    const late = this.#upcoming.length > 0 && this.assets.arrived(this.#upcoming[0]) === false;
    const next = late ? this.#upcoming.findIndex((item) => this.assets.arrived(item)) : 0;
    this.current = this.#held.shift() ?? this.#upcoming.splice(Math.max(next, 0), 1)[0] ?? null;
    this.note = "";
  }

  /**
   * @param {Item} item
   * @param {string} note
   */
  #bringBack(item, note) {
    if (this.current && !this.revisiting) this.#held.unshift(this.current);
    this.#held = this.#held.filter(({ key }) => key !== item.key);
    this.#upcoming = this.#upcoming.filter(({ key }) => key !== item.key);
    this.current = item;
    this.note = note;
  }

  /** @param {State} state */
  #follow(state) {
    if (!state.whole && state.version !== (this.state?.version ?? Number.NaN) + 1) {
      this.open();
      return;
    }
    if (state.setup) this.#adopt(state.setup);
    this.state = state;
    this.problem = "";
    const known = new Map([...this.#known, ...state.items.map((item) => keyed(item))]);
    const queue = state.queue.flatMap((key) => known.get(key) ?? []);
    this.#known = new Map(queue.map(keyed));

    // The kernel has not yet seen the requests that are waiting, and may still offer their items.
    const taken = new Set(this.#waiting().map(({ key }) => key));
    for (const item of [this.current, ...this.#held]) taken.add(item?.key);
    this.#upcoming = queue.filter(({ key }) => !taken.has(key));
    if (!this.unsaved) this.#held = this.#held.filter(({ key }) => key !== state.stale);
    const stale = this.current?.key === state.stale && !this.unsaved && !this.revisiting;
    if (this.current && !stale) {
      if (!this.revisiting) this.current = this.#known.get(this.current.key) ?? this.current;
      return;
    }
    this.#advance();
    if (this.current && this.current.key !== state.queue[0]) this.#request({ op: "look" });
  }

  /** @param {Setup} setup */
  #adopt(setup) {
    const before = this.setup;
    this.setup = setup;
    if (!before) return;
    if (before.sitting !== setup.sitting) {
      this.current = null;
      this.#held = [];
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
const keyed = (/** @type {Item} */ item) => /** @type {const} */ ([item.key, item]);
