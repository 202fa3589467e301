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
    const [table, number2] = reply.read ? [this.#reads, reply.read] : [this.pending, reply.seq ?? 0];
    const waiting = table.get(number2);
    if (!waiting) return;
    if (reply.retry) {
      if (table === this.pending) this.failure = reply.error ?? "";
      setTimeout(() => table.has(number2) && this.#send(waiting.message), RETRY_MS);
      return;
    }
    table.delete(number2);
    if (table === this.pending) {
      this.failure = "";
      this.#host.outbox?.drop(waiting.message);
      for (const [seq, older] of table) if (seq < number2) this.#send(older.message);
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

// js/table/session.js
var TableSession = class {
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
  listeners = /* @__PURE__ */ new Set();
  /** @type {Map<number, boolean>} Ticks that the controller has not yet confirmed, by key. */
  #ticks = /* @__PURE__ */ new Map();
  #queryUnsent = false;
  #downloading = false;
  /** @param {Pick<Host, "send">} host */
  constructor(host) {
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
  find(change) {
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
  cycleSort(id) {
    const { sort, descending } = this.query;
    if (sort === id && descending) this.find({ sort: null, descending: false });
    else this.find({ sort: id, descending: sort === id });
  }
  relist() {
    this.#command({ op: "relist" });
  }
  /** Go some pages on, or back. Returns whether there is such a page. */
  turn(pages) {
    if (!this.state) return false;
    const { size, total } = this.state.page;
    const awaited = this.#pending().findLast((each) => each.op === "turn");
    const from = awaited?.start ?? this.state.page.start;
    const lastStart = Math.floor(Math.max(total - 1, 0) / size) * size;
    const start = Math.min(Math.max(from + pages * size, 0), lastStart);
    if (start !== from) this.#command({ op: "turn", start });
    return start !== from;
  }
  isSelected(key) {
    return this.#ticks.get(key) ?? this.rows.some((row2) => row2.key === key && row2.selected);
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
  selectAll(on) {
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
      return new Blob(
        /** @type {DataView<ArrayBuffer>[]} */
        buffers,
        { type: "text/csv" }
      );
    } catch (error) {
      this.refusal = /** @type {Error} */
      error.message;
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
    const number2 = ordered ? /^[-+−]?\d/ : /^[-+−]?\d(?![.,]?\d)/;
    const numbered = classes2.some(({ name }) => number2.test(name.trim()));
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

// js/table/controls.js
var Menu = class {
  #options = "";
  /**
   * @param {string} label
   * @param {(value: string) => void} choose
   */
  constructor(label, choose) {
    this.element = h("select", { "aria-label": label });
    this.element.addEventListener("change", () => choose(this.element.value));
  }
  /**
   * @param {string[][]} options  each a value, a title and perhaps a group
   * @param {string} value
   */
  draw(options, value) {
    const content = JSON.stringify(options);
    if (content !== this.#options) {
      this.#options = content;
      this.element.replaceChildren();
      for (const [id, title, label] of options) {
        if (label && this.element.lastElementChild?.getAttribute("label") !== label) {
          this.element.append(h("optgroup", { label }));
        }
        const parent = label ? this.element.lastElementChild : this.element;
        parent?.append(h("option", { value: id }, title));
      }
    }
    if (this.element.value !== value) this.element.value = value;
    this.element.classList.toggle("dswb-set", value !== "");
  }
};
function show(element, shown) {
  if (!shown && element.contains(document.activeElement)) {
    element.closest("div.dsw-browser")?.dispatchEvent(new Event("focus"));
  }
  element.hidden = !shown;
}
function enable(element, enabled) {
  element.ariaDisabled = String(!enabled);
}
function number(n) {
  return n.toLocaleString("en");
}
function items(n) {
  return `${number(n)} ${n === 1 ? "item" : "items"}`;
}

// js/table/editor.js
var NOTE = "Ctrl Enter saves. It asks first if the item would lose an answer.";
var NOTHING = "This item has no text in a column that is shown.";
function editSheet(session, key, name) {
  const fields = h("div", { class: "dswb-editor", tabindex: "-1" }, "Loading…");
  let cells = [];
  session.link.read({ op: "fields", key }).then(
    ({ result }) => {
      cells = result.map((field) => {
        const lines = field.text.split("\n").length + Math.floor(field.text.length / 80);
        const input = h("textarea", { dir: "auto", rows: String(Math.min(lines, 8)) });
        input.value = field.text;
        return { ...field, input, start: input.value };
      });
      const labels = cells.map(
        ({ column, input }) => h("label", { class: "dswb-field" }, column ?? "Content", input)
      );
      fields.replaceChildren(
        ...labels,
        h("p", { class: "dswb-muted" }, labels[0] ? NOTE : NOTHING)
      );
      if (document.activeElement === fields) cells[0]?.input.focus({ preventScroll: true });
    },
    (error) => fields.replaceChildren(error.message)
  );
  const changes = () => cells.filter(({ input, start }) => input.value !== start).map(({ column, text: text2, input }) => ({ column, was: text2, text: input.value }));
  return {
    title: `Edit item ${name}`,
    content: [fields],
    verb: "Save",
    wide: true,
    unsaved: () => changes().length > 0,
    accept: () => changes().length ? session.edit(key, changes()) : void 0
  };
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

// js/table/choices.js
var MOVES = { ArrowDown: 1, ArrowUp: -1 };
var Choices = class {
  element = h("div", {
    class: "dswb-pickers",
    tabindex: "0",
    role: "group",
    "aria-label": "Answer"
  });
  /** @type {(Value | null)[]} */
  values;
  #remark = h("p", { class: "dswb-muted", role: "status" });
  #rows;
  #at = 0;
  /** @param {Question[]} questions */
  constructor(questions) {
    const several = questions.length > 1;
    this.values = questions.map(() => null);
    this.#rows = questions.map((question, index) => {
      const kind = kindOf(question);
      const picker = kind.picker({
        // Among several questions, a second click leaves one as it is again.
        answer: (value) => this.#set(index, several && value === this.values[index] ? null : value, index + 1),
        change: (value) => this.#set(index, value, index),
        confirm: () => this.#set(index, this.values[index] ?? kind.blank ?? null, index + 1),
        remark: (text2) => setText(this.#remark, text2),
        enter: () => this.#goTo(index),
        leave: () => this.#focus()
      });
      picker.setQuestion(question, several);
      picker.show(null);
      const title = h("bdi", { class: "dswb-field" }, several ? question.name : question.title);
      return { picker, box: h("div", { class: "dswb-question" }, title, picker.element) };
    });
    this.element.append(...this.#rows.map(({ box }) => box), this.#remark);
    this.#goTo(0);
  }
  /** Act on a key, and return whether it was used up. Enter is otherwise the dialog's. */
  onKey(event) {
    const { key, target } = event;
    const { picker } = this.#rows[this.#at];
    if (isField(target)) {
      const typed = picker.typing && picker.element.contains(
        /** @type {Node} */
        target
      );
      return Boolean(typed && picker.onFieldKey?.(event));
    }
    const action = key in MOVES ? () => this.#goTo(this.#at + MOVES[key]) : picker.onKey(event);
    if (action && !event.repeat) action();
    else if (key.trim().length === 1 && picker.keymap.filters) picker.find?.();
    return Boolean(action);
  }
  /**
   * @param {number} index
   * @param {Value | null} value
   * @param {number} next  the question that takes the keys
   */
  #set(index, value, next) {
    const { picker } = this.#rows[index];
    this.values[index] = value;
    this.#focus();
    picker.clear?.();
    picker.show(value);
    setText(this.#remark, "");
    this.#goTo(next);
    return true;
  }
  #goTo(index) {
    this.#at = Math.max(0, Math.min(index, this.#rows.length - 1));
    for (const [at, { box }] of this.#rows.entries()) {
      box.classList.toggle("dswb-asked", at === this.#at && this.#rows.length > 1);
    }
  }
  #focus() {
    this.element.focus({ preventScroll: true });
  }
};

// js/table/forms.js
var NO_NAME = "Give your name.";
var ADVICE = {
  label: "Where others have answered, yours is marked as given with theirs in view, and is not counted as independent. A vote that you gave before stays. To decide an item's label, set gold.",
  gold: "Gold decides the label, whatever the workers have answered."
};
var answerForm = (op) => (session, setup) => {
  const seen = session.state?.selection.version;
  const name = op === "label" ? nameField(setup) : null;
  const asked = setup.questions.filter(({ name: name2 }) => !setup.oneByOne.includes(name2));
  const choices = asked.length ? new Choices(asked) : null;
  const several = asked.length > 1 && note("A question without a choice stays as it is.");
  const left = setup.oneByOne.map((each) => `“${each}”`).join(", ");
  const elsewhere = op === "label" ? "Use “Label on a card”." : "Set its gold in review.";
  const others = left !== "" && note(`${left} is answered item by item. ${elsewhere}`);
  const title = () => `${op === "label" ? "Label" : "Set the gold of"} ${selected(session)}`;
  if (!choices) return { title, content: [others] };
  return {
    title,
    content: [name?.element ?? false, choices.element, several, others, note(ADVICE[op])],
    verb: op === "label" ? "Label" : "Set gold",
    onKey: (event) => choices.onKey(event),
    accept() {
      const values = setup.questions.map((each) => choices.values[asked.indexOf(each)] ?? null);
      if (name && !name.read()) return NO_NAME;
      if (values.every((chosen) => chosen === null)) return "Choose an answer.";
      session.act(
        { op, setup: setup.id, choices: values, ...name && { name: name.read() } },
        seen
      );
      return void 0;
    }
  };
};
var labelForm = answerForm("label");
var goldForm = answerForm("gold");
function clearGoldForm(session, { questions }) {
  const [seen, names] = [session.state?.selection.version, questions.map(({ name }) => name)];
  const field = ticks("Questions", names);
  return {
    title: () => `Clear the gold of ${selected(session)}`,
    content: [field.element],
    verb: "Clear gold",
    accept() {
      if (!field.read().length) return "Choose a question.";
      session.act({ op: "cleargold", questions: field.read().map((at) => names[at]) }, seen);
      return void 0;
    }
  };
}
function cardForm(session, setup) {
  const [seen, name] = [session.state?.selection.version, nameField(setup)];
  return {
    title: () => `Label ${selected(session)} on a card`,
    content: [name?.element ?? false],
    verb: "Start",
    accept() {
      if (!name?.read()) return NO_NAME;
      session.act({ op: "card", name: name.read() }, seen);
      return void 0;
    }
  };
}
function assignForm(session, { workers }) {
  const seen = session.state?.selection.version;
  const known = ticks("Workers", workers);
  const others = h("input", {
    type: "text",
    dir: "auto",
    placeholder: "Names, with commas between"
  });
  return {
    title: () => `Assign ${selected(session)}`,
    content: [
      workers.length > 0 && known.element,
      h("label", { class: "dswb-field" }, workers.length ? "Other workers" : "Workers", others),
      note("Only they are served these items. Choose nobody to serve them to everybody again.")
    ],
    verb: "Assign",
    accept() {
      const typed = others.value.split(",").filter((name) => name.trim());
      session.act(
        { op: "assign", names: [...known.read().map((at) => workers[at]), ...typed] },
        seen
      );
      return void 0;
    }
  };
}
function eraseForm(session) {
  const seen = session.state?.selection.version;
  const warning = "Their content and notes are destroyed for everybody. This cannot be undone.";
  return {
    title: () => `Erase ${selected(session)} for good?`,
    content: [h("p", {}, warning), note("To take items out and keep them, use Remove.")],
    verb: "Erase for good",
    final: true,
    accept() {
      session.act({ op: "erase", count: session.state?.selection.count ?? 0 }, seen);
      return void 0;
    }
  };
}
function selected({ state }) {
  const { count = 0, listed = 0 } = state?.selection ?? {};
  return items(count) + (listed < count ? ` (${count - listed} not in this list)` : "");
}
function note(text2) {
  return h("p", { class: "dswb-muted" }, text2);
}
function nameField({ worker }) {
  if (worker !== null) return null;
  const input = h("input", {
    type: "text",
    autocomplete: "username",
    maxlength: "100",
    dir: "auto"
  });
  const element = h("label", { class: "dswb-field" }, "Your name", input);
  return { element, read: () => input.value.trim() };
}
function ticks(title, names) {
  const inputs = names.map(() => h("input", { type: "checkbox" }));
  const labels = names.map((each, at) => h("label", {}, inputs[at], h("bdi", {}, each)));
  const element = h("fieldset", {}, h("legend", {}, title), h("div", {}, ...labels));
  return { element, read: () => inputs.flatMap(({ checked }, at) => checked ? at : []) };
}

// js/table/actions.js
var ACTIONS = {
  card: ["Label on a card", "Answer them one by one", "c"],
  label: ["Label as…", "Give them all one answer", "l"],
  gold: ["Set gold…", "Decide their label", "g"],
  cleargold: ["Clear gold", "Let the answers decide their label again"],
  edit: ["Edit…", "Mend the text of one item on this page", "e"],
  prioritize: ["Prioritize", "Put them first in every queue"],
  unprioritize: ["Drop priority", "Give them their usual place in the queues"],
  assign: ["Assign…", "Serve them only to some workers"],
  relabel: ["Relabel", "Withdraw their answers, and serve them again"],
  remove: ["Remove", "Take them out of the project, until they are restored"],
  restore: ["Restore", "Bring them back, with their answers"],
  erase: ["Erase…", "Destroy their content and notes for good"],
  download: ["Download", "Save their content and consensus as CSV"]
};
var ActionBar = class {
  #count = h("span", { class: "dswb-count", role: "status" });
  #all;
  #none;
  #buttons;
  #session;
  #dialog;
  /**
   * @param {TableSession} session
   * @param {Dialog} dialog
   */
  constructor(session, dialog) {
    this.#session = session;
    this.#dialog = dialog;
    this.#all = button("dswb-link", () => session.selectAll(true));
    this.#none = button("dswb-link", () => session.selectAll(false), "Deselect");
    this.#buttons = new Map(
      Object.entries(ACTIONS).map(([action, [text2, help, key]]) => {
        const name = (
          /** @type {Name} */
          action
        );
        const element = button("dswb-button", () => this.run(name), text2);
        element.title = key ? `${help} (${key.toUpperCase()})` : help;
        element.ariaKeyShortcuts = key ?? null;
        return [name, element];
      })
    );
    const attributes = { class: "dswb-bar dswb-actions", role: "group", "aria-label": "Actions" };
    const summary = h("span", { class: "dswb-summary" }, this.#count, this.#all, this.#none);
    this.element = h("div", attributes, summary, ...this.#buttons.values());
  }
  draw() {
    const { state } = this.#session;
    const { count = 0, listed = 0, removed = 0, first = 0 } = state?.selection ?? {};
    const total = state?.page.total ?? 0;
    const hidden = listed < count ? `, ${number(count - listed)} not in this list` : "";
    setText(this.#count, `${number(count)} selected${hidden}`);
    setText(this.#all, `Select all ${number(total)}`);
    show(this.#all, listed < total);
    show(this.#none, count > 0);
    const allFirst = count > 0 && first === count;
    const restoring = count ? removed > 0 : state?.query.filters.status === "removed";
    const shown = {
      prioritize: !allFirst,
      unprioritize: allFirst,
      remove: !restoring || removed < count,
      restore: restoring
    };
    for (const [name, element] of this.#buttons) {
      enable(element, this.#allows(name));
      show(element, shown[name] ?? true);
    }
  }
  /** Act on a key, and return whether it is an action's. */
  onKey(key) {
    const [name] = [...this.#buttons].find(([, each]) => each.ariaKeyShortcuts === key) ?? [];
    if (name) this.run(name);
    return Boolean(name);
  }
  /** @param {Name} name */
  run(name) {
    const session = this.#session;
    const { setup } = session;
    if (!setup || !this.#allows(name)) return;
    const forms = { label: labelForm, gold: goldForm, assign: assignForm, erase: eraseForm };
    const form = name === "card" && setup.worker === null ? cardForm : forms[name];
    if (form) this.#dialog.open(form(session, setup));
    else if (name === "cleargold") {
      if (setup.questions.length > 1) this.#dialog.open(clearGoldForm(session, setup));
      else session.act({ op: name, questions: [setup.questions[0].name] });
    } else if (name === "edit") {
      const [{ key, cells }] = this.#selectedRows();
      this.#dialog.open(editSheet(session, key, cells[0].map(({ text: text2 }) => text2).join("")));
    } else if (name === "download") session.download().then(save);
    else if (name.endsWith("prioritize"))
      session.act({ op: "prioritize", first: name === "prioritize" });
    else session.act({ op: (
      /** @type {"relabel"} */
      name
    ) });
  }
  #selectedRows() {
    return this.#session.rows.filter(({ key }) => this.#session.isSelected(key));
  }
  #allows(name) {
    const { state, working, acting, hasSelection } = this.#session;
    if (!state || !working || acting || !hasSelection) return false;
    const { count, removed, erased, gold } = state.selection;
    if (name === "edit") return count <= 1 && this.#selectedRows().length === 1 && !erased;
    if (name === "cleargold") return gold > 0 && !removed;
    if (name === "restore") return removed > 0 && !erased;
    return !removed || name === "remove" || name === "erase";
  }
};
function save(file) {
  if (!file) return;
  const href = URL.createObjectURL(file);
  h("a", { href, download: "items.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 6e4);
}

// js/table/card-place.js
var CardPlace = class {
  #holder = h("div");
  #note = h("span", { class: "dswb-muted", role: "status" });
  /** @type {string | null} */
  #shown = null;
  /** @type {Promise<() => void> | null} */
  #mounted = null;
  #leaving = false;
  #back;
  #host;
  /**
   * @param {TableSession} session
   * @param {Host} host
   */
  constructor(session, host) {
    this.#host = host;
    const leave = () => {
      const failing = this.#holder.querySelector(".dswc-saved[data-tone=bad]");
      const waits = failing?.textContent.includes("unsaved");
      setText(this.#note, waits ? "The card has answers to save first." : "");
      if (waits) return;
      this.#leaving = true;
      this.focus();
      session.back();
    };
    this.#back = button("dswb-button", leave, "Back to the table");
    const bar = h("div", { class: "dswb-bar" }, this.#back, this.#note);
    this.element = h("div", { class: "dswb-card-place", hidden: "" }, bar, this.#holder);
  }
  /** @param {string | null} id  of the card's widget */
  show(id) {
    if (id === this.#shown) return;
    this.#shown = id;
    this.#leaving = false;
    this.#mounted?.then((remove) => remove());
    this.#holder = this.element.appendChild(h("div"));
    this.#holder.previousElementSibling?.remove();
    this.element.hidden = !id;
    this.#mounted = id ? this.#host.mount(id, this.#holder) : null;
    if (!id) return;
    const arrival = new MutationObserver(() => {
      if (!this.#holder.querySelector(".dsw-card")) return;
      arrival.disconnect();
      if (this.element.contains(document.activeElement)) this.focus();
    });
    arrival.observe(this.#holder, { childList: true, subtree: true });
  }
  focus() {
    const card = this.#leaving ? null : this.#holder.querySelector(".dsw-card");
    (card ?? this.#back).focus({ preventScroll: true });
  }
  holds(element) {
    return this.#holder.contains(element);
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
    const noted = item.answers.some(({ note: note2 }) => note2);
    const asked = item.answers[0].question ? ["Question"] : [];
    const titles = [...asked, "Worker", "Answer", "Accuracy", ...noted ? ["Note"] : []];
    const head = h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title)));
    const rows = item.answers.map((answer) => row(answer, noted));
    this.element.append(h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows)));
  }
};
function row({ question, worker, model, label, reliability, note: note2 }, noted) {
  return h(
    "tr",
    {},
    question && h("td", {}, h("bdi", {}, question)),
    h("td", {}, h("bdi", {}, worker), model && h("span", { class: "dswc-tag" }, "model")),
    h("td", {}, h("bdi", { class: "dswc-class-name" }, label)),
    h("td", {}, reliability),
    noted && h("td", {}, h("bdi", {}, note2))
  );
}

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
    const name = nameOf(item, part);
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
    return wanted.length ? wanted.every((p) => this.#downloads.get(nameOf(item, p))?.value) : null;
  }
  /** @param {(Item | null)[]} items  in the order in which they will show */
  keep(items2) {
    this.#wanted = items2;
    const rendered = items2[0]?.parts[0]?.kind === "rendered";
    const ahead = rendered ? RENDERED_AHEAD : BYTES_AHEAD / this.#typicalBytes;
    const near = items2.slice(0, 1 + Math.min(MOST_AHEAD, Math.max(1, ahead)));
    const kept = /* @__PURE__ */ new Set();
    for (const [place, item] of near.entries()) {
      if (!item) continue;
      for (const part of item.parts) {
        kept.add(nameOf(item, part));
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
function nameOf(item, part) {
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
var NOUNS = { image: "image", audio: "sound", video: "film" };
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
  const name = `The ${NOUNS[kind]} to label`;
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
    const broken = `The ${NOUNS[kind]} ${where}is damaged or in a format that this browser lacks.`;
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

// js/table/detail.js
function itemSheet(session, host, key, name) {
  const { link } = session;
  const content = h("div", { class: "dswc-content" }, "Loading…");
  const answers = new AnswerTable();
  const media2 = new MediaCache(
    /** @type {any} */
    link
  );
  let ending = new AbortController();
  const load = () => {
    ending.abort();
    ending = new AbortController();
    const context = { host, signal: ending.signal };
    content.replaceChildren("Loading…");
    link.read({ op: "detail", key }).then(
      ({ result: item }) => {
        if (context.signal.aborted) return;
        media2.keep([item]);
        content.replaceChildren();
        for (const part of item.parts) drawField(content, part, media2.get(item, part), context);
        answers.show(item);
      },
      (error) => content.replaceChildren(error.message)
    );
  };
  let hidden = String(session.setup?.hidden);
  const followColumns = () => {
    if (hidden === String(session.setup?.hidden)) return;
    hidden = String(session.setup?.hidden);
    load();
  };
  session.listeners.add(followColumns);
  load();
  const closed = () => {
    session.listeners.delete(followColumns);
    ending.abort();
    media2.keep([]);
  };
  return {
    title: `Item ${name}`,
    content: [content, answers.element],
    next: ["Edit…", () => editSheet(session, key, name)],
    closed
  };
}

// js/table/dialog.js
var Dialog = class {
  element = h("div", { class: "dswb-shade", hidden: "" });
  #title = h("strong", { dir: "auto" });
  #missing = h("p", { class: "dswb-missing", role: "alert" });
  /** @type {Sheet | null} */
  #sheet = null;
  /** @type {HTMLElement | null} */
  #opener = null;
  #accepting = false;
  #behind;
  /** @param {HTMLElement} behind */
  constructor(behind) {
    this.#behind = behind;
  }
  get isOpen() {
    return this.#sheet !== null;
  }
  /** @param {Sheet} sheet */
  open(sheet) {
    const { verb, final, content, next, wide = !verb } = sheet;
    if (this.isOpen) this.close();
    this.#accepting = false;
    this.#sheet = sheet;
    this.#opener = /** @type {HTMLElement | null} */
    document.activeElement;
    const cancel = button("dswb-button", () => this.close(), verb ? "Cancel" : "Close");
    const tone = final ? "dswb-final" : "dswb-primary";
    const go = verb && button(`dswb-button ${tone}`, () => this.accept(), verb);
    const on = next && button("dswb-button", () => this.open(next[1]()), next[0]);
    const body = h("div", { class: "dswb-sheet", ...!verb && { tabindex: "0" } }, ...content);
    const box = h(
      "div",
      {
        class: wide ? "dswb-dialog dswb-wide" : "dswb-dialog",
        role: final ? "alertdialog" : "dialog"
      },
      this.#title,
      body,
      h("div", { class: "dswb-bar" }, this.#missing, on, cancel, go)
    );
    this.#missing.replaceChildren();
    this.element.replaceChildren(box);
    this.element.hidden = false;
    this.draw();
    this.focus();
    this.#behind.inert = true;
  }
  draw() {
    const title = this.#sheet?.title ?? "";
    setText(this.#title, typeof title === "string" ? title : title());
    this.element.firstElementChild?.setAttribute("aria-label", this.#title.textContent);
  }
  /** Focus the first control. Where there is only a question, that is Cancel. */
  focus() {
    const first = this.element.querySelector("input, select, button, [tabindex]");
    first?.focus({ preventScroll: true });
  }
  async accept() {
    const sheet = this.#sheet;
    if (this.#accepting) return;
    let missing = sheet?.accept?.();
    if (missing instanceof Promise) {
      this.#accepting = true;
      setText(this.#missing, "Saving…");
      missing = await missing;
      if (sheet !== this.#sheet) return;
      this.#accepting = false;
    }
    if (missing) setText(this.#missing, missing);
    else this.close();
  }
  /** Give a key to the sheet, and return whether it took it. */
  onKey(event) {
    return this.#sheet?.onKey?.(event) ?? false;
  }
  /** Close on Escape, unless typed text would be lost. */
  escape() {
    if (this.#sheet?.unsaved?.()) setText(this.#missing, "Save your changes, or choose Cancel.");
    else this.close();
  }
  close() {
    const sheet = this.#sheet;
    this.#sheet = null;
    this.#behind.inert = false;
    const back = this.#behind.contains(this.#opener) && this.#opener?.checkVisibility();
    const next = back ? this.#opener : this.#behind.querySelector("table");
    next?.focus({ preventScroll: true });
    this.element.hidden = true;
    this.element.replaceChildren();
    sheet?.closed?.();
  }
};

// js/table/filters.js
var ALWAYS_SHOWN = ["class", "status", "worker", "disagreement"];
var LONGEST_SEARCH = "500";
var FilterBar = class {
  search = h("input", {
    type: "search",
    dir: "auto",
    maxlength: LONGEST_SEARCH,
    placeholder: "Search the items",
    "aria-label": "Search",
    "aria-keyshortcuts": "/"
  });
  #usual = h("span", { class: "dswb-usual" });
  #others = h("div", { class: "dswb-others", role: "group", "aria-label": "More filters" });
  /** @type {Map<string, Control>} */
  #controls = /* @__PURE__ */ new Map();
  #open = false;
  #more;
  #clear;
  #session;
  /** @param {TableSession} session */
  constructor(session) {
    this.#session = session;
    this.search.addEventListener("input", () => session.find({ search: this.search.value }));
    this.#more = button("dswb-button", () => {
      this.#open = !this.#open;
      this.draw();
    });
    this.#clear = button("dswb-link", () => session.find({ search: "", filters: {} }), "Reset");
    const bar = h("div", { class: "dswb-bar" }, this.search, this.#usual, this.#more, this.#clear);
    this.element = h("div", { class: "dswb-filters", role: "search" }, bar, this.#others);
  }
  draw() {
    const { setup, query } = this.#session;
    if (this.search.value !== query.search) this.search.value = query.search;
    const unused = new Map(this.#controls);
    for (const filter of setup?.filters ?? []) {
      const name = `${filter.control} ${filter.id}`;
      const control = this.#controls.get(name) ?? this.#add(name, filter);
      control.draw(filter, query.filters[filter.id]);
      unused.delete(name);
    }
    for (const [name, { element }] of unused) {
      show(element, false);
      element.remove();
      this.#controls.delete(name);
    }
    const chosen = Object.keys(query.filters);
    const folded = chosen.filter((id) => !ALWAYS_SHOWN.includes(id)).length;
    setText(this.#more, folded ? `More filters (${folded})` : "More filters");
    this.#more.classList.toggle("dswb-set", folded > 0);
    this.#more.ariaExpanded = String(this.#open);
    show(this.#others, this.#open);
    enable(this.#clear, chosen.length > 0 || query.search !== "");
  }
  /**
   * @param {string} name
   * @param {Filter} filter
   */
  #add(name, filter) {
    const change = (value) => this.#session.filter(filter.id, value);
    const usual = ALWAYS_SHOWN.includes(filter.id);
    const control = CONTROLS[filter.control](filter.title, change, usual);
    if (!usual) {
      const title = h("bdi", { title: filter.title }, filter.title);
      control.element = h("div", { class: "dswb-filter" }, title, control.element);
    }
    (usual ? this.#usual : this.#others).append(control.element);
    this.#controls.set(name, control);
    return control;
  }
};
var CONTROLS = {
  choice(title, change, bare) {
    const menu = new Menu(title, (value) => change(value || null));
    const any = ["", bare ? `${title}: any` : "any"];
    return {
      element: menu.element,
      draw: ({ options }, value) => menu.draw([any, ...options], String(value ?? ""))
    };
  },
  words(title, change) {
    const attributes = { maxlength: LONGEST_SEARCH, placeholder: "contains", dir: "auto" };
    const element = h("input", { type: "text", "aria-label": `${title} contains`, ...attributes });
    element.addEventListener("input", () => change(element.value || null));
    const draw = (_, value = "") => {
      if (element.value !== value) element.value = String(value);
    };
    return { element, draw };
  },
  range(title, change) {
    const ends = ["from", "to"].map(
      (end) => h("input", {
        type: "number",
        step: "any",
        placeholder: end,
        "aria-label": `${title} ${end}`
      })
    );
    const typed = () => ends.map(({ value }) => value === "" ? null : Number(value));
    const element = h("span", { class: "dswb-range" }, ...ends);
    element.addEventListener("input", () => {
      const [low, high] = typed();
      change(low === null && high === null ? null : [low, high]);
    });
    const draw = (_, value = [null, null]) => {
      for (const [at, end] of ends.entries()) {
        if (typed()[at] !== value[at]) end.value = String(value[at] ?? "");
      }
    };
    return { element, draw };
  }
};

// js/table/footer.js
var Footer = class {
  #alert = h("div", { class: "dswb-alert", role: "alert" });
  #last = h("bdi", { role: "status" });
  #range = h("span", { class: "dswb-place", role: "status" });
  #waiting = h("span", { class: "dswb-waiting" });
  #hidden = h("span", { class: "dswb-muted" });
  #undo;
  #done;
  #relist;
  #sort;
  #direction;
  #layouts;
  #previous;
  #next;
  #session;
  /**
   * @param {TableSession} session
   * @param {() => void} help
   */
  constructor(session, help) {
    this.#session = session;
    this.#undo = button("dswb-button", () => session.undo(), "Undo");
    this.#undo.ariaKeyShortcuts = "u Control+z";
    this.#done = h("div", { class: "dswb-done" }, this.#last, this.#undo);
    this.#relist = button("dswb-button dswb-set", () => session.relist(), "Update the list");
    this.#relist.title = "Items have changed, so that this list would now be another (R)";
    this.#sort = new Menu("Sort by", (id) => session.find({ sort: id || null }));
    const turnOver = () => session.find({ descending: !session.query.descending });
    this.#direction = labelled("Descending", turnOver, "");
    const layout = (tiles) => () => {
      session.tiles = tiles;
      session.changed();
    };
    this.#layouts = [
      button("dswb-button", layout(false), "Table"),
      button("dswb-button", layout(true), "Grid")
    ];
    this.#previous = labelled("Previous page", () => session.turn(-1), "‹");
    this.#next = labelled("Next page", () => session.turn(1), "›");
    const bar = h(
      "div",
      { class: "dswb-bar" },
      this.#sort.element,
      this.#direction,
      ...this.#layouts,
      button("dswb-link", help, "Keys and signs"),
      this.#hidden,
      this.#waiting,
      h("span", { class: "dswb-pages" }, this.#relist, this.#range, this.#previous, this.#next)
    );
    this.element = h("div", { class: "dswb-footer" }, this.#alert, this.#done, bar);
  }
  draw() {
    const { state, setup, query, tiles, last, acting, working } = this.#session;
    const { start = 0, size = 0, total = 0, stale = false } = state?.page ?? {};
    setText(this.#alert, this.#trouble());
    setText(this.#last, acting ? "Working…" : last);
    show(this.#undo, Boolean(state?.undo));
    enable(this.#undo, working && !acting);
    this.#done.classList.toggle("dswb-silent", !acting && !last && !state?.undo);
    setText(this.#waiting, `Waiting for ${setup?.advice.backend}…`);
    show(this.#waiting, Boolean(setup) && working && this.#session.link.pending.size > 0);
    const hidden = setup?.hidden ?? [];
    const several = `${hidden.length} hidden columns`;
    setText(this.#hidden, hidden.length > 3 ? several : `Hidden: ${hidden.join(", ")}`);
    this.#hidden.title = `The project's display hides ${hidden.join(", ")}`;
    show(this.#hidden, hidden.length > 0);
    show(this.#relist, stale);
    const columns = (setup?.columns ?? []).map(({ id, title }) => [id, `By ${title}`]);
    this.#sort.draw([["", "Project's order"], ...columns], query.sort ?? "");
    setText(this.#direction, query.descending ? "↓" : "↑");
    this.#direction.ariaPressed = String(query.descending);
    for (const [at, element] of this.#layouts.entries()) {
      show(element, Boolean(setup?.pictures));
      element.ariaPressed = String(tiles === Boolean(at));
    }
    const place = `${number(start + 1)} to ${number(Math.min(start + size, total))} of `;
    setText(this.#range, state ? (total > size ? place : "") + items(total) : "");
    enable(this.#previous, start > 0);
    enable(this.#next, start + size < total);
  }
  #trouble() {
    const { link, problem, refusal, setup } = this.#session;
    if (link.status === "gone") return `Disconnected. ${setup?.advice.resume ?? ""}`;
    if (link.status === "down") return "Disconnected from the server. Waiting for it to return.";
    return problem || refusal;
  }
};
function labelled(label, action, sign) {
  const element = button("dswb-button dswb-sign", action, sign);
  element.ariaLabel = element.title = label;
  return element;
}

// js/table/rows.js
var RowView = class {
  #box = h("input", { type: "checkbox", tabindex: "-1" });
  #picture = h("span", { class: "dswb-picture", hidden: "" });
  /** @type {string[]} */
  #drawn = [];
  /** @type {string | null | undefined} */
  #url;
  #cells;
  /**
   * @param {string} id
   * @param {number} key
   * @param {Column[]} columns
   */
  constructor(id, key, columns) {
    this.key = key;
    const cell = (role, ...children) => h("td", { role: "gridcell", class: `dswb-${role}` }, ...children);
    this.#cells = columns.map(
      ({ role }) => role === "id" ? h("button", { type: "button", class: "dswb-open", tabindex: "-1", dir: "auto" }) : h("div", {
        class: "dswb-cell",
        dir: role === "content" || role === "own" ? "auto" : "ltr"
      })
    );
    const cells = columns.map(
      ({ role }, at) => at === 1 && role === "content" ? cell("content", h("div", { class: "dswb-lead" }, this.#picture, this.#cells[at])) : cell(role, this.#cells[at])
    );
    this.element = h("tr", { id, role: "row" }, cell("tick", this.#box), ...cells);
  }
  /**
   * @param {Row} row
   * @param {boolean} selected
   * @param {string | null | undefined} url  of its picture: null if that cannot be read
   */
  draw({ cells, picture, matches }, selected2, url) {
    for (const [at, spans2] of cells.entries()) {
      const content = JSON.stringify(spans2);
      if (content !== this.#drawn[at]) this.#cells[at].replaceChildren(...spans2.map(drawSpan));
      this.#drawn[at] = content;
    }
    const name = this.#cells[0].textContent;
    this.#cells[0].title = `Open ${name}`;
    this.#box.ariaLabel = `Select ${name}`;
    this.#box.checked = selected2;
    this.element.ariaSelected = String(selected2);
    this.element.classList.toggle("dswb-left", !matches);
    this.element.title = matches ? "" : "This item no longer matches.";
    this.#picture.hidden = !picture;
    if (url !== this.#url) this.#drawPicture(url, name);
  }
  /**
   * @param {string | null | undefined} url
   * @param {string} name
   */
  #drawPicture(url, name) {
    this.#url = url;
    if (!url) {
      this.#picture.replaceChildren(url === null ? "no preview" : "");
      return;
    }
    const image = h("img", { alt: name, referrerpolicy: "no-referrer", draggable: "false" });
    image.addEventListener("error", () => image.replaceWith("no preview"));
    image.addEventListener("load", () => {
      image.classList.toggle("dswb-pixels", Math.max(image.naturalWidth, image.naturalHeight) < 64);
    });
    image.src = url;
    this.#picture.replaceChildren(image);
  }
};
function drawSpan({ text: text2, style, title }) {
  if (!style) return text2;
  if (style === "match") return h("mark", {}, text2);
  const classes2 = style.replace(/\S+/g, "dswb-is-$&");
  return h("bdi", { class: classes2, ...title && { title } }, `${text2} `);
}

// js/table/thumbnails.js
var AT_ONCE2 = 2;
var KEPT = 300;
var Thumbnails = class {
  /** @type {Map<string, string | null | undefined>} Null cannot be read; undefined is on its way. */
  #urls = /* @__PURE__ */ new Map();
  #loading = 0;
  #session;
  #arrived;
  /**
   * @param {TableSession} session
   * @param {() => void} arrived
   */
  constructor(session, arrived) {
    this.#session = session;
    this.#arrived = arrived;
  }
  get(picture) {
    return this.#urls.get(picture);
  }
  fetch() {
    const { rows, link } = this.#session;
    for (const { key, picture } of rows) {
      if (!picture || this.#urls.has(picture)) continue;
      if (this.#loading >= AT_ONCE2) break;
      this.#loading += 1;
      this.#urls.set(picture, void 0);
      link.read({ op: "thumbnail", key }).catch(() => ({ result: null })).then(({ result }) => {
        this.#loading -= 1;
        this.#urls.set(picture, result);
        this.#arrived();
      });
    }
    this.#forgetOldest(rows);
  }
  #forgetOldest(shown) {
    for (const name of this.#urls.keys()) {
      if (this.#urls.size <= KEPT) return;
      if (!shown.some(({ picture }) => picture === name)) this.#urls.delete(name);
    }
  }
};

// js/table/grid.js
var ItemGrid = class {
  #tickAll = h("input", { type: "checkbox", tabindex: "-1", "aria-label": "Select this page" });
  #head = h("tr", { role: "row", "aria-rowindex": "1" });
  #body = h("tbody", { role: "rowgroup" });
  table = h(
    "table",
    { role: "grid", tabindex: "0", "aria-label": "Items", "aria-multiselectable": "true" },
    h("thead", { role: "rowgroup" }, this.#head),
    this.#body
  );
  #empty = h("p", { class: "dswb-empty" });
  element = h("div", { class: "dswb-scroller" }, this.table, this.#empty);
  #name = `dswb-${Math.random().toString(36).slice(2)}`;
  /** @type {RowView[]} */
  #rows = [];
  /** @type {Column[]} */
  #columns = [];
  #cursor = 0;
  /** Where the cursor goes when the next page comes. */
  #landing = 0;
  /** @type {number | null} The key from which a range is selected. */
  #anchor = null;
  #drawn = { query: "", start: 0 };
  #thumbnails;
  #session;
  #open;
  /**
   * @param {TableSession} session
   * @param {(key: number, name: string) => void} open  shows a whole item
   */
  constructor(session, open) {
    this.#session = session;
    this.#open = open;
    this.#thumbnails = new Thumbnails(session, () => this.draw());
    this.#tickAll.addEventListener("click", () => session.togglePage());
    this.#body.addEventListener("click", (event) => this.#onClick(event));
    this.#body.addEventListener("mousedown", (event) => event.shiftKey && event.preventDefault());
  }
  draw() {
    const session = this.#session;
    const { state, setup, rows } = session;
    this.#empty.hidden = rows.length > 0;
    setText(this.#empty, state ? "No item matches." : "Waiting for the kernel…");
    if (!state || !setup) return;
    this.#drawHead(setup.columns.filter(({ role }) => role));
    this.#placeRows();
    for (const [at, row2] of rows.entries()) {
      const url = row2.picture ? this.#thumbnails.get(row2.picture) : void 0;
      this.#rows[at].draw(row2, session.isSelected(row2.key), url);
      this.#rows[at].element.ariaRowIndex = String(state.page.start + at + 2);
    }
    const ticked = rows.filter(({ key }) => session.isSelected(key)).length;
    this.#tickAll.checked = ticked > 0 && ticked === rows.length;
    this.#tickAll.indeterminate = ticked > 0 && ticked < rows.length;
    this.table.ariaRowCount = String(state.page.total + 1);
    this.table.classList.toggle("dswb-tiles", session.tiles && setup.pictures);
    this.#placeCursor(JSON.stringify(state.query), state.page.start);
    this.#thumbnails.fetch();
  }
  /** Act on a key, and return whether it is one of the grid's. */
  onKey({ key, shiftKey, repeat }) {
    const tiled = this.table.matches(".dswb-tiles");
    const top = this.#rows[0]?.element.offsetTop;
    const across = tiled ? this.#rows.filter(({ element }) => element.offsetTop === top).length : 1;
    const steps = {
      ArrowDown: across,
      ArrowUp: -across,
      ArrowRight: tiled && 1,
      ArrowLeft: tiled && -1,
      Home: -this.#cursor,
      End: this.#rows.length - 1 - this.#cursor
    };
    const step = steps[key];
    if (typeof step === "number") this.#move(step, shiftKey);
    else if (step === false) this.element.scrollLeft += key === "ArrowRight" ? 160 : -160;
    else if (key !== " " && key !== "Enter") return false;
    else if (repeat || !this.#rows.length) return true;
    else if (key === " ") this.#toggle(shiftKey);
    else this.#openRow();
    return true;
  }
  /** @param {Column[]} columns */
  #drawHead(columns) {
    if (JSON.stringify(columns) !== JSON.stringify(this.#columns)) {
      this.#columns = columns;
      this.#rows = [];
      const several = columns.filter(({ role }) => role === "label").length > 1;
      this.table.classList.toggle("dswb-several", several);
      const heads = columns.map(({ id, title, role }) => {
        const text2 = role === "probability" && several ? "%" : title;
        const sorter = h("button", { type: "button", tabindex: "-1", title }, h("bdi", {}, text2));
        sorter.ariaLabel = title;
        sorter.addEventListener("click", () => this.#session.cycleSort(id));
        return h("th", { role: "columnheader", class: `dswb-${role}` }, sorter);
      });
      const ticks2 = h("th", { role: "columnheader", class: "dswb-tick" }, this.#tickAll);
      this.#head.replaceChildren(ticks2, ...heads);
    }
    const { sort, descending } = this.#session.query;
    for (const [at, { id }] of columns.entries()) {
      const order = descending ? "descending" : "ascending";
      this.#head.children[at + 1].ariaSort = id === sort ? order : null;
    }
  }
  #placeRows() {
    const known = new Map(this.#rows.map((row2) => [row2.key, row2]));
    this.#rows = this.#session.rows.map(
      ({ key }) => known.get(key) ?? new RowView(`${this.#name}-${key}`, key, this.#columns)
    );
    const elements = this.#rows.map(({ element }) => element);
    const now = this.#body.children;
    if (now.length !== elements.length || elements.some((element, at) => element !== now[at])) {
      this.#body.replaceChildren(...elements);
    }
  }
  /**
   * @param {string} query
   * @param {number} start
   */
  #placeCursor(query, start) {
    const turned = query !== this.#drawn.query || start !== this.#drawn.start;
    if (query !== this.#drawn.query) this.#anchor = null;
    this.#drawn = { query, start };
    this.#point(turned ? this.#landing : this.#cursor);
    if (!turned) return;
    this.element.scrollTop = this.#landing ? this.element.scrollHeight : 0;
    this.#landing = 0;
  }
  #point(at) {
    this.#cursor = Math.max(Math.min(at, this.#rows.length - 1), 0);
    for (const [place, { element }] of this.#rows.entries()) {
      element.classList.toggle("dswb-cursor", place === this.#cursor);
    }
    const id = this.#rows[this.#cursor]?.element.id;
    if (id) this.table.setAttribute("aria-activedescendant", id);
    else this.table.removeAttribute("aria-activedescendant");
  }
  /**
   * @param {number} step
   * @param {boolean} selecting
   */
  #move(step, selecting) {
    const from = this.#cursor;
    if (!this.#rows.length) return;
    this.#point(from + step);
    const { key, element } = this.#rows[this.#cursor];
    if (selecting) this.#session.select(this.#rows[from].key, key, true);
    else if (step && this.#cursor === from && this.#session.turn(Math.sign(step))) {
      this.#landing = step < 0 ? Number.POSITIVE_INFINITY : 0;
    }
    reveal(this.element, element);
    const head = this.#head.children[0].getBoundingClientRect().bottom;
    this.element.scrollTop -= Math.max(head - element.getBoundingClientRect().top, 0);
  }
  /** Select or deselect the cursor's row, or all from the last one that was. */
  #toggle(range) {
    const { key } = this.#rows[this.#cursor];
    this.#session.select(range ? this.#anchor ?? key : key, key, !this.#session.isSelected(key));
    this.#anchor = key;
  }
  #openRow() {
    const { key, element } = this.#rows[this.#cursor];
    this.#open(key, element.querySelector(".dswb-open")?.textContent ?? "");
  }
  /** @param {MouseEvent} event */
  #onClick({ target, shiftKey }) {
    if (!(target instanceof Element)) return;
    const at = this.#rows.findIndex(({ element }) => element.contains(target));
    if (at < 0) return;
    this.#point(at);
    const marking = !target.closest(".dswb-tick") && !shiftKey && String(getSelection());
    if (target.closest(".dswb-open")) this.#openRow();
    else if (!marking) this.#toggle(shiftKey);
  }
};

// js/table/help.js
var KEYS = [
  ["/", "Search. Enter goes to the rows"],
  ["Arrows, Home, End", "Move; with Shift, select on the way"],
  ["Page Up, Page Down", "Turn the page"],
  ["Space", "Select; with Shift, all from the last one"],
  ["A, Ctrl A, N", "Select the page, all that match, or nothing"],
  ["Enter", "Open the item, with every answer and note"],
  ["C, L, G", "Label on a card, label as one class, set gold; a digit picks the class"],
  ["E", "Edit the text of the selected item"],
  ["U, Ctrl Z", "Undo the last action"],
  ["R", "Update the list"],
  ["Escape", "Close; then give the keys back to Jupyter"]
];
var SIGNS = [
  ["differs", "Differs from the consensus"],
  ["informed", "Given with others' answers in view, so not independent"],
  ["noted", "Has a note"],
  ["excluded", "By a worker who is excluded"]
];
function helpSheet() {
  const keys = KEYS.flatMap(([key, text2]) => [h("dt", {}, key), h("dd", {}, text2)]);
  const signs = SIGNS.flatMap(([style, text2]) => [
    h("dt", {}, h("span", { class: `dswb-is-answer dswb-is-${style}` }, "answer")),
    h("dd", {}, text2)
  ]);
  return { title: "Keys and signs", content: [h("dl", {}, ...keys, ...signs)] };
}

// js/table/view.js
var TableView = class {
  element = h("div", {
    class: "dsw-browser",
    tabindex: "-1",
    role: "group",
    "aria-label": "The project's items"
  });
  #main = h("div", { class: "dswb-main" });
  #dialog = new Dialog(this.#main);
  #session;
  #host;
  #filters;
  #actions;
  #grid;
  #footer;
  #card;
  /**
   * @param {TableSession} session
   * @param {Host} host
   * @param {AbortSignal} signal  ends the view
   */
  constructor(session, host, signal) {
    this.#session = session;
    this.#host = host;
    this.#filters = new FilterBar(session);
    this.#actions = new ActionBar(session, this.#dialog);
    this.#grid = new ItemGrid(
      session,
      (key, name) => this.#dialog.open(itemSheet(session, host, key, name))
    );
    this.#footer = new Footer(session, () => this.#dialog.open(helpSheet()));
    this.#card = new CardPlace(session, host);
    const parts = [this.#filters, this.#actions, this.#grid, this.#footer];
    this.#main.append(...parts.map(({ element }) => element));
    this.element.append(this.#main, this.#card.element, this.#dialog.element);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("focus", ({ relatedTarget }) => this.#focus(relatedTarget));
    ignoreDoubleClicks(this.element, ":is(.dswb-actions, .dswb-done, .dswb-dialog) button");
    holdFocus(this.element, host, signal);
    const draw = () => {
      this.#drawCard();
      for (const part of [...parts, this.#dialog]) part.draw();
    };
    session.listeners.add(draw);
    signal.addEventListener("abort", () => {
      session.listeners.delete(draw);
      this.#card.show(null);
    });
    draw();
  }
  #drawCard() {
    const card = this.#session.state?.card ?? null;
    const moves = this.element.matches(":focus-within") && this.#main.hidden !== Boolean(card);
    this.#main.hidden = Boolean(card);
    this.#card.show(card);
    if (moves) this.#focus(null);
  }
  /** Pass the focus on to the part that is in use. `from` had it before. */
  #focus(from) {
    if (from instanceof HTMLElement && this.#dialog.element.contains(from)) from.focus();
    else if (this.#dialog.isOpen) this.#dialog.focus();
    else if (this.#main.hidden) this.#card.focus();
    else this.#grid.table.focus({ preventScroll: true });
  }
  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { target } = event;
    if (!(target instanceof HTMLElement) || event.isComposing || this.#card.holds(target)) return;
    if (!this.#handle(event, target)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  /**
   * Act on a key, and return whether it was one of ours.
   * @param {KeyboardEvent} event
   * @param {HTMLElement} target
   */
  #handle(event, target) {
    const { key, repeat } = event;
    const { search } = this.#filters;
    if (key === "Escape") {
      if (!repeat) this.#escape(target);
    } else if (!isChord(event) && this.#dialog.onKey(event)) return true;
    else if (key === "Enter" && target instanceof HTMLTextAreaElement && !isChord(event)) {
      document.execCommand("insertLineBreak");
    } else if (key === "Enter" && target !== this.#grid.table) {
      if (repeat || target instanceof HTMLSelectElement) return repeat;
      if (target instanceof HTMLButtonElement) target.click();
      else if (this.#dialog.isOpen) this.#dialog.accept();
      else this.#focus(null);
    } else if (key === "ArrowDown" && target === search) this.#focus(null);
    else if (this.#dialog.isOpen || this.#main.hidden || isField(target)) return false;
    else if (target === this.#grid.table && !isChord(event) && this.#grid.onKey(event)) return true;
    else return this.#shortcut(event);
    return true;
  }
  #escape(target) {
    const { search } = this.#filters;
    if (this.#dialog.isOpen) this.#dialog.escape();
    else if (target === search && search.value) this.#session.find({ search: "" });
    else if (isField(target)) this.#focus(null);
    else this.#host.leave(this.element);
  }
  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    const session = this.#session;
    const letter = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (isChord(event) && (event.altKey || event.shiftKey)) return false;
    const key = isChord(event) ? `Control+${letter}` : letter;
    const shortcuts = {
      "/": () => {
        this.#filters.search.focus({ preventScroll: true });
        this.#filters.search.select();
      },
      "?": () => this.#dialog.open(helpSheet()),
      a: () => session.togglePage(),
      "Control+a": () => session.selectAll(true),
      n: () => session.selectAll(false),
      u: () => session.undo(),
      "Control+z": () => session.undo(),
      r: () => session.relist(),
      PageDown: () => session.turn(1),
      PageUp: () => session.turn(-1)
    };
    if (event.repeat && !key.startsWith("Page")) return key in shortcuts;
    shortcuts[key]?.();
    return key in shortcuts || this.#actions.onKey(key);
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

// js/hosts/jupyter-table.js
var jupyter_table_default = () => {
  let session;
  let told;
  return {
    initialize({ model }) {
      told = tellWho(model);
      session = new TableSession(jupyterHost(model));
      return connect(model, session);
    },
    render({ model, el }) {
      const ending = new AbortController();
      el.classList.add("dswb-holder");
      el.append(new TableView(session, jupyterHost(model), ending.signal).element);
      told.then(() => session.open());
      return () => ending.abort();
    }
  };
};
export {
  jupyter_table_default as default
};
