// For a kind with no file of its own. A value is the positions of some classes, in the order in
// which they were picked, and the kind says in Python whether that is an answer.

/** @import { Kind } from "./kind" */
import { ClassButtons } from "../card/class-buttons.js";

/** @type {Kind<number[]>} */
export const plain = {
  picker: (actions) => new ClassButtons(actions, { collect: (positions) => positions }),
  mapClasses: (positions, renumber) => [...new Set(positions.map(renumber))],
  // A saved label may have another shape than the lists that this picker makes.
  describe: (positions, { classes }) =>
    [positions]
      .flat()
      .map((position) => `“${classes[position]?.name}”`)
      .join(", ") || "(none)",
  blank: [],
  help: [[["Enter"], "Confirm what is picked, in that order"]],
};
