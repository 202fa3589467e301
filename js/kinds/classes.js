// One of several classes. A value is its position.

/** @import { Kind } from "./kind" */
import { ClassButtons } from "../card/class-buttons.js";

/** @type {Kind<number>} */
export const classes = {
  picker: (actions) => new ClassButtons(actions),
  mapClasses: (position, renumber) => renumber(position),
  describe: (position, question) => `“${question.classes[position].name}”`,
};
