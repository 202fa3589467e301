/** @import { Tool } from "./keys.js" */
/** @import { Item, Page, Setup } from "./protocol" */
/** @import { CardSession } from "./session.js" */
import { button, h, markup, reveal } from "./dom.js";
import { Keymap, keyLabel } from "./keys.js";

/** @typedef {"help" | "guidelines" | "list"} Topic */

/** What opens under the buttons: the keys, the guidelines, or a list of items to go to. */
export class Drawer {
  element = h("div", { class: "dswc-drawer", role: "group", tabindex: "0", hidden: "" });
  /** @type {Topic | null} */
  topic = null;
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
    else {
      this.#fill(listTitle(setup), h("p", { class: "dswc-loading" }, "Loading…"));
      this.#loadPage(0, 0);
    }
  }

  close() {
    this.topic = null;
    this.#fill("");
  }

  /** Move through the list. Returns whether the key was one of ours. */
  handleKey(/** @type {string} */ key) {
    // Someone who tries → for the next page must not skip the item.
    const step = { ArrowDown: 1, ArrowUp: -1, ArrowRight: 0 }[key];
    if (this.topic !== "list" || step === undefined) return false;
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
  #loadPage(start, row) {
    this.#session.list(start, (page) => {
      if (this.topic !== "list" || !this.#session.setup) return;
      const rows = page.items.map((item) => this.#row(item));
      this.#fill(listTitle(this.#session.setup), ...this.#paged(page, rows));
      if (this.element.parentElement?.contains(document.activeElement)) this.#focus(rows.at(row));
    });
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
        h("span", { class: "dswc-by-key" }, "Choose one with ↑ ↓ and Enter."),
      ),
      start > 0 && button("dswc-more", () => this.#loadPage(start - size, -1), "Previous page"),
      ...rows,
      end < total && button("dswc-more", () => this.#loadPage(end, 0), "Next page"),
    ];
  }

  /** @param {Item} item */
  #row(item) {
    const open = () => {
      this.close();
      this.#session.revisit(item);
    };
    return button(
      "dswc-row",
      open,
      h("bdi", { class: "dswc-summary" }, item.summary),
      item.note && h("bdi", { class: "dswc-summary dswc-muted" }, `Note: ${item.note}`),
      h("bdi", { class: "dswc-tag" }, item.status),
    );
  }

  /** @param {HTMLElement | undefined} row */
  #focus(row) {
    row?.focus({ preventScroll: true });
    if (row) reveal(this.element, row);
  }
}

export function listTitle(/** @type {Setup} */ setup) {
  return setup.review ? "Review list" : "My answers";
}

/**
 * @param {Setup} setup
 * @param {Keymap} keymap  of the question that keys answer
 * @param {number} tabs  how many questions review can go to
 */
function keyList(setup, keymap, tabs) {
  const several = setup.questions.length > 1;
  const tags = setup.questions.some(({ kind }) => kind === "tags");
  const classes = setup.questions.flatMap((question) => {
    const own = new Keymap(question);
    return question.classes.map(({ name }, position) => {
      const meaning = several ? `${question.name}: ${name}` : name;
      return /** @type {[string[], string]} */ ([own.keys(position).map(keyLabel), meaning]);
    });
  });
  const of = (/** @type {Tool} */ action) => keymap.keys(action).map(keyLabel);
  /** @type {[string[], string][]} */
  const lines = [
    ...(several ? [] : classes),
    [keymap.filters ? ["A–Z", ...of("find")] : [], "Find a class; Enter chooses it"],
    [tags ? ["Enter"] : [], "Confirm the tags that are on, or none"],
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
    ...(several ? classes : []),
  ];
  const entries = lines
    .filter(([keys]) => keys.length)
    .map(([keys, meaning]) =>
      h(
        "div",
        {},
        h("dt", {}, ...keys.map((key) => h("kbd", {}, key))),
        h("dd", {}, h("bdi", {}, meaning)),
      ),
    );
  return h("dl", { class: "dswc-keys" }, ...entries);
}

/** @param {Setup} setup */
export function guidelines({ guidelines, questions, advice }) {
  const described = questions.flatMap((question) =>
    question.classes
      .filter(({ description }) => description)
      .flatMap(({ name, description }) => [
        h("dt", {}, h("bdi", {}, questions.length > 1 ? `${question.name}: ${name}` : name)),
        h("dd", { dir: "auto" }, description),
      ]),
  );
  return [
    guidelines ? markup(guidelines) : h("p", { class: "dswc-muted" }, advice.no_guidelines),
    described.length > 0 && h("dl", { class: "dswc-descriptions" }, ...described),
  ];
}
