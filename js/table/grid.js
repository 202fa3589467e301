/** @import { Column } from "./protocol" */
/** @import { TableSession } from "./session.js" */
import { h, reveal, setText } from "../card/dom.js";
import { RowView } from "./rows.js";
import { Thumbnails } from "./thumbnails.js";

/**
 * The page of items, as rows or as tiles. The focus stays on the table itself, and a cursor moves
 * through its rows, so no redraw can drop the keyboard.
 */
export class ItemGrid {
  #tickAll = h("input", { type: "checkbox", tabindex: "-1", "aria-label": "Select this page" });
  #head = h("tr", { role: "row", "aria-rowindex": "1" });
  #body = h("tbody", { role: "rowgroup" });
  table = h(
    "table",
    { role: "grid", tabindex: "0", "aria-label": "Items", "aria-multiselectable": "true" },
    h("thead", { role: "rowgroup" }, this.#head),
    this.#body,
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
    // Otherwise a click with Shift marks the text between two rows.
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
    for (const [at, row] of rows.entries()) {
      const url = row.picture ? this.#thumbnails.get(row.picture) : undefined;
      this.#rows[at].draw(row, session.isSelected(row.key), url);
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
  onKey(/** @type {KeyboardEvent} */ { key, shiftKey, repeat }) {
    const tiled = this.table.matches(".dswb-tiles");
    const top = this.#rows[0]?.element.offsetTop;
    const across = tiled ? this.#rows.filter(({ element }) => element.offsetTop === top).length : 1;
    /** @type {Record<string, number | false>} */
    const steps = {
      ArrowDown: across,
      ArrowUp: -across,
      ArrowRight: tiled && 1,
      ArrowLeft: tiled && -1,
      Home: -this.#cursor,
      End: this.#rows.length - 1 - this.#cursor,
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
        const text = role === "probability" && several ? "%" : title;
        const sorter = h("button", { type: "button", tabindex: "-1", title }, h("bdi", {}, text));
        sorter.ariaLabel = title;
        sorter.addEventListener("click", () => this.#session.cycleSort(id));
        return h("th", { role: "columnheader", class: `dswb-${role}` }, sorter);
      });
      const ticks = h("th", { role: "columnheader", class: "dswb-tick" }, this.#tickAll);
      this.#head.replaceChildren(ticks, ...heads);
    }
    const { sort, descending } = this.#session.query;
    for (const [at, { id }] of columns.entries()) {
      const order = descending ? "descending" : "ascending";
      this.#head.children[at + 1].ariaSort = id === sort ? order : null;
    }
  }

  #placeRows() {
    const known = new Map(this.#rows.map((row) => [row.key, row]));
    this.#rows = this.#session.rows.map(
      ({ key }) => known.get(key) ?? new RowView(`${this.#name}-${key}`, key, this.#columns),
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

  #point(/** @type {number} */ at) {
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
    // The head stays in place, and may cover the row.
    const head = this.#head.children[0].getBoundingClientRect().bottom;
    this.element.scrollTop -= Math.max(head - element.getBoundingClientRect().top, 0);
  }

  /** Select or deselect the cursor's row, or all from the last one that was. */
  #toggle(/** @type {boolean} */ range) {
    const { key } = this.#rows[this.#cursor];
    this.#session.select(range ? (this.#anchor ?? key) : key, key, !this.#session.isSelected(key));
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
}
