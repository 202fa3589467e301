// js/card/storage.js
function inBrowser(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// js/card/unsaved.js
var NOUNS = { answer: "answer", settle: "decision", skip: "skip", note: "note", undo: "undo" };
var CHANGES = new Set(Object.keys(NOUNS));
function nameOf({ view, seq, origin }, number = origin?.[1] ?? seq) {
  return `${origin?.[0] ?? view} ${number}`;
}
function netChanges(commands) {
  const standing = /* @__PURE__ */ new Map();
  for (const command of commands.filter(({ op }) => CHANGES.has(op))) {
    const target = command.op === "undo" && command.target;
    if (!(target && standing.delete(nameOf(command, target))))
      standing.set(nameOf(command), command);
  }
  return [...standing.values()];
}
function changesInWords(commands) {
  const changes = netChanges(commands);
  const counts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const n = changes.filter(({ op }) => op === kind).length;
    return n ? `${n} ${noun}${n > 1 ? "s" : ""}` : [];
  });
  const last = counts.pop() ?? "";
  return counts.length ? `${counts.join(", ")} and ${last}` : last;
}

// js/card/outbox.js
var PREFIX = "ds-widget outbox ";
var StoredOutbox = class {
  /** Names the worker and the project of what is put in from now on. */
  owner = "";
  /** @type {Set<string>} Those that the browser would not store. */
  #refused = /* @__PURE__ */ new Set();
  /** @type {Map<string, string>} Where each command that another page left is stored. */
  #found = /* @__PURE__ */ new Map();
  #place = 0;
  #link;
  /** @param {string} [link]  tells a link's changes apart until the server names their owner */
  constructor(link = "") {
    this.#link = link;
  }
  get safe() {
    return this.#refused.size === 0 && inBrowser((storage) => storage.length) !== null;
  }
  put(request) {
    const sent = (
      /** @type {Sent} */
      request
    );
    if (!CHANGES.has(sent.op) || sent.origin) return;
    this.#place = Math.max(this.#place + 1e-3, sent.given?.[1] ?? 0);
    const name = this.#storedAs(sent);
    const text2 = JSON.stringify({ place: this.#place, owner: this.owner, sent });
    if (inBrowser((storage) => storage.setItem(name, text2)) === null) this.#refused.add(name);
  }
  drop(request) {
    const sent = (
      /** @type {Sent} */
      request
    );
    if (!CHANGES.has(sent.op)) return;
    this.#refused.delete(this.#storedAs(sent));
    inBrowser((storage) => storage.removeItem(this.#storedAs(sent)));
  }
  /**
   * Return what pages have left of this owner's, oldest first. If one of them is still open and
   * sends its own, each change is saved once all the same.
   * @returns {(Command & Context)[]}
   */
  left() {
    const names = inBrowser((storage) => Object.keys(storage)) ?? [];
    const entries = names.flatMap((name) => {
      if (!name.startsWith(PREFIX)) return [];
      const entry = inBrowser((storage) => JSON.parse(storage.getItem(name) ?? ""));
      const byThisLink = this.#link && name.startsWith(`${PREFIX}${this.#link} `);
      if (!entry || !(byThisLink || entry.owner === this.owner)) return [];
      this.#found.set(nameOf(entry.sent), name);
      return entry;
    });
    return entries.sort((a, b) => a.place - b.place).map(({ sent }) => ({ ...sent, origin: [sent.view, sent.seq] }));
  }
  #storedAs(sent) {
    return this.#found.get(nameOf(sent)) ?? `${PREFIX}${this.#link} ${nameOf(sent)}`;
  }
};

// js/card/changes.js
function changesBetween(before, after) {
  const pairs = before.questions.map(({ classes: classes2 }, index) => ({
    was: classes2,
    now: after.questions[index]?.classes ?? []
  }));
  const names = (classes2) => JSON.stringify(classes2.map(({ name }) => name));
  const described = pairs.some(
    ({ was, now }) => was.some((old) => now.some((c) => c.name === old.name && c.description !== old.description))
  );
  const renumbered = pairs.some(({ was, now }) => names(was) !== names(now));
  const notices = [
    renumbered && "The classes have changed. Check the keys before you go on.",
    described && "A class's description has changed.",
    before.guidelines !== after.guidelines && "The guidelines have changed."
  ];
  const moved = pairs.some(
    ({ was, now }) => was.some(({ key }, position) => key !== now[position]?.key) || was.some(({ name }, position) => now.some((c, at) => c.name === name && at !== position))
  );
  return { notices: notices.filter((text2) => text2 !== false), keysMoved: moved, renumbered };
}
function withoutHidden(item, setup) {
  const parts = item.parts.filter(
    ({ name }) => name === void 0 || (setup?.columns?.includes(name) ?? true)
  );
  const edition = `-${item.edition}`;
  return parts.length === item.parts.length ? item : { ...item, parts, edition };
}

// js/card/clock.js
var Clock = class {
  /** @type {{moment: Moment, steady: number, wall: number} | null} */
  #heard = null;
  set([event, time]) {
    const steady = performance.now();
    const known = this.#heard ? this.#heard.moment[1] + (steady - this.#heard.steady) / 1e3 : 0;
    this.#heard = { moment: [event, Math.max(time, known)], steady, wall: Date.now() };
  }
  /** @returns {Moment | undefined} */
  get now() {
    if (!this.#heard) return void 0;
    const { moment, steady, wall } = this.#heard;
    const elapsed = Math.max(performance.now() - steady, Date.now() - wall);
    return [moment[0], moment[1] + elapsed / 1e3];
  }
};

// js/card/follower.js
var ITEM_CHANGED = "This item has changed. Look at it again before you answer.";
var Follower = class {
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
      this.#queue.current = /** @type {Item} */
      result;
      if (asked.edition !== this.#queue.current?.edition)
        this.#session.notices.surprise(ITEM_CHANGED);
    });
  }
  /** @param {State} state */
  applyState(state) {
    if (!state.setup && state.version !== (this.#session.state?.version ?? Number.NaN) + 1) {
      this.#session.open();
      return;
    }
    const [before, { keys, answeredElsewhere }] = [this.#queue.current, state.queue];
    const arrived = state.setup && state.setup.draftsName !== this.#drafts.notes.owner;
    if (state.setup) this.#applySetup(state.setup);
    const edited = this.#session.state && this.#session.state.contents !== state.contents;
    this.#session.state = state;
    this.#session.problem = "";
    const resumed = arrived && this.#resumeChanges();
    const answered = this.#session.pending.flatMap(
      (request) => "note" in request ? request.key : []
    );
    this.#queue.update(keys, state.items, answered);
    if (state.setup) this.#queue.revise((item) => withoutHidden(item, this.#session.setup));
    if (before && before.key === this.#queue.current?.key && before.edition !== this.#queue.current.edition) {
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
  #dropRemoved(key) {
    if (this.#queue.showing !== key) return;
    const note = this.#drafts.notes.get(key);
    const typed = note ? ` Your note on it was “${note}”.` : "";
    this.#session.notices.add(
      `The item that you were at has been removed from the project.${typed}`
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
  #resumeDrafts(offered) {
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
  #fetchDraft(key) {
    this.#command({ op: "get", key, draft: true }, ({ result }) => {
      if (!result) return this.#dropDraft(key);
      this.#queue.bringBack(
        /** @type {Item} */
        result
      );
      this.#session.notices.surprise();
      this.#session.last = "You had begun this item";
      this.#command({ op: "refresh" });
    });
  }
  /** Show a draft for the last time. */
  #dropDraft(key) {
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
    const unanswered = (item) => ({
      ...item,
      given: item.given?.map(() => null)
    });
    this.#queue.revise(unanswered);
    for (const action of this.#history.actions) action.item = unanswered(action.item);
  }
};

// js/card/history.js
var UNDO_DEPTH = 200;
var ActionHistory = class {
  /** @type {Action[]} The latest comes last. */
  actions = [];
  /** @type {Map<number, Counts>} Of the commands that have had no reply. */
  #uncounted = /* @__PURE__ */ new Map();
  /** What the unsaved changes will add to the counts. */
  get ahead() {
    const sum = { answered: 0, skipped: 0 };
    for (const { answered, skipped } of this.#uncounted.values()) {
      sum.answered += answered;
      sum.skipped += skipped;
    }
    return sum;
  }
  add(action) {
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
  replied(seq) {
    this.#uncounted.delete(seq);
  }
  has(seq) {
    return this.actions.some((action) => action.seq === seq);
  }
  forget(seq) {
    this.actions = this.actions.filter((action) => action.seq !== seq);
  }
};
function countsOf(op, { status, given }, setup) {
  if (op === "skip") return { answered: 0, skipped: 1 };
  const first = op === "answer" && (status === void 0 || !given);
  const wasSkipped = first && status !== void 0 && !setup?.review;
  return { answered: Number(first), skipped: -Number(wasSkipped) };
}

// js/card/drafts.js
var Drafts = class {
  /** Whose drafts these are. */
  owner = "";
  /** @type {Map<string, string | null>} */
  #texts = /* @__PURE__ */ new Map();
  #kind;
  /** @param {"note" | "form"} kind */
  constructor(kind) {
    this.#kind = kind;
  }
  /** Return an item's draft, or null if it has none. An empty draft removes a saved note. */
  get(key) {
    return this.#read(this.#nameOf(key));
  }
  /**
   * @param {number} key
   * @param {string | null} text
   */
  set(key, text2) {
    this.#write(this.#nameOf(key), text2);
  }
  /** Return the function that drops an item's draft once it is saved, unless it has changed. */
  sent(key) {
    const [name, text2] = [this.#nameOf(key), this.get(key)];
    return () => {
      if (text2 !== null && this.#read(name) === text2) this.#write(name, null);
    };
  }
  /** Return the items that have a draft in the browser's storage. */
  stored() {
    const start = this.#nameOf("");
    const names = inBrowser((storage) => Object.keys(storage)) ?? [];
    return names.filter((name) => name.startsWith(start)).map((name) => +name.slice(start.length));
  }
  #read(name) {
    const text2 = this.#texts.get(name);
    return text2 === void 0 ? inBrowser((storage) => storage.getItem(name)) : text2;
  }
  /**
   * @param {string} name
   * @param {string | null} text
   */
  #write(name, text2) {
    this.#texts.set(name, text2);
    inBrowser(
      (storage) => text2 === null ? storage.removeItem(name) : storage.setItem(name, text2)
    );
  }
  #nameOf(key) {
    return `ds-widget ${this.#kind} ${this.owner} ${key}`;
  }
};

// js/card/dom.js
function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}
function button(className, action, ...children) {
  const element = h("button", { type: "button", class: className }, ...children);
  element.addEventListener("click", action);
  return element;
}
function keycap(name) {
  return h("kbd", { "aria-hidden": "true" }, name);
}
function setText(element, text2) {
  if (element.textContent !== text2) element.textContent = text2;
}
function reveal(list, row2) {
  const outer = list.getBoundingClientRect();
  const inner = row2.getBoundingClientRect();
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}

// js/card/keys.js
var TOOL_KEYS = {
  skip: ["s", "ArrowRight"],
  undo: ["u", "Control+z", "Backspace"],
  note: ["n", ";"],
  zoom: ["z", "+"],
  list: ["h", "ArrowLeft"],
  guidelines: ["g", "!"],
  help: ["?"],
  find: ["/"],
  pick: ["q", "]"]
};
var LABELS = { ArrowRight: "→", ArrowLeft: "←", "Control+z": "Ctrl Z" };
var Keymap = class {
  /** @type {Map<string, number | Tool>} */
  #actions = /* @__PURE__ */ new Map();
  /**
   * @param {Pick<Question, "ordered" | "classes">} question
   * @param {string[]} [reserved]  keys that its picker takes, and so no tool has
   */
  constructor({ ordered, classes: classes2 }, reserved = []) {
    this.filters = classes2.some(({ key }) => key === null);
    const firsts = new Set(classes2.map(({ name }) => name.trim().charAt(0).toLowerCase()));
    const typed = (key) => this.filters && key !== "/" && firsts.has(key);
    this.needsSlash = classes2.some(({ key }) => key !== null && typed(key));
    for (const [tool, keys] of Object.entries(TOOL_KEYS)) {
      const free = keys.filter(
        (key) => !this.filters || !(/^([a-z]|Backspace)$/.test(key) || typed(key))
      );
      for (const key of free) this.#actions.set(
        key,
        /** @type {Tool} */
        tool
      );
    }
    for (const key of this.filters ? reserved : [...reserved, "/"]) this.#actions.delete(key);
    if (!this.keys("skip").length) this.#actions.set(")", "skip");
    if (!this.keys("list").length) this.#actions.set("(", "list");
    const number = ordered ? /^[-+−]?\d/ : /^[-+−]?\d(?![.,]?\d)/;
    const numbered = classes2.some(({ name }) => number.test(name.trim()));
    const positional = !numbered && classes2.every(({ key }, i) => !/\d/.test(key ?? "") || key === `${i + 1}`);
    for (const [position, { key }] of classes2.slice(0, positional ? 9 : 0).entries()) {
      const digit = String(position + 1);
      if (key !== null && !typed(digit)) this.#actions.set(digit, position);
    }
    for (const [position, { name }] of classes2.entries()) {
      if (!this.filters && /^\d$/.test(name)) this.#actions.set(name, position);
    }
    for (const [position, { key }] of classes2.entries()) {
      if (key !== null) this.#actions.set(key, position);
    }
  }
  /** Return the position of a class, or a tool. */
  action(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isChord(event)) {
      return event.altKey || event.shiftKey ? void 0 : this.#actions.get(`Control+${key}`);
    }
    const digit = this.filters ? void 0 : digitOf(event);
    return this.#actions.get(key) ?? this.#actions.get(digit ?? "");
  }
  /** Return the keys of an action, the handiest first. */
  keys(action) {
    return [...this.#actions].filter((entry) => entry[1] === action).map(([key]) => key);
  }
};
function digitOf(event) {
  return event.shiftKey ? void 0 : /^Digit(\d)$/.exec(event.code)?.[1];
}
function isChord(event) {
  return (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
}
function keyLabel(key) {
  return LABELS[key] ?? (/^[a-z]$/.test(key) ? key.toUpperCase() : key);
}

// js/card/number.js
var HABIT_MS = 600;
var NumberEntry = class {
  /** The start of a number, which waits for its other keys or for Enter. */
  typed = "";
  /** @type {string[]} */
  #keys = [];
  #endedAt = Number.NEGATIVE_INFINITY;
  #changed;
  /** @param {() => void} changed  called when `typed` changes */
  constructor(changed) {
    this.#changed = changed;
  }
  /** @param {Class[]} classes */
  setClasses(classes2) {
    const keys = classes2.map(({ key }) => key ?? "");
    this.#keys = keys.some((key) => [...key].length > 1) ? keys : [];
    this.clear();
  }
  /** The step that Enter would choose, or -1. */
  get position() {
    return this.typed ? this.#keys.indexOf(this.typed) : -1;
  }
  /** Whether a number has only just ended by itself, so that Enter has nothing left to do. */
  get justEnded() {
    return Date.now() - this.#endedAt < HABIT_MS;
  }
  /** How to type these steps, or nothing if each has one key. */
  get hint() {
    if (this.typed)
      return this.position < 0 ? `${this.typed}…` : `Press Enter for ${this.typed}, or type on`;
    const waiting = this.#keys.filter((key) => key && this.#continues(key));
    if (!waiting.length) return this.#keys.length ? "Type the number" : "";
    const which = waiting.length > 3 ? "one that starts another" : waiting.join(", ");
    return `Type the number. After ${which}, press Enter`;
  }
  /** Whether `key` is part of a number here. */
  takes(key) {
    if (this.typed && (key === "Enter" || key === "Backspace")) return true;
    if (/^\d$/.test(key)) return this.#keys.length > 0;
    return /^[.,-]$/.test(key) && this.#keys.some((each) => each.includes(key.replace(",", ".")));
  }
  /**
   * Take a key. Returns the position of a step, -1 for a number that is no step, or null while
   * the number goes on.
   * @param {string} key
   */
  press(key) {
    const more = key === "Enter" ? "" : key.replace(",", ".");
    const typed = key === "Backspace" ? this.typed.slice(0, -1) : this.typed + more;
    const goesOn = key !== "Enter" && this.#continues(typed);
    this.#set(goesOn ? typed : "");
    if (goesOn) return null;
    if (key !== "Enter") this.#endedAt = Date.now();
    return this.#keys.indexOf(typed);
  }
  clear() {
    this.#set("");
  }
  /** @param {string} typed */
  #set(typed) {
    if (typed === this.typed) return;
    this.typed = typed;
    this.#changed();
  }
  /** @param {string} start */
  #continues(start) {
    return this.#keys.some((key) => key !== start && key.startsWith(start));
  }
};

// js/card/class-buttons.js
var ClassButtons = class {
  #list = h("div", { class: "dswc-classes", role: "group" });
  #filter = h("input", {
    class: "dswc-filter",
    type: "text",
    autocomplete: "off",
    spellcheck: "false"
  });
  #found = h("span", { class: "dswc-found", role: "status" });
  #search = h("div", { class: "dswc-search" }, this.#filter, this.#found);
  #hint = h("p", { class: "dswc-number", role: "status" });
  #confirmText = h("span");
  #confirm;
  element;
  keymap = new Keymap({ ordered: false, classes: [] });
  #number = new NumberEntry(() => this.#showNumber());
  #noun = "";
  /** @type {number[]} */
  #chosen = [];
  /** @type {Class[]} */
  #classes = [];
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** @type {number[]} */
  #matches = [];
  #active = 0;
  /** @type {string | null} */
  #marked = null;
  #actions;
  #options;
  /**
   * @param {Actions} actions
   * @param {Options} [options]
   */
  constructor(actions, options = {}) {
    this.#actions = actions;
    this.#options = options;
    this.#confirm = button("dswc-confirm", actions.confirm, keycap("Enter"), this.#confirmText);
    this.#confirm.hidden = !options.collect;
    this.#confirm.ariaKeyShortcuts = "Enter";
    this.element = h("div", { class: "dswc-choices" }, this.#search, this.#list);
    this.element.append(this.#hint, this.#confirm);
    this.#filter.addEventListener("input", () => this.#narrow());
    this.#filter.addEventListener("focus", actions.enter);
  }
  /**
   * @param {Question} question
   * @param {boolean} named  whether it is one of several
   */
  setQuestion(question, named) {
    const [{ noun, classes: classes2 }, { inRow = false, collect }] = [question, this.#options];
    this.keymap = new Keymap(question, this.#options.reserved);
    const { filters, needsSlash } = this.keymap;
    this.#filter.ariaLabel = `Find a ${noun}`;
    this.#filter.placeholder = needsSlash ? `Press / to type a ${noun}'s name, then Enter` : `Type a ${noun}'s name, then press Enter`;
    this.#noun = noun;
    this.#marked = null;
    this.#classes = classes2;
    this.#buttons = classes2.map(({ name, description, key }, position) => {
      const element = button(
        "dswc-class",
        () => this.#choose(position),
        collect && h("span", { class: "dswc-tick" }),
        key !== null && !(inRow && key === name) && keycap(keyLabel(key)),
        h(
          "span",
          { class: "dswc-class-text" },
          h("bdi", { class: "dswc-class-name" }, name),
          !filters && description && h("small", { dir: "auto" }, description)
        )
      );
      if (description) element.title = description;
      if (key !== null) element.setAttribute("aria-keyshortcuts", key);
      if (filters && position > 0) element.tabIndex = -1;
      this.#options.decorate?.(element, position);
      return element;
    });
    this.#search.hidden = !filters;
    this.#list.ariaLabel = named ? question.name : question.title;
    this.#list.classList.toggle("dswc-scale", inRow && !filters);
    this.#list.classList.toggle("dswc-many", filters);
    this.#list.classList.toggle("dswc-crowded", classes2.length > 24);
    this.#list.classList.toggle("dswc-described", !filters && classes2.some((c) => c.description));
    const longest = Math.max(...classes2.map(({ name }) => name.length));
    this.#list.style.setProperty("--dsw-name-length", String(Math.min(longest, 30)));
    this.#list.replaceChildren(...this.#buttons);
    this.#narrow();
    this.#number.setClasses(classes2);
    this.#showNumber();
  }
  /** Mark the classes that the item has now. */
  show(value) {
    const chosen = value === null ? null : (Array.isArray(value) ? value : [value]).map(Number).filter((at) => this.#classes[at]);
    if (this.#marked === String(chosen)) return;
    this.#marked = String(chosen);
    this.#chosen = chosen ?? [];
    for (const [position, element] of this.#buttons.entries()) {
      const on = Boolean(chosen?.includes(position));
      if (this.#options.collect) element.ariaPressed = String(on);
      else element.ariaCurrent = on ? "true" : null;
    }
    const names = chosen?.map((position) => this.#classes[position].name).join(", ");
    setText(this.#confirmText, names ? `Confirm: ${names}` : "None of these");
    this.#confirm.ariaCurrent = chosen?.length === 0 ? "true" : null;
  }
  onKey(event) {
    const digit = [event.key, digitOf(event)].find((key) => key && this.#number.takes(key));
    if (digit) return () => this.#typeNumber(digit);
    const position = this.keymap.action(event);
    return typeof position === "number" ? () => this.#choose(position) : void 0;
  }
  find() {
    this.#filter.focus();
  }
  get justEnded() {
    return this.#number.justEnded;
  }
  /** Whether the start of a name or of a number has been typed. */
  get typing() {
    return Boolean(this.#filter.value || this.#number.typed);
  }
  clear() {
    this.#number.clear();
    if (!this.#filter.value) return;
    this.#filter.value = "";
    this.#narrow();
  }
  onFieldKey({ key, repeat }) {
    const [count, typed] = [this.#matches.length, this.#filter.value];
    if (key === "Enter" && !typed && !repeat) this.#actions.confirm();
    else if (key === "Backspace" && typed.length <= 1) {
      this.#actions.leave();
      this.clear();
    } else if (key === "Enter" && count) this.#choose(this.#matches[this.#active]);
    else if (key === "ArrowDown" && count) this.#activate((this.#active + 1) % count);
    else if (key === "ArrowUp" && count) this.#activate((this.#active + count - 1) % count);
    else return key === "Enter";
    return true;
  }
  #choose(position) {
    const { collect } = this.#options;
    if (collect) {
      const on = new Set(this.#chosen);
      if (!on.delete(position)) on.add(position);
      this.#actions.change(on.size ? collect([...on]) : null);
    } else if (this.#actions.answer(position)) this.#flash(this.#buttons[position]);
  }
  /** Light a button for a moment, to show which class a key chose. */
  #flash(element) {
    element.classList.add("dswc-chosen");
    setTimeout(() => element.classList.remove("dswc-chosen"), 180);
  }
  #typeNumber(key) {
    const position = this.#number.press(key);
    if (position === -1) this.#actions.remark(`There is no such ${this.#noun}`);
    else if (position !== null) this.#choose(position);
  }
  #showNumber() {
    const { hint, position } = this.#number;
    setText(this.#hint, hint);
    this.#hint.hidden = !hint;
    if (hint) this.#highlight(position);
  }
  /** @param {number | undefined} position */
  #highlight(position) {
    for (const [i, element] of this.#buttons.entries()) {
      element.classList.toggle("dswc-active", i === position);
    }
  }
  #narrow() {
    const query = plain(this.#filter.value);
    const ranks = this.#classes.map(({ name, description }) => rank(query, name, description));
    this.#matches = query ? [...ranks.keys()].filter((i) => ranks[i] >= 0).sort((a, b) => ranks[a] - ranks[b]) : [];
    this.#list.style.minHeight = query ? `${this.#list.offsetHeight}px` : "";
    this.#list.classList.toggle("dswc-narrowed", Boolean(query));
    const shown = query ? this.#matches.map((i) => this.#buttons[i]) : this.#buttons;
    this.#list.replaceChildren(...shown);
    this.#found.textContent = query ? `No ${this.#noun} matches` : "";
    this.#activate(0);
  }
  /** @param {number} index */
  #activate(index) {
    this.#active = index;
    const position = this.#matches[index];
    this.#highlight(position);
    if (position === void 0) return;
    const { name, description } = this.#classes[position];
    this.#found.textContent = description ? `${name}: ${description}` : name;
    reveal(this.#list, this.#buttons[position]);
  }
};
function plain(text2) {
  return text2.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}
function rank(query, name, description) {
  const text2 = plain(name);
  const words = query.split(/\s+/);
  return [
    text2 === query,
    text2.startsWith(query),
    text2.split(/[^\p{L}\p{N}]+/u).some((word) => word.startsWith(query)),
    words.every((word) => text2.includes(word)),
    words.every((word) => `${text2} ${plain(description)}`.includes(word))
  ].indexOf(true);
}

// js/kinds/classes.js
var classes = {
  picker: (actions) => new ClassButtons(actions),
  mapClasses: (position, renumber) => renumber(position),
  describe: (position, question) => `“${question.classes[position].name}”`
};

// js/kinds/pair.js
var ARROWS = ["ArrowLeft", "ArrowRight"];
var SIDES = ["Left", "Right"];
var LONG = 240;
var PairPicker = class extends ClassButtons {
  /** @type {string[]} */
  #columns = [];
  #pair = h("div");
  /** @param {Actions} actions */
  constructor(actions) {
    super(actions);
    this.element.classList.add("dswc-pair-choices");
  }
  /**
   * @param {Question} question
   * @param {boolean} named
   */
  setQuestion(question, named) {
    super.setQuestion(question, named);
    this.#columns = [question.settings.left, question.settings.right].map(String);
    this.keymap = new Keymap(question, ARROWS);
    for (const [side, arrow] of ARROWS.entries()) {
      const button2 = this.#buttons[side];
      button2.append(keycap(keyLabel(arrow)));
      button2.ariaKeyShortcuts = [button2.ariaKeyShortcuts, arrow].filter(Boolean).join(" ");
    }
  }
  onKey(event) {
    const side = ARROWS.indexOf(event.key);
    if (side >= 0) return () => this.#buttons[side].click();
    if (event.key === " " && this.#players.length > 1) return () => this.#playNext();
    return super.onKey(event);
  }
  /**
   * @param {Part} part
   * @param {Item} item
   * @param {HTMLElement} content
   */
  place(part, item, content) {
    const side = this.#columns.indexOf(part.name ?? "");
    if (side < 0) return void 0;
    if (!content.contains(this.#pair)) {
      const made = content.appendChild(this.#newPair(item));
      queueMicrotask(() => liftSharedTurns(made));
    }
    return (
      /** @type {HTMLElement} */
      this.#pair.children[side]
    );
  }
  get #buttons() {
    return [...this.element.querySelectorAll("button")];
  }
  /** @returns {HTMLMediaElement[]} */
  get #players() {
    return [
      .../** @type {NodeListOf<HTMLMediaElement>} */
      this.#pair.querySelectorAll("audio, video")
    ];
  }
  #newPair({ parts }) {
    const sides = SIDES.map(
      (name) => h(
        "div",
        { class: "dswc-side", role: "group", "aria-label": name },
        h("div", { class: "dswc-side-name", "aria-hidden": "true" }, name)
      )
    );
    const long = parts.some(
      (part) => this.#columns.includes(part.name ?? "") && ("text" in part ? part.text : "html" in part ? part.html : "").length > LONG
    );
    this.#pair = h("div", { class: long ? "dswc-pair dswc-long-pair" : "dswc-pair" }, ...sides);
    const playAlone = ({ target }) => {
      for (const player of this.#players) if (player !== target) player.pause();
    };
    this.#pair.addEventListener("play", playAlone, { capture: true });
    return this.#pair;
  }
  /** Play the left side, then the right, then neither. */
  #playNext() {
    const players = this.#players;
    const playing = players.findIndex(({ paused }) => !paused);
    const next = playing < 0 && players[0].ended && !players[1].currentTime ? 1 : playing + 1;
    players[playing]?.pause();
    players[next]?.play().catch(() => {
    });
  }
};
function liftSharedTurns(pair2) {
  const [left, right] = [...pair2.children].map((side) => [
    ...side.querySelectorAll(".dswc-prose > .dswc-chat > .dswc-turn")
  ]);
  const shared = h("div", { class: "dswc-chat" });
  for (const [at, turn] of left.slice(0, -1).entries()) {
    if (at >= right.length - 1 || !turn.isEqualNode(right[at])) break;
    shared.append(turn);
    right[at].remove();
  }
  if (shared.children.length) pair2.before(h("div", { class: "dswc-prose dswc-shared" }, shared));
}
var pair = {
  ...classes,
  picker: (actions) => new PairPicker(actions),
  help: [
    [["←", "→"], "The left, or the right, is better"],
    [["Space"], "Of two sounds or films, play one and then the other"]
  ]
};

// js/kinds/plain.js
var plain2 = {
  picker: (actions) => new ClassButtons(actions, { collect: (positions) => positions }),
  mapClasses: (positions, renumber) => [...new Set(positions.map(renumber))],
  // A saved label may have another shape than the lists that this picker makes.
  describe: (positions, { classes: classes2 }) => [positions].flat().map((position) => `“${classes2[position]?.name}”`).join(", ") || "(none)",
  blank: [],
  help: [[["Enter"], "Confirm what is picked, in that order"]]
};

// js/kinds/scale.js
var scale = {
  ...classes,
  picker: (actions) => new ClassButtons(actions, { inRow: true })
};

// js/kinds/spans/text.js
var LETTER = /^[\p{L}\p{N}_]/u;
var UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
var GOLDEN_ANGLE = 137.5;
function hueOf(position) {
  return (85 + position * GOLDEN_ANGLE) % 360;
}
function textPart({ parts, marked }, { name }) {
  const cell = marked?.[name];
  const part = cell && parts.findLast((each) => (each.name ?? null) === cell.column);
  return part?.kind === "text" ? part : void 0;
}
var SpanText = class {
  /** @type {number[]} Where each code point starts, and then the end. */
  #units = [0];
  /** @type {{letters: Stretch[], words: Stretch[]} | null} */
  #pieces = null;
  /** @param {string} text */
  constructor(text2) {
    this.text = text2;
    let at = 0;
    for (const point of text2) {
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
  stretchOf([start, end]) {
    const { length } = this.text;
    return { start: this.#units[start] ?? length, end: this.#units[end] ?? length };
  }
  /**
   * @param {Stretch} stretch
   * @param {number} position  of the class
   * @returns {Span}
   */
  spanOf({ start, end }, position) {
    const point = (unit) => firstWhere(this.#units, (at) => at >= unit);
    return [point(start), point(end), position];
  }
  #split() {
    if (this.#pieces) return this.#pieces;
    const [letters, words] = [[], []];
    let inWord = false;
    for (const { segment, index: start } of new Intl.Segmenter().segment(this.text)) {
      const [end, joins] = [
        start + segment.length,
        LETTER.test(segment) && !UNSPACED.test(segment)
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
};
function pieceAfter(pieces, at) {
  return pieces[firstWhere(pieces, ({ end }) => end > at)];
}
function pieceBefore(pieces, at) {
  return pieces[firstWhere(pieces, ({ start }) => start >= at) - 1];
}
function joined(one, other) {
  return { start: Math.min(one.start, other.start), end: Math.max(one.end, other.end) };
}
function withSpan(spans2, added) {
  const apart = spans2.filter(([start, end]) => end <= added[0] || start >= added[1]);
  return [...apart, added].sort((a, b) => a[0] - b[0]);
}
function firstWhere(list, holds) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = low + high >> 1;
    if (holds(list[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

// js/kinds/spans/opinions.js
var LANES = 4;
var LONGEST_QUOTE = 48;
var NAMED = 4;
function differencesOf(opinions) {
  const runs = [];
  for (const [start, end] of opinions.flatMap(({ spans: spans2 }) => spans2).sort((a, b) => a[0] - b[0])) {
    const last = runs.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else runs.push({ start, end });
  }
  const all = runs.map((run) => {
    const versions = /* @__PURE__ */ new Map();
    for (const { worker, spans: spans2 } of opinions) {
      const own = spans2.filter((span) => overlaps(span, run));
      const version = versions.get(String(own)) ?? { spans: own, workers: [] };
      if (worker) version.workers.push(worker);
      versions.set(String(own), version);
    }
    const ranked = [...versions.values()].sort((a, b) => b.workers.length - a.workers.length);
    return { ...run, versions: ranked };
  });
  return all.filter(({ versions }) => versions.length > 1);
}
var Opinions = class {
  element = h("div", { class: "dswc-opinions", role: "group", "aria-label": "Differences" });
  /** @type {Underline[]} */
  underlines = [];
  #place = h("span", { role: "status" });
  #at = 0;
  /** @type {Span[]} */
  #spans = [];
  #drawn = "";
  #differences;
  #text;
  #keys;
  #actions;
  /**
   * @param {Opinion[]} opinions
   * @param {SpanText} text
   * @param {boolean} lettersFind  whether letters are typed to find a class, and so are no keys
   * @param {{change(spans: Span[]): void, goTo(stretch: Stretch): void}} actions
   */
  constructor(opinions, text2, lettersFind, actions) {
    this.#differences = differencesOf(opinions);
    this.#text = text2;
    this.#keys = lettersFind ? { next: "=", version: "-" } : { next: "d", version: "v" };
    this.#actions = actions;
    for (const { versions } of this.#differences) {
      for (const [at, { spans: spans2 }] of versions.filter(({ spans: spans3 }) => spans3.length).entries()) {
        const line = (span) => ({ hue: hueOf(span[2]), lane: at % LANES });
        this.underlines.push(...spans2.map((span) => ({ ...text2.stretchOf(span), ...line(span) })));
      }
    }
  }
  /** Where the difference that is shown lies. */
  get stretch() {
    const difference = this.#differences[this.#at];
    return difference ? this.#text.stretchOf([difference.start, difference.end, 0]) : null;
  }
  /** Return what a key does here, if anything. */
  onKey({ key, shiftKey }) {
    if (!this.#differences.length) return void 0;
    const backward = shiftKey && key !== key.toLowerCase();
    if (key.toLowerCase() === this.#keys.next) return () => this.#move(backward ? -1 : 1);
    if (key.toLowerCase() !== this.#keys.version) return void 0;
    const { versions } = this.#differences[this.#at];
    return () => this.#take(versions[(this.#taken + 1) % versions.length]);
  }
  /**
   * @param {Span[]} spans  those that are marked now
   * @param {Class[]} classes
   */
  draw(spans2, classes2) {
    this.#spans = spans2;
    const count = this.#differences.length;
    this.element.hidden = !count;
    const drawn = count ? JSON.stringify([this.#at, this.#taken, classes2]) : "";
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const versions = this.#differences[this.#at].versions.map((version, at, { length }) => {
      const next2 = at === (this.#taken + 1) % length;
      const element = button(
        "dswc-version",
        () => this.#take(version),
        next2 && keycap(keyLabel(this.#keys.version)),
        h("bdi", {}, this.#quote(version, classes2)),
        h("bdi", { class: "dswc-muted" }, namesOf(version.workers))
      );
      element.ariaPressed = String(at === this.#taken);
      element.title = version.workers.join(", ");
      if (version.spans[0]) {
        element.style.setProperty("--dsw-hue", String(hueOf(version.spans[0][2])));
      }
      return element;
    });
    setText(this.#place, `Difference ${this.#at + 1} of ${count}`);
    const key = keycap(keyLabel(this.#keys.next));
    const next = count > 1 && button("dswc-tool", () => this.#move(1), key, "Next");
    this.element.replaceChildren(h("div", {}, this.#place, next), ...versions);
  }
  /** The version that is marked at this difference, or -1 for another. */
  get #taken() {
    const difference = this.#differences[this.#at];
    const own = String(this.#spans.filter((span) => overlaps(span, difference)));
    return difference.versions.findIndex(({ spans: spans2 }) => String(spans2) === own);
  }
  #move(step) {
    const count = this.#differences.length;
    this.#at = (this.#at + step + count) % count;
    if (this.stretch) this.#actions.goTo(this.stretch);
  }
  #take({ spans: spans2 }) {
    const apart = this.#spans.filter((span) => !overlaps(span, this.#differences[this.#at]));
    this.#actions.change([...apart, ...spans2].sort((a, b) => a[0] - b[0]));
    this.#move(0);
  }
  /**
   * @param {Version} version
   * @param {Class[]} classes
   */
  #quote({ spans: spans2 }, classes2) {
    const quotes = spans2.map((span) => {
      const { start, end } = this.#text.stretchOf(span);
      const letters = [...this.#text.text.slice(start, end)];
      const middle = letters.length - LONGEST_QUOTE;
      if (middle > 1) letters.splice(LONGEST_QUOTE / 2, middle, "…");
      return `“⁨${letters.join("")}⁩” ${classes2[span[2]]?.name}`;
    });
    return quotes.join(", ") || "No span";
  }
};
function overlaps([start, end], run) {
  return start < run.end && end > run.start;
}
function namesOf(workers) {
  const more = workers.length - NAMED;
  return workers.slice(0, NAMED).join(", ") + (more > 0 ? ` +${more}` : "");
}

// js/kinds/spans/pointer.js
var DRAG_PX = { mouse: 4, other: 10 };
function followPointer(sheet, selection, { changed, mark }) {
  const { element, source } = sheet;
  let press = null;
  const snapped = (letter, { altKey, ctrlKey, metaKey }) => altKey || ctrlKey || metaKey ? letter : pieceAfter(source.words, letter.start) ?? letter;
  element.addEventListener("pointerdown", (event) => {
    const { clientX: x, clientY: y, target } = event;
    const span = target instanceof Element && target.closest(".dswc-span");
    const place = span ? [...element.querySelectorAll(".dswc-span")].indexOf(span) : -1;
    let letter = event.button === 0 && event.isPrimary ? sheet.letterAt(x, y) : void 0;
    if (letter && span) {
      const { start, end } = source.stretchOf(selection.spans[place]);
      if (letter.start >= end || letter.end <= start) {
        letter = source.letters.findLast((each) => each.start < end);
      }
    }
    press = letter ? { x, y, letter, onSpan: Boolean(span), dragging: false } : null;
    if (press) element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (!press) return;
    const { clientX: x, clientY: y, pointerType } = event;
    const least = pointerType === "mouse" ? DRAG_PX.mouse : DRAG_PX.other;
    press.dragging ||= Math.hypot(x - press.x, y - press.y) > least;
    const letter = press.dragging && sheet.letterAt(x, y);
    if (!letter) return;
    selection.set(snapped(press.letter, event), snapped(letter, event));
    changed();
    if (y < sheet.window.top || y > sheet.window.bottom) sheet.reveal(letter);
  });
  element.addEventListener("pointerup", (event) => {
    if (!press) return;
    const [{ letter, onSpan, dragging }, { stretch, span }] = [press, selection];
    press = null;
    const inside = stretch && stretch.start <= letter.start && letter.end <= stretch.end;
    const extending = event.shiftKey || event.pointerType !== "mouse" && !span && !onSpan;
    if (dragging || inside && !span) mark();
    else if (inside) selection.clear();
    else if (stretch && extending) selection.extendTo(snapped(letter, event));
    else selection.pick(onSpan ? letter : snapped(letter, event));
    changed();
  });
  element.addEventListener("pointercancel", () => {
    if (press?.dragging) selection.clear();
    press = null;
    changed();
  });
}

// js/kinds/spans/selection.js
var SpanSelection = class {
  /** @type {Span[]} */
  spans = [];
  /** @type {Stretch | null} Where it began. */
  #anchor = null;
  /** @type {Stretch | null} Where it has got to. That is kept when nothing is selected. */
  #head = null;
  #sheet;
  /** @param {SpanSheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
  }
  get stretch() {
    return this.#anchor && this.#head && joined(this.#anchor, this.#head);
  }
  /** The span that is selected, all of it and no more. */
  get span() {
    const { stretch } = this;
    const span = stretch && this.#spanAt(stretch);
    const own = span && this.#sheet.source.stretchOf(span);
    return own && own.start === stretch.start && own.end === stretch.end ? span : void 0;
  }
  /** Select nothing. The next arrow goes on from the end of what was selected. */
  clear() {
    this.#head = this.stretch ?? this.#head;
    this.#anchor = null;
  }
  /**
   * @param {Stretch} from
   * @param {Stretch} [to]
   */
  set(from, to = from) {
    [this.#anchor, this.#head] = [from, to];
  }
  /** Select a piece or, if it lies in a span, that span. */
  pick(piece) {
    const span = this.#spanAt(piece);
    this.set(span ? this.#sheet.source.stretchOf(span) : piece);
  }
  extendTo(piece) {
    this.set(this.#anchor ?? piece, piece);
  }
  /** Return what a key does to the selection, if anything. */
  moveOf({ key, shiftKey }) {
    const { words } = this.#sheet.source;
    const go = (find) => () => {
      if (shiftKey) this.#holdStart();
      const piece = find();
      if (piece && shiftKey) this.extendTo(piece);
      else if (piece) this.pick(piece);
      if (this.#head) this.#sheet.reveal(piece ?? this.#head);
    };
    if (key === "ArrowRight" || key === "ArrowLeft") return go(() => this.#beside(key, shiftKey));
    if (key === "Home" || key === "End") return go(() => words.at(key === "Home" ? 0 : -1));
    if (!this.stretch) return void 0;
    if (key === "ArrowDown" || key === "ArrowUp")
      return go(() => this.#onNextLine(key === "ArrowDown"));
    const nudge = ["<", ">", ",", "."].indexOf(key);
    return nudge < 0 ? void 0 : () => this.#nudge(nudge < 2 ? "start" : "end", nudge % 2 === 1);
  }
  /** A selected span grows and shrinks at its end, a word at a time. */
  #holdStart() {
    const [{ span, stretch }, { words }] = [this, this.#sheet.source];
    if (!span || !stretch || this.#anchor !== this.#head) return;
    const [first, last] = [pieceAfter(words, stretch.start), pieceBefore(words, stretch.end)];
    if (first && last) this.set({ ...first, start: stretch.start }, last);
  }
  /**
   * @param {string} key
   * @param {boolean} extending
   */
  #beside(key, extending) {
    const [sheet, { words }] = [this.#sheet, this.#sheet.source];
    const from = extending ? this.#head : this.stretch ?? this.#head;
    const [view, box] = [sheet.window, from && sheet.boxOf(from)];
    if (!from || !box || !this.stretch && (box.bottom < view.top || box.top > view.bottom)) {
      return words.find((word) => sheet.boxOf(word).top >= view.top);
    }
    const forward = key === "ArrowRight" !== sheet.runsLeftward(from.start);
    return forward ? pieceAfter(words, from.end) : pieceBefore(words, from.start);
  }
  #onNextLine(down) {
    const [sheet, { words }, head] = [this.#sheet, this.#sheet.source, this.#head];
    if (!head) return void 0;
    const edge = down ? pieceBefore(words, head.end) : pieceAfter(words, head.start);
    const { left, right, top } = sheet.boxOf(edge ?? head);
    const apart = (word2) => Math.abs(sheet.boxOf(word2).top - top) > sheet.lineHeight / 2;
    const word = down ? words.find((each) => each.start >= head.end && apart(each)) : words.findLast((each) => each.end <= head.start && apart(each));
    const box = word && sheet.boxOf(word);
    const letter = box && sheet.letterAt((left + right) / 2, (box.top + box.bottom) / 2);
    return letter ? pieceAfter(words, letter.start) : void 0;
  }
  /**
   * Move one end by a letter.
   * @param {"start" | "end"} side
   * @param {boolean} later
   */
  #nudge(side, later) {
    const [{ stretch }, { letters }] = [this, this.#sheet.source];
    if (!stretch) return;
    const ends = {
      start: pieceAfter(letters, stretch.start),
      end: pieceBefore(letters, stretch.end)
    };
    const moved = ends[side];
    ends[side] = moved && (later ? pieceAfter(letters, moved.end) : pieceBefore(letters, moved.start));
    if (ends.start && ends.end && ends.start.start <= ends.end.start)
      this.set(ends.start, ends.end);
  }
  #spanAt(piece) {
    const [start, end] = this.#sheet.source.spanOf(piece, 0);
    return this.spans.find((span) => span[0] < end && start < span[1]);
  }
};

// js/kinds/spans/sheet.js
var LONG_TEXT = 400;
var SpanSheet = class {
  element = h("div", { class: "dswc-text dswc-sheet", dir: "auto", "aria-live": "off" });
  /** @type {{node: Text, start: number}[]} */
  #runs = [];
  #drawn = "";
  /** @type {Underline[]} Other people's spans. */
  underlines = [];
  /** @type {Stretch | null} The part of those that is being decided. */
  atIssue = null;
  /** @param {string} text */
  constructor(text2) {
    this.source = new SpanText(text2);
    this.element.classList.toggle("dswc-long", text2.length > LONG_TEXT);
  }
  /**
   * @param {Span[]} spans
   * @param {Class[]} classes
   * @param {Stretch | null} selection
   */
  draw(spans2, classes2, selection) {
    const names = spans2.map((span) => classes2[span[2]]?.name);
    const drawn = JSON.stringify([spans2, names, selection, this.atIssue]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#runs = [];
    const content = document.createDocumentFragment();
    let at = 0;
    for (const span of spans2) {
      const { start, end } = this.source.stretchOf(span);
      const mark = h("mark", { class: "dswc-span", "data-class": classes2[span[2]]?.name ?? "" });
      mark.style.setProperty("--dsw-hue", String(hueOf(span[2])));
      this.#write(content, at, start, selection);
      this.#write(content.appendChild(mark), start, end, selection);
      at = end;
    }
    this.#write(content, at, this.source.text.length, selection);
    this.element.replaceChildren(content);
  }
  /** Return the box of a stretch's first character. */
  boxOf({ start, end }) {
    const run = this.#runs[firstWhere(this.#runs, (each) => each.start > start) - 1];
    const range = new Range();
    range.setStart(run.node, start - run.start);
    range.setEnd(run.node, Math.min(end - run.start, run.node.length));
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
    const middleOf = (letter) => {
      const { top, bottom } = this.boxOf(letter);
      return (top + bottom) / 2;
    };
    const below = firstWhere(letters, (letter) => middleOf(letter) >= y);
    const [line] = [letters[below - 1], letters[below]].filter(Boolean).map(middleOf).sort((a, b) => Math.abs(a - y) - Math.abs(b - y));
    const first = firstWhere(letters, (letter) => middleOf(letter) > line - this.lineHeight / 2);
    const last = firstWhere(letters, (letter) => middleOf(letter) > line + this.lineHeight / 2);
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
  reveal(stretch) {
    const [inner, outer, room] = [this.boxOf(stretch), this.window, this.lineHeight];
    const [above, below] = [inner.top - room - outer.top, inner.bottom + room - outer.bottom];
    this.#scroller.scrollTop += Math.min(above, Math.max(0, below));
  }
  /** Whether the paragraph at a place runs from right to left, as its first letter decides. */
  runsLeftward(at) {
    const { text: text2 } = this.source;
    const probe = h(
      "span",
      { dir: "auto" },
      text2.slice(text2.lastIndexOf("\n", at) + 1).split("\n", 1)[0]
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
    const cuts = [.../* @__PURE__ */ new Set([start, end, ...ends.filter((at) => start < at && at < end)])];
    for (const [place, to] of cuts.sort((a, b) => a - b).slice(1).entries()) {
      const from = cuts[place];
      const covers = (each) => each !== null && each.start <= from && from < each.end;
      const node = new Text(this.source.text.slice(from, to));
      this.#runs.push({ node, start: from });
      const piece = covers(selection) ? h("span", { class: "dswc-selected" }, node) : node;
      const under = lines.filter(covers);
      parent.appendChild(under.length ? underlined(piece, under, covers(this.atIssue)) : piece);
    }
  }
};
function underlined(piece, lines, atIssue) {
  const element = h("span", { class: `dswc-underlined${atIssue ? " dswc-at-issue" : ""}` }, piece);
  const colours = lines.map(({ hue }) => `linear-gradient(oklch(0.66 0.16 ${hue}) 0 0)`);
  element.style.backgroundImage = colours.join();
  element.style.backgroundPosition = lines.map(({ lane }) => `left 0 bottom ${12 - 4 * lane}px`).join();
  return element;
}

// js/kinds/spans/picker.js
var ARROWS2 = ["ArrowLeft", "ArrowRight"];
var NO_TEXT = "There is no text here to mark spans in";
function spansInWords({ length }) {
  return length === 1 ? "1 span" : `${length || "no"} spans`;
}
var SpanPicker = class {
  repeats = [...ARROWS2, "ArrowUp", "ArrowDown", "<", ">", ",", "."];
  #said = h("bdi", { class: "dswc-said", role: "status" });
  #hints = h(
    "span",
    { class: "dswc-span-hints" },
    h(
      "span",
      { class: "dswc-by-key" },
      "Pick a class, then drag or double-click. Or select with ← → and Shift."
    ),
    h("span", { class: "dswc-by-touch" }, "Tap the first and the last word, then a class.")
  );
  #remove = button("dswc-tool", () => this.#removeSelected(), keycap("Del"), "Remove");
  #confirmText = h("span");
  /** @type {Question | null} */
  #question = null;
  #named = false;
  /** @type {{sheet: SpanSheet, selection: SpanSelection} | null} */
  #text = null;
  /** @type {Span[]} */
  #spans = [];
  /** @type {Opinions | null} */
  #opinions = null;
  #inHand = 0;
  #actions;
  #classes;
  #confirm;
  element;
  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    const confirm = () => this.#onEnter();
    const answer = (position) => this.#takeClass(Number(position));
    this.#classes = new ClassButtons(
      { ...actions, answer, confirm },
      {
        reserved: ARROWS2,
        decorate: ({ style }, position) => style.setProperty("--dsw-hue", String(hueOf(position)))
      }
    );
    this.#confirm = button("dswc-confirm", confirm, keycap("Enter"), this.#confirmText);
    this.#confirm.ariaKeyShortcuts = "Enter";
    const bar = h(
      "div",
      { class: "dswc-span-bar" },
      this.#hints,
      this.#said,
      this.#remove,
      this.#confirm
    );
    this.element = h("div", { class: "dswc-spans" }, this.#classes.element, bar);
  }
  get keymap() {
    return this.#classes.keymap;
  }
  get typing() {
    return this.#classes.typing || Boolean(this.#text?.selection.stretch);
  }
  /**
   * @param {Question} question
   * @param {boolean} named
   */
  setQuestion(question, named) {
    const held = this.#question?.classes[this.#inHand].name;
    this.#inHand = Math.max(
      0,
      question.classes.findIndex(({ name }) => name === held)
    );
    [this.#question, this.#named] = [question, named];
    this.#classes.setQuestion(question, named);
  }
  /**
   * @param {Part} part
   * @param {Item} item
   * @param {HTMLElement} content
   */
  place(part, item, content) {
    if (part === item.parts[0]) {
      this.#opinions?.element.remove();
      [this.#text, this.#opinions] = [null, null];
    }
    const own = this.#question && textPart(item, this.#question);
    if (part !== own) return void 0;
    const sheet = new SpanSheet(own.text);
    const selection = new SpanSelection(sheet);
    this.#text = { sheet, selection };
    this.#showOpinions(item, sheet);
    const changed = () => {
      if (selection.stretch) this.#actions.enter();
      this.#draw();
    };
    followPointer(sheet, selection, { changed, mark: () => this.#mark() });
    const names = [item.parts.length > 1 && part.name, this.#named && this.#question?.name];
    const title = names.filter(Boolean).join(" · ");
    const heading = title && h("div", { class: "dswc-column" }, title);
    content.append(h("div", { class: "dswc-field" }, heading, sheet.element));
    return null;
  }
  show(value) {
    this.#spans = /** @type {Span[]} */
    value ?? [];
    this.#confirm.ariaCurrent = value && !this.#spans.length ? "true" : null;
    this.#draw();
  }
  onKey(event) {
    const [{ key }, selection] = [event, this.#text?.selection];
    const own = this.#classes.onKey(event) ?? this.#opinions?.onKey(event);
    if (own) return own;
    if (key === "Enter" && !event.shiftKey) return () => this.#onEnter();
    if (key === " " && selection?.stretch) return () => this.#mark();
    if (key === "Delete" || key === "Backspace" && selection?.span) {
      return () => this.#removeSelected();
    }
    const move = selection?.moveOf(event);
    if (!move) return void 0;
    return () => {
      move();
      this.#draw();
    };
  }
  onFieldKey(event) {
    return this.#classes.onFieldKey(event);
  }
  find() {
    this.#classes.find();
  }
  clear() {
    this.#classes.clear();
    this.#text?.selection.clear();
    this.#draw();
  }
  /**
   * Draw the answers that the item comes with, as in review.
   * @param {Item} item
   * @param {SpanSheet} sheet
   */
  #showOpinions({ answers = [], given }, sheet) {
    const name = this.#question?.name;
    const own = answers.filter(({ question, value }) => value && (question ?? name) === name);
    if (!own.length) return;
    const start = this.#named ? [] : [{ worker: "", value: given?.[0] }];
    const opinions = [...own, ...start].flatMap(
      ({ worker, value }) => value ? { worker, spans: (
        /** @type {Span[]} */
        value
      ) } : []
    );
    this.#opinions = new Opinions(opinions, sheet.source, this.keymap.filters, {
      change: (spans2) => this.#change(spans2),
      goTo: (stretch) => {
        this.#draw();
        sheet.reveal(stretch);
      }
    });
    sheet.underlines = this.#opinions.underlines;
    this.element.prepend(this.#opinions.element);
  }
  #takeClass(position) {
    this.#inHand = position;
    this.#actions.enter();
    this.#actions.leave();
    this.#classes.clear();
    this.#mark();
    this.#draw();
    return false;
  }
  /** Selected words would be lost if Enter saved the item, so it marks them first. */
  #onEnter() {
    if (!this.#text) this.#actions.remark(NO_TEXT);
    else if (this.#text.selection.stretch && !this.#text.selection.span) this.#mark();
    else this.#actions.confirm();
  }
  #mark() {
    const stretch = this.#text?.selection.stretch;
    const span = stretch && this.#text?.sheet.source.spanOf(stretch, this.#inHand);
    if (span) this.#change(withSpan(this.#spans, span));
  }
  #removeSelected() {
    const span = this.#text?.selection.span;
    if (span) this.#change(this.#spans.filter((each) => each !== span));
    else this.#actions.remark("Select a span first");
  }
  #change(spans2) {
    if (this.#actions.change(spans2.length ? spans2 : null)) this.clear();
  }
  #draw() {
    const [classes2, { sheet, selection } = {}] = [
      this.#question?.classes ?? [],
      this.#text ?? void 0
    ];
    if (selection) selection.spans = this.#spans;
    const [stretch = null, span] = [selection?.stretch, selection?.span];
    this.#opinions?.draw(this.#spans, classes2);
    if (sheet) sheet.atIssue = this.#opinions?.stretch ?? null;
    sheet?.draw(this.#spans, classes2, stretch);
    this.#classes.show(this.#inHand);
    const words = stretch && `“${sheet?.source.text.slice(stretch.start, stretch.end)}”`;
    setText(this.#said, [words, span && classes2[span[2]]?.name].filter(Boolean).join(" · "));
    this.#hints.hidden = stretch !== null;
    this.#remove.hidden = !span;
    const saving = this.#spans.length ? `Confirm ${spansInWords(this.#spans)}` : "No spans";
    setText(this.#confirmText, stretch && !span ? `Mark as ${classes2[this.#inHand].name}` : saving);
  }
};

// js/kinds/spans.js
var spans = {
  picker: (actions) => new SpanPicker(actions),
  mapClasses: (value, renumber) => value.map(([start, end, at]) => [start, end, renumber(at)]),
  describe: spansInWords,
  blank: [],
  laborious: true,
  help: [
    [["←", "→"], "Select a word or a span; with Shift, more words"],
    [["↑", "↓"], "Move the selection by a line"],
    [["<", ">"], "Move its start by a character"],
    [[",", "."], "Move its end by a character"],
    [["Alt"], "Hold it to drag over parts of words"],
    [["Space"], "Mark the selection with the class in hand"],
    [["Del"], "Remove the selected span"],
    [["D", "V"], "In review, go to the next difference, or take its next version"],
    [["Enter"], "Confirm the spans, or that there are none"]
  ]
};

// js/kinds/tags.js
var sorted = (positions) => [...new Set(positions)].sort((a, b) => a - b);
var tags = {
  picker: (actions) => new ClassButtons(actions, { collect: sorted }),
  mapClasses: (positions, renumber) => sorted(positions.map(renumber)),
  describe: (positions, { classes: classes2 }) => positions.map((position) => `“${classes2[position].name}”`).join(", ") || "(no tags)",
  blank: [],
  help: [[["Enter"], "Confirm the tags that are on, or none"]]
};

// js/kinds/registry.js
var KINDS = new Map(Object.entries({ classes, pair, scale, spans, tags }));
function kindOf(question) {
  return KINDS.get(question.kind) ?? (question.oneClass ? classes : plain2);
}

// js/card/form.js
var MOST_STEPS = 100;
var Form = class _Form {
  /** @type {(Value | null)[]} For each question, what is chosen. */
  choices;
  /** The question that keys answer. */
  at;
  /** Whether the last question has just been answered, and no other is open. */
  finished = false;
  #questions;
  #given;
  #marked;
  /** @type {Step[]} */
  #steps;
  /**
   * @param {Question[]} questions
   * @param {Item["given"]} given  what is saved already
   * @param {string | null} draft  of an earlier form on this item
   * @param {Item["marked"]} [marked]
   */
  constructor(questions, given, draft, marked) {
    const { steps = [], at } = JSON.parse(draft ?? "{}");
    this.#questions = questions;
    this.#given = given;
    this.#marked = marked;
    this.#steps = steps;
    let lost = -1;
    this.choices = questions.map((question, index) => {
      const step = this.#steps.findLast((each) => each.question === question.name);
      if (!step) return given?.[index] ?? null;
      const edited = marked && step.text !== marked[question.name]?.signature;
      const value = edited ? null : followed(step, question);
      if (value === null && step.value !== null && lost < 0) lost = index;
      return value;
    });
    const places = [lost, questions.findIndex(({ name }) => name === at), this.#firstOpen, 0];
    this.at = /** @type {number} */
    places.find((place) => place >= 0);
  }
  /** Whether the worker has chosen anything here. */
  get touched() {
    return this.#steps.length > 0;
  }
  /** Whether every question has an answer. */
  get complete() {
    return this.#firstOpen < 0;
  }
  /** Whether an undo should give the answers back, to be mended. */
  get laborious() {
    return this.#questions.some((question) => kindOf(question).laborious);
  }
  get draft() {
    return JSON.stringify({ steps: this.#steps, at: this.#questions[this.at].name });
  }
  /** The choices in words. */
  get summary() {
    const said = this.#questions.flatMap((question, index) => {
      const [value, title] = [this.choices[index], this.#questions.length > 1 && question.name];
      const words = value !== null && kindOf(question).describe(value, question);
      return words ? [title, words].filter(Boolean).join(" ") : [];
    });
    return said.join(" · ");
  }
  /**
   * Answer a question, and go on.
   * @param {number} index
   * @param {Value} value
   * @returns {Form}
   */
  answer(index, value) {
    const answered = this.change(index, value);
    if (index < this.#questions.length - 1) return answered.goTo(index + 1);
    answered.finished = answered.complete;
    return answered.finished ? answered : answered.goTo(answered.#firstOpen);
  }
  /**
   * Change what is chosen in a question, and stay there.
   * @param {number} index
   * @param {Value | null} value
   */
  change(index, value) {
    const question = this.#questions[index];
    const step = { ...stepOf(question, value), text: this.#marked?.[question.name]?.signature };
    const own = this.#steps.filter((each) => each.question === question.name);
    const kept = this.#steps.filter((each) => own.length < MOST_STEPS || each !== own[0]);
    return this.#with([...kept, step], index);
  }
  /** Answer a question with what it shows. Returns null where that is no answer. */
  confirm(index) {
    const [chosen, { blank }] = [this.choices[index], kindOf(this.#questions[index])];
    if (blank !== void 0) return this.answer(index, chosen ?? blank);
    return chosen !== null && this.#questions.length > 1 ? this.answer(index, chosen) : null;
  }
  /** Answer every question with what it shows. */
  confirmAll() {
    return this.confirm(this.#questions.length - 1);
  }
  /** Give the keys to another question. */
  goTo(index) {
    return this.#with(this.#steps, Math.max(0, Math.min(index, this.#questions.length - 1)));
  }
  /** Take back the latest key or click. */
  back() {
    const index = this.#questions.findIndex(({ name }) => name === this.#steps.at(-1)?.question);
    return this.#with(this.#steps.slice(0, -1), Math.max(index, 0));
  }
  get #firstOpen() {
    return this.choices.indexOf(null);
  }
  /**
   * @param {Step[]} steps
   * @param {number} at
   */
  #with(steps, at) {
    const draft = JSON.stringify({ steps, at: this.#questions[at].name });
    return new _Form(this.#questions, this.#given, draft, this.#marked);
  }
};
function stepOf(question, value) {
  const names = {};
  const note = (position) => {
    names[position] = question.classes[position].name;
    return position;
  };
  if (value !== null) kindOf(question).mapClasses(value, note);
  return { question: question.name, value, names, of: question.classes.length };
}
function followed({ value, names, of }, question) {
  const now = (position) => follow(question, position, names[position], of);
  const lost = Object.keys(names).some((position) => now(Number(position)) < 0);
  return value === null || lost ? null : kindOf(question).mapClasses(value, now);
}
function positionOf({ classes: classes2 }, name) {
  const position = classes2.findIndex((each) => each.name === name);
  return position >= 0 ? position : classes2.findIndex((each) => each.formerly?.includes(name));
}
function follow(question, position, name, of) {
  if (question.classes[position]?.name === name) return position;
  const now = positionOf(question, name);
  return now === position || of !== question.classes.length ? now : -1;
}

// js/card/item-drafts.js
var ItemDrafts = class {
  notes = new Drafts("note");
  forms = new Drafts("form");
  /** @type {Setup["questions"]} */
  #questions = [];
  /** The items that have a draft in the browser's storage. */
  get stored() {
    return [.../* @__PURE__ */ new Set([...this.notes.stored(), ...this.forms.stored()])];
  }
  follow({ draftsName, questions }) {
    this.notes.owner = draftsName;
    this.forms.owner = draftsName;
    this.#questions = questions;
  }
  /** @param {Pick<Item, "key" | "given" | "marked"> | null} item */
  formOf(item) {
    return new Form(this.#questions, item?.given, item && this.forms.get(item.key), item?.marked);
  }
  /** Whether anything has been typed or chosen on an item. */
  begun(key) {
    return Boolean(this.notes.get(key)?.trim()) || this.formOf({ key }).touched;
  }
  /**
   * @param {number} key
   * @param {string | null} note
   * @param {string | null} form
   */
  set(key, note, form) {
    this.notes.set(key, note);
    this.forms.set(key, form);
  }
};

// js/card/link.js
var RETRY_MS = 1500;
var Link = class {
  /** @type {"up" | "down" | "gone"} "down" may come up again; "gone" is final. */
  status = "up";
  /** Why the store refused the oldest command, which is being retried. */
  failure = "";
  /** @type {Map<number, Pending<C>>} The commands without a reply, oldest first. */
  pending = /* @__PURE__ */ new Map();
  /** @type {Map<number, Pending<R>>} */
  #reads = /* @__PURE__ */ new Map();
  // A reload starts the numbers again, so the controller keeps pages apart by this name.
  #view = Math.random().toString(36).slice(2);
  #lastSeq = 0;
  #lastRead = 0;
  #host;
  #changed;
  /**
   * @param {Pick<Host, "send" | "outbox">} host
   * @param {() => void} changed  called when `status` changes
   */
  constructor(host, changed) {
    this.#host = host;
    this.#changed = changed;
  }
  /**
   * Have something done once, after every command before it. Returns the command's number.
   * @param {C} command
   * @param {Pending<C>["done"]} [done]
   */
  command(command, done = () => {
  }) {
    const seq = ++this.#lastSeq;
    const message = { ...command, view: this.#view, seq };
    this.pending.set(seq, { message, done, since: performance.now() });
    this.#host.outbox?.put(message);
    this.#send(message);
    return seq;
  }
  /**
   * Fetch something, without waiting in line.
   * @param {R} request
   * @returns {Promise<{result: any, buffers: DataView[]}>}
   */
  read(request) {
    return new Promise((resolve, reject) => {
      const message = { ...request, view: this.#view, read: ++this.#lastRead };
      this.#reads.set(message.read, {
        message,
        since: performance.now(),
        done: ({ error, result }, buffers) => error ? reject(new Error(error)) : resolve({ result, buffers })
      });
      this.#send(message);
    });
  }
  /**
   * @param {Message} reply
   * @param {DataView[]} buffers
   */
  receive(reply, buffers) {
    if (reply.view !== this.#view) return;
    const [table, number] = reply.read ? [this.#reads, reply.read] : [this.pending, reply.seq ?? 0];
    const waiting = table.get(number);
    if (!waiting) return;
    if (reply.retry) {
      if (table === this.pending) this.failure = reply.error ?? "";
      setTimeout(() => table.has(number) && this.#send(waiting.message), RETRY_MS);
      return;
    }
    table.delete(number);
    if (table === this.pending) {
      this.failure = "";
      this.#host.outbox?.drop(waiting.message);
      for (const [seq, older] of table) if (seq < number) this.#send(older.message);
    }
    waiting.done(reply, buffers);
  }
  /** @param {Link["status"]} status */
  setStatus(status) {
    if (this.status === "gone" || this.status === status) return;
    this.status = status;
    if (status === "up") {
      for (const { message } of [...this.pending.values(), ...this.#reads.values()]) {
        this.#send(message);
      }
    }
    this.#changed();
  }
  /** @param {Request} message */
  #send(message) {
    if (this.status !== "up") return;
    const since = "seq" in message ? this.pending.get(message.seq)?.since : void 0;
    const waited = since && Math.floor(performance.now() - since) / 1e3;
    try {
      this.#host.send({ ...message, oldest: this.pending.keys().next().value, waited });
    } catch {
      this.setStatus("gone");
    }
  }
};

// js/card/media.js
var BYTES_AHEAD = 4e6;
var MOST_AHEAD = 48;
var RENDERED_AHEAD = 8;
var AT_ONCE = 3;
var MediaCache = class {
  /** @type {Map<string, Download>} */
  #downloads = /* @__PURE__ */ new Map();
  #typicalBytes = BYTES_AHEAD;
  #loading = 0;
  /** @type {(Item | null)[]} */
  #wanted = [];
  #link;
  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
  }
  /**
   * Return what a part still needs from the kernel, or null if it is complete.
   * @param {Item} item
   * @param {Part} part
   */
  get(item, part) {
    if ("text" in part || "html" in part) return null;
    const name = nameOf2(item, part);
    const known = this.#downloads.get(name);
    if (known) return known;
    this.#loading += 1;
    const download = {
      promise: this.#load(item, part, () => Boolean(download.dropped)).then((loaded) => part.kind === "image" && "url" in loaded ? opened(loaded.url) : loaded).catch((error) => ({ problem: String(error.message) })).then((value) => {
        download.value = value;
        this.#loading -= 1;
        if (download.dropped) release(value);
        this.keep(this.#wanted);
        return value;
      })
    };
    this.#downloads.set(name, download);
    return download;
  }
  /**
   * Return the URL of a small copy of an item's first picture, if it has one that can be read.
   * @param {Item} item
   * @returns {Promise<string | null>}
   */
  async thumbnail({ key, parts }) {
    const part = parts.find(({ kind }) => kind === "image");
    if (part?.kind !== "image" || part.url)
      return part && "url" in part ? part.url ?? null : null;
    const column = part.name ?? null;
    const reply = this.#link.read({ op: "media", key, column, start: 0, thumbnail: true });
    return reply.then(({ result }) => result.url ?? null).catch(() => null);
  }
  /** Return whether an item's media has all arrived, or null if it has none. */
  arrived(item) {
    const wanted = item.parts.filter((part) => !("text" in part || "html" in part));
    return wanted.length ? wanted.every((p) => this.#downloads.get(nameOf2(item, p))?.value) : null;
  }
  /** @param {(Item | null)[]} items  in the order in which they will show */
  keep(items) {
    this.#wanted = items;
    const rendered = items[0]?.parts[0]?.kind === "rendered";
    const ahead = rendered ? RENDERED_AHEAD : BYTES_AHEAD / this.#typicalBytes;
    const near = items.slice(0, 1 + Math.min(MOST_AHEAD, Math.max(1, ahead)));
    const kept = /* @__PURE__ */ new Set();
    for (const [place, item] of near.entries()) {
      if (!item) continue;
      for (const part of item.parts) {
        kept.add(nameOf2(item, part));
        if (place < 2 || this.#loading < AT_ONCE) this.get(item, part);
      }
    }
    for (const [name, download] of this.#downloads) {
      if (kept.has(name)) continue;
      this.#downloads.delete(name);
      download.dropped = true;
      if (download.value) release(download.value);
    }
  }
  /**
   * @param {Item} item
   * @param {Part} part
   * @param {() => boolean} dropped
   * @returns {Promise<Loaded>}
   */
  async #load({ key }, part, dropped) {
    if (part.kind === "rendered") {
      const keep = [...this.#downloads.keys()].map((name) => Number.parseInt(name, 10));
      return (await this.#link.read({ op: "render", key, keep })).result;
    }
    if ("url" in part && part.url) return { url: part.url };
    const pieces = [];
    for (let start = 0; ; ) {
      const column = part.name ?? null;
      const { result, buffers } = await this.#link.read({ op: "media", key, column, start });
      if (result.url) return { url: result.url };
      pieces.push(
        /** @type {DataView<ArrayBuffer>} */
        buffers[0]
      );
      start += buffers[0].byteLength;
      this.#typicalBytes = Math.max(result.size, this.#typicalBytes / 8);
      if (start >= result.size || !buffers[0].byteLength || dropped()) {
        return { url: URL.createObjectURL(new Blob(pieces, { type: result.mime })) };
      }
    }
  }
};
function nameOf2(item, part) {
  return `${item.key} ${item.edition} ${part.name}`;
}
function opened(url) {
  return new Promise((resolve) => {
    const image = new Image();
    image.referrerPolicy = "no-referrer";
    image.onload = () => resolve({ url, image });
    image.onerror = () => resolve({ url });
    image.src = url;
  });
}
function release(loaded) {
  if ("url" in loaded) URL.revokeObjectURL(loaded.url);
}

// js/card/notices.js
var REACTION_MS = 400;
var READING_MS = 4e3;
var Notices = class {
  /** @type {{notice: string, text: string, item: Item} | null} To settle an item anew. */
  offer = null;
  /** How many changes the controller has turned down, while their notices show. */
  refused = 0;
  /** @type {Map<string, number>} Since when each has shown. */
  #since = /* @__PURE__ */ new Map();
  #surprisedAt = Number.NEGATIVE_INFINITY;
  get texts() {
    return [...this.#since.keys()];
  }
  /** Whether the card has only just changed unasked. */
  get surprised() {
    return Date.now() - this.#surprisedAt < REACTION_MS;
  }
  add(text2) {
    this.#since.set(text2, Date.now());
  }
  /**
   * Note a change that the worker did not make, so that the keys that it overtakes are ignored.
   * @param {string} [text]
   */
  surprise(text2) {
    if (text2) this.add(text2);
    this.#surprisedAt = Date.now();
  }
  delete(text2) {
    this.#since.delete(text2);
  }
  clear() {
    this.#since.clear();
  }
  dropRead() {
    for (const [text2, since] of this.#since) {
      if (Date.now() - since >= READING_MS) this.delete(text2);
    }
    if (!this.#since.size) this.refused = 0;
    if (this.offer && !this.#since.has(this.offer.notice)) this.offer = null;
  }
  withdrawOffer() {
    if (this.offer) this.delete(this.offer.notice);
    this.offer = null;
  }
};

// js/card/queue.js
var ItemQueue = class {
  /** @type {Item | null} */
  current = null;
  /** @type {Item[]} Put aside by going back, and shown again before the upcoming ones. */
  #setAside = [];
  /** @type {Item[]} */
  #upcoming = [];
  /** @type {Map<number, Item>} The items of the latest state, which the next one leaves out. */
  #known = /* @__PURE__ */ new Map();
  #mediaArrived;
  /** @param {(item: Item) => boolean | null} mediaArrived  null for an item without media */
  constructor(mediaArrived) {
    this.#mediaArrived = mediaArrived;
  }
  /** Whether the item on screen was picked from the list rather than served. */
  get revisiting() {
    return this.current?.status !== void 0;
  }
  /** The key of the served item that the worker is at, which the controller keeps first. */
  get showing() {
    return (this.revisiting ? this.#setAside[0] : this.current)?.key ?? null;
  }
  /** Every item, in the order in which they will show. */
  get items() {
    return [this.current, ...this.#setAside, ...this.#upcoming];
  }
  advance() {
    const late = this.#upcoming.length > 0 && this.#mediaArrived(this.#upcoming[0]) === false;
    const next = late ? this.#upcoming.findIndex((item) => this.#mediaArrived(item)) : 0;
    this.current = this.#setAside.shift() ?? this.#upcoming.splice(Math.max(next, 0), 1)[0] ?? null;
  }
  /** Show `item` now, and the served item that was on screen after it. */
  bringBack(item) {
    if (this.current && !this.revisiting) this.#setAside.unshift(this.current);
    this.#setAside = this.#setAside.filter(({ key }) => key !== item.key);
    this.#upcoming = this.#upcoming.filter(({ key }) => key !== item.key);
    this.current = item;
  }
  /** Forget where the worker was, as when another takes over. */
  clear() {
    this.current = null;
    this.#setAside = [];
  }
  /**
   * Take a new ranking. The item on screen stays.
   * @param {number[]} keys
   * @param {Item[]} items  those that are new or have changed
   * @param {number[]} answered  keys that the controller may still offer, since it has not yet
   *   seen their answers
   */
  update(keys, items, answered) {
    for (const item of items) this.#known.set(item.key, item);
    const ranked = keys.flatMap((key) => this.#known.get(key) ?? []);
    this.#known = new Map(ranked.map((item) => [item.key, item]));
    const taken = /* @__PURE__ */ new Set([...answered, this.current?.key, ...this.#setAside.map((i) => i.key)]);
    this.#upcoming = ranked.filter(({ key }) => !taken.has(key));
    this.#setAside = this.#setAside.map((item) => this.#known.get(item.key) ?? item);
    if (this.current && !this.revisiting) {
      this.current = this.#known.get(this.current.key) ?? this.current;
    }
  }
  /** Replace the items that the worker is at, which a new ranking may leave out. */
  revise(revised) {
    this.current &&= revised(this.current);
    this.#setAside = this.#setAside.map(revised);
  }
  /** Drop a served item that needs no answer any more. */
  drop(key) {
    this.#setAside = this.#setAside.filter((item) => item.key !== key);
    if (this.current?.key === key && !this.revisiting) this.current = null;
  }
};

// js/card/session.js
var LONGEST_NOTE = 1e4;
var CardSession = class {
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
  listeners = /* @__PURE__ */ new Set();
  #queue = new ItemQueue((item) => this.media.arrived(item));
  #drafts = new ItemDrafts();
  #history = new ActionHistory();
  #follower = new Follower(
    this,
    this.#queue,
    this.#drafts,
    this.#history,
    (command, done) => this.#command(command, done)
  );
  #clock = new Clock();
  /** @type {Set<unknown>} The views that are on screen. */
  #inSight = /* @__PURE__ */ new Set();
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
    return this.current ? this.#drafts.notes.get(this.current.key) ?? this.current.note ?? "" : "";
  }
  set note(text2) {
    if (this.current) this.#drafts.notes.set(this.current.key, text2);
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
      (sent) => sent.op === "name" || sent.op === "pick" || sent.op === "undo" && !sent.target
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
  pick(question) {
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
      const text2 = `${this.setup?.review ? "Settled as" : "Answered"} ${form.summary}`;
      const choices = (
        /** @type {Value[]} */
        form.choices
      );
      this.#save({ op: "answer", choices, seconds }, text2);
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
    const text2 = "Settled it anew";
    this.#announce(text2);
    const seq = this.#command({ op: "settle", key: item.key, note: "" });
    const adds = countsOf("settle", item, this.setup);
    this.#history.add({ seq, item, text: text2, draft: null, form: null, adds });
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
    const seq = this.#command({ op: "undo", target: action?.seq ?? null }, ({ result }) => {
      const undone = (
        /** @type {{item: Item, note: string} | null} */
        result
      );
      if (undone) this.#bringBack(undone.item, undone.item.status ? null : undone.note || null);
    });
    if (action) {
      this.#history.countUndo(seq, action);
      this.#follower.updateRevisited();
    }
    this.changed();
  }
  /** Show an item from the list. */
  revisit(item) {
    this.saveNote();
    if (this.revisiting && this.form.touched && this.current?.key !== item.key) {
      this.notices.add(
        "Your change to the answer that was open is not saved. Open it again to finish."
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
      if (result) show(
        /** @type {Page} */
        result
      );
    });
  }
  /** Say in the status line why a key did nothing. */
  remark(text2) {
    this.last = text2;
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
  #save(change, text2) {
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
    const sent = change.op === "note" ? [this.#drafts.notes] : [this.#drafts.notes, this.#drafts.forms];
    const drops = sent.map((drafts) => drafts.sent(item.key));
    if (this.notices.offer?.item.key === item.key) this.notices.withdrawOffer();
    this.#announce(text2);
    if (change.op === "note") this.#queue.current = { ...item, note };
    else this.#queue.advance();
    const command = { ...change, key: item.key, edition: item.edition, note };
    const seq = this.#command(command, ({ error, result }) => {
      const undone = !this.#history.has(seq);
      const outcome = (
        /** @type {Outcome | null} */
        result
      );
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
    if (this.outbox?.safe) for (const drop of drops) drop();
    const adds = countsOf(change.op, item, this.setup);
    this.#history.add({ seq, item, text: text2, draft, form, adds });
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
      const outcome = (
        /** @type {Outcome | null} */
        reply.result
      );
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
};

// js/card/focus.js
var FIELDS = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio])";
function isField(target) {
  return target instanceof Element && target.closest(FIELDS) !== null;
}
function holdFocus(card, host, signal) {
  host.suppressShortcuts(card);
  card.addEventListener(
    "focusin",
    ({ target }) => host.suppressShortcuts(
      /** @type {Element} */
      target
    )
  );
  card.addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
  });
  const reclaim = ({ target }) => {
    const area = card.closest(".dsw-annotator") ?? card;
    if (!(target instanceof Node) || !area.contains(target) || isField(target)) return;
    const take = () => {
      const held = document.activeElement;
      const keeps = area.contains(held) && (isField(held) || held?.matches(".dswc-row"));
      if (!keeps) card.focus({ preventScroll: true });
    };
    take();
    setTimeout(take);
  };
  for (const type of ["pointerdown", "pointerup", "click"]) {
    document.addEventListener(type, reclaim, { capture: true, signal });
  }
}

// js/card/questions.js
var QuestionList = class {
  #list = h("div", { class: "dswc-questions" });
  #place = h("span", { role: "status" });
  #saveKey = keycap("");
  #save;
  #footer;
  element;
  /** @type {{picker: Picker, title: HTMLElement, box: HTMLElement}[]} */
  #rows = [];
  /** @type {Question[]} */
  #questions = [];
  #at = 0;
  #shown = "";
  #actions;
  /** @param {ListActions} actions */
  constructor(actions) {
    this.#actions = actions;
    this.#save = button("dswc-confirm", actions.save, this.#saveKey, "Save");
    this.#footer = h("div", { class: "dswc-place" }, this.#place, this.#save);
    this.element = h("div", { class: "dswc-asking" }, this.#list, this.#footer);
    new ResizeObserver(() => this.#revealAsked()).observe(this.#list);
  }
  /** @returns {Picker | undefined} That of the question that keys answer. */
  get active() {
    return this.#rows[this.#at]?.picker;
  }
  /** @returns {Layout | undefined} How the pickers want the item, if any of them cares. */
  get layout() {
    const placing = this.#rows.filter(({ picker }) => picker.place);
    if (!placing.length) return void 0;
    return {
      name: JSON.stringify(this.#questions.map(({ name }) => name)),
      place(...where) {
        const places = placing.map(({ picker }) => picker.place?.(...where));
        return places.includes(null) ? null : places.find(Boolean);
      }
    };
  }
  /** @param {number} index */
  pickerOf(index) {
    return this.#rows[index].picker;
  }
  /** @param {Question[]} questions */
  setQuestions(questions) {
    const same = questions.every(({ name }, index) => name === this.#questions[index]?.name);
    for (const { box } of this.#rows.splice(same ? questions.length : 0)) box.remove();
    this.#questions = questions;
    for (const question of questions.slice(this.#rows.length)) this.#addRow(question);
    this.#at = Math.min(this.#at, questions.length - 1);
    const several = questions.length > 1;
    this.element.classList.toggle("dswc-several", several);
    this.#footer.hidden = !several;
    for (const [index, { picker, title }] of this.#rows.entries()) {
      picker.setQuestion(questions[index], several);
      title.hidden = !several;
      title.replaceChildren(h("bdi", {}, questions[index].name));
    }
  }
  /**
   * @param {Form} form
   * @param {number | undefined} key  of the item on screen
   */
  draw({ choices, at, complete }, key) {
    for (const [index, { picker, box }] of this.#rows.entries()) {
      picker.show(choices[index]);
      box.classList.toggle("dswc-asked", index === at);
    }
    const count = this.#rows.length;
    if (this.#shown !== `${key} ${at}`) {
      const sameItem = this.#shown.startsWith(`${key} `);
      this.#shown = `${key} ${at}`;
      this.#at = at;
      for (const [index, { picker }] of this.#rows.entries()) {
        if (sameItem && index === at) continue;
        if (!picker.element.contains(document.activeElement)) picker.clear?.();
      }
      this.#revealAsked();
    }
    if (count === 1) return;
    const keeps = choices[at] !== null && !this.#confirmsItself(at) && at < count - 1;
    const hint = keeps ? "Enter keeps this answer" : "↑ ↓ go to another";
    setText(this.#place, key === void 0 ? "" : `Question ${at + 1} of ${count} · ${hint}`);
    setText(this.#saveKey, at === count - 1 ? "Enter" : "");
    this.#save.hidden = !complete || this.#confirmsItself(count - 1);
  }
  #confirmsItself(index) {
    return kindOf(this.#questions[index]).blank !== void 0;
  }
  #revealAsked() {
    if (this.#rows.length > 1) reveal(this.#list, this.#rows[this.#at].box);
  }
  #addRow(question) {
    const index = this.#rows.length;
    const picker = kindOf(question).picker(this.#actions.forPicker(index));
    const title = button("dswc-question-name", () => this.#actions.goTo(index));
    const box = h("div", { class: "dswc-question" }, title, picker.element);
    this.#rows.push({ picker, title, box });
    this.#list.append(box);
  }
};

// js/card/answering.js
var Answering = class {
  questions = new QuestionList({
    forPicker: (index) => this.#actionsFor(index),
    save: () => this.#fill(this.#session.form.confirmAll()),
    goTo: (index) => this.goTo(index)
  });
  /** @type {Picker | null} The one that gave the latest answer. */
  #latest = null;
  #session;
  #item;
  #mayAct;
  #refocus;
  /**
   * @param {CardSession} session
   * @param {ItemView} item
   * @param {() => boolean} mayAct  whether the worker can mean an answer that comes now
   * @param {() => void} refocus  gives the focus to the card
   */
  constructor(session, item, mayAct, refocus) {
    this.#session = session;
    this.#item = item;
    this.#mayAct = mayAct;
    this.#refocus = refocus;
  }
  /** Return what a key does to the form, if anything. */
  actionOf(event) {
    if (isChord(event) || !this.#session.setup) return void 0;
    const [own, { form }] = [this.questions.active?.onKey(event), this.#session];
    const confirms = event.key === "Enter" && !event.shiftKey && form.confirm(form.at);
    return own ?? (confirms ? () => this.#confirm(form.at) : void 0);
  }
  /** Give the keys to another question. */
  goTo(index) {
    const picker = this.questions.active;
    if (isField(document.activeElement) && picker?.element.contains(document.activeElement)) {
      this.#refocus();
    }
    picker?.clear?.();
    this.#session.fill(this.#session.form.goTo(index), 0);
  }
  /**
   * @param {number} index  of the question
   * @returns {Actions}
   */
  #actionsFor(index) {
    return {
      answer: (value) => {
        const picker = this.questions.pickerOf(index);
        const taken = this.#fill(this.#session.form.answer(index, value));
        this.#latest = picker;
        return taken;
      },
      change: (value) => this.#fill(this.#session.form.change(index, value)),
      confirm: () => this.#confirm(index),
      remark: (text2) => this.#session.remark(text2),
      enter: () => index === this.#session.form.at || this.goTo(index),
      leave: this.#refocus
    };
  }
  /** Answer a question with what it shows. */
  #confirm(index) {
    const [habit, confirmed] = [this.#latest?.justEnded, this.#session.form.confirm(index)];
    this.#latest = null;
    if (confirmed && habit) this.#session.remark("That number needed no Enter");
    else this.#fill(confirmed);
  }
  /** Take a changed form, if the worker can have meant it. Returns whether they can. */
  #fill(form) {
    const picker = this.questions.active;
    if (!form || !this.#mayAct()) return false;
    this.#latest = null;
    this.#session.fill(form, this.#item.seconds);
    if (isField(document.activeElement) || picker?.typing) this.#refocus();
    picker?.clear?.();
    return true;
  }
};

// js/card/answers.js
var AnswerTable = class {
  element = h("div", { class: "dswc-answers", role: "group", "aria-label": "Answers so far" });
  #shown = "";
  /** @param {Item | null} item */
  show(item) {
    const content = JSON.stringify([item?.explanation, item?.answers]);
    if (content === this.#shown) return;
    this.#shown = content;
    this.element.hidden = !item?.answers;
    this.element.tabIndex = 0;
    this.element.replaceChildren(h("p", { class: "dswc-explanation" }, item?.explanation));
    if (!item?.answers?.length) return;
    const noted = item.answers.some(({ note }) => note);
    const asked = item.answers[0].question ? ["Question"] : [];
    const titles = [...asked, "Worker", "Answer", "Accuracy", ...noted ? ["Note"] : []];
    const head = h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title)));
    const rows = item.answers.map((answer) => row(answer, noted));
    this.element.append(h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows)));
  }
};
function row({ question, worker, model, label, reliability, note }, noted) {
  return h(
    "tr",
    {},
    question && h("td", {}, h("bdi", {}, question)),
    h("td", {}, h("bdi", {}, worker), model && h("span", { class: "dswc-tag" }, "model")),
    h("td", {}, h("bdi", { class: "dswc-class-name" }, label)),
    h("td", {}, reliability),
    noted && h("td", {}, h("bdi", {}, note))
  );
}

// js/card/help.js
function helpFor(questions, keymap) {
  const classes2 = questions.flatMap((question) => {
    const own2 = new Keymap(question);
    return question.classes.map(({ name }, position) => {
      const meaning = questions.length > 1 ? `${question.name}: ${name}` : name;
      return (
        /** @type {HelpLine} */
        [own2.keys(position).map(keyLabel), meaning]
      );
    });
  });
  const finding = keymap.filters ? ["A–Z", ...keymap.keys("find").map(keyLabel)] : [];
  const own = new Set(questions.flatMap((question) => kindOf(question).help ?? []));
  return { classes: classes2, lines: [[finding, "Find a class; Enter chooses it"], ...own] };
}

// js/card/prose.js
function markup(html) {
  const prose = h("div", { class: "dswc-prose", dir: "auto" });
  prose.innerHTML = html;
  for (const link of prose.querySelectorAll("a")) direct(link, prose);
  for (const image of prose.querySelectorAll("img")) {
    image.referrerPolicy = "no-referrer";
    if (image.getAttribute("src")) image.addEventListener("error", () => explain(image));
    else explain(image);
  }
  for (const table of prose.querySelectorAll("table")) {
    const frame = h("div", { class: "dswc-table", role: "group", "aria-label": "Table" });
    table.replaceWith(frame);
    frame.append(table);
  }
  return prose;
}
function direct(link, prose) {
  const address = link.getAttribute("href") ?? "";
  const inside = address.startsWith("#");
  const needsJupyter = !/^([a-z][\w+.-]*:|\/\/)/i.test(address);
  if (address && !inside && !(needsJupyter && document.body.matches(".dsw-page"))) {
    link.target = "_blank";
    return;
  }
  link.removeAttribute("href");
  const target = inside && placeNamed(new URLSearchParams(`to=${address.slice(1)}`).get("to"), prose);
  if (!target)
    return link.replaceWith(...link.childNodes, inside || !address ? "" : ` (${address})`);
  link.role = "link";
  link.tabIndex = 0;
  const go = () => {
    const frame = prose.closest(".dswc-drawer, .dswc-item, .dswb-sheet");
    const top = frame?.getBoundingClientRect().top ?? 0;
    (frame ?? window).scrollBy(0, target.getBoundingClientRect().top - top);
  };
  link.addEventListener("click", go);
  link.addEventListener("keydown", ({ key }) => key === "Enter" && go());
}
function placeNamed(name, prose) {
  const letters = (text2) => text2.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const headings = [...prose.querySelectorAll("h1, h2, h3, h4, h5, h6")];
  const named = (text2) => headings.filter(({ textContent }) => letters(textContent) === letters(text2));
  if (!name) return prose;
  const [, first = "", repeat = "0"] = /^(.*)-(\d+)$/.exec(name) ?? [];
  return named(name)[0] ?? named(first)[Number(repeat)] ?? (name === "top" ? prose : null);
}
function explain(image) {
  const address = image.getAttribute("src") ?? "";
  const name = address.startsWith("data:") ? image.alt : address || image.alt;
  const text2 = name ? `The picture “${name}” cannot be shown.` : "A picture cannot be shown.";
  image.replaceWith(h("span", { class: "dswc-missing" }, text2));
}

// js/card/parts.js
var LONG_TEXT2 = 400;
var SMALL_IMAGE = 224;
var NOUNS2 = { image: "image", audio: "sound", video: "film" };
function drawField(parent, part, download, context) {
  const box = h("div", { class: "dswc-part" });
  const name = part.name !== void 0 && h("div", { class: "dswc-column" }, part.name);
  parent.append(h("div", { class: "dswc-field" }, name, box));
  return drawPart(box, part, download, context);
}
function drawPart(box, part, download, context) {
  if (download?.value) return drawLoaded(box, part, download.value, context);
  if (download) {
    box.replaceChildren(h("p", { class: "dswc-loading" }, "Loading…"));
    return download.promise.then(
      (loaded) => context.signal.aborted ? false : drawLoaded(box, part, loaded, context) ?? true
    );
  }
  if (part.kind === "problem") return Promise.resolve(fail(box, part.text));
  if (part.kind === "html") box.replaceChildren(markup(part.html));
  else if (part.kind === "text") box.replaceChildren(text(part.text));
  else if ("url" in part && part.url) return media(box, part.kind, part.url, context.signal);
  return void 0;
}
function drawLoaded(box, part, loaded, context) {
  if ("problem" in loaded) return Promise.resolve(fail(box, loaded.problem));
  if ("widget" in loaded) return widget(box, loaded.widget, context);
  return drawPart(box, "part" in loaded ? loaded.part : { ...part, ...loaded }, null, context);
}
function text(content) {
  if (!content.trim()) return h("p", { class: "dswc-muted" }, "(empty)");
  const size = content.length > LONG_TEXT2 ? "dswc-text dswc-long" : "dswc-text";
  return h("div", { class: size, dir: "auto" }, content);
}
function media(box, kind, url, signal) {
  const name = `The ${NOUNS2[kind]} to label`;
  const element = kind === "image" ? h("img", { alt: name, referrerpolicy: "no-referrer", draggable: "false" }) : h(kind, { "aria-label": name, controls: "", preload: "auto" });
  element.src = url;
  box.replaceChildren(element);
  signal.addEventListener("abort", () => {
    element.removeAttribute("src");
    if (element instanceof HTMLMediaElement) element.load();
  });
  if (element instanceof HTMLImageElement && element.complete && element.naturalWidth) {
    if (element.isConnected) fit(element);
    else queueMicrotask(() => fit(element));
    return void 0;
  }
  return new Promise((resolve) => {
    const where = url.startsWith("http") ? `at ${url} could not be fetched, or ` : "";
    const broken = `The ${NOUNS2[kind]} ${where}is damaged or in a format that this browser lacks.`;
    element.addEventListener("error", () => resolve(fail(box, broken)), { signal });
    element.addEventListener("loadedmetadata", () => resolve(true));
    element.addEventListener("load", () => {
      if (element instanceof HTMLImageElement) fit(element);
      resolve(true);
    });
  });
}
function fit(image) {
  const factor = Math.floor(SMALL_IMAGE / Math.max(image.naturalWidth, image.naturalHeight, 1));
  if (factor > 1) {
    image.width = image.naturalWidth * factor;
    image.classList.add("dswc-pixels");
  } else if (image.naturalHeight > image.height || image.naturalWidth > image.width) {
    image.classList.add("dswc-zoomable");
  }
}
async function widget(box, id, { host, signal }) {
  box.replaceChildren();
  try {
    const remove = await host.mount(id, box);
    if (signal.aborted) remove();
    else signal.addEventListener("abort", remove);
    return true;
  } catch (error) {
    return fail(box, `What render returned could not be shown: ${error}`);
  }
}
function fail(box, message) {
  box.replaceChildren(
    h(
      "p",
      { class: "dswc-broken" },
      message,
      h("br"),
      h("span", { class: "dswc-advice" }, "You can skip this item.")
    )
  );
  return false;
}

// js/card/drawer.js
var Drawer = class {
  element = h("div", { class: "dswc-drawer", role: "group", tabindex: "0", hidden: "" });
  /** @type {Topic | null} */
  topic = null;
  /** @type {{key: number, start: number, row: number} | null} The row that is open on the card. */
  #opened = null;
  #session;
  #refocus;
  /**
   * @param {CardSession} session
   * @param {() => void} refocus  gives the focus to the card
   */
  constructor(session, refocus) {
    this.#session = session;
    this.#refocus = refocus;
  }
  /**
   * @param {Topic | null} topic
   * @param {Keymap} keymap
   */
  show(topic, keymap) {
    const setup = this.#session.setup;
    this.topic = topic;
    if (topic === null || !setup) this.close();
    else if (topic === "help")
      this.#fill("Keys", keyList(setup, keymap, this.#session.tabs.length));
    else if (topic === "guidelines") this.#fill("Guidelines", ...guidelines(setup));
    else this.#showList(setup);
  }
  /** Go back to the list once the row that was opened from it has been dealt with. */
  follow() {
    const { setup, current, revisiting, reachable } = this.#session;
    if (!this.#opened || revisiting && current?.key === this.#opened.key) return;
    if (!setup || revisiting || !reachable || this.topic) this.#opened = null;
    else this.#showList(setup);
  }
  /** @param {Setup} setup */
  #showList(setup) {
    const { start = 0, row: row2 = 0 } = this.#opened ?? {};
    this.#opened = null;
    this.topic = "list";
    this.#fill(listTitle(setup), h("p", { class: "dswc-loading" }, "Loading…"));
    this.#loadPage(start, row2);
  }
  close() {
    this.topic = null;
    this.#fill("");
  }
  /** Move through the list. Returns whether the key was one of ours. */
  handleKey(key) {
    const step = { ArrowDown: 1, ArrowUp: -1, ArrowRight: 0 }[key];
    if (this.topic !== "list" || step === void 0) return false;
    const stops = [...this.element.querySelectorAll("button")];
    const at = stops.findIndex((stop) => stop.matches(":focus"));
    this.#focus(stops[at + step]);
    return true;
  }
  /**
   * @param {string} title
   * @param {...(Node | false)} content
   */
  #fill(title, ...content) {
    if (this.element.contains(document.activeElement)) this.#refocus();
    this.element.hidden = !title;
    this.element.setAttribute("aria-label", title);
    this.element.replaceChildren(h("div", {}, h("p", { class: "dswc-title" }, title), ...content));
  }
  /**
   * @param {number} start
   * @param {number} row  to put the focus on
   */
  #loadPage(start, row2) {
    this.#session.list(start, (page) => {
      if (this.topic !== "list" || !this.#session.setup) return;
      if (start && start >= page.total) return this.#loadPage(Math.max(start - page.size, 0), -1);
      const rows = page.items.map((item, at) => this.#row(item, page, at));
      this.#fill(listTitle(this.#session.setup), ...this.#paged(page, rows));
      if (this.element.parentElement?.contains(document.activeElement))
        this.#focus(rows.at(row2) ?? rows.at(-1));
      this.#loadThumbnails(page.items, rows);
    });
  }
  /**
   * Fetch them one by one, so that no answer waits behind a page of photos.
   * @param {Item[]} items
   * @param {HTMLElement[]} rows
   */
  async #loadThumbnails(items, rows) {
    for (const [at, item] of items.entries()) {
      const place = rows[at].querySelector(".dswc-thumbnail");
      if (!place?.isConnected) continue;
      const src = await this.#session.media.thumbnail(item);
      if (src) place.append(h("img", { src, alt: "", referrerpolicy: "no-referrer" }));
    }
  }
  /**
   * @param {Page} page
   * @param {HTMLElement[]} rows
   */
  #paged({ start, size, total }, rows) {
    if (!total) return [h("p", { class: "dswc-muted" }, "Nothing here yet.")];
    const end = start + rows.length;
    const range = `${start + 1} to ${end} of ${total.toLocaleString("en")}`;
    return [
      h(
        "p",
        { class: "dswc-muted" },
        `${range}. `,
        h(
          "span",
          { class: "dswc-by-key" },
          "Choose one with ↑ ↓ and Enter, or close the list with Esc."
        )
      ),
      start > 0 && button("dswc-more", () => this.#loadPage(start - size, -1), "Previous page"),
      ...rows,
      end < total && button("dswc-more", () => this.#loadPage(end, 0), "Next page")
    ];
  }
  /**
   * @param {Item} item
   * @param {Page} page
   * @param {number} row  on the page
   */
  #row(item, { start, total }, row2) {
    const open = () => {
      this.close();
      this.#session.revisit(item);
      this.#opened = { key: item.key, start, row: row2 };
    };
    const numbered = !this.#session.setup?.review && item.parts.some(({ kind }) => kind in NOUNS2);
    return button(
      "dswc-row",
      open,
      item.parts.some(({ kind }) => kind === "image") && h("span", { class: "dswc-thumbnail" }),
      numbered && h("span", { class: "dswc-ordinal" }, `No. ${total - start - row2}`),
      h("bdi", { class: "dswc-summary" }, item.summary),
      item.note && h("bdi", { class: "dswc-summary dswc-muted" }, `Note: ${item.note}`),
      h("bdi", { class: "dswc-tag" }, item.status)
    );
  }
  /** @param {HTMLElement | undefined} row */
  #focus(row2) {
    row2?.focus({ preventScroll: true });
    if (row2) reveal(this.element, row2);
  }
};
function listTitle(setup) {
  return setup.review ? "Review list" : "My answers";
}
function keyList(setup, keymap, tabs) {
  const several = setup.questions.length > 1;
  const { classes: classes2, lines: own } = helpFor(setup.questions, keymap);
  const of = (action) => keymap.keys(action).map(keyLabel);
  const lines = [
    ...several ? [] : classes2,
    ...own,
    [several ? ["↑", "↓"] : [], "Go to another question; Enter keeps its answer"],
    [tabs > 1 ? of("pick") : [], "Review the next question"],
    [of("skip"), "Skip"],
    [of("undo"), "Undo"],
    [setup.review || setup.audit ? [] : of("note"), "Add a note to this answer"],
    [of("list"), listTitle(setup)],
    [of("guidelines"), "Guidelines and classes"],
    [of("zoom"), "Zoom a large picture; arrows then pan"],
    [several ? ["PgUp", "PgDn"] : ["↑", "↓"], "Scroll a long item"],
    [["Space"], "Play or pause; scroll a page"],
    [of("help"), "This list"],
    [["Esc"], setup.advice.escape],
    ...several ? classes2 : []
  ];
  const entries = lines.filter(([keys]) => keys.length).map(
    ([keys, meaning]) => h(
      "div",
      {},
      h("dt", {}, ...keys.map((key) => h("kbd", {}, key))),
      h("dd", {}, h("bdi", {}, meaning))
    )
  );
  return h("dl", { class: "dswc-keys" }, ...entries);
}
function guidelines({ guidelines: guidelines2, questions, advice }) {
  const described = questions.flatMap(
    (question) => question.classes.filter(({ description }) => description).flatMap(({ name, description }) => [
      h("dt", {}, h("bdi", {}, questions.length > 1 ? `${question.name}: ${name}` : name)),
      h("dd", { dir: "auto" }, description)
    ])
  );
  return [
    guidelines2 ? markup(guidelines2) : h("p", { class: "dswc-muted" }, advice.no_guidelines),
    described.length > 0 && h("dl", { class: "dswc-descriptions" }, ...described)
  ];
}

// js/card/guards.js
var DOUBLE_CLICK_MS = 500;
function ignoreDoubleClicks(card, buttons = "button[class^=dswc-]") {
  let counted = performance.now();
  const check = (event) => {
    if (!(event.target instanceof Element && event.target.closest(buttons))) return;
    if (event.detail < 2 || event.timeStamp - counted > DOUBLE_CLICK_MS) counted = event.timeStamp;
    else {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  card.addEventListener("click", check, { capture: true });
}
function scrollToCard(card, item) {
  const [outer, inner] = [card.getBoundingClientRect(), item.getBoundingClientRect()];
  card.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const moved = outer.top - card.getBoundingClientRect().top;
  return moved > 0 ? moved < outer.bottom - inner.top : -moved < inner.bottom - outer.top;
}
function followGrowth(card, signal) {
  const observer = new ResizeObserver(() => {
    const { top } = card.getBoundingClientRect();
    if (card.matches(":focus-within") && top >= 0 && top < innerHeight) scrollToCard(card, card);
  });
  observer.observe(card);
  signal.addEventListener("abort", () => observer.disconnect());
}

// js/card/heartbeat.js
var RENEW_MS = 3e4;
var POLL_MS = 2e3;
var IDLE_MS = 10 * 6e4;
function startHeartbeat(card, session, signal) {
  let active = Date.now();
  let refreshed = active;
  for (const type of ["keydown", "pointermove", "focusin"]) {
    card.addEventListener(type, () => {
      active = Date.now();
    });
  }
  const timer = setInterval(() => {
    const now = Date.now();
    const poll = session.problem || session.state?.queue.poll;
    const due = poll || session.current && now - refreshed >= RENEW_MS;
    if (!due || session.away || now - active > IDLE_MS) return;
    refreshed = now;
    session.refresh();
  }, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  followSight(card, signal, (inSight) => {
    if (inSight) active = Date.now();
    session.setInSight(card, inSight);
  });
}
function followSight(card, signal, report) {
  let inWindow = true;
  const update = () => report(inWindow && !document.hidden && !signal.aborted);
  const observer = new IntersectionObserver((entries) => {
    inWindow = entries[entries.length - 1].isIntersecting;
    update();
  });
  observer.observe(card);
  document.addEventListener("visibilitychange", update, { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    update();
  });
  update();
}

// js/card/item.js
var REMEMBERED_HEIGHTS = 12;
var ItemView = class {
  #content = h("div", { class: "dswc-content" });
  #scroller = h(
    "div",
    {
      class: "dswc-item",
      role: "group",
      "aria-label": "Item",
      "aria-live": "polite",
      tabindex: "0"
    },
    this.#content
  );
  element = h("div", { class: "dswc-item-frame" }, this.#scroller);
  /** Whether the item has a picture that is shown below its own size. */
  zoomable = false;
  /** Whether the item has been drawn in a frame, though its media may still be loading. */
  begun = false;
  /** Whether the whole item has been drawn in a frame. */
  painted = false;
  /** @type {string | null} */
  #shown = null;
  #leaving = new AbortController();
  #since = 0;
  /** @type {number[]} */
  #heights = [];
  #host;
  #onZoomable;
  #media;
  /**
   * @param {Host} host
   * @param {MediaCache} media
   * @param {() => void} onZoomable  called when `zoomable` changes
   * @param {AbortSignal} signal
   */
  constructor(host, media2, onZoomable, signal) {
    this.#onZoomable = onZoomable;
    this.#content.addEventListener("click", ({ target, offsetX, offsetY }) => {
      if (!(target instanceof HTMLImageElement && target.matches(".dswc-zoomable"))) return;
      this.toggleZoom(target, offsetX / target.width, offsetY / target.height);
    });
    this.#host = host;
    this.#media = media2;
    let hiddenAt = 0;
    const leaveOutHiddenTime = () => {
      if (document.hidden) hiddenAt = performance.now();
      else if (this.#since < hiddenAt) this.#since += performance.now() - hiddenAt;
    };
    document.addEventListener("visibilitychange", leaveOutHiddenTime, { signal });
    signal.addEventListener("abort", () => this.#leaving.abort());
  }
  /** How long the item has been on screen. */
  get seconds() {
    return Math.round(performance.now() - this.#since) / 1e3;
  }
  /**
   * @param {Item} item
   * @param {Layout} [layout]
   */
  showItem(item, layout) {
    if (!this.#replace(`${item.key} ${item.edition} ${layout?.name}`)) return;
    const context = { host: this.#host, signal: this.#leaving.signal };
    const loading = item.parts.flatMap((part) => {
      const parent = layout?.place(part, item, this.#content);
      if (parent === null) return [];
      const shown = item.parts.length > 1 && !parent ? part : { ...part, name: void 0 };
      return drawField(parent ?? this.#content, shown, this.#media.get(item, part), context) ?? [];
    });
    const paint = () => requestAnimationFrame(() => context.signal.aborted || this.#onPaint());
    requestAnimationFrame(() => {
      if (!context.signal.aborted) this.begun = true;
    });
    if (loading.length) Promise.all(loading).then(paint);
    else paint();
  }
  /**
   * @param {Ending} ending
   * @param {() => void} accept  takes what it offers
   */
  showEnding(ending, accept) {
    if (!this.#replace(JSON.stringify(ending))) return;
    const { title, lines, offer, onward = [] } = ending;
    const show = (detail) => this.element.dispatchEvent(new CustomEvent("dsw-show", { detail, bubbles: true }));
    const box = h(
      "div",
      { class: "dswc-ending" },
      h("strong", {}, title),
      ...lines.map((line) => h("p", {}, line)),
      h(
        "div",
        { class: "dswc-ways" },
        offer && button("dswc-offer", accept, keycap("Enter"), offer),
        ...onward.map(([place, text2]) => button("dswc-offer", () => show(place), text2))
      )
    );
    this.#content.append(box);
    this.#scroller.scrollTop = 0;
    this.zoomable = false;
  }
  get zoomed() {
    return this.#content.matches(".dswc-zoomed");
  }
  /**
   * Show large pictures at their own size, around a point of one, or fit them in again.
   * @param {Element | null} [image]
   * @param {number} [x]  as a share of its width
   * @param {number} [y]
   */
  toggleZoom(image = this.#content.querySelector(".dswc-zoomable"), x = 0.5, y = 0.5) {
    if (!image) return;
    this.#content.classList.toggle("dswc-zoomed");
    const [inner, outer] = [image.getBoundingClientRect(), this.#scroller.getBoundingClientRect()];
    this.#scroller.scrollBy(
      inner.left + x * inner.width - (outer.left + outer.width / 2),
      inner.top + y * inner.height - (outer.top + outer.height / 2)
    );
  }
  /** Move sideways through a zoomed or a wide item. Returns whether the item is one. */
  pan(pages) {
    const { scrollWidth, clientWidth } = this.#scroller;
    this.#scroller.scrollLeft += pages * clientWidth;
    return this.zoomed || scrollWidth > clientWidth + 1;
  }
  /** Play or pause the item's sound or film. Returns whether it has one. */
  togglePlay() {
    const player = this.#content.querySelector("audio, video");
    if (!(player instanceof HTMLMediaElement)) return false;
    if (player.paused)
      player.play().catch(() => {
      });
    else player.pause();
    return true;
  }
  /** @param {number} pages */
  scroll(pages) {
    this.#scroller.scrollTop += pages * this.#scroller.clientHeight;
  }
  /** @param {string} next */
  #replace(next) {
    if (next === this.#shown) return false;
    this.#shown = next;
    this.begun = false;
    this.painted = false;
    if (this.#content.contains(document.activeElement))
      this.#scroller.focus({ preventScroll: true });
    this.#leaving.abort();
    this.#leaving = new AbortController();
    this.#content.replaceChildren();
    this.#content.classList.remove("dswc-zoomed");
    return true;
  }
  #onPaint() {
    this.painted = true;
    this.#since = performance.now();
    this.#scroller.scrollTo(0, 0);
    if (this.zoomable !== Boolean(this.#content.querySelector(".dswc-zoomable"))) {
      this.zoomable = !this.zoomable;
      this.#onZoomable();
    }
    this.#heights = [...this.#heights.slice(1 - REMEMBERED_HEIGHTS), this.#content.offsetHeight];
    this.element.style.setProperty("--dsw-recent-height", `${Math.max(...this.#heights)}px`);
  }
};

// js/card/name-form.js
var NameForm = class {
  input = h("input", { type: "text", autocomplete: "username", maxlength: "100", dir: "auto" });
  element = h(
    "form",
    { class: "dswc-welcome", hidden: "" },
    h("label", {}, h("strong", {}, "Your name"), this.input),
    h("button", { type: "submit", class: "dswc-start" }, "Start"),
    h("p", { class: "dswc-muted" }, "Your answers are saved under it. Use the same one each time.")
  );
  /** @param {(name: string) => void} setName */
  constructor(setName) {
    const submit = (event) => {
      event.preventDefault();
      if (this.input.value.trim()) setName(this.input.value);
    };
    this.element.addEventListener("submit", submit);
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) submit(event);
    });
  }
};

// js/card/picker.js
var QuestionPicker = class {
  element = h("div", { class: "dswc-picker", role: "group", "aria-label": "Question", hidden: "" });
  #key = keycap("");
  /** @type {{element: HTMLElement, name: HTMLElement, count: HTMLElement}[]} */
  #tabs = [];
  #pick;
  /** @param {(index: number) => void} pick */
  constructor(pick) {
    this.#pick = pick;
    this.#key.title = "Goes to the next question";
    this.element.append(this.#key);
  }
  /**
   * @param {Tab[]} tabs
   * @param {string} key  that goes to the next question
   */
  draw(tabs, key) {
    this.element.hidden = tabs.length < 2;
    setText(this.#key, key);
    for (const [index, { name, waiting, open }] of tabs.entries()) {
      const tab = this.#tabs[index] ?? this.#add();
      setText(tab.name, name);
      setText(tab.count, waiting.toLocaleString("en"));
      tab.element.ariaLabel = `${name}: ${waiting} to review`;
      tab.element.ariaPressed = String(open);
    }
  }
  #add() {
    const [index, name, count] = [this.#tabs.length, h("bdi"), h("span", { class: "dswc-tag" })];
    const element = button("dswc-tab", () => this.#pick(index), name, count);
    this.#key.before(element);
    this.#tabs.push({ element, name, count });
    return this.#tabs[index];
  }
};

// js/card/status.js
var SLOW_MS = 1500;
var MOST_NOTICES = 5;
var COUNT = new Intl.NumberFormat("en");
var Status = class {
  #who = h("bdi", { class: "dswc-worker" });
  #rename;
  #progress = h("span", { class: "dswc-progress" });
  #saved = h("span", { class: "dswc-saved" });
  #fill = h("div");
  #bar = h("div", { class: "dswc-bar", role: "progressbar", "aria-label": "Progress" }, this.#fill);
  #last = h("bdi", { class: "dswc-last", role: "status" });
  #hint = h("span", { class: "dswc-hint" }, "Click the card to use the keys");
  alert = h("div", { class: "dswc-alert", role: "alert" });
  offer = button("dswc-offer", () => this.#session.settle());
  footer = h("div", { class: "dswc-footer" }, this.#last, this.#hint, this.#saved);
  #slow = false;
  #oldest = 0;
  #timer = 0;
  #session;
  /**
   * @param {CardSession} session
   * @param {() => void} rename
   */
  constructor(session, rename) {
    this.#session = session;
    this.#rename = button("dswc-link", rename, "Not you?");
    const line = h("div", { class: "dswc-header" }, this.#who, this.#rename, this.#progress);
    this.header = h("div", {}, line, this.#bar);
  }
  draw() {
    const { setup, state, last, link, ahead } = this.#session;
    const { texts, offer } = this.#session.notices;
    this.#time(link.pending.keys().next().value ?? 0);
    setText(this.#who, setup ? roleOf(setup) ?? setup.worker ?? "" : "");
    this.#rename.hidden = !(setup?.mayRename && setup.worker !== null);
    const behind = this.#slow || link.status !== "up";
    const { text: text2, share } = progressOf(state?.queue.progress ?? {}, behind ? ahead : void 0);
    setText(this.#progress, text2);
    const percent = (100 * share).toFixed(1);
    if (this.#bar.getAttribute("aria-valuenow") !== percent) {
      this.#bar.setAttribute("aria-valuenow", percent);
      this.#fill.style.width = `${percent}%`;
    }
    setText(this.#last, last);
    const [tone, words] = this.#saving();
    setText(this.#saved, words);
    this.#saved.dataset.tone = tone;
    this.#saved.dataset.unsaved = String(this.#session.unsaved);
    this.#saved.dataset.kept = String(this.#session.kept);
    const [trouble, older] = [this.#trouble(), texts.length - MOST_NOTICES];
    const shown = texts.slice(-MOST_NOTICES);
    const more = older > 0 && `And ${older} more. “My answers” shows what stands.`;
    setText(this.alert, [trouble, ...shown, more].filter(Boolean).join("\n"));
    setText(this.offer, offer?.text ?? "");
    this.offer.hidden = !offer;
    this.alert.dataset.tone = trouble && !this.#session.working ? "bad" : "warn";
  }
  /** Notice when the oldest request has waited long. */
  #time(oldest) {
    if (oldest === this.#oldest) return;
    this.#oldest = oldest;
    this.#slow = false;
    clearTimeout(this.#timer);
    if (!oldest) return;
    this.#timer = setTimeout(() => {
      this.#slow = true;
      this.draw();
    }, SLOW_MS);
  }
  #saving() {
    const { working, setup, link, notices, noteUnsent, form, pending } = this.#session;
    const unsaved = netChanges(pending).length;
    if (unsaved && !working) return ["bad", `${unsaved} unsaved`];
    if (unsaved && (this.#slow || link.status === "down")) {
      return ["warn", `${unsaved} unsaved: waiting for ${setup?.advice.backend}`];
    }
    if (unsaved) return ["busy", `${unsaved} unsaved`];
    if (link.status !== "up") return [working ? "warn" : "bad", "Disconnected"];
    if (this.#session.unsaved) return ["busy", "Saving…"];
    if (notices.refused) return ["bad", `${notices.refused} not saved`];
    if (form.touched) return ["busy", "Choices not saved yet"];
    if (noteUnsent) return ["busy", "Note not saved yet"];
    if (!setup) return ["busy", ""];
    return setup.inMemory ? ["warn", "In memory: not saved to disk"] : ["good", "All saved"];
  }
  #trouble() {
    const { link, problem, unsavedInWords, setup, outbox, kept, working, supplied } = this.#session;
    const unsaved = unsavedInWords && `Your ${unsavedInWords}`;
    if (link.status === "gone") {
      const fate = kept ? "will be kept in this browser, and saved when you next open this card here." : "may be lost; any item without an answer will come again.";
      const { backend = "the kernel", resume = "" } = setup?.advice ?? {};
      return `Disconnected: ${backend} has stopped.${unsaved && ` ${unsaved} ${fate}`} ${resume}`;
    }
    const where = kept ? "in this browser" : "while this page stays open";
    if (link.status === "down" && outbox) {
      const going = supplied ? "You can go on." : "The next item has to wait for it.";
      const fate = `will be kept ${where}, and saved when it returns.`;
      const keeping = (unsaved || supplied) && `${unsaved || "Answers"} ${fate}`;
      return ["No connection to the server.", working && going, keeping].filter(Boolean).join(" ");
    }
    if (link.status === "down") return "Disconnected from the server. Waiting for it to return.";
    const cause = link.failure || problem;
    return cause && `${cause}${unsaved && ` ${unsaved} will be kept ${where}, and tried again.`}`;
  }
};
function roleOf({ review, audit }) {
  return review ? "Review" : audit ? "Blind audit" : null;
}
function progressOf(progress, ahead = { answered: 0, skipped: 0 }) {
  if (progress.remaining === void 0) return { text: "", share: 0 };
  const { settled } = progress;
  const done = (settled ?? progress.answered ?? 0) + ahead.answered;
  const skipped = (progress.skipped ?? 0) + ahead.skipped;
  const remaining = Math.max(0, progress.remaining - ahead.answered - ahead.skipped);
  const pieces = [
    `${COUNT.format(done)} ${settled === void 0 ? "answered" : "settled"}`,
    skipped && `${COUNT.format(skipped)} skipped`,
    `${COUNT.format(remaining)} to go`
  ];
  const share = remaining ? (done + skipped) / (done + skipped + remaining) : 1;
  return { text: pieces.filter(Boolean).join(" · "), share };
}

// js/card/toolbar.js
var ORDER = ["skip", "undo", "note", "zoom", "list", "guidelines", "help"];
var Toolbar = class {
  element = h("div", { class: "dswc-tools", role: "group", "aria-label": "Commands" });
  #tools;
  /** @param {(tool: Tool) => void} run */
  constructor(run) {
    this.#tools = ORDER.map((tool) => {
      const [key, name] = [keycap(""), h("span")];
      const element = button(`dswc-tool dswc-${tool}`, () => run(tool), key, name);
      this.element.append(element);
      return { tool, element, key, name };
    });
  }
  /**
   * @param {CardSession} session
   * @param {Keymap} keymap
   * @param {string | null} open  the tool whose drawer is open
   * @param {boolean} zoomable
   */
  draw({ setup, current, revisiting, working, reachable, mayUndo }, keymap, open, zoomable) {
    if (!setup) return;
    const states = {
      skip: [revisiting ? "Leave as it is" : "Skip", working && current !== null],
      undo: ["Undo", working && mayUndo],
      note: [setup.review || setup.audit ? "" : "Note", working && current !== null],
      zoom: [zoomable ? "Zoom" : "", true],
      list: [listTitle(setup), reachable],
      guidelines: ["Guidelines", true],
      help: ["Keys", true]
    };
    for (const { tool, element, key, name } of this.#tools) {
      const [title, enabled] = states[tool];
      const keys = keymap.keys(tool);
      setText(name, title);
      setText(key, keyLabel(keys[0] ?? ""));
      element.hidden = !title;
      element.ariaDisabled = String(!enabled);
      element.ariaKeyShortcuts = keys.join(" ");
      if (ORDER.indexOf(tool) > 3) element.ariaExpanded = String(tool === open);
    }
  }
};

// js/card/view.js
var SCROLLS = { ArrowDown: 0.2, ArrowUp: -0.2, PageDown: 0.9, PageUp: -0.9, " ": 0.9 };
var PANS = { ArrowRight: 0.5, ArrowLeft: -0.5 };
var MOVES = { ArrowDown: 1, ArrowUp: -1 };
var NO_CLASSES = new Keymap({ ordered: false, classes: [] });
var TOO_EARLY = "A key came before its item was on screen, and was ignored";
var CardView = class {
  element = h("div", { class: "dsw-card", tabindex: "0", role: "group" });
  #note = h("input", {
    class: "dswc-note-text",
    type: "text",
    dir: "auto",
    placeholder: "A note, saved with your answer. Enter returns to the classes.",
    "aria-label": "Note"
  });
  #earlier = h("p", { class: "dswc-earlier" });
  #answers = new AnswerTable();
  #picker = new QuestionPicker((index) => this.#session.pick(index));
  #toolbar = new Toolbar((tool) => this.#run(tool));
  /** @type {Setup | null} */
  #setup = null;
  #classesPainted = false;
  #renaming = false;
  #session;
  #host;
  #item;
  #answering;
  #questions;
  #status;
  #drawer;
  #nameForm;
  #body;
  /**
   * @param {CardSession} session
   * @param {Host} host
   * @param {AbortSignal} signal  ends the view
   */
  constructor(session, host, signal) {
    this.#session = session;
    this.#host = host;
    this.#item = new ItemView(host, session.media, () => this.#draw(), signal);
    const mayAnswer = () => this.#mayAct(this.#item.painted);
    this.#answering = new Answering(session, this.#item, mayAnswer, () => this.#focus());
    this.#questions = this.#answering.questions;
    this.#drawer = new Drawer(session, () => this.#focus());
    this.#status = new Status(session, () => this.#askName(true));
    this.#nameForm = new NameForm((name) => {
      session.setName(name);
      this.#askName(false);
    });
    this.#body = h(
      "div",
      { class: "dswc-body" },
      this.#picker.element,
      this.#earlier,
      this.#item.element,
      this.#answers.element,
      this.#questions.element,
      this.#note,
      this.#toolbar.element
    );
    const { header, alert, offer, footer } = this.#status;
    this.element.append(header, this.#nameForm.element, this.#body, alert, offer, footer);
    offer.addEventListener("click", () => this.#focus());
    this.element.append(this.#drawer.element);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#note.addEventListener("input", () => {
      session.note = this.#note.value;
    });
    this.#note.addEventListener("blur", () => {
      session.saveNote();
      this.#drawNote();
    });
    ignoreDoubleClicks(this.element);
    followGrowth(this.element, signal);
    holdFocus(this.element, host, signal);
    startHeartbeat(this.element, session, signal);
    const draw = () => this.#draw();
    session.listeners.add(draw);
    signal.addEventListener("abort", () => session.listeners.delete(draw));
    draw();
  }
  /** What asks the question that keys answer. */
  get #asking() {
    return this.#questions.active;
  }
  get #keymap() {
    return this.#asking?.keymap ?? NO_CLASSES;
  }
  #draw() {
    const { setup, current, working, revisiting, tabs } = this.#session;
    if (setup && setup !== this.#setup) this.#applySetup(setup);
    const naming = this.#renaming || Boolean(setup && !roleOf(setup) && setup.worker === null);
    this.#nameForm.element.hidden = !naming;
    this.#body.hidden = naming;
    this.element.classList.toggle("dswc-stopped", !working);
    this.element.classList.toggle("dswc-idle", !current);
    const lines = [`Waiting for ${setup?.advice.backend ?? "the kernel"}…`];
    const waiting = { title: "", lines, offer: null };
    if (current) this.#item.showItem(current, this.#questions.layout);
    else this.#item.showEnding(this.#ending ?? waiting, () => this.#session.more());
    const earlier = [`Your answer: ${current?.status}`, current?.settled].filter(Boolean);
    setText(this.#earlier, revisiting && !setup?.review ? earlier.join("\n") : "");
    this.#answers.show(current);
    if (setup) this.#questions.draw(this.#session.form, current?.key);
    this.#picker.draw(tabs, keyLabel(this.#keymap.keys("pick")[0] ?? ""));
    this.#drawNote();
    this.#toolbar.element.hidden = !setup;
    this.#questions.element.hidden = !setup;
    this.#drawer.follow();
    this.#toolbar.draw(this.#session, this.#keymap, this.#drawer.topic, this.#item.zoomable);
    this.#status.draw();
  }
  /** Why there is no item, once the controller has seen every answer and said so. */
  get #ending() {
    const { state, current, unsaved } = this.#session;
    return current || unsaved || state?.queue.keys.length ? null : state?.queue.ending ?? null;
  }
  #drawNote() {
    const { note } = this.#session;
    if (this.#note.value !== note) this.#note.value = note.replace(/\r?\n/g, " ");
    this.#note.hidden = !note && document.activeElement !== this.#note;
  }
  /** @param {Setup} setup */
  #applySetup(setup) {
    const before = this.#setup;
    const same = JSON.stringify(setup.questions) === JSON.stringify(this.#setup?.questions);
    const seen = setup.id === this.#setup?.id;
    this.#setup = setup;
    this.element.ariaLabel = `${roleOf(setup) ?? "Labelling"} card`;
    if (!same) {
      const kept = isField(document.activeElement) && setup.draftsName === before?.draftsName;
      if (!kept) this.#focusFrom(this.#questions.element);
      this.#questions.setQuestions(setup.questions);
      this.#classesPainted = false;
      requestAnimationFrame(() => {
        this.#classesPainted = true;
      });
    }
    const { topic } = this.#drawer;
    if (!seen) this.#drawer.show(topic === "list" ? null : topic, this.#keymap);
  }
  #focus() {
    this.element.focus({ preventScroll: true });
  }
  /** Take the focus from a part that is about to go. */
  #focusFrom(part) {
    if (part.contains(document.activeElement)) this.#focus();
  }
  /** @param {boolean} asking */
  #askName(asking) {
    this.#renaming = asking;
    this.#focus();
    this.#draw();
    if (asking) this.#nameForm.input.select();
  }
  /**
   * Return whether the worker can mean an answer or a skip that comes now. If not, say why.
   * @param {boolean} painted  whether enough of the item is on screen
   */
  #mayAct(painted) {
    const session = this.#session;
    if (!session.current || !session.working) return false;
    if (session.link.status === "down" && !session.supplied) {
      session.remark("This item has not arrived, so the key was ignored");
      return false;
    }
    const seen = painted && this.#classesPainted && !this.#body.hidden && !session.shifting;
    if (!seen) session.remark(TOO_EARLY);
    else if (this.#drawer.topic === "list") this.#drawer.close();
    return seen;
  }
  /** @param {Tool} tool */
  #run(tool) {
    const session = this.#session;
    if ((tool === "skip" || tool === "undo") && isField(document.activeElement)) this.#focus();
    if (tool === "find") this.#asking?.find?.();
    else if (tool === "pick") {
      const { tabs } = session;
      if (tabs.length > 1) session.pick((tabs.findIndex(({ open }) => open) + 1) % tabs.length);
    } else if (tool === "zoom") this.#item.toggleZoom();
    else if (tool === "undo") {
      if (this.#drawer.topic === "list") this.#drawer.close();
      if (!this.#asking?.typing) session.undo();
    } else if (tool === "skip") {
      if (this.#mayAct(this.#item.begun)) session.skip();
    } else if (tool === "note") {
      if (this.#setup && roleOf(this.#setup))
        session.remark(`${roleOf(this.#setup)} takes no notes`);
      else if (session.current) {
        this.#note.hidden = false;
        this.#note.focus();
      }
    } else if (tool !== "list" || session.reachable) {
      this.#drawer.show(this.#drawer.topic === tool ? null : tool, this.#keymap);
      this.#draw();
      scrollToCard(this.element, this.element);
    }
    if (tool !== "find") this.#asking?.clear?.();
  }
  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing) return;
    let handled = event.key === "Escape";
    if (handled) this.#escape();
    else handled = isField(event.target) ? this.#fieldKey(event) : this.#cardKey(event);
    if (!handled) return;
    event.preventDefault();
    event.stopPropagation();
  }
  #escape() {
    if (this.#renaming) this.#askName(false);
    else if (isField(document.activeElement) || this.#asking?.typing) {
      this.#focus();
      this.#asking?.clear?.();
    } else if (this.#drawer.topic) {
      this.#drawer.close();
      this.#draw();
    } else if (this.#item.zoomed) this.#item.toggleZoom();
    else this.#host.leave(this.element);
  }
  /** @param {KeyboardEvent} event */
  #fieldKey(event) {
    if (event.target instanceof Node && this.#asking?.element.contains(event.target)) {
      return this.#asking.onFieldKey?.(event) ?? false;
    }
    if (event.target !== this.#note || event.key !== "Enter") return false;
    this.#focus();
    return true;
  }
  /** @param {KeyboardEvent} event */
  #cardKey(event) {
    const { key, repeat } = event;
    const typed = key.length === 1 && key !== " " && !isChord(event);
    const onControl = event.target instanceof Element && event.target.matches("a, button, summary, [controls]");
    if (onControl && (key === "Enter" || key === " ")) return repeat;
    if (this.#body.hidden) {
      if (typed) this.#nameForm.input.focus();
      return false;
    }
    if (key === "Enter" && !repeat && this.#ending?.offer) {
      this.#session.more();
      return true;
    }
    if (key in PANS && event.target instanceof HTMLMediaElement) return false;
    if (this.#drawer.handleKey(key)) return true;
    const arrow = key in PANS || key in MOVES;
    const answer = arrow && this.#item.zoomed ? void 0 : this.#answering.actionOf(event);
    const pans = !answer && key in PANS && this.#drawer.topic !== "list";
    if (pans && this.#item.pan(PANS[key])) return true;
    const { form } = this.#session;
    if (!answer && key in MOVES && form.choices.length > 1 && !this.#item.zoomed && !isChord(event)) {
      this.#answering.goTo(form.at + MOVES[key]);
      return true;
    }
    const action = this.#keymap.action(event);
    const command = answer ?? (typeof action === "string" ? () => this.#run(action) : void 0);
    if ((answer || action === "skip" || !command && typed) && this.#drawer.topic === "list") {
      this.#session.remark("Open a row with Enter, or close the list with Esc");
      return true;
    }
    if (command) {
      if (repeat && !(answer && this.#asking?.repeats?.includes(key))) return true;
      if (scrollToCard(this.element, this.#item.element)) command();
      else this.#session.remark(TOO_EARLY);
      return true;
    }
    if (typed && this.#keymap.filters) {
      this.#asking?.find?.();
      return false;
    }
    if (key === " " && this.#item.togglePlay()) return true;
    if (!(key in SCROLLS) || event.target === this.#drawer.element) return typed;
    if (event.target === this.#answers.element) return false;
    this.#item.scroll(event.shiftKey ? -SCROLLS[key] : SCROLLS[key]);
    return true;
  }
};

// js/hosts/signed-in.js
var PATIENCE_MS = 5e3;
async function signedInUser() {
  try {
    const config = document.getElementById("jupyter-config-data")?.textContent;
    if (!config) return "";
    const { baseUrl, token } = JSON.parse(config);
    const reply = await fetch(`${baseUrl}api/me`, {
      headers: token ? { Authorization: `token ${token}` } : {},
      signal: AbortSignal.timeout(PATIENCE_MS)
    });
    return (await reply.json()).identity.username;
  } catch {
    return "";
  }
}
async function tellWho(model) {
  if (!model.get("_asks_who")) return;
  model.set("_signed_in", await signedInUser());
  model.save_changes();
}

// js/hosts/kernel.js
var ENDINGS = ["restarting", "autorestarting", "terminating", "dead"];
function followKernel(kernel, report) {
  const update = () => {
    if (kernel.isDisposed || ENDINGS.includes(kernel.status)) report("gone");
    else report(kernel.connectionStatus === "connected" ? "up" : "down");
  };
  const signals = [kernel?.statusChanged, kernel?.connectionStatusChanged, kernel?.disposed];
  for (const signal of signals) signal?.connect(update);
  return () => {
    for (const signal of signals) signal?.disconnect(update);
  };
}

// js/hosts/widget.js
function jupyterHost(model) {
  return {
    send: (message) => model.send(message),
    // Lumino reads this attribute on the focused element itself; stopping the event is too late.
    suppressShortcuts: (element) => element.setAttribute("data-lm-suppress-shortcuts", "true"),
    leave(card) {
      const cell = card.closest(".jp-Cell");
      if (cell instanceof HTMLElement) cell.focus({ preventScroll: true });
      else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    },
    async mount(id, parent) {
      const manager = model.widget_manager;
      const view = await manager.create_view(await manager.get_model(id));
      if (parent.isConnected) view.luminoWidget.constructor.attach(view.luminoWidget, parent);
      else parent.append(view.el);
      return () => {
        if (!view.el.isConnected) document.body.append(view.el);
        view.remove();
      };
    }
  };
}
function connect(model, session) {
  model.on("msg:custom", (message, buffers) => session.receive(message, buffers));
  return followKernel(model.widget_manager?.kernel, (state) => {
    const returned = session.link.status === "down" && state === "up";
    session.link.setStatus(state);
    if (returned) session.open();
  });
}

// js/hosts/jupyter.js
function sendOrGiveUp(model, session, message) {
  try {
    model.send(message);
  } catch {
    session.link.setStatus("gone");
  }
}
var jupyter_default = () => {
  let host;
  let session;
  let told;
  return {
    // The session belongs to the model, so unsaved answers outlive a view that Jupyter redraws.
    initialize({ model }) {
      host = { ...jupyterHost(model), outbox: new StoredOutbox() };
      host.send = (message) => setTimeout(() => sendOrGiveUp(model, session, message));
      told = tellWho(model);
      session = new CardSession(host);
      const unfollow = connect(model, session);
      const warn = (event) => {
        if (session.unsaved && session.link.status !== "gone") event.preventDefault();
      };
      window.addEventListener("beforeunload", warn);
      return () => {
        window.removeEventListener("beforeunload", warn);
        unfollow();
        session.media.keep([]);
      };
    },
    render({ el }) {
      const ending = new AbortController();
      el.classList.add("dswc-holder");
      el.append(new CardView(session, host, ending.signal).element);
      told.then(() => session.open());
      return () => ending.abort();
    }
  };
};
export {
  jupyter_default as default
};
