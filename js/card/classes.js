/** @import { Keymap } from "./keys.js" */
/** @import { Class } from "./protocol" */
import { button, h, keycap, reveal } from "./dom.js";
import { keyLabel } from "./keys.js";

/** A button for each class, and the box that filters them. */
export class ClassButtons {
  #list = h("div", { class: "dswc-classes", role: "group", "aria-label": "Classes" });
  filter = h("input", {
    class: "dswc-filter",
    type: "text",
    "aria-label": "Find a class",
    autocomplete: "off",
    spellcheck: "false",
  });
  #found = h("span", { class: "dswc-found", role: "status" });
  #search = h("div", { class: "dswc-search" }, this.filter, this.#found);
  element = h("div", { class: "dswc-choices" }, this.#search, this.#list);
  /** @type {Class[]} */
  #classes = [];
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** @type {number[]} */
  #matches = [];
  #active = 0;
  /** @type {HTMLButtonElement | undefined} */
  #given;
  #choose;

  /** @param {(position: number) => void} choose */
  constructor(choose) {
    this.#choose = choose;
    this.filter.addEventListener("input", () => this.#narrow());
  }

  /**
   * @param {Class[]} classes
   * @param {Keymap} keymap
   */
  setClasses(classes, { filters, needsSlash }) {
    this.filter.placeholder = needsSlash
      ? "Press / to type a class's name, then Enter"
      : "Type a class's name, then press Enter";
    this.#classes = classes;
    this.#buttons = classes.map(({ name, description, key }, position) => {
      const element = button(
        "dswc-class",
        () => this.#choose(position),
        key !== null && keycap(keyLabel(key)),
        h(
          "span",
          { class: "dswc-class-text" },
          h("bdi", { class: "dswc-class-name" }, name),
          !filters && description && h("small", { dir: "auto" }, description),
        ),
      );
      if (description) element.title = description;
      if (key !== null) element.setAttribute("aria-keyshortcuts", key);
      // With many classes, Tab goes to the filter instead of through them all.
      if (filters && position > 0) element.tabIndex = -1;
      return element;
    });
    this.#search.hidden = !filters;
    this.#list.classList.toggle("dswc-many", filters);
    this.#list.classList.toggle("dswc-crowded", classes.length > 24);
    this.#list.classList.toggle("dswc-described", !filters && classes.some((c) => c.description));
    const longest = Math.max(...classes.map(({ name }) => name.length));
    this.#list.style.setProperty("--dsw-name-length", String(Math.min(longest, 30)));
    this.#list.replaceChildren(...this.#buttons);
    this.#narrow();
  }

  /** Mark the class that the item has now. */
  markGiven(/** @type {string | null | undefined} */ name) {
    const given = this.#buttons[this.#classes.findIndex((c) => c.name === name)];
    if (given === this.#given) return;
    this.#given?.removeAttribute("aria-current");
    given?.setAttribute("aria-current", "true");
    this.#given = given;
  }

  /** Light a button for a moment, to show which class a key chose. */
  flash(/** @type {number} */ position) {
    const element = this.#buttons[position];
    element.classList.add("dswc-chosen");
    setTimeout(() => element.classList.remove("dswc-chosen"), 180);
  }

  clear() {
    if (!this.filter.value) return;
    this.filter.value = "";
    this.#narrow();
  }

  /** Handle a key in the filter. Returns whether it was one of ours. */
  handleKey(/** @type {string} */ key) {
    const count = this.#matches.length;
    if (key === "Enter" && count) this.#choose(this.#matches[this.#active]);
    else if (key === "ArrowDown" && count) this.#activate((this.#active + 1) % count);
    else if (key === "ArrowUp" && count) this.#activate((this.#active + count - 1) % count);
    else return key === "Enter";
    return true;
  }

  #narrow() {
    const query = plain(this.filter.value);
    const ranks = this.#classes.map(({ name, description }) => rank(query, name, description));
    this.#matches = query
      ? [...ranks.keys()].filter((i) => ranks[i] >= 0).sort((a, b) => ranks[a] - ranks[b])
      : [];
    // The list keeps its height, so that nothing below it jumps while the worker types.
    this.#list.style.minHeight = query ? `${this.#list.offsetHeight}px` : "";
    this.#list.classList.toggle("dswc-narrowed", Boolean(query));
    const shown = query ? this.#matches.map((i) => this.#buttons[i]) : this.#buttons;
    this.#list.replaceChildren(...shown);
    this.#found.textContent = query ? "No class matches" : "";
    this.#activate(0);
  }

  /** @param {number} index */
  #activate(index) {
    this.#active = index;
    const position = this.#matches[index];
    for (const [i, element] of this.#buttons.entries()) {
      element.classList.toggle("dswc-active", i === position);
    }
    if (position === undefined) return;
    const { name, description } = this.#classes[position];
    this.#found.textContent = description ? `${name}: ${description}` : name;
    reveal(this.#list, this.#buttons[position]);
  }
}

/** Drop case and accents. */
function plain(/** @type {string} */ text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

/**
 * How well a class fits what was typed: 0 is best, and -1 is not at all.
 * @param {string} query
 * @param {string} name
 * @param {string} description
 */
function rank(query, name, description) {
  const text = plain(name);
  const words = query.split(/\s+/);
  return [
    text === query,
    text.startsWith(query),
    text.split(/[^\p{L}\p{N}]+/u).some((word) => word.startsWith(query)),
    words.every((word) => text.includes(word)),
    words.every((word) => `${text} ${plain(description)}`.includes(word)),
  ].indexOf(true);
}
