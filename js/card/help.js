/** @import { HelpLine } from "../kinds/kind" */
/** @import { Question } from "./protocol" */
import { kindOf } from "../kinds/registry.js";
import { Keymap, keyLabel } from "./keys.js";

/**
 * Return the keys of every class, and the other keys that the questions take.
 * @param {Question[]} questions
 * @param {Keymap} keymap  of the question that keys answer
 * @returns {{classes: HelpLine[], lines: HelpLine[]}}
 */
export function helpFor(questions, keymap) {
  const classes = questions.flatMap((question) => {
    const own = new Keymap(question);
    return question.classes.map(({ name }, position) => {
      const meaning = questions.length > 1 ? `${question.name}: ${name}` : name;
      return /** @type {HelpLine} */ ([own.keys(position).map(keyLabel), meaning]);
    });
  });
  const finding = keymap.filters ? ["A–Z", ...keymap.keys("find").map(keyLabel)] : [];
  const own = new Set(questions.flatMap((question) => kindOf(question).help ?? []));
  return { classes, lines: [[finding, "Find a class; Enter chooses it"], ...own] };
}
