import assert from "node:assert/strict";
import { test } from "node:test";
import { differencesOf } from "../../js/kinds/spans/opinions.js";

test("spans that overlap make one difference, and those that all share make none", () => {
  const shared = [20, 24, 1];
  const found = differencesOf([
    { worker: "ann", spans: [[0, 3, 0], [4, 7, 0], shared] },
    { worker: "bob", spans: [[0, 7, 0], [7, 9, 1], shared] },
    { worker: "cy", spans: [[0, 7, 0], shared] },
  ]);
  const places = found.map(({ start, end }) => `${start}-${end}`);
  assert.deepEqual(places, ["0-7", "7-9"]);
  const sides = found.map(({ versions }) => versions.map(({ workers }) => workers.join()));
  assert.deepEqual(sides[0], ["bob,cy", "ann"]);
  assert.deepEqual(sides[1], ["ann,cy", "bob"]);
  assert.deepEqual(found[1].versions[0].spans, []);
});
