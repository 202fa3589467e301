/** @import { Class, Item, Setup } from "./protocol" */

/**
 * Compare two setups of one worker: what to tell them, and whether a key now means something else.
 * @param {Setup} before
 * @param {Setup} after
 */
export function changesBetween(before, after) {
  const pairs = before.questions.map(({ classes }, index) => ({
    was: classes,
    now: after.questions[index]?.classes ?? [],
  }));
  const names = (/** @type {Class[]} */ classes) => JSON.stringify(classes.map(({ name }) => name));
  const described = pairs.some(({ was, now }) =>
    was.some((old) => now.some((c) => c.name === old.name && c.description !== old.description)),
  );
  const renumbered = pairs.some(({ was, now }) => names(was) !== names(now));
  const notices = [
    renumbered && "The classes have changed. Check the keys before you go on.",
    described && "A class's description has changed.",
    before.guidelines !== after.guidelines && "The guidelines have changed.",
  ];
  const moved = pairs.some(
    ({ was, now }) =>
      was.some(({ key }, position) => key !== now[position]?.key) ||
      was.some(({ name }, position) => now.some((c, at) => c.name === name && at !== position)),
  );
  return { notices: notices.filter((text) => text !== false), keysMoved: moved, renumbered };
}

/**
 * Return an item without the columns that have been hidden since it was sent.
 * @param {Item} item
 * @param {Setup | null} setup
 */
export function withoutHidden(item, setup) {
  const parts = item.parts.filter(
    ({ name }) => name === undefined || (setup?.columns?.includes(name) ?? true),
  );
  // Views draw a new edition afresh. The controller does not read the start of one.
  const edition = `-${item.edition}`;
  return parts.length === item.parts.length ? item : { ...item, parts, edition };
}
