/** @import { Keymap, Tool } from "./keys.js" */
/** @import { Item, Page, Setup } from "./protocol" */
/** @import { CardSession } from "./session.js" */
import { button, h, reveal } from "./dom.js";
import { helpFor } from "./help.js";
import { keyLabel } from "./keys.js";
import { NOUNS } from "./parts.js";
import { markup } from "./prose.js";

/** @typedef {"help" | "guidelines" | "list"} Topic */

/** What opens under the buttons: the keys, the guidelines, or a list of items to go to. */
export class Drawer {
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
    if (!this.#opened || (revisiting && current?.key === this.#opened.key)) return;
    // An undo or a lost link has taken the worker elsewhere.
    if (!setup || revisiting || !reachable || this.topic) this.#opened = null;
    else this.#showList(setup);
  }

  /** @param {Setup} setup */
  #showList(setup) {
    const { start = 0, row = 0 } = this.#opened ?? {};
    this.#opened = null;
    this.topic = "list";
    this.#fill(listTitle(setup), h("p", { class: "dswc-loading" }, "Loading…"));
    this.#loadPage(start, row);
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
      if (start && start >= page.total) return this.#loadPage(Math.max(start - page.size, 0), -1);
      const rows = page.items.map((item, at) => this.#row(item, page, at));
      this.#fill(listTitle(this.#session.setup), ...this.#paged(page, rows));
      if (this.element.parentElement?.contains(document.activeElement))
        this.#focus(rows.at(row) ?? rows.at(-1));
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
          "Choose one with ↑ ↓ and Enter, or close the list with Esc.",
        ),
      ),
      start > 0 && button("dswc-more", () => this.#loadPage(start - size, -1), "Previous page"),
      ...rows,
      end < total && button("dswc-more", () => this.#loadPage(end, 0), "Next page"),
    ];
  }

  /**
   * @param {Item} item
   * @param {Page} page
   * @param {number} row  on the page
   */
  #row(item, { start, total }, row) {
    const open = () => {
      this.close();
      this.#session.revisit(item);
      this.#opened = { key: item.key, start, row };
    };
    // Media may have no name to show, so it goes by its place among the worker's answers.
    const numbered = !this.#session.setup?.review && item.parts.some(({ kind }) => kind in NOUNS);
    return button(
      "dswc-row",
      open,
      item.parts.some(({ kind }) => kind === "image") && h("span", { class: "dswc-thumbnail" }),
      numbered && h("span", { class: "dswc-ordinal" }, `No. ${total - start - row}`),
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
  const { classes, lines: own } = helpFor(setup.questions, keymap);
  const of = (/** @type {Tool} */ action) => keymap.keys(action).map(keyLabel);
  /** @type {[string[], string][]} */
  const lines = [
    ...(several ? [] : classes),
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
