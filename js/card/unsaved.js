// What the commands that have had no reply amount to, in the worker's terms.

/** @import { Command, Context } from "./protocol" */

/** @typedef {Command & Context & {view?: string, seq?: number}} Sent */

const NOUNS = { answer: "answer", settle: "decision", skip: "skip", note: "note", undo: "undo" };
export const CHANGES = new Set(Object.keys(NOUNS));

/**
 * Name a command by the page and the number that it was first sent with.
 * @param {Sent} command
 * @param {number} [number]  of another command of that page
 */
export function nameOf({ view, seq, origin }, number = origin?.[1] ?? seq) {
  return `${origin?.[0] ?? view} ${number}`;
}

/** Return the changes among some commands, without each undo and the change that it takes back. */
export function netChanges(/** @type {Sent[]} */ commands) {
  /** @type {Map<string, Sent>} */
  const standing = new Map();
  for (const command of commands.filter(({ op }) => CHANGES.has(op))) {
    const target = command.op === "undo" && command.target;
    if (!(target && standing.delete(nameOf(command, target))))
      standing.set(nameOf(command), command);
  }
  return [...standing.values()];
}

/** Return words such as "2 answers and 1 skip", or "" if the commands change nothing. */
export function changesInWords(/** @type {Sent[]} */ commands) {
  const changes = netChanges(commands);
  const counts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const n = changes.filter(({ op }) => op === kind).length;
    return n ? `${n} ${noun}${n > 1 ? "s" : ""}` : [];
  });
  const last = counts.pop() ?? "";
  return counts.length ? `${counts.join(", ")} and ${last}` : last;
}
