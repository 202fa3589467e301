// Stretches of a text. A value holds the start, the end and the class of each, in the text's order.

/** @import { Kind } from "./kind" */
/** @import { Span } from "./spans/text.js" */
import { SpanPicker, spansInWords } from "./spans/picker.js";

/** @type {Kind<Span[]>} */
export const spans = {
  picker: (actions) => new SpanPicker(actions),
  mapClasses: (value, renumber) => value.map(([start, end, at]) => [start, end, renumber(at)]),
  describe: spansInWords,
  blank: [],
  laborious: true,
  help: [
    [["←", "→"], "Select a word or a span; with Shift, more words"],
    [["↑", "↓"], "Move the selection by a line"],
    [["<", ">"], "Move its start by a character"],
    [[",", "."], "Move its end by a character"],
    [["Alt"], "Hold it to drag over parts of words"],
    [["Space"], "Mark the selection with the class in hand"],
    [["Del"], "Remove the selected span"],
    [["D", "V"], "In review, go to the next difference, or take its next version"],
    [["Enter"], "Confirm the spans, or that there are none"],
  ],
};
