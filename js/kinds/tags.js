// Any number of classes. A value is their positions, in order.

/** @import { Kind } from "./kind" */
import { ClassButtons } from "../card/class-buttons.js";

const sorted = (/** @type {number[]} */ positions) => [...new Set(positions)].sort((a, b) => a - b);

/** @type {Kind<number[]>} */
export const tags = {
  picker: (actions) => new ClassButtons(actions, { collect: sorted }),
  mapClasses: (positions, renumber) => sorted(positions.map(renumber)),
  describe: (positions, { classes }) =>
    positions.map((position) => `“${classes[position].name}”`).join(", ") || "(no tags)",
  blank: [],
  help: [[["Enter"], "Confirm the tags that are on, or none"]],
};
