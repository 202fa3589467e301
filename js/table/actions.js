/** @import { Dialog } from "./dialog.js" */
/** @import { Form } from "./forms.js" */
/** @import { TableSession } from "./session.js" */
import { button, h, setText } from "../card/dom.js";
import { enable, number, show } from "./controls.js";
import { editSheet } from "./editor.js";
import { assignForm, cardForm, clearGoldForm, eraseForm, goldForm, labelForm } from "./forms.js";

/** Each action's button, what it does, and its key. */
const ACTIONS = {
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
  download: ["Download", "Save their content and consensus as CSV"],
};

/** @typedef {keyof typeof ACTIONS} Name */

/** What is selected, and what can be done to it. It is always there, so the rows never shift. */
export class ActionBar {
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
      Object.entries(ACTIONS).map(([action, [text, help, key]]) => {
        const name = /** @type {Name} */ (action);
        const element = button("dswb-button", () => this.run(name), text);
        element.title = key ? `${help} (${key.toUpperCase()})` : help;
        element.ariaKeyShortcuts = key ?? null;
        return [name, element];
      }),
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
    /** @type {Partial<Record<Name, boolean>>} */
    const shown = {
      prioritize: !allFirst,
      unprioritize: allFirst,
      remove: !restoring || removed < count,
      restore: restoring,
    };
    for (const [name, element] of this.#buttons) {
      enable(element, this.#allows(name));
      show(element, shown[name] ?? true);
    }
  }

  /** Act on a key, and return whether it is an action's. */
  onKey(/** @type {string} */ key) {
    const [name] = [...this.#buttons].find(([, each]) => each.ariaKeyShortcuts === key) ?? [];
    if (name) this.run(name);
    return Boolean(name);
  }

  /** @param {Name} name */
  run(name) {
    const session = this.#session;
    const { setup } = session;
    if (!setup || !this.#allows(name)) return;
    /** @type {Partial<Record<Name, Form>>} */
    const forms = { label: labelForm, gold: goldForm, assign: assignForm, erase: eraseForm };
    const form = name === "card" && setup.worker === null ? cardForm : forms[name];
    if (form) this.#dialog.open(form(session, setup));
    else if (name === "cleargold") {
      if (setup.questions.length > 1) this.#dialog.open(clearGoldForm(session, setup));
      else session.act({ op: name, questions: [setup.questions[0].name] });
    } else if (name === "edit") {
      const [{ key, cells }] = this.#selectedRows();
      this.#dialog.open(editSheet(session, key, cells[0].map(({ text }) => text).join("")));
    } else if (name === "download") session.download().then(save);
    else if (name.endsWith("prioritize"))
      session.act({ op: "prioritize", first: name === "prioritize" });
    else session.act({ op: /** @type {"relabel"} */ (name) });
  }

  #selectedRows() {
    return this.#session.rows.filter(({ key }) => this.#session.isSelected(key));
  }

  #allows(/** @type {Name} */ name) {
    const { state, working, acting, hasSelection } = this.#session;
    if (!state || !working || acting || !hasSelection) return false;
    const { count, removed, erased, gold } = state.selection;
    if (name === "edit") return count <= 1 && this.#selectedRows().length === 1 && !erased;
    if (name === "cleargold") return gold > 0 && !removed;
    if (name === "restore") return removed > 0 && !erased;
    return !removed || name === "remove" || name === "erase";
  }
}

/** @param {Blob | null} file */
function save(file) {
  if (!file) return;
  const href = URL.createObjectURL(file);
  h("a", { href, download: "items.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
