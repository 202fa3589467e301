import assert from "node:assert/strict";
import { test } from "node:test";
import { Form } from "../../js/card/form.js";
import { question } from "./questions.mjs";

const TOPIC = question("abc", "classes", "topic");
const TAGS = question("xyz", "tags", "tags");
const STARS = question("12345", "scale", "stars");
const blank = (...questions) => new Form(questions, undefined, null);

test("only the last question finishes a form, and only when no other is open", () => {
  const outOfOrder = blank(TOPIC, STARS).answer(1, 4);
  assert.deepEqual([outOfOrder.finished, outOfOrder.at], [false, 0]);
  const filled = outOfOrder.answer(0, 1);
  assert.deepEqual([filled.complete, filled.finished, filled.at], [true, false, 1]);
  assert.ok(filled.confirm(1).finished);
  assert.deepEqual(filled.confirm(1).choices, [1, 4]);
});

test("tags change without finishing, and none is an answer only once it is confirmed", () => {
  const two = blank(TAGS).change(0, [0, 2]);
  assert.deepEqual([two.finished, two.choices], [false, [[0, 2]]]);
  const none = two.change(0, null);
  assert.deepEqual(none.choices, [null]);
  assert.deepEqual([none.confirm(0).finished, none.confirm(0).choices], [true, [[]]]);
  assert.ok(!blank(TAGS, STARS).answer(1, 0).finished);
});

test("Enter answers no question that has no choice, and nothing on a plain card", () => {
  assert.equal(blank(TOPIC, STARS).confirm(0), null);
  assert.equal(new Form([TOPIC], [0], null).confirm(0), null);
});

test("a form starts from what is saved, at the first open question", () => {
  const form = new Form([TOPIC, TAGS, STARS], [2, [], null], null);
  assert.deepEqual([form.choices, form.at, form.touched], [[2, [], null], 2, false]);
});

test("going back takes one key at a time, and returns to its question", () => {
  const form = blank(TAGS, TOPIC).change(0, [0]).change(0, [0, 1]).confirm(0).back();
  assert.deepEqual([form.at, form.choices[0], form.back().choices[0]], [0, [0, 1], [0]]);
});

test("a choice follows its class through a change, or its question is asked again", () => {
  const { draft } = blank(TOPIC, STARS).answer(0, 1);
  const formerly = (names, position) => {
    const changed = question(names, "classes", "topic");
    changed.classes[position].formerly = ["b"];
    return changed;
  };
  const cases = [
    [question("abcd", "classes", "topic"), 1],
    [question("bc", "classes", "topic"), 0],
    [formerly("axc", 1), 1],
    [formerly("ac", 0), 0],
    [question("bac", "classes", "topic"), null],
  ];
  for (const [topic, expected] of cases) {
    const form = new Form([topic, STARS], undefined, draft);
    assert.deepEqual([form.choices[0], form.at], [expected, expected === null ? 0 : 1]);
  }
});

test("tags that are merged become one, and a kind with no file keeps its picks in order", () => {
  for (const [kind, expected] of [
    ["tags", [0, 1]],
    ["ranking", [1, 0]],
  ]) {
    const { draft } = blank(question("xyz", kind)).change(0, [2, 1, 0]);
    const merged = question("xz", kind);
    merged.classes[1].formerly = ["y"];
    assert.deepEqual(new Form([merged], undefined, draft).confirm(0).choices, [expected]);
  }
});
