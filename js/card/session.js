/** @import { Value } from "../kinds/kind" */
/** @import { Form } from "./form.js" */
/** @import { Command, Context, Host, Item, Message, Outcome, Page, Setup, State } from "./protocol" */
import { withoutHidden } from "./changes.js";
import { Clock } from "./clock.js";
import { Follower } from "./follower.js";
import { ActionHistory, countsOf } from "./history.js";
import { ItemDrafts } from "./item-drafts.js";
import { Link } from "./link.js";
import { MediaCache } from "./media.js";
import { Notices } from "./notices.js";
import { ItemQueue } from "./queue.js";
import { CHANGES, changesInWords } from "./unsaved.js";

const LONGEST_NOTE = 10_000; // characters, as in the controller

/** A card's state and what a worker can do to it, with no DOM. Views draw it. */
export class CardSession {
  /** @type {Setup | null} */
  setup = null;
  /** @type {State | null} */
  state = null;
  /** The latest action, in words. */
  last = "";
  notices = new Notices();
  /** Why the controller cannot follow the project. */
  problem = "";
  /** @type {Set<() => void>} */
  listeners = new Set();
  #queue = new ItemQueue((item) => this.media.arrived(item));
  #drafts = new ItemDrafts();
  #history = new ActionHistory();
  #follower = new Follower(this, this.#queue, this.#drafts, this.#history, (command, done) =>
    this.#command(command, done),
  );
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
    return this.current
      ? (this.#drafts.notes.get(this.current.key) ?? this.current.note ?? "")
      : "";
  }

  set note(text) {
    if (this.current) this.#drafts.notes.set(this.current.key, text);
    this.changed();
  }

  /** Whether the note on screen has been changed, and not sent. */
  get noteUnsent() {
    return this.note.trim() !== (this.current?.note ?? "").trim();
  }

  /** What is chosen on the item on screen. */
  get form() {
    return this.#drafts.formOf(this.current);
  }

  /** The questions that review can go to. */
  get tabs() {
    return this.state?.queue.tabs ?? [];
  }

  /** The commands that have had no reply. */
  get pending() {
    return [...this.link.pending.values()].map(({ message }) => message);
  }

  /** Whether the controller has yet to say which item, question or worker comes next. */
  get awaited() {
    return this.pending.some(
      (sent) => sent.op === "name" || sent.op === "pick" || (sent.op === "undo" && !sent.target),
    );
  }

  /** The number of changes that are not known to be on disk. */
  get unsaved() {
    return this.pending.filter(({ op }) => CHANGES.has(op)).length;
  }

  /** Those changes in words, such as "2 answers and 1 skip". */
  get unsavedInWords() {
    return changesInWords(this.pending);
  }

  /** Whether the browser holds them all, for a later card to save. */
  get kept() {
    return Boolean(this.outbox?.safe) && !this.setup?.inMemory;
  }

  /** Whether the browser holds a note or a choice that has not been sent. */
  get drafting() {
    return this.#drafts.stored.some((key) => this.#drafts.begun(key));
  }

  /** What the unsaved changes will add to the counts. */
  get ahead() {
    return this.#history.ahead;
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
    return this.awaited || this.notices.surprised;
  }

  get mayUndo() {
    const earlier = Boolean(this.state?.queue.mayUndo) && !this.unsaved && this.reachable;
    return (this.#history.actions.length > 0 || earlier || this.form.touched) && !this.awaited;
  }

  changed() {
    this.media.keep(this.#queue.items);
    for (const listener of this.listeners) listener();
  }

  /** Ask for the whole state. */
  open() {
    if (!this.pending.some(({ op }) => op === "open")) this.#command({ op: "open" });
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
    else if (this.working && !this.pending.some(({ op }) => op === "more"))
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
    if (this.working && !this.awaited) this.#command({ op: "pick", question });
  }

  /**
   * Take a change to the form. The one that finishes it saves its answers, all together.
   * @param {Form} form
   * @param {number} seconds
   */
  fill(form, seconds) {
    if (!this.current || this.awaited) return;
    if (form.finished) {
      const text = `${this.setup?.review ? "Settled as" : "Answered"} ${form.summary}`;
      const choices = /** @type {Value[]} */ (form.choices);
      this.#save({ op: "answer", choices, seconds }, text);
    } else {
      this.#drafts.forms.set(this.current.key, form.draft);
      this.changed();
    }
  }

  skip() {
    if (!this.current || !this.revisiting) return this.#save({ op: "skip" }, "Skipped");
    this.saveNote();
    this.#drafts.forms.set(this.current.key, null);
    this.#queue.advance();
    this.changed();
  }

  /** Take the offer to change a settled item's gold to the answer that was just given. */
  settle() {
    if (!this.notices.offer || !this.working) return;
    const { item } = this.notices.offer;
    this.notices.withdrawOffer();
    const text = "Settled it anew";
    this.#announce(text);
    const seq = this.#command({ op: "settle", key: item.key, note: "" });
    const adds = countsOf("settle", item, this.setup);
    this.#history.add({ seq, item, text, draft: null, form: null, adds });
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
    const action = this.#history.actions.pop();
    this.notices.withdrawOffer();
    this.#announce(action ? `Undone: ${action.text}` : "Undone");
    if (action) this.#bringBack(action.item, action.draft, action.form);
    // What was done before this page loaded, only the controller knows.
    const seq = this.#command({ op: "undo", target: action?.seq ?? null }, ({ result }) => {
      const undone = /** @type {{item: Item, note: string} | null} */ (result);
      if (undone) this.#bringBack(undone.item, undone.item.status ? null : undone.note || null);
    });
    if (action) {
      this.#history.countUndo(seq, action);
      this.#follower.updateRevisited();
    }
    this.changed();
  }

  /** Show an item from the list. */
  revisit(/** @type {Item} */ item) {
    this.saveNote();
    if (this.revisiting && this.form.touched && this.current?.key !== item.key) {
      this.notices.add(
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
    if (message.state) {
      this.#follower.applyState(message.state);
      this.#sayWhetherAway();
    } else if (message.problem) this.problem = message.problem;
    else if (message.notice) this.notices.add(message.notice);
    else this.link.receive(message, buffers);
    if (!message.read) this.changed();
  }

  /**
   * @param {{op: "skip" | "note"} | {op: "answer", choices: Value[], seconds: number}} change
   * @param {string} text
   */
  #save(change, text) {
    const { current: item, note } = this;
    if (!item || !this.working || this.awaited) return;
    const length = [...note].length;
    if (length > LONGEST_NOTE) {
      const [has, most] = [length, LONGEST_NOTE].map((n) => n.toLocaleString("en"));
      this.notices.add(`Not saved. The note has ${has} characters. Shorten it to ${most}.`);
      return this.changed();
    }
    const draft = change.op === "note" ? null : this.#drafts.notes.get(item.key);
    const choices = this.#drafts.forms.get(item.key);
    const form = change.op === "skip" || this.form.laborious ? choices : null;
    const sent =
      change.op === "note" ? [this.#drafts.notes] : [this.#drafts.notes, this.#drafts.forms];
    const drops = sent.map((drafts) => drafts.sent(item.key));
    if (this.notices.offer?.item.key === item.key) this.notices.withdrawOffer();
    this.#announce(text);
    if (change.op === "note") this.#queue.current = { ...item, note };
    else this.#queue.advance();
    const command = { ...change, key: item.key, edition: item.edition, note };
    const seq = this.#command(command, ({ error, result }) => {
      const undone = !this.#history.has(seq);
      const outcome = /** @type {Outcome | null} */ (result);
      if (error) {
        this.#history.forget(seq);
        if (this.#drafts.forms.get(item.key) === null) this.#drafts.forms.set(item.key, choices);
        if (this.current?.key === item.key) this.#follower.updateRevisited();
      } else if (undone) this.notices.delete(outcome?.notice ?? "");
      else {
        for (const drop of drops) drop();
        if (outcome?.offer)
          this.notices.offer = { notice: outcome.notice, text: outcome.offer, item };
      }
    });
    // The outbox has them now. After a reload, drafts would bring the item back beside its answer.
    if (this.outbox?.safe) for (const drop of drops) drop();
    const adds = countsOf(change.op, item, this.setup);
    this.#history.add({ seq, item, text, draft, form, adds });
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
      this.#history.replied(reply.seq ?? 0);
      const outcome = /** @type {Outcome | null} */ (reply.result);
      if (outcome?.notice) this.notices.add(outcome.notice);
      if (reply.error) {
        const lost = "note" in command;
        this.notices.add(lost ? `Not saved. ${reply.error}` : reply.error);
        this.notices.refused += Number(lost);
        if (lost && command.note && this.outbox && this.#drafts.notes.get(command.key) === null) {
          this.#drafts.notes.set(command.key, command.note);
        }
        this.last = "";
      }
      done?.(reply);
    });
  }

  /** @param {string} action */
  #announce(action) {
    this.last = action;
    this.notices.dropRead();
  }

  #sayWhetherAway() {
    const due = this.setup && this.link.status === "up" && this.away !== this.#saidAway;
    if (due) this.#command({ op: "refresh" });
  }

  /**
   * @param {Item} item
   * @param {string | null} note
   * @param {string | null} [form]
   */
  #bringBack(item, note, form = null) {
    this.#queue.bringBack(withoutHidden(item, this.setup));
    this.#drafts.set(item.key, note, form);
  }
}
