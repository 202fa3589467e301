// One of some ordered steps, which lie in a row. A value is its position.

/** @import { Kind } from "./kind" */
import { ClassButtons } from "../card/class-buttons.js";
import { classes } from "./classes.js";

/** @type {Kind<number>} */
export const scale = {
  ...classes,
  picker: (actions) => new ClassButtons(actions, { inRow: true }),
};
