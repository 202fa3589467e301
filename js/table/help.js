/** @import { Sheet } from "./dialog.js" */
import { h } from "../card/dom.js";

const KEYS = [
  ["/", "Search. Enter goes to the rows"],
  ["Arrows, Home, End", "Move; with Shift, select on the way"],
  ["Page Up, Page Down", "Turn the page"],
  ["Space", "Select; with Shift, all from the last one"],
  ["A, Ctrl A, N", "Select the page, all that match, or nothing"],
  ["Enter", "Open the item, with every answer and note"],
  ["C, L, G", "Label on a card, label as one class, set gold; a digit picks the class"],
  ["E", "Edit the text of the selected item"],
  ["U, Ctrl Z", "Undo the last action"],
  ["R", "Update the list"],
  ["Escape", "Close; then give the keys back to Jupyter"],
];
const SIGNS = [
  ["differs", "Differs from the consensus"],
  ["informed", "Given with others' answers in view, so not independent"],
  ["noted", "Has a note"],
  ["excluded", "By a worker who is excluded"],
];

/** @returns {Sheet} */
export function helpSheet() {
  const keys = KEYS.flatMap(([key, text]) => [h("dt", {}, key), h("dd", {}, text)]);
  const signs = SIGNS.flatMap(([style, text]) => [
    h("dt", {}, h("span", { class: `dswb-is-answer dswb-is-${style}` }, "answer")),
    h("dd", {}, text),
  ]);
  return { title: "Keys and signs", content: [h("dl", {}, ...keys, ...signs)] };
}
