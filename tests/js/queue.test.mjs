import assert from "node:assert/strict";
import { test } from "node:test";
import { ItemQueue } from "../../js/card/queue.js";

const item = (key, more) => ({ key, parts: [], ...more });
const keys = (queue) => queue.items.map((each) => each?.key);

function queueOf(ranked, mediaArrived = () => null) {
  const queue = new ItemQueue(mediaArrived);
  queue.update(
    ranked,
    ranked.map((key) => item(key)),
    [],
  );
  queue.advance();
  return queue;
}

test("items show in the order of the ranking, and then there is none", () => {
  const queue = queueOf([4, 2]);
  assert.deepEqual(keys(queue), [4, 2]);
  queue.advance();
  queue.advance();
  assert.equal(queue.current, null);
});

test("a new ranking leaves the item on screen, and reuses the items sent before", () => {
  const queue = queueOf([0, 1, 2]);
  queue.update([3, 2, 1], [item(3)], []);
  assert.deepEqual(keys(queue), [0, 3, 2, 1]);
});

test("an item whose answer is on its way is not shown again", () => {
  const queue = queueOf([0, 1, 2]);
  queue.advance();
  queue.update([0, 1, 2], [], [0]);
  assert.deepEqual(keys(queue), [1, 2]);
});

test("after going back twice, the items return in their order", () => {
  const queue = queueOf([2, 3]);
  queue.bringBack(item(1));
  queue.bringBack(item(0));
  queue.update([3, 2], [], []);
  assert.deepEqual(keys(queue), [0, 1, 2, 3]);
});

test("an item from the list holds the served item's place, and is never dropped", () => {
  const queue = queueOf([5, 6]);
  queue.bringBack(item(0, { status: "bug" }));
  queue.bringBack(item(1, { status: "bug" }));
  queue.drop(1);
  assert.deepEqual([queue.showing, keys(queue)], [5, [1, 5, 6]]);
});

test("an item whose picture has arrived goes before one that is still loading", () => {
  assert.deepEqual(keys(queueOf([0, 1, 2], ({ key }) => key === 1)), [1, 0, 2]);
  assert.deepEqual(keys(queueOf([0, 1, 2], () => false)), [0, 1, 2]);
});
