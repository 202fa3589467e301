/** @import { Host, Item } from "../card/protocol" */
/** @import { Sheet } from "./dialog.js" */
/** @import { TableSession } from "./session.js" */
import { AnswerTable } from "../card/answers.js";
import { h } from "../card/dom.js";
import { MediaCache } from "../card/media.js";
import { drawField } from "../card/parts.js";
import { editSheet } from "./editor.js";

/**
 * A whole item, as the card shows it, with every answer.
 * @param {TableSession} session
 * @param {Host} host
 * @param {number} key
 * @param {string} name
 * @returns {Sheet}
 */
export function itemSheet(session, host, key, name) {
  const { link } = session;
  const content = h("div", { class: "dswc-content" }, "Loading…");
  const answers = new AnswerTable();
  const media = new MediaCache(/** @type {any} */ (link));
  let ending = new AbortController();
  const load = () => {
    ending.abort();
    ending = new AbortController();
    const context = { host, signal: ending.signal };
    content.replaceChildren("Loading…");
    link.read({ op: "detail", key }).then(
      (/** @type {{result: Item}} */ { result: item }) => {
        if (context.signal.aborted) return;
        media.keep([item]);
        content.replaceChildren();
        for (const part of item.parts) drawField(content, part, media.get(item, part), context);
        answers.show(item);
      },
      (error) => content.replaceChildren(error.message),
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
    media.keep([]);
  };
  return {
    title: `Item ${name}`,
    content: [content, answers.element],
    next: ["Edit…", () => editSheet(session, key, name)],
    closed,
  };
}
