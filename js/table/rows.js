/** @import { Column, Row, Span } from "./protocol" */
import { h } from "../card/dom.js";

/** One item's row. A cell is redrawn only when it changes, so a click or marked text survives. */
export class RowView {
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
    // The roles are spelled out, since browsers drop them from a table that is laid out as a grid.
    const cell = (/** @type {string | null} */ role, /** @type {Node[]} */ ...children) =>
      h("td", { role: "gridcell", class: `dswb-${role}` }, ...children);
    this.#cells = columns.map(({ role }) =>
      role === "id"
        ? h("button", { type: "button", class: "dswb-open", tabindex: "-1", dir: "auto" })
        : h("div", {
            class: "dswb-cell",
            dir: role === "content" || role === "own" ? "auto" : "ltr",
          }),
    );
    const cells = columns.map(({ role }, at) =>
      at === 1 && role === "content"
        ? cell("content", h("div", { class: "dswb-lead" }, this.#picture, this.#cells[at]))
        : cell(role, this.#cells[at]),
    );
    this.element = h("tr", { id, role: "row" }, cell("tick", this.#box), ...cells);
  }

  /**
   * @param {Row} row
   * @param {boolean} selected
   * @param {string | null | undefined} url  of its picture: null if that cannot be read
   */
  draw({ cells, picture, matches }, selected, url) {
    for (const [at, spans] of cells.entries()) {
      const content = JSON.stringify(spans);
      if (content !== this.#drawn[at]) this.#cells[at].replaceChildren(...spans.map(drawSpan));
      this.#drawn[at] = content;
    }
    const name = this.#cells[0].textContent;
    this.#cells[0].title = `Open ${name}`;
    this.#box.ariaLabel = `Select ${name}`;
    this.#box.checked = selected;
    this.element.ariaSelected = String(selected);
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
}

/** @param {Span} span */
function drawSpan({ text, style, title }) {
  if (!style) return text;
  if (style === "match") return h("mark", {}, text);
  const classes = style.replace(/\S+/g, "dswb-is-$&");
  // The space keeps neighbours apart for screen readers and the clipboard.
  return h("bdi", { class: classes, ...(title && { title }) }, `${text} `);
}
