/** @import { Host } from "../card/protocol" */
/** @import { Action, Change, Command, Message, Query, Read, Setup, State, Value } from "./protocol" */
import { Link } from "../card/link.js";

/** A table's state and what can be done to it, with no DOM. Views draw it. */
export class TableSession {
  /** @type {Setup | null} */
  setup = null;
  /** @type {State | null} */
  state = null;
  /** @type {Query} As the controls have it, which may be ahead of the rows. */
  query = { search: "", filters: {}, sort: null, descending: false };
  /** Whether pictures show as a grid. */
  tiles = false;
  /** What the latest action did. */
  last = "";
  /** Why the latest request was turned down. */
  refusal = "";
  /** Why the controller cannot follow the project. */
  problem = "";
  /** @type {Set<() => void>} */
  listeners = new Set();
  /** @type {Map<number, boolean>} Ticks that the controller has not yet confirmed, by key. */
  #ticks = new Map();
  #queryUnsent = false;
  #downloading = false;

  /** @param {Pick<Host, "send">} host */
  constructor(host) {
    /** @type {Link<Command, Read>} */
    this.link = new Link(host, () => this.changed());
  }

  get rows() {
    return this.state?.page.rows ?? [];
  }

  /** Whether an action is under way. Another would meet a selection that nobody has seen. */
  get acting() {
    return this.#downloading || this.#pending().some((each) => "seen" in each || "target" in each);
  }

  get working() {
    return this.link.status === "up" && !this.problem;
  }

  /** Whether anything is selected, or is about to be. */
  get hasSelection() {
    return Boolean(this.state?.selection.count) || [...this.#ticks.values()].includes(true);
  }

  changed() {
    for (const listener of this.listeners) listener();
  }

  /**
   * @param {Message} message
   * @param {DataView[]} buffers
   */
  receive({ state, ...message }, buffers) {
    if (message.view) {
      this.link.receive(message, buffers);
      return;
    }
    if (state) {
      this.state = state;
      this.setup = state.setup ?? this.setup;
      this.problem = "";
      this.#adoptQuery();
    } else if (message.problem) this.problem = message.problem;
    else this.refusal = message.notice ?? message.error ?? "";
    this.changed();
  }

  open() {
    this.#command({ op: "open" });
  }

  /** Change the query. While one is on its way, only the latest of the next ones is sent. */
  find(/** @type {Partial<Query>} */ change) {
    this.query = { ...this.query, ...change };
    this.#queryUnsent = true;
    this.refusal = "";
    if (!this.#finding()) this.#sendQuery();
    this.changed();
  }

  /**
   * @param {string} id
   * @param {Value | null} value  null drops the filter
   */
  filter(id, value) {
    const { [id]: _, ...others } = this.query.filters;
    this.find({ filters: value === null ? others : { ...others, [id]: value } });
  }

  /** Sort by a column, then by it the other way round, and then not at all. */
  cycleSort(/** @type {string} */ id) {
    const { sort, descending } = this.query;
    if (sort === id && descending) this.find({ sort: null, descending: false });
    else this.find({ sort: id, descending: sort === id });
  }

  relist() {
    this.#command({ op: "relist" });
  }

  /** Go some pages on, or back. Returns whether there is such a page. */
  turn(/** @type {number} */ pages) {
    if (!this.state) return false;
    const { size, total } = this.state.page;
    const awaited = this.#pending().findLast((each) => each.op === "turn");
    const from = awaited?.start ?? this.state.page.start;
    const lastStart = Math.floor(Math.max(total - 1, 0) / size) * size;
    const start = Math.min(Math.max(from + pages * size, 0), lastStart);
    if (start !== from) this.#command({ op: "turn", start });
    return start !== from;
  }

  isSelected(/** @type {number} */ key) {
    return this.#ticks.get(key) ?? this.rows.some((row) => row.key === key && row.selected);
  }

  /**
   * Select or deselect the rows from one key to another, which may be on another page.
   * @param {number} first
   * @param {number} last
   * @param {boolean} on
   */
  select(first, last, on) {
    const keys = this.rows.map(({ key }) => key);
    const ends = [keys.indexOf(first), keys.indexOf(last)].filter((at) => at >= 0);
    for (const key of keys.slice(Math.min(...ends), Math.max(...ends) + 1)) {
      this.#ticks.set(key, on);
    }
    this.#command({ op: "select", first, last, on });
  }

  /** Select the page or, if it is all selected, deselect it. */
  togglePage() {
    const keys = this.rows.map(({ key }) => key);
    const on = !keys.every((key) => this.isSelected(key));
    if (keys.length) this.select(keys[0], keys[keys.length - 1], on);
  }

  /** Select all that match, or nothing. */
  selectAll(/** @type {boolean} */ on) {
    for (const { key, matches } of this.rows) this.#ticks.set(key, on && matches);
    this.#command({ op: "selectall", on });
  }

  /**
   * @param {Action} action
   * @param {number} [seen]  the selection's version when the user chose to act
   */
  act(action, seen = this.state?.selection.version ?? 0) {
    this.last = "";
    this.#command({ ...action, seen });
  }

  /**
   * Change some cells of an item. Resolves to why that was refused, if it was.
   * @param {number} key
   * @param {Change[]} changes
   * @returns {Promise<string | undefined>}
   */
  async edit(key, changes) {
    if (!this.working) return "Not saved: the table is disconnected.";
    this.last = "";
    this.refusal = "";
    /** @type {Omit<Message, "state">} */
    const { error, result } = await new Promise((done) => {
      this.link.command({ op: "edit", key, changes }, done);
    });
    if (typeof result === "string") this.last = result;
    this.changed();
    return error;
  }

  undo() {
    const target = this.state?.undo;
    if (target && this.working && !this.acting) this.#command({ op: "undo", target });
  }

  /** Close the card. */
  back() {
    this.#command({ op: "back" });
  }

  /** Fetch the selected items as CSV. Resolves to nothing if that was refused. */
  async download() {
    this.#downloading = true;
    this.changed();
    try {
      const { buffers } = await this.link.read({ op: "download" });
      this.refusal = "";
      return new Blob(/** @type {DataView<ArrayBuffer>[]} */ (buffers), { type: "text/csv" });
    } catch (error) {
      this.refusal = /** @type {Error} */ (error).message;
      return null;
    } finally {
      this.#downloading = false;
      this.changed();
    }
  }

  #pending() {
    return [...this.link.pending.values()].map(({ message }) => message);
  }

  #finding() {
    return this.#pending().some(({ op }) => op === "find");
  }

  #adoptQuery() {
    if (this.state && !this.#queryUnsent && !this.#finding()) this.query = this.state.query;
  }

  #sendQuery() {
    if (!this.#queryUnsent) return;
    this.#queryUnsent = false;
    this.#send({ op: "find", query: this.query });
  }

  /** @param {Command} command */
  #command(command) {
    // "All that match" means what was typed. A range means the rows that were on screen.
    if (command.op !== "select") this.#sendQuery();
    this.refusal = "";
    this.#send(command);
    this.changed();
  }

  /** @param {Command} command */
  #send(command) {
    this.link.command(command, ({ error, result }) => {
      if (error) this.refusal = error;
      else if (typeof result === "string") this.last = result;
      if (!this.#finding()) this.#sendQuery();
      if (!this.#pending().some(({ op }) => op.startsWith("select"))) this.#ticks.clear();
      this.#adoptQuery();
      this.changed();
    });
  }
}
