/** @import { Filter, Value } from "./protocol" */
/** @import { TableSession } from "./session.js" */
import { button, h, setText } from "../card/dom.js";
import { enable, Menu, show } from "./controls.js";

const ALWAYS_SHOWN = ["class", "status", "worker", "disagreement"];
const LONGEST_SEARCH = "500";

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {(filter: Filter, value: Value | undefined) => void} draw
 * @typedef {(value: Value | null) => void} Change
 */

/** The search box, the usual filters, and a fold with the others. */
export class FilterBar {
  search = h("input", {
    type: "search",
    dir: "auto",
    maxlength: LONGEST_SEARCH,
    placeholder: "Search the items",
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
  });
  #usual = h("span", { class: "dswb-usual" });
  #others = h("div", { class: "dswb-others", role: "group", "aria-label": "More filters" });
  /** @type {Map<string, Control>} */
  #controls = new Map();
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
    /** @type {Change} */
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
}

/** @type {Record<Filter["control"], (title: string, change: Change, bare: boolean) => Control>} */
const CONTROLS = {
  choice(title, change, bare) {
    const menu = new Menu(title, (value) => change(value || null));
    const any = ["", bare ? `${title}: any` : "any"];
    return {
      element: menu.element,
      draw: ({ options }, value) => menu.draw([any, ...options], String(value ?? "")),
    };
  },

  words(title, change) {
    const attributes = { maxlength: LONGEST_SEARCH, placeholder: "contains", dir: "auto" };
    const element = h("input", { type: "text", "aria-label": `${title} contains`, ...attributes });
    element.addEventListener("input", () => change(element.value || null));
    const draw = (/** @type {Filter} */ _, /** @type {Value} */ value = "") => {
      if (element.value !== value) element.value = String(value);
    };
    return { element, draw };
  },

  range(title, change) {
    const ends = ["from", "to"].map((end) =>
      h("input", {
        type: "number",
        step: "any",
        placeholder: end,
        "aria-label": `${title} ${end}`,
      }),
    );
    const typed = () => ends.map(({ value }) => (value === "" ? null : Number(value)));
    const element = h("span", { class: "dswb-range" }, ...ends);
    element.addEventListener("input", () => {
      const [low, high] = typed();
      change(low === null && high === null ? null : [low, high]);
    });
    const draw = (/** @type {Filter} */ _, /** @type {Value} */ value = [null, null]) => {
      for (const [at, end] of ends.entries()) {
        if (typed()[at] !== value[at]) end.value = String(value[at] ?? "");
      }
    };
    return { element, draw };
  },
};
