/** @import { Answer, Item } from "./protocol" */
import { h } from "./dom.js";

/** Others' answers on the item and the model's view of it, if the kernel sent them. */
export class AnswerTable {
  element = h("div", { class: "dswc-answers", role: "group", "aria-label": "Answers so far" });
  #shown = "";

  /** @param {Item | null} item */
  show(item) {
    const content = JSON.stringify([item?.explanation, item?.answers]);
    if (content === this.#shown) return;
    this.#shown = content;
    this.element.hidden = !item?.answers;
    this.element.tabIndex = 0;
    this.element.replaceChildren(h("p", { class: "dswc-explanation" }, item?.explanation));
    if (!item?.answers?.length) return;
    const noted = item.answers.some(({ note }) => note);
    const asked = item.answers[0].question ? ["Question"] : [];
    const titles = [...asked, "Worker", "Answer", "Accuracy", ...(noted ? ["Note"] : [])];
    const head = h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title)));
    const rows = item.answers.map((answer) => row(answer, noted));
    this.element.append(h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows)));
  }
}

/**
 * @param {Answer} answer
 * @param {boolean} noted
 */
function row({ question, worker, model, label, reliability, note }, noted) {
  return h(
    "tr",
    {},
    question && h("td", {}, h("bdi", {}, question)),
    h("td", {}, h("bdi", {}, worker), model && h("span", { class: "dswc-tag" }, "model")),
    h("td", {}, h("bdi", { class: "dswc-class-name" }, label)),
    h("td", {}, reliability),
    noted && h("td", {}, h("bdi", {}, note)),
  );
}
