/** @import { Sheet } from "./dialog.js" */
/** @import { Field } from "./protocol" */
/** @import { TableSession } from "./session.js" */
import { h } from "../card/dom.js";

const NOTE = "Ctrl Enter saves. It asks first if the item would lose an answer.";
const NOTHING = "This item has no text in a column that is shown.";

/**
 * An item's cells as fields. The dialog stays until the change is saved, so no typing is lost.
 * @param {TableSession} session
 * @param {number} key
 * @param {string} name
 * @returns {Sheet}
 */
export function editSheet(session, key, name) {
  const fields = h("div", { class: "dswb-editor", tabindex: "-1" }, "Loading…");
  /** @type {(Field & {input: HTMLTextAreaElement, start: string})[]} */
  let cells = [];
  session.link.read({ op: "fields", key }).then(
    (/** @type {{result: Field[]}} */ { result }) => {
      cells = result.map((field) => {
        const lines = field.text.split("\n").length + Math.floor(field.text.length / 80);
        const input = h("textarea", { dir: "auto", rows: String(Math.min(lines, 8)) });
        input.value = field.text;
        return { ...field, input, start: input.value };
      });
      const labels = cells.map(({ column, input }) =>
        h("label", { class: "dswb-field" }, column ?? "Content", input),
      );
      fields.replaceChildren(
        ...labels,
        h("p", { class: "dswb-muted" }, labels[0] ? NOTE : NOTHING),
      );
      if (document.activeElement === fields) cells[0]?.input.focus({ preventScroll: true });
    },
    (error) => fields.replaceChildren(error.message),
  );
  const changes = () =>
    cells
      .filter(({ input, start }) => input.value !== start)
      .map(({ column, text, input }) => ({ column, was: text, text: input.value }));
  return {
    title: `Edit item ${name}`,
    content: [fields],
    verb: "Save",
    wide: true,
    unsaved: () => changes().length > 0,
    accept: () => (changes().length ? session.edit(key, changes()) : undefined),
  };
}
