/** @import { TableSession } from "./session.js" */
import { button, h, setText } from "../card/dom.js";
import { enable, items, Menu, number, show } from "./controls.js";

/** Under the rows: what was done and its undo, what went wrong, the order and the pages. */
export class Footer {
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
    const layout = (/** @type {boolean} */ tiles) => () => {
      session.tiles = tiles;
      session.changed();
    };
    this.#layouts = [
      button("dswb-button", layout(false), "Table"),
      button("dswb-button", layout(true), "Grid"),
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
      h("span", { class: "dswb-pages" }, this.#relist, this.#range, this.#previous, this.#next),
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
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {string} sign
 */
function labelled(label, action, sign) {
  const element = button("dswb-button dswb-sign", action, sign);
  element.ariaLabel = element.title = label;
  return element;
}
